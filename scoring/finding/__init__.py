"""Finding the answer in a reply. Nothing here knows the key or the field's type."""

from scoring.finding.found import Found, Place
from scoring.finding.reply import Reply

__all__ = ["Found", "Place", "Reply"]
