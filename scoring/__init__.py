"""The scorer: it sorts answers into correct, wrong and needs-review, and has no authority."""

from scoring.answers.highlight import differences, key_mentions, source_matches
from scoring.answers.rows import AlignedRows
from scoring.answers.rules import RULES
from scoring.answers.scorer import SCORER_VERSION, ItemScorer, Steps, reference_warnings
from scoring.grid import FieldSpec, FieldType, Grid, ReviewSpec, TaskSpec
from scoring.identity import shown_answer
from scoring.item import NO_REFERENCE, PLAIN_FIELD, Item, ParsedReference
from scoring.outcome import Defect, Outcome, Sorted, Span, StyleFault
from scoring.values import DateMention, Number, scan_dates, scan_numbers

__all__ = [
    "NO_REFERENCE",
    "PLAIN_FIELD",
    "RULES",
    "SCORER_VERSION",
    "AlignedRows",
    "DateMention",
    "Defect",
    "FieldSpec",
    "FieldType",
    "Grid",
    "Item",
    "ItemScorer",
    "Number",
    "Outcome",
    "ParsedReference",
    "ReviewSpec",
    "Sorted",
    "Span",
    "Steps",
    "StyleFault",
    "TaskSpec",
    "differences",
    "key_mentions",
    "reference_warnings",
    "scan_dates",
    "scan_numbers",
    "shown_answer",
    "source_matches",
]
