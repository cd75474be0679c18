"""DuckDB as an in-memory engine over Parquet files, and the queries in `sql/`."""

import glob
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb
import pyarrow as pa

from review_app.errors import Refused
from review_app.store import atomic

Connection = duckdb.DuckDBPyConnection

_MOST_SPILLED = 8 * 2**30
_ABANDONED_AFTER_S = 3_600
_FILE_PLACE = {"file_index": pa.int32(), "file_row_number": pa.int32()}


def connect(cache: Path) -> Connection:
    """Open a database. What does not fit in memory spills into `cache`, using at most half the free space."""
    (spills := cache / "spill").mkdir(parents=True, exist_ok=True)
    for folder in spills.iterdir():
        # DuckDB removes what it spilled, unless its process is killed.
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S:
                atomic.remove(folder)
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": "1GB",
            "temp_directory": str(spills / uuid.uuid4().hex),
            "max_temp_directory_size": f"{min(_MOST_SPILLED, shutil.disk_usage(cache).free // 2)}B",
        }
    )


@contextmanager
def explained(db: Connection) -> Iterator[Connection]:
    """Yield the connection and then close it. A full disk raises `Refused`, Ctrl-C `KeyboardInterrupt`."""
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
    """Create a view of these Parquet files.

    With a `schema`, the list of files may be empty, each row has its place in the files, and only this cursor
    sees the view.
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
    """Write a table to a Parquet file."""
    db.execute(f"COPY (FROM {table}) TO {_literal(path)} (FORMAT parquet)")


def _literal(text: object) -> str:
    """Quote text for SQL, since views and COPY take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


_FOLDER = Path(__file__).with_name("sql")


@cache
def query(name: str) -> str:
    """Return a file of `sql/`, or with `FILE.NAME` the part that follows its line `-- name: NAME`."""
    file, _, part = name.partition(".")
    whole = (_FOLDER / f"{file}.sql").read_text(encoding="utf-8")
    if not part:
        return whole
    _, *named = re.split(r"^-- name: (\w+)\n", whole, flags=re.MULTILINE)
    return str(dict(zip(named[::2], named[1::2], strict=True))[part])
