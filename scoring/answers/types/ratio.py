"""Ratios such as `7:2`. Unless one is asked for, it may be a score, which 14:4 does not equal."""

import re
from fractions import Fraction

from scoring.answers.compare.comparer import Answer, Claim, Finding, Sort
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.open import OpenComparer
from scoring.grid import FieldType
from scoring.values.passage import Passage

_TERM = r"\d{1,15}(?:\.\d{1,15})?"
_RATIO = re.compile(rf"(?<![\d.]){_TERM}(?:(?: ?[:∶対比] ?| to | zu ){_TERM}){{1,5}}")


def _terms(text: str) -> list[Fraction]:
    return [Fraction(term) for term in re.findall(_TERM, text)]


def _shares(terms: list[Fraction]) -> list[Fraction]:
    return [term / (sum(terms) or 1) for term in terms]


class RatioComparer(OpenComparer):
    type = FieldType.RATIO

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return ":" in reference and cls.can_read(reference) and not re.search(r":0\d|:\d\d:\d\d\Z", reference)

    @staticmethod
    def can_read(reference: str) -> bool:
        return bool(_RATIO.fullmatch(reference))

    def compare(self, answer: Answer) -> Finding:
        passage, question = Passage(answer.text, self.setting.locale), self.setting.question
        ratios = list(_RATIO.finditer(passage.text))
        is_ratio = self.setting.typed or question.asks("@asks_ratio")
        if len(ratios) != 1:
            return super().compare(answer)
        given, keys = _terms(ratios[0][0]), list(map(_terms, self.references))
        claims = (Claim(passage, *ratios[0].span(), Sort.QUANTITY),)
        value = ":".join(map(str, given))
        if given in keys and (is_ratio or ":" in ratios[0][0]):
            return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME, claims=claims)
        if not is_ratio:
            return super().compare(answer)
        if _shares(given) in map(_shares, keys):
            rule = Rule.OTHER_FORM if question.asks("@asks_form") else Rule.EQUAL_VALUE
            return Finding(rule, value=value, likeness=Likeness.STATED, claims=claims)
        is_rounded = "." in ratios[0][0] + "".join(self.references)
        return Finding(Rule.ROUNDED if is_rounded else Rule.DIFFERENT_VALUE, value=value, claims=claims)
