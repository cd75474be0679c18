"""Parquet, read a few rows at a time into what the same rows would be in JSON."""

from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from review_app import limits
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import NotJson, NumberText, parse
from review_app.intake.files.source import Records

# Batches are small, since a value that repeats is stored once but unpacks once for each row.
_ROWS_A_BATCH = 32
_ROWS_A_REPORT = 20_000


class ParquetFile(Records):
    """A Parquet file, such as a Hugging Face data set."""

    def records(self) -> Iterator[tuple[int, Any]]:
        """Yield each row with its number."""
        source = self.source
        number = unpacked = 0
        try:
            with pq.ParquetFile(source.path, buffer_size=2**20, pre_buffer=False) as file:
                self._require_within_limits(file)
                labels = _class_labels(file.schema_arrow)
                for batch in file.iter_batches(_ROWS_A_BATCH, use_threads=False):
                    unpacked += batch.nbytes
                    self._require_small_batch(batch, unpacked, number + 1)
                    for cells in zip(*map(self._cells, batch.columns), strict=True):
                        row = dict(zip(batch.schema.names, cells, strict=True))
                        number += 1
                        yield number, row | {name: labels[name].get(row[name]) for name in labels}
                    if not number % _ROWS_A_REPORT:
                        source.report(number, file.metadata.num_rows)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = f"the Parquet file is damaged, cut off or cannot be read: {error!s:.200}"
            raise source.error(cause, number and number + 1) from None

    def _require_within_limits(self, file: pq.ParquetFile) -> None:
        """Refuse what the file's own metadata shows to be too much, before anything is unpacked."""
        metadata, past_limit = file.metadata, self.source.past_limit
        if metadata.num_rows > limits.MAX_PARQUET_ROWS:
            raise past_limit("it has", f"{limits.MAX_PARQUET_ROWS:,} rows", limits.MAX_PARQUET_ROWS + 1)
        if metadata.num_columns > limits.MAX_COLUMNS:
            raise past_limit("it has", f"{limits.MAX_COLUMNS:,} columns", 1)
        if any(column.path.count(".") > limits.MAX_NESTING for column in file.schema):
            raise past_limit("it is nested", f"{limits.MAX_NESTING} levels deep", 1)
        row = 1
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            most = min(limits.MAX_FILE_BYTES, group.num_rows * limits.MAX_LINE_BYTES + 2**20)
            if group.total_byte_size > most:
                raise past_limit("a row unpacks to", limits.in_words(limits.MAX_LINE_BYTES), row)
            row += group.num_rows
        if len(set(names := file.schema_arrow.names)) < len(names):
            raise self.source.error("two of its columns have one name")

    def _require_small_batch(self, batch: pa.RecordBatch, unpacked: int, first_row: int) -> None:
        if unpacked > limits.MAX_FILE_BYTES:
            raise self.source.past_limit("it unpacks to", limits.in_words(limits.MAX_FILE_BYTES), first_row)
        longest = limits.MAX_LINE_BYTES
        if batch.nbytes > longest:
            for n in range(len(batch)):
                if batch.slice(n, 1).nbytes > longest:
                    raise self.source.past_limit(
                        "the row unpacks to", limits.in_words(longest), first_row + n
                    )

    def _cells(self, column: pa.Array) -> list[Any]:
        if pa.types.is_floating(column.type):
            # Arrow prints a 32-bit 0.1 as 0.1. It prints 4.0, which pandas makes of a 4 beside a gap, as 4.
            printed = column.cast(pa.string()).to_pylist()
            return [None if cell in (None, "nan") else NumberText(cell) for cell in printed]
        return list(map(self._as_json, column.to_pylist(maps_as_pydicts="lossy")))

    def _as_json(self, value: Any) -> Any:
        """Return a value as JSON would hold it. An image, or a list of them, becomes a document's name."""
        if isinstance(value, str | bool | None):
            return value
        if isinstance(value, int | float | Decimal):
            return NumberText(value)
        if _is_file(value) and (images := embedded(value)):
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


def _is_file(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_is_file, value[:1]))
    return isinstance(value, bytes) or (isinstance(value, dict) and value.keys() == {"bytes", "path"})


def _class_labels(schema: pa.Schema) -> dict[str, dict[str, str]]:
    """Return the names of each column's labels. Hugging Face stores numbers, and the names in the schema."""
    try:
        features = parse(schema.metadata[b"huggingface"].decode())["info"]["features"]
        return {
            column: {str(number): str(name) for number, name in enumerate(feature["names"])}
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
            if column in schema.names and pa.types.is_integer(schema.field(column).type)
        }
    except (KeyError, TypeError, AttributeError, NotJson):
        return {}
