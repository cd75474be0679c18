"""References that a spreadsheet has turned from a date into a count of days."""

import re
from collections.abc import Sequence

from scoring.answers.compare.comparer import FieldSetting
from scoring.grid import FieldType
from scoring.values.dates import serial_day
from scoring.values.passage import Passage

_NAMES_A_DATE = re.compile(r"(?<![^\W_])(?<!to.)(?i:dated?|datum|fecha|deadline)(?![a-z])|[a-z](?<!To)Date")
_ASKS_A_DATE = re.compile(
    r"\A\W*when\b(?![^?]*,)|\b(?:what|which)(?: is| was)?(?: \w+){0,2} date\b", re.IGNORECASE
)


def serial_doubt(name: str, references: Sequence[str], setting: FieldSetting, answer: str = "") -> str | None:
    """Why a reference seems to be such a count: the field is a date's, or the answer gives that very day."""
    if setting.spec.type not in (FieldType.AUTO, FieldType.DATE):
        return None
    for reference in references:
        if (day := serial_day(reference)) and (
            setting.typed
            or _NAMES_A_DATE.search(name)
            or _ASKS_A_DATE.search(setting.question.text)
            or any(
                day.agrees_with(each)
                for date in Passage(answer, setting.locale).dates
                for each in date.readings
            )
        ):
            return f"{reference!r} may be {day} as a spreadsheet saves it; if so, write it as a date"
    return None
