"""This module evaluates an expression, as an exact fraction or an interval that is sure to hold it.

Every size is checked before the step that would be slow, so the work is linear in the formula's length.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple

from mpmath.ctx_iv import MPIntervalContext  # type: ignore[import-untyped]

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.tree import Node

EXACT_BITS = 10_000
_LARGEST_FACTORIAL = 1000
# Inexact values stay within 2^±400, so no term of a sum is lost below the 2^-600 that counts as agreement.
_INEXACT_BITS = 400
iv = MPIntervalContext()
iv.prec = 1100
_LARGEST, _SMALLEST, _AGREEMENT = (iv.mpf(2) ** bits for bits in (_INEXACT_BITS, -_INEXACT_BITS, -600))

Value = Any
"""A Fraction, or a real or complex interval of mpmath, which has no type annotations."""


class Point(NamedTuple):
    """A point gives each letter of an expression a value."""

    letters: tuple[tuple[str, Fraction], ...] = ()
    log_base: int = 0
    """What a `log` with no base means here; 0 for the natural logarithm."""


class Undefined(Undecidable):
    """An expression has no value at a point, as after a division by zero."""

    def __init__(self) -> None:
        super().__init__("a value is undefined")


class _TooLarge(Undecidable):
    def __init__(self) -> None:
        super().__init__("a value is too large or too small to compute")


@lru_cache(maxsize=4096)
def value_of(node: Node, point: Point = Point()) -> Value:  # noqa: B008
    """Return the value of the expression at this point, or raise `Undecidable`."""
    try:
        return _evaluate(node, point)
    except (ZeroDivisionError, ValueError) as error:
        raise Undefined from error


def coincide(first: Value, second: Value) -> bool:
    """Return whether two values are equal: exactly for fractions, and otherwise to 180 decimal places."""
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return first == second
    gap = abs(enclose(first) - enclose(second))
    if gap.a > 0:
        return False
    if gap.b < _AGREEMENT:
        return True
    raise Undecidable("the values are close: one may be a rounding of the other")


def sign_of(value: Value) -> int:
    """Return -1, 0 or 1 for a real value."""
    if isinstance(value, Fraction):
        return (value > 0) - (value < 0)
    value = _real(value)
    return 0 if coincide(value, Fraction(0)) else 1 if value.a > 0 else -1


def combine(operation: Callable[[Any, Any], Any], first: Value, second: Value) -> Value:
    """Return the result of an arithmetic operation, which is exact if both values are."""
    if operation is operator.truediv and coincide(second, Fraction(0)):
        raise Undefined
    if isinstance(first, Fraction) and isinstance(second, Fraction):
        return _bounded(operation(first, second))
    return _bounded(operation(enclose(first), enclose(second)))


divide = partial(combine, operator.truediv)


def enclose(value: Value) -> Value:
    """Return the value as an interval."""
    if not isinstance(value, Fraction):
        return value
    if bits(value) > _INEXACT_BITS:
        raise _TooLarge
    return iv.mpf(value.numerator) / value.denominator


def bits(value: Fraction) -> int:
    """Return the length in bits of the numerator or the denominator, whichever is longer."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Value) -> Value:
    if isinstance(value, Fraction):
        if bits(value) > EXACT_BITS:
            raise _TooLarge
    elif not (size := abs(value)).b < _LARGEST or (size.a > 0 and size.b < _SMALLEST):
        raise _TooLarge
    return value


def _real(value: Value) -> Value:
    if isinstance(value, iv.mpc):
        raise Undecidable("a function of a complex number is not computed")
    return enclose(value)


def _whole(value: Value) -> int:
    if not isinstance(value, Fraction) or value.denominator != 1 or not 0 <= value <= _LARGEST_FACTORIAL:
        raise Undecidable(f"factorials are computed for whole numbers up to {_LARGEST_FACTORIAL}")
    return value.numerator


def _evaluate(node: Node, point: Point) -> Value:
    match node.kind:
        case "integer" | "decimal":
            return Fraction(node.text)
        case "letter":
            return dict(point.letters)[node.text]
        case "constant":
            return iv.mpc(0, 1) if node.text == "i" else +getattr(iv, node.text)
    args = [_evaluate(arg, point) for arg in node.args]
    match node.kind:
        case "sum" | "*" | "/":
            operation = {"sum": operator.add, "*": operator.mul, "/": operator.truediv}[node.kind]
            return reduce(partial(combine, operation), args)
        case "sqrt" if not point.letters and sign_of(args[0]) < 0:
            return iv.mpc(0, iv.sqrt(-_real(args[0])))
        case "log":
            base = args[1] if len(args) > 1 else Fraction(point.log_base) or +iv.e
            return divide(_ln(args[0]), _ln(base))
        case kind if kind in _FUNCTIONS:
            return _bounded(_FUNCTIONS[kind](*args))
    raise Undecidable("this is not arithmetic on numbers")


