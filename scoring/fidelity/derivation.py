"""This module finds figures that the source does not state, but that follow from two which it does."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from scoring.fidelity.figure import BY_VALUE, Figure, Kind, Magnitude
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


class Operation(StrEnum):
    """An operation combines two figures. Its value is the sign that the working shows, if it has one."""

    DIFFERENCE = "−"
    GROWTH = "growth"
    SUM = "+"
    SHARE = "÷"


class Derivation(NamedTuple):
    """A derivation is the result of one operation on two figures of the source."""

    value: Decimal
    operation: Operation
    first: Figure
    second: Figure
    in_one_row: bool = False
    """Whether the two stand in one row or sentence, or side by side on a line."""

    @property
    def is_percent(self) -> bool:
        """Return whether the result is a percentage."""
        return self.first.is_percent or self.operation in (Operation.GROWTH, Operation.SHARE)

    def working(self, shown: Magnitude) -> str:
        """Return the calculation for a reviewer, such as `400 to 300 is a fall of 25%`."""
        first, second = _operand(self.first), _operand(self.second)
        places = min(max(0, 1 - shown.step.adjusted()), 6)
        result = f"{self.value:,.{places}f}"
        result = (result.rstrip("0").rstrip(".") if places else result) + "%" * shown.percent
        if self.operation is Operation.GROWTH:
            rises = self.second.value > self.first.value
            return f"{first} to {second} is a {'rise' if rises else 'fall'} of {result}"
        return f"{first} {self.operation} {second} = {result}"


class Derivations:
    """This index holds the results of every pair of figures that stand close together in a source."""

    def __init__(self, text: str, figures: list[Figure], sentences: Sentences) -> None:
        operands = list(filter(_is_operand, figures))
        self._results: dict[bool, list[Derivation]] = {False: [], True: []}
        for place, first in enumerate(operands):
            for apart, second in enumerate(operands[place + 1 : place + 1 + _FIGURES_APART]):
                if second.start - first.end > _CHARACTERS_APART:
                    continue
                between = text[first.end : second.start]
                in_one_row = (
                    sentences.at(first.start) == sentences.at(second.start)
                    or not any(map(str.isalpha, between))
                    or (not apart and "\n" not in between)
                )
                for result in _results(first, second):
                    self._results[result.is_percent].append(result._replace(in_one_row=in_one_row))
        for results in self._results.values():
            results.sort(key=BY_VALUE)

    def find(self, figure: Figure, links: Callable[[Figure], int]) -> Derivation | None:
        """Return the derivation that best explains a computable quantity, or None.

        Among many figures some pair gives any short number, so the reply must be linked to the pair. `links`
        gives 2 for an operand that the reply states, and 1 for one whose subject it mentions.
        """
        step = figure.loose_step
        fitting = [result for result in self._within(figure, step) if _fits(figure, result)]
        crowd = {result.value for result in self._within(figure, BOUNDED.multiply(step, _CLEARANCE))}
        is_isolated = len(crowd) < _digits_shown(figure)

        def margin(result: Derivation) -> int:
            return links(result.first) + links(result.second) - _links_needed(figure, result, is_isolated)

        best = max(fitting, key=margin, default=None)
        return best if best and margin(best) >= 0 else None

    def _within(self, shown: Figure, reach: Decimal) -> list[Derivation]:
        results = self._results[shown.is_percent]
        low = bisect_left(results, BOUNDED.subtract(shown.value, reach), key=BY_VALUE)
        high = bisect_right(results, BOUNDED.add(shown.value, reach), key=BY_VALUE)
        middle = bisect_left(results, shown.value, low, high, key=BY_VALUE)
        return results[max(low, middle - _MOST_TRIED) : min(high, middle + _MOST_TRIED)]


def from_stated(figure: Figure, stated: list[Figure]) -> Derivation | None:
    """Return a derivation from two source figures that the reply states near `figure`, or None."""
    if _digits_shown(figure) < 2:
        return None
    for first, second in combinations(filter(_is_operand, stated), 2):
        for result in _results(first, second):
            if _fits(figure, result) and _links_needed(figure, result, False) <= _BOTH_STATED:
                return result
    return None


def _links_needed(figure: Figure, result: Derivation, is_isolated: bool) -> int:
    """Return how strongly the reply must be linked to the operands to rule out chance.

    Chance is likelier when the figure shows few digits, or the operands have little in common.
    """
    digits = _digits_shown(figure)
    if result.in_one_row:
        return 0 if is_isolated else 2 if digits > 1 or figure.is_percent else 3
    if result.operation is Operation.GROWTH:
        return _BOTH_STATED if digits > 2 else _BOTH_STATED + 1
    if digits > 2:
        return 0 if is_isolated else 2
    return _BOTH_STATED if figure.is_percent else 3


def _digits_shown(figure: Figure) -> int:
    return figure.value.adjusted() - figure.loose_step.adjusted() + 1


def _operand(figure: Figure) -> str:
    """Return an operand for display. A scaled cell is given at its full size, since the result is."""
    return f"{figure.value:,f}" if figure.headed else figure.quoted


def _is_operand(figure: Figure) -> bool:
    return bool(figure.readings) and not figure.incidental and figure.is_computable


def _are_alike(first: Figure, second: Figure) -> bool:
    if (first.kind, first.is_percent) != (second.kind, second.is_percent) or first.value == second.value:
        return False
    if first.currency and second.currency:
        return first.currency == second.currency
    # Tables put the currency sign on their first row only.
    bare = second if first.currency else first
    return not (first.currency or second.currency) or not bare.unit


def _results(first: Figure, second: Figure) -> Iterator[Derivation]:
    """Yield what can be computed from two figures, if they are of the same kind."""
    if not _are_alike(first, second):
        return
    small, large = sorted((first, second), key=BY_VALUE)
    gap = distance(large.value, small.value)
    if first.kind is Kind.YEAR:
        yield Derivation(gap, Operation.DIFFERENCE, large, small)
        return
    if large.value > BOUNDED.multiply(small.value, 1000):
        return
    yield Derivation(gap, Operation.DIFFERENCE, large, small)
    yield Derivation(BOUNDED.add(small.value, large.value), Operation.SUM, first, second)
    if not first.is_percent:
        yield Derivation(_percent(gap, small), Operation.GROWTH, small, large)
        yield Derivation(_percent(gap, large), Operation.GROWTH, large, small)
        yield Derivation(_percent(small.value, large), Operation.SHARE, small, large)


def _percent(part: Decimal, whole: Figure) -> Decimal:
    return BOUNDED.scaleb(BOUNDED.divide(part, whole.value), 2)


def _fits(figure: Figure, result: Derivation) -> bool:
    """Return whether the result rounds to the figure, and is the same kind of quantity."""
    if result.is_percent != figure.is_percent or not rounds_to(result.value, figure.value, figure.loose_step):
        return False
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
