"""The review card: the evidence on one case, with marks that guide the reviewer's eye."""

import dataclasses
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar, cast

from review_app.board.board import Case
from review_app.board.snapshot import Snapshot
from review_app.review.cards.excerpts import LineItem, closing_words, option_text, sentence_of
from review_app.review.cards.formulas import Node, typeset
from review_app.review.cards.likeness import in_showing_order, shared_words
from review_app.review.cards.markdown import Element, formatted
from review_app.review.cards.marked_text import Mark, Piece, marked
from review_app.review.cards.pages import Document, DocumentUnavailable, describe, page_image
from review_app.review.sheets import answer_group, section_of
from scoring import NO_REFERENCE, PLAIN_FIELD, Grid, Item, ItemScorer, Span
from scoring.answers.highlight import differences, reference_mentions, source_matches
from scoring.fidelity.scorer import FigureScorer
from scoring.graded import Asks
from scoring.item import Turn

_LONGEST_ANSWER = 600
_LONGEST_COMPARED = 200
_LOG = logging.getLogger(__name__)
_Scorer = TypeVar("_Scorer")


@dataclass(frozen=True)
class Card:
    """What the review page shows of one case. It names neither the model nor the scorer's outcome."""

    case: str
    basis: str
    item: str
    field: str
    question: str | None
    asks: Asks = "answer"
    key: Literal["given", "not-stated", "none"] = "none"
    """Whether there is a reference, the right answer is that none is stated, or there is no reference."""
    references: list[list[Piece]] = dataclasses.field(default_factory=list)
    """The one that the answer nearly gives comes first, or else the owner's first."""
    answer: list[Piece] = dataclasses.field(default_factory=list)
    """Empty where the reply has to be read for it."""
    reply: list[Piece] = dataclasses.field(default_factory=list)
    source: list[Piece] = dataclasses.field(default_factory=list)
    working: str | None = None
    """How a figure could follow from the source's figures."""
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
    sheet: str = ""
    """Shared by the cards of one item, or of one reply's criteria."""
    criterion: str | None = None
    turns: list[Turn] = dataclasses.field(default_factory=list)
    """The conversation before the reply, if there is more of it than the question."""
    markdown: list[Element | Piece] = dataclasses.field(default_factory=list)
    """The reply with its lists, tables and code laid out, if it has any."""


def card_of(case: Case, grid: Grid, folder: Path, *, notice: str | None, whole: bool) -> Card:
    """Return the card of a case.

    Args:
        folder: The benchmark's folder, which holds the documents.
        notice: A sentence to show on the card.
        whole: True to keep all of a long reply or source, and not only what surrounds its marks.
    """
    item, section = case.item, section_of(case.field, case.asks)
    card = Card(
        case.id,
        case.basis,
        item.id,
        case.field,
        item.question,
        case.asks,
        answer=marked(case.answer) if case.asks in ("answer", "figure") else [],
        reply=marked(case.reply),
        source=marked(item.context or "", whole=whole),
        document=describe(folder, item.document) if item.document else None,
        notice=notice,
        section=section,
        group=None if case.criterion else answer_group(grid, section, case.answer),
        sheet=f"{case.sheet}:{item.id}",
        criterion=case.criterion,
        turns=item.messages or [],
    )
    references = []
    if case.asks == "answer" and case.reference is not NO_REFERENCE:
        references = in_showing_order(case.reference or (), case.answer or case.reply)
        card = replace(
            card,
            key="not-stated" if case.reference is None else "given",
            references=list(map(marked, references)),
        )
    try:
        if case.asks == "answer":
            return _laid_out(_answer_card(card, case, grid, references, folder, whole))
        if case.criterion:
            nearest = [(Span(case.start or 0, case.end or 0), "answer")]
            return _laid_out(replace(card, reply=marked(case.reply, nearest)))
        return _laid_out(_figure_card(card, case, grid, whole) if case.asks == "figure" else card)
    except Exception:
        # Marks are an aid. A text that trips them must not stop the queue for everyone.
        _LOG.exception("The case %s is shown without marks", case.id)
        return card


def _laid_out(card: Card) -> Card:
    def plain(pieces: list[Piece]) -> str:
        return "".join(text for text, _ in pieces)

    values = [*map(plain, (card.answer, *card.references)), card.reference_option, card.answer_option]
    formulas = typeset((card.question or "", plain(card.reply)), filter(None, values))
    # Markdown would take a formula's stars and underscores for emphasis.
    is_prose = card.criterion or (
        card.asks == "answer" and card.field == PLAIN_FIELD and len(plain(card.reply)) > _LONGEST_ANSWER
    )
    return replace(
        card, formulas=formulas, markdown=formatted(card.reply) if is_prose and not formulas else []
    )


