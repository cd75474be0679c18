"""Benchmarks whose answers are compared with references."""

from collections.abc import Callable, Collection, Iterator

import scoring
from scoring.answers.rules import SCORER_VERSION
from scoring.graded import FieldRole, GradedReply
from scoring.grid import Grid
from scoring.item import Item, ParsedReference
from scoring.nesting import FURTHER_ROWS, grid_names, leaves
from scoring.outcome import SEVERITY, Sorted, Steps, StyleFault


class AnswerGrader:
    """The `Grader` that compares each field of a reply with its reference."""

    version = SCORER_VERSION
    unit = "graded field"
    compares_with_references = True
    has_chance_floor = False

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def references(self, item: Item) -> dict[str, ParsedReference]:
        references = item.references(self._grid) | dict.fromkeys(name + FURTHER_ROWS for name in item.lists())
        return references | {name: (each.text,) for name, each in item.criteria_in(self._grid).items()}

    def role(self, field: str) -> FieldRole:
        return FieldRole("answer", field, field)

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        grade_answers = scoring.ItemScorer(self._grid, item).grade
        if not (criteria := item.criteria_in(self._grid)):
            return grade_answers
        from scoring.answers.criteria import CriteriaScorer  # It compiles patterns as it is imported.

        grade_criteria = CriteriaScorer(criteria).grade

        def grade(reply: str, cut_off: bool) -> GradedReply:
            answers, rest = grade_answers(reply, cut_off), grade_criteria(reply, cut_off)
            return GradedReply(answers.fields + rest.fields, roles={**answers.roles, **rest.roles})

        return grade

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        rows = self.for_item(item)(reply, cut_off).fields
        # A list, an object or a column is as good as its worst field.
        named = [row for row in rows if field in grid_names(row.field)] or rows
        return min(named, key=lambda row: (SEVERITY[row.outcome], not row.hallucination))

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]:
        return scoring.ItemScorer(self._grid, item).explain(reply, cut_off)

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]:
        return []

    def warnings(self, items: Collection[Item]) -> list[str]:
        is_asked = (item.has_reference or item.question or item.criteria_in(self._grid) for item in items)
        if any(is_asked) or not all(item.context for item in items):
            return list(self._idle_settings(items))
        return [
            "The items have sources, and no questions or references. If the replies are summaries, "
            'set kind = "fidelity" in the settings to check their figures.'
        ]

    def _idle_settings(self, items: Collection[Item]) -> Iterator[str]:
        """Yield a warning for what the settings set on a list, a column or an object to no effect."""
        lists, fields = set[str](), set[str]()
        for item in items if self._grid.fields else ():
            lists.update(item.lists())
            fields.update(".".join(route) for route, _ in leaves(item.reference_by_field))
        for name, spec in self._grid.fields.items():
            if name in lists:
                idle, where = {"type", "locale", "tolerance", "relative_tolerance"}, "each of its columns"
            elif name in fields:
                continue
            elif holder := next((each for each in lists if name.startswith(f"{each}.")), None):
                idle, where = {"weight"}, f"the list {holder!r}, whose cells share it equally"
            elif any(field.startswith(f"{name}.") for field in fields):
                idle, where = spec.model_fields_set - {"aliases"}, "each of its fields"
            else:
                continue
            for setting in sorted(idle & spec.model_fields_set):
                yield f"The setting {setting} on {name!r} has no effect. Set it on {where}."
