"""This module reads clock times such as `17:30`, `5.30 p.m.`, `17h30`, `오후 5시 30분` and `noon`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scoring.text.languages import ANY_LANGUAGE

_GAP = r"[^\S\n]?"
HALF = r"[ap](?:\. ?m\b\.?|m\b)"
_HOUR = r"(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)"
TO = rf"{_GAP}(?:[-–—~〜]|to|until|till|and|or){_GAP}"
_HALF_DAY_TIME = rf"\d\d?(?:[:.]\d\d)?{_GAP}{HALF}"
_MORNING, _AFTERNOON = ANY_LANGUAGE.morning, ANY_LANGUAGE.afternoon
_FORMS = [
    rf"{_HOUR}(?P<minute>[0-5][05]){_GAP}(?P<half>{HALF})",
    rf"{_HOUR}(?:[:.](?P<minute>\d\d?))?(?::\d\d)?{_GAP}(?P<half>{HALF})",
    rf"{_HOUR}[:：](?P<minute>\d\d|0)(?::\d\d)?(?!\d|[.,:]\d)",
    # The 5 of "5-9 pm", unless it is the day of a date or an amount.
    rf"(?:(?<=from )|(?<=between )|(?<=open )|(?<=to )|(?=\d\d?[-–~]\d)){_HOUR}(?={TO}{_HALF_DAY_TIME})",
    rf"{_HOUR}(?: o['’]clock|(?:\.(?P<minute>\d\d))? Uhr)\b",
    rf"{_HOUR}(?:h| h (?=\d\d\b))(?P<minute>\d\d)\b",
    rf"(?:(?<=\bà )|(?<=\bdès )|(?<=\bvers )|(?<=\bde )(?=\d\d? ?h à )){_HOUR} ?h(?:eures?)?\b",
    rf"(?:(?P<half>{_MORNING}|{_AFTERNOON}) ?)?{_HOUR} ?(?:시(?![간장리즌])|時(?!間))"
    r"(?: ?(?P<minute>\d\d?) ?[분分]| ?(?P<thirty>반|半))?",
    rf"(?P<half>{_MORNING}|{_AFTERNOON}){_HOUR}[点點](?:(?P<minute>\d\d?)分?|(?P<thirty>半))?",
]
_NAMED = re.compile(
    r"\b(?:12(?::00)? )?(?:(?P<noon>noon|midday)|midnight|minuit)\b|(?P<midi>정오|正午)|자정", re.IGNORECASE
)
_LATER_HALF = re.compile(rf"{TO}(?P<hour>\d\d?)(?:[:.]\d\d)?{_GAP}(?P<half>{HALF})", re.IGNORECASE)
_LATER_FULL_DAY_TIME = re.compile(rf"{TO}(?:1[3-9]|2[0-4]|0\d?):\d")
_EARLIER_MACHINE_TIME = re.compile(rf"\d:0{TO}\Z")
_IS_AFTERNOON = re.compile(f"p|{_AFTERNOON}", re.IGNORECASE)


class ClockTime(NamedTuple):
    """This is a time of day, with its position in a text."""

    start: int
    end: int
    readings: tuple[str, ...]
    """The times that it may mean, on the 24-hour clock: `5:30` gives `05:30` and `17:30`."""


def every_time(text: str) -> Iterator[ClockTime]:
    """Yield every match of every form of time. Where two overlap, the one yielded first is meant."""
    for match in _NAMED.finditer(text):
        yield ClockTime(*match.span(), ("12:00" if match.lastgroup else "00:00",))
    for form in _FORMS:
        for match in re.finditer(form, text, re.IGNORECASE):
            parts = match.groupdict()
            minute = 30 if parts.get("thirty") else int(parts.get("minute") or 0)
            if int(parts["hour"]) <= 24 and minute < 60:
                names = tuple(f"{hour:02}:{minute:02}" for hour in _hours(match))
                yield ClockTime(*match.span(), names)


def read_times(text: str) -> list[ClockTime]:
    """Return each time once, in the order of the text."""
    times: list[ClockTime] = []
    for time in sorted(every_time(text), key=lambda time: (time.start, -time.end)):
        if not times or time.start >= times[-1].end:
            times.append(time)
    return times


def _hours(match: re.Match[str]) -> tuple[int, ...]:
    """Return the hour on the 24-hour clock, or both hours if the text does not say a.m. or p.m."""
    hour, parts = int(match["hour"]), match.groupdict()
    if hour > 12:
        return (hour % 24,)
    if half := parts.get("half"):
        return (0 if (half, hour) == ("밤", 12) else _in_half(hour, half),)
    if later := _LATER_HALF.match(match.string, match.end()):
        same_half = _in_half(hour, later["half"])
        return (same_half if hour % 12 <= int(later["hour"]) % 12 else (same_half + 12) % 24,)
    # A padded hour or an unpadded minute is a machine's, which counts to 24.
    by_machine = match["hour"].startswith("0") or parts.get("minute") == "0"
    follows_one = _EARLIER_MACHINE_TIME.search(match.string, max(0, match.start() - 12), match.start())
    if by_machine or follows_one or _LATER_FULL_DAY_TIME.match(match.string, match.end()):
        return (hour,)
    return (hour, (hour + 12) % 24)


def _in_half(hour: int, half: str) -> int:
    return hour % 12 + (12 if _IS_AFTERNOON.match(half) else 0)
