"""Arbiter, the review desk for model benchmarks. `Desk` does all that the commands do."""

from importlib import import_module
from typing import TYPE_CHECKING

from review_app.errors import ArbiterError, BadInput, Refused

if TYPE_CHECKING:
    from review_app.desk import Desk
    from review_app.ranking.answers import AnswerFilter
    from review_app.ranking.results import ModelRank, Ranking
    from review_app.reports.audit import AuditFilter
    from review_app.review.dealing import DealRequest
    from review_app.review.judging import Submission
    from review_app.review.references import KeyChange

__all__ = [
    "AnswerFilter",
    "ArbiterError",
    "AuditFilter",
    "BadInput",
    "DealRequest",
    "Desk",
    "KeyChange",
    "ModelRank",
    "Ranking",
    "Refused",
    "Submission",
]

# The module of each type that is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Desk": "desk",
    "AnswerFilter": "ranking.answers",
    "KeyChange": "review.references",
    "AuditFilter": "reports.audit",
    "DealRequest": "review.dealing",
    "Submission": "review.judging",
    "ModelRank": "ranking.results",
    "Ranking": "ranking.results",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
