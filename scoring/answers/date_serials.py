"""References that a spreadsheet has turned from a date into a count of days."""

import re
from collections.abc import Sequence

from scoring.answers.comparer import FieldSetting
from scoring.grid import FieldType
from scoring.values.dates import scan_dates, serial_day

_NAMES_A_DATE = re.compile(r"(?<![^\W_])(?<!to.)(?i:dated?|datum|fecha|deadline)(?![a-z])|[a-z](?<!To)Date")
_ASKS_A_DATE = re.compile(
    r"\A\W*when\b(?![^?]*,)|\b(?:what|which|give|state)(?: is| was)?(?: \w+){0,2} date\b", re.IGNORECASE
)


def serial_doubt(references: Sequence[str], setting: FieldSetting, answer: str = "") -> str | None:
    """Say why a reference seems to be such a count: the field is a date's, or the answer gives that day."""
    for reference in (
        references if setting.spec.type in (FieldType.AUTO, FieldType.INTEGER, FieldType.DATE) else ()
    ):
        if day := serial_day(reference):
            is_dated = (
                setting.spec.type is FieldType.DATE
                or _NAMES_A_DATE.search(setting.name)
                or _ASKS_A_DATE.search(setting.question.text)
            )
            dates = scan_dates(answer, setting.locale) if len(answer) > len("43894") else []
            if is_dated or any(day.agrees_with(each) for date in dates for each in date.readings):
                return f"{reference!r} may be {day} as a spreadsheet saves it; if so, write it as a date"
    return None
