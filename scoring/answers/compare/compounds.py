"""One value written as several numbers, and numbers that only say another again."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.values.currencies import currency_signs
from scoring.values.notations import read_notations
from scoring.values.number import BOUNDED, ONE, ZERO, Form, Number, rounds_to
from scoring.values.number_reader import unit_end
from scoring.values.passage import Passage
from scoring.values.units import convert, read_unit

_JOINS = ("", " ", ", ", *(f" {word} " for word in listed(ANY_LANGUAGE.conjunction)))
_CODE_AFTER = re.compile(r" ?\((?:in )?([A-Z]{3})\)")
_CODE_BEFORE = re.compile(r"([a-z]{3}) ?")
_IN_OTHER_WORDS = re.compile(
    r",? ?\(?(?:or|i\.e\.,?|that is,?|=|≈) ?(?:about |approximately |roughly )?| ?\(~?"
)
_WORKING = re.compile(r" ?\((?:[-\d\s.,$€£%()]|million|billion){1,60}[-+×x*/÷][^()\n]{1,80}\)")


def joined(passage: Passage) -> list[Number]:
    """The passage's numbers, with `1 hour 30 minutes`, `73€50` and `nineteen eighty-four` each as one."""
    numbers: list[Number] = []
    notations = list(read_notations(passage.text))
    for number in sorted(notations + passage.numbers, key=_place) if notations else passage.numbers:
        if notations and numbers and number.start < numbers[-1].end:
            continue
        whole = _as_one(passage, numbers[-1], number) if numbers else None
        if whole:
            numbers[-1] = whole
        else:
            numbers.append(_with_currency_code(passage, number))
    return numbers


def _place(number: Number) -> tuple[int, int]:
    return number.start, -number.end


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
    """`$58 (CAD)` and `gbp 58`."""
    code = _CODE_AFTER.match(passage.text, number.end) or (
        _CODE_BEFORE.fullmatch(passage.text, 0, number.start) if number.start <= 4 else None
    )
    currency = currency_signs(passage.locale).get(code[1].upper()) if code else None
    return number._replace(currency=currency) if currency else number


def without_restatements(passage: Passage, numbers: Sequence[Number], key: Number) -> list[Number]:
    """Of `0.54 or 54%` and `21 km (13 miles)`, the one in the key's terms; of `0.5 (4 / 8)`, the result."""
    text, kept, resume = passage.text, list[Number](), 0
    for number in numbers:
        if number.start < resume:
            continue
        last = kept[-1] if kept else None
        if last and _says_or(text, last, number) and _is_same_value(last, number, passage.locale):
            is_result = "=" in text[last.end : number.start]
            if is_result or _fit(number, key) > _fit(last, key):
                kept[-1] = number
            continue
        kept.append(number)
        if working := _WORKING.match(text, unit_end(number, text)):
            resume = working.end()
    return kept


def _fit(number: Number, key: Number) -> int:
    return (number.percent == key.percent) + (number.unit == key.unit)


def _is_same_value(first: Number, second: Number, locale: str | None) -> bool:
    units = read_unit(first.unit, locale), read_unit(second.unit, locale)
    if first.percent != second.percent:
        first, second = (each.shifted(-2) if each.percent else each for each in (first, second))
    elif units[0] and units[1] and units[0] != units[1] and units[0].dimension == units[1].dimension:
        step = convert(first.step, units[0]._replace(zero=units[1].zero), units[1])
        first = first._replace(value=convert(first.value, units[0], units[1]), step=step)
    elif (first.form is Form.FRACTION) == (second.form is Form.FRACTION):
        return first.value == second.value
    step = max(first.step, second.step)
    return first.value == second.value or rounds_to(first.value, second.value, step)


def is_restated(passage: Passage, number: Number) -> bool:
    """Whether the "or" beside the number only leads to the same value again."""
    at = bisect_left(passage.numbers, number.start, key=lambda each: each.start)
    beside = [each for each in passage.numbers[max(0, at - 1) : at + 2] if each.start != number.start]
    pairs = [(other, number) if other.start < number.start else (number, other) for other in beside]
    text = passage.text
    offered = [pair for pair in pairs if _says_or(text, *pair) and "or" in text[pair[0].end : pair[1].start]]
    return bool(offered) and all(_is_same_value(*pair, passage.locale) for pair in offered)


def _says_or(text: str, first: Number, second: Number) -> bool:
    return bool(_IN_OTHER_WORDS.fullmatch(text, min(unit_end(first, text), second.start), second.start))
