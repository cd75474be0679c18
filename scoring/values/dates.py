"""This module finds dates in a text. Nothing missing is filled in, and no impossible day rolls over."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from scoring.text.languages import ENGLISH
from scoring.text.locales import any_of, date_order, month_names
from scoring.text.plain import plain_text


class Day(NamedTuple):
    """A day is a date that may lack its year or day. A year below 100 was written with two digits."""

    year: int | None
    month: int
    day: int | None

    @property
    def exists(self) -> bool:
        """Return whether the calendar has this date. Without a year, 29 February exists."""
        if not 1 <= self.month <= 12:
            return False
        leap_year = 2000
        return self.day is None or 1 <= self.day <= calendar.monthrange(self.year or leap_year, self.month)[1]

    def agrees_with(self, other: "Day") -> bool:
        """Return whether the parts that both dates give are the same."""
        if self.month != other.month or (self.day and other.day and self.day != other.day):
            return False
        if self.year is None or other.year is None:
            return True
        return (
            self.year % 100 == other.year % 100
            if min(self.year, other.year) < 100
            else self.year == other.year
        )

    def covers(self, other: "Day") -> bool:
        """Return whether this date agrees with `other` and gives every part that it gives."""
        missing = any(own is None and given is not None for own, given in zip(self, other, strict=True))
        return not missing and self.agrees_with(other)

    def __str__(self) -> str:
        year = "????" if self.year is None else f"{self.year:02}".rjust(4, "?")
        return f"{year}-{self.month:02}" + (f"-{self.day:02}" if self.day else "")


class DateMention(NamedTuple):
    """This is a date as a text writes it, with its position and the days that it may mean."""

    start: int
    end: int
    readings: tuple[Day, ...]
    """There are several where the order of day and month is open, and none where the day does not exist."""
    against_locale: bool = False
    """It is a date only in another order than the locale's, as 13/04/2020 is in en_US."""


ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}
_ORDINAL_DAYS = {
    **ENGLISH.ordinals,
    **{f"twenty-{word}": 20 + day for word, day in ENGLISH.ordinals.items() if day < 10},
    "thirtieth": 30,
    "thirty-first": 31,
}
_NUMERIC = (
    r"(?<!\d)(?<!\d[-/.,])(?P<first>\d{4}|\d\d?)(?P<mark>[-/.]|\. | [-/] )(?P<second>\d\d?)(?P=mark)"
    r"(?P<third>\d{4}|\d\d?)(?!\d|[/.]\d| Uhr)"
)
_EAST_ASIAN = (
    rf"(?<!\d)(?:(?:(?P<era>{any_of(ERAS)})(?P<era_year>\d\d?|元)|(?P<e_year>\d{{4}}|\d\d)) ?[年년] ?)?"
    r"(?P<e_month>\d\d?) ?[月월](?: ?(?P<e_day>\d\d?) ?[日일号])?"
)
_YEAR_AND_MONTH = r"\A(?:(?P<p_year>\d{4})[-/](?P<p_month>\d\d)|(?P<q_month>\d\d?)/(?P<q_year>\d{4}))\Z"
_COMPACT = r"\A(?P<c_year>(?:19|20)\d\d)(?P<c_month>[01]\d)(?P<c_day>[0-3]\d)(?=T\d|\Z)"
_SERIAL = re.compile(r"([1-7]\d{4})(?:[.,]\d+)?")  # From 1927 to 2119, perhaps with a time of day.
_SERIAL_ZERO = date(1899, 12, 30)


