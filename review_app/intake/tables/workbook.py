"""Excel workbooks, with each cell as the text that was typed into it."""

import datetime
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from decimal import Decimal
from itertools import islice, repeat
from typing import Any

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.archive import Archive
from review_app.intake.files.source import Source
from review_app.intake.tables.table import (
    HEADER_WITHIN,
    Table,
    Vocabulary,
    find_header,
    header_key,
    known_headers,
    sheet_table,
)

_MOST_ROWS = 2**20
_FULL_CELL = 32_767
_ROWS_A_REPORT = 5_000
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_COMPUTES = re.compile(r"\b[A-Z]{1,3}\$?\d+\b|[A-Z]\(")
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*]|_.')
_DIGITS = re.compile(r"(0*)(?:\.(0*))?(?=[^0#,.]*$)")


def is_workbook(archive: Archive) -> bool:
    return "xl/workbook.xml" in archive.members


def workbook_tables(archive: Archive, vocabulary: Vocabulary) -> Iterator[Table]:
    """The sheet with the most known headers, and every other that has the same ones."""
    source = archive.source
    source.require_size(limits.MAX_WHOLE_FILE_BYTES, "a workbook", "Save it as CSV.")
    archive.require_unpacked_size(limits.MAX_WORKBOOK_UNPACKED_BYTES)
    has_formulas, merges = _scan(archive)
    with ExitStack() as stack:
        values = _opened(source, stack, data_only=True)
        formulas = _opened(source, stack, data_only=False) if has_formulas else None

        def rows(title: str) -> Iterator[list[str]]:
            return _rows(source, values[title], formulas[title] if formulas else None)

        titles = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
        first_rows = {title: list(islice(rows(title), HEADER_WITHIN)) for title in titles}
        chosen = _choose(first_rows, vocabulary)
        if len(values.worksheets) > 1:
            others = [sheet.title for sheet in values.worksheets if sheet.title not in chosen]
            left = f" Passed over: {', '.join(others)}." if others else ""
            source.notes.append(f"Sheets read: {', '.join(chosen)}.{left}")
        for title in chosen:
            # A sheet that openpyxl streams does not give its merged cells, nor say openly where it is kept.
            merged = merges.get(values[title]._worksheet_path, ())
            filled = _unmerged(rows(title), merged, (find_header(first_rows[title], vocabulary) or 0) + 1)
            yield sheet_table(source, "xlsx", filled, vocabulary, title if chosen[1:] else None)


def _scan(archive: Archive) -> tuple[bool, dict[str, set[bytes]]]:
    """Return whether there are formulas, and each sheet's merged ranges.

    Reading every member also proves its size, before openpyxl reads some whole.
    """
    found, merges = False, defaultdict[str, set[bytes]](set)
    for name in archive.members:
        tail = b""
        for chunk in archive.chunks(name):
            if name.startswith("xl/worksheets/"):
                found = found or bool(_FORMULA.search(tail + chunk))
                merges[name].update(_MERGE.findall(tail + chunk))
            tail = chunk[-64:]
    return found, merges


def _unmerged(rows: Iterator[list[str]], ranges: Iterable[bytes], header: int) -> Iterator[list[str]]:
    """Give a merged cell's text to every cell that it covers, from the header row down.

    A title or a header that is merged across columns stays in the first, since it is no value of the others.
    """
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for left, top, right, bottom in (range_boundaries(cells.decode()) for cells in ranges):
        starting[top].append((left - 1, right, bottom))
    covered: dict[int, tuple[int, str]] = {}
    width = limits.MAX_COLUMNS
    for number, row in enumerate(rows, 1):
        width = len(row) if number == header else width
        for left, right, bottom in starting.pop(number, ()):
            if left < len(row):
                is_value = number > header and sum(map(bool, row)) > 1
                columns = range(left, min(right, width) if is_value else left + 1)
                covered |= dict.fromkeys(
                    columns, (bottom if number > header else min(bottom, header), row[left])
                )
        covered = {column: held for column, held in covered.items() if held[0] >= number}
        if covered and number >= header and any(row):
            row += [""] * (max(covered) + 1 - len(row))
            for column, (_, text) in covered.items():
                row[column] = text
        yield row


