"""Ratios such as `7:2`. Unless one is asked for, it may be a score, which 14:4 does not equal."""

import re
from fractions import Fraction

from scoring.answers.comparer import Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.values.passage import Passage

_TERM = r"\d{1,15}(?:\.\d{1,15})?"
_RATIO = re.compile(rf"(?<![\d.]){_TERM}(?:(?: ?[:∶対比] ?| to | zu ){_TERM}){{1,5}}")


class RatioComparer(Comparer):
    """Compares ratios by their shares."""

    type = FieldType.RATIO

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        is_time = re.search(r":0\d|:\d\d:\d\d\Z", reference)
        return ":" in reference and bool(_RATIO.fullmatch(reference)) and not is_time

    def read_references(self) -> list[str]:
        return list(filter(_RATIO.fullmatch, self.references))

    def values(self, passage: Passage) -> list[Value]:
        return [Value(*match.span(), match[0]) for match in _RATIO.finditer(passage.text)]

    def compare(self, value: Value) -> Finding:
        given, wanted = _terms(value.content), list(map(_terms, self.read_references()))
        question, shown = self.setting.question, ":".join(map(str, given))
        is_ratio = self.setting.typed or question.asks("@asks_ratio")
        if given in wanted and (is_ratio or ":" in value.content):
            return Finding(Rule.EQUAL_VALUE, value=shown, likeness=Likeness.SAME)
        if _shares(given) in map(_shares, wanted):
            rule = Rule.EQUAL_VALUE if is_ratio and not question.asks("@asks_form") else Rule.OTHER_FORM
            return Finding(rule, value=shown, likeness=Likeness.STATED)
        is_exact = is_ratio and "." not in value.content + "".join(self.references)
        return Finding(Rule.DIFFERENT_VALUE if is_exact else Rule.NO_WORDS_SHARED, value=shown)


def _terms(text: str) -> list[Fraction]:
    return [Fraction(term) for term in re.findall(_TERM, text)]


def _shares(terms: list[Fraction]) -> list[Fraction]:
    return [term / (sum(terms) or 1) for term in terms]
