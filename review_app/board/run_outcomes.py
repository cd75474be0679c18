"""Each run's outcomes. Only the items that changed since it was last sorted are sorted again."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from review_app.board import cache, worker
from review_app.board.engine import Connection, save, view
from review_app.board.queries import query
from review_app.board.worker import ItemToSort, Job, run_job
from review_app.bulk import collector_paused
from review_app.errors import Refused
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import ROWS_A_GROUP, Run
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress
from scoring import Grid
from scoring.grader import grader_of

_CALLS_A_PROCESS = 30_000
_MOST_PROCESSES = 8
_NOT_THE_SCORERS = {
    **dict.fromkeys(("question", "guidelines", "average", "rank_by", "tasks", "review", "prompt"), True),
    "fields": {"__all__": {"weight", "critical"}},
}


@dataclass(frozen=True)
class RunSorter:
    paths: BenchmarkPaths
    grid: Grid
    db: Connection
    """Has the tables `all_items` and `stored_calls`."""
    progress: Progress

    def outcome_files(self, runs: Sequence[Run]) -> list[Path]:
        grader = grader_of(self.grid)
        scoring = self.grid.model_dump(mode="json", exclude=_NOT_THE_SCORERS)  # type: ignore[arg-type]
        settings = fingerprint(cache.CACHE_VERSION, grader.version, scoring)
        self.db.execute(query("sorting.items"), {"settings": settings, "paired": grader.has_chance_floor})
        digests = dict(self.db.execute(query("sorting.digest_by_run")).fetchall())
        files: list[Path] = []
        for run_no, run in enumerate(runs):
            parent = self.paths.cache / "outcomes" / run.name
            build = partial(self._sort, run_no, run, parent)
            files += cache.cached(parent, fingerprint(run.hash, digests.get(run_no)), build).glob("*.parquet")
        return files

    def _sort(self, run_no: int, run: Run, parent: Path, folder: Path) -> None:
        self.db.execute(query("sorting.plan"), {"run_no": run_no})
        if earlier := next(filter(cache.is_whole, cache.recent(parent)), None):
            view(self.db, "sorted_before", earlier.glob("*.parquet"))
            self.db.execute(query("sorting.keep"))
            save(self.db, "still_valid", folder / "kept.parquet")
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
        items_in: dict[int, dict[str, ItemToSort]] = {}
        for item, first, last, *wanted in self.db.execute(query("sorting.to_sort")).fetchall():
            for group in range(first // ROWS_A_GROUP, last // ROWS_A_GROUP + 1):
                items_in.setdefault(group, {})[item] = ItemToSort(*wanted)
        groups = sorted(items_in)
        processes = max(1, min(_cores(), _MOST_PROCESSES, len(groups) * ROWS_A_GROUP // _CALLS_A_PROCESS))
        jobs = []
        for part in range(processes):
            own = groups[part::processes]
            items = {item: wanted for group in own for item, wanted in items_in[group].items()}
            jobs.append(Job(self.paths.name, self.grid, run.answers, own, items, folder / f"{part}.parquet"))
        return jobs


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
