"""Free answers (`open`), which have many right wordings. None is ever wrong for its words alone."""

import re
from itertools import islice, pairwise

from rapidfuzz import fuzz

from scoring.answers.compare.comparer import Answer, Claim, Finding, Sort, best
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
from scoring.text.speech import unknown_words
from scoring.text.words import FUNCTION_WORDS
from scoring.values.passage import Passage

_LIST_ENTRY = re.compile(r"[,;/\n、]| and | & ")
_ENTRY_BEFORE = r"(?:[,;、]| @conjunction| &) ?[\"']?\Z|\w\n\W*(?:\d+[.)] )?\Z"
_INTRODUCTION = (
    r"(?:\A\W*|\. )(?:@yes|@no|@explaining|@concluding|@contrast|\w+ly|sure|in|on|based)\b[^,]*, \Z"
)
# A clause of more than four words is no entry.
_ENTRY_AFTER = (
    r"[\"']?(?:,? (?:@conjunction|&|plus|as well as) | \((?:@conjunction|plus|also) "
    r"|[,;、] ?(?!@explaining\b)|\n\W*(?:\d+[.)] )?)"
    r"\"?(?:[\w'-]++ ?){1,4}?(?:[\]\".,;、\n(]| @conjunction |\Z)"
)
_BETWEEN_ENTRIES = r"(?:\W|\b(?:@conjunction|the|then)\b|\d+[.)]|\[\d+\])*"
_OFFERS_GUESSES = r"\b@offering_guesses\b.{0,30}:"
_BARE_LIST = 5
"""Words beside the key. Up to this many, any that follows and is not plain may be an entry."""
_MOST_ENTRIES = 100
_ON_TOPIC = 0.2
_ECHO = 0.6
"""The share of the question's words that makes a sentence a direct answer to it."""


class OpenComparer(WordsComparer):
    type = FieldType.OPEN
    loose = True

    def _judge_statement(self, passage: Passage, mention: Mention, answer: Answer) -> Finding:
        start, end = mention.span_in(passage)
        if is_overruled(passage, end):
            return Finding(Rule.QUALIFIED, likeness=Likeness.WEAKENED)
        if mention.phrase.content <= self.setting.question.passage.stems:
            return Finding(Rule.KEY_IN_PASSING, likeness=Likeness.WEAKENED)
        if self._is_one_of_several(passage, mention) or self._adds_entries(passage, mention):
            return Finding(Rule.COMPETING_VALUES, likeness=Likeness.WEAKENED)
        if passage.sentence_at(start).start > 0:
            answered = self._is_answered_before(passage, start)
            return Finding(
                Rule.KEY_IN_PASSING if answered else Rule.KEY_IN_LATER_SENTENCE, likeness=Likeness.NEARLY
            )
        short = len(passage.words) <= SHORT_REPLY
        return Finding(Rule.KEY_IN_SHORT_REPLY if short else Rule.KEY_IN_LONG_REPLY, likeness=Likeness.STATED)

    def _adds_entries(self, passage: Passage, mention: Mention) -> bool:
        """Whether the key is a list, and the answer's list is longer. "Halden, Norway" is no list."""
        key, speech, question = mention.phrase.text, passage.speech, self.setting.question
        is_joined = speech[r"\w @conjunction \w|、"].search(key)
        if not (is_joined or "," in key or ";" in key):
            return False
        is_list = key.islower() or key.count(",") > 1 or question.asks("@asks_several")
        start, end = mention.span_in(passage)
        before = passage.text[max(0, start - 40) : start]
        after = speech.without_harmless(passage.text[end : end + 60])
        leads = speech[_ENTRY_BEFORE].search(before) and not speech[_INTRODUCTION].search(before)
        follows = speech[_ENTRY_AFTER].match(after)
        if not (is_list or is_joined):
            # In "Elm Ford, Halden, Norway" the commas only narrow a place down.
            return bool((leads and not before.endswith(", ")) or (follows and not after.startswith(",")))
        is_bare = is_list and len(passage.words) - (mention.last - mention.first) <= _BARE_LIST
        return bool(leads or follows or (is_bare and unknown_words(after, question.roots)))

    def _is_one_of_several(self, passage: Passage, mention: Mention) -> bool:
        """A bare list of guesses. "Halden, Norway" only says where the key is."""
        if len(passage.words) > SHORT_REPLY:
            return False
        accepted = frozenset[str]().union(*(phrase.content for phrase in self._phrases))
        listed = _LIST_ENTRY.split(passage.speech.without_harmless(passage.text))
        entries = [Passage(entry, None).stems - FUNCTION_WORDS for entry in listed]
        if not any(entry and entry <= accepted for entry in entries):
            return False
        known = accepted | self.setting.question.passage.stems
        foreign = [entry for entry in entries if entry and entry.isdisjoint(known)]
        return len(foreign) > (mention.first == 0 and " and " not in passage.text)

    def _is_answered_before(self, passage: Passage, start: int) -> bool:
        """Whether the first sentence already gives a direct answer, which is not the key."""
        question = self.setting.question
        first = passage.words_in(passage.sentence_at(0))
        if passage.speech[_OFFERS_GUESSES].search(passage.text, 0, min(start, passage.sentence_at(0).end)):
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

    def _judge_likeness(self, passage: Passage) -> Finding:
        if listed := next(filter(None, (self._lists_all(passage, each) for each in self._phrases)), None):
            return Finding(Rule.SAME_ENTRIES, likeness=Likeness.REARRANGED, claims=(listed,))
        given = spelling(passage.words)
        return best([self._against(phrase, passage, given) for phrase in self._phrases])

    def _lists_all(self, passage: Passage, phrase: Phrase) -> Claim | None:
        """Where the answer plainly gives each entry of a key such as "red, white and blue"."""
        parts = [entry for entry in _LIST_ENTRY.split(phrase.text) if entry.strip()]
        question = self.setting.question
        is_pair = len(parts) == 2 and "/" not in phrase.text
        is_list = len(parts) > 2 or (is_pair and ("," not in phrase.text or question.asks("@asks_several")))
        if not is_list or phrase.is_formula:
            return None
        entries = [Phrase(entry, passage.locale, True) for entry in parts]
        found: dict[Phrase, Mention] = {}
        for mention in islice(mentions_of(entries, passage.words, True), _MOST_ENTRIES):
            found.setdefault(mention.phrase, mention)
        # Bare numbers are more often a point or a sequence than a set.
        is_ordered = question.asks("@asks_order") or not any(map(str.isalpha, phrase.text))
        if len(found) < len(entries) or (is_ordered and list(found) != entries):
            return None
        mentions, words = list(found.values()), passage.words
        gaps = (
            passage.text[words[one.last - 1].end : words[other.first].start]
            for one, other in pairwise(mentions)
        )
        if not all(map(passage.speech[_BETWEEN_ENTRIES].fullmatch, gaps)):
            return None
        whole = Mention(phrase, mentions[0].first, mentions[-1].last)
        if self._adds_entries(passage, whole) or self._objection(passage, whole):
            return None
        return Claim(passage, *whole.span_in(passage), Sort.NAME)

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
