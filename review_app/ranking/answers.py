"""Looking through the graded answers, models' names and all. For owners."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, ConfigDict

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.review.advice import opinions_table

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

_NO_CALLS = pa.table({"call_id": pa.array([], pa.int64())})
_NO_CASES = pa.table({"case_no": pa.array([], pa.int32())})


class AnswerFilter(BaseModel):
    """Every condition that is set must hold."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str | None = None
    item: str | None = None
    task: str | None = None
    field: str | None = None
    machine: str | None = None
    final: str | None = None
    rule: str | None = None
    reason: str | None = None
    text: str | None = None
    """Found in the item's id or question, or in the reply, whatever the case."""
    flagged: bool = False
    overturned: bool = False
    defective: bool = False
    harness_differs: bool = False
    drops_out: bool = False
    """Critical fields that keep their item from going straight through."""
    second_opinion: bool = False
    """Judged, and still open until someone else judges it or an owner rules."""
    adviser: str | None = None
    """This adviser contradicts the scorer or people, or only those that `contradicts` names."""
    contradicts: str | None = None


@dataclass(frozen=True)
class AnswerPage:
    total: int
    rows: pd.DataFrame


def find_answers(snapshot: Snapshot, wanted: AnswerFilter, limit: int, offset: int, sort: str) -> AnswerPage:
    order = {"by": (by := sort.removeprefix("-")), "down": by != sort}
    if sort and by not in SORTABLE:
        raise BadInput(f"Answers cannot be sorted by {sort!r}: choose from {', '.join(SORTABLE)}.")
    calls = _NO_CALLS if wanted.text is None else snapshot.table("answers.calls_with_text", text=wanted.text)

    advised = opinions_table(snapshot, wanted.adviser) if wanted.adviser else None
    against = (
        _NO_CASES
        if advised is None
        else snapshot.table("advice.contradicted", advised=advised, whom=wanted.contradicts)
    )

    def page(limit: int, offset: int) -> pd.DataFrame:
        place = {"with_text": calls, "contradicted": against, "limit": limit, "offset": offset, **order}
        with snapshot.result("answers.page", **wanted.model_dump(exclude={"contradicts"}), **place) as found:
            return found.df()

    rows = page(limit, offset)
    totals = (rows if len(rows) else page(1, 0))["total"]
    return AnswerPage(int(totals.iloc[0]) if len(totals) else 0, rows.drop(columns="total"))


def filter_choices(snapshot: Snapshot) -> dict[str, list[str]]:
    """The values that each of the filter's lists can take."""
    [found] = snapshot.rows("answers.choices")
    if not snapshot.grader.compares_with_references:
        del found["field"]
    choices = {column: sorted(filter(None, values or ())) for column, values in found.items()}
    choices["reason"].append(NOT_QUEUED)
    return choices


def find_items(snapshot: Snapshot, text: str, limit: int) -> list[tuple[str, str | None]]:
    found = snapshot.rows("answers.items_with_text", text=text, limit=limit)
    return [(row["item"], row["question"]) for row in found]
