"""The queue, the answers, the outcomes and the overturned cases are exported as rows."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from review_app.board.board import CALL_OF, Case
from review_app.board.snapshot import Snapshot
from review_app.formats import FORMAT_VERSION
from review_app.intake.conversations import turn_text
from review_app.rows import Row
from review_app.wording import reference_text
from scoring import NO_REFERENCE, FieldSpec, Grid
from scoring.graded import CRITERION, READING_QUESTION

QUEUE_COLUMNS = (
    *("case", "basis", "item", "field", "question", "reference"),
    *("answer", "in_reply", "reply", "source", "document", "criterion", "messages"),
)
ANSWER_COLUMNS = (
    *("item", "model", "reply", "model_version", "repeat", "cost_usd", "latency_s"),
    *("input_tokens", "output_tokens", "error", "cut_off", "harness_score", "run", "format"),
    *("passages", "transcript"),
)
OUTCOME_COLUMNS = (
    *("item", "model", "repeat", "field", "case", "answer", "start", "end", "machine", "rule", "explanation"),
    *("hallucination", "reason", "verdict", "final", "format"),
)


_BATCH = 2_000
_AROUND = 60
_LONGEST_CELL = 32_000


def queue_rows(snapshot: Snapshot, numbers: Sequence[int]) -> Iterator[Row]:
    """Yield the cases with these numbers, with only what a reviewer may see."""
    for case in _cases(snapshot, numbers):
        yield {
            "case": case.id,
            "basis": case.basis,
            "item": case.item.id,
            "field": case.field,
            "question": READING_QUESTION if case.asks == "reading" else case.item.question,
            **({CRITERION: case.criterion} if case.criterion else _reference(case)),
            **({"messages": case.item.messages} if case.item.messages else {}),
            "answer": case.answer,
            "in_reply": _answer_in_context(case),
            "reply": case.reply,
            "source": case.item.context,
            "document": case.item.document,
        }


def for_spreadsheet(row: Row) -> Row:
    """Return a queue row whose cells Excel can hold, and in which a null reference is spelt out."""
    if "messages" in row:
        row = row | {"messages": "\n\n".join(map(turn_text, row["messages"]))}
    fitted = {
        name: f"{value[:_LONGEST_CELL]} […]"
        if isinstance(value, str) and len(value) > _LONGEST_CELL
        else value
        for name, value in row.items()
    }
    return fitted | ({"reference": reference_text(None)} if row.get("reference", "") is None else {})


def answer_rows(snapshot: Snapshot) -> Iterator[Row]:
    """Yield each counted call with its reply."""
    for batch in _batches(snapshot, "exports.answers"):
        replies = snapshot.board.replies(map(CALL_OF, batch))
        had = snapshot.board.own_evidence(map(CALL_OF, batch))
        for row, reply, own in zip(batch, replies, had, strict=True):
            row.update(reply=reply, passages=own.passages, transcript=own.transcript)
            yield {column: row[column] for column in ANSWER_COLUMNS}


def outcome_rows(snapshot: Snapshot) -> Iterator[Row]:
    """Yield the outcome of each graded field."""
    return chain.from_iterable(_batches(snapshot, "exports.outcomes"))


def regression_cases(snapshot: Snapshot) -> Iterator[Row]:
    """Yield each outcome that people overturned, in the form that `arbiter check` reads."""
    numbers = snapshot.table("exports.overturned_cases")["case_no"].to_pylist()
    for case in _cases(snapshot, numbers):
        consensus = snapshot.consensus[case.number]
        of_grid = snapshot.grid.model_dump(
            include={"answer_marker", "abstentions", "kind", "reply_locale"}, exclude_defaults=True
        )
        row = {
            "id": case.id,
            "kind": case.rule,
            "field": _field_options(snapshot.grid, case),
            "grid": of_grid,
            **case.item.model_dump(include={"question", "context"}, exclude_none=True),
            "reply": case.reply,
            "allow": [consensus.final, "needs-review"],
            "why": f"On {case.item.id} the scorer said {case.machine}, and people said {consensus.verdict}.",
            **_reference(case),
        }
        whole = case.item.reference_by_field
        if "reference" in row and (
            case.item.lists() or any(isinstance(part, dict) for part in whole.values())
        ):
            # A cell can be found only among its rows, so a nested item gives all its fields.
            of_grid["fields"] = {name: _options(spec) for name, spec in snapshot.grid.fields.items()}
            row["reference"] = whole
        yield row


def _reference(case: Case) -> Row:
    """Return the column `reference`, which is null for "not stated" and absent where there is none."""
    return {} if case.reference is NO_REFERENCE else {"reference": case.reference and list(case.reference)}


def _options(spec: FieldSpec) -> dict[str, Any]:
    return spec.model_dump(mode="json", exclude={"weight", "critical"}, exclude_defaults=True)


def _field_options(grid: Grid, case: Case) -> dict[str, Any]:
    spec = grid.spec_of(case.field)
    options = _options(spec)
    locale = spec.locale or case.item.locale or grid.locale
    return {"name": case.field, "type": spec.type.value, **options, **({"locale": locale} if locale else {})}


def _answer_in_context(case: Case) -> str | None:
    """Return the answer with the text around it, where it is a small part of the reply."""
    if case.start is None or case.end is None or len(case.reply) <= case.end - case.start + _AROUND:
        return None
    before = case.reply[max(0, case.start - _AROUND) : case.start]
    return f"{before}«{case.reply[case.start : case.end]}»{case.reply[case.end : case.end + _AROUND]}"


def _cases(snapshot: Snapshot, numbers: Sequence[int]) -> Iterator[Case]:
    for start in range(0, len(numbers), _BATCH):
        yield from snapshot.board.cases(numbers[start : start + _BATCH])


def _batches(snapshot: Snapshot, name: str) -> Iterator[list[Row]]:
    with snapshot.result(name) as found:
        for batch in found.to_arrow_reader(_BATCH):
            yield [row | {"format": FORMAT_VERSION} for row in batch.to_pylist()]
