"""Two equations, or two inequalities in several letters, compared by what satisfies them."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.numeric import Point, bits, coincide, combine, sign_of, value_of
from scoring.values.formulas.scalars import COORDINATES, points_for
from scoring.values.formulas.tree import Node, make

_HIGHEST_DEGREE = 6
_COEFFICIENT_BITS = 200
_MOST_WORK = 140


def same_relation(reference: Node, answer: Node) -> bool:
    if len(reference.args) != 2 or len(answer.args) != 2:
        raise Undecidable("a chain of relations is not compared")
    (first, sign), (second, other_sign) = _against_zero(reference), _against_zero(answer)
    letters = first.letters | second.letters
    if not (first.letters and second.letters) or sign != other_sign or sign not in "=≠<≤":
        raise Undecidable("the relations are of different kinds")
    points = points_for(letters)
    factor = _constant_factor(first, second, points)
    if factor is not None and (sign in "=≠" or sign_of(factor) > 0):
        return True
    if factor is not None:
        return False
    if sign != "=" or not first.letters ^ second.letters <= COORDINATES:
        raise Undecidable("neither relation is a multiple of the other")
    if len(letters) * len(list(make("", first, second).walk())) > _MOST_WORK:
        raise Undecidable("an equation is too large to solve")
    # Along a line where only one letter varies, each equation is a polynomial with exact coefficients.
    alike = True
    for ours, theirs in _sections(first, second, sorted(letters), points[4:9]):
        if ours.is_zero or theirs.is_zero or ours.monic() == theirs.monic():
            alike &= ours.is_zero == theirs.is_zero
            continue
        alike = False
        ours, theirs = ours.sqf_part(), theirs.sqf_part()
        unshared = ours.lcm(theirs).quo(ours.gcd(theirs))
        if unshared.degree() > 0 and unshared.count_roots() and not make("", first, second).has("decimal"):
            return False
    if not alike:
        raise Undecidable("no point was found that satisfies only one of the equations")
    return True


def _against_zero(relation: Node) -> tuple[Node, str]:
    left, right = relation.args[::-1] if relation.text in ">≥" else relation.args
    return make("sum", left, make("neg", right)), {">": "<", "≥": "≤"}.get(relation.text, relation.text)


def _constant_factor(first: Node, second: Node, points: tuple[Point, ...]) -> Any:
    ratios = []
    for point in points:
        try:
            ratios.append(combine(operator.truediv, value_of(first, point), value_of(second, point)))
        except Undecidable:
            continue
    constant = len(ratios) >= 4 and all(coincide(ratios[0], ratio) for ratio in ratios)
    steps = make("", first, second).has("floor", "ceil")
    return ratios[0] if constant and not steps and not coincide(ratios[0], Fraction(0)) else None


def _sections(first: Node, second: Node, letters: list[str], points: tuple[Point, ...]) -> Iterator[Any]:
    for point in points:
        for letter in letters:
            yield tuple(_as_fraction(side, letter, point)[0] for side in (first, second))


def _as_fraction(node: Node, letter: str, point: Point) -> tuple[Any, Any]:
    """Numerator and denominator as SymPy polynomials, built from coefficients and never from text."""
    from sympy import QQ, Poly, Symbol  # type: ignore[import-untyped]

    def polynomial(*coefficients: Fraction | int) -> Any:
        return Poly.from_list([QQ(*c.as_integer_ratio()) for c in coefficients], Symbol("t"), domain=QQ)

    def exact(part: Node) -> Fraction:
        value = None if letter in part.letters else value_of(part, point)
        if not isinstance(value, Fraction) or bits(value) > _COEFFICIENT_BITS:
            raise Undecidable("neither equation is a multiple of the other")
        return value

    if node.kind == "letter" and node.text == letter:
        return polynomial(1, 0), polynomial(1)
    if letter not in node.letters or node.kind not in ("neg", "^", "sum", "*", "/"):
        return polynomial(exact(node)), polynomial(1)
    top, bottom = _as_fraction(node.args[0], letter, point)
    if node.kind == "neg":
        return -top, bottom
    if node.kind == "^":
        exponent = exact(node.args[1])
        if exponent.denominator != 1 or abs(exponent) > _HIGHEST_DEGREE:
            raise Undecidable("neither equation is a multiple of the other")
        top, bottom = (bottom, top) if exponent < 0 else (top, bottom)
        return _small(top ** abs(int(exponent)), bottom ** abs(int(exponent)))
    for arg in node.args[1:]:
        above, below = _as_fraction(arg, letter, point)[:: -1 if node.kind == "/" else 1]
        top = top * below + above * bottom if node.kind == "sum" else top * above
        top, bottom = _small(top, bottom * below)
    return top, bottom


def _small(top: Any, bottom: Any) -> tuple[Any, Any]:
    sizes = (max(abs(c.p), c.q).bit_length() for part in (top, bottom) for c in part.coeffs())
    if (
        bottom.is_zero
        or max(top.degree(), bottom.degree()) > _HIGHEST_DEGREE
        or max(sizes) > _COEFFICIENT_BITS
    ):
        raise Undecidable("an equation is too large to solve")
    return (top, bottom) if bottom.is_ground else top.cancel(bottom, include=True)
