"""This module defines a comparison's result. Inside the package it is True, False or `Undecidable`."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple


class Equality(StrEnum):
    """Two formulas are equal, different, or not known to be either."""

    EQUAL = "equal"
    DIFFERENT = "different"
    UNKNOWN = "unknown"


class Comparison(NamedTuple):
    """This is the result of comparing two formulas, with a reason that a reviewer can read."""

    equality: Equality
    reason: str
    canonical: str | None = None
    """The answer as it was read, in plain notation and not simplified. None if it could not be read."""


class Undecidable(Exception):
    """A formula is unreadable, ambiguous or past a limit. The message is for a reviewer."""


def any_gives(wanted: bool, checks: Iterable[Callable[[], bool]]) -> bool:
    """Return whether some check gives `wanted`. If none does and one was undecidable, raise its error."""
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
