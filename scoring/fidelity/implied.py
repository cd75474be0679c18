"""This module finds numbers that a source implies without stating them, such as `third` for `3rd`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from scoring.fidelity.figure import Figure, Kind, Magnitude
from scoring.text.language import counted
from scoring.text.languages import ENGLISH
from scoring.values.number import ONE

_WORDS = {
    **ENGLISH.ordinals,
    **counted("once|single|sole|top twice|both|couple|pair|double|doubled|twin|twins", 1),
    **counted("trio|triple|tripled|triplets", 3),
    "dozen": 12,
    **counted("teens|decade twenties thirties forties fifties sixties seventies eighties nineties", 10, 10),
    "century": 100,
}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)}|half|halved)\b", re.IGNORECASE)
_ROMAN = re.compile(r"(?:\b|(?<=\bWW))(?=[IVXL]{2,8}\b)(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[IVXL])\b")
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}
# Tokenised corpora and text taken from a PDF write 12,000 as "12, 000" or "12 000".
_BROKEN_GROUPS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,? \d{3}){1,3}(?![.,]?\d)")
_SPAN_OF_TIME = re.compile(
    r"\b(?:(?P<half>half an?)|an?|one) (?P<unit>minute|hour|day|week|month|year)(?P<more> and a half)?\b",
    re.IGNORECASE,
)


def implied_numbers(text: str) -> Iterator[Figure]:
    """Yield incidental figures for `twice`, `XIV`, `half an hour`, `12, 000` and the like."""
    for word in _WORD.finditer(text):
        value = _WORDS.get(word[0].lower())
        yield _implied(word, value or 50, percent=not value)
    for numeral in _ROMAN.finditer(text):
        digits = [_ROMAN_DIGITS[letter] for letter in numeral[0]]
        value = sum(-digit if digit < after else digit for digit, after in pairwise([*digits, 0]))
        yield _implied(numeral, value)
    for groups in _BROKEN_GROUPS.finditer(text):
        yield _implied(groups, "".join(filter(str.isdecimal, groups[0])))
    for span in _SPAN_OF_TIME.finditer(text):
        length = "0.5" if span["half"] else "1.5" if span["more"] else "1"
        yield _implied(span, length)._replace(unit=span["unit"])


def _implied(match: re.Match[str], value: int | str, percent: bool = False) -> Figure:
    reading = Magnitude(Decimal(value), ONE, percent)
    spelled = not match[0][0].isdecimal()
    return Figure(*match.span(), match[0], Kind.QUANTITY, (reading,), spelled=spelled, incidental=True)
