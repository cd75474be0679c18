"""Rows are written as lines of JSONL or CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

import orjson

from review_app.rows import Row

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel does not read a CSV file as UTF-8."""
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def jsonl_lines(rows: Iterable[Row]) -> Iterator[str]:
    """Yield each row as a line of JSON."""
    for row in rows:
        yield orjson.dumps(row, default=str, option=orjson.OPT_APPEND_NEWLINE).decode()


def csv_lines(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[str]:
    """Yield the header and then each row as a line of CSV, with no cell that a spreadsheet would run."""
    # `writerow` returns what `write` does, which here is the line itself.
    writer = csv.writer(SimpleNamespace(write=str))
    yield writer.writerow(columns)
    for row in rows:
        yield writer.writerow(_cell(row.get(column)) for column in columns)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if isinstance(value, str) and (
        value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_STARTS)
    ):
        return f"'{value}"  # A spreadsheet would run it as a formula.
    return value
