"""A table, whatever it was saved as, and how to find one among the rows of a sheet."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from review_app import limits
from review_app.intake.files.source import Numbered, Source
from review_app.intake.tables.cells import BadValue, folded
from review_app.rows import Row

Vocabulary = Collection[str]
"""The headers that a reader knows, as `header_key` gives them."""

PARQUET = "Parquet"
SAMPLE_ROWS = 200
HEADER_WITHIN = 40
_TOTAL = re.compile(
    r"(grand |sub)?totals?|sum|average|avg|mean|overall|accuracy|summe|gesamt|totaal|итого|合计|合計", re.I
)
_FORMULA_GUARD = re.compile(r"^'(?=[\t\r]|\s*[-=+@＝＋－＠])")
_FIGURE = re.compile(r"[-+$€£\d\s.,%/]*")


@dataclass
class Table:
    """A table's headers and rows, and the roles that a reader has given its columns."""

    source: Source
    format: str
    headers: list[str]
    """In JSON, this list grows when a row brings a new key."""
    rows: Numbered
    typed: bool = False
    """JSON and Parquet have lists, objects and null. The cells of a sheet are all text."""
    separator: str | None = None
    """For a sheet, this is what separates its cells, which is an empty string in a workbook."""
    option: str = "--column"
    """The option with which the user chooses this table's columns."""

    def __post_init__(self) -> None:
        first = list(islice(rows := iter(self.rows), SAMPLE_ROWS))
        self.sample: list[Row] = [row for _, row in first]
        self.rows = chain(first, rows)
        self.chosen: Mapping[str, str] = {}
        """What the user gave for each role."""
        self.columns: dict[str, str] = {}
        """The header or pattern that is taken for each role, as the option would give it."""
        self.spread: dict[str, list[str]] = {}
        """The headers behind each role that the user chose. An id or a model may have several."""

    @property
    def used(self) -> set[str]:
        """Return the headers that have a role."""
        return set(chain(self.columns.values(), *self.spread.values()))

    def headers_of(self, role: str) -> list[str]:
        """Return the headers that together give a role, such as the columns that an id is made of."""
        return self.spread.get(role, [self.columns[role]]) if role in self.columns else []

    def unguarded(self, row: Row) -> Row:
        """Return a row without the apostrophes that Arbiter's CSV puts before what looks like a formula."""
        return row if self.typed else {header: _FORMULA_GUARD.sub("", cell) for header, cell in row.items()}

    def note(self, text: str) -> None:
        """Tell the user something about how the table was read."""
        self.source.note(text)

    def unnest(self, path: str) -> None:
        """Make a column of a value inside a cell, such as `response.text`, `resps.0` or `turns[-1].text`."""
        steps = re.sub(r"\[(-?\d+)\]", r".\1", path).split(".")

        def lifted(row: Row) -> Row:
            value: Any = row
            with suppress(LookupError, TypeError, ValueError):
                for step in steps:
                    value = value[int(step) if isinstance(value, list) else step]
                row[path] = value
            return row

        if path not in self.headers and any(path in lifted(row) for row in self.sample):
            self.sample = list(map(lifted, self.sample))
            self.rows = ((number, lifted(row)) for number, row in self.rows)
            self.headers.append(path)

    def sampled(self, header: str) -> list[Any]:
        """Return a column's first values, without blanks."""
        return [row[header] for row in self.sample if row.get(header) not in (None, "")]

    def require_cells(self, row: Row, headers: Iterable[str]) -> None:
        """Refuse a row of a sheet that ends before one of these columns."""
        for header in headers:
            if header not in row and not self.typed:
                raise BadValue(f"it is too short to have {header!r}. Put quotes around line breaks.")


def header_key(header: str) -> str:
    """Return the form in which headers are compared, so that `Cost (USD)` and `cost_usd` are one."""
    text = folded(header)
    return re.sub(r"[\W_]+", "", text) or text


def known_headers(cells: Iterable[str], vocabulary: Vocabulary) -> int:
    """Return how many different known headers are among the cells."""
    return len({header_key(cell) for cell in cells if len(cell) < 100}.intersection(vocabulary))


def find_header(rows: Sequence[list[str]], vocabulary: Vocabulary) -> tuple[int, list[str]]:
    """Return the number and the cells of the header row, past any title. Blank rows give 0 and no cells."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(widths):
        return 0, []
    known = [known_headers(row, vocabulary) for row in rows]
    wide = [index for index, width in enumerate(widths) if width > max(widths) / 2]
    at = known.index(max(known)) if max(known) >= 2 else max(wide[:3], key=known.__getitem__)
    return at + 1, rows[at]


def sheet_table(
    source: Source, format: str, rows: Iterator[list[str]], vocabulary: Vocabulary, separator: str = ""
) -> Table:
    """Return the table in a sheet's rows, which are numbered as a spreadsheet shows them."""
    first = list(islice(rows, HEADER_WITHIN))
    number, top = find_header(first, vocabulary)
    if len(top) > limits.MAX_COLUMNS:
        raise source.past_limit("it has", f"{limits.MAX_COLUMNS:,} columns", number)
    if any(map(str.strip, chain(*first[: number - 1]))):
        source.note(f"The header is row {number}; what is above it was passed over.")
    body = _body(source, top, enumerate(chain(first[number:], rows), number + 1), format == "xlsx")
    return Table(source, format, _distinct(top), body, separator=separator)


def _distinct(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {number}"
        while name in headers:
            name += "'"
        headers[name] = None
    return list(headers)


def _body(source: Source, top: list[str], rows: Numbered, is_ragged: bool) -> Numbered:
    """Yield the rows under the header `top`, without blank ones, repeated headers and closing totals."""
    headers, width, held = _distinct(top), len(top), []
    for number, cells in rows:
        lead = next(filter(str.strip, cells), None)
        if lead is None or (cells[1:] == top[1:] and cells[0].lstrip("\ufeff") in top[:1]):
            continue
        if is_ragged:
            cells += [""] * (width - len(cells))
        elif any(map(str.strip, cells[width:])):
            raise source.error(
                f"it has {len(cells)} cells, and the header has {width}. "
                "Put quotes around a cell that holds the separator.",
                number,
            )
        held.append((number, dict(zip(headers, cells, strict=False))))
        # What looks like a row of totals is held back. It is an ordinary row if another follows it.
        is_total = _TOTAL.fullmatch(lead.strip(" :")) and "" in cells
        if not (is_total and all(cell is lead or _FIGURE.fullmatch(cell) for cell in cells)):
            yield from held
            held.clear()
    for number, _ in held:
        source.note(f"Row {number} was passed over as a row of totals.")
