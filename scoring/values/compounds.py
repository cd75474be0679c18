"""This module joins several numbers that together give one value."""

import re

from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.values.currencies import currency_signs
from scoring.values.notations import read_notations
from scoring.values.number import BOUNDED, ONE, ZERO, Form, Number
from scoring.values.number_reader import unit_end
from scoring.values.passage import Passage
from scoring.values.units import convert, read_unit

_JOINS = ("", " ", ", ", *(f" {word} " for word in listed(ANY_LANGUAGE.conjunction)))
_CODE_AFTER = re.compile(r" ?\((?:in )?([A-Z]{3})\)")
_CODE_BEFORE = re.compile(r"([a-z]{3}) ?")


def joined(passage: Passage) -> list[Number]:
    """Return the passage's numbers, with `1 hour 30 minutes`, `73€50` or `nineteen eighty-four` as one."""
    numbers: list[Number] = []
    notations = list(read_notations(passage.text))
    for number in sorted(notations + passage.numbers, key=lambda number: (number.start, -number.end)):
        if notations and numbers and number.start < numbers[-1].end:
            continue
        whole = _as_one(passage, numbers[-1], number) if numbers else None
        if whole:
            numbers[-1] = whole
        else:
            numbers.append(_with_currency_code(passage, number))
    return numbers


def _as_one(passage: Passage, first: Number, second: Number) -> Number | None:
    text = passage.text
    if second.start - first.end > 30 or first.step != ONE or not 0 <= second.value < 1000:
        return None
    if first.form is second.form is Form.WORDS and text[first.end : second.start] == " ":
        is_year = 10 < first.value <= 20 and 10 <= second.value < 100
        return second._replace(start=first.start, value=first.value * 100 + second.value) if is_year else None
    if not (first.unit or first.currency or text.startswith(" out of ", first.end)):
        return None
    gap = text[unit_end(first, text) : second.start]
    if text[first.end : second.start] == " out of " and second.value:
        share = Number(
            first.start, second.end, BOUNDED.divide(first.value, second.value), ZERO, Form.FRACTION
        )
        return first._replace(end=second.end, unit=second.unit, others=(share,))
    if gap not in _JOINS or first.value < 0:
        return None
    larger, smaller = read_unit(first.unit, passage.locale), read_unit(second.unit, passage.locale)
    if first.currency and second.value < 100 and second.step == ONE:
        sign_between = not gap and second.end - second.start == 2
        if sign_between or (smaller and smaller == read_unit("cent", None)):
            cents = second.shifted(-2)
            value = BOUNDED.add(first.value, cents.value)
            return first._replace(end=unit_end(second, text), value=value, step=cents.step)
    if larger and smaller and larger.dimension == smaller.dimension and larger.size > smaller.size:
        value = BOUNDED.add(convert(first.value, larger, smaller), second.value)
        return second._replace(start=first.start, value=value, others=())
    return None


def _with_currency_code(passage: Passage, number: Number) -> Number:
    """Return the number with the currency of a code beside it, as in `$58 (CAD)` or `gbp 58`."""
    code = _CODE_AFTER.match(passage.text, number.end) or (
        _CODE_BEFORE.fullmatch(passage.text, 0, number.start) if number.start <= 4 else None
    )
    currency = currency_signs(passage.locale).get(code[1].upper()) if code else None
    return number._replace(currency=currency) if currency else number
