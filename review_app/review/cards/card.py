"""The review card."""

import dataclasses
import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from review_app.board.board import Case
from review_app.review.cards.likeness import in_showing_order, shared_words
from review_app.review.cards.marked_text import Piece, marked
from review_app.review.cards.pages import Document, describe
from scoring import NO_KEY, Grid, Item, Span, differences, key_mentions, source_matches
from scoring.fidelity import FigureScorer
from scoring.graded import READING
from scoring.grader import grader_of

_LONGEST_ANSWER = 600
_LONGEST_COMPARED = 200
_LOG = logging.getLogger(__name__)

KeyKind = Literal["given", "not-stated", "none"]


@dataclass(frozen=True)
class Card:
    case: str
    basis: str
    item: str
    field: str
    question: str | None
    asks: Literal["answer", "figure", "reading"] = "answer"
    key: KeyKind = "none"
    references: list[list[Piece]] = dataclasses.field(default_factory=list)
    """The one that the answer nearly gives comes first, or else the owner's first."""
    answer: list[Piece] = dataclasses.field(default_factory=list)
    """Empty where the reply has to be read for it."""
    reply: list[Piece] = dataclasses.field(default_factory=list)
    source: list[Piece] = dataclasses.field(default_factory=list)
    working: str | None = None
    document: Document | None = None
    notice: str | None = None


def card_of(case: Case, grid: Grid, folder: Path, *, notice: str | None = None, whole: bool = False) -> Card:
    """With `whole`, a long reply or source is not cut down to what surrounds its marks."""
    card = Card(case.id, case.basis, case.item.id, case.field, case.item.question, notice=notice)
    try:
        return _with_marks(card, case, grid, folder, whole)
    except Exception:
        # Marks are an aid. A text that trips them must not stop the queue for everyone.
        _LOG.exception("The case %s is shown without marks", case.id)
        return _without_marks(card, case, folder)


def _without_marks(card: Card, case: Case, folder: Path) -> Card:
    item = case.item
    return replace(
        card,
        key=_kind_of_key(case),
        references=[marked(text) for text in _references(case)],
        answer=marked(case.answer),
        reply=marked(case.reply),
        source=marked(item.context or ""),
        document=describe(folder, item.document, lambda _: []) if item.document else None,
    )


def _kind_of_key(case: Case) -> KeyKind:
    return "none" if case.key is NO_KEY else "not-stated" if case.key is None else "given"


def _with_marks(card: Card, case: Case, grid: Grid, folder: Path, whole: bool) -> Card:
    item = case.item
    if grader_of(grid).compares_with_references:
        card = _answer_card(card, case, grid, whole)
    elif case.field == READING:
        card = replace(
            card, asks="reading", reply=marked(case.reply), source=marked(item.context or "", whole=whole)
        )
    else:
        card = _figure_card(card, case, grid, whole)
    if item.document is None:
        return card

    def find(page_text: str) -> list[tuple[Span, str]]:
        return _source_marks(case, grid, item.model_copy(update={"context": page_text}))

    return replace(card, document=describe(folder, item.document, find))


def _answer_card(card: Card, case: Case, grid: Grid, whole: bool) -> Card:
    mentions = _key_marks(case, grid, case.reply)
    found = [] if case.start is None or case.end is None else [(Span(case.start, case.end), "answer")]
    answer = case.answer if len(case.answer) <= _LONGEST_ANSWER else ""
    is_all_of_reply = case.answer.strip() == case.reply.strip()
    references = _references(case)
    nearest = references[0] if references else ""
    if nearest and found and 0 < len(answer) <= min(_LONGEST_COMPARED, 3 * len(nearest) + 12):
        in_answer, in_reference = (
            [(span, "differs") for span in spans] for spans in differences(answer, nearest)
        )
    else:
        in_answer, in_reference = _key_marks(case, grid, answer), []
    return replace(
        card,
        key=_kind_of_key(case),
        references=[marked(text, () if place else in_reference) for place, text in enumerate(references)],
        answer=marked(answer, in_answer),
        reply=marked(case.reply, mentions if is_all_of_reply else found + mentions, whole=whole),
        source=marked(case.item.context or "", _source_marks(case, grid, case.item), whole=whole),
    )


def _key_marks(case: Case, grid: Grid, text: str) -> list[tuple[Span, str]]:
    return [(span, "key") for span in key_mentions(grid, case.item, case.field, text)] or _near_marks(
        case, text
    )


def _near_marks(case: Case, text: str) -> list[tuple[Span, str]]:
    return [(span, "near") for span in shared_words(text, _references(case)[:1], case.item.question)]


def _references(case: Case) -> list[str]:
    return (
        []
        if case.key is NO_KEY or case.key is None
        else in_showing_order(case.key, case.answer or case.reply)
    )


def _source_marks(case: Case, grid: Grid, item: Item) -> list[tuple[Span, str]]:
    if not grader_of(grid).compares_with_references or not item.context:
        return []
    marks: list[tuple[Span, str]] = list(source_matches(grid, item, case.field, case.answer))
    return marks if any(name == "key" for _, name in marks) else marks + _near_marks(case, item.context)


def _figure_card(card: Card, case: Case, grid: Grid, whole: bool) -> Card:
    figure = Span(case.start or 0, case.end or 0)
    evidence = _figure_scorer(grid.model_dump_json(), case.item.model_dump_json(exclude_unset=True)).evidence(
        case.reply, *figure
    )
    opening = evidence.sentence.start
    candidates = [(span, "near" if place else "key") for place, span in enumerate(evidence.candidates)]
    return replace(
        card,
        asks="figure",
        answer=marked(
            case.reply[opening : evidence.sentence.end],
            [(Span(figure.start - opening, figure.end - opening), "answer")],
        ),
        reply=marked(case.reply, [(figure, "answer")], whole=whole),
        source=marked(case.item.context or "", candidates, whole=whole),
        working=evidence.working,
    )


@lru_cache(maxsize=64)
def _figure_scorer(grid: str, item: str) -> FigureScorer:
    """Indexing a long source takes far longer than a reviewer should wait."""
    return FigureScorer(Grid.model_validate_json(grid), Item.model_validate_json(item))
