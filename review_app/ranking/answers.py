"""Owners look through the graded answers here. The results name the models, so they are not for reviewers."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pydantic import BaseModel, ConfigDict

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.review.advice import opinions_table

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


class AnswerFilter(BaseModel):
    """A selection of answers, for which every condition that is set must hold."""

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
    """This text is in the item's id or question, or in the reply, in upper or lower case."""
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
            **wanted.model_dump(exclude={"contradicts"}),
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


def find_items(snapshot: Snapshot, text: str, limit: int) -> list[tuple[str, str | None]]:
    """Return the id and question of up to `limit` items that hold this text."""
    found = snapshot.rows("answers.items_with_text", text=text, limit=limit)
    return [(row["item"], row["question"]) for row in found]
