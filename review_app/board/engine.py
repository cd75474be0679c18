"""DuckDB, as an in-memory engine over Parquet files."""

import functools
import glob
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import pyarrow as pa
from filelock import BaseFileLock, FileLock, Timeout

from review_app.errors import Refused
from review_app.intake.store import atomic

Connection = duckdb.DuckDBPyConnection

_MOST_SPILLED = 8 * 2**30
_FILE_PLACE = {"file_index": pa.int32(), "file_row_number": pa.int32()}


def connect(cache: Path) -> Connection:
    """What does not fit in memory spills into `cache`, and never takes more than half the free space."""
    owner = Path(_claim_spill(cache / "spill").lock_file)
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": "1GB",
            "temp_directory": str(owner.with_suffix(f".{uuid.uuid4().hex}")),
            "max_temp_directory_size": f"{min(_MOST_SPILLED, shutil.disk_usage(cache).free // 2)}B",
        }
    )


def sweep_spills(cache: Path) -> None:
    """Remove what killed processes spilled: the system has released their locks."""
    for lock in (cache / "spill").glob("*.lock"):
        with suppress(Timeout, OSError):
            with FileLock(lock, blocking=False):
                for folder in lock.parent.glob(f"{lock.stem}.*"):
                    atomic.remove(folder)
            lock.unlink(missing_ok=True)


@functools.cache
def _claim_spill(parent: Path) -> BaseFileLock:
    """Held for as long as this process lives."""
    parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(parent / f"{uuid.uuid4().hex}.lock", thread_local=False)
    lock.acquire()
    return lock


@contextmanager
def explained(db: Connection) -> Iterator[Connection]:
    """Closes the connection. Faults of the machine, and Ctrl-C, come out as what they are."""
    try:
        with db:
            yield db
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        cause = str(error).partition("\n")[0]
        raise Refused(f"The results cannot be worked out here. Nothing stored is harmed. {cause}") from error
    except (duckdb.InterruptException, RuntimeError) as error:
        if "interrupt" in str(error).lower():
            raise KeyboardInterrupt from None
        raise


def view(db: Connection, name: str, files: Iterable[Path], schema: pa.Schema | None = None) -> None:
    """A view of these files.

    With a `schema` there may be none, each row has its place in them, and only this cursor sees the view.
    """
    patterns = ", ".join(_literal(glob.escape(str(file))) for file in files)
    source = f"read_parquet([{patterns}], hive_partitioning = false)"
    if schema and not patterns:
        columns = pa.schema([*schema, *_FILE_PLACE.items()])
        db.register(source := f"no_{name}", columns.empty_table())
    place = "".join(f", {column}::INTEGER AS {column}" for column in _FILE_PLACE) if schema else ""
    listed = ", ".join(f'"{column}"' for column in schema.names) if schema else "*"
    db.execute(
        f"CREATE OR REPLACE {'TEMP' if schema else ''} VIEW {name} AS SELECT {listed}{place} FROM {source}"
    )


def save(db: Connection, table: str, path: Path) -> None:
    db.execute(f"COPY (FROM {table}) TO {_literal(path)} (FORMAT parquet)")


def table_of(rows: Sequence[Sequence[object]], schema: pa.Schema) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.table(
        [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)], schema=schema
    )


def _literal(text: object) -> str:
    """Views and COPY take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"
