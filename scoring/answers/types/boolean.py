"""Yes and no."""

import re

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import any_of
from scoring.values.passage import Passage

_TRUTH = dict.fromkeys(listed(ANY_LANGUAGE.yes), "yes") | dict.fromkeys(listed(ANY_LANGUAGE.no), "no")
# These count only as the whole answer.
_ALONE = dict.fromkeys(listed("y|t|1|correct|si|yep|affirmative"), "yes") | dict.fromkeys(
    listed("n|f|0|incorrect|nope|negative|not true"), "no"
)
# It stands free, so that "no one" and "true north" are not answers. "No, it is not" says no only once.
_STATED = (
    rf"(?i)(?<![\w'-])({any_of(_TRUTH)})(?!\. ?\d)"
    r"(?=[\"')]? ?(?:[,.;:!?(—/、。\n]|- |\Z)| (?:or|and|because)\b)"
)
_DENIAL = re.compile(
    r"(?i:no|false), (?:\w+ ){0,4}?(?:is|are|was|were|do|does|did|has|have|had)(?: not|n't| no)\b"
)


def _truth(text: str) -> str | None:
    word = text.strip(" \n.!。\"'").lower()
    return _TRUTH.get(word) or _ALONE.get(word)


class BooleanComparer(Comparer):
    """Compares yes and no, in any known language."""

    type = FieldType.BOOLEAN
    has_listed_values = True

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return reference.lower().rstrip(".") in ("yes", "no", "true", "false")

    def read_references(self) -> list[str]:
        return sorted({*filter(None, map(_truth, self.references))})

    def warnings(self) -> list[str]:
        return [f"{text!r} cannot be read as yes or no" for text in self.references if not _truth(text)]

    def compare_bare(self, answer: Answer) -> Finding | None:
        truth = _truth(answer.text)
        return self.compare(Value(0, 0, truth)) if truth else None

    def values(self, passage: Passage) -> list[Value]:
        stated = [
            Value(*(_DENIAL.match(passage.text, match.start()) or match).span(), _truth(match[0]))
            for match in re.finditer(_STATED, passage.text)
        ]
        # After a yes, "it does not" may be a no.
        is_yes = any(value.content == "yes" for value in stated)
        denials = re.finditer(r"\b(?:not|never)\b|n't\b", passage.text) if is_yes else ()
        return sorted([*stated, *(Value(*match.span(), "no") for match in denials)])

    def compare(self, value: Value) -> Finding:
        if value.content in self.read_references():
            return Finding(Rule.EQUAL_VALUE, value=value.content, likeness=Likeness.SAME)
        return Finding(Rule.DIFFERENT_VALUE, f"The answer says {value.content}.", value.content)
