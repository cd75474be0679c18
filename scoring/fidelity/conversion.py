"""This module finds measures that the source gives in another unit, such as miles for kilometres."""

from bisect import bisect_left
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

from scoring.fidelity.figure import BY_VALUE, Figure
from scoring.values.number import BOUNDED, rounds_to
from scoring.values.units import Unit, convert, simple_unit

_MEASURED = {((name, 1),) for name in ("length", "mass", "time", "calendar", "temperature")} | {
    (("length", 2),),
    (("length", 3),),
    (("length", 1), ("time", -1)),
}


class Conversions:
    """This index holds a source's measures by unit, to find those that a reply has converted."""

    def __init__(self, figures: list[Figure], locale: str | None) -> None:
        self._by_unit: dict[Unit, list[Figure]] = defaultdict(list)
        for figure in figures:
            if unit := _unit_of(figure, locale):
                self._by_unit[unit].append(figure)
        for measures in self._by_unit.values():
            measures.sort(key=BY_VALUE)

    def find(self, figure: Figure, locale: str | None) -> tuple[Figure, str] | None:
        """Return the source's measure that converts to `figure`, with the working, or None."""
        if not (wanted := _unit_of(figure, locale)):
            return None
        for unit, measures in self._by_unit.items():
            if unit == wanted or unit.dimension != wanted.dimension:
                continue
            at = bisect_left(measures, convert(figure.value, wanted, unit), key=BY_VALUE)
            for measure in measures[max(0, at - 1) : at + 1]:
                result = convert(measure.value, unit, wanted)
                if _shows(figure, result, unit.size / wanted.size):
                    given = measure.quoted if measure.incidental else f"{measure.quoted} {measure.unit}"
                    shown = f"{result:,.2f}".rstrip("0").rstrip(".")
                    return measure, f"{given} is {shown} {figure.unit}"
        return None


def _unit_of(figure: Figure, locale: str | None) -> Unit | None:
    if not figure.is_count_or_measure:
        return None
    # The "s" of "20s" is no second.
    name = figure.unit.partition(" ")[0]
    unit = None if name == "s" else simple_unit(name, locale)
    return (
        unit if unit and unit.dimension in _MEASURED and (figure.is_computable or not figure.value) else None
    )


def _shows(figure: Figure, result: Decimal, factor: Fraction) -> bool:
    """Return whether the figure states this result.

    Ten days round to one week, but nobody who writes "one week" has converted them.
    """
    shown = figure.likeliest
    if 1 in factor.as_integer_ratio() and len(shown.digits) < 2 and not figure.hedge:
        return rounds_to(result, shown.value, BOUNDED.scaleb(shown.value, -3))
    return rounds_to(result, shown.value, figure.loose_step)