def _power(base: Value, exponent: Value) -> Value:
    exact = isinstance(exponent, Fraction)
    if coincide(base, Fraction(0)):
        if sign_of(exponent) <= 0:
            raise Undefined
        return Fraction(0)
    if exact and exponent.denominator == 1:
        count = exponent.numerator
        if abs(count) * (bits(base) - 1 if isinstance(base, Fraction) else 4) > EXACT_BITS:
            raise _TooLarge
        if isinstance(base, Fraction):
            return base ** (count % 2 if abs(base) == 1 else count)
        return base**count if count >= 0 else divide(Fraction(1), _bounded(base**-count))
    if exact and exponent.denominator % 2 and sign_of(base) < 0:
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    return _exp(enclose(exponent) * _ln(base))


def _exp(value: Value) -> Value:
    if not abs(value := enclose(value)).b < _INEXACT_BITS:
        raise _TooLarge
    return iv.exp(value)


def _ln(value: Value) -> Value:
    if sign_of(value) <= 0:
        raise Undefined
    return iv.ln(_real(value))


def _sqrt(value: Value) -> Value:
    if (sign := sign_of(value)) < 0:
        raise Undefined
    return iv.sqrt(_real(value)) if sign else Fraction(0)


def _arcsin(value: Value) -> Value:
    value = _real(value)
    return 2 * iv.atan2(value, 1 + enclose(_sqrt(1 - value**2)))


def _binomial(top: Value, bottom: Value) -> Value:
    if _whole(bottom) > 4 or (isinstance(top, Fraction) and top.denominator == 1 and 0 <= top < bottom):
        if _whole(top) < bottom:
            raise Undecidable("more are chosen than there are")
        return Fraction(math.comb(_whole(top), _whole(bottom)))
    falling = (divide(top - step, Fraction(step + 1)) for step in range(_whole(bottom)))
    return reduce(partial(combine, operator.mul), falling, Fraction(1))


def _floor(value: Value) -> Fraction:
    if isinstance(value, Fraction):
        return Fraction(math.floor(value))
    whole = int(_real(value).a) - (value.a < 0)
    if not (value.a > whole and value.b < whole + 1):
        raise Undecidable("a value is too near a whole number to round")
    return Fraction(whole)


def _quotient(top: Callable[[Any], Any], bottom: Callable[[Any], Any]) -> Callable[[Value], Value]:
    return lambda value: divide(top(_real(value)), bottom(_real(value)))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "neg": operator.neg,
    "abs": abs,
    "^": _power,
    "sqrt": _sqrt,
    "root": lambda value, index: _power(value, divide(Fraction(1), index)),
    "exp": _exp,
    "ln": _ln,
    "!": lambda value: Fraction(math.factorial(_whole(value))),
    "binomial": _binomial,
    "floor": _floor,
    "ceil": lambda value: -_floor(-value),
    "%": lambda value: value / 100,
    "°": lambda value: enclose(value) * iv.pi / 180,
    "give-or-take": lambda value, margin: enclose(value) + enclose(margin) * iv.mpf([-1, 1]),
    "sin": lambda value: iv.sin(_real(value)),
    "cos": lambda value: iv.cos(_real(value)),
    "tan": _quotient(iv.sin, iv.cos),
    "cot": _quotient(iv.cos, iv.sin),
    "sec": _quotient(lambda _: Fraction(1), iv.cos),
    "csc": _quotient(lambda _: Fraction(1), iv.sin),
    "arcsin": _arcsin,
    "arccos": lambda value: iv.pi / 2 - _arcsin(value),
    "arctan": lambda value: iv.atan2(_real(value), iv.mpf(1)),
    "sinh": lambda value: (_exp(value) - _exp(-value)) / 2,
    "cosh": lambda value: (_exp(value) + _exp(-value)) / 2,
    "tanh": lambda value: 1 - 2 / (_exp(2 * _real(value)) + 1),
}
