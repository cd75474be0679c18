"""What there is to recall: the source's distinct figures, or the item's headline figures."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scoring.fidelity.figure import Figure, Kind
from scoring.fidelity.index import FigureIndex, Support
from scoring.fidelity.reading import reply_figures, year_of
from scoring.fidelity.rules import FigureRule
from scoring.item import Item
from scoring.nesting import flattened

_MACHINE_FORM = re.compile(r"-?\d+(?:\.\d+)?")
_SAME_FIGURE = (FigureRule.VERBATIM, FigureRule.SAME_VALUE, FigureRule.ROUNDED)


class Targets:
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
                self._by_source[self.key(match.figure)].add(target)
        if not headlines:
            keys = dict.fromkeys(map(self.key, stated))
            self._by_source.update({key: {target} for target, key in enumerate(keys)})
        self.count = len(self._by_headline or self._by_source)

    def carried(self, figure: Figure, match: Support | None) -> tuple[int, ...]:
        """The targets that a figure of the reply states, given what bears it out in the source."""
        keys = [self.key(match.figure)] if match else []
        if match and figure.kind is Kind.DATE:
            year = year_of(figure)
            keys = [*figure.names, *figure.implies, *([year.plain] if year else []), *keys]
        targets = {target for key in keys for target in self._by_source.get(key, ())}
        headline = None if targets else self._headlines.find(figure)
        if headline and headline.rule in _SAME_FIGURE:
            targets.add(self._by_headline[headline.figure.plain])
        return tuple(sorted(targets))

    def key(self, figure: Figure) -> str:
        """The same for every form in which the source gives one figure."""
        return self._fullest.get(figure.plain, figure.plain)


def _fullest_forms(figures: list[Figure], index: FigureIndex) -> dict[str, str]:
    """`$37.5 million` in the prose and `$37,536` in the table are one figure."""
    fullest = {}
    for figure in {figure.plain: figure for figure in figures if figure.scaled}.values():
        shown = figure.readings[0]
        finer = (
            match.figure
            for match in index.matches(figure._replace(hedge=None))
            if match.rule is FigureRule.ROUNDED and match.figure.readings[0].step < shown.step
        )
        if shown.value >= 10 * min(shown.step, shown.value) and (fuller := next(finer, None)):
            fullest[figure.plain] = fuller.plain
    return {short: fullest.get(full, full) for short, full in fullest.items()}


def headline_figures(item: Item, locale: str | None) -> list[Figure]:
    """In `Q4 revenue $37.5 million` the quarter only names the figure."""
    headlines = []
    for entry in _entries(item):
        figures = reply_figures(entry, "en_US" if _MACHINE_FORM.fullmatch(entry.strip()) else locale)
        headlines += [figure for figure in figures if figure.kind is Kind.QUANTITY] or figures
    return headlines


def _entries(item: Item) -> Iterator[str]:
    for _, value, _ in flattened(item.reference_by_field):
        yield from [value] if isinstance(value, str) else value or []
