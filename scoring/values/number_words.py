"""This module reads spelled-out numbers. Babel has no such words, so they come from the language files."""

import re
from decimal import Decimal

from scoring.text.languages import ANY_LANGUAGE, ENGLISH, LANGUAGES, listed
from scoring.text.locales import any_of, cldr, scale_words
from scoring.values.number import BOUNDED, EXACT, ONE, ZERO, Form, Number

_ARTICLES = listed(ANY_LANGUAGE.articles)
_STANDALONE_SCALES = frozenset(["mille", "mil", "tausend"])
_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000} | {
    word: value for word, value in ENGLISH.ordinals.items() if value > 2
}

_DIGIT = "|".join([*list(ENGLISH.numbers)[:10], "oh"])
_POINT = re.compile(rf" point((?: (?:{_DIGIT})\b){{1,30}})", re.IGNORECASE)
_SHARE = re.compile(rf"[ -]({any_of(_PARTS)})s?\b", re.IGNORECASE)
_AND_SHARE = re.compile(
    rf"[ -]and[ -](?:(a|{_DIGIT})[ -]|(?=half (?!of\b|the\b)))({any_of(_PARTS)})s?\b", re.IGNORECASE
)
_ORDINAL_TAIL = re.compile(rf"[ -]({any_of(list(ENGLISH.ordinals)[:9])})\b", re.IGNORECASE)


class NumberWords:
    """This reads the number words of English and of one locale's language."""

    def __init__(self, locale: str | None) -> None:
        language = cldr(locale).language
        self._language, own = language, LANGUAGES.get(language, ENGLISH)
        self._values = {**ENGLISH.numbers, **own.numbers}
        self._scales = {word: power for word, power in scale_words(locale).items() if len(word) > 2}
        word = any_of([*self._values, *self._scales])
        # German writes its numbers as one word.
        gap = "[ -]?" if language == "de" else "[ -]"
        joiner = f"(?:(?:and|{own.conjunction or 'and'}){gap})?"
        first = any_of([*self._values, *(_STANDALONE_SCALES & self._scales.keys())])
        article = r"a(?= (?:hundred|thousand|million|billion|dozen|half|third|quarter)\b)"
        opening = rf"{first}|{article}|half(?= a |\.?\Z)"
        initials = "".join(sorted({word[0] for word in (*self._values, *_STANDALONE_SCALES, "a", "half")}))
        self.pattern = (
            rf"(?i:\b(?=[{initials}])(?:{opening})"
            rf"(?:(?:{gap}|(?<=sand), |(?<=lion), ){joiner}(?:{word})){{0,40}}\b)"
        )
        self._token = re.compile(rf"(?i:{word}|\ba\b|half)")

    def read(self, text: str, start: int, end: int) -> Number | None:
        """Return the number that the words from `start` begin with, or None. It may stop short of `end`."""
        words = text[start:end].lower()
        if words in _ARTICLES and len(text) > end + 1:
            return None
        if words == "half":
            return Number(
                start, end + len(" a") * text.startswith(" a", end), Decimal("0.5"), ZERO, Form.WORDS
            )
        number = self._whole(text, start, end)
        return number and _with_fractional_words(number, text)

    def _whole(self, text: str, start: int, end: int) -> Number | None:
        total = group = scale = 0
        read = None
        for token in self._token.finditer(text, start, end):
            word = token[0].lower()
            if power := self._scales.get(word):
                if scale and power >= scale and group:
                    break
                total = total * 10**power if power >= scale > 0 else total + (group or 1) * 10**power
                group, scale = 0, power
            elif (value := self._values.get(word, 1)) == 100 and group < 100:
                group = (group or 1) * 100
            elif read is None or self._continues(group, value, scale):
                group += value
            else:
                break
            shown = scale if scale and not group else 0
            read = Number(start, token.end(), Decimal(total + group), Decimal(10**shown), Form.WORDS, shown)
            if total > 10**30:
                break
        return read

    def _continues(self, group: int, value: int, scale: int) -> bool:
        """Return whether a word continues the number, as in "sixty eight". "Five six" is two numbers."""
        tens = group % 100
        if not group:
            return bool(scale and value)
        if self._language == "de" and 0 < tens < 10:
            return 20 <= value < 100
        if self._language == "fr" and tens in (10, 60, 80):
            return 0 < value < 20
        return 0 < value < (100 if tens == 0 else 10 if tens >= 20 and tens % 10 == 0 else 0)


def _with_fractional_words(number: Number, text: str) -> Number:
    if point := _POINT.match(text, number.end):
        digits = "".join(str(ENGLISH.numbers.get(word, 0)) for word in point[1].lower().split())
        value = BOUNDED.add(number.value, Decimal(f"0.{digits}"))
        return number._replace(end=point.end(), value=value, step=EXACT.scaleb(ONE, -len(digits)))
    if number.value >= 20 and (ordinal := _ORDINAL_TAIL.match(text, number.end)):
        value = number.value + ENGLISH.ordinals.get(ordinal[1].lower(), 0)
        return number._replace(end=ordinal.end(), value=value, form=Form.ORDINAL)
    if share := _SHARE.match(text, number.end):
        value = BOUNDED.divide(number.value, _PARTS.get(share[1].lower(), 1))
        return number._replace(end=share.end(), value=value, step=ZERO)
    return with_added_share(number, text) or number


def with_added_share(number: Number, text: str) -> Number | None:
    """Return the number with a following "and a half" or the like added, or None if none follows."""
    share = _AND_SHARE.match(text, number.end)
    if not share:
        return None
    part = BOUNDED.divide(ENGLISH.numbers.get((share[1] or "").lower(), 1), _PARTS.get(share[2].lower(), 1))
    return number._replace(end=share.end(), value=BOUNDED.add(number.value, part), step=ZERO)
