"""What a kind of benchmark must provide. The kind is chosen here, once."""

from collections.abc import Callable, Collection
from typing import Protocol

from scoring.answers.grader import AnswerGrader
from scoring.answers.scorer import Steps
from scoring.fidelity.grader import FidelityGrader
from scoring.graded import FieldRole, GradedReply
from scoring.grid import Grid
from scoring.item import Item, ParsedReference
from scoring.outcome import Sorted, StyleFault


class Grader(Protocol):
    version: str
    """Cached outcomes are keyed by it."""
    unit: str
    """What one outcome is about, as a noun."""
    compares_with_references: bool
    """Whether the fields are the references', with the grid's types and weights, or found in the reply."""
    has_chance_floor: bool
    """Whether each reply is also held against an unrelated item."""

    def __init__(self, grid: Grid) -> None: ...

    def references(self, item: Item) -> dict[str, ParsedReference]:
        """What the item's verdicts stand on, by field."""

    def role(self, field: str) -> FieldRole: ...

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        """Grades a reply, given whether it was cut off. Made once for all the replies to an item."""

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        """The one outcome that a scorer case about this field is held to."""

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]: ...

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]: ...

    def warnings(self, items: Collection[Item]) -> list[str]:
        """Signs that these items were not made for this kind of benchmark."""


GRADERS: dict[str, type[Grader]] = {"answers": AnswerGrader, "fidelity": FidelityGrader}


def grader_of(grid: Grid) -> Grader:
    return GRADERS[grid.kind](grid)
