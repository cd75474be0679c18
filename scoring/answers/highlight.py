"""What to mark on a review card, so that a reviewer's eye finds it. Nothing here decides an outcome."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import Literal

import regex  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel, Levenshtein

from scoring.answers.compare.comparer import Comparer
from scoring.answers.field import FieldScorer
from scoring.answers.types import comparers_for
from scoring.grid import Grid
from scoring.item import NO_KEY, Item
from scoring.outcome import Span
from scoring.values.passage import Passage

Role = Literal["key", "answer"]

_SHORT_VALUE = 40
_LONGEST_ANSWER = 300
_MOST_UNITS = 2000
"""Words compared at most. What lies beyond is left unmarked."""
# By what is drawn as one character, so that no mark is parted from its letter.
_WORD = regex.compile(r"(?:(?![\s,.;:!?()\"](?![\p{M}\u200d]))\X)+(?:[.,:]\d+)*")
_FIGURE = re.compile(r"\d+(?:[., ]\d+)*")


def key_mentions(grid: Grid, item: Item, field: str, reply: str) -> list[Span]:
    """Where the reply states or nearly states the key."""
    scorer = _field_scorer(grid, item, field)
    return _mentions(scorer.comparers, Passage(reply, scorer.setting.locale))


def source_matches(grid: Grid, item: Item, field: str, answer: str) -> list[tuple[Span, Role]]:
    """Where the item's source states the key or the answer, in order. Where it states both, "key"."""
    scorer = _field_scorer(grid, item, field)
    source = scorer.setting.question.source
    if source is None:
        return []
    keys = _mentions(scorer.comparers, source)
    taken = {at for span in keys for at in range(*span)}
    answers = _mentions(_answer_comparers(scorer, answer.strip().strip('"')), source)
    matches: list[tuple[Span, Role]] = [(span, "key") for span in keys]
    matches += [(span, "answer") for span in answers if taken.isdisjoint(range(*span))]
    return sorted(matches)


def _field_scorer(grid: Grid, item: Item, field: str) -> FieldScorer:
    return FieldScorer(grid, item, field, item.keys(grid).get(field, NO_KEY), {})


def _answer_comparers(scorer: FieldScorer, answer: str) -> list[Comparer]:
    """Comparers that take the answer, or the values in it, for their key."""
    if not answer or len(answer) > _LONGEST_ANSWER:
        return []
    passage = Passage(answer, scorer.setting.locale)
    values = [passage.text[value.start : value.end] for value in passage.dates or passage.numbers]
    is_figure = scorer.comparers[0].checks_source if scorer.comparers else len(values) == 1
    return comparers_for([answer, *values] if is_figure else [answer], scorer.setting)


def _mentions(comparers: Iterable[Comparer], passage: Passage) -> list[Span]:
    return _merged(passage.original(*span) for comparer in comparers for span in comparer.mentions(passage))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def differences(answer: str, reference: str) -> tuple[list[Span], list[Span]]:
    """The parts of each that the other lacks, case aside: by character for short values, else by word."""
    split = _graphemes if _is_by_character(answer, reference) else _words
    ours, theirs = split(answer), split(reference)
    # Digits are read by their place, so one that differs is replaced, and not matched further along.
    distance = Levenshtein if _has_digit(answer) and split is _graphemes else Indel
    edits = distance.opcodes(_folded(answer, ours), _folded(reference, theirs))
    return (
        [_covering(ours[e.src_start : e.src_end]) for e in edits if e.tag in ("delete", "replace")],
        [_covering(theirs[e.dest_start : e.dest_end]) for e in edits if e.tag in ("insert", "replace")],
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_by_character(answer: str, reference: str) -> bool:
    """Letters that two unrelated words happen to share are only noise."""
    if max(len(answer), len(reference)) > _SHORT_VALUE:
        return False
    pairs = [(answer.casefold(), reference.casefold())]
    ours, theirs = _FIGURE.findall(answer), _FIGURE.findall(reference)
    if len(ours) == len(theirs) == 1:
        pairs.append((ours[0], theirs[0]))
    return any(Indel.normalized_similarity(*pair) >= 0.6 for pair in pairs)


def _folded(text: str, units: list[Span]) -> list[str]:
    return [unicodedata.normalize("NFC", text[start:end]).casefold() for start, end in units]


def _covering(units: list[Span]) -> Span:
    return Span(units[0].start, units[-1].end)


def _words(text: str) -> list[Span]:
    return [Span(*word.span()) for word in islice(_WORD.finditer(text), _MOST_UNITS)]


def _graphemes(text: str) -> list[Span]:
    return [Span(*drawn.span()) for drawn in regex.finditer(r"\X", text)]
