"""This module compares two equations, or two inequalities in several letters, by their solutions."""

from fractions import Fraction
from typing import Any

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.numeric import Point, coincide, divide, sign_of, value_of
from scoring.values.formulas.scalars import COORDINATES, points_for
from scoring.values.formulas.tree import Node, make


def same_relation(reference: Node, answer: Node) -> bool:
    """Return whether two relations have the same solutions, as `y = 2x` and `2y - 4x = 0` do."""
    if len(reference.args) != 2 or len(answer.args) != 2:
        raise Undecidable("a chain of relations is not compared")
    (first, sign), (second, other_sign) = _against_zero(reference), _against_zero(answer)
    letters = first.letters | second.letters
    if not (first.letters and second.letters) or sign != other_sign or sign not in "=≠<≤":
        raise Undecidable("the relations are of different kinds")
    points = points_for(letters)
    factor = _constant_factor(first, second, points)
    if factor is not None:
        return sign in "=≠" or sign_of(factor) > 0
    if sign != "=" or not first.letters ^ second.letters <= COORDINATES:
        raise Undecidable("neither relation is a multiple of the other")
    # Two linear equations have the same solutions only if one is a multiple of the other.
    if not (_is_linear(first) and _is_linear(second)) or make("", first, second).has("decimal"):
        raise Undecidable("neither equation is a multiple of the other")
    return False


def _is_linear(node: Node) -> bool:
    if not node.letters or node.kind == "letter":
        return True
    varying = [arg for arg in node.args if arg.letters]
    is_scaled = len(varying) == 1 and (node.kind == "*" or (node.kind == "/" and varying[0] is node.args[0]))
    return (node.kind in ("sum", "neg") or is_scaled) and all(map(_is_linear, varying))


def _against_zero(relation: Node) -> tuple[Node, str]:
    left, right = relation.args[::-1] if relation.text in ">≥" else relation.args
    return make("sum", left, make("neg", right)), {">": "<", "≥": "≤"}.get(relation.text, relation.text)


def _constant_factor(first: Node, second: Node, points: tuple[Point, ...]) -> Any:
    ratios = []
    for point in points:
        try:
            ratios.append(divide(value_of(first, point), value_of(second, point)))
        except Undecidable:
            continue
    constant = len(ratios) >= 4 and all(coincide(ratios[0], ratio) for ratio in ratios)
    steps = make("", first, second).has("floor", "ceil")
    return ratios[0] if constant and not steps and not coincide(ratios[0], Fraction(0)) else None
