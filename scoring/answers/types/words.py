"""References that are made of words: free answers (`open`) and names (`text`)."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz import fuzz, process

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.text.words import FUNCTION_WORDS, Word
from scoring.values.passage import Passage

Terms = tuple[str, ...]

SHORT_ANSWER = 12
"""An answer of up to this many words is short."""
_NEAR_SPELLING, _NEAR_WORD, _NEAR_NAME = 85, 80, 70
_SHORTEST_FUZZY = 4
_LONGEST_FUZZY = 200
"""Near matching looks at this many characters of a reference, which keeps its time linear in the reply."""
_OPTIONAL_PARTS = re.compile(
    r"\A(?i:the |in |on |at |an? (?=\w+ \w|\w{6}))|(?<=[^\W\d]{3}) \([^()]{3,60}\)\Z"
)
_MARKS = re.compile(r"""["'():]""")
_LAST_LATIN = "\u024f"


def terms(words: Iterable[Word]) -> Terms:
    """Return what must match for two texts to be the same words. "And" counts as a comma."""
    return tuple(word.folded for word in words if word.folded != "and")


def find_terms(passage: Passage, wanted: Mapping[Terms, object]) -> list[Value]:
    """Return each place where some of the `wanted` terms stand, the longest first, with what they map to."""
    words = [word for word in passage.words if word.folded != "and"]
    given, lengths = terms(words), sorted({len(each) for each in wanted} - {0}, reverse=True)
    firsts = {each[0] for each in wanted if each}
    found: list[Value] = []
    for at, word in enumerate(words):
        if word.folded in firsts and not (found and word.start < found[-1].end):
            matches = (part for length in lengths if (part := given[at : at + length]) in wanted)
            if match := next(matches, None):
                found.append(Value(word.start, words[at + len(match) - 1].end, wanted[match]))
    return found


class OpenComparer(Comparer):
    """Compares free answers, which have many right wordings. None is ever wrong for its words alone."""

    type = FieldType.OPEN
    finds_every_value = False

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._phrases = [Passage(reference, setting.locale) for reference in references]

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return cls is OpenComparer

    @cached_property
    def _wanted(self) -> dict[Terms, Passage]:
        shorter = (Passage(_OPTIONAL_PARTS.sub("", phrase.text), phrase.locale) for phrase in self._phrases)
        return {terms(each.words): each for each in (*shorter, *self._phrases)}

    def values(self, passage: Passage) -> list[Value]:
        found = find_terms(passage, self._wanted)
        return [each._replace(content=(each.content, passage.text[each.start : each.end])) for each in found]

    def compare(self, value: Value) -> Finding:
        phrase, written = value.content
        # Where the question has the same words, their case or punctuation may be just what it asks for.
        is_asked = written != phrase.text.rstrip(".") and self.setting.question.words.says(phrase.words)
        inner = phrase.text[phrase.words[0].start : phrase.words[-1].end]
        if is_asked or (_MARKS.findall(written) != _MARKS.findall(inner) and self.type is FieldType.OPEN):
            return Finding(Rule.NEAR_MISS, likeness=Likeness.STATED)
        return Finding(Rule.SAME_WORDS, value=" ".join(terms(phrase.words)), likeness=Likeness.SAME)

    def without_value(self, passage: Passage, answer: Answer) -> Finding:
        spelling = _spelling(passage.words)
        finding = best([self._resemblance(phrase, passage, spelling) for phrase in self._phrases])
        return finding._replace(value=spelling if len(passage.words) <= SHORT_ANSWER else None)

    def _resemblance(self, phrase: Passage, passage: Passage, spelling: str) -> Finding:
        wanted, own = phrase.stems - FUNCTION_WORDS or phrase.stems, passage.stems - FUNCTION_WORDS
        shared = _share_of_words(wanted - self.setting.question.passage.stems or wanted, passage.stems)
        needle = _spelling(phrase.words)[:_LONGEST_FUZZY]
        similar = fuzz.partial_ratio(needle, spelling) if len(needle) >= _SHORTEST_FUZZY else 0
        if own and own < wanted:
            rule = Rule.PART_OF_KEY
        elif shared == 1:
            rule = Rule.NEAR_MISS if needle == spelling else Rule.ALL_WORDS_SHARED
        elif similar >= _NEAR_SPELLING:
            rule = Rule.NEAR_MISS
        elif shared:
            rule = Rule.SOME_WORDS_SHARED
        else:
            rule = Rule.NO_WORDS_SHARED if len(passage.words) <= SHORT_ANSWER else Rule.NO_WORDS_IN_LONG_REPLY
        likeness = Likeness.SHARED_WORDS * shared + Likeness.SHARED_SPELLING * (similar / 100) ** 2
        return Finding(rule, likeness=likeness)

    def mentions(self, passage: Passage) -> list[Span]:
        """Return where a reference stands or, failing that, the whole words that come nearest to one."""
        exact = [Span(each.start, each.end) for each in self.values(passage)]
        return exact or sorted({*filter(None, (_nearest(phrase, passage) for phrase in self._phrases[:20]))})


