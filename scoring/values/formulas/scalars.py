"""This module compares two expressions by evaluating them at the same points.

The question may confine a letter to whole or positive numbers, and we are not told. So expressions are
equal only if they agree at every point, different only if they agree at none, and otherwise unknown.
"""

import random
from fractions import Fraction
from functools import lru_cache

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.numeric import Point, Undefined, coincide, enclose, value_of
from scoring.values.formulas.tree import INFINITY, Node, integer, make

COORDINATES = frozenset("xyz")
MOST_LETTERS = 8
_LOG_BASES = (0, 10, 2)
# Numerators and their denominator: whole, small, negative, of mixed sign, and far out on both sides.
_RANGES = (
    *[(range(6, 40), 1)] * 5,
    *[(range(50, 950), 1009)] * 2,
    (range(-4000, -1100), 1009),
    *[(range(-4000, 4000), 1009)] * 2,
    (range(10**8, 10**9), 1009),
    (range(-(10**9), -(10**8)), 1009),
)
_FEWEST_POINTS = 3


@lru_cache(maxsize=256)
def points_for(letters: frozenset[str]) -> tuple[Point, ...]:
    """Return the points at which expressions in these letters are compared. They never vary."""
    if len(letters) > MOST_LETTERS:
        raise Undecidable(f"more than {MOST_LETTERS} variables")
    points = []
    for seed, (numerators, denominator) in enumerate(_RANGES):
        drawn = random.Random(seed).sample(numerators, len(letters))
        if denominator == 1:
            # Each letter is odd at some points and even at others, whatever was drawn.
            drawn = [2 * number + (seed >> place % 3) % 2 for place, number in enumerate(drawn)]
        values = (Fraction(number, denominator) for number in drawn)
        points.append(Point(tuple(zip(sorted(letters), values, strict=True)), _LOG_BASES[seed % 3]))
    return tuple(points)


def same_scalar(reference: Node, answer: Node) -> bool:
    """Return whether two expressions are equal. Raise `Undecidable` if one may be the other rounded."""
    if reference == answer:
        return True
    infinite = (INFINITY, make("neg", INFINITY))
    if reference in infinite or answer in infinite:
        for side in (reference, answer):
            if side.letters:
                raise Undecidable("a variable against infinity")
            if side not in infinite:
                value_of(side)  # Raises if it is no number.
        return False
    letters = reference.letters | answer.letters
    if letters:
        points = points_for(letters)
    else:
        points = tuple(
            Point((), base) for base in _LOG_BASES[: 3 if make("", reference, answer).has("log") else 1]
        )
    if _agree(reference, answer, points):
        if letters and make("", reference, answer).has("floor", "ceil"):
            raise Undecidable("steps may differ between the points tried")
        return True
    # A letter on one side only may be a unit, a constant of integration, or another name for the same.
    first, second = reference.letters, answer.letters
    if (first - second and second - first) or not first ^ second <= COORDINATES:
        raise Undecidable(f"only one side has {', '.join(sorted(first ^ second))}")
    for rounded, other in ((reference, answer), (answer, reference)):
        if (loose := _with_rounding_margins(rounded, other)) != rounded:
            _agree(loose, other, points)
    return False


def _agree(first: Node, second: Node, points: tuple[Point, ...]) -> bool:
    findings, doubt, same_domain = [], None, True
    for point in points:
        values, undefined = [], 0
        for side in (first, second):
            try:
                values.append(value_of(side, point))
            except Undecidable as raised:
                doubt, undefined = raised, undefined + isinstance(raised, Undefined)
        if len(values) == 2:
            findings.append(coincide(*values))
        elif values and undefined:
            same_domain = False
    if doubt and len(findings) < min(_FEWEST_POINTS, len(points)):
        raise doubt
    if any(findings) and not (all(findings) and same_domain):
        raise Undecidable("equal only for some values of a variable, or some base of the logarithm")
    return findings[0]


def _with_rounding_margins(node: Node, other: Node) -> Node:
    """Return the expression with each number that may be rounded widened to an interval."""
    value = None if other.letters else value_of(other)
    irrational = value is not None and not isinstance(value, Fraction)
    number = node.args[0] if node.kind == "neg" else node
    scientific = number.kind == "*" and number.args[-1].kind == "^" and number.args[-1].args[0].text == "10"
    is_fraction = isinstance(value, Fraction) and value.denominator > 1
    may_be_rounded = number.kind == "integer" and len(number.text) > 1 and (irrational or is_fraction)

    whole = number.args[0] if scientific else number if may_be_rounded else None

    def widen(part: Node) -> Node:
        if part.kind == "decimal":
            # Just short of the last place: a value cut off is within it, the next decimal is not.
            margin = Fraction(999, 1000) / 10 ** len(part.text.partition(".")[2])
        elif part.kind == "integer" and part is whole:
            margin = Fraction(499, 1000)
        else:
            return part._replace(args=tuple(map(widen, part.args)))
        if irrational:
            # Working with 3.14 or 1.41 puts a result out by more than its last place.
            margin = max(margin, Fraction(part.text) / 300)
        return make("give-or-take", part, make("/", *map(integer, margin.as_integer_ratio())))

    return widen(node)


def rounds_to(exact: Node, rounded: Node) -> bool:
    """Return whether `rounded` is a rounding of `exact`, as 1.41 is of √2."""
    if exact.letters or rounded.letters:
        return False
    gap = abs(enclose(value_of(exact)) - enclose(value_of(_with_rounding_margins(rounded, exact))))
    return not gap.a > 0
