"""These records describe an answer as it was found in a reply."""

from enum import StrEnum
from typing import NamedTuple

from scoring.answers.rules import Rule


class Place(StrEnum):
    """A place says where in the reply an answer was found. Its value is shown to users."""

    MARKER = "after the answer marker"
    TAG = "in answer tags"
    BOX = "in a box"
    PHRASE = 'after "the answer is"'
    LINE = "on a line that names the field"
    JSON_TEXT = "in the JSON"
    JSON_NUMBER = "in the JSON, as a number"
    JSON_NULL = "in the JSON, as null"
    PROSE = "in the reply as a whole"
    ABSENT = "not in the reply's object"
    NOWHERE = "nowhere"


class Found(NamedTuple):
    """This is an answer with its position in the reply, before any comparison."""

    place: Place
    start: int = 0
    end: int = 0
    text: str = ""
    """The reply from `start` to `end`, with any JSON escapes undone."""
    doubt: Rule | None = None
    """The rule that sends this answer to review whatever its text says, if there is one."""
    rivals: tuple[str, ...] = ()
    """Other answers that the reply gives with equal standing."""
    rest: str = ""
    """What the reply says after the answer, which may take it back or offer a rival."""

    @classmethod
    def between(cls, place: Place, reply: str, start: int, end: int, doubt: Rule | None = None) -> "Found":
        """Return the answer that is exactly `reply[start:end]`."""
        return cls(place, start, end, reply[start:end], doubt)