class TextComparer(OpenComparer):
    """Compares names, which have one right value. A bare name that is clearly another is wrong."""

    type = FieldType.TEXT

    @cached_property
    def _wanted(self) -> dict[Terms, Passage]:
        return {terms(phrase.words): phrase for phrase in self._phrases}

    def without_value(self, passage: Passage, answer: Answer) -> Finding:
        finding = super().without_value(passage, answer)
        is_bare = answer.marked or len(passage.words) <= 1 + max(len(each.words) for each in self._phrases)
        if is_bare and all(_is_another_name(phrase, passage) for phrase in self._phrases):
            return finding._replace(
                rule=Rule.DIFFERENT_TEXT, likeness=finding.likeness * Likeness.IF_DIFFERENT
            )
        return finding


def _is_another_name(phrase: Passage, passage: Passage) -> bool:
    """It is not a misspelling, a part, the initials, or the same name in another script."""
    ours, theirs = _spelling(phrase.words), _spelling(passage.words)
    wanted = phrase.stems - FUNCTION_WORDS or phrase.stems
    initials = "".join(word.stem[0] for word in phrase.words if word.stem in wanted)
    return (
        fuzz.ratio(ours, theirs) < _NEAR_NAME
        and _share_of_words(wanted, passage.stems) <= 0.5
        and not passage.stems - FUNCTION_WORDS <= wanted
        and theirs.replace(" ", "") != initials
        and _is_latin(ours) == _is_latin(theirs)
    )


def _is_latin(text: str) -> bool:
    return any(letter <= _LAST_LATIN for letter in text if letter.isalpha()) or text.isascii()


def _spelling(words: Sequence[Word]) -> str:
    return " ".join(word.stem for word in words)


def _share_of_words(wanted: frozenset[str], given: frozenset[str]) -> float:
    """Return the share of `wanted` that `given` has, allowing for a slip of spelling."""
    missing = [word for word in sorted(wanted - given) if len(word) > _SHORTEST_FUZZY and word.isalpha()]
    nearly = [
        word
        for word in missing[:30]
        if process.extractOne(word, given, scorer=fuzz.ratio, score_cutoff=_NEAR_WORD)
    ]
    return (len(wanted & given) + len(nearly)) / len(wanted) if wanted else 0.0


def _nearest(phrase: Passage, passage: Passage) -> Span | None:
    needle = phrase.text[:_LONGEST_FUZZY].lower()
    # Lower case can be longer, which would shift every position after it.
    text = passage.text.replace("İ", "I").lower()
    if len(needle) < _SHORTEST_FUZZY or 2 * len(text) < len(needle):
        return None
    found = fuzz.partial_ratio_alignment(needle, text, score_cutoff=_NEAR_WORD)
    inside = [
        word
        for word in passage.words
        if found and word.start < found.dest_end and word.end > found.dest_start
    ]
    return Span(inside[0].start, inside[-1].end) if inside else None
