"""Answers in words: a name or label (`text`), and a free answer (`open`)."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from scoring.compare.base import Answer, Comparer, Judgement, Setting, best
from scoring.compare.phrases import (
    NEAR_SPELLING,
    Mention,
    Phrase,
    mentions_of,
    near_mention,
    share_of_words,
    spelling,
    terms,
)
from scoring.compare.qualifiers import has_alternative, is_denied
from scoring.grid import FieldType
from scoring.outcome import Span
from scoring.rules import Rule
from scoring.values.passage import Passage
from scoring.values.words import FUNCTION_WORDS, Word, fold

SHORT_REPLY = 12
"""Words."""
_LONGEST_VALUE = 120
_MOST_MENTIONS = 20
_NEAR_NAME = 70
_STATES_A_NAME = re.compile(
    r"(?:\b(?:is|was|are|were|by|called|named)|it's|:) (?:the )?[\"']?\Z|\A[\"']?\Z", re.IGNORECASE
)
_ENDS_A_NAME = re.compile(r"[\"']?\.?[\"']?\s*\Z|[\"']?\.?\n|[\"']?,? (?:because|since|according)\b")


class _WordsComparer(Comparer):
    loose: bool

    def __init__(self, references: Sequence[str], setting: Setting) -> None:
        super().__init__(references, setting)
        self._phrases = [Phrase(reference, setting.locale, self.loose) for reference in references]

    def compare(self, answer: Answer) -> Judgement:
        passage = Passage(answer.text, self.setting.locale)
        if self._is_same(passage):
            judgement = Judgement(Rule.SAME_WORDS, likeness=1.0)
        else:
            mentions = zip(
                range(_MOST_MENTIONS), mentions_of(self._phrases, passage.words, self.loose), strict=False
            )
            judgements = [self._judge_mention(passage, mention, answer) for _, mention in mentions]
            judgement = best(judgements) if judgements else self._judge_likeness(passage, answer)
        if len(passage.text) > _LONGEST_VALUE:
            return judgement
        return judgement._replace(value=" ".join(terms(passage.words, self.loose)) or None)

    def _is_same(self, passage: Passage) -> bool:
        given = terms(passage.words, self.loose)
        return any(_is_same(passage, given, phrase) for phrase in self._phrases)

    def mentions(self, passage: Passage) -> list[Span]:
        words = passage.words
        exact = [
            Span(words[at.first].start, words[at.last - 1].end)
            for at in mentions_of(self._phrases, words, self.loose)
        ]
        return exact or sorted(
            {*filter(None, (near_mention(phrase, passage) for phrase in self._phrases[:_MOST_MENTIONS]))}
        )

    def _judge_mention(self, passage: Passage, mention: Mention, answer: Answer) -> Judgement:
        start, end = passage.words[mention.first].start, passage.words[mention.last - 1].end
        if mention.phrase.is_formula:
            return Judgement(Rule.EXPRESSION, likeness=0.7)
        if is_denied(passage, start, end) or has_alternative(passage, end):
            return Judgement(Rule.QUALIFIED, likeness=0.7)
        if _is_extended(passage, mention, self.setting.question.passage.stems):
            return Judgement(Rule.LONGER_NAME, likeness=0.85)
        return self._judge_statement(passage, mention, answer)

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Judgement:
        raise NotImplementedError

    def _judge_likeness(self, passage: Passage, answer: Answer) -> Judgement:
        raise NotImplementedError


def _is_same(passage: Passage, given: tuple[str, ...], phrase: Phrase) -> bool:
    if phrase.is_formula or not phrase.terms:
        return "".join(passage.text.split()).rstrip(".") == "".join(phrase.text.split()).rstrip(".")
    if given == phrase.terms:
        return not passage.text.endswith("?") or phrase.text.endswith("?")
    # Scripts without spaces split into words differently at different widths.
    return not phrase.text.isascii() and fold(passage.text) == fold(phrase.text)


def _is_extended(passage: Passage, mention: Mention, asked: frozenset[str]) -> bool:
    """Whether a neighbouring word makes it another name, as in "North Ridge Annex"."""
    text, words = passage.text, passage.words

    def joins(neighbour: Word, gap: str) -> bool:
        if neighbour.stem in FUNCTION_WORDS or neighbour.stem in asked:
            return False
        if gap in ("-", ""):
            return not neighbour.stem.isdigit() or gap == "-"
        return gap == " " and (text[neighbour.start].isupper() or neighbour.stem.isdigit())

    first, last = words[mention.first], words[mention.last - 1]
    if mention.first and joins(before := words[mention.first - 1], text[before.end : first.start]):
        return True
    return mention.last < len(words) and joins(after := words[mention.last], text[last.end : after.start])


class TextComparer(_WordsComparer):
    type = FieldType.TEXT
    loose = False

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Judgement:
        start, end = passage.words[mention.first].start, passage.words[mention.last - 1].end
        before = passage.text[:start]
        plainly = _STATES_A_NAME.search(before[-40:]) and _ENDS_A_NAME.match(passage.text, end)
        if (
            plainly
            and mention.first <= SHORT_REPLY
            and (answer.marked or passage.sentence_at(start).start == 0)
        ):
            return Judgement(Rule.KEY_IN_SHORT_REPLY, likeness=0.95)
        return Judgement(
            Rule.LONGER_NAME if len(passage.words) <= SHORT_REPLY else Rule.KEY_IN_PASSING, likeness=0.7
        )

    def _judge_likeness(self, passage: Passage, answer: Answer) -> Judgement:
        given = spelling(passage.words)
        return best(self._against(phrase, given, passage.stems) for phrase in self._phrases)

    def _against(self, phrase: Phrase, given: str, stems: frozenset[str]) -> Judgement:
        similar = fuzz.ratio(phrase.spelling, given[: len(phrase.spelling) + _LONGEST_VALUE])
        shared = share_of_words(phrase.content, stems)
        likeness = (similar / 100 + shared) / 2
        if similar >= _NEAR_NAME or given.replace(" ", "") == _initials(phrase):
            return Judgement(Rule.NEAR_MISS, likeness=likeness)
        if stems - FUNCTION_WORDS and stems - FUNCTION_WORDS <= phrase.content:
            return Judgement(Rule.PART_OF_KEY, likeness=likeness)
        if shared > 0.5:
            return Judgement(
                Rule.ALL_WORDS_SHARED if shared == 1 else Rule.SOME_WORDS_SHARED, likeness=likeness
            )
        return Judgement(Rule.DIFFERENT_TEXT, likeness=likeness / 2)


def _initials(phrase: Phrase) -> str | None:
    initials = "".join(word.stem[:1] for word in phrase.words if word.stem not in FUNCTION_WORDS)
    return initials if len(initials) > 1 else None


class OpenComparer(_WordsComparer):
    type = FieldType.OPEN
    loose = True

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Judgement:
        start = passage.words[mention.first].start
        if mention.phrase.content <= self.setting.question.passage.stems:
            return Judgement(Rule.KEY_IN_PASSING, likeness=0.6)
        if passage.sentence_at(start).start > 0:
            return Judgement(Rule.KEY_IN_PASSING, likeness=0.8)
        short = len(passage.words) <= SHORT_REPLY
        return Judgement(Rule.KEY_IN_SHORT_REPLY if short else Rule.KEY_IN_LONG_REPLY, likeness=0.95)

    def _judge_likeness(self, passage: Passage, answer: Answer) -> Judgement:
        given = spelling(passage.words)
        return best(self._against(phrase, passage, given) for phrase in self._phrases)

    def _against(self, phrase: Phrase, passage: Passage, given: str) -> Judgement:
        asked = self.setting.question.passage.stems
        shared = share_of_words(phrase.content - asked or phrase.content, passage.stems)
        similar = fuzz.partial_ratio(phrase.spelling, given) if len(phrase.spelling) > 3 else 0
        likeness = 0.55 * shared + 0.4 * (similar / 100) ** 2
        own = passage.stems - FUNCTION_WORDS
        if phrase.is_formula:
            rule = Rule.EXPRESSION
        elif own and own < phrase.content:
            rule = Rule.PART_OF_KEY
        elif shared == 1:
            rule = Rule.ALL_WORDS_SHARED
        elif similar >= NEAR_SPELLING:
            rule = Rule.NEAR_MISS
        elif shared:
            rule = Rule.SOME_WORDS_SHARED
        else:
            rule = Rule.NO_WORDS_SHARED if len(passage.words) <= SHORT_REPLY else Rule.NO_WORDS_IN_LONG_REPLY
        return Judgement(rule, likeness=likeness)
