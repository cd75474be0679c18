"""Parquet, read a few rows at a time into what the same rows would be in JSON."""

from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from review_app import limits
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import NotJson, NumberText, parse
from review_app.intake.files.source import Source

# Few, since a value that repeats is stored once and unpacks once for each row.
_ROWS_A_BATCH = 32
_ROWS_A_REPORT = 20_000


class ParquetFile:
    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def first(self) -> Any:
        return next((row for _, row in self.records()), None)

    def records(self) -> Iterator[tuple[int, Any]]:
        number = unpacked = 0
        try:
            with pq.ParquetFile(self.source.path, buffer_size=2**20, pre_buffer=False) as file:
                self._require_within_limits(file)
                labels = _class_labels(file.schema_arrow)
                for batch in file.iter_batches(_ROWS_A_BATCH, use_threads=False):
                    if (unpacked := unpacked + batch.nbytes) > limits.MAX_FILE_BYTES:
                        raise self._past("it unpacks to", limits.in_words(limits.MAX_FILE_BYTES), number + 1)
                    for row in self._rows(batch, number + 1):
                        for name in labels.keys() & row.keys():
                            row[name] = labels[name].get(row[name])
                        yield (number := number + 1), row
                    if not number % _ROWS_A_REPORT:
                        self.source.report(number, file.metadata.num_rows)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = f"the Parquet file is damaged, cut off or cannot be read: {str(error)[:200]}"
            raise self.source.error(cause, number + 1 if number else None) from None

    def _require_within_limits(self, file: pq.ParquetFile) -> None:
        if file.metadata.num_rows > limits.MAX_PARQUET_ROWS:
            raise self._past("it has", f"{limits.MAX_PARQUET_ROWS:,} rows", limits.MAX_PARQUET_ROWS + 1)
        if file.metadata.num_columns > limits.MAX_COLUMNS:
            raise self._past("it has", f"{limits.MAX_COLUMNS:,} columns", 1)
        if any(file.schema.column(n).path.count(".") > limits.MAX_NESTING for n in range(len(file.schema))):
            raise self._past("it is nested", f"{limits.MAX_NESTING} levels deep", 1)
        row = 1
        for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
            if group.total_byte_size > min(
                limits.MAX_FILE_BYTES, group.num_rows * limits.MAX_LINE_BYTES + 2**20
            ):
                raise self._past("a row unpacks to", limits.in_words(limits.MAX_LINE_BYTES), row)
            row += group.num_rows
        if len(set(names := file.schema_arrow.names)) < len(names):
            raise self.source.error("two of its columns have one name")

    def _rows(self, batch: pa.RecordBatch, start: int) -> Iterator[dict[str, Any]]:
        if batch.nbytes > limits.MAX_LINE_BYTES:
            for n in (n for n in range(len(batch)) if batch.slice(n, 1).nbytes > limits.MAX_LINE_BYTES):
                raise self._past("the row unpacks to", limits.in_words(limits.MAX_LINE_BYTES), start + n)
        for cells in zip(*map(self._cells, batch.columns), strict=True):
            yield dict(zip(batch.schema.names, cells, strict=True))

    def _cells(self, column: pa.Array) -> list[Any]:
        if pa.types.is_floating(column.type):
            # Arrow prints a 32-bit 0.1 as 0.1, and 4.0, which pandas makes of 4 beside a gap, as 4.
            printed = column.cast(pa.string()).to_pylist()
            return [None if cell in (None, "nan") else NumberText(cell) for cell in printed]
        return [self._as_json(cell) for cell in column.to_pylist(maps_as_pydicts="lossy")]

    def _as_json(self, value: Any) -> Any:
        """An image, or a list of them, becomes the name of a document."""
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, int | float | Decimal):
            return NumberText(value)
        if _is_file(value[0] if isinstance(value, list) and value else value) and (images := embedded(value)):
            return self.source.attachments.keep(images)
        if isinstance(value, list):
            return list(map(self._as_json, value))
        if isinstance(value, dict):
            return {str(key): self._as_json(member) for key, member in value.items()}
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if isinstance(value, datetime) and value.time() == time():
            value = value.date()
        return value.isoformat() if isinstance(value, date | time) else str(value)

    def _past(self, what: str, limit: str, row: int) -> Exception:
        return self.source.error(f"{what} more than {limit}, the limit", row)


def _is_file(value: Any) -> bool:
    return isinstance(value, bytes) or (isinstance(value, dict) and value.keys() == {"bytes", "path"})


def _class_labels(schema: pa.Schema) -> dict[str, dict[str, str]]:
    """A Hugging Face data set stores a label as its number, and the names in the schema."""
    try:
        features = parse((schema.metadata or {})[b"huggingface"].decode())["info"]["features"]
        return {
            column: {str(number): str(name) for number, name in enumerate(feature["names"])}
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
            if column in schema.names and pa.types.is_integer(schema.field(column).type)
        }
    except (KeyError, TypeError, AttributeError, NotJson):
        return {}
