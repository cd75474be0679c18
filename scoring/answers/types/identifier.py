"""Identifiers, which ignore spaces and case but not leading zeros."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from scoring.answers.compare.comparer import Answer, Claim, Comparer, FieldSetting, Finding, Sort
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.plain import plain_text
from scoring.text.words import fold, has_digit
from scoring.values.passage import Passage

_SHAPE = re.compile(r"(?=(?:\D*\d){3})(?:0\d+|(?=.*[A-Z])[A-Z\d]+(?:[-/ ][A-Z\d]+)*|\d+(?:-\d+){2,})")
_PUNCTUATION = re.compile(r"[\W_]+")
_LOOK_ALIKES = str.maketrans("oil", "011")
# A run of capitals and digits, which may be spaced, or any one token that has a digit.
_GROUP = r"[A-Z\d]++(?![a-z])"
_CODE = re.compile(rf"(?<![^\W_])(?:{_GROUP}(?:[-/_. ]{_GROUP})*+(?![-/_]\w)|[^\W_]++(?:[-/_.][^\W_]++)*+)")
_LABELS = re.compile(r"\A(?:(?:IBAN|ID|VAT|NO|REF|SKU|ISBN|I|A)\.? )+")
_VARIANT = re.compile(r",? \(?(?:rev(?:ision)?|version|variant|suffix)\b", re.IGNORECASE)
_LONGEST = 200


def _compact(text: str) -> str:
    return "".join(fold(text).split())


def _skeleton(text: str) -> str:
    return _PUNCTUATION.sub("", fold(text)).translate(_LOOK_ALIKES)


class IdentifierComparer(Comparer):
    type = FieldType.IDENTIFIER
    checks_source = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._keys = [_compact(plain_text(reference).text) for reference in references]

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return len(reference) <= _LONGEST and bool(_SHAPE.fullmatch(reference))

    def compare(self, answer: Answer) -> Finding:
        passage = Passage(answer.text, self.setting.locale)
        whole = _compact(passage.text)
        value = whole.upper() if len(whole) <= _LONGEST else None
        if whole in self._keys or whole.strip("#.,[]()'\"") in self._keys:
            return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME)
        if _skeleton(whole) in map(_skeleton, self._keys):
            detail = "The answer differs from the reference only in punctuation or look-alike characters."
            return Finding(Rule.NEAR_MISS, detail, value, Likeness.NEARLY)
        codes = _codes(passage)
        if not codes and " " in passage.text:
            return Finding(Rule.NO_ANSWER_FOUND)
        if self.mentions(passage):
            return self._judge_mention(passage, codes)
        similar = max(fuzz.ratio(whole[:_LONGEST], key[:_LONGEST]) for key in self._keys)
        likeness = Likeness.IF_DIFFERENT * similar / 100
        if not self.setting.typed and not (answer.marked and _SHAPE.fullmatch(passage.text[:_LONGEST])):
            return Finding(Rule.NO_WORDS_SHARED, value=value, likeness=likeness)
        claims = tuple(Claim(passage, *span, Sort.NAME) for span in codes.values() if len(passage.words) > 3)[
            -1:
        ]
        return Finding(Rule.DIFFERENT_VALUE, value=value, likeness=likeness, claims=claims)

    def _judge_mention(self, passage: Passage, codes: dict[str, Span]) -> Finding:
        stated = next((code for code in codes if code in self._keys), None)
        if stated is None or _VARIANT.match(passage.text, codes[stated].end):
            return Finding(Rule.LONGER_NAME, likeness=Likeness.EVEN)
        asked = _codes(self.setting.question.passage)
        if any(code != stated and code not in asked for code in codes):
            return Finding(Rule.COMPETING_VALUES, likeness=Likeness.WEAKENED)
        claims = (Claim(passage, *codes[stated], Sort.LABEL),)
        return Finding(Rule.KEY_IN_SHORT_REPLY, value=stated.upper(), likeness=Likeness.SAME, claims=claims)

    def mentions(self, passage: Passage) -> list[Span]:
        return sorted(span for key in self._keys for span in _occurrences(key, passage.text))

    def is_in_source(self, answer: Answer, source: Passage) -> bool:
        codes = _codes(Passage(answer.text, self.setting.locale)) or [answer.text]
        stated = _PUNCTUATION.sub("", fold(source.text))
        return len(codes) > _LONGEST or any(_PUNCTUATION.sub("", fold(code)) in stated for code in codes)


def _codes(passage: Passage) -> dict[str, Span]:
    """The identifiers in running text, each with its last place."""
    with_digits = (code for code in _CODE.finditer(passage.text) if has_digit(code[0]))
    return {_compact(_LABELS.sub("", code[0])): Span(*code.span()) for code in with_digits}


def _occurrences(identifier: str, text: str) -> list[Span]:
    characters = _PUNCTUATION.sub("", identifier)[:_LONGEST]
    if not characters:
        return []
    pattern = r"(?<![^\W_])" + r"[-/_. ]{0,3}".join(map(re.escape, characters)) + r"(?![^\W_])"
    return [Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]