def _opened(source: Source, stack: ExitStack, *, data_only: bool) -> Any:
    import openpyxl

    file = stack.enter_context(source.path.open("rb"))  # Given a path, openpyxl insists on its suffix.
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise _damaged(source, error) from None
    return stack.enter_context(closing(book))


def _damaged(source: Source, error: Exception) -> BadInput:
    cause = str(error.__cause__ or error).partition("\n")[0][:200]
    return source.error(f"the workbook cannot be read ({cause}). Save it again, or as CSV.")


def _choose(first_rows: dict[str, list[list[str]]], vocabulary: Vocabulary) -> list[str]:
    headers = {
        title: [cell for cell in rows[at] if cell.strip()]
        for title, rows in first_rows.items()
        if (at := find_header(rows, vocabulary)) is not None
    }
    if not headers:
        return []
    best = max(headers.values(), key=lambda cells: known_headers(cells, vocabulary))
    return [
        title for title, cells in headers.items() if set(map(header_key, cells)) == set(map(header_key, best))
    ]


def _rows(source: Source, sheet: Any, formulas: Any) -> Iterator[list[str]]:
    typed_rows = _cell_rows(source, formulas) if formulas else repeat(())
    for number, (cells, typed) in enumerate(zip(_cell_rows(source, sheet), typed_rows, strict=False), 1):
        if number > _MOST_ROWS or len(cells) > limits.MAX_COLUMNS:
            raise source.error("the sheet has more rows or columns than Excel allows")
        if not number % _ROWS_A_REPORT:
            source.report(number)
        try:
            texts = ["" if cell.value is None else _text(cell) for cell in cells]
        except (LookupError, ArithmeticError) as error:
            raise _damaged(source, error) from None
        for index, cell in enumerate(typed):
            if cell.data_type == "f":
                texts[index] = _formula_text(source, cells[index], cell, texts[index])
        if _FULL_CELL in map(len, texts) and not any("Excel's limit" in note for note in source.notes):
            source.notes.append(f"A cell in row {number} is at Excel's limit on length, and may be cut off.")
        yield texts


def _cell_rows(source: Source, sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare one cell, whatever they wrote.
    rows = sheet.iter_rows()
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                cells = next(rows, None)
        except Exception as error:
            raise _damaged(source, error) from None
        if cells is None:
            return
        yield cells


def _formula_text(source: Source, result: Any, typed: Any, shown: str) -> str:
    """A reply that starts with `=` becomes a formula with no result when a script writes the workbook."""
    never_computed = result.value is None and result.data_type != "str"
    if not never_computed and shown != "#NAME?":
        return shown
    if isinstance(typed.value, str) and not _COMPUTES.search(typed.value):
        return typed.value
    if never_computed:
        cause = f"the formula in {typed.coordinate} has no stored result. Open the workbook and save it."
        raise source.error(cause, typed.row)
    return shown


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number_text(value, cell.number_format or "")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.time) and not value.second and "s" not in cell.number_format:
        return value.isoformat("minutes")
    return str(value)


def _number_text(value: float, number_format: str) -> str:
    """With the zeros and percent sign that its format shows, and never rounded to it."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    pattern = _LITERAL.sub("", number_format).partition(";")[0]
    percent = "%" if "%" in pattern else ""
    whole, _, decimals = f"{abs(number.scaleb(2 if percent else 0)):f}".partition(".")
    if "E" not in pattern.upper() and (digits := _DIGITS.search(pattern)):
        whole, decimals = whole.zfill(len(digits[1])), decimals.ljust(len(digits[2] or ""), "0")
    return f"{'-' if number < 0 else ''}{whole}{'.' if decimals else ''}{decimals}{percent}"
