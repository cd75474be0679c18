"""One run's outcomes. Only the items that changed since it was last sorted are sorted again."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from review_app.board import cache, worker
from review_app.board.engine import Connection, save, scan
from review_app.board.worker import Job, Work, run_job
from review_app.bulk import collector_paused
from review_app.errors import Refused
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import ROWS_A_GROUP, Run
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress
from scoring import SCORER_VERSION, Grid
from scoring.fidelity import FIDELITY_VERSION

_CALLS_A_PROCESS = 30_000
_MOST_PROCESSES = 8
_NOT_THE_SCORERS = {
    **dict.fromkeys(("question", "guidelines", "average", "rank_by", "tasks", "review"), True),
    "fields": {"__all__": {"weight", "critical"}},
}


def scorer_version(grid: Grid) -> str:
    return f"{SCORER_VERSION}+figures.{FIDELITY_VERSION}" if grid.kind == "fidelity" else SCORER_VERSION


@dataclass(frozen=True)
class RunSorter:
    paths: BenchmarkPaths
    grid: Grid
    db: Connection
    """Has the table `all_items`."""
    progress: Progress

    def outcomes_of(self, run: Run) -> Path:
        """The cached folder of `outcomes-*.parquet` and `replies-*.parquet`."""
        self._plan(run)
        planned = self.db.sql("SELECT count(*), sum(md5_number_lower(digest)) FROM planned").fetchall()
        parent = self.paths.cache / "outcomes" / run.name
        return cache.cached(
            parent, fingerprint(str(planned)), lambda folder: self._build(run, folder, parent)
        )

    def _plan(self, run: Run) -> None:
        scoring = self.grid.model_dump(mode="json", exclude=_NOT_THE_SCORERS)  # type: ignore[arg-type]
        settings = fingerprint(cache.CACHE_VERSION, scorer_version(self.grid), scoring, run.hash)
        # For the chance floor, sources stand in a ring in hash order and each item borrows the next one.
        self.db.execute(
            f"""CREATE OR REPLACE TEMP TABLE planned AS
            WITH used AS (
                SELECT *, CASE WHEN $fidelity THEN md5(json ->> 'context') END AS source
                FROM all_items WHERE item IN (SELECT item FROM {scan([run.answers])})
            ), ring AS (
                SELECT source,
                    coalesce(lead(min(json)) OVER around, first(min(json)) OVER around) AS unrelated
                FROM used WHERE source IS NOT NULL GROUP BY source WINDOW around AS (ORDER BY source)
                QUALIFY count(*) OVER () > 1
            )
            SELECT item, md5(concat($settings, digest, unrelated)) AS digest, json, unrelated
            FROM used LEFT JOIN ring USING (source)""",
            {"fidelity": self.grid.kind == "fidelity", "settings": settings},
        )

    def _build(self, run: Run, folder: Path, parent: Path) -> None:
        earlier = next(filter(cache.is_whole, cache.recent(parent)), None)
        if earlier:
            for table in ("outcomes", "replies"):
                rows = scan(earlier.glob(f"{table}-*"))
                kept = f"SELECT * FROM {rows} WHERE digest IN (SELECT digest FROM planned)"
                save(self.db, kept, folder / f"{table}-kept.parquet")
            done = scan(folder.glob("replies-*" if self.grid.kind == "fidelity" else "outcomes-*"))
            self.db.execute(f"DELETE FROM planned WHERE digest IN (SELECT digest FROM {done})")
        jobs = self._jobs(run, folder)
        total, reported = sum(len(job.row_groups) for job in jobs) * ROWS_A_GROUP, list[int]()

        def show(more: int = 0) -> None:
            reported.append(more)
            self.progress("Sorting answers", sum(reported), min(total, run.calls))

        if len(jobs) > 1:
            _run_in_processes(jobs, reported.append, show)
        else:
            run_job(jobs[0], show)

    @collector_paused()
    def _jobs(self, run: Run, folder: Path) -> list[Job]:
        rows = self.db.execute(
            f"""SELECT item, digest, json, unrelated, first_row // {ROWS_A_GROUP}, last_row // {ROWS_A_GROUP}
            FROM planned JOIN (
                SELECT item, min(file_row_number) AS first_row, max(file_row_number) AS last_row
                FROM {scan([run.answers])} GROUP BY item
            ) USING (item)"""
        ).fetchall()
        whole = Job(self.paths.name, self.grid, run.answers, (), {}, folder, 0)
        work_in: dict[int, dict[str, Work]] = {}
        for item, digest, text, unrelated, first, last in rows:
            for group in range(first, last + 1):
                work_in.setdefault(group, {})[item] = Work(digest, text, unrelated)
        groups = sorted(work_in)
        processes = max(1, min(_cores(), _MOST_PROCESSES, len(groups) * ROWS_A_GROUP // _CALLS_A_PROCESS))
        return [
            replace(
                whole,
                part=part,
                row_groups=groups[part::processes],
                work={
                    item: work for group in groups[part::processes] for item, work in work_in[group].items()
                },
            )
            for part in range(processes)
        ]


def require_readable(run: Run) -> None:
    try:
        pq.read_metadata(run.answers)
    except (OSError, pa.ArrowException):
        raise Refused(
            f"{run.answers} is missing or damaged. `arbiter verify` says what was altered."
        ) from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_in_processes(jobs: list[Job], report: Callable[[int], None], show: Callable[[], None]) -> None:
    pa.default_memory_pool().release_unused()  # What reading the run took is better left to the workers.
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(_run_in_process, job, report) for job in jobs]
        while wait(running, timeout=0.5).not_done:
            show()
    for finished in running:
        finished.result()
    show()


def _run_in_process(job: Job, report: Callable[[int], None]) -> None:
    # Not multiprocessing: it would run the caller's script again, or fork a process that has threads.
    # -P keeps a folder named `scoring` in the user's workspace off the import path.
    command = [sys.executable, "-P", "-m", worker.__name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        with process.stdin:
            pickle.dump(job, process.stdin)
        for line in process.stdout:
            report(int(line))
    if process.returncode:
        raise Refused(
            f"A sorting process ended with status {process.returncode}. The run is stored; try again."
        )
