"""Each run's outcomes. Only the items that changed since it was last sorted are sorted again."""

import operator
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from review_app.board.engine import Connection, query, save, view
from review_app.board.grading import ItemToSort, sort_calls
from review_app.errors import Refused
from review_app.ledger.identity import fingerprint
from review_app.progress import Progress, collector_paused
from review_app.store import cache
from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import ROWS_A_GROUP, Run
from scoring import Grid
from scoring.grader import grader_of

_GROUPS_A_PART = 4
_SECONDS_A_PROCESS = 10.0
"""A process takes a second or two to start, so it needs this much work to be worth it."""
_MOST_PROCESSES = 8
_NOT_THE_SCORERS = {
    **dict.fromkeys(
        ("question", "guidelines", "average", "rank_by", "tasks", "review", "prompt", "judge"), True
    ),
    "fields": {"__all__": {"weight", "critical"}},
}


def outcome_files(
    db: Connection, paths: BenchmarkPaths, grid: Grid, runs: Sequence[Run], progress: Progress
) -> list[Path]:
    """Return the files with every run's outcomes. `db` has the tables `all_items` and `stored_calls`."""
    grader = grader_of(grid)
    scoring = grid.model_dump(mode="json", exclude=_NOT_THE_SCORERS)  # type: ignore[arg-type]
    settings = fingerprint(cache.CACHE_VERSION, grader.version, scoring)
    db.execute(query("sorting.items"), {"settings": settings, "paired": grader.has_chance_floor})
    digests = dict(db.execute(query("sorting.digest_by_run")).fetchall())

    def sort(run_no: int, run: Run, folder: Path) -> None:
        db.execute(query("sorting.plan"), {"run_no": run_no})
        if earlier := next(filter(cache.is_whole, cache.recent(folder.parent)), None):
            view(db, "sorted_before", earlier.glob("*.parquet"))
            db.execute(query("sorting.keep"))
            save(db, "still_valid", folder / "kept.parquet")
        jobs = [
            partial(sort_calls, paths.name, grid, run.answers, groups, items, folder / f"{groups[0]}.parquet")
            for groups, items in _parts_to_sort(db)
        ]
        for done, _ in enumerate(_carried_out(jobs), 1):
            progress("Sorting answers", done * run.calls // len(jobs), run.calls)

    folders = (
        cache.cached(
            paths.cache / "outcomes" / run.name, fingerprint(run.hash, digests.get(n)), partial(sort, n, run)
        )
        for n, run in enumerate(runs)
    )
    return [file for folder in folders for file in folder.glob("*.parquet")]


@collector_paused()
def _parts_to_sort(db: Connection) -> list[tuple[list[int], dict[str, ItemToSort]]]:
    """Split the row groups that hold the items to sort into parts, each with its items."""
    groups, items = defaultdict[int, set[int]](set), defaultdict[int, dict[str, ItemToSort]](dict)
    for item, first, last, *wanted in db.execute(query("sorting.to_sort")).fetchall():
        for group in range(first // ROWS_A_GROUP, last // ROWS_A_GROUP + 1):
            groups[group // _GROUPS_A_PART].add(group)
            items[group // _GROUPS_A_PART][item] = ItemToSort(*wanted)
    return [(sorted(groups[part]), items[part]) for part in groups]


def _carried_out(jobs: Sequence[Callable[[], None]]) -> Iterator[None]:
    """Run the jobs, and yield as each ends. The first shows whether the rest are worth more processes."""
    if not jobs:
        return
    started = time.thread_time()
    yield jobs[0]()
    jobs = jobs[1:]
    seconds = (time.thread_time() - started) * len(jobs)
    if (processes := min(_MOST_PROCESSES, len(jobs), int(seconds / _SECONDS_A_PROCESS))) > 1:
        import loky

        processes = min(processes, loky.cpu_count())
    if processes < 2:
        yield from map(operator.call, jobs)
        return
    pa.default_memory_pool().release_unused()  # What reading the run took is better left to the workers.
    # The standard library's pool would run the caller's script again, or fork a process that has threads.
    pool = loky.ProcessPoolExecutor(processes)
    try:
        yield from pool.map(operator.call, jobs)
    except loky.BrokenProcessPool:
        raise Refused("A sorting process was killed. The run is stored, so try again.") from None
    finally:
        pool.shutdown(kill_workers=True)
