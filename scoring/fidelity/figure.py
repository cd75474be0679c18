"""A figure as a text states it: a quantity, a date, a clock time or a period."""

from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from scoring.outcome import Span
from scoring.values.number import EXACT, Currency, plain_form

_LONGEST_QUOTE = 60
_LARGEST_POWER = 30


class Kind(StrEnum):
    QUANTITY = "quantity"
    YEAR = "year"
    """It has a value as a quantity does, and is never scaled or rounded."""
    DATE = "date"
    TIME = "time"
    PERIOD = "period"


class Hedge(StrEnum):
    ABOUT = "about"
    OVER = "over"
    UNDER = "under"


class Magnitude(NamedTuple):
    """One value that a quantity may have. Words give the sign as often as a minus does, so it has none."""

    value: Decimal
    step: Decimal
    percent: bool = False
    unscaled: bool = False
    """The bare digits of a cell whose heading multiplies them."""

    def shifted(self, power: int) -> "Magnitude":
        return self._replace(value=EXACT.scaleb(self.value, power), step=EXACT.scaleb(self.step, power))

    @property
    def digits(self) -> str:
        """The significant digits, without trailing zeros."""
        return "".join(map(str, self.value.as_tuple().digits)).rstrip("0")

    @property
    def loose_step(self) -> Decimal:
        """Its step, if its trailing zeros are rounding."""
        return max(self.step, EXACT.scaleb(1, self.value.adjusted() - len(self.digits) + 1))


class Figure(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind
    readings: tuple[Magnitude, ...] = ()
    """Of a quantity or year, the likeliest first."""
    names: tuple[str, ...] = ()
    """Of the other kinds, the likeliest first: `2025-12-31`, `17:30`, `Q4`."""
    implies: tuple[str, ...] = ()
    """The vaguer names that it bears out: a day gives its month."""
    currency: Currency | None = None
    unit: str = ""
    hedge: Hedge | None = None
    scaled: bool = False
    """It has a scale word of its own."""
    spelled: bool = False
    headed: bool = False
    """A heading gives its scale."""
    incidental: bool = False
    """It can bear out a figure of the reply, but is none to check or recall: `third`, the 19 of COVID-19."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def value(self) -> Decimal:
        return self.readings[0].value

    @property
    def is_workable(self) -> bool:
        """Sums and quotients with it are quick, and mean something."""
        return bool(self.value) and abs(self.value.adjusted()) < _LARGEST_POWER

    @property
    def is_percent(self) -> bool:
        return bool(self.readings) and self.readings[0].percent

    @property
    def loose_step(self) -> Decimal:
        """The zeros of `190만` or `about 1,900` may be rounding."""
        shown = self.readings[0]
        return shown.loose_step if (self.hedge or self.scaled) and len(shown.digits) > 1 else shown.step

    @property
    def plain(self) -> str:
        """The same text for figures that say the same."""
        if self.readings:
            return plain_form(self.readings[0].value) + "%" * self.is_percent
        return self.names[0] if self.names else self.text

    @property
    def quoted(self) -> str:
        text = " ".join(self.text.split())
        return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def year_figure(start: int, end: int, text: str, *years: int) -> Figure:
    return Figure(start, end, text, Kind.YEAR, tuple(Magnitude(Decimal(year), Decimal(1)) for year in years))
