"""The stored calls with their slots, as a table for the board and as rows for placing a later file."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from review_app.board import cache
from review_app.board.engine import Connection, table_of, view
from review_app.board.queries import query
from review_app.intake.records import CALL_SCHEMA
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import SLOTS, Run, damaged, read_calls
from review_app.intake.store.slots import SLOT_SCHEMA
from review_app.ledger.identity import fingerprint

_RUNS = pa.schema({"run_no": pa.int32(), "run": pa.string(), "checkers": pa.bool_()})


def slot_files(paths: BenchmarkPaths, runs: Sequence[Run], withdrawn: Collection[str]) -> list[Path]:
    """Return the file with the slots of each run. `runs` are all those that count."""
    if not (old := [run for run in runs if run.format == 1]):
        return [run.folder / SLOTS for run in runs]
    from review_app.board import migrations

    with paths.lock("migrate"):
        asked = migrations.questions_at_upgrade(paths, withdrawn)
        name = fingerprint(
            cache.CACHE_VERSION, [run.hash for run in old], list(asked), list(map(tuple, asked.values()))
        )
        folder = cache.cached(
            paths.cache / "slots", name, lambda draft: migrations.write_slots(draft, old, asked)
        )
    return [folder / f"{run.name}.parquet" if run.format == 1 else run.folder / SLOTS for run in runs]


def give_calls(db: Connection, runs: Sequence[Run], slots: Sequence[Path]) -> None:
    """Add the tables `runs` and `stored_calls` to the database."""
    db.register("runs", table_of([(n, run.name, run.checkers) for n, run in enumerate(runs)], _RUNS))
    answers = [run.answers for run in runs]
    try:
        view(db, "answer_files", answers, CALL_SCHEMA)
        view(db, "slot_files", slots, SLOT_SCHEMA)
        db.execute(query("calls.stored"))
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        if file := next(
            (
                file
                for file in (*answers, *slots)
                if f"{file.parent.name}/{file.name}" in str(error).replace("\\", "/")
            ),
            None,
        ):
            raise damaged(file) from None
        raise


def calls_of(
    paths: BenchmarkPaths,
    runs: Sequence[Run],
    withdrawn: Collection[str],
    models: Collection[str],
    checkers: bool,
) -> Iterator[tuple[Run, pa.Table]]:
    """Yield the calls of these models with their slots, a run at a time. `runs` are all those that count."""
    if not any(set(run.models) & set(models) for run in runs):
        return
    for run, slots in zip(runs, slot_files(paths, runs, withdrawn), strict=True):
        if run.checkers == checkers and set(run.models) & set(models):
            answers = read_calls(
                run.answers, ["item", "model", "model_version", "reply", "latency_s", "error"]
            )
            columns = dict(zip(SLOT_SCHEMA.names, read_calls(slots).columns, strict=True))
            calls = pa.table(dict(zip(answers.column_names, answers.columns, strict=True)) | columns)
            yield run, calls.filter(pc.field("model").isin(list(models)) & pc.field("slot").is_valid())