@cache
def _date_pattern(locale: str | None) -> re.Pattern[str]:
    month = rf"(?:{any_of(month_names(locale))})(?![^\W\d])"
    day = rf"\d\d?(?!\d)(?:st|nd|rd|th|er|º)?|\b(?:{any_of(_ORDINAL_DAYS)})"
    gap = r"\.? ?(?:[-/,] ?|of |de |del )? ?"
    # Two digits after a month may be an hour or a count.
    year = r"\d{4}(?![\d:])|'?\d\d(?![\d%]|[:.,]\d|, \d{4}| ?(?:[ap]\.?m|h)\b)"
    year_first = (
        rf"(?<!\d)(?P<y_year>\d{{4}})(?:[-/ ]|\. )(?P<y_month>{month})\.?[-/ ](?P<y_day>\d\d?)(?!,? ?\d)"
    )
    day_first = rf"(?<![\d:QH])(?P<d_day>{day}){gap}(?P<d_month>{month})(?:{gap}(?P<d_year>{year}))?"
    month_first = (
        rf"(?<![^\W\d])(?P<m_month>{month})(?:{gap}(?P<m_only>\d{{4}})(?!\d)"
        rf"|{gap}(?:the )?(?P<m_day>{day})(?![:.]\d)(?:{gap}(?P<m_year>{year}))?)"
    )
    forms = [_NUMERIC, _EAST_ASIAN, _YEAR_AND_MONTH, _COMPACT, year_first, day_first, month_first]
    # Most places can start no date, and this test is quicker than trying each form there.
    initials = re.escape("".join(sorted({word[0] for word in (*month_names(locale), *_ORDINAL_DAYS)})))
    may_start = rf"(?=[\d令平昭]|(?<![^\W\d])[{initials}])"
    return re.compile(may_start + "(?:" + "|".join(f"(?:{form})" for form in forms) + ")", re.IGNORECASE)


def scan_dates(text: str, locale: str | None = None) -> list[DateMention]:
    """Return the dates in any text, markup included, with their positions in that text."""
    plain = plain_text(text)
    return [
        each._replace(**plain.original(each.start, each.end)._asdict())
        for each in read_dates(plain.text, locale)
    ]


def read_dates(text: str, locale: str | None) -> Iterator[DateMention]:
    """Yield each date in plain text (see `plain_text`) that gives a month and a day or year."""
    for match in _date_pattern(locale).finditer(text):
        if match["first"]:
            if mention := _read_numeric(match, date_order(locale)):
                yield mention
        elif day := _read_named(match, locale):
            yield DateMention(*match.span(), (day,) if day.exists else ())


def serial_day(text: str) -> Day | None:
    """Return the day that a spreadsheet saves as this number, or None: `43894` is 4 March 2020."""
    serial = _SERIAL.fullmatch(text)
    return Day(*(_SERIAL_ZERO + timedelta(int(serial[1]))).timetuple()[:3]) if serial else None


def _read_named(match: re.Match[str], locale: str | None) -> Day | None:
    # Each form names its groups FORM_part.
    parts = {name[2:]: text.lower() for name, text in match.groupdict().items() if text and name[1] == "_"}
    year = _integer(parts.get("year") or parts.get("only"))
    if match["era"]:
        year = ERAS[match["era"]] + (_integer(match["era_year"]) or 1)
    day = _ORDINAL_DAYS.get(parts.get("day", "")) or _integer(parts.get("day"))
    month = _integer(parts["month"]) or month_names(locale).get(parts["month"], 0)
    if year is None and (day is None or "may" in (match["d_month"], match["m_month"])):
        return None
    return Day(year, month, day)


def _integer(text: str | None) -> int | None:
    digits = "".join(filter(str.isdecimal, text or ""))
    return int(digits) if digits else None


def _read_numeric(match: re.Match[str], order: str | None) -> DateMention | None:
    first, second, third = map(int, match.group("first", "second", "third"))
    by_order = {
        "dmy": Day(third, second, first),
        "mdy": Day(third, first, second),
        "ymd": Day(first, second, third),
    }
    if len(match["first"]) == 4:
        possible, order = ["ymd"], "ymd"
    elif len(match["third"]) == 1 and order != "ymd":
        return None
    else:
        may_start_with_year = order == "ymd" or (order is None and match["mark"] == "-")
        possible = ["dmy", "mdy", *["ymd"] * (may_start_with_year and len(match["third"]) == 2)]
    if order in possible and by_order[order].exists:
        return DateMention(*match.span(), (by_order[order],))
    readings = tuple(dict.fromkeys(by_order[name] for name in possible if by_order[name].exists))
    return DateMention(*match.span(), readings, against_locale=order in possible)
