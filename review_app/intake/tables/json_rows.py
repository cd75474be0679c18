"""JSONL, and the shapes in which a table is saved as one JSON document."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from review_app import limits
from review_app.intake.files.json_text import JsonFile, RepeatedKey, as_text
from review_app.intake.files.source import NothingToRead, Source
from review_app.intake.tables.table import Row, Table, Vocabulary, header_key, known_headers, sheet_table

_ONLY_IN_ROWS = ("case", "item", "itemid", "verdict", "reply", "reference")


def json_table(file: JsonFile, vocabulary: Vocabulary) -> Table:
    source, records = file.source, file.records()
    first = list(islice(records, 2))
    records = chain(first, records)
    if first and isinstance(first[0][1], list):
        cells = (["" if cell is None else as_text(cell) for cell in _listed(source, *row)] for row in records)
        return sheet_table(source, "JSON", cells, vocabulary)
    if len(first) == 1 and isinstance(file.first, dict) and not file.is_array:
        records = enumerate(_unwrapped(source, file.first, vocabulary), 1)
    headers: list[str] = []
    format = "JSONL" if file.by_line or source.path.suffix.lower() == ".jsonl" else "JSON"
    return Table(source, format, headers, _rows(source, records, headers), typed=True)


def _listed(source: Source, number: int, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise source.error("it is not a list, as the first row is", number)
    return value


def _rows(
    source: Source, records: Iterable[tuple[int, Any]], headers: list[str]
) -> Iterator[tuple[int, Row]]:
    seen: set[str] = set()
    for number, row in records:
        if type(row) is not dict:
            if isinstance(row, RepeatedKey):
                raise source.error(f"it gives {row.key!r} twice", number)
            kind = source.error if headers else lambda cause, row: NothingToRead.at(source.path, row, cause)
            raise kind(f"a row is a JSON object, and this is {as_text(row)[:40]!r}", number)
        if not seen.issuperset(row):
            headers += [key for key in row if key not in seen]
            seen.update(row)
            if len(headers) > limits.MAX_COLUMNS:
                raise source.error(f"it has more than {limits.MAX_COLUMNS:,} keys, the limit", number)
        if row:
            yield number, row


def _unwrapped(source: Source, document: Row, vocabulary: Vocabulary) -> Iterable[Any]:
    """The rows of a document that is one object."""
    values = list(document.values())
    is_row = any(header_key(key) in _ONLY_IN_ROWS and isinstance(cell, str) for key, cell in document.items())
    if is_row or isinstance(document, RepeatedKey):
        return [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = [as_text(name) for name in document["columns"]]
        rows = [_listed(source, *row) for row in enumerate(document["data"], 1)]
        if any(len(row) != len(names) for row in rows):
            raise source.error("a row of `data` is not as long as `columns`")
        return [dict(zip(names, row, strict=True)) for row in rows]
    lists = {
        key: value
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    }
    tables = {key: rows for key, rows in lists.items() if known_headers(rows[0], vocabulary) >= 2} or lists
    if known_headers(document, vocabulary) >= 2:
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
        if all(isinstance(value, dict) for value in values):
            indexes = dict.fromkeys(index for column in values for index in column)
            return [{key: column[i] for key, column in document.items() if i in column} for i in indexes]
        if not any(known_headers(rows[0], vocabulary) >= 2 for rows in tables.values()):
            return [document]
    if len(tables) > 1:
        cause = f"it holds several tables: {', '.join(tables)}. Save each as a file of its own."
        raise NothingToRead.at(source.path, None, cause)
    if tables:
        shared = {
            k: v for k, v in document.items() if header_key(k) in ("model", "modelname", "modelversion")
        }
        return [shared | row if type(row) is dict else row for row in next(iter(tables.values()))]
    if values and all(type(value) is dict for value in values):
        return [{"id": key} | row for key, row in document.items()]
    return [document]
