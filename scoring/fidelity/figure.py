"""These records describe a figure as a text states it: a quantity, a date, a clock time or a period."""

from decimal import Decimal
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from scoring.outcome import Span
from scoring.values.number import EXACT, Currency, plain_form

_LONGEST_QUOTE = 60
_LARGEST_POWER = 30
BY_VALUE = attrgetter("value")


class Kind(StrEnum):
    """The kind of a figure decides whether it is matched by value or by name."""

    QUANTITY = "quantity"
    YEAR = "year"
    """It has a value as a quantity does, and is never scaled or rounded."""
    DATE = "date"
    TIME = "time"
    PERIOD = "period"


class Hedge(StrEnum):
    """A hedge is a word that makes a figure approximate, as in `about 200` or `over 200`."""

    ABOUT = "about"
    OVER = "over"
    UNDER = "under"


class Magnitude(NamedTuple):
    """A magnitude is one value that a quantity may have, with the precision shown.

    It has no sign, since words give the sign as often as a minus does.
    """

    value: Decimal
    step: Decimal
    percent: bool = False
    unscaled: bool = False
    """The bare digits of a cell whose heading multiplies them."""

    def shifted(self, power: int) -> "Magnitude":
        """Return this magnitude times a power of ten."""
        return self._replace(value=EXACT.scaleb(self.value, power), step=EXACT.scaleb(self.step, power))

    @property
    def digits(self) -> str:
        """Return the significant digits, without trailing zeros."""
        return "".join(map(str, self.value.as_tuple().digits)).rstrip("0")

    @property
    def loose_step(self) -> Decimal:
        """Return the precision if trailing zeros come from rounding: 100 for `1,900`."""
        return max(self.step, EXACT.scaleb(1, self.value.adjusted() - len(self.digits) + 1))


class Figure(NamedTuple):
    """This is one figure of a text, with its position and all that it may mean."""

    start: int
    end: int
    text: str
    kind: Kind
    readings: tuple[Magnitude, ...] = ()
    """The values that a quantity or year may have, the likeliest first."""
    names: tuple[str, ...] = ()
    """What a date, time or period may mean, the likeliest first: `2025-12-31`, `17:30`, `Q4`."""
    implies: tuple[str, ...] = ()
    """The vaguer names that it supports: a day gives its month."""
    currency: Currency | None = None
    unit: str = ""
    hedge: Hedge | None = None
    scaled: bool = False
    """It has a scale word of its own."""
    spelled: bool = False
    headed: bool = False
    """A heading gives its scale."""
    incidental: bool = False
    """It can support a figure of the reply, but is not checked or recalled: `third`, the 19 of COVID-19."""

    @property
    def span(self) -> Span:
        """Return the figure's position in its text."""
        return Span(self.start, self.end)

    @property
    def likeliest(self) -> Magnitude:
        """Return the likeliest reading of a quantity or year."""
        return self.readings[0]

    @property
    def value(self) -> Decimal:
        """Return the value of the likeliest reading."""
        return self.likeliest.value

    @property
    def is_quantity(self) -> bool:
        """Return whether this is a quantity, and not a year, date, time or period."""
        return self.kind is Kind.QUANTITY

    @property
    def is_count_or_measure(self) -> bool:
        """Return whether this is a quantity other than money or a percentage."""
        return self.is_quantity and not (self.currency or self.is_percent)

    @property
    def is_computable(self) -> bool:
        """Return whether the value is not zero, and of a size that is quick to calculate with."""
        return bool(self.value) and abs(self.value.adjusted()) < _LARGEST_POWER

    @property
    def is_percent(self) -> bool:
        """Return whether the likeliest reading is a percentage."""
        return bool(self.readings) and self.likeliest.percent

    @property
    def loose_step(self) -> Decimal:
        """Return the precision, allowing that the zeros of `190만` or `about 1,900` come from rounding."""
        shown = self.likeliest
        return shown.loose_step if (self.hedge or self.scaled) and len(shown.digits) > 1 else shown.step

    @property
    def plain(self) -> str:
        """Return a text that is equal for figures that mean the same, such as `37500000` or `5.3%`."""
        if self.readings:
            return plain_form(self.value) + "%" * self.is_percent
        return self.names[0] if self.names else self.text

    @property
    def quoted(self) -> str:
        """Return the figure as written, on one line and shortened for an explanation."""
        text = " ".join(self.text.split())
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def year_figure(start: int, end: int, text: str, *years: int) -> Figure:
    """Return a figure that may mean any of these years, the likeliest first."""
    return Figure(start, end, text, Kind.YEAR, tuple(Magnitude(Decimal(year), Decimal(1)) for year in years))
