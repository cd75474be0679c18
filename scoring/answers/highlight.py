"""What to mark on a review card, so that a reviewer's eye finds it. Nothing here decides an outcome."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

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
_WORD = re.compile(r"[^\s,.;:!?()\"]+(?:[.,:]\d+)*")
_FIGURE = re.compile(r"\d+(?:[., ]\d+)*")
_JOINER = "\u200d"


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
    spans = (Span(*word.span()) for _, word in zip(range(_MOST_UNITS), _WORD.finditer(text), strict=False))
    # A mark that follows punctuation belongs to it.
    return [Span(start - (start > 0 and _extends(text, start)), end) for start, end in spans]


def _graphemes(text: str) -> list[Span]:
    spans: list[Span] = []
    for at in range(len(text)):
        ends_flag = spans and at - spans[-1].start == 1 and all(map(_is_flag_letter, text[at - 1 : at + 1]))
        if spans and (ends_flag or _extends(text, at)):
            spans[-1] = Span(spans[-1].start, at + 1)
        else:
            spans.append(Span(at, at + 1))
    return spans


def _extends(text: str, at: int) -> bool:
    """Whether this character is drawn as one with the one before."""
    character = text[at]
    return (
        unicodedata.category(character).startswith("M")
        or _JOINER in text[at - 1 : at + 1]
        or "\U0001f3fb" <= character <= "\U0001f3ff"  # Skin tones.
        or "\U000e0020" <= character <= "\U000e007f"  # The tags of regional flags.
        or "\u1160" <= character <= "\u11ff"  # Hangul vowels and finals.
        or character in "ﾞﾟ"
    )


def _is_flag_letter(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"
