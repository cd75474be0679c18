"""Looking through the graded answers, models' names and all. For owners."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from pydantic import BaseModel, ConfigDict

from review_app.board.engine import scan
from review_app.review.snapshot import Snapshot

NOT_QUEUED = "not queued"

_COLUMNS = """item, model, repeat, task, field, "case", answer, machine, rule, explanation,
    reason, verdict, final, flagged, harness_score, run_no, call, case_no, item_no"""
_ITEM_HAS_TEXT = "contains(lower(concat(item, ' ', json ->> 'question')), lower($text))"
_SWITCHES = {
    "flagged": "flagged",
    "overturned": "overturned",
    "defective": "defect IS NOT NULL",
    "harness_differs": "final != 'undecided' AND (harness_score >= 0.5) != (final = 'correct')",
    "drops_out": "critical AND final != 'correct'",
}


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


@dataclass(frozen=True)
class AnswerPage:
    total: int
    rows: pd.DataFrame


def find_answers(snapshot: Snapshot, wanted: AnswerFilter, limit: int, offset: int) -> AnswerPage:
    where, parameters = _conditions(snapshot, wanted)
    [counted] = snapshot.rows(f"SELECT count(*) AS total FROM graded WHERE {where}", **parameters)
    rows = snapshot.frame(
        f"""SELECT page.* EXCLUDE (run_no, call, case_no, item_no), json ->> 'question' AS question, reference
        FROM (
            SELECT {_COLUMNS}, start FROM graded WHERE {where}
            ORDER BY item_no, model, repeat, start, field LIMIT $limit OFFSET $offset
        ) page
        JOIN (SELECT item_no, json FROM items) USING (item_no)
        JOIN (SELECT case_no, reference FROM cases) USING (case_no)
        ORDER BY item_no, model, repeat, start, field""",
        limit=limit,
        offset=offset,
        **parameters,
    )
    return AnswerPage(counted["total"], rows.drop(columns="start"))


def filter_choices(snapshot: Snapshot) -> dict[str, list[str]]:
    """The values that each of the filter's lists can take."""
    columns = ("model", "task", "rule", "reason", *(("field",) if snapshot.grid.kind == "answers" else ()))
    lists = ", ".join(f"list(DISTINCT {column}) AS {column}" for column in columns)
    [found] = snapshot.rows(f"SELECT {lists} FROM graded")
    choices = {column: sorted(filter(None, values or ())) for column, values in found.items()}
    choices["reason"].append(NOT_QUEUED)
    return choices


def find_items(snapshot: Snapshot, text: str, limit: int) -> list[tuple[str, str | None]]:
    query = f"""SELECT item, json ->> 'question' AS question FROM items
        WHERE {_ITEM_HAS_TEXT} ORDER BY item_no LIMIT $limit"""
    return [(row["item"], row["question"]) for row in snapshot.rows(query, text=text, limit=limit)]


def replies_to(snapshot: Snapshot, item: str) -> list[dict[str, Any]]:
    """Every call on one item, with its reply and its graded `fields`."""
    calls = snapshot.rows("SELECT * FROM calls WHERE item = $item ORDER BY model, repeat", item=item)
    graded = snapshot.rows(
        "SELECT * EXCLUDE (carries) FROM graded WHERE item = $item ORDER BY start, field", item=item
    )
    replies = snapshot.board.replies([(call["run_no"], call["call"]) for call in calls])
    return [
        call
        | {
            "reply": reply,
            "fields": [
                row for row in graded if (row["run_no"], row["call"]) == (call["run_no"], call["call"])
            ],
        }
        for call, reply in zip(calls, replies, strict=True)
    ]


def stored_replies(snapshot: Snapshot) -> str:
    """A table expression: `run_no`, `call` and `reply`."""
    if not snapshot.board.runs:
        return "(SELECT 0 AS run_no, 0 AS call, '' AS reply WHERE false)"
    files = scan(run.answers for run in snapshot.board.runs)
    return f"(SELECT file_index::INTEGER AS run_no, file_row_number::INTEGER AS call, reply FROM {files})"


def _conditions(snapshot: Snapshot, wanted: AnswerFilter) -> tuple[str, dict[str, object]]:
    given = wanted.model_dump(exclude_defaults=True)
    parameters = {name: value for name, value in given.items() if name not in _SWITCHES}
    tests = {
        **_SWITCHES,
        "reason": f"coalesce(reason, '{NOT_QUEUED}') = $reason",
        "task": "coalesce(task, '(no task)') = $task",
        "text": f"""(
            item IN (SELECT item FROM items WHERE {_ITEM_HAS_TEXT})
            OR (run_no, call) IN (
                SELECT (run_no, call) FROM {stored_replies(snapshot)}
                WHERE contains(lower(reply), lower($text))
            )
        )""",
    }
    return " AND ".join(tests.get(name, f"{name} = ${name}") for name in given) or "true", parameters
