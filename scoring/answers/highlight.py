"""This module chooses what to highlight on a review card. Nothing here decides an outcome."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Literal

import regex  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel, Levenshtein

from scoring.answers.comparer import Comparer
from scoring.answers.field import FieldScorer
from scoring.answers.types import comparers_for
from scoring.answers.types.number import is_year
from scoring.grid import FieldType, Grid
from scoring.item import NO_REFERENCE, Item
from scoring.outcome import Span
from scoring.text.words import has_digit
from scoring.values.number import Form, Number
from scoring.values.passage import Passage

Role = Literal["key", "answer"]

_SHORT_VALUE = 40
_MOST_SLIPS = 2
_LONGEST_ANSWER = 300
_MOST_UNITS = 2000
"""At most this many words are compared. The rest are left unmarked."""
# This goes by grapheme, so that no combining mark is parted from its letter.
_WORD = regex.compile(r"(?:(?![\s,.;:!?()\"](?![\p{M}\u200d]))\X)+(?:(?<=\d)[.,:]\d+)*")
_GRAPHEME = regex.compile(r"\X")
_DECIMALS = re.compile(r"\d[.,]\d\d?(?!\d)")
# A piece of a phone number, a date or a time.
_JOINED = re.compile(r"\d[-/:]\d")
_FEW = 100
_KEPT = 16
"""This many scanned texts are cached, since the cards of a sheet mark the same few for each field."""
_passage = lru_cache(maxsize=_KEPT)(Passage)
_FIGURE = re.compile(r"\d+(?:[., ]\d+)*")


def reference_mentions(grid: Grid, item: Item, field: str, reply: str) -> list[Span]:
    """Return the spans where the reply states or nearly states the reference."""
    scorer = _field_scorer(grid, item, field)
    return _mentions(scorer.comparers, _passage(reply, scorer.setting.locale))


def source_matches(grid: Grid, item: Item, field: str, answer: str) -> list[tuple[Span, Role]]:
    """Return the spans where the source states the reference or the answer, in order.

    The role "key" marks the reference, and a span that states both.
    """
    scorer = _field_scorer(grid, item, field)
    source = scorer.setting.question.source
    if source is None:
        return []
    references = _mentions(scorer.comparers, source)
    taken = {at for span in references for at in range(*span)}
    answers = _mentions(_answer_comparers(scorer, answer.strip().strip('"')), source)
    matches: list[tuple[Span, Role]] = [(span, "key") for span in references]
    apart = [span for span in answers if taken.isdisjoint(range(*span))]
    # Of an answer that is the reference, only what the reference's marks passed over would be left.
    if len(apart) == len(answers) or len(Passage(answer, scorer.setting.locale).numbers) != 1:
        matches += [(span, "answer") for span in apart]
    return sorted(matches)


def _field_scorer(grid: Grid, item: Item, field: str) -> FieldScorer:
    return FieldScorer(grid, item, field, item.references(grid).get(field, NO_REFERENCE))


def _answer_comparers(scorer: FieldScorer, answer: str) -> list[Comparer]:
    """Return comparers that take the answer, or the values in it, as their reference."""
    if not answer or len(answer) > _LONGEST_ANSWER:
        return []
    passage = Passage(answer, scorer.setting.locale)
    kind = scorer.comparers[0].type if scorer.comparers else None
    if kind not in (None, FieldType.NUMBER, FieldType.AMOUNT, FieldType.DATE):
        return comparers_for([answer], scorer.setting)
    dates = passage.dates if kind in (None, FieldType.DATE) else []
    values = [passage.text[value.start : value.end] for value in dates or _offered_numbers(scorer, passage)]
    if kind is None and len(values) != 1:
        values = [answer]
    return comparers_for(values, scorer.setting) if values else []


def _offered_numbers(scorer: FieldScorer, answer: Passage) -> list[Number]:
    """Return the numbers that the answer offers, without dates or those from the question.

    Small whole numbers are left out too if there are others.
    """
    if len(answer.words) == 1:
        return answer.numbers
    wants_year = any(
        is_year(number)
        for comparer in scorer.comparers
        for reference in comparer.references
        for number in Passage(reference, answer.locale).numbers
    )
    offered = [
        number
        for number in answer.numbers
        if number.form is not Form.LABEL
        and number.value not in scorer.setting.question.values
        and (wants_year if is_year(number) else not answer.is_in_date(number))
    ]
    return [n for n in offered if n.step < 1 or abs(n.value) >= _FEW] or offered


def _mentions(comparers: Iterable[Comparer], passage: Passage) -> list[Span]:
    return _merged(
        passage.original(*span) for comparer in comparers for span in _meaningful_mentions(comparer, passage)
    )


def _meaningful_mentions(comparer: Comparer, passage: Passage) -> list[Span]:
    """Return the comparer's mentions, without digits that have the value only by chance."""
    text, spans = passage.text, comparer.mentions(passage)
    if comparer.type is FieldType.CHOICE:
        # Not the unit of `15 A`, nor part (c) of a question.
        return [
            s
            for s in spans
            if text[s.start].isupper() and not text[max(0, s.start - 2) : s.start].strip().isdigit()
        ]
    bare = {span for span in spans if text[span.start : span.end].strip("-(%)").isdigit()}
    # A count of 3, or 3%, is not the amount 3.00, where that is written out too.
    has_fuller_form = len(bare) < len(spans) and any(map(_DECIMALS.search, comparer.references))

    def is_chance(span: Span) -> bool:
        digits = text[span.start : span.end]
        padded = digits[0] == "0" and digits not in ("0", *comparer.references)
        return has_fuller_form or padded or bool(_JOINED.search(text, max(0, span.start - 2), span.end + 2))

    return [span for span in spans if span not in bare or not is_chance(span)]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def differences(answer: str, reference: str) -> tuple[list[Span], list[Span]]:
    """Return the spans of the answer and of the reference that the other lacks, ignoring case.

    Short, similar values are compared by character, and all others by word.
    """
    if _is_by_character(answer, reference):
        in_answer, in_reference = _unshared(answer, reference, _GRAPHEME)
        # More are characters that the two share by chance. A word that lacks a letter is marked whole.
        if max(len(in_answer), len(in_reference)) <= _MOST_SLIPS and (in_answer or has_digit(answer)):
            return in_answer, in_reference
    return _unshared(answer, reference, _WORD)


