"""The scorer: it sorts answers into correct, wrong and needs-review, and has no authority."""

from typing import TYPE_CHECKING

from scoring.grid import FieldSpec, FieldType, Grid, ReviewSpec, TaskSpec
from scoring.item import NO_REFERENCE, PLAIN_FIELD, Item, ParsedReference
from scoring.outcome import Outcome, Sorted, Span, Steps

if TYPE_CHECKING:
    from scoring.answers.scorer import ItemScorer

__all__ = [
    "NO_REFERENCE",
    "PLAIN_FIELD",
    "FieldSpec",
    "FieldType",
    "Grid",
    "Item",
    "ItemScorer",
    "Outcome",
    "ParsedReference",
    "ReviewSpec",
    "Sorted",
    "Span",
    "Steps",
    "TaskSpec",
]


def __getattr__(name: str) -> object:
    # The scorer compiles its patterns as it is imported, which a command that sorts nothing is spared.
    if name != "ItemScorer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from scoring.answers.scorer import ItemScorer

    return ItemScorer
