"""Figures that the source does not state, but that plainly follow from two which stand close together."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import StrEnum
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from scoring.fidelity.figure import Figure, Kind, Magnitude
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.sentences import Sentences
from scoring.values.number import BOUNDED, distance, rounds_to

_FIGURES_APART = 6
_CHARACTERS_APART = 240
_MOST_TRIED = 60
_YEARS = tuple(listed(ANY_LANGUAGE.years))
# A result is taken on its digits alone when no other lies within this many of its steps.
_CLEARANCE = 25
_BOTH_STATED = 4
_VALUE = attrgetter("value")


class Operation(StrEnum):
    DIFFERENCE = "difference"
    GROWTH = "growth"
    SUM = "sum"
    SHARE = "share"


class Derivation(NamedTuple):
    value: Decimal
    operation: Operation
    first: Figure
    second: Figure
    in_one_row: bool = False
    """The two stand in one row or sentence, or side by side on a line."""

    def working(self, shown: Magnitude) -> str:
        first, second = _operand(self.first), _operand(self.second)
        places = min(max(0, 1 - shown.step.adjusted()), 6)
        result = f"{self.value:,.{places}f}"
        result = (result.rstrip("0").rstrip(".") if places else result) + "%" * shown.percent
        if self.operation is Operation.GROWTH:
            rises = self.second.value > self.first.value
            return f"{first} to {second} is a {'rise' if rises else 'fall'} of {result}"
        sign = {Operation.SUM: "+", Operation.DIFFERENCE: "−", Operation.SHARE: "÷"}[self.operation]
        return f"{first} {sign} {second} = {result}"


class Derivations:
    def __init__(self, text: str, figures: list[Figure], sentences: Sentences) -> None:
        operands = list(filter(_is_operand, figures))
        self._results: dict[bool, list[Derivation]] = {False: [], True: []}
        for place, first in enumerate(operands):
            for apart, second in enumerate(operands[place + 1 : place + 1 + _FIGURES_APART]):
                if second.start - first.end > _CHARACTERS_APART or not _are_alike(first, second):
                    continue
                between = text[first.end : second.start]
                in_one_row = (
                    sentences.at(first.start) == sentences.at(second.start)
                    or not any(map(str.isalpha, between))
                    or (not apart and "\n" not in between)
                )
                for percent, result in _results(first, second):
                    self._results[percent].append(result._replace(in_one_row=in_one_row))
        for results in self._results.values():
            results.sort(key=_VALUE)

    def find(self, figure: Figure, ties: Callable[[Figure], int]) -> Derivation | None:
        """Among many figures some pair gives any short number, so the reply must be tied to the pair.

        `ties` says of an operand whether the reply states it (2) or speaks of its subject (1).
        """
        if figure.kind is not Kind.QUANTITY or not figure.is_workable:
            return None
        shown = figure.readings[0]
        step = figure.loose_step
        fitting = [
            result
            for result in self._within(shown, step)
            if rounds_to(result.value, shown.value, step) and _suits(figure, result)
        ]
        digits = _digits_shown(figure)
        crowd = {result.value for result in self._within(shown, BOUNDED.multiply(step, _CLEARANCE))}
        stands_alone = len(crowd) < digits

        def margin(result: Derivation) -> int:
            return ties(result.first) + ties(result.second) - _ties_needed(figure, result, stands_alone)

        best = max(fitting, key=margin, default=None)
        return best if best and margin(best) >= 0 else None

    def _within(self, shown: Magnitude, reach: Decimal) -> list[Derivation]:
        results = self._results[shown.percent]
        low = bisect_left(results, BOUNDED.subtract(shown.value, reach), key=_VALUE)
        high = bisect_right(results, BOUNDED.add(shown.value, reach), key=_VALUE)
        middle = bisect_left(results, shown.value, low, high, key=_VALUE)
        return results[max(low, middle - _MOST_TRIED) : min(high, middle + _MOST_TRIED)]


def from_stated(figure: Figure, stated: list[Figure]) -> Derivation | None:
    """From two figures of the source that the reply gives beside it, as with a margin: those are near too."""
    if figure.kind is not Kind.QUANTITY or not figure.is_workable or _digits_shown(figure) < 2:
        return None
    shown = figure.readings[0]
    for first, second in combinations(filter(_is_operand, stated), 2):
        for percent, result in _results(first, second) if _are_alike(first, second) else ():
            fits = percent == shown.percent and rounds_to(result.value, shown.value, figure.loose_step)
            if fits and _suits(figure, result) and _ties_needed(figure, result, False) <= _BOTH_STATED:
                return result
    return None


def _ties_needed(figure: Figure, result: Derivation, stands_alone: bool) -> int:
    """The fewer digits a figure shows, and the less its operands have in common, the likelier is chance."""
    digits = _digits_shown(figure)
    if result.in_one_row:
        return 0 if stands_alone else 2 if digits > 1 or figure.is_percent else 3
    if result.operation is Operation.GROWTH:
        return _BOTH_STATED if digits > 2 else _BOTH_STATED + 1
    if digits > 2:
        return 0 if stands_alone else 2
    return _BOTH_STATED if figure.is_percent else 3


def _digits_shown(figure: Figure) -> int:
    return figure.value.adjusted() - figure.loose_step.adjusted() + 1


def _operand(figure: Figure) -> str:
    """A cell is given at its full size, since the result is."""
    return f"{figure.value:,f}" if figure.headed else figure.quoted


def _is_operand(figure: Figure) -> bool:
    return bool(figure.readings) and not figure.incidental and figure.is_workable


def _are_alike(first: Figure, second: Figure) -> bool:
    if (first.kind, first.is_percent) != (second.kind, second.is_percent) or first.value == second.value:
        return False
    if first.currency and second.currency:
        return first.currency == second.currency
    # Tables put the currency sign on their first row only.
    bare = second if first.currency else first
    return not (first.currency or second.currency) or not bare.unit


def _results(first: Figure, second: Figure) -> Iterator[tuple[bool, Derivation]]:
    """Each with whether it is a percentage."""
    small, large = sorted((first, second), key=_VALUE)
    gap = distance(large.value, small.value)
    if first.kind is Kind.YEAR:
        yield False, Derivation(gap, Operation.DIFFERENCE, large, small)
        return
    if large.value > BOUNDED.multiply(small.value, 1000):
        return
    yield first.is_percent, Derivation(gap, Operation.DIFFERENCE, large, small)
    yield first.is_percent, Derivation(BOUNDED.add(small.value, large.value), Operation.SUM, first, second)
    if not first.is_percent:
        yield True, Derivation(_percent(gap, small), Operation.GROWTH, small, large)
        yield True, Derivation(_percent(gap, large), Operation.GROWTH, large, small)
        yield True, Derivation(_percent(small.value, large), Operation.SHARE, small, large)


def _percent(part: Decimal, whole: Figure) -> Decimal:
    return BOUNDED.scaleb(BOUNDED.divide(part, whole.value), 2)


def _suits(figure: Figure, result: Derivation) -> bool:
    """Whether the result is the sort of thing that the figure is."""
    operands = result.first, result.second
    if result.first.kind is Kind.YEAR:
        return figure.unit.lower().startswith(_YEARS)
    if figure.is_percent:
        return True
    if result.value != figure.value and figure.value < 100 and not (figure.hedge or figure.currency):
        return False
    # A sum that rounds to one of its own parts shows nothing.
    if min(operand.value for operand in operands) < figure.loose_step:
        return False
    if figure.currency:
        return all(operand.currency or operand.scaled or not operand.unit for operand in operands)
    return figure.scaled or not any(operand.currency for operand in operands)
