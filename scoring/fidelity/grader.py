"""This module grades benchmarks whose replies are free text, with figures to check against a source."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from scoring.answers.rules import SCORER_VERSION
from scoring.fidelity.rules import FIDELITY_VERSION
from scoring.graded import READING, FieldRole, GradedReply, WholeReply
from scoring.grid import Grid
from scoring.item import NO_REFERENCE, PLAIN_FIELD, Item, ParsedReference
from scoring.outcome import SEVERITY, Outcome, Sorted, Steps, StyleFault

if TYPE_CHECKING:
    from scoring.fidelity.scorer import FigureScorer

NO_FIGURE = "no-figure"
"""The rule given where a scorer case names a place at which the scorer sees no figure."""


class FidelityGrader:
    """This is the `Grader` for benchmarks with `kind = "fidelity"`."""

    version = f"{SCORER_VERSION}+figures.{FIDELITY_VERSION}"
    unit = "figure"
    compares_with_references = False
    has_chance_floor = True

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def references(self, item: Item) -> dict[str, ParsedReference]:
        """Return the item's one reference, which is the basis of the verdicts on all of its figures."""
        return {PLAIN_FIELD: next(iter(item.references(self._grid).values()), NO_REFERENCE)}

    def role(self, field: str) -> FieldRole:
        """Return the role of a field, which is either a figure or the reading of the whole reply."""
        if field == READING:
            return FieldRole("reading", PLAIN_FIELD, READING)
        return FieldRole("figure", PLAIN_FIELD, "figure")

    def for_item(self, item: Item, unrelated: Item | None = None) -> Callable[[str, bool], GradedReply]:
        """Return a function that grades replies to `item`. The `unrelated` item gives the chance floor."""
        scorer = self._scorer(item)
        by_chance = self._scorer(unrelated) if unrelated else None

        def grade(reply: str, cut_off: bool) -> GradedReply:
            faults = sorted({fault.name for fault in self.style_faults(reply, cut_off)})
            floor = _presence_and_recall(by_chance, reply) if by_chance else (None, None)
            return GradedReply(scorer.sort(reply), WholeReply(scorer.targets, faults, *floor))

        return grade

    def check(self, item: Item, field: str, reply: str, cut_off: bool) -> Sorted:
        """Return the outcome of the figure that `field` names, or of the worst figure if it names none."""
        figures = self._scorer(item).sort(reply)
        if field.startswith("figure@"):
            figures = [figure for figure in figures if figure.field == field]
        if not figures:
            nothing = "The scorer sees no figure here, so it objects to nothing."
            return Sorted(field, reply.strip(), Outcome.CORRECT, NO_FIGURE, nothing, "", None, None)
        return min(figures, key=lambda figure: SEVERITY[figure.outcome])

    def explain(self, item: Item, reply: str, cut_off: bool) -> list[Steps]:
        """Return the steps for each figure of the reply."""
        locale = self._grid.reply_locale or item.locale or self._grid.locale
        figures = self._scorer(item).sort(reply)
        return [Steps("in the text", ["figure"], [], locale, figure) for figure in figures]

    def style_faults(self, reply: str, cut_off: bool) -> list[StyleFault]:
        """Return the reply's style faults, in order of position."""
        from scoring.fidelity.style import style_faults

        return style_faults(self._grid, reply, cut_off)

    def warnings(self, items: Collection[Item]) -> list[str]:
        """Return a warning if any of the items has criteria, or has no source text."""
        if any(item.criteria for item in items):
            return ['The items have criteria, which are graded only with kind = "answers".']
        bare = sum(not item.context for item in items)
        where = f"{bare:,} item{'s' * (bare > 1)}"
        return [f"There is no source text to check figures against in {where}."] if bare else []

    def _scorer(self, item: Item) -> "FigureScorer":
        # Imported here, so that a command that sorts nothing compiles no patterns.
        from scoring.fidelity.scorer import FigureScorer

        return FigureScorer(self._grid, item)


def _presence_and_recall(scorer: "FigureScorer", reply: str) -> tuple[float | None, float | None]:
    figures = scorer.sort(reply)
    found = [figure for figure in figures if figure.outcome == Outcome.CORRECT]
    carried = {target for figure in found for target in figure.carries}
    return (
        len(found) / len(figures) if figures else None,
        len(carried) / scorer.targets if scorer.targets else None,
    )
