"""Benchmarks whose replies are free text, with figures to hold against a source."""

from collections.abc import Callable, Collection

from scoring.answers.scorer import SCORER_VERSION, Steps
from scoring.fidelity import FIDELITY_VERSION, FigureScorer, style_faults
from scoring.graded import READING, FieldRole, GradedReply, WholeReply
from scoring.grid import Grid
from scoring.item import NO_REFERENCE, PLAIN_FIELD, Item, ParsedReference
from scoring.outcome import SEVERITY, Outcome, Sorted, StyleFault

NO_FIGURE = "no-figure"
"""The rule given where a scorer case names a place at which the scorer sees no figure."""


class FidelityGrader:
    version = f"{SCORER_VERSION}+figures.{FIDELITY_VERSION}"
    unit = "figure"
    compares_with_references = False
    has_chance_floor = True

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def references(self, item: Item) -> dict[str, ParsedReference]:
        """Every figure of a reply stands on the item's one reference."""
        return {PLAIN_FIELD: next(iter(item.references(self._grid).values()), NO_REFERENCE)}

    def role(self, field: str) -> FieldRole:
        if field == READING:
            return FieldRole("reading", PLAIN_FIELD, READING)
        return FieldRole("figure", PLAIN_FIELD, "figure")

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        scorer = FigureScorer(self._grid, item)
        by_chance = FigureScorer(self._grid, unrelated) if unrelated else None

        def grade(reply: str, cut_off: bool) -> GradedReply:
            faults = sorted({fault.name for fault in self.style_faults(reply, cut_off)})
            floor = _presence_and_recall(by_chance, reply) if by_chance else (None, None)
            return GradedReply(scorer.sort(reply), WholeReply(scorer.targets, faults, *floor))

        return grade

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        """The figure that the field names; where it names none, the reply's worst figure."""
        figures = FigureScorer(self._grid, item).sort(reply)
        if field.startswith("figure@"):
            figures = [figure for figure in figures if figure.field == field]
        if not figures:
            nothing = "The scorer sees no figure here, so it objects to nothing."
            return Sorted(field, reply.strip(), Outcome.CORRECT, NO_FIGURE, nothing, "", None, None)
        return min(figures, key=lambda figure: SEVERITY[figure.outcome])

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]:
        locale = self._grid.reply_locale or item.locale or self._grid.locale
        figures = FigureScorer(self._grid, item).sort(reply)
        return [Steps("in the text", ["figure"], [], locale, figure) for figure in figures]

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]:
        return style_faults(self._grid, reply, cut_off)

    def warnings(self, items: Collection[Item]) -> list[str]:
        bare = sum(not item.context for item in items)
        where = f"{bare:,} item{'s' * (bare > 1)}"
        return [f"There is no source text to check figures against in {where}."] if bare else []


def _presence_and_recall(scorer: FigureScorer, reply: str) -> tuple[float | None, float | None]:
    figures = scorer.sort(reply)
    found = [figure for figure in figures if figure.outcome == Outcome.CORRECT]
    carried = {target for figure in found for target in figure.carries}
    return (
        len(found) / len(figures) if figures else None,
        len(carried) / scorer.targets if scorer.targets else None,
    )
