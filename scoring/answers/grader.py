"""Benchmarks whose answers are compared with references."""

from collections.abc import Callable, Collection

from scoring.answers.scorer import SCORER_VERSION, ItemScorer, Steps
from scoring.graded import FieldRole, GradedReply
from scoring.grid import Grid
from scoring.item import Item, Key
from scoring.nesting import FURTHER_ROWS
from scoring.outcome import Sorted, StyleFault


class AnswerGrader:
    version = SCORER_VERSION
    unit = "graded field"
    compares_with_references = True
    has_chance_floor = False

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def references(self, item: Item) -> dict[str, Key]:
        return item.keys(self._grid) | dict.fromkeys(name + FURTHER_ROWS for name in item.lists())

    def role(self, field: str) -> FieldRole:
        return FieldRole("answer", field, field)

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        sort = ItemScorer(self._grid, item).sort
        return lambda reply, cut_off: GradedReply(sort(reply, cut_off))

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        rows = ItemScorer(self._grid, item).sort(reply, cut_off)
        return next((row for row in rows if row.field == field), rows[0])

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]:
        return ItemScorer(self._grid, item).explain(reply, cut_off)

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]:
        return []

    def warnings(self, items: Collection[Item]) -> list[str]:
        if not all(item.context and not item.has_reference for item in items):
            return []
        return [
            'No item has a reference. To check figures against the source, set kind = "fidelity" in the grid.'
        ]
