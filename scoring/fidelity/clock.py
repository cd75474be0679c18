"""Clock times as figures."""

import re
from collections.abc import Iterator

from scoring.fidelity.figure import Figure, Kind
from scoring.values.clock import HALF, TO, every_time

_BEFORE_AN_HOUR = re.compile(
    rf"(?:\b(?:at|until|till|til|by|around|before|after) |(?:\d|{HALF}|noon){TO})\Z", re.IGNORECASE
)
_UP_TO_AN_HOUR = re.compile(r" ?(?:[-–—]|to|until|till) ?\d\d?(?!\d)")
_AFTER_AN_HOUR = re.compile(
    r" ?(?:[.,;!)](?!\d)|\n|\Z)| ?ish\b"
    r"| (?:on|every|daily|today|tonight|weekdays|for|and|but|in the|at night)\b"
)


def clock_times(text: str) -> Iterator[Figure]:
    """Some overlap, and then the one that comes first is meant."""
    for start, end, readings in every_time(text):
        yield Figure(start, end, text[start:end], Kind.TIME, names=readings)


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
