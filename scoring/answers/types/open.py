"""Free answers (`open`), which have many right wordings. None is ever wrong for its words alone."""

import re
from itertools import islice, pairwise

from rapidfuzz import fuzz

from scoring.answers.compare.comparer import Answer, Finding, best
from scoring.answers.compare.phrases import (
    NEAR_SPELLING,
    Mention,
    Phrase,
    mentions_of,
    share_of_words,
    spelling,
)
from scoring.answers.compare.qualifiers import is_overruled
from scoring.answers.compare.words import SHORT_REPLY, WordsComparer
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.text.words import FUNCTION_WORDS
from scoring.values.passage import Passage

_LIST_ENTRY = re.compile(r"[,;/\n]| and | & ")
_ENTRY_BEFORE = re.compile(r"(?:,| and| &) \Z")
_ENTRY_AFTER = re.compile(r",? (?:and|&) |, [A-Z]|\n\W*\w")
_ASKS_ORDER = re.compile(r"order|rank|sequence|respectively|from \w+ to|first|title|name of", re.IGNORECASE)
_OFFERS_GUESSES = re.compile(
    r"\b(?:candidates|possibilities|guesses|(?:could|might) be)\b.{0,30}:", re.IGNORECASE
)
_MOST_ENTRIES = 100
_ON_TOPIC = 0.2
_ECHO = 0.6
"""The share of the question's words that makes a sentence a direct answer to it."""


class OpenComparer(WordsComparer):
    type = FieldType.OPEN
    loose = True

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Finding:
        start, end = passage.words[mention.first].start, passage.words[mention.last - 1].end
        if is_overruled(passage, end):
            return Finding(Rule.QUALIFIED, likeness=Likeness.WEAKENED)
        if mention.phrase.content <= self.setting.question.passage.stems:
            return Finding(Rule.KEY_IN_PASSING, likeness=Likeness.WEAKENED)
        if self._is_one_of_several(passage, mention):
            return Finding(Rule.COMPETING_VALUES, likeness=Likeness.WEAKENED)
        if passage.sentence_at(start).start > 0:
            answered = self._is_answered_before(passage, start)
            return Finding(
                Rule.KEY_IN_PASSING if answered else Rule.KEY_IN_LATER_SENTENCE, likeness=Likeness.NEARLY
            )
        short = len(passage.words) <= SHORT_REPLY
        return Finding(Rule.KEY_IN_SHORT_REPLY if short else Rule.KEY_IN_LONG_REPLY, likeness=Likeness.STATED)

    def _is_one_of_several(self, passage: Passage, mention: Mention) -> bool:
        """A bare list of guesses. "Halden, Norway" only says where the key is."""
        if len(passage.words) > SHORT_REPLY:
            return False
        accepted = frozenset[str]().union(*(phrase.content for phrase in self._phrases))
        entries = [Passage(entry, None).stems - FUNCTION_WORDS for entry in _LIST_ENTRY.split(passage.text)]
        if not any(entry and entry <= accepted for entry in entries):
            return False
        known = accepted | self.setting.question.passage.stems
        foreign = [entry for entry in entries if entry and entry.isdisjoint(known)]
        return len(foreign) > (mention.first == 0 and " and " not in passage.text)

    def _is_answered_before(self, passage: Passage, start: int) -> bool:
        """Whether the first sentence already gives a direct answer, which is not the key."""
        question = self.setting.question
        first = passage.words_in(passage.sentence_at(0))
        if _OFFERS_GUESSES.search(passage.text, 0, min(start, passage.sentence_at(0).end)):
            return True
        names_another = any(
            passage.text[word.start].isupper() and word.stem not in question.passage.stems | {"i", "ai"}
            for word in first[len(first) > 2 :]
        )
        if not names_another or passage.text[: passage.sentence_at(0).end].rstrip().endswith(":"):
            return False
        echo = question.echo(first)
        own_echo = question.echo(passage.words_in(passage.sentence_at(start)))
        if echo == 1 and len(first) <= SHORT_REPLY:
            return True
        return (echo >= _ECHO or len(first) <= SHORT_REPLY // 2 or not question.text) and own_echo < _ON_TOPIC

    def _judge_likeness(self, passage: Passage, answer: Answer) -> Finding:
        if any(self._lists_all(passage, phrase) for phrase in self._phrases):
            return Finding(Rule.SAME_ENTRIES, likeness=Likeness.REARRANGED)
        given = spelling(passage.words)
        return best([self._against(phrase, passage, given) for phrase in self._phrases])

    def _lists_all(self, passage: Passage, phrase: Phrase) -> bool:
        """Whether the answer plainly gives each entry of a key such as "red, white and blue"."""
        entries = [
            Phrase(entry, passage.locale, True) for entry in _LIST_ENTRY.split(phrase.text) if entry.strip()
        ]
        is_list = len(entries) > 2 or (
            len(entries) == 2 and "," not in phrase.text and "/" not in phrase.text
        )
        if not is_list or phrase.is_formula or _ASKS_ORDER.search(self.setting.question.text):
            return False
        found: dict[Phrase, Mention] = {}
        for mention in islice(mentions_of(entries, passage.words, True), _MOST_ENTRIES):
            found.setdefault(mention.phrase, mention)
        if len(found) < len(entries):
            return False
        mentions = list(found.values())
        between = (
            word for one, other in pairwise(mentions) for word in passage.words[one.last : other.first]
        )
        if any(word.folded not in ("and", "the") and not word.folded.isdigit() for word in between):
            return False
        whole = Mention(phrase, mentions[0].first, mentions[-1].last)
        start, end = passage.words[whole.first].start, passage.words[whole.last - 1].end
        has_more = _ENTRY_BEFORE.search(passage.text, max(0, start - 6), start) or _ENTRY_AFTER.match(
            passage.text, end
        )
        return not has_more and self._objection(passage, whole) is None

    def _against(self, phrase: Phrase, passage: Passage, given: str) -> Finding:
        asked = self.setting.question.passage.stems
        shared = share_of_words(phrase.content - asked or phrase.content, passage.stems)
        similar = fuzz.partial_ratio(phrase.spelling, given) if len(phrase.spelling) > 3 else 0
        likeness = Likeness.SHARED_WORDS * shared + Likeness.SHARED_SPELLING * (similar / 100) ** 2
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
        return Finding(rule, likeness=likeness)
