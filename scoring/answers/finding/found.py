"""An answer as found in a reply."""

from enum import StrEnum
from typing import NamedTuple

from scoring.answers.rules import Rule


class Place(StrEnum):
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
    place: Place
    start: int = 0
    end: int = 0
    text: str = ""
    """The reply from `start` to `end`, with any JSON escapes undone."""
    doubt: Rule | None = None
    """Why a person must look, whatever the text says."""
    rivals: tuple[str, ...] = ()
    """Other answers that the reply gives with equal standing."""
