"""Identifiers, which ignore spaces and case but not leading zeros."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value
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
# A run of capitals and digits, which may be spaced, or any one token. A label such as "IBAN" is left out.
_GROUP = r"[A-Z\d]++(?![a-z])"
_CODE = re.compile(
    r"#?(?<![^\W_])(?:(?:IBAN|ID|VAT|NO|REF|SKU|ISBN|I|A)\.? )*+"
    rf"({_GROUP}(?:[-/_. ]{_GROUP})*+(?![-/_]\w)|[^\W_]++(?:[-/_.][^\W_]++)*+)"
)
_LONGEST = 200


class IdentifierComparer(Comparer):
    """Compares codes such as `INV-0352`."""

    type = FieldType.IDENTIFIER
    checks_source = True

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return len(reference) <= _LONGEST and bool(_SHAPE.fullmatch(reference))

    def compare_bare(self, answer: Answer) -> Finding | None:
        finding = self.compare(Value(0, 0, answer.text.strip("#.,[]()'\"")))
        is_one_token = len(answer.text.split()) == 1 and not self.mentions(Passage(answer.text, None))
        return finding if finding.rule in (Rule.EQUAL_VALUE, Rule.NEAR_MISS) or is_one_token else None

    def values(self, passage: Passage) -> list[Value]:
        return [Value(*code.span(), code[1]) for code in _CODE.finditer(passage.text) if has_digit(code[1])]

    def compare(self, value: Value) -> Finding:
        given, wanted = _compact(value.content), list(map(_compact, self.references))
        shown = given[:_LONGEST].upper()
        if given in wanted:
            return Finding(Rule.EQUAL_VALUE, value=shown, likeness=Likeness.SAME)
        if _skeleton(given) in map(_skeleton, wanted):
            detail = "The answer differs from the reference only in punctuation or look-alike characters."
            return Finding(Rule.NEAR_MISS, detail, shown, Likeness.NEARLY)
        likeness = max(fuzz.ratio(given[:_LONGEST], each[:_LONGEST]) for each in wanted) / 100
        # A type that was only guessed may be wrong: `047` may be a number, and `Q3 2021` has other wordings.
        is_alike = _shape(given) in map(_shape, wanted) and given.lstrip("0") not in [
            each.lstrip("0") for each in wanted
        ]
        is_another = (self.setting.typed or is_alike) and not any(
            each in given for each in wanted if " " in value.content
        )
        rule = Rule.DIFFERENT_VALUE if is_another else Rule.NO_WORDS_SHARED
        return Finding(rule, value=shown, likeness=Likeness.IF_DIFFERENT * likeness)

    def mentions(self, passage: Passage) -> list[Span]:
        """Return where a reference's characters stand, whatever punctuation parts them."""
        codes = filter(None, (_PUNCTUATION.sub("", each)[:_LONGEST] for each in self.references))
        patterns = (rf"(?i)(?<![^\W_]){'[-/_. ]{0,3}'.join(code)}(?![^\W_])" for code in codes)
        return sorted(Span(*match.span()) for each in patterns for match in re.finditer(each, passage.text))

    def is_in_source(self, answer: Passage, source: Passage) -> bool:
        codes = [value.content for value in self.values(answer)] or [answer.text]
        return any(_characters(code) in _characters(source.text) for code in codes)


def _compact(text: str) -> str:
    return "".join(fold(plain_text(text).text).split())


@lru_cache(maxsize=16)
def _characters(text: str) -> str:
    return _PUNCTUATION.sub("", fold(text))


def _skeleton(text: str) -> str:
    return _characters(text).translate(_LOOK_ALIKES)


def _shape(code: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", code))
