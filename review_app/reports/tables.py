"""How a table is described, so that the terminal, Markdown, the pages and a publication draw the same one.

The tables themselves are in `ranking_tables.py`, `diff_text.py` and `listings.py`. They are drawn by
`commands.output.emit_table`, by `markdown_table` below, and by the macro in `templates/table.html`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

_MARKDOWN_PUNCTUATION = re.compile(r"([\\`*_\[\]<>|~$&!#:@])")


def plain(value: object) -> str:
    """Return a value as a cell's text. Counts get thousands separators, lists commas, and None is blank."""
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return f"{value:,}" if isinstance(value, int) else str(value or "")


class Column(NamedTuple):
    """One column of a table, such as `Column("Rate", "rate", percent)`."""

    title: str
    value: str | Callable[[Any], object]
    """The name of the row's attribute or dictionary entry, or a function of the row."""
    format: Callable[[Any], str] = plain
    meaning: str = ""
    """A sentence that the pages print under the table."""
    short: str = ""
    """A shorter title for the terminal."""
    text: bool = False
    """Whether the pages align it left, as text. Otherwise they align it right, as numbers."""
    optional: bool = False
    """Whether it is left out when its value is None in every row."""
    totalled: bool = False
    """Whether it has a cell in the row of totals."""

    def read(self, row: Any) -> object:
        """Return this column's value in a `row`."""
        if callable(self.value):
            return self.value(row)
        return row.get(self.value) if isinstance(row, dict) else getattr(row, self.value)

    def cell(self, row: Any) -> str:
        """Return this column's text in a `row`."""
        return self.format(self.read(row))


class Table:
    """Rows under columns. Iterating over it gives the header and then each row, as plain text.

    Args:
        columns: The columns, in order.
        rows: An object or a dictionary for each row.
        total: The same for a last row, which covers all cases.
    """

    def __init__(self, columns: Iterable[Column], rows: Sequence[Any], total: object = None) -> None:
        self.columns = [
            column
            for column in columns
            if not column.optional or any(column.read(row) is not None for row in rows)
        ]
        self.rows, self.total = rows, total

    def in_parts(self, most: int) -> list["Table"]:
        """Return tables that each have the first column and up to `most` others, so that they fit a page."""
        first, *others = self.columns
        return [Table([first, *others[at : at + most]], self.rows) for at in range(0, len(others), most)]

    def __iter__(self) -> Iterator[list[str]]:
        yield [column.short or column.title for column in self.columns]
        for row in self.rows:
            yield [column.cell(row) for column in self.columns]
        if self.total:
            yield ["All cases", *(c.cell(self.total) if c.totalled else "" for c in self.columns[1:])]


def markdown_table(table: Table) -> str:
    """Return a table as Markdown."""
    header, *rows = (list(map(markdown_text, row)) for row in table)
    return "".join(f"| {' | '.join(line)} |\n" for line in (header, ["---"] * len(header), *rows))


def markdown_text(text: str) -> str:
    """Return text on one line, escaped so that Markdown shows it literally."""
    return _MARKDOWN_PUNCTUATION.sub(r"\\\1", " ".join(text.split()))
