"""Measures that the source gives in another unit: months for years, kilometres for miles."""

from bisect import bisect_left
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter

from scoring.fidelity.figure import Figure, Kind
from scoring.values.number import BOUNDED, rounds_to
from scoring.values.units import Unit, convert, simple_unit

_MEASURED = {((name, 1),) for name in ("length", "mass", "time", "calendar", "temperature")} | {
    (("length", 2),),
    (("length", 3),),
    (("length", 1), ("time", -1)),
}
_VALUE = attrgetter("value")


class Conversions:
    def __init__(self, figures: list[Figure], locale: str | None) -> None:
        self._by_unit: dict[Unit, list[Figure]] = defaultdict(list)
        for figure in figures:
            if unit := _unit_of(figure, locale):
                self._by_unit[unit].append(figure)
        for measures in self._by_unit.values():
            measures.sort(key=_VALUE)

    def find(self, figure: Figure, locale: str | None) -> tuple[Figure, str] | None:
        """The source's measure, and the working."""
        wanted = _unit_of(figure, locale)
        for unit, measures in self._by_unit.items():
            if wanted is None or unit == wanted or unit.dimension != wanted.dimension:
                continue
            at = bisect_left(measures, convert(figure.value, wanted, unit), key=_VALUE)
            for measure in measures[max(0, at - 1) : at + 1]:
                result = convert(measure.value, unit, wanted)
                if _shows(figure, result, whole_factor=_is_whole(unit.size / wanted.size)):
                    given = measure.quoted if measure.incidental else f"{measure.quoted} {measure.unit}"
                    shown = f"{result:,.2f}".rstrip("0").rstrip(".")
                    return measure, f"{given} is {shown} {figure.unit}"
        return None


def _unit_of(figure: Figure, locale: str | None) -> Unit | None:
    if figure.kind is not Kind.QUANTITY or figure.currency or figure.is_percent:
        return None
    # The "s" of "20s" is no second.
    name = figure.unit.partition(" ")[0]
    unit = None if name == "s" else simple_unit(name, locale)
    return unit if unit and unit.dimension in _MEASURED and (figure.is_workable or not figure.value) else None


def _is_whole(factor: Fraction) -> bool:
    return 1 in (factor.numerator, factor.denominator)


def _shows(figure: Figure, result: Decimal, whole_factor: bool) -> bool:
    """Ten days round to one week, but nobody who writes "one week" has converted them."""
    shown = figure.readings[0]
    if whole_factor and len(shown.digits) < 2 and not figure.hedge:
        return rounds_to(result, shown.value, BOUNDED.scaleb(shown.value, -3))
    return rounds_to(result, shown.value, figure.loose_step)
