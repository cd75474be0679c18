"""This module recognises bare numbers that may be hours, as in `from 9 to 5`."""

import re

from scoring.fidelity.figure import Figure
from scoring.values.clock import HALF, TO

_BEFORE_AN_HOUR = re.compile(
    rf"(?:\b(?:at|until|till|til|by|around|before|after) |(?:\d|{HALF}|noon){TO})\Z", re.IGNORECASE
)
_UP_TO_AN_HOUR = re.compile(r" ?(?:[-–—]|to|until|till) ?\d\d?(?!\d)")
_AFTER_AN_HOUR = re.compile(
    r" ?(?:[.,;!)](?!\d)|\n|\Z)| ?ish\b"
    r"| (?:on|every|daily|today|tonight|weekdays|for|and|but|in the|at night)\b"
)


def with_bare_hours(figure: Figure, text: str) -> Figure:
    """Return the figure with both clock times that it may mean, if it stands as in `we came at 7`."""
    if not figure.is_quantity or figure.headed or not re.fullmatch("[1-9]|1[0-2]", figure.text):
        return figure
    later = _UP_TO_AN_HOUR.match(text, figure.end)
    is_led = later or _BEFORE_AN_HOUR.search(text, max(0, figure.start - 16), figure.start)
    if not (is_led and _AFTER_AN_HOUR.match(text, later.end() if later else figure.end)):
        return figure
    hour = int(figure.text)
    return figure._replace(names=(f"{hour:02}:00", f"{(hour + 12) % 24:02}:00"))
