"""What a comparison can say. Inside the package it is True, False, or a raised `Undecidable`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple


class Equality(StrEnum):
    EQUAL = "equal"
    DIFFERENT = "different"
    UNKNOWN = "unknown"


class Weighing(NamedTuple):
    equality: Equality
    reason: str
    canonical: str | None = None
    """The answer as it was read, in plain notation and not simplified. None if it could not be read."""


class Undecidable(Exception):
    """Unread, ambiguous or past a limit. The message is for a reviewer."""


def any_gives(wanted: bool, checks: Iterable[Callable[[], bool]]) -> bool:
    """Whether some check gives the wanted result. A doubt counts only if none does."""
    doubt = None
    for check in checks:
        try:
            if check() == wanted:
                return True
        except Undecidable as raised:
            doubt = raised
    if doubt:
        raise doubt
    return False