def _unshared(answer: str, reference: str, unit: regex.Pattern[str]) -> tuple[list[Span], list[Span]]:
    ours, theirs = _split(answer, unit), _split(reference, unit)
    # Digits are read by their place, so one that differs is replaced, and not matched further along.
    distance = Levenshtein if has_digit(answer) and unit is _GRAPHEME else Indel
    edits = distance.opcodes(_folded(answer, ours), _folded(reference, theirs))
    return (
        [
            Span(ours[e.src_start].start, ours[e.src_end - 1].end)
            for e in edits
            if e.tag in ("delete", "replace")
        ],
        [
            Span(theirs[e.dest_start].start, theirs[e.dest_end - 1].end)
            for e in edits
            if e.tag in ("insert", "replace")
        ],
    )


def _is_by_character(answer: str, reference: str) -> bool:
    """Return whether the two are short and alike enough for shared characters to mean something."""
    if max(len(answer), len(reference)) > _SHORT_VALUE:
        return False
    # Across a further word, `2016 18:03` would seem to hold 2018.
    pairs = []
    if len(answer.split()) == len(reference.split()) or not has_digit(answer):
        pairs.append((answer.casefold(), reference.casefold()))
    ours, theirs = _FIGURE.findall(answer), _FIGURE.findall(reference)
    if len(ours) == len(theirs) == 1:
        pairs.append((re.sub(r"\.0+$", "", ours[0]), re.sub(r"\.0+$", "", theirs[0])))
    return any(Indel.normalized_similarity(*pair) >= 0.6 for pair in pairs)


def _folded(text: str, units: list[Span]) -> list[str]:
    return [unicodedata.normalize("NFC", text[start:end]).casefold() for start, end in units]


def _split(text: str, unit: regex.Pattern[str]) -> list[Span]:
    return [Span(*match.span()) for match in islice(unit.finditer(text), _MOST_UNITS)]
