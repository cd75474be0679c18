"""These records are what a grader returns, whatever the kind of benchmark."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from scoring.outcome import Sorted

READING = "reading"
"""The field of a case that asks whether a whole reply could go out as it is."""
READING_QUESTION = "Could this reply go out as it is?"

CRITERION = "criterion"

Asks = Literal["answer", "criterion", "figure", "reading"]


class FieldRole(NamedTuple):
    """A field's role says how it is reviewed, counted and weighted."""

    asks: Asks
    """What a reviewer is asked about."""
    reference_field: str
    """The field whose reference is the basis of a verdict."""
    heading: str
    """The name that it is counted and weighted under."""
    list_name: str | None = None
    """For a cell, its list, whose weight it shares."""
    cells: int = 1
    """How many share that weight, in this reply."""
    criterion_weight: float | None = None
    criterion_is_critical: bool = False
    """These two are a criterion's, since it may belong to the item and not to the settings."""


class WholeReply(NamedTuple):
    """These are the measures of a reply as a whole. A reply that has them may be drawn for reading."""

    figures_to_recall: int
    style_faults: list[str]
    chance_presence: float | None = None
    chance_recall: float | None = None


class GradedReply(NamedTuple):
    """This is the result of grading one reply, with an outcome for each field."""

    fields: list[Sorted]
    whole: WholeReply | None = None
    roles: Mapping[str, FieldRole] = {}
    """The roles of cells and criteria, which depend on the item and the reply."""
