"""The review card."""

import dataclasses
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from rapidfuzz import fuzz, utils

from review_app.cards.marked_text import Piece, marked
from review_app.cards.pages import Document, describe
from review_app.sorting.board import Case
from review_app.sorting.identity import READING
from scoring import NO_KEY, Grid, Item, Span, differences, key_mentions, source_matches
from scoring.fidelity import FigureScorer

_LONGEST_ANSWER = 600
_LONGEST_COMPARED = 200


@dataclass(frozen=True)
class Card:
    case: str
    basis: str
    item: str
    field: str
    question: str | None
    asks: Literal["answer", "figure", "reading"] = "answer"
    key: Literal["given", "not-stated", "none"] = "none"
    references: list[list[Piece]] = dataclasses.field(default_factory=list)
    """The one nearest to the answer comes first."""
    answer: list[Piece] = dataclasses.field(default_factory=list)
    """Empty where the reply has to be read for it."""
    reply: list[Piece] = dataclasses.field(default_factory=list)
    source: list[Piece] = dataclasses.field(default_factory=list)
    working: str | None = None
    document: Document | None = None
    notice: str | None = None


def card_of(case: Case, grid: Grid, folder: Path, *, notice: str | None = None, whole: bool = False) -> Card:
    """With `whole`, a long reply or source is not cut down to what surrounds its marks."""
    item = case.item
    card = Card(case.id, case.basis, item.id, case.field, item.question, notice=notice)
    if grid.kind == "answers":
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
    mentions = [(span, "key") for span in key_mentions(grid, case.item, case.field, case.reply)]
    found = [] if case.start is None or case.end is None else [(Span(case.start, case.end), "answer")]
    answer = case.answer if len(case.answer) <= _LONGEST_ANSWER else ""
    is_all_of_reply = case.answer.strip() == case.reply.strip()
    references = _nearest_first(case)
    nearest = references[0] if references else ""
    if nearest and answer and len(answer) <= _LONGEST_COMPARED and len(answer) <= 3 * len(nearest) + 12:
        in_answer, in_reference = (
            [(span, "differs") for span in spans] for spans in differences(answer, nearest)
        )
    else:
        in_answer, in_reference = (
            [(span, "key") for span in key_mentions(grid, case.item, case.field, answer)],
            [],
        )
    return replace(
        card,
        key="none" if case.key is NO_KEY else "not-stated" if case.key is None else "given",
        references=[marked(text, () if place else in_reference) for place, text in enumerate(references)],
        answer=marked(answer, in_answer),
        reply=marked(case.reply, mentions if is_all_of_reply and mentions else found + mentions, whole=whole),
        source=marked(case.item.context or "", _source_marks(case, grid, case.item), whole=whole),
    )


def _nearest_first(case: Case) -> list[str]:
    if case.key is NO_KEY or case.key is None:
        return []
    said = (case.answer or case.reply)[-2_000:]

    def nearness(reference: str) -> float:
        return (
            fuzz.partial_ratio(reference, said, processor=utils.default_process)
            + fuzz.ratio(reference, said) / 10
        )

    return sorted(case.key, key=nearness, reverse=True)


def _source_marks(case: Case, grid: Grid, item: Item) -> list[tuple[Span, str]]:
    if grid.kind != "answers" or not item.context:
        return []
    return list(source_matches(grid, item, case.field, case.answer))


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
