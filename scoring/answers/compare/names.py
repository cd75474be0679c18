"""Whether the words next to a mention of the key make it the name of something else."""

import re

from scoring.answers.compare.phrases import Mention
from scoring.answers.compare.question import Question
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import month_names, word_set
from scoring.text.words import FUNCTION_WORDS, Word
from scoring.values.passage import Passage

_TITLES = listed(ANY_LANGUAGE.titles)
_ERAS_AND_LEGAL_FORMS = listed(ANY_LANGUAGE.name_suffixes)
_QUALIFIES_A_PLACE = listed(ANY_LANGUAGE.place_prefixes)
_PLAIN_WORDS = FUNCTION_WORDS | word_set(
    "called named known definitely clearly indeed yes answer i think all through into during"
)
_RELATED_BEFORE = (
    r"(?-i:\b(?:(?P<noun>@relatives|opposite|north|south|east|west) (?:of|to)|@beside) (?:the )?\Z)"
)
_RELATED_AFTER = r"(?-i:'s? (?P<noun>@relatives)\b|-(?:on|upon|by)-)"
_HEAD_OF_NAME = re.compile(r"(?<!\w)[A-Z]\w+ of \Z")
_BARE_ANSWER = 3
"""Words beside the key. Up to this many make a name or a phrase, rather than a sentence."""


def is_extended(passage: Passage, mention: Mention, question: Question) -> bool:
    """True for "North Ridge Annex" and "the brother of Mara Quill", but not for "Dr Mara Quill"."""
    text, words, asked = passage.text, passage.words, question.passage.stems
    first, last = words[mention.first], words[mention.last - 1]
    bare = len(words) - (mention.last - mention.first) <= _BARE_ANSWER
    related = passage.speech[_RELATED_BEFORE].search(
        text, max(0, first.start - 25), first.start
    ) or passage.speech[_RELATED_AFTER].match(text, last.end)
    if related and related["noun"] not in asked:
        return True
    if bare and _HEAD_OF_NAME.search(text, 0, first.start) and words[mention.first - 2].stem not in asked:
        return True
    if mention.first and _joins(passage, before := words[mention.first - 1], first, asked, bare):
        is_given_name = question.asks("@asks_person") and len(mention.phrase.terms) == 1
        # "Scottish geologist" is no name, and the capital is the adjective's own.
        is_ordinary = not bare and text[first.start].islower() and text[before.start : first.start].istitle()
        is_given_name = (
            is_given_name and text[first.start].isupper() and before.folded not in _QUALIFIES_A_PLACE
        )
        if not (before.folded in _TITLES or is_ordinary or is_given_name):
            return True
    if mention.last == len(words) or not _joins(passage, after := words[mention.last], last, asked, bare):
        return False
    return not (after.folded in _ERAS_AND_LEGAL_FORMS or _is_day_or_footnote(passage, last, after, bare))


def _joins(passage: Passage, neighbour: Word, edge: Word, asked: frozenset[str], bare: bool) -> bool:
    is_frame = passage.speech["@stating"].fullmatch(neighbour.folded)
    if neighbour.folded in _PLAIN_WORDS or neighbour.stem in asked or is_frame:
        return False
    gap = passage.text[min(neighbour.end, edge.end) : max(neighbour.start, edge.start)]
    if gap != " ":
        return gap in ("-", "")
    return bare or passage.text[neighbour.start].isupper() or neighbour.stem.isdigit()


def _is_day_or_footnote(passage: Passage, last: Word, after: Word, bare: bool) -> bool:
    """As in "December 7", and in "…built by Halden2." from a model that cites its sources."""
    if not after.stem.isdigit():
        return False
    is_glued = last.end == after.start and passage.text[last.end - 1].islower()
    is_footnote = not bare and is_glued
    return is_footnote or last.folded in month_names(passage.locale)
