"""What another grader said of the cases. It is stored among the runs, and like them is never rewritten."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import Run, copy_sources, read_calls, seal_run

_FILE = "advice.parquet"


class Opinion(NamedTuple):
    """An adviser's verdict on one case, with the basis that it saw."""

    case: str
    basis: str
    verdict: str | None
    """None where the adviser was asked, and the call failed."""
    note: str | None = None
    rating: float | None = None
    """The rating from which a pass mark gave the verdict."""


_SCHEMA = pa.schema(dict.fromkeys(Opinion._fields, pa.string()) | {"rating": pa.float64()})


def write_advice(
    paths: BenchmarkPaths, adviser: str, opinions: Sequence[Opinion], sources: Iterable[Path], identity: str
) -> Run:
    """Store an adviser's opinions as a run. The caller holds the lock `add`."""
    atomic.sweep(paths.runs)
    with atomic.staged(paths.runs) as folder:
        table = pa.Table.from_pylist([opinion._asdict() for opinion in opinions], _SCHEMA)
        pq.write_table(table, folder / _FILE, compression="zstd")
        facts = {
            "identity": identity,
            "adviser": adviser,
            "checkers": False,
            "models": [],
            "calls": len(table),
            "failed_calls": table["verdict"].null_count,
            "sources": copy_sources(list(sources), folder / "imported"),
        }
        return seal_run(folder, facts)


def failed_cases(run: Run) -> list[str]:
    """Return the cases on which the call to the adviser failed."""
    return (
        [row["case"] for row in read_advice(run).to_pylist() if not row["verdict"]]
        if run.failed_calls
        else []
    )


def read_advice(run: Run) -> pa.Table:
    """Return the case, basis and verdict of each opinion. A call that failed has no verdict."""
    return read_calls(run.folder / _FILE, ["case", "basis", "verdict"])


def opinions_on(run: Run, cases: Sequence[str]) -> list[Opinion]:
    """Return what the run says of these cases, with its reasons."""
    table = read_calls(run.folder / _FILE)
    wanted = pc.is_in(table["case"], pa.array(cases, pa.string()))
    return [Opinion(**row) for row in table.filter(wanted).to_pylist() if row["verdict"]]
