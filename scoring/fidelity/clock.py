"""Clock times: `17:30`, `5.30 p.m.`, `17h30`, `오후 5시 30분`, `noon`."""

import re
from collections.abc import Iterator

from scoring.fidelity.figure import Figure, Kind
from scoring.text.languages import ANY_LANGUAGE

_GAP = r"[^\S\n]?"
_HALF = r"[ap](?:\. ?m\b\.?|m\b)"
_HOUR = r"(?<![\d$€£])(?<!\d[.,:])(?P<hour>\d\d?)"
_TO = rf"{_GAP}(?:[-–—~〜]|to|until|till|and|or){_GAP}"
_HALF_DAY_TIME = rf"\d\d?(?:[:.]\d\d)?{_GAP}{_HALF}"
_MORNING, _AFTERNOON = ANY_LANGUAGE.morning, ANY_LANGUAGE.afternoon
_FORMS = [
    rf"{_HOUR}(?P<minute>[0-5][05]){_GAP}(?P<half>{_HALF})",
    rf"{_HOUR}(?:[:.](?P<minute>\d\d?))?(?::\d\d)?{_GAP}(?P<half>{_HALF})",
    rf"{_HOUR}[:：](?P<minute>\d\d|0)(?::\d\d)?(?!\d|[.,:]\d)",
    # The 5 of "5-9 pm", unless it is the day of a date or an amount.
    rf"(?:(?<=from )|(?<=between )|(?<=open )|(?<=to )|(?=\d\d?[-–~]\d)){_HOUR}(?={_TO}{_HALF_DAY_TIME})",
    rf"{_HOUR}(?: o['’]clock|(?:\.(?P<minute>\d\d))? Uhr)\b",
    rf"{_HOUR}(?:h| h (?=\d\d\b))(?P<minute>\d\d)\b",
    rf"(?:(?<=\bà )|(?<=\bdès )|(?<=\bvers )|(?<=\bde )(?=\d\d? ?h à )){_HOUR} ?h(?:eures?)?\b",
    rf"(?:(?P<half>{_MORNING}|{_AFTERNOON}) ?)?{_HOUR} ?(?:시(?![간장리즌])|時(?!間))"
    r"(?: ?(?P<minute>\d\d?) ?[분分]| ?(?P<thirty>반|半))?",
    rf"(?P<half>{_MORNING}|{_AFTERNOON}){_HOUR}[点點](?:(?P<minute>\d\d?)分?|(?P<thirty>半))?",
]
_TIMES = [re.compile(form, re.IGNORECASE) for form in _FORMS]
_NAMED = re.compile(
    r"\b(?:12(?::00)? )?(?:(?P<noon>noon|midday)|midnight|minuit)\b|(?P<midi>정오|正午)|자정", re.IGNORECASE
)
_LATER_HALF = re.compile(rf"{_TO}(?P<hour>\d\d?)(?:[:.]\d\d)?{_GAP}(?P<half>{_HALF})", re.IGNORECASE)
_LATER_FULL_DAY_TIME = re.compile(rf"{_TO}(?:1[3-9]|2[0-4]|0\d?):\d")
_EARLIER_MACHINE_TIME = re.compile(rf"\d:0{_TO}\Z")
_BEFORE_AN_HOUR = re.compile(
    rf"(?:\b(?:at|until|till|til|by|around|before|after) |(?:\d|{_HALF}|noon){_TO})\Z", re.IGNORECASE
)
_UP_TO_AN_HOUR = re.compile(r" ?(?:[-–—]|to|until|till) ?\d\d?(?!\d)")
_AFTER_AN_HOUR = re.compile(
    r" ?(?:[.,;!)](?!\d)|\n|\Z)| ?ish\b"
    r"| (?:on|every|daily|today|tonight|weekdays|for|and|but|in the|at night)\b"
)
_IS_AFTERNOON = re.compile(f"p|{_AFTERNOON}", re.IGNORECASE)


def clock_times(text: str) -> Iterator[Figure]:
    """Some overlap, and then the one that comes first is meant."""
    for match in _NAMED.finditer(text):
        yield Figure(*match.span(), match[0], Kind.TIME, names=("12:00" if match.lastgroup else "00:00",))
    for pattern in _TIMES:
        for match in pattern.finditer(text):
            parts = match.groupdict()
            minute = 30 if parts.get("thirty") else int(parts.get("minute") or 0)
            if int(parts["hour"]) <= 24 and minute < 60:
                names = tuple(f"{hour:02}:{minute:02}" for hour in _hours(match))
                yield Figure(*match.span(), match[0], Kind.TIME, names=names)


def with_bare_hours(figure: Figure, text: str) -> Figure:
    """The numbers of `from 9 to 5` or `we came at 7` may be hours, in either half of the day."""
    if figure.kind is not Kind.QUANTITY or figure.headed or not re.fullmatch("[1-9]|1[0-2]", figure.text):
        return figure
    later = _UP_TO_AN_HOUR.match(text, figure.end)
    is_led = later or _BEFORE_AN_HOUR.search(text, max(0, figure.start - 16), figure.start)
    if not (is_led and _AFTER_AN_HOUR.match(text, later.end() if later else figure.end)):
        return figure
    hour = int(figure.text)
    return figure._replace(names=(f"{hour:02}:00", f"{(hour + 12) % 24:02}:00"))


def _hours(match: re.Match[str]) -> tuple[int, ...]:
    """On the 24-hour clock: two, where the text leaves the half of the day open."""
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
    if _EARLIER_MACHINE_TIME.search(match.string, max(0, match.start() - 12), match.start()):
        return (hour,)
    if by_machine or _LATER_FULL_DAY_TIME.match(match.string, match.end()):
        return (hour,)
    return (hour, (hour + 12) % 24)


def _in_half(hour: int, half: str) -> int:
    return hour % 12 + (12 if _IS_AFTERNOON.match(half) else 0)
