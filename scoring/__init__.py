"""The scorer: it sorts answers into correct, wrong and needs-review, and has no authority."""

from scoring.grid import FieldSpec, FieldType, Grid, ReviewSpec, TaskSpec
from scoring.identity import shown_answer
from scoring.item import NO_KEY, PLAIN_FIELD, Item, Key
from scoring.outcome import Defect, Outcome, Sorted, Span, StyleFault
from scoring.scorer import (
    RULES,
    SCORER_VERSION,
    ItemScorer,
    differences,
    key_mentions,
    key_warnings,
    source_matches,
)

__all__ = [
    "NO_KEY",
    "PLAIN_FIELD",
    "RULES",
    "SCORER_VERSION",
    "Defect",
    "FieldSpec",
    "FieldType",
    "Grid",
    "Item",
    "ItemScorer",
    "Key",
    "Outcome",
    "ReviewSpec",
    "Sorted",
    "Span",
    "StyleFault",
    "TaskSpec",
    "differences",
    "key_mentions",
    "key_warnings",
    "shown_answer",
    "source_matches",
]
