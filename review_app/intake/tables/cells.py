"""What a cell means: a name, a number, a yes or no, a score, a failure."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from review_app.errors import BadInput
from review_app.intake.files.json_text import as_text
from review_app.names import INVISIBLE

SHEET_ERRORS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}
_UNKNOWN = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unknown", "<na>"}
_YES = {"true", "yes", "y", "wahr", "vrai", "verdadero", "истина"}
_NO = {"false", "no", "n", "falsch", "faux", "falso", "ложь"}
_SCORES = {
    **dict.fromkeys((*_YES, "correct", "pass", "passed", "right", "c", "✓", "✅"), 1.0),
    **dict.fromkeys((*_NO, "incorrect", "fail", "failed", "wrong", "i", "✗", "❌"), 0.0),
    "p": 0.5,
}
_NO_ERROR = {
    *_UNKNOWN,
    *_NO,
    "0",
    "0.0",
    "200",
    "ok",
    "success",
    "succeeded",
    "successful",
    "completed",
    "done",
    "no error",
    "{}",
    "[]",
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_NUMERAL = re.compile(r"(?P<whole>[\d,. '’]*?)(?:(?P<mark>[.,])(?P<decimals>\d*))?(?P<power>e[-+]?\d+)?")
_LARGEST = 2**31 - 1


class BadValue(BadInput):
    """A value cannot be read. The reader that catches this adds the file and the row."""


def clean_name(value: Any) -> str:
    """Return an id or a model's name without outer spaces and invisible characters."""
    if type(value) is str and value.isascii():
        return value.strip()
    if isinstance(value, dict | list):
        raise BadValue(f"{brief(value)} is not a name or id")
    return unicodedata.normalize("NFC", as_text(value)).translate(INVISIBLE).replace("\xa0", " ").strip()


def folded(value: Any) -> str:
    """Return a value as text in which case, Unicode form and outer spaces make no difference."""
    return unicodedata.normalize("NFKC", as_text(value)).strip().casefold()


def brief(value: Any) -> str:
    """Return a value in quotes, shortened for a message."""
    text = "null" if value is None else as_text(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def decimal_mark(values: Iterable[Any]) -> str | None:
    """Return the decimal mark that these numbers use, if one of them shows it."""
    for text in map(folded, values):
        numeral = _NUMERAL.fullmatch(text.strip("$ %s"))
        if numeral and numeral["mark"] and not _GROUPED.fullmatch(numeral[0]):
            return numeral["mark"]
    return None


def amount(value: Any, mark: str | None = ".", units: tuple[str, ...] = ()) -> float | None:
    """Return a number that is not negative, or None for a blank or a word such as `n/a`.

    `mark` is the decimal mark, which settles what `1,234` and `1.234` mean. Without one they are refused.
    Any of `units` may stand before or after the number.
    """
    if mark != "," and isinstance(value, str):
        with suppress(ValueError):
            if 0 <= (number := float(value)) < math.inf:
                return number
    if (text := folded(value)) in _UNKNOWN:
        return None
    for unit in units:
        text = text.removeprefix(unit).removesuffix(unit).strip()
    if not (len(text) < 60 and re.search(r"\d", text) and (numeral := _NUMERAL.fullmatch(text))):
        raise BadValue(f"{brief(value)} is not a number of zero or more")
    whole, last_mark, decimals, power = numeral.groups("")
    if last_mark and _GROUPED.fullmatch(text):
        if whole.isdecimal() and mark is None:
            raise BadValue(f"{brief(value)} may have a decimal comma or a thousands comma")
        if not whole.isdecimal() or last_mark != mark:
            whole, decimals = text, ""
    if whole and not (whole.isdecimal() or _GROUPED.fullmatch(whole)):
        raise BadValue(f"{brief(value)} is not a number")
    digits = re.sub(r"\D", "", whole)
    if (number := float(f"0{digits}.{decimals}{power}")) == math.inf:
        raise BadValue(f"{brief(value)} is too large")
    return number


def whole_number(value: Any) -> int | None:
    """Return a count, or None for a blank or a word such as `n/a`."""
    if isinstance(value, str) and len(value) < 10 and value.isdecimal():
        return int(value)
    text = folded(value)
    number = amount(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else value, None, ("tokens",))
    if number and (number % 1 or number > _LARGEST):
        raise BadValue(f"{brief(value)} is not a whole number up to {_LARGEST:,}")
    return None if number is None else int(number)


def share(value: Any) -> float | None:
    """Return the score from 0 to 1 that a number, a percentage or a word such as `pass` gives."""
    text = folded(value)
    if text in _SCORES:
        return _SCORES[text]
    number = amount(text.replace(",", "."), units=("%",))
    if number and (number := number / 100 if text.endswith("%") else number) > 1:
        raise BadValue(f"{brief(value)} is not a score from 0 to 1")
    return number


def is_yes(value: Any) -> bool:
    """Return whether a cell says yes."""
    return folded(value) in {*_YES, "1", "1.0"}


def failure(value: Any) -> str | None:
    """Return the error message in a cell, or None if the cell says in some way that there was none."""
    if folded(value) in _NO_ERROR:
        return None
    return as_text((value.get("message") or value) if isinstance(value, dict) else value)
