"""Finding the case that each row of a verdict file means."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from review_app.board.consensus import ON_A_CRITERION
from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput, Remedy
from review_app.intake.item_identity import comparable
from review_app.intake.records import VerdictRow
from review_app.intake.tables.roles import VERDICT_NAMES
from review_app.intake.verdicts import VERDICTS, read_verdicts
from review_app.names import known_spelling
from review_app.rows import Row, grouped
from review_app.store.items import stored_items
from review_app.wording import did_you_mean
from scoring import PLAIN_FIELD

_AS_A_FACT = {side: verdict for verdict, side in ON_A_CRITERION.items()}


def given_rows(verdicts: Iterable[Mapping[str, Any]], source: str) -> list[VerdictRow]:
    """Read rows that were given in Python as a file's would be read. Other keys are ignored."""
    rows = []
    for number, given in enumerate(verdicts, 1):
        if not isinstance(given, Mapping):
            raise BadInput.at(source, number, "a verdict is a mapping, with `verdict` and `case`")
        cells: Row = {name: str(given[name]) for name in VERDICT_NAMES if given.get(name) is not None}
        verdict, repeat = cells.pop("verdict", ""), cells.pop("repeat", "")
        if verdict not in VERDICTS:
            raise BadInput.at(source, number, f"{verdict!r} is not a verdict: use {', '.join(VERDICTS)}")
        if repeat and not repeat.isdecimal():
            raise BadInput.at(source, number, f"the repeat {repeat!r} is not a whole number")
        rows.append(VerdictRow(number, verdict, repeat=int(repeat) if repeat else None, **cells))
    return rows


def rows_in_file(live: LiveBenchmark, path: Path, notes: list[str], **options: Any) -> list[VerdictRow]:
    """Read a verdict file that is about this benchmark. The other arguments are those of `read_verdicts`."""

    def criteria() -> list[str]:
        return live.snapshot().names("criterion")

    return read_verdicts(
        path, notes, known_items=partial(stored_items, live.paths), criteria=criteria, **options
    )


def on_their_cases(
    snapshot: Snapshot, rows: Sequence[VerdictRow], source: object
) -> list[tuple[VerdictRow, int]]:
    """Return each row with the number of its case, and its verdict in the words for that kind of case."""
    board, found = snapshot.board, []
    for row, number in zip(rows, _case_numbers(snapshot, rows, source), strict=True):
        verdict = row.verdict
        if board.is_criterion[number]:
            if row.rating is None and board.is_penalty[number] and verdict in _AS_A_FACT:
                raise BadInput.at(source, row.row, "this criterion is a penalty, so write met or not-met")
            if verdict == "hallucination":
                raise BadInput.at(source, row.row, "a criterion is met or not-met, and no hallucination")
            verdict = _AS_A_FACT.get(verdict, verdict)
        elif verdict in ON_A_CRITERION:
            raise BadInput.at(source, row.row, f"{verdict} is for a criterion. Write correct or wrong here")
        found.append((row._replace(verdict=verdict), number))
    return found


def _case_numbers(snapshot: Snapshot, rows: Sequence[VerdictRow], source: object) -> list[int]:
    """Return the number of the case that each row means, by its `case`, or by its `item` and `model`."""
    if models := {row.model for row in rows if row.model and not row.case}:
        known = snapshot.names("model")
        spelt = {model: known_spelling(model, known) for model in models}
        rows = [row._replace(model=spelt.get(row.model or "")) for row in rows]
    on_board = snapshot.board.numbered(row.case or "" for row in rows)
    numbers = [on_board.get(row.case or "", -1) for row in rows]
    answers = grouped(
        _answers_named(snapshot, [row for row in rows if not row.case]), itemgetter("item", "model")
    )
    for index, row in enumerate(rows):
        try:
            if not row.case:
                numbers[index] = _one_case(snapshot, row, answers[row.item, row.model])
            elif numbers[index] < 0:
                raise LookupError(
                    f"the benchmark {snapshot.benchmark!r} has no case {row.case!r}. It may be another "
                    "benchmark's, or its run was withdrawn or its item dropped."
                )
        except LookupError as cause:
            raise BadInput.at(source, row.row, *cause.args) from None
    return numbers


def _answers_named(snapshot: Snapshot, rows: Sequence[VerdictRow]) -> list[Row]:
    """Return the stored answers of each item and model that these rows name."""
    columns = {
        name: pa.array([getattr(row, name) for row in rows], pa.string()) for name in ("item", "model")
    }
    return snapshot.rows("answers.named", named=pa.table(columns)) if rows else []


def _one_case(snapshot: Snapshot, row: VerdictRow, answers: list[Row]) -> int:
    if not answers:
        raise LookupError(_why_no_answer(snapshot, row))
    what = f"the answer of {row.model!r} to {row.item!r}"
    for column, wanted in (("field", row.field), ("repeat", row.repeat)):
        if wanted is not None:
            present = _listed(answers, column)
            if not (answers := [answer for answer in answers if answer[column] == wanted]):
                raise LookupError(f"{what} has no {column} {wanted!r}, only {present}")
    if row.reply is not None and not (answers := _with_reply(snapshot, answers, comparable(row.reply))):
        raise LookupError(
            f"{what} is not the reply that this row labels.", Remedy("If it is", "--column", "reply=-")
        )
    if len({answer["case_no"] for answer in answers}) > 1:
        column = "field" if len({answer["field"] for answer in answers}) > 1 else "repeat"
        raise LookupError(f"{what} needs a `{column}` to tell which is meant: {_listed(answers, column)}")
    return int(answers[0]["case_no"])


def _with_reply(snapshot: Snapshot, answers: list[Row], reply: str) -> list[Row]:
    """Return the answers that have this reply. A label may be of another repeat, or quote only a part."""
    if any(answer["field"] != PLAIN_FIELD for answer in answers):
        return answers
    stored = [comparable(case.reply) for case in snapshot.board.cases([a["case_no"] for a in answers])]
    whole = [answer for answer, said in zip(answers, stored, strict=True) if reply == said]
    return whole or [answer for answer, said in zip(answers, stored, strict=True) if reply and reply in said]


def _listed(answers: list[Row], column: str) -> str:
    return ", ".join(map(str, sorted({answer[column] for answer in answers})))


def _why_no_answer(snapshot: Snapshot, row: VerdictRow) -> str:
    if not (row.item and row.model):
        return "give `case`, or `item` and `model`"
    if row.item in snapshot.decisions.dropped:
        return f"the item {row.item!r} was dropped"
    for column, name in (("item", row.item), ("model", row.model)):
        if name not in (known := snapshot.names(column)):
            return f"there is no {column} {name!r}.{did_you_mean(name, known)}"
    return f"{row.model!r} has no answer to {row.item!r}: its call failed or is missing"
