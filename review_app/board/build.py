"""Building the board: every run sorted, the cases formed, and the queue drawn."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from review_app.board.board import BUILT_TABLES, ITEM_TABLES, Board
from review_app.board.consensus import sides_table
from review_app.board.engine import Connection, connect, explained, query, save, view
from review_app.board.grading import OUTCOMES, table_of
from review_app.board.item_table import INFERRED_FILE, inferred_types, write_item_tables
from review_app.board.run_outcomes import outcome_files
from review_app.intake.records import CALL_SCHEMA
from review_app.ledger.history import Decisions
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress
from review_app.store import cache
from review_app.store.advice import read_advice
from review_app.store.atomic import hash_if_present
from review_app.store.documents import documents_signature
from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import Run, damaged, stored_runs
from review_app.store.slots import SLOT_SCHEMA
from review_app.store.stored_calls import slot_files
from scoring import Grid
from scoring.answers.inference import InferredGrid
from scoring.answers.likeness import Likeness
from scoring.grader import grader_of
from scoring.grid import OWN_CRITERIA

PACES = {
    "hallucination": 6.0,
    "needs-review": 1.0,
    "reworded": 0.2,
    "control": 0.35,
    "reading": 2.0,
    "rule-queued": 0.5,
}
"""How fast each reason is served at the start of the queue: the more doubt, the faster."""

_NOT_THE_BOARDS = {"question", "guidelines", "rank_by", "tasks", "prompt", "judge"}


def load_board(paths: BenchmarkPaths, grid: Grid, decisions: Decisions, progress: Progress) -> Board:
    """Return the board for these settings and decisions, building only what the cache lacks."""
    with paths.lock("sort"):
        stored = stored_runs(paths, advice=True)
        counting = [run for run in stored if run.name not in decisions.withdrawn]
        runs = [run for run in counting if not run.adviser]
        sorter = [run for run in counting if run.adviser and run.adviser == grid.review.sorter]
        slots = slot_files(paths, runs, decisions.withdrawn)
        of_items = fingerprint(
            cache.CACHE_VERSION,
            hash_if_present(paths.items),
            documents_signature(paths),
            decisions.amendments,
            decisions.rewordings,
            # What a withdrawn run brought leaves with it, unless another run brings it too.
            decisions.withdrawn and [(run.name, run in counting) for run in stored],
            grid.kind,
            grid.model_dump(include={"criteria"}),
            [
                (name, spec.model_dump_json(exclude={"weight", "critical"}))
                for name, spec in grid.fields.items()
            ],
            grader_of(grid).version,
        )
        of_board = fingerprint(
            of_items,
            [file.parent.name for file in slots],
            grid.model_dump(mode="json", exclude=_NOT_THE_BOARDS),
            [(run.name, run.hash) for run in runs + sorter],
            sorted(decisions.dropped),
            sorted(decisions.queued_rules),
            query("calls") + query("sorter") + query("board"),
            PACES,
        )

        def build(folder: Path) -> None:
            items = cache.cached(
                paths.cache / "items", of_items, partial(write_item_tables, paths, grid, decisions)
            )
            shutil.copy(items / INFERRED_FILE, folder)
            sorting = InferredGrid(**dict(grid), inferred=inferred_types(folder))
            with explained(connect(paths.cache)) as db:
                for table in ITEM_TABLES:
                    view(db, table, [Path(shutil.copy(items / f"{table}.parquet", folder))])
                _give_settings(db, grid, decisions)
                _give_calls(db, runs, slots)
                view(db, "outcome_files", outcome_files(db, paths, sorting, runs, progress), OUTCOMES)
                progress("Drawing the queue", 0, None)
                db.execute(query("calls.counted"))
                if sorter:
                    _apply_sorter(db, sorter)
                db.execute(query("board"))
                for table in BUILT_TABLES:
                    save(db, table, folder / f"{table}.parquet")

        folder = cache.cached(paths.cache / "boards", of_board, build)
        return Board(folder, runs, [run for run in counting if run.adviser], paths.cache)


def _give_settings(db: Connection, grid: Grid, decisions: Decisions) -> None:
    weighted = grid.fields if grader_of(grid).compares_with_references else {}
    given = {
        "dropped": list(decisions.dropped),
        "queued_rules": list(decisions.queued_rules),
        "fields": [
            {"heading": name, "weight": spec.weight, "critical": spec.critical}
            for name, spec in weighted.items()
        ],
        "paces": [{"reason": reason, "pace": pace} for reason, pace in PACES.items()],
        "by_tasks": grid.average == "tasks",
        "seed": str(grid.review.seed),
        "own_criteria": OWN_CRITERIA,
        "likely_above": Likeness.DOUBTED,
    }
    db.register("given", pa.Table.from_pylist([grid.review.model_dump(exclude={"sorter"}) | given]))
    db.execute(query("settings"))


def _apply_sorter(db: Connection, runs: Sequence[Run]) -> None:
    """Change `stored_outcomes` by the opinions in these runs, which are oldest first."""
    opinions = pa.concat_tables(map(read_advice, runs)).drop_null()
    db.register("opinions", opinions.append_column("opinion_no", [np.arange(len(opinions))]))
    db.register("sides", sides_table())
    db.execute(query("sorter"))


_RUNS = pa.schema({"run_no": pa.int32(), "run": pa.string(), "checkers": pa.bool_()})


def _give_calls(db: Connection, runs: Sequence[Run], slots: Sequence[Path]) -> None:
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
