"""What a cell means: a name, a number, a yes or no, a score, a failure."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from review_app.intake.files.json_text import as_text
from review_app.names import INVISIBLE

SHEET_ERRORS = frozenset(("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"))
_UNKNOWN = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unknown", "<na>"))
_YES = frozenset(("true", "yes", "y", "wahr", "vrai", "verdadero", "истина"))
_NO = frozenset(("false", "no", "n", "falsch", "faux", "falso", "ложь"))
_SCORES = {
    **dict.fromkeys((*_YES, "correct", "pass", "passed", "right", "c", "✓", "✅"), 1.0),
    **dict.fromkeys((*_NO, "incorrect", "fail", "failed", "wrong", "i", "✗", "❌"), 0.0),
    "p": 0.5,
}
_WENT_WELL = frozenset(
    (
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
    )
)
_FORMULA_GUARD = re.compile(r"'(?=[\t\r]|\s*[-=+@＝＋－＠])")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_NUMERAL = re.compile(r"(?P<whole>[\d,. '’]*?)(?:(?P<mark>[.,])(?P<decimals>\d*))?(?P<power>e[-+]?\d+)?")
_LARGEST = 2**31 - 1


class BadCell(ValueError):
    """Says what is wrong with a cell. The reader adds the file, row and column."""


class BlankUnclear(BadCell):
    """A blank among an item's references, whose meaning the owner has not given."""


def name(value: Any) -> str:
    """An id or a model's name, less what nobody sees in it."""
    if type(value) is str and value.isascii():
        return value.strip()
    if isinstance(value, dict | list):
        raise BadCell(f"{brief(value)} is not a name or id")
    text = "" if value is None else as_text(value)
    return unicodedata.normalize("NFC", text).translate(INVISIBLE).replace("\xa0", " ").strip()


def word(value: Any) -> str:
    return unicodedata.normalize("NFKC", as_text(value)).strip().casefold()


def brief(value: Any) -> str:
    text = as_text(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def unguarded(text: str) -> str:
    """Less the apostrophe that Arbiter's CSV puts before what a spreadsheet would run as a formula."""
    return text[1:] if _FORMULA_GUARD.match(text) else text


def decimal_mark(values: Iterable[Any]) -> str | None:
    """The mark that these numbers use, where one of them shows it."""
    for value in map(word, values):
        numeral = _NUMERAL.fullmatch(value.strip("$ %s"))
        if numeral and numeral["mark"] and not _GROUPED.fullmatch(numeral[0]):
            return numeral["mark"]
    return None


def amount(value: Any, mark: str | None = ".", units: tuple[str, ...] = ()) -> float | None:
    """A number that is not negative. `mark` settles what `1,234` and `1.234` mean."""
    if mark != "," and isinstance(value, str):
        try:
            if 0 <= (number := float(value)) < math.inf:
                return number
        except ValueError:
            pass
    if (text := word(value)) in _UNKNOWN:
        return None
    for unit in units:
        text = text.removeprefix(unit).removesuffix(unit).strip()
    numeral = _NUMERAL.fullmatch(text) if len(text) < 60 and any(map(str.isdecimal, text)) else None
    if not numeral:
        raise BadCell(f"{brief(value)} is not a number of zero or more")
    whole, decimals = numeral["whole"], numeral["decimals"] or ""
    if numeral["mark"] and _GROUPED.fullmatch(text):
        if whole.isdecimal() and mark is None:
            raise BadCell(f"{brief(value)} may have a decimal comma or a thousands comma")
        if not whole.isdecimal() or numeral["mark"] != mark:
            whole, decimals = text, ""
    if whole and not whole.isdecimal() and not _GROUPED.fullmatch(whole):
        raise BadCell(f"{brief(value)} is not a number")
    digits = "".join(filter(str.isdecimal, whole))
    if (number := float(f"0{digits}.{decimals}{numeral['power'] or ''}")) == math.inf:
        raise BadCell(f"{brief(value)} is too large")
    return number


def whole_number(value: Any) -> int | None:
    if isinstance(value, str) and len(value) < 10 and value.isdecimal():
        return int(value)
    text = word(value)
    number = amount(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else value, None, ("tokens",))
    if number is not None and (not number.is_integer() or number > _LARGEST):
        raise BadCell(f"{brief(value)} is not a whole number up to {_LARGEST:,}")
    return None if number is None else int(number)


def share(value: Any) -> float | None:
    """A score from 0 to 1, or a word for right or wrong."""
    text = word(value)
    if text in _SCORES:
        return _SCORES[text]
    number = amount(text.replace(",", "."), units=("%",))
    if number is not None and (number := number / 100 if text.endswith("%") else number) > 1:
        raise BadCell(f"{brief(value)} is not a score from 0 to 1")
    return number


def is_yes(value: Any) -> bool:
    return word(value) in {*_YES, "1", "1.0"}


def failure(value: Any) -> str | None:
    """The error, unless the cell says in some way that there was none."""
    text = word(value)
    if text in _UNKNOWN or text in _NO or text in _WENT_WELL:
        return None
    return as_text(value.get("message") or value) if isinstance(value, dict) else as_text(value)
