"""Building the board: every run sorted, the cases formed, and the queue drawn."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from review_app.board import cache
from review_app.board.board import BUILT_TABLES, ITEM_TABLES, Board
from review_app.board.engine import Connection, connect, explained, save, sweep_spills, table_of, view
from review_app.board.item_table import write_item_tables
from review_app.board.queries import query
from review_app.board.run_outcomes import RunSorter
from review_app.board.stored_calls import give_calls, slot_files
from review_app.board.worker import OUTCOMES
from review_app.intake.store.atomic import file_hash
from review_app.intake.store.documents import documents_signature
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import Run, stored_runs
from review_app.ledger.history import Decisions
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress
from scoring import Grid
from scoring.grader import grader_of

PACES = {
    "hallucination": 6.0,
    "needs-review": 1.0,
    "reworded": 0.2,
    "control": 0.35,
    "reading": 2.0,
    "rule-queued": 0.5,
}
"""How fast each reason is served at the start of the queue: the more doubt, the faster."""

_NOT_THE_BOARDS = {"question", "guidelines", "rank_by", "tasks", "prompt"}


def load_board(paths: BenchmarkPaths, grid: Grid, decisions: Decisions, progress: Progress) -> Board:
    with paths.lock("sort"):
        sweep_spills(paths.cache)
        stored = stored_runs(paths)
        runs = [run for run in stored if run.name not in decisions.withdrawn]
        items = fingerprint(
            cache.CACHE_VERSION,
            file_hash(paths.items) if paths.items.is_file() else None,
            documents_signature(paths),
            sorted(map(tuple, decisions.amendments.values()), key=lambda amendment: amendment[:2]),
            # What a withdrawn run brought leaves with it, unless another run brings it too.
            decisions.withdrawn and [(run.name, run.name in decisions.withdrawn) for run in stored],
            grid.kind,
            list(grid.fields),
            list(grid.tasks),
        )
        slots = slot_files(paths, runs, decisions.withdrawn)
        whole = fingerprint(
            items,
            [file.parent.name for file in slots],
            grader_of(grid).version,
            grid.model_dump(mode="json", exclude=_NOT_THE_BOARDS),
            [(run.name, run.hash) for run in runs],
            sorted(decisions.dropped),
            sorted(decisions.queued_rules),
            query("calls") + query("board"),
            PACES,
        )
        builder = _Builder(paths, grid, decisions, runs, slots, progress, items)
        advice = [
            r for r in stored_runs(paths, advice=True) if r.adviser and r.name not in decisions.withdrawn
        ]
        folder = cache.cached(paths.cache / "boards", whole, builder.build)
        return Board(folder, runs, paths.cache, grid.review, advice)


@dataclass(frozen=True)
class _Builder:
    paths: BenchmarkPaths
    grid: Grid
    decisions: Decisions
    runs: Sequence[Run]
    slots: Sequence[Path]
    progress: Progress
    items_fingerprint: str

    def build(self, folder: Path) -> None:
        items = cache.cached(
            self.paths.cache / "items",
            self.items_fingerprint,
            lambda target: write_item_tables(target, self.paths, self.grid, self.decisions),
        )
        with explained(connect(self.paths.cache)) as db:
            for table, file in ITEM_TABLES.items():
                view(db, table, [shutil.copyfile(items / file, folder / f"{table}.parquet")])
            self._give_settings(db)
            give_calls(db, self.runs, self.slots)
            outcomes = RunSorter(self.paths, self.grid, db, self.progress).outcome_files(self.runs)
            view(db, "outcome_files", outcomes, OUTCOMES)
            self.progress("Drawing the queue", 0, None)
            db.execute(query("calls.counted"))
            db.execute(query("board"))
            for table in BUILT_TABLES:
                save(db, table, folder / f"{table}.parquet")

    def _give_settings(self, db: Connection) -> None:
        grid, text = self.grid, pa.string()
        weighted = grid.fields if grader_of(grid).compares_with_references else {}
        tables = {
            "dropped": ([(item,) for item in self.decisions.dropped], {"item": text}),
            "queued_rules": ([(rule,) for rule in self.decisions.queued_rules], {"rule": text}),
            "field_specs": (
                [(name, spec.weight, spec.critical) for name, spec in weighted.items()],
                {"heading": text, "weight": pa.int32(), "critical": pa.bool_()},
            ),
            "paces": (list(PACES.items()), {"reason": text, "pace": pa.float64()}),
        }
        for name, (rows, columns) in tables.items():
            db.register(name, table_of(rows, pa.schema(columns)))  # type: ignore[arg-type]
        settings = grid.review.model_dump() | {"seed": str(grid.review.seed)}
        db.register("settings", pa.Table.from_pylist([settings | {"by_tasks": grid.average == "tasks"}]))
