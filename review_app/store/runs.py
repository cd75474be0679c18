"""Runs: one import of raw replies each, never rewritten."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import orjson
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import TypeAdapter, ValidationError

from review_app.errors import BadInput, Refused
from review_app.formats import RUN_FORMAT, folder_stamp, utc_now
from review_app.intake.records import CALL_SCHEMA
from review_app.ledger.identity import fingerprint
from review_app.rows import Row
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths, visible_folders
from review_app.store.manifest import MANIFEST, DamagedManifest, read_manifest, write_manifest
from review_app.store.own_evidence import OWN_EVIDENCE, OwnEvidence
from review_app.store.slots import SLOT_SCHEMA, Taken
from scoring.item import Item

ROWS_A_GROUP = 2048
"""Small row groups let the review page fetch one reply without reading the rest."""
USED = "items.jsonl"
GIVEN = "given.jsonl"
SLOTS = "slots.parquet"
_NAME_DIGITS = 12

TreatAs = Literal["retry", "repeat", "version"]


@dataclass(frozen=True)
class Run:
    """A stored run, as its manifest describes it."""

    folder: Path
    hash: str
    """The hash of its manifest, which covers every file in it."""
    time: str
    identity: str
    checkers: bool
    models: tuple[str, ...]
    calls: int
    failed_calls: int
    sources: tuple[str, ...]
    items_hash: str | None = None
    """The hash of its record of the items that it gave."""
    treat_as: TreatAs | None = None
    """What the owner said that it is to the model's earlier runs, if anything."""
    adviser: str | None = None
    """The adviser's name, if the run holds opinions in place of answers."""
    format: int = RUN_FORMAT
    taken: tuple[Taken, ...] = ()
    replaces: tuple[str, ...] = ()
    """These runs were withdrawn when it was added."""

    @property
    def name(self) -> str:
        """The run's name, which is its time and the start of its hash."""
        return self.folder.name

    @property
    def answers(self) -> Path:
        """The Parquet file with its calls."""
        return self.folder / "answers.parquet"

    def rows(self, file: str) -> Iterator[Row]:
        """Yield the lines of one of the run's JSONL files."""
        try:
            with (self.folder / file).open("rb") as lines:
                yield from map(orjson.loads, lines)
        except (OSError, ValueError):
            raise BadInput(f"{self.folder / file} is missing or damaged. Put back a copy.") from None


_RUN = TypeAdapter(Run)


def stored_runs(paths: BenchmarkPaths, *, advice: bool = False) -> list[Run]:
    """Return the runs, oldest first. With `advice`, advisers' runs are included."""
    return [run for run in map(read_run, visible_folders(paths.runs)) if advice or not run.adviser]


def read_run(folder: Path) -> Run:
    """Return the run that is stored in this folder."""
    try:
        manifest = read_manifest(folder)
        items_hash = manifest["files"].get(GIVEN) or manifest["files"].get(USED)
        found = {"folder": folder, "hash": atomic.file_hash(folder / MANIFEST), "items_hash": items_hash}
        return _RUN.validate_python(manifest | found)
    except (DamagedManifest, ValidationError):
        raise DamagedManifest(
            f"{folder} is not a whole run: its {MANIFEST} is missing or damaged. "
            "Put back a copy, or move the folder out of runs/."
        ) from None


def read_calls(file: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """Read a run's answers or slots, and name the file if it is damaged."""
    try:
        with pq.ParquetFile(file) as opened:
            return opened.read(columns)
    except (OSError, pa.ArrowException):
        raise damaged(file) from None


def damaged(file: Path) -> Refused:
    """Return the error for a file of a run that cannot be read."""
    return Refused(f"{file} is missing or damaged. `arbiter verify` says what was altered.")


def name_matches_manifest(folder: Path) -> bool:
    """Return whether the folder's name ends in the hash of its manifest."""
    return folder.name.endswith(atomic.file_hash(folder / MANIFEST)[:_NAME_DIGITS])


def run_identity(
    sources: Iterable[Path],
    models: Sequence[str],
    columns: Mapping[str, str],
    checkers: bool,
    **options: str | None,
) -> str:
    """Return a hash that is equal for the same bytes read in the same way, whatever the files are called."""
    parts = [sorted(map(atomic.file_hash, sources)), models, sorted(columns.items()), checkers]
    parts += [option for option in sorted(options.items()) if option[1]]
    return fingerprint(*parts)


def model_names(calls: pa.Table) -> list[str]:
    """Return the names of the models in these calls, sorted."""
    return sorted(pc.unique(calls["model"]).to_pylist())


def write_run(
    paths: BenchmarkPaths,
    calls: pa.Table,
    taken: Sequence[Taken],
    items: Iterable[Item],
    sources: Sequence[Path],
    *,
    identity: str,
    checkers: bool,
    treat_as: TreatAs | None = None,
    given: Iterable[object] = (),
    replaces: Sequence[str] = (),
) -> Run:
    """Store a run. `calls` has the columns of both the answers and their slots."""
    atomic.sweep(paths.runs)
    with atomic.staged(paths.runs) as folder:
        with ThreadPoolExecutor(1) as beside:
            writing = beside.submit(_write_calls, calls, folder)
            names = copy_sources(sources, folder / "imported")
            for name, rows in ((USED, (item.as_row() for item in items)), (GIVEN, given)):
                with (folder / name).open("wb") as file:
                    file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
            writing.result()
        facts = {
            "format": RUN_FORMAT,
            "identity": identity,
            "checkers": checkers,
            "models": model_names(calls),
            "calls": len(calls),
            "failed_calls": len(calls) - calls["error"].null_count,
            "sources": names,
            "taken": [part._asdict() for part in taken],
            "replaces": replaces,
        }
        return seal_run(folder, facts | ({"treat_as": treat_as} if treat_as else {}))


def seal_run(staged: Path, facts: Mapping[str, object]) -> Run:
    """Give a staged folder its manifest, and move it into use under its time and hash."""
    time = utc_now()
    digest = write_manifest(staged, {"time": time, **facts})
    atomic.seal(staged, target := staged.with_name(f"{folder_stamp(time)}-{digest[:_NAME_DIGITS]}"))
    return read_run(target)


def copy_sources(sources: Sequence[Path], folder: Path) -> list[str]:
    """Copy the imported files into a new folder, and return their names there."""
    folder.mkdir()
    names: list[str] = []
    for number, source in enumerate(sources, 1):
        names.append(f"{number}-{source.name}" if (folder / source.name).exists() else source.name)
        shutil.copyfile(source, folder / names[-1])
    return names


def _write_calls(calls: pa.Table, folder: Path) -> None:
    """Write the calls grouped by item, so that the scorer prepares each item once."""
    order = pc.sort_indices(calls["item"].combine_chunks().dictionary_encode().indices)
    pq.write_table(calls.select(SLOT_SCHEMA.names).take(order), folder / SLOTS, compression="zstd")
    files = {"answers.parquet": calls.select(CALL_SCHEMA.names)}
    if any(
        name in calls.column_names and calls[name].null_count < len(calls) for name in OwnEvidence._fields
    ):
        files[OWN_EVIDENCE] = calls.select(OwnEvidence._fields)
    for name, table in files.items():
        whole = table.combine_chunks()
        with pq.ParquetWriter(folder / name, whole.schema, compression="zstd") as writer:
            for start in range(0, len(calls), ROWS_A_GROUP):
                writer.write_table(whole.take(order[start : start + ROWS_A_GROUP]))
