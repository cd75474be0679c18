"""This module indexes the figures of one text, so that a match is found without a scan of them all."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from scoring.fidelity.figure import Figure, Hedge, Kind, Magnitude
from scoring.fidelity.periods import split_year
from scoring.fidelity.rules import FigureRule
from scoring.values.number import BOUNDED, distance, rounds_to
from scoring.values.units import same_label

_MONEY_SLANG = frozenset(["buck", "bucks", "quid", "grand", "ish", "apiece"])
_NEIGHBOURS = 3
_MOST_VARIANTS = 40
_BEST_FIRST = list(FigureRule)


class Support(NamedTuple):
    """This is a figure that matches another, with the rule by which it matches."""

    rule: FigureRule
    figure: Figure


class _Entry(NamedTuple):
    reading: Magnitude
    figure: Figure


class FigureIndex:
    """This index finds figures by value, by name and by their text."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        self._written: dict[str, Figure] = {}
        self._named: dict[str, dict[str, Figure]] = defaultdict(dict)
        variants: dict[Decimal, dict[object, _Entry]] = defaultdict(dict)
        # Stated figures go first, so that they are the ones matched and recalled.
        for figure in sorted(figures, key=lambda figure: figure.incidental):
            self._written.setdefault(figure.text, figure)
            for name in (*figure.names, *figure.implies):
                if len(self._named[name]) < _MOST_VARIANTS:
                    self._named[name].setdefault(figure.text, figure)
            for reading in figure.readings:
                if len(variants[reading.value]) < _MOST_VARIANTS:
                    variant = (reading, figure.text, bool(figure.unit))
                    variants[reading.value].setdefault(variant, _Entry(reading, figure))
        self._entries = {value: list(entries.values()) for value, entries in variants.items()}
        self._values = {
            percent: sorted(
                value
                for value, entries in self._entries.items()
                if any(entry.reading.percent == percent for entry in entries)
            )
            for percent in (False, True)
        }

    def find(self, figure: Figure) -> Support | None:
        """Return the indexed figure that best supports `figure`, or None."""
        return min(self.matches(figure), key=lambda match: _BEST_FIRST.index(match.rule), default=None)

    def matches(self, figure: Figure) -> Iterator[Support]:
        """Yield every indexed figure that matches `figure` by any rule."""
        yield from self._by_name(figure)
        for reading in figure.readings:
            for entry in self._entries.get(reading.value, ()):
                if rule := _equal_rule(figure, reading, entry):
                    yield Support(rule, entry.figure)
            if figure.is_quantity and not reading.unscaled:
                yield from self._by_rounding(figure, reading)
        if figure.unit == "s" and re.fullmatch(r"(?:\d\d)?\d0", figure.text):
            yield from self._by_decade(figure)
        twin = self._written.get(figure.text)
        if twin and not figure.text.isdigit():
            yield Support(FigureRule.OTHER_UNIT, twin)

    def _by_name(self, figure: Figure) -> Iterator[Support]:
        for name in figure.names:
            # The same date comes before a fuller one.
            for other in sorted(
                self._named.get(name, {}).values(), key=lambda other: name not in other.names
            ):
                yield Support(
                    FigureRule.VERBATIM if other.text == figure.text else FigureRule.SAME_VALUE, other
                )
            year, yearless = split_year(name)
            if figure.kind is Kind.DATE and year and Decimal(year) in self._entries:
                undated = (
                    other for other in self._named.get(yearless, {}).values() if yearless in other.names
                )
                yield from (Support(FigureRule.ASSEMBLED, other) for other in undated)

    def _by_rounding(self, figure: Figure, reading: Magnitude) -> Iterator[Support]:
        for entry in self.nearest(reading):
            other = entry.figure
            if entry.reading.value == reading.value or not _is_comparable(figure, reading, entry):
                continue
            lacks_scale = entry.reading.unscaled and (figure.currency or other.currency)
            if not lacks_scale and (rule := _rounding_rule(figure, reading, entry)):
                yield Support(FigureRule.OTHER_UNIT if _currencies_differ(figure, other) else rule, other)

    def approximated(self, figure: Figure) -> Iterator[Support]:
        """Yield the counts that `over 200` may stand for. The caller must check that the subject agrees."""
        shown = figure.likeliest
        for entry in self.nearest(shown):
            other = entry.figure
            if (
                other.is_count_or_measure
                and not other.incidental
                and (rule := _rounding_rule(figure, shown, entry))
            ):
                yield Support(rule, other)

    def _by_decade(self, figure: Figure) -> Iterator[Support]:
        """Yield the years that fall in a decade such as `the 1990s` or `the 90s`."""
        decade = figure.value
        first = decade if figure.kind is Kind.YEAR else 1900 + decade
        for offset in range(10):
            for _, year in self._entries.get(first + offset, ()):
                if year.kind is Kind.YEAR:
                    yield Support(FigureRule.ROUNDED, year)

    def nearest(self, reading: Magnitude) -> list[_Entry]:
        """Return the entries whose values lie on either side of this reading, the nearest first."""
        values = self._values[reading.percent]
        at = bisect_left(values, reading.value)
        near = values[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        near.sort(key=lambda value: distance(value, reading.value))
        return [entry for value in near for entry in self._entries[value]]


def _currencies_differ(first: Figure, second: Figure) -> bool:
    if not (first.currency and second.currency):
        return False
    return not first.currency.possible & second.currency.possible


def _counts_things(figure: Figure) -> bool:
    """Return whether the figure is like `15 minutes`, which supports neither `$15` nor `15%`."""
    if figure.currency or figure.is_percent or figure.scaled:
        return False
    return figure.kind is Kind.YEAR or figure.incidental or figure.unit.lower() not in ("", *_MONEY_SLANG)


def _equal_rule(figure: Figure, reading: Magnitude, entry: _Entry) -> FigureRule | None:
    other = entry.figure
    if reading.percent != entry.reading.percent:
        # A column headed "%" has bare cells.
        bare = other if reading.percent else figure
        return None if bare.currency or bare.is_percent or _counts_things(bare) else FigureRule.OTHER_UNIT
    if (
        figure.currency
        and _counts_things(other)
        and entry.reading == other.likeliest
        and reading.value < 1000
    ):
        return None
    if _currencies_differ(figure, other):
        return FigureRule.OTHER_UNIT
    if reading.unscaled != entry.reading.unscaled and (figure.currency or other.currency):
        return FigureRule.SCALE_DROPPED
    if reading.unscaled and entry.reading.unscaled and figure.likeliest != other.likeliest:
        return FigureRule.SCALE_DROPPED
    return FigureRule.VERBATIM if figure.text == other.text else FigureRule.SAME_VALUE


def _is_comparable(figure: Figure, reading: Magnitude, entry: _Entry) -> bool:
    other = entry.figure
    if reading.percent != entry.reading.percent or not other.is_quantity or other.incidental:
        return False
    if reading.percent or reading.value >= 1000:
        return True
    # Small numbers lie close together, so they must be seen to measure the same thing.
    if figure.currency or other.currency:
        return bool(figure.currency and other.currency)
    return len(reading.digits) > 2 or same_label(figure.unit, other.unit)


def _rounding_rule(figure: Figure, reading: Magnitude, entry: _Entry) -> FigureRule | None:
    value, exact = reading.value, entry.reading.value
    if not value:
        return None
    if rounds_to(exact, value, reading.step):
        return FigureRule.ROUNDED
    # Trailing zeros may or may not be significant.
    loose_step, gap = reading.loose_step, distance(exact, value)
    if gap >= loose_step or BOUNDED.multiply(gap, 4) > value:
        return None
    rounds = rounds_to(exact, value, loose_step)
    if figure.hedge is (Hedge.OVER if exact > value else Hedge.UNDER):
        return FigureRule.ROUNDED
    if figure.hedge:
        return FigureRule.ROUNDED if rounds and figure.hedge is Hedge.ABOUT else FigureRule.NEAR
    if rounds and value >= 1000 and len(reading.digits) > 1:
        return FigureRule.ROUNDED
    is_cut_short = value < exact and gap < reading.step and len(reading.digits) > 1
    is_round_figure = rounds and value >= 100 and BOUNDED.multiply(gap, 10) <= value
    return FigureRule.NEAR if is_cut_short or is_round_figure else None
