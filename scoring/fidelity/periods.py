"""This module reads dates, months, quarters, halves and fiscal years as figures."""

import re
from collections.abc import Iterator

from scoring.fidelity.figure import Figure, Kind, year_figure
from scoring.text.language import counted
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.locales import month_names
from scoring.values.dates import DateMention, Day, scan_dates

_PLACES = {word: place for word, place in ANY_LANGUAGE.ordinals.items() if place <= 4}
_PLACES |= counted("一|상|上 二|하|下 三 四", 1)
_PLACE = rf"\b(?P<place>[1-4](?=st|nd|rd|th|er|e|ème|\.)|{'|'.join(_PLACES)})(?:st|nd|rd|th|er|e|ème|\.)?"
_CODE_END = r"(?:['’]?(?P<year>(?:20)?\d\d))?(?![A-Za-z\d])"
_PERIOD_FORMS = [
    ("Q", rf"(?i:{_PLACE}[ -](?:fiscal )?(?:quarter|trimestre|quartal)\b)"),
    ("Q", rf"(?<![A-Za-z])Q(?P<place>[1-4]){_CODE_END}"),
    ("Q", rf"(?<![A-Za-z\d.,])(?P<place>[1-4])Q{_CODE_END}"),
    ("Q", r"\bT(?P<place>[1-4])(?= 20\d\d)"),
    ("Q", r"(?:[제第] ?)?(?<![\d.,])(?P<place>[1-4１-４一二三四])(?:/4)? ?(?:사?분기|四半期|季度)"),
    ("H", rf"(?i:{_PLACE}[ -](?:half|semestre|halbjahr)\b)"),
    ("H", rf"(?<![A-Za-z\d])H(?P<place>[12]){_CODE_END}"),
    ("H", rf"(?<![A-Za-z\d.,])(?P<place>[12])H{_CODE_END}"),
    ("H", r"(?P<place>[상하上下])(?:반기|半期|半年)"),
]
_FISCAL_YEAR = re.compile(r"(?<![A-Za-z])(?:FY|CY) ?['’]?(?P<year>(?:19|20)?\d\d)(?!\d)")
_SEASON = re.compile(r"(?<![\d/.])(?P<year>(?:19|20)\d\d)/(?P<next>(?:19|20)?\d\d)(?![\d/])")
_NUMBERED_MONTH = re.compile(r"(?<![\d.,])(1[0-2]|0?[1-9]) ?[월月]")
_WORD = re.compile(r"[^\W\d_]{3,12}")

# `scan_dates` takes the 19 of "April 18-19" for a year.
_DAY_AS_YEAR = re.compile(r"([^\W\d]+\.? \d\d?(?:st|nd|rd|th)?)\W{1,3}\d\d")
_THROUGH = r"(?: ?[-–~&] ?| (?:to|and|through|or|au|et) )"
_LAST_DAY = re.compile(
    rf"{_THROUGH}(?P<figure>(?P<day>\d\d?)(?:st|nd|rd|th|일|日)?(?:, (?P<year>\d{{4}}))?)"
    r"(?![\d%]|[:.,]\d| ?(?:[ap]\.?m\b|percent|[mb]illion))"
)
_FIRST_DAY = re.compile(rf"(?<![\w.,:-])(?P<figure>(?P<day>\d\d?)(?:st|nd|rd|th|er)?){_THROUGH}\Z")


def dates(text: str, locale: str | None) -> Iterator[Figure]:
    """Yield the text's dates. The other end of a range, as in `April 18-19`, is a date of its own."""
    for mention in scan_dates(text, locale):
        if short := _DAY_AS_YEAR.fullmatch(text, mention.start, mention.end):
            days = tuple(day._replace(year=None) for day in mention.readings)
            mention = mention._replace(end=short.end(1), readings=days)
        if mention.readings:
            yield _date(text, mention.start, mention.end, mention.readings)
            yield from _other_end(text, mention)


def _other_end(text: str, mention: DateMention) -> Iterator[Figure]:
    known = mention.readings[0]
    if known.day is None:
        return
    day_leads = text[mention.start].isdigit() and text[mention.end - 1] not in "일日"
    if day_leads:
        match = _FIRST_DAY.search(text, max(0, mention.start - 16), mention.start)
    else:
        match = _LAST_DAY.match(text, mention.end)
    if match and (int(match["day"]) < known.day if day_leads else int(match["day"]) > known.day):
        year = match.groupdict().get("year")
        other = Day(int(year) if year else known.year, known.month, int(match["day"]))
        if other.exists:
            yield _date(text, *match.span("figure"), (other,))


def _date(text: str, start: int, end: int, readings: tuple[Day, ...]) -> Figure:
    days = [day._replace(year=year) for day in readings for year in _full_years(day.year)]
    vaguer = [str(part) for day in days for part in (day._replace(year=None), day._replace(day=None))]
    months = [month_name(day.month) for day in days]
    names = tuple(map(str, days))
    return Figure(start, end, text[start:end], Kind.DATE, names=names, implies=(*vaguer, *months))


def _full_years(year: int | None) -> tuple[int | None, ...]:
    return (year,) if year is None or year >= 100 else (2000 + year, 1900 + year)


def month_name(month: int) -> str:
    """Return the name under which a month with no year is matched: `????-04` for April."""
    return str(Day(None, month, None))


def split_year(name: str) -> tuple[int | None, str]:
    """Split the name of a date, so that `2025-05-05` gives 2025 and `????-05-05`."""
    year, _, rest = name.partition("-")
    return int(year) if year.isdecimal() else None, f"????-{rest}"


def periods(text: str) -> Iterator[Figure]:
    """Yield the text's quarters, halves, fiscal years and numbered months, such as `Q4` or `FY25`."""
    for letter, form in _PERIOD_FORMS:
        for match in re.finditer(form, text):
            place = _PLACES.get(match["place"].lower()) or int(
                match["place"] if match["place"].isdecimal() else 0
            )
            end = match.start("year") if match.groupdict().get("year") else match.end()
            yield Figure(
                match.start(), end, text[match.start() : end], Kind.PERIOD, names=(f"{letter}{place}",)
            )
            if end < match.end():
                yield _year(match, end)
    for match in _FISCAL_YEAR.finditer(text):
        yield _year(match, match.start())
    for match in _NUMBERED_MONTH.finditer(text):
        yield Figure(*match.span(), match[0], Kind.PERIOD, names=(month_name(int(match[1])),))


def seasons(text: str) -> Iterator[Figure]:
    """Yield both years of each season such as `2014/15`, which is not a fraction."""
    for match in _SEASON.finditer(text):
        year = int(match["year"])
        if str(year + 1).endswith(match["next"]):
            yield year_figure(*match.span("year"), match["year"], year)
            yield year_figure(*match.span("next"), match["next"], year + 1)


def _year(match: re.Match[str], start: int) -> Figure:
    year = int(match["year"])
    return year_figure(start, match.end(), match.string[start : match.end()], year + 2000 * (year < 100))


def named_months(text: str, locale: str | None) -> Iterator[Figure]:
    """Yield month names as incidental figures: `April` is not checked, but it supports `4월`."""
    months = month_names(locale)
    for word in _WORD.finditer(text):
        if word[0] != "may" and (month := months.get(word[0].lower())):
            yield Figure(*word.span(), word[0], Kind.PERIOD, names=(month_name(month),), incidental=True)
