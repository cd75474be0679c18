"""JSONL, and the shapes in which a table is saved as one JSON document."""

from itertools import chain, islice
from typing import Any

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.json_text import JsonFile, RepeatedKey, as_text
from review_app.intake.files.source import NothingToRead, Numbered, Source
from review_app.intake.tables.cells import brief
from review_app.intake.tables.table import Table, Vocabulary, header_key, known_headers, sheet_table
from review_app.rows import Row

_ONLY_IN_ROWS = ("case", "item", "itemid", "verdict", "reply", "reference")


def json_table(file: JsonFile, known: Vocabulary) -> Table:
    """Return the table in a JSON or JSONL file. `known` are the headers by which a table is recognised."""
    source, records = file.source, file.records()
    if isinstance(file.first, list):
        return sheet_table(
            source, "JSON", (list(map(as_text, _cells(source, *row))) for row in records), known
        )
    if isinstance(file.first, dict) and not file.is_array and not any(islice(file.records(), 1, 2)):
        records = enumerate(_unwrapped(source, file.first, known), 1)
    headers: list[str] = []
    format = "JSONL" if file.by_line or source.path.suffix.lower() == ".jsonl" else "JSON"
    return Table(source, format, headers, _rows(source, records, headers), typed=True)


def _cells(source: Source, number: int, row: Any) -> list[Any]:
    if not isinstance(row, list):
        raise source.error("it is not a list, as the first row is", number)
    return row


def _rows(source: Source, records: Numbered, headers: list[str]) -> Numbered:
    """Yield the rows, and add each new key to `headers`."""
    seen: set[str] = set()
    for number, row in records:
        if isinstance(row, RepeatedKey):
            raise source.error(f"it gives {row.key!r} twice", number)
        if not isinstance(row, dict):
            kind = BadInput if headers else NothingToRead
            raise source.error(f"a row is a JSON object, and this is {brief(row)}", number, kind=kind)
        if not seen.issuperset(row):
            headers += [key for key in row if key not in seen]
            seen.update(row)
            if len(headers) > limits.MAX_COLUMNS:
                raise source.past_limit("it has", f"{limits.MAX_COLUMNS:,} keys", number)
        if row:
            yield number, row


def _unwrapped(source: Source, document: Row, known: Vocabulary) -> list[Any]:
    """Return the rows of a document that is one object. It may be a single row itself."""
    is_row = any(header_key(key) in _ONLY_IN_ROWS and isinstance(cell, str) for key, cell in document.items())
    if is_row or isinstance(document, RepeatedKey):
        return [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if lists.keys() >= {"columns", "data"}:  # This is pandas' `split` form.
        rows = [_cells(source, *row) for row in enumerate(lists["data"], 1)]
        if any(len(row) != len(lists["columns"]) for row in rows):
            raise source.error("a row of `data` is not as long as `columns`")
        return [dict(zip(map(as_text, lists["columns"]), row, strict=True)) for row in rows]
    values = document.values()
    all_objects = all(type(value) is dict for value in values)
    tables = {key: rows for key, rows in lists.items() if rows and isinstance(rows[0], dict)}
    known_tables = {key: rows for key, rows in tables.items() if known_headers(rows[0], known) >= 2}
    if known_headers(document, known) >= 2:  # The keys are columns.
        if len(lists) == len(document) and len(set(map(len, values))) == 1:
            return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
        if all_objects:
            indexes = dict.fromkeys(chain(*values))
            return [{key: column[i] for key, column in document.items() if i in column} for i in indexes]
        if not known_tables:
            return [document]
    if tables := known_tables or tables:
        held, *others = tables.values()
        if others:
            cause = f"it holds several tables: {', '.join(tables)}. Save each as a file of its own."
            raise source.error(cause, kind=NothingToRead)
        shared = {
            key: document[key]
            for key in document
            if header_key(key) in ("model", "modelname", "modelversion")
        }
        return [shared | row if type(row) is dict else row for row in held]
    return [{"id": key} | row for key, row in document.items()] if all_objects else [document]
