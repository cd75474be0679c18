"""Building the board: every run sorted, the cases formed, and the queue drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from review_app.board import cache
from review_app.board.board import TABLES, Board
from review_app.board.engine import Connection, connect, save, scan, table_of
from review_app.board.item_table import write_item_tables
from review_app.board.run_outcomes import RunSorter, require_readable, scorer_version
from review_app.board.worker import OUTCOMES, REPLIES
from review_app.intake.records import CALL_SCHEMA
from review_app.intake.store.atomic import file_hash
from review_app.intake.store.documents import documents_signature
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import Run, stored_runs
from review_app.ledger.history import Decisions
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress
from scoring import Grid

PACES = {
    "hallucination": 6.0,
    "needs-review": 1.0,
    "reworded": 0.2,
    "control": 0.35,
    "reading": 2.0,
    "rule-queued": 0.5,
}
"""How fast each reason is served at the start of the queue: the more doubt, the faster."""

_SCRIPT = Path(__file__).with_name("sql") / "board.sql"
_CALL_COLUMNS = "item, model, model_version, repeat, cost_usd, latency_s, input_tokens, output_tokens, error"
_NOT_THE_BOARDS = {"question", "guidelines", "rank_by", "tasks"}


def load_board(paths: BenchmarkPaths, grid: Grid, decisions: Decisions, progress: Progress) -> Board:
    with paths.lock("sort"):
        runs = [run for run in stored_runs(paths) if run.name not in decisions.withdrawn]
        return Board(_Builder(paths, grid, decisions, runs, progress).folder(), runs)


@dataclass(frozen=True)
class _Builder:
    paths: BenchmarkPaths
    grid: Grid
    decisions: Decisions
    runs: Sequence[Run]
    progress: Progress

    def folder(self) -> Path:
        paths, decisions = self.paths, self.decisions
        items = fingerprint(
            cache.CACHE_VERSION,
            file_hash(paths.items) if paths.items.is_file() else None,
            documents_signature(paths),
            sorted(map(tuple, decisions.amendments.values()), key=lambda amendment: amendment[:2]),
            decisions.withdrawn and (sorted(decisions.withdrawn), [run.name for run in self.runs]),
            self.grid.kind,
            list(self.grid.fields),
        )
        whole = fingerprint(
            items,
            scorer_version(self.grid),
            self.grid.model_dump(mode="json", exclude=_NOT_THE_BOARDS),
            [(run.name, run.hash) for run in self.runs],
            sorted(decisions.dropped),
            sorted(decisions.queued_rules),
            _SCRIPT.read_text(encoding="utf-8"),
            PACES,
        )
        return cache.cached(paths.cache / "boards", whole, lambda folder: self._build(folder, items))

    def _build(self, folder: Path, items_fingerprint: str) -> None:
        items = cache.cached(
            self.paths.cache / "items",
            items_fingerprint,
            lambda target: write_item_tables(target, self.paths, self.grid, self.decisions),
        )
        with connect() as db:
            for table in ("items", "keys"):
                db.execute(f"CREATE VIEW all_{table} AS SELECT * FROM {scan([items / f'{table}.parquet'])}")
            self._give_runs(db)
            self._give_settings(db)
            self.progress("Drawing the queue", 0, None)
            db.execute(_SCRIPT.read_text(encoding="utf-8"))
            for table in TABLES:
                save(db, f"SELECT * FROM {table}", folder / f"{table}.parquet")

    def _give_runs(self, db: Connection) -> None:
        for run in self.runs:
            require_readable(run)
        sorter = RunSorter(self.paths, self.grid, db, self.progress)
        folders = [sorter.outcomes_of(run) for run in self.runs]
        db.execute("DROP TABLE IF EXISTS planned")
        for table, schema in (("outcomes", OUTCOMES), ("replies", REPLIES)):
            files = [file for folder in folders for file in folder.glob(f"{table}-*.parquet")]
            db.execute(f"CREATE VIEW stored_{table} AS SELECT * FROM {_source(db, table, files, schema)}")
        placed = CALL_SCHEMA.append(pa.field("file_index", pa.int32())).append(
            pa.field("file_row_number", pa.int32())
        )
        db.execute(
            f"""CREATE VIEW stored_calls AS
            SELECT file_index::INTEGER AS run_no, file_row_number::INTEGER AS call, {_CALL_COLUMNS},
                cut_off, harness_score, hash(reply, {_CALL_COLUMNS}) AS content
            FROM {_source(db, "calls", [run.answers for run in self.runs], placed)}"""
        )

    def _give_settings(self, db: Connection) -> None:
        grid, text = self.grid, pa.string()
        fidelity = grid.kind == "fidelity"
        specs = [] if fidelity else [(name, spec.weight, spec.critical) for name, spec in grid.fields.items()]
        tables = {
            "runs": (
                [(number, run.name, run.checkers) for number, run in enumerate(self.runs)],
                {"run_no": pa.int32(), "run": text, "checkers": pa.bool_()},
            ),
            "dropped": ([(item,) for item in self.decisions.dropped], {"item": text}),
            "queued_rules": ([(rule,) for rule in self.decisions.queued_rules], {"rule": text}),
            "field_specs": (specs, {"field": text, "weight": pa.int32(), "critical": pa.bool_()}),
            "paces": (list(PACES.items()), {"reason": text, "pace": pa.float64()}),
        }
        for name, (rows, columns) in tables.items():
            db.register(name, table_of(rows, pa.schema(columns)))  # type: ignore[arg-type]
        settings = grid.review.model_dump() | {"seed": str(grid.review.seed)}
        db.register(
            "settings",
            pa.Table.from_pylist([settings | {"fidelity": fidelity, "by_tasks": grid.average == "tasks"}]),
        )


def _source(db: Connection, name: str, files: Sequence[Path], schema: pa.Schema) -> str:
    if files:
        return scan(files)
    db.register(f"no_{name}", schema.empty_table())
    return f"no_{name}"
