"""The review card."""

import dataclasses
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar, cast

from review_app.board.board import Case
from review_app.review.cards.excerpts import LineItem, closing_words, option_text, sentence_of
from review_app.review.cards.formulas import Node, typeset
from review_app.review.cards.likeness import in_showing_order, shared_words
from review_app.review.cards.marked_text import Piece, marked
from review_app.review.cards.pages import Document, describe
from review_app.review.sheets import answer_group, section_of
from scoring import (
    NO_REFERENCE,
    PLAIN_FIELD,
    Grid,
    Item,
    ItemScorer,
    Span,
    differences,
    key_mentions,
    source_matches,
)
from scoring.fidelity import FigureScorer
from scoring.graded import Asks

_LONGEST_ANSWER = 600
_LONGEST_COMPARED = 200
_LOG = logging.getLogger(__name__)
_Scorer = TypeVar("_Scorer")

KeyKind = Literal["given", "not-stated", "none"]


@dataclass(frozen=True)
class Card:
    case: str
    basis: str
    item: str
    field: str
    question: str | None
    asks: Asks = "answer"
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
    section: str = ""
    """The heading of its row on a sheet."""
    group: str | None = None
    """Shared by the rows of a sheet that give the same answer."""
    sentence: list[Piece] = dataclasses.field(default_factory=list)
    """The sentence that the answer came from, or the end of a reply that has to be read."""
    reference_option: str | None = None
    answer_option: str | None = None
    """The text of the option that a letter chooses."""
    line_item: LineItem | None = None
    formulas: dict[str, Node] = dataclasses.field(default_factory=dict)
    """MathML for the LaTeX on the card, by its raw text."""


def card_of(case: Case, grid: Grid, folder: Path, *, notice: str | None = None, whole: bool = False) -> Card:
    """With `whole`, a long reply or source is not cut down to what surrounds its marks."""
    section = section_of(grid, case.field)
    card = Card(
        case.id,
        case.basis,
        case.item.id,
        case.field,
        case.item.question,
        case.asks,
        notice=notice,
        section=section,
        group=answer_group(grid, section, case.answer),
    )
    try:
        return _with_formulas(_with_marks(card, case, grid, folder, whole))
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


def _with_formulas(card: Card) -> Card:
    def plain(pieces: list[Piece]) -> str:
        return "".join(text for text, _ in pieces)

    values = [*map(plain, (card.answer, *card.references)), card.reference_option, card.answer_option]
    return replace(card, formulas=typeset((card.question or "", plain(card.reply)), filter(None, values)))


def _kind_of_key(case: Case) -> KeyKind:
    return "none" if case.reference is NO_REFERENCE else "not-stated" if case.reference is None else "given"


def _with_marks(card: Card, case: Case, grid: Grid, folder: Path, whole: bool) -> Card:
    item = case.item
    if card.asks == "answer":
        card = _answer_card(card, case, grid, whole)
    elif card.asks == "reading":
        card = replace(card, reply=marked(case.reply), source=marked(item.context or "", whole=whole))
    else:
        card = _figure_card(card, case, grid, whole)
    if item.document is None:
        return card

    def find(page_text: str) -> list[tuple[Span, str]]:
        on_page = item.model_copy(update={"context": page_text})
        return _source_marks(case, grid, on_page) if card.asks == "answer" else []

    return replace(card, document=describe(folder, item.document, find))


def _answer_card(card: Card, case: Case, grid: Grid, whole: bool) -> Card:
    mentions = _key_marks(case, grid, case.reply)
    found = [] if case.start is None or case.end is None else [(Span(case.start, case.end), "answer")]
    answer = case.answer if len(case.answer) <= _LONGEST_ANSWER else ""
    is_all_of_reply = case.answer.strip() == case.reply.strip()
    references = _references(case)
    nearest = references[0] if references else ""
    option = option_text(case.item.question, nearest)
    # Letters and formulas are not told apart by their characters.
    spelled_out = not option and "\\" not in answer + nearest
    if nearest and found and spelled_out and 0 < len(answer) <= min(_LONGEST_COMPARED, 3 * len(nearest) + 12):
        in_answer, in_reference = (
            [(span, "differs") for span in spans] for spans in differences(answer, nearest)
        )
    else:
        in_answer, in_reference = _key_marks(case, grid, answer), []
    # A cell has its row for a sentence, and a member of an object its name.
    rows = _scorer(ItemScorer, grid, case.item).aligned(case.field, case.reply) if "[" in case.field else None
    in_prose = found and not rows and (case.field == PLAIN_FIELD or "{" not in case.reply)
    sentence = sentence_of(case.reply, found[0][0]) if answer and in_prose else []
    return replace(
        card,
        sentence=sentence if answer else closing_words(case.reply),
        line_item=rows and LineItem.of(rows),
        reference_option=option,
        answer_option=option_text(case.item.question, answer),
        key=_kind_of_key(case),
        references=[marked(text, () if place else in_reference) for place, text in enumerate(references)],
        answer=marked(answer, in_answer),
        reply=marked(
            case.reply, mentions if is_all_of_reply or not answer else found + mentions, whole=whole
        ),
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
        if case.reference is NO_REFERENCE or case.reference is None
        else in_showing_order(case.reference, case.answer or case.reply)
    )


def _source_marks(case: Case, grid: Grid, item: Item) -> list[tuple[Span, str]]:
    if not item.context:
        return []
    marks: list[tuple[Span, str]] = list(source_matches(grid, item, case.field, case.answer))
    return marks if any(name == "key" for _, name in marks) else marks + _near_marks(case, item.context)


def _figure_card(card: Card, case: Case, grid: Grid, whole: bool) -> Card:
    figure = Span(case.start or 0, case.end or 0)
    evidence = _scorer(FigureScorer, grid, case.item).evidence(case.reply, *figure)
    opening = evidence.sentence.start
    candidates = [(span, "near" if place else "key") for place, span in enumerate(evidence.candidates)]
    return replace(
        card,
        answer=marked(
            case.reply[opening : evidence.sentence.end],
            [(Span(figure.start - opening, figure.end - opening), "answer")],
        ),
        reply=marked(case.reply, [(figure, "answer")], whole=whole),
        source=marked(case.item.context or "", candidates, whole=whole),
        working=evidence.working,
    )


def _scorer(kind: Callable[[Grid, Item], _Scorer], grid: Grid, item: Item) -> _Scorer:
    """Kept, since indexing a long source or matching many rows takes longer than a reviewer should wait."""
    return cast(_Scorer, _kept(kind, grid.model_dump_json(), item.model_dump_json(exclude_unset=True)))


@lru_cache(maxsize=32)
def _kept(kind: Callable[[Grid, Item], object], grid: str, item: str) -> object:
    return kind(Grid.model_validate_json(grid), Item.model_validate_json(item))
