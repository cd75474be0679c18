"""DuckDB, as an in-memory engine over Parquet files."""

import tempfile
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

Connection = duckdb.DuckDBPyConnection


def connect() -> Connection:
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": "1GB",
            "temp_directory": str(Path(tempfile.gettempdir()) / f"arbiter-{uuid.uuid4().hex}"),
        }
    )


def literal(text: object) -> str:
    """For statements that take no parameters: views and COPY."""
    return "'" + str(text).replace("'", "''") + "'"


def scan(files: Iterable[Path]) -> str:
    """The table expression that reads these files, whatever their paths contain."""
    patterns = ("".join(f"[{c}]" if c in "*?[" else c for c in str(file)) for file in files)
    return f"read_parquet([{', '.join(map(literal, patterns))}], hive_partitioning = false)"


def save(connection: Connection, query: str, path: Path) -> None:
    connection.execute(f"COPY ({query}) TO {literal(path)} (FORMAT parquet)")


def table_of(rows: Sequence[Sequence[object]], schema: pa.Schema) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.table(
        [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)], schema=schema
    )
