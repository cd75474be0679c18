"""Free answers (`open`), which have many right wordings. None is ever wrong for its words alone."""

import re

from rapidfuzz import fuzz

from scoring.compare.base import Answer, Judgement, best
from scoring.compare.phrases import NEAR_SPELLING, Mention, Phrase, share_of_words, spelling
from scoring.compare.qualifiers import is_overruled
from scoring.compare.texts import SHORT_REPLY, WordsComparer
from scoring.grid import FieldType
from scoring.rules import Rule
from scoring.values.passage import Passage
from scoring.values.words import FUNCTION_WORDS

_LIST_ENTRY = re.compile(r"[,;/\n]| and | & ")
_ECHO = 0.6
"""The share of the question's words that makes a sentence a direct answer to it."""


class OpenComparer(WordsComparer):
    type = FieldType.OPEN
    loose = True

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Judgement:
        start, end = passage.words[mention.first].start, passage.words[mention.last - 1].end
        if is_overruled(passage, end):
            return Judgement(Rule.QUALIFIED, likeness=0.6)
        if mention.phrase.content <= self.setting.question.passage.stems:
            return Judgement(Rule.KEY_IN_PASSING, likeness=0.6)
        if self._is_one_of_several(passage, mention):
            return Judgement(Rule.COMPETING_VALUES, likeness=0.6)
        if passage.sentence_at(start).start > 0:
            answered = self._is_answered_before(passage, start)
            return Judgement(Rule.KEY_IN_PASSING if answered else Rule.KEY_IN_LATER_SENTENCE, likeness=0.8)
        short = len(passage.words) <= SHORT_REPLY
        return Judgement(Rule.KEY_IN_SHORT_REPLY if short else Rule.KEY_IN_LONG_REPLY, likeness=0.95)

    def _is_one_of_several(self, passage: Passage, mention: Mention) -> bool:
        """A bare list of guesses. "Halden, Norway" only says where the key is."""
        if len(passage.words) > SHORT_REPLY or any(word.folded in ("is", "was") for word in passage.words):
            return False
        accepted = frozenset[str]().union(*(phrase.content for phrase in self._phrases))
        entries = (Passage(entry, None).stems - FUNCTION_WORDS for entry in _LIST_ENTRY.split(passage.text))
        foreign = [entry for entry in entries if entry and entry.isdisjoint(accepted)]
        return len(foreign) > (mention.first == 0 or " and " not in passage.text)

    def _is_answered_before(self, passage: Passage, start: int) -> bool:
        """Whether the first sentence already gives a direct answer, which is not the key."""
        question = self.setting.question
        first = passage.words_in(passage.sentence_at(0))
        names_another = any(
            passage.text[word.start].isupper() and word.stem not in question.passage.stems | {"i", "ai"}
            for word in first[len(first) > 2 :]
        )
        if not names_another or passage.text[: passage.sentence_at(0).end].rstrip().endswith(":"):
            return False
        echo = question.echo(first)
        own_echo = question.echo(passage.words_in(passage.sentence_at(start)))
        return (echo >= _ECHO or len(first) <= SHORT_REPLY // 2 or not question.text) and echo >= own_echo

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
