"""Owners look through the graded answers here. The results name the models, so they are not for reviewers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pydantic import BaseModel

from review_app.board.board import CALL_OF
from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.ranking.slices import items_in_slice
from review_app.review.advice import opinions_table
from review_app.review.cards.marked_text import Piece, marked
from review_app.rows import Row
from scoring import Item, Span
from scoring.graded import CRITERION

if TYPE_CHECKING:
    from pandas import DataFrame
else:
    DataFrame = Any  # pandas is slow to import.

NOT_QUEUED = "not queued"
SORTABLE = (
    "item",
    "model",
    "repeat",
    "field",
    "reference",
    "answer",
    "machine",
    "harness_score",
    "verdict",
    "final",
)


class AnswerFilter(BaseModel, extra="forbid", frozen=True):
    """A selection of answers, for which every condition that is set must hold."""

    model: str | None = None
    item: str | None = None
    task: str | None = None
    field: str | None = None
    machine: str | None = None
    final: str | None = None
    rule: str | None = None
    reason: str | None = None
    reference: str | None = None
    value: str | None = None
    """This is the answer in the scorer's plain form, such as the label that it found."""
    text: str | None = None
    """This text is in the item's id or question, or in the reply, in upper or lower case."""
    where: dict[str, str] | None = None
    """The item has these values in its further columns."""
    flagged: bool = False
    overturned: bool = False
    defective: bool = False
    harness_differs: bool = False
    drops_out: bool = False
    """The field is critical, and keeps its item from going straight through."""
    second_opinion: bool = False
    """The case has a verdict, and stays open until someone else judges it or an owner rules."""
    adviser: str | None = None
    """This adviser contradicts the scorer or people, or only those that `contradicts` names."""
    contradicts: str | None = None


@dataclass(frozen=True)
class AnswerPage:
    """One page of the answers that match a filter, and the `total` number that match."""

    total: int
    rows: DataFrame


def find_answers(snapshot: Snapshot, wanted: AnswerFilter, limit: int, offset: int, sort: str) -> AnswerPage:
    """Return `limit` matching answers from `offset` on. `sort` is a column, with `-` before it to descend."""
    by = sort.removeprefix("-")
    if sort and by not in SORTABLE:
        raise BadInput(f"Answers cannot be sorted by {sort!r}: choose from {', '.join(SORTABLE)}.")
    # The query needs both tables even where the filter does not. No call or case has the number -1.
    calls, against = pa.table({"call_id": [-1]}), pa.table({"case_no": [-1]})
    if wanted.text is not None:
        calls = snapshot.table("answers.calls_with_text", text=wanted.text)
    if wanted.adviser:
        advised = opinions_table(snapshot, wanted.adviser)
        against = snapshot.table("advice.contradicted", advised=advised, whom=wanted.contradicts)

    def page(limit: int, offset: int) -> DataFrame:
        with snapshot.result(
            "answers.page",
            **wanted.model_dump(exclude={"contradicts", "where"}),
            in_slice=list(items_in_slice(snapshot, wanted.where)) if wanted.where else None,
            with_text=calls,
            contradicted=against,
            limit=limit,
            offset=offset,
            by=by,
            down=by != sort,
        ) as found:
            return found.df()

    rows = page(limit, offset)
    totals = (rows if len(rows) else page(1, 0))["total"]
    return AnswerPage(int(totals.iloc[0]) if len(totals) else 0, rows.drop(columns="total"))


def filter_choices(snapshot: Snapshot) -> dict[str, list[str]]:
    """Return the values that each of the filter's conditions can take."""
    [found] = snapshot.rows("answers.choices")
    if not snapshot.grader.compares_with_references:
        del found["field"]
    choices = {column: sorted(filter(None, values or ())) for column, values in found.items()}
    choices["reason"].append(NOT_QUEUED)
    return choices


def find_items(snapshot: Snapshot, text: str, limit: int, *, differing: bool) -> list[tuple[str, str | None]]:
    """Return the id and question of up to `limit` items that hold this text, or whose replies do.

    With `differing`, only items on which the models' results differ are returned.
    """
    none = pa.table({"item": pa.array([], pa.string())})
    rows = snapshot.rows(
        "finding.items",
        by_reply=snapshot.table("finding.items_by_reply", text=text) if text else none,
        differing=snapshot.table("finding.items_where_models_differ") if differing else none,
        only_differing=differing,
        text=text,
        limit=limit,
    )
    return [(row["item"], row["question"]) for row in rows]


@dataclass(frozen=True)
class ComparedReply:
    """One call's reply, with its outcomes marked in the text."""

    model: str
    repeat: int
    error: str | None
    reply: list[Piece]
    """A piece is marked `correct`, `wrong`, `invented` or `undecided`, or `style`, or one of each."""
    finals: list[tuple[str, str, str | None]]
    """Each graded field comes with its mark, and with people's verdict if it has one."""
    style_faults: list[str]
    passages: str | None = None
    """These are the answer's own passages, if it has any."""


@dataclass(frozen=True)
class Comparison:
    """An item with every counted reply to it."""

    item: Item
    replies: list[ComparedReply]


def compare(snapshot: Snapshot, item: str) -> Comparison:
    """Return the replies to the item that has this id."""
    found = snapshot.rows("answers.item_number", item=item)
    if not found:
        raise BadInput(f"There is no item {item!r}.")
    calls, graded = (snapshot.rows(f"answers.{table}_on_item", item=item) for table in ("calls", "graded"))
    texts = snapshot.board.replies(map(CALL_OF, calls))
    replies = [
        _compared(snapshot, call, text, [row for row in graded if row["call_id"] == call["call_id"]])
        for call, text in zip(calls, texts, strict=True)
    ]
    return Comparison(snapshot.board.item(found[0]["item_no"]), replies)


def _compared(snapshot: Snapshot, call: Row, reply: str, fields: list[Row]) -> ComparedReply:
    faults = [] if call["error"] else snapshot.grader.style_faults(reply, call["cut_off"])
    marks = []
    for row in fields:
        if row["start"] is not None and row["asks"] != CRITERION:
            faulty = any(fault.start < row["end"] and row["start"] < fault.end for fault in faults)
            marks.append((Span(row["start"], row["end"]), _mark(row) + " style" * faulty))
    marks += [(Span(fault.start, fault.end), "style") for fault in faults]
    return ComparedReply(
        call["model"],
        call["repeat"],
        call["error"],
        marked(reply, marks),
        [(row["field"], _mark(row), row["verdict"]) for row in fields],
        sorted({fault.name for fault in faults}),
        snapshot.board.own_evidence([CALL_OF(call)])[0].passages,
    )


def _mark(row: Row) -> str:
    return "invented" if row["flagged"] and row["final"] == "wrong" else str(row["final"])
