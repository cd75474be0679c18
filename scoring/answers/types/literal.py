"""Text in which every character counts, such as a path, a symbol or a program's output."""

import re

from scoring.answers.comparer import Answer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.words import OpenComparer
from scoring.grid import FieldType
from scoring.values.passage import Passage

# Signs, quotes, code, mixed case and short symbols: `C++`, `'ab'`, `f(x)`, `NaCl`, `Co`.
_NOT_PROSE = re.compile(
    r"""[_/\\|<>=+*\#@$^~\[\]{}`] | \A'.*'\Z | \A[-.] | [,;:(][^\W\d]
    | \A\S*(?:[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|\w\.[a-z])\S*\Z
    | \A[A-Za-z]{1,2}\Z | \A[A-Z]{3,4}\Z | \A\W+\Z""",
    re.VERBOSE,
)


class LiteralComparer(OpenComparer):
    """Compares character for character. Under `auto` other characters go to review, and are not wrong."""

    type = FieldType.LITERAL

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return bool(_NOT_PROSE.search(reference))

    def compare_bare(self, answer: Answer) -> Finding | None:
        is_bare = answer.marked or len(answer.text.split()) <= max(
            len(each.split()) for each in self.references
        )
        if self.setting.typed and is_bare:
            return Finding(Rule.DIFFERENT_TEXT, "The answer has other characters.", answer.text)
        return None

    def values(self, passage: Passage) -> list[Value]:
        longest_first = "|".join(map(re.escape, sorted(self.references, key=len, reverse=True)))
        return [
            Value(*match.span())
            for match in re.finditer(rf"(?<![\w-])(?:{longest_first})(?!-?\w)", passage.text)
        ]

    def compare(self, value: Value) -> Finding:
        return Finding(Rule.SAME_WORDS, likeness=Likeness.SAME)
