"""Answers that are one of a closed set of labels, as in classification."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scoring.answers.comparer import Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.words import Terms, find_terms
from scoring.grid import FieldType
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.words import read_words
from scoring.values.passage import Passage

_ENTRY = r"[\w'-]++(?: [\w'-]++){0,2}?"
_OR = rf",? (?:{ANY_LANGUAGE.alternative}) "
# "as positive, negative or neutral", "Is it spam or ham?" and "one of: low, mid, high".
_LISTED = re.compile(
    rf"(?:(?<=: ){_ENTRY}|(?<![\w'-])[\w'-]++)"
    rf"(?:(?:, {_ENTRY}){{0,100}}{_OR}{_ENTRY}|(?:, {_ENTRY}){{2,100}})"
    r"(?=[.?:;)\n]|\Z)"
)


class LabelComparer(Comparer):
    """Compares labels. The set is the field's `labels`, or else the one that the question lists."""

    type = FieldType.LABEL
    has_listed_values = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        others = setting.spec.labels or _listed_with(references[0], setting.question.text)
        self._right = set(map(terms_of, references))
        self._labels = _by_terms(others) | _by_terms(tuple(references))

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return bool(setting.spec.labels or _listed_with(reference, setting.question.text))

    def warnings(self) -> list[str]:
        known = _by_terms(self.setting.spec.labels)
        return [
            f"{each!r} is not one of the field's labels"
            for each in self.references
            if known and terms_of(each) not in known
        ]

    def values(self, passage: Passage) -> list[Value]:
        return find_terms(Passage(passage.text.replace("_", " "), passage.locale), self._labels)

    def compare(self, value: Value) -> Finding:
        if terms_of(value.content) in self._right:
            return Finding(Rule.EQUAL_VALUE, value=value.content, likeness=Likeness.SAME)
        return Finding(Rule.DIFFERENT_TEXT, f"The answer is the label {value.content!r}.", value.content)


def _listed_with(reference: str, question: str) -> tuple[str, ...]:
    """Return the alternatives that the question lists, if the reference is one of them."""
    if reference.lower() in question.lower():
        for listed in _LISTED.finditer(re.sub(r"[\"“”`*]|\B'|'\B", "", question)):
            entries = tuple(re.split(f"{_OR}|, ", listed[0]))
            if terms_of(reference) in map(terms_of, entries):
                return entries
    return ()


@lru_cache(maxsize=4096)
def terms_of(label: str) -> Terms:
    """Return a label's words. `card_arrival`, `card-arrival` and `Card arrival` are one label."""
    return tuple(word.folded for word in read_words(label.replace("_", " ")) if word.folded != "and")


@lru_cache(maxsize=256)
def _by_terms(labels: tuple[str, ...]) -> dict[Terms, str]:
    return {terms_of(label): label for label in labels}
