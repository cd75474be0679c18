"""Owners compare the models' replies to one item here. It names the models, so it is not for reviewers."""

from dataclasses import dataclass
from typing import Any

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.review.cards.marked_text import Piece, marked
from scoring import Item, Span


@dataclass(frozen=True)
class ComparedReply:
    """One call's reply, with its outcomes marked in the text."""

    model: str
    repeat: int
    error: str | None
    reply: list[Piece]
    """A piece is marked `correct`, `wrong`, `invented` or `undecided`, or `style`, or one of each."""
    finals: list[tuple[str, str]]
    """Each graded field comes with its mark."""
    style_faults: list[str]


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
    texts = snapshot.board.replies([(call["run_no"], call["call"]) for call in calls])
    replies = [
        _compared(snapshot, call, text, [row for row in graded if row["call_id"] == call["call_id"]])
        for call, text in zip(calls, texts, strict=True)
    ]
    return Comparison(snapshot.board.item(found[0]["item_no"]), replies)


def _compared(
    snapshot: Snapshot, call: dict[str, Any], reply: str, fields: list[dict[str, Any]]
) -> ComparedReply:
    faults = [] if call["error"] else snapshot.grader.style_faults(reply, call["cut_off"])
    marks = []
    for row in fields:
        if row["start"] is not None:
            faulty = any(fault.start < row["end"] and row["start"] < fault.end for fault in faults)
            marks.append((Span(row["start"], row["end"]), _mark(row) + " style" * faulty))
    marks += [(Span(fault.start, fault.end), "style") for fault in faults]
    return ComparedReply(
        call["model"],
        call["repeat"],
        call["error"],
        marked(reply, marks),
        [(row["field"], _mark(row)) for row in fields],
        sorted({fault.name for fault in faults}),
    )


def _mark(row: dict[str, Any]) -> str:
    return "invented" if row["flagged"] and row["final"] == "wrong" else str(row["final"])
