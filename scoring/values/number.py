"""This module holds a number as it was written, and the arithmetic on it, which never uses floats."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from enum import StrEnum
from typing import NamedTuple

EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN, rounding=ROUND_HALF_UP)
"""This context is for products and shifts. Never divide in it, nor add values of unchecked size."""
BOUNDED = Context(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN, rounding=ROUND_HALF_UP)
"""This context is for quotients and differences, which take little time even for `1e999999`."""

ZERO = Decimal(0)
ONE = Decimal(1)


class Form(StrEnum):
    """The form of a number is the way in which it was written."""

    DIGITS = "digits"
    SCIENTIFIC = "scientific"
    FRACTION = "fraction"
    WORDS = "words"
    ORDINAL = "ordinal"
    LABEL = "label"
    """Digits that belong to a name: B12, FY2019, COVID-19."""
    MALFORMED = "malformed"
    """Separators that the locale does not allow, as in `1,84` for en_US. The value is a guess."""


class Currency(NamedTuple):
    """This is what a currency sign or name may mean. `$` has one likely code and many possible ones."""

    likely: str
    """The ISO code that the sign or name stands for in this locale."""
    possible: frozenset[str]


class Number(NamedTuple):
    """This is a number in a text, with its position, precision, currency and unit."""

    start: int
    end: int
    """The span takes in sign, currency, scale and percent, but not the unit."""
    value: Decimal
    """With the scale applied, but not the percent: `$3.4 million` is 3400000 and `5%` is 5."""
    step: Decimal = ONE
    """The precision shown: what one more in the last digit is worth. Zero for a fraction."""
    form: Form = Form.DIGITS
    scale: int = 0
    """The power of ten of its scale word: 6 for `million`."""
    percent: bool = False
    currency: Currency | None = None
    unit: str = ""
    """The unit or noun that follows, as written."""
    others: tuple["Number", ...] = ()
    """Less likely readings of the same text: `1.250` with no locale, `(630)`, `5m`."""

    @property
    def readings(self) -> tuple["Number", ...]:
        """Return every reading of the number, the likeliest first."""
        return (self, *self.others)

    def shifted(self, power: int) -> "Number":
        """Return this number times a power of ten."""
        return self._replace(value=EXACT.scaleb(self.value, power), step=EXACT.scaleb(self.step, power))

    def negated(self) -> "Number":
        """Return this number with the opposite sign."""
        return self._replace(value=self.value.copy_negate())


def step_of(value: Decimal) -> Decimal:
    """Return what one more in the last digit is worth: 0.01 for 3.50."""
    return EXACT.scaleb(ONE, int(value.as_tuple().exponent))


def distance(first: Decimal, second: Decimal) -> Decimal:
    """Return the absolute difference between two values."""
    return BOUNDED.subtract(first, second).copy_abs()


def rounds_to(value: Decimal, target: Decimal, step: Decimal) -> bool:
    """Return whether `value`, rounded half up to a multiple of `step`, is `target`."""
    doubled = BOUNDED.multiply(distance(value, target), 2)
    return doubled < step or (doubled == step and value.copy_abs() <= target.copy_abs())


def plain_form(value: Decimal) -> str:
    """Return a text that is the same for equal values: `3.5` for 3.50."""
    if not value:
        return "0"
    value = EXACT.normalize(value)
    return format(value, "f") if -30 < value.adjusted() < 30 else str(value)