def _answer_card(
    card: Card, case: Case, grid: Grid, references: list[str], folder: Path, whole: bool
) -> Card:
    """Return the card with the answer and the leading reference marked wherever they occur."""
    item, nearest = case.item, references[0] if references else ""

    def near_marks(text: str) -> list[Mark]:
        return _named("near", shared_words(text, nearest, item.question))

    def reference_marks(text: str) -> list[Mark]:
        return _named("key", reference_mentions(grid, item, case.field, text)) or near_marks(text)

    def source_marks(text: str) -> list[Mark]:
        if not text:
            return []
        with_text = item.model_copy(update={"context": text})
        marks: list[Mark] = list(source_matches(grid, with_text, case.field, case.answer))
        return marks if any(name == "key" for _, name in marks) else marks + near_marks(text)

    found = [] if case.start is None or case.end is None else [(Span(case.start, case.end), "answer")]
    answer = case.answer if len(case.answer) <= _LONGEST_ANSWER else ""
    is_part_of_reply = answer and answer.strip() != case.reply.strip()
    option = option_text(item.question, nearest)
    # Letters and formulas are not told apart by their characters.
    spelled_out = not option and "\\" not in answer + nearest
    if nearest and found and spelled_out and 0 < len(answer) <= min(_LONGEST_COMPARED, 3 * len(nearest) + 12):
        in_answer, in_reference = (_named("differs", spans) for spans in differences(answer, nearest))
    else:
        in_answer, in_reference = reference_marks(answer), []
    # A cell is shown in its row, and a member of an object under its name, so neither needs a sentence.
    rows = _scorer(ItemScorer, grid, item).aligned(case.field, case.reply) if "[" in case.field else None
    in_prose = found and not rows and (case.field == PLAIN_FIELD or "{" not in case.reply)
    sentence = sentence_of(case.reply, found[0][0]) if answer and in_prose else []
    return replace(
        card,
        sentence=sentence if answer else closing_words(case.reply),
        line_item=rows and LineItem.of(rows),
        reference_option=option,
        answer_option=option_text(item.question, answer),
        references=[marked(text, () if place else in_reference) for place, text in enumerate(references)],
        answer=marked(answer, in_answer),
        reply=marked(
            case.reply, (found if is_part_of_reply else []) + reference_marks(case.reply), whole=whole
        ),
        source=marked(item.context or "", source_marks(item.context or ""), whole=whole),
        document=describe(folder, item.document, source_marks) if item.document else None,
    )


def _named(name: str, spans: Iterable[Span]) -> list[Mark]:
    return [(span, name) for span in spans]


def _figure_card(card: Card, case: Case, grid: Grid, whole: bool) -> Card:
    """Return the card with the figure marked in its sentence, and its likely origins in the source."""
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
    """Return a cached scorer, since indexing a long source or matching many rows is slow."""
    return cast(
        _Scorer, _cached_scorer(kind, grid.model_dump_json(), item.model_dump_json(exclude_unset=True))
    )


@lru_cache(maxsize=32)
def _cached_scorer(kind: Callable[[Grid, Item], object], grid: str, item: str) -> object:
    """Take the settings and the item as JSON, because the models themselves cannot be hashed."""
    return kind(Grid.model_validate_json(grid), Item.model_validate_json(item))


def cards(snapshot: Snapshot, folder: Path, case_ids: Sequence[str], *, whole: bool) -> list[Card]:
    """Return the card of each of these cases that is on the board. `folder` has the documents."""
    shown = []
    for case in snapshot.board.cases([*snapshot.board.numbered(case_ids).values()]):
        # The owner's reason is left out, since it may name a model or a verdict.
        is_kept = (case.item.id, case.reference_basis) in snapshot.history.kept_references
        notice = "An owner has checked this reference and kept it." if is_kept else None
        shown.append(card_of(case, snapshot.grid, folder, notice=notice, whole=whole))
    return shown


def document_page(snapshot: Snapshot, folder: Path, case_id: str, page: int) -> tuple[bytes, str]:
    """Return a page of a case's document. The browser names a case, and never a path."""
    for case in snapshot.board.cases([*snapshot.board.numbered([case_id]).values()]):
        if case.item.document:
            return page_image(folder, case.item.document, page)
    raise DocumentUnavailable("This case has no document.")
