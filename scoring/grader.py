"""This module says what each kind of benchmark must provide, and chooses the grader for a kind."""

from collections.abc import Callable, Collection
from typing import Protocol

from scoring.answers.grader import AnswerGrader
from scoring.fidelity.grader import FidelityGrader
from scoring.graded import FieldRole, GradedReply
from scoring.grid import Grid
from scoring.item import Item, ParsedReference
from scoring.outcome import Sorted, Steps, StyleFault


class Grader(Protocol):
    """A grader sorts the replies of one kind of benchmark."""

    version: str
    """Cached outcomes are keyed by it."""
    unit: str
    """What one outcome is about, as a noun."""
    compares_with_references: bool
    """Whether the fields are the references', with the settings' types and weights, or found in the reply."""
    has_chance_floor: bool
    """Whether each reply is also scored against an unrelated item."""

    def __init__(self, grid: Grid) -> None: ...

    def references(self, item: Item) -> dict[str, ParsedReference]:
        """Return the reference of each field, which is part of the basis of its verdicts."""

    def role(self, field: str) -> FieldRole:
        """Return how this field is reviewed, counted and weighted."""

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        """Return a function that grades any reply to `item`, given its text and whether it was cut off."""

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        """Return the one outcome that a scorer test case about this field is compared with."""

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]:
        """Return how each field of the reply was sorted."""

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]:
        """Return the reply's style faults, if this kind of benchmark looks for any."""

    def warnings(self, items: Collection[Item]) -> list[str]:
        """Return any signs that these items were not made for this kind of benchmark."""


GRADERS: dict[str, type[Grader]] = {"answers": AnswerGrader, "fidelity": FidelityGrader}


def grader_of(grid: Grid) -> Grader:
    """Return the grader for the benchmark's kind."""
    return GRADERS[grid.kind](grid)
