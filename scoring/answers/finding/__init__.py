"""This package finds the answer in a reply. Nothing here knows the reference or the field's type."""

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.reply import Reply

__all__ = ["Found", "Place", "Reply"]
