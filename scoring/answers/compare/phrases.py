"""A key made of words: where a text states it, and how near a text comes."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process

from scoring.outcome import Span
from scoring.text.locales import word_set
from scoring.text.words import ARTICLES, FUNCTION_WORDS, Word
from scoring.values.passage import Passage

NEAR_SPELLING = 85
_NEAR_WORD = 80
_SHORTEST_FUZZY = 4
_LONGEST_FUZZY = 200
"""Characters of a key that near matching looks at, which keeps its time linear in the reply."""
_LINKS = word_set("the and of in at s")
_MODES = word_set("major minor sharp flat dur moll")
_MOST_SKIPPED = 2
_TRIMMINGS = re.compile(
    r"\A(?:in|on|at|from|during|by|within|to) (?=\w{3})|(?<=[^\W\d]{3}) \([^()]{3,60}\)(?= |\Z)"
    r"|, (?:who|which|where) .*"
)
_EITHER = re.compile(r",? or ")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_SURE_FORMULA = re.compile(r"[=^\\√×·<>]| [-+*/] \d|\A-[^\d ]")
_FORMULA = re.compile(
    r"[=^\\√*×·<>_]|[\w)] ?\+ ?[\w(]|(?<![A-Za-z])[a-z\d)] ?[-/] ?[a-z(](?![A-Za-z])|\A-[^\d ]"
    r"|[\d)] ?/ ?[\d(]|\A[(\[].*,.*[)\]]\Z"
)


class Phrase:
    def __init__(self, reference: str, locale: str | None, loose: bool) -> None:
        """`loose` sets aside accents, plurals and a leading article."""
        passage = Passage(reference.strip(), locale)
        self.text = passage.text
        self.words = passage.words
        self.terms = terms(self.words, loose)
        self.skeleton = tuple(term for term in self.terms if term not in _LINKS)
        self.is_formula = _is_formula(self.text[: 10 * _LONGEST_FUZZY])

    @cached_property
    def content(self) -> frozenset[str]:
        stems = frozenset(word.stem for word in self.words)
        return stems - FUNCTION_WORDS or stems

    @cached_property
    def spelling(self) -> str:
        return spelling(self.words)[:_LONGEST_FUZZY]


def _is_formula(text: str) -> bool:
    """The slash in "12 Mill Lane 7/4, Halden" divides nothing."""
    if not _FORMULA.search(text):
        return False
    return len(_LONG_WORD.findall(text)) < 2 or bool(_SURE_FORMULA.search(text))


def shorter_forms(reference: str) -> list[str]:
    """A free answer without its opening preposition and its asides, and each side of its "or"."""
    core = _TRIMMINGS.sub("", reference)
    sides = _EITHER.split(core)
    # In "To Be or Not to Be" and "Trick or Treat" the "or" is part of a name; capitals set it apart.
    return [core, *sides] if len(sides) == 2 and any(side.isupper() for side in sides) else [core]


def terms(words: Sequence[Word], loose: bool) -> tuple[str, ...]:
    if not loose:
        return tuple(word.folded for word in words)
    skipped = len(words) > 1 and words[0].stem in ARTICLES and len(words[1].stem) > 1
    # The A of "A minor" or "A dur" is no article.
    skipped = skipped and not (len(words) == 2 and words[0].stem == "a" and words[1].stem in _MODES)
    return tuple(word.stem for word in words[skipped:])


def spelling(words: Sequence[Word]) -> str:
    return " ".join(word.stem for word in words)


class Mention(NamedTuple):
    phrase: Phrase
    first: int
    last: int
    """Indexes of words; `last` is the one after the mention."""

    def span_in(self, passage: Passage) -> Span:
        return Span(passage.words[self.first].start, passage.words[self.last - 1].end)


def mentions_of(phrases: Sequence[Phrase], words: Sequence[Word], loose: bool) -> Iterator[Mention]:
    """Each place where a phrase stands word for word, the longest first."""
    by_first_term: dict[str, list[Phrase]] = {}
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.terms)):
        if phrase.terms:
            by_first_term.setdefault(phrase.terms[0], []).append(phrase)
    given = tuple(word.stem if loose else word.folded for word in words)
    at = 0
    while at < len(given):
        ends = ((phrase, _end_of(phrase, given, at, loose)) for phrase in by_first_term.get(given[at], ()))
        mention = next((Mention(phrase, at, end) for phrase, end in ends if end), None)
        if mention:
            yield mention
        at = mention.last if mention else at + 1


def _end_of(phrase: Phrase, given: tuple[str, ...], at: int, loose: bool) -> int | None:
    """Where the phrase ends, if it starts at `at`. `loose` lets linking words and initials come and go."""
    if given[at : at + len(phrase.terms)] == phrase.terms:
        return at + len(phrase.terms)
    if not loose or len(phrase.skeleton) < 2:
        return None
    for term in phrase.skeleton:
        skipped = 0
        while (
            at < len(given)
            and given[at] != term
            and skipped < _MOST_SKIPPED
            and _is_filler(given[at], phrase)
        ):
            at, skipped = at + 1, skipped + 1
        if at == len(given) or given[at] != term:
            return None
        at += 1
    return at


def _is_filler(term: str, phrase: Phrase) -> bool:
    is_initial = len(term) == 1 and term.isascii() and term.isalpha() and phrase.text.istitle()
    return term in _LINKS or is_initial


def share_of_words(wanted: frozenset[str], given: frozenset[str]) -> float:
    """The share of `wanted` that `given` has, allowing for a slip of spelling."""
    missing = [word for word in wanted - given if len(word) > _SHORTEST_FUZZY and word.isalpha()]
    nearly = sum(
        bool(process.extractOne(word, given, scorer=fuzz.ratio, score_cutoff=_NEAR_WORD))
        for word in missing[:30]
    )
    return (len(wanted & given) + nearly) / len(wanted) if wanted else 0.0


def near_mention(phrase: Phrase, passage: Passage) -> Span | None:
    """The whole words that come nearest to the phrase, if they come near."""
    needle = phrase.text[:_LONGEST_FUZZY].lower()
    # Lower case can be longer, which would shift every position after it.
    text = passage.text.replace("İ", "I").lower()
    if len(needle) < _SHORTEST_FUZZY or 2 * len(text) < len(needle):
        return None
    found = fuzz.partial_ratio_alignment(needle, text, score_cutoff=_NEAR_WORD)
    if not found:
        return None
    inside = [word for word in passage.words if word.start < found.dest_end and word.end > found.dest_start]
    return Span(inside[0].start, inside[-1].end) if inside else None
