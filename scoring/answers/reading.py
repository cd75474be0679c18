"""A text in which each word is either accounted for or unread."""

import re
from functools import cached_property

from scoring.answers.comparer import Comparer, Finding, Value
from scoring.outcome import Outcome
from scoring.text.words import Word
from scoring.values.passage import Passage

LONGEST_TEXT = 20_000
"""A text with more characters is not read."""
_ARITHMETIC = re.compile(r"(?:[-+×*/÷^·=≈$€£%()\[\] \d]|[.,]\d|(?<=\d )x|[mb]illion|thousand){1,300}")
_BEFORE_RESULT_OR_BRACKETED = re.compile(r"(.*[=≈])|.*?(\(.*\S [-+×x*/÷] \S.*\))")
_CITATION_OR_CONFIDENCE = re.compile(
    r"(?<=[\w.])(?: ?\[\d\d?\])+(?=[.,]|\s*\Z|\s+[A-Z])"
    r"|(?m:^\W{0,9}(?i:confidence)[\w *]{0,8}:[\w.%/* ]{1,14}$)"
)
_LONGEST_WORD = 30


class Reading:
    """One text, read for the values of one type.

    Args:
        comparer: Finds the values, and compares them with the references.
        text: An answer, or what a reply says after its answer.
    """

    def __init__(self, comparer: Comparer, text: str) -> None:
        self.comparer, self.question = comparer, comparer.setting.question
        self.passage = Passage(text, comparer.setting.locale)
        self.text, self.patterns = self.passage.text, self.passage.patterns

    @cached_property
    def values(self) -> list[Value]:
        """The text's values, less those that are only working."""
        found = self.comparer.values(self.passage)
        return [value for value in found if not {value.start, value.end - 1} <= self.working]

    @cached_property
    def own_values(self) -> list[Value]:
        """The values that the reply gives itself, as opposed to those that it repeats from the question."""
        return [value for value in self.values if not self._is_quoted(value)]

    @cached_property
    def working(self) -> set[int]:
        """The positions of what only leads to a value or comments on it: `3 × 12 =`, `[2]`, a confidence."""
        runs = _ARITHMETIC.finditer(self.text)
        sums = filter(None, (_BEFORE_RESULT_OR_BRACKETED.match(self.text, *run.span()) for run in runs))
        found = (*sums, *_CITATION_OR_CONFIDENCE.finditer(self.text))
        return {at for match in found for at in range(*match.span(match.lastindex or 0))}

    def unread(self, start: int, end: int) -> list[Word]:
        """Return the words between two positions that are not a value, linking words or the question's."""
        words = self.passage.words_in(start, end)
        return [
            word
            for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False)
            if not self._understood.issuperset(range(word.start, word.end))
            and word.folded not in self.comparer.own_words
            and not self.question.words.has(before, word, after)
        ]

    def agrees(self, value: Value, finding: Finding) -> bool:
        """Return whether the value leads to the same outcome. Two wrong labels are two answers, though."""
        other = self.comparer.compare(value)
        if self.comparer.has_listed_values and other.rule.outcome is Outcome.WRONG:
            return other.value == finding.value
        return other.rule.outcome is finding.rule.outcome

    def neighbours(self, value: Value) -> tuple[list[Word], list[Word]]:
        """Return the word before the value and the word after it, where its sentence has them."""
        start, end = self.passage.sentence_at(value.start)
        before = self.passage.words_in(max(start, value.start - _LONGEST_WORD), value.start)
        return before[-1:], self.passage.words_in(value.end, min(end, value.end + _LONGEST_WORD))[:1]

    def is_name(self, word: Word) -> bool:
        """Return whether the word starts with anything but a small letter."""
        return not self.text[word.start].islower()

    def _is_quoted(self, value: Value) -> bool:
        """Return whether the question has the value too, beside one of the same words."""
        words, (before, after) = self.passage.words_in(value.start, value.end), self.neighbours(value)
        phrases = (phrase for phrase in (before + words, words + after) if phrase != words)
        return not self.comparer.has_listed_values and any(map(self.question.words.says, phrases))

    @cached_property
    def _understood(self) -> set[int]:
        linking = [match.span() for match in self.patterns[r"\b@linking(?:\b|(?<='))"].finditer(self.text)]
        return self.working.union(*(range(*span[:2]) for span in (*linking, *self.values)))
