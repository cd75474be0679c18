"""The figures of one text, arranged so that finding one takes no pass over them all."""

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
    rule: FigureRule
    figure: Figure


class _Entry(NamedTuple):
    reading: Magnitude
    figure: Figure


class FigureIndex:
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
        """The figure here that best bears `figure` out."""
        return min(self.matches(figure), key=lambda match: _BEST_FIRST.index(match.rule), default=None)

    def matches(self, figure: Figure) -> Iterator[Support]:
        yield from self._by_name(figure)
        for reading in figure.readings:
            for entry in self._entries.get(reading.value, ()):
                if rule := _equal_rule(figure, reading, entry):
                    yield Support(rule, entry.figure)
            if figure.kind is Kind.QUANTITY and not reading.unscaled:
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
            if entry.reading.value != reading.value and _is_comparable(figure, reading, entry):
                rule = _rounding_rule(figure, reading, entry)
                if rule and entry.reading.unscaled and (figure.currency or entry.figure.currency):
                    continue
                if rule:
                    yield Support(
                        FigureRule.OTHER_UNIT if _currencies_differ(figure, entry.figure) else rule,
                        entry.figure,
                    )

    def approximated(self, figure: Figure) -> Iterator[Support]:
        """What `over 200` may stand for, whatever it counts. Only the subject can tell."""
        shown = figure.readings[0]
        for entry in self.nearest(shown):
            other = entry.figure
            is_count = other.kind is Kind.QUANTITY and not (
                other.incidental or other.currency or other.is_percent
            )
            if is_count and (rule := _rounding_rule(figure, shown, entry)):
                yield Support(rule, other)

    def _by_decade(self, figure: Figure) -> Iterator[Support]:
        """`the 1990s` or `the 90s`, for a year that falls in them."""
        decade = figure.readings[0].value
        first = decade if figure.kind is Kind.YEAR else 1900 + decade
        years = (first + offset for offset in range(10))
        entries = (entry for year in years for entry in self._entries.get(year, ()))
        return (
            Support(FigureRule.ROUNDED, entry.figure) for entry in entries if entry.figure.kind is Kind.YEAR
        )

    def nearest(self, reading: Magnitude) -> list[_Entry]:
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
    """As `15 minutes` does, which bears out neither `$15` nor `15%`."""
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
        and entry.reading == other.readings[0]
        and reading.value < 1000
    ):
        return None
    if _currencies_differ(figure, other):
        return FigureRule.OTHER_UNIT
    if reading.unscaled != entry.reading.unscaled and (figure.currency or other.currency):
        return FigureRule.SCALE_DROPPED
    if reading.unscaled and entry.reading.unscaled and figure.readings[0] != other.readings[0]:
        return FigureRule.SCALE_DROPPED
    return FigureRule.VERBATIM if figure.text == other.text else FigureRule.SAME_VALUE


def _is_comparable(figure: Figure, reading: Magnitude, entry: _Entry) -> bool:
    other = entry.figure
    if reading.percent != entry.reading.percent or other.kind is not Kind.QUANTITY or other.incidental:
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
