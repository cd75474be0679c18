"""A table, whatever it was saved as, and how to find one among the rows of a sheet."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.source import Source

Row = dict[str, Any]
Vocabulary = Collection[str]
"""The headers that a reader knows, as `header_key` gives them."""

PARQUET = "Parquet"
SAMPLE_ROWS = 200
HEADER_WITHIN = 40
_TOTAL = re.compile(
    r"(grand |sub)?totals?|sum|average|avg|mean|overall|accuracy|summe|gesamt|totaal|итого|合计|合計", re.I
)
_FIGURE = re.compile(r"[-+$€£\d\s.,%/]*")


@dataclass
class Table:
    source: Source
    format: str
    headers: list[str]
    """In JSON, this grows when a row brings a new key."""
    rows: Iterator[tuple[int, Row]]
    typed: bool = False
    """JSON has lists, objects and null. The cells of a sheet are all text."""
    sheet: str | None = None
    """Set where several sheets of a workbook are read."""
    semicolons: bool = False
    sample: list[Row] = field(init=False)

    def __post_init__(self) -> None:
        first = list(islice(self.rows, SAMPLE_ROWS))
        self.sample = [row for _, row in first]
        self.rows = chain(first, self.rows)

    @property
    def name(self) -> str:
        return f"{self.source.path}, sheet {self.sheet!r}" if self.sheet else str(self.source.path)

    @property
    def separator(self) -> str | None:
        """As `FileReading.separator` has it."""
        return None if self.typed else ";" * self.semicolons

    def error(self, cause: str, row: int | None = None) -> BadInput:
        return BadInput.at(self.name, row, cause)

    def note(self, text: str) -> None:
        self.source.note(text)

    def unnest(self, path: str) -> None:
        """Makes a column of a value inside a cell, such as `response.text`, `resps.0` or `turns[-1].text`."""
        steps = re.sub(r"\[(-?\d+)\]", r".\1", path).split(".")
        if not self.typed or path in self.headers or steps[0] not in self.headers:
            return

        def lifted(row: Row) -> Row:
            value: Any = row
            for step in steps:
                try:
                    value = value[int(step)] if isinstance(value, list) else dict.__getitem__(value, step)
                except (LookupError, TypeError, ValueError):
                    return row
            return row | {path: value}

        self.sample = [lifted(row) for row in self.sample]
        if any(path in row for row in self.sample):
            self.rows = ((number, lifted(row)) for number, row in self.rows)
            self.headers.append(path)

    def sampled(self, header: str) -> list[Any]:
        """The column's first values, blanks aside."""
        return [row[header] for row in self.sample if row.get(header) not in (None, "")]


def header_key(header: str) -> str:
    """`Cost (USD)`, `cost_usd` and `CostUsd` are one header."""
    folded = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded.strip()


def known_headers(cells: Iterable[str], vocabulary: Vocabulary) -> int:
    return len({key for cell in cells if len(cell) < 100 and (key := header_key(cell)) in vocabulary})


def find_header(rows: Sequence[Sequence[str]], vocabulary: Vocabulary) -> int | None:
    """Which of the first rows is the header, past titles and export details."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(widths):
        return None
    known = [known_headers(row, vocabulary) for row in rows]
    if max(known) >= 2:
        return known.index(max(known))
    wide = [index for index, width in enumerate(widths) if width > max(widths) / 2]
    return next((index for index in wide[:3] if known[index]), wide[0])


def sheet_table(
    source: Source, format: str, rows: Iterator[list[str]], vocabulary: Vocabulary, sheet: str | None = None
) -> Table:
    """Rows are numbered as a spreadsheet shows them."""
    first = list(islice(rows, HEADER_WITHIN))
    at = find_header(first, vocabulary)
    if at is None:
        return Table(source, format, [], iter(()))
    if len(first[at]) > limits.MAX_COLUMNS:
        raise source.error(f"it has more than {limits.MAX_COLUMNS:,} columns, the limit", at + 1)
    if any(cell.strip() for row in first[:at] for cell in row):
        source.notes.append(f"The header is row {at + 1}; what is above it was passed over.")
    headers = _distinct(first[at])
    body = _body(source, first[at], headers, enumerate(chain(first[at + 1 :], rows), at + 2), format)
    return Table(source, format, headers, body, sheet=sheet)


def _distinct(cells: Sequence[str]) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").split()) or f"column {number}"
        while name in headers:
            name += "'"
        headers[name] = None
    return list(headers)


def _body(
    source: Source, top: list[str], headers: list[str], rows: Iterator[tuple[int, list[str]]], format: str
) -> Iterator[tuple[int, Row]]:
    width, ragged = len(headers), format == "xlsx"
    totals: list[tuple[int, Row]] = []
    for number, cells in rows:
        lead = next((cell for cell in cells if cell and not cell.isspace()), None)
        if lead is None or (cells[1:] == top[1:] and cells[0].lstrip("\ufeff") == top[0]):
            continue  # Blank, or the header again where files were joined.
        if ragged:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and "".join(cells[width:]).strip():
            cause = f"it has {len(cells)} cells, and the header has {width}"
            raise source.error(f"{cause}. Put quotes around a cell that holds the separator.", number)
        row = number, dict(zip(headers, cells, strict=False))
        if _TOTAL.fullmatch(lead.strip(" :")) and _adds_up(cells, lead):
            totals.append(row)
            continue
        if totals:  # Not at the end, so they were ordinary rows.
            yield from totals
            totals.clear()
        yield row
    source.notes += [f"Row {number} was passed over as a row of totals." for number, _ in totals]


def _adds_up(cells: list[str], label: str) -> bool:
    return "" in cells and all(cell is label or _FIGURE.fullmatch(cell) for cell in cells)
