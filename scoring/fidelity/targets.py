"""This module lists what a reply should recall: the source's distinct figures, or the headline figures."""

import re
from collections import defaultdict

from scoring.fidelity.extraction import reply_figures, year_of
from scoring.fidelity.figure import Figure, Kind
from scoring.fidelity.index import FigureIndex, Support
from scoring.fidelity.rules import FigureRule
from scoring.item import Item
from scoring.nesting import flattened

_MACHINE_FORM = re.compile(r"-?\d+(?:\.\d+)?")
_SAME_FIGURE = (FigureRule.VERBATIM, FigureRule.SAME_VALUE, FigureRule.ROUNDED)


class Targets:
    """These are the figures to recall, numbered from 0. Headline figures, if any, replace the source's."""

    def __init__(self, figures: list[Figure], index: FigureIndex, headlines: list[Figure]) -> None:
        stated = [figure for figure in figures if not figure.incidental]
        self._fullest = _fullest_forms(stated, index)
        self._headlines = FigureIndex(headlines)
        self._by_source: dict[str, set[int]] = defaultdict(set)
        self._by_headline: dict[str, int] = {}
        for headline in headlines:
            target = self._by_headline.setdefault(headline.plain, len(self._by_headline))
            match = index.find(headline)
            # An owner may copy a headline figure from its cell, without the scale.
            if match and match.rule in (*_SAME_FIGURE, FigureRule.SCALE_DROPPED):
                self._by_source[self.canonical(match.figure)].add(target)
        if not headlines:
            forms = dict.fromkeys(map(self.canonical, stated))
            self._by_source.update({form: {target} for target, form in enumerate(forms)})
        self.count = len(self._by_headline or self._by_source)

    def carried(self, figure: Figure, match: Support | None) -> tuple[int, ...]:
        """Return the numbers of the targets that a reply's figure states, given its match in the source."""
        forms = [self.canonical(match.figure)] if match else []
        if match and figure.kind is Kind.DATE:
            year = year_of(figure)
            forms = [*figure.names, *figure.implies, *([year.plain] if year else []), *forms]
        targets = {target for form in forms for target in self._by_source.get(form, ())}
        headline = None if targets else self._headlines.find(figure)
        if headline and headline.rule in _SAME_FIGURE:
            targets.add(self._by_headline[headline.figure.plain])
        return tuple(sorted(targets))

    def canonical(self, figure: Figure) -> str:
        """Return a text that is equal for every form in which the source gives one figure."""
        return self._fullest.get(figure.plain, figure.plain)


def _fullest_forms(figures: list[Figure], index: FigureIndex) -> dict[str, str]:
    """Map each rounded figure to its most precise form: `$37.5 million` to a table's `$37,536`."""
    fullest = {}
    for figure in {figure.plain: figure for figure in figures if figure.scaled}.values():
        shown = figure.likeliest
        finer = (
            match.figure
            for match in index.matches(figure._replace(hedge=None))
            if match.rule is FigureRule.ROUNDED and match.figure.likeliest.step < shown.step
        )
        if shown.value >= 10 * min(shown.step, shown.value) and (fuller := next(finer, None)):
            fullest[figure.plain] = fuller.plain
    return {short: fullest.get(full, full) for short, full in fullest.items()}


def headline_figures(item: Item, locale: str | None) -> list[Figure]:
    """Return the figures in the item's reference. In `Q4 revenue $37.5 million`, `Q4` is a label."""
    headlines = []
    for _, reference, _ in flattened(item.reference_by_field):
        for entry in [reference] if isinstance(reference, str) else reference or []:
            figures = reply_figures(entry, "en_US" if _MACHINE_FORM.fullmatch(entry.strip()) else locale)
            headlines += [figure for figure in figures if figure.is_quantity] or figures
    return headlines
