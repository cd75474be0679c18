"""Yes and no."""

import re
from collections.abc import Sequence

from scoring.answers.compare.comparer import Answer, Claim, Comparer, FieldSetting, Finding, Sort
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import any_of
from scoring.values.passage import Passage

_YES, _NO = listed(ANY_LANGUAGE.yes), listed(ANY_LANGUAGE.no)
# These count only as the whole answer.
_ALONE = dict.fromkeys(["y", "t", "1", "correct", "si", "yep", "affirmative"], True) | dict.fromkeys(
    ["n", "f", "0", "incorrect", "nope", "negative", "not true"], False
)
# Standing free, so that "no one" and "true north" are not answers.
_STATED = re.compile(
    rf"(?<![\w'-])(?:{any_of(_YES | _NO)})(?!\. ?\d)(?=[\"')]? ?(?:[,.;:!?(—/、。\n]|- |\Z)"
    r"| (?:or|and|because|it|he|she|they|we|there)\b)",
    re.IGNORECASE,
)


def _truth(text: str) -> bool | None:
    word = text.strip(" \n.!。\"'").lower()
    return True if word in _YES else False if word in _NO else _ALONE.get(word)


class BooleanComparer(Comparer):
    type = FieldType.BOOLEAN

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._keys = {truth for truth in map(_truth, references) if truth is not None}

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return reference.lower().rstrip(".") in ("yes", "no", "true", "false")

    def read_keys(self) -> list[str]:
        return ["yes" if truth else "no" for truth in sorted(self._keys)]

    def warnings(self) -> list[str]:
        return [f"{text!r} cannot be read as yes or no" for text in self.references if _truth(text) is None]

    def compare(self, answer: Answer) -> Finding:
        if not self._keys:
            return Finding(Rule.UNREADABLE_KEY)
        passage = Passage(answer.text, self.setting.locale)
        if (truth := _truth(passage.text)) is not None:
            return self._judge(truth)
        stated = list(_STATED.finditer(passage.text))
        if not stated:
            return Finding(Rule.NO_ANSWER_FOUND, likeness=Likeness.OPEN)
        if len({_truth(match[0]) for match in stated}) > 1:
            return Finding(Rule.COMPETING_VALUES, likeness=Likeness.OPEN)
        start, end = stated[0].span()
        truth = bool(_truth(stated[0][0]))
        if passage.speech[r"\b@contrast\b"].search(passage.around(start, end)[1]):
            return Finding(
                Rule.QUALIFIED, likeness=Likeness.WEAKENED if truth in self._keys else Likeness.REMOTE
            )
        return self._judge(truth)._replace(claims=(Claim(passage, start, end, Sort.LABEL),))

    def _judge(self, truth: bool) -> Finding:
        value = "yes" if truth else "no"
        if truth in self._keys:
            return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME)
        return Finding(Rule.DIFFERENT_VALUE, f"The answer says {value}.", value)

    def mentions(self, passage: Passage) -> list[Span]:
        return [
            Span(*match.span()) for match in _STATED.finditer(passage.text) if _truth(match[0]) in self._keys
        ]
