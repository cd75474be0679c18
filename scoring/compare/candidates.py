"""Which of the numbers in an answer is the answer. The key's value plays no part in the choice."""

import re
from collections.abc import Callable, Sequence

from scoring.compare.question import Question
from scoring.values.figure import ONE, Form, Number
from scoring.values.numbers import unit_end
from scoring.values.passage import Passage
from scoring.values.units import same_label

_LIST_MARKER = re.compile(r"(?m)^[ \t]{0,8}(?:Step )?(\d\d?)[.):] +(?=\S)")
_ABOUT_PRECISION = re.compile(r"[ -](?:decimals?|significant|d\.?p\b|s\.?f\b|sig\b)")
_RESULT = re.compile(r"[=≈] ?(?:approximately |about |~)?\Z")
_ASIDE = re.compile(
    r" ?\(|[,.;:]? (?:because|since|as|which|given|i\.e\.)\b|\.?\s*\n|\. [A-Z]|[, ]+not\b| [—-] [A-Za-z]"
)
_REOPENS = re.compile(
    r"\b(?:or|but|maybe|perhaps|possibly|however|although|if|alternatively|actually|wait|should|correct\w*"
    r"|instead|so|therefore|thus|answer)\b|\n[-* ]*\d[\d.,]*\s*(?:\n|\Z)",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(
    r"\b(?:therefore|thus|hence|so|answer|in total|altogether|in all|finally|rounded|rounding|in conclusion"
    r"|in summary|which (?:gives|makes|leaves|is)|that (?:gives|makes|leaves))\b",
    re.IGNORECASE,
)
_OPERATOR_BEFORE = re.compile(
    r"(?:[√^π∞]|\d ?[-+×·÷*/x]|\) ?[-+×·÷*/]|[+×·÷*/] )[ ({]*\Z|(?:sqrt|log|ln|exp|sin|cos|tan) ?[({]?\Z"
)
_OPERATOR_AFTER = re.compile(
    r" ?[√π^²³]| ?[×·÷*+/] ?[\d(√πa-z](?![a-z]{2})| ?[-x] ?\d|\)[/^]| ?(?:pi|sqrt|squared|cubed|factorial)\b"
    r"|[xyzi]\b|\(\d|!(?=\s*[=/])| ?\\[a-z]"
)


def candidates(passage: Passage, key: Number, question: Question) -> list[Number]:
    """The numbers that could be meant as the answer. Labels, years and the like count only for want of others."""
    numbers = passage.numbers
    if len(numbers) < 2:
        return numbers
    list_markers = {marker.start(1) for marker in _LIST_MARKER.finditer(passage.text)}
    in_dates = {at for date in passage.dates for at in range(date.start, date.end)}
    wants_year = is_year(key)
    filters: list[Callable[[Number], bool]] = [
        lambda number: number.form is not Form.LABEL and number.start not in list_markers,
        lambda number: not _ABOUT_PRECISION.match(passage.text, number.end),
        lambda number: is_year(number) if wants_year else number.start not in in_dates,
        lambda number: number.form is not Form.ORDINAL or key.form is Form.ORDINAL,
        lambda number: not is_year(number) or number.value not in question.values,
    ]
    for keep in filters:
        numbers = [number for number in numbers if keep(number)] or numbers
    return numbers


def is_year(number: Number) -> bool:
    plain = number.form is Form.DIGITS and number.end - number.start == 4 and number.step == ONE
    return plain and 1000 <= number.value <= 2100


def settled_on(
    passage: Passage, numbers: Sequence[Number], key: Number, question: Question, marked: bool
) -> Number | None:
    """The one number that the answer commits to, if it does."""
    if only := _only(numbers):
        return only
    text, first, last = passage.text, numbers[0], numbers[-1]
    if marked and first.start <= 1:
        end = unit_end(first, text)
        if _ASIDE.match(text, end) and not _REOPENS.search(text, end):
            return first
    before, after = passage.around(last.start, last.end)
    if _RESULT.search(before) and not _REOPENS.search(after) and not re.search(r"\bor\b", before):
        return last
    start = passage.sentence_at(last.start).start
    if start > first.start and not marked:
        if not _CONCLUSION.search(before) and text[start:].strip(" \n.") != text[last.start : last.end]:
            return None
        numbers = [number for number in numbers if number.start >= start]
    return _singled_out(passage, numbers, key, question)


def _only(numbers: Sequence[Number]) -> Number | None:
    same = len({(number.value, number.percent) for number in numbers}) == 1
    return numbers[-1] if same else None


def _singled_out(
    passage: Passage, numbers: Sequence[Number], key: Number, question: Question
) -> Number | None:
    """The number left when those that repeat the question, or are of another kind, are set aside."""
    if re.search(
        r"\b(?:or|to|between|and)\s[$€£]?\d|\d ?- ?[$€£]?\d", passage.text[numbers[0].start : numbers[-1].end]
    ) and not any(number.value in question.values for number in numbers):
        return None
    fresh = [number for number in numbers if number.value not in question.values] or numbers
    if only := _only(fresh):
        return (
            only
            if only is numbers[-1]
            or not _RESULT.search(passage.around(numbers[-1].start, numbers[-1].end)[0])
            else None
        )
    same_kind = [number for number in fresh if _is_same_kind(number, key)]
    return _only(same_kind)


def _is_same_kind(number: Number, key: Number) -> bool:
    if key.currency or key.percent:
        return bool(number.currency) == bool(key.currency) and number.percent == key.percent
    return bool(key.unit) and same_label(number.unit, key.unit)


def is_operand(passage: Passage, number: Number) -> bool:
    """Whether the number is only a part of a formula, as 7 is in 7√3."""
    before = _OPERATOR_BEFORE.search(passage.text, max(0, number.start - 12), number.start)
    return bool(before or (_OPERATOR_AFTER.match(passage.text, number.end) and not number.currency))
