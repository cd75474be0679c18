"""Excel workbooks, with each cell as the text that was typed into it."""

import datetime
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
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


def workbook_tables(source: Source, known: Vocabulary) -> Iterator[Table]:
    """Yield the visible sheet with the most `known` headers, and every other that has the same ones."""
    from openpyxl import load_workbook

    has_formulas, merges = _scan(source)
    warnings.filterwarnings("ignore", module="openpyxl")  # It warns of every feature that it does not keep.
    with _reporting_damage(source):
        # Given a path, openpyxl would insist on its suffix.
        load = partial(load_workbook, io.BytesIO(source.path.read_bytes()), read_only=True, keep_links=False)
        values, formulas = load(data_only=True), has_formulas and load()

    def rows(title: str) -> Iterator[list[str]]:
        return _rows(source, values[title], formulas and formulas[title])

    headers = {
        sheet.title: find_header(list(islice(rows(sheet.title), HEADER_WITHIN)), known)
        for sheet in values.worksheets
        if sheet.sheet_state == "visible"
    }
    keys = {title: set(map(header_key, cells)) - {""} for title, (_, cells) in headers.items() if cells}
    best = max(keys.values(), key=partial(known_headers, vocabulary=known), default=None)
    chosen = [title for title in keys if keys[title] == best]
    if len(values.worksheets) > 1:
        others = ", ".join(title for title in values.sheetnames if title not in chosen)
        source.note(f"Sheets read: {', '.join(chosen)}." + (others and f" Passed over: {others}."))
    for title in chosen:
        source.sheet = title if chosen[1:] else None
        # A sheet that openpyxl streams gives neither its merged cells nor, in public, where it is kept.
        merged = merges[values[title]._worksheet_path]
        yield sheet_table(source, "xlsx", _unmerged(rows(title), merged, headers[title][0]), known)


def _scan(source: Source) -> tuple[bool, dict[str, set[bytes]]]:
    """Return whether there are formulas, and the merged ranges in each member of the archive.

    Unpacking every member also proves that its size is as declared, before openpyxl reads it.
    """
    has_formulas, merges = False, {}
    with Archive(source) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise source.error(
                "it is an archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
            )
        source.require_size(limits.MAX_WHOLE_FILE_BYTES, "a workbook", "Save it as CSV.")
        archive.require_unpacked_size(limits.MAX_WORKBOOK_UNPACKED_BYTES)
        for name in archive.namelist():
            content = archive.unpack(name, limits.MAX_WORKBOOK_UNPACKED_BYTES)
            has_formulas |= bool(_FORMULA.search(content))
            merges[name] = set(_MERGE.findall(content))
    return has_formulas, merges


def _unmerged(rows: Iterator[list[str]], ranges: Iterable[bytes], header: int) -> Iterator[list[str]]:
    """Give a merged cell's text to every cell that it covers, from the row numbered `header` down.

    A title or a header that is merged across columns stays in the first, since it is no value of the others.
    """
    from openpyxl.utils import range_boundaries

    starting = defaultdict(list)
    for cells in ranges:
        left, top, right, bottom = range_boundaries(cells.decode())
        starting[top].append((left - 1, right, bottom if top > header else min(bottom, header)))
    covered: dict[int, tuple[int, str]] = {}
    width = 0
    for number, row in enumerate(rows, 1):
        if number == header:
            width = len(row)
        for left, right, bottom in starting.pop(number, ()):
            if left < len(row):
                is_value = number > header and sum(map(bool, row)) > 1
                covered |= dict.fromkeys(
                    range(left, min(right, width) if is_value else left + 1), (bottom, row[left])
                )
        covered = {column: held for column, held in covered.items() if held[0] >= number}
        if number >= header and any(row):
            for column, (_, text) in covered.items():
                row += [""] * (column + 1 - len(row))
                row[column] = text
        yield row


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise source.error(f"the workbook cannot be read ({cause:.200}). Save it again, or as CSV.") from None


def _rows(source: Source, sheet: Any, formulas: Any) -> Iterator[list[str]]:
    """Yield a sheet's rows. `formulas` is the same sheet with its formulas, if the workbook has any."""
    for view in filter(None, (sheet, formulas)):
        view.reset_dimensions()  # Some programs declare one cell, whatever they wrote.
    with _reporting_damage(source):
        for number, (cells, typed) in enumerate(zip(sheet, formulas or repeat(()), strict=False), 1):
            if number > _MOST_ROWS or len(cells) > limits.MAX_COLUMNS:
                raise source.error("the sheet has more rows or columns than Excel allows")
            if not number % _ROWS_A_REPORT:
                source.report(number)
            texts = list(map(_text, cells))
            for index, cell in enumerate(typed):
                if cell.data_type == "f":
                    texts[index] = _formula_text(source, cells[index], cell)
            if _FULL_CELL in map(len, texts) and "Excel's limit" not in "".join(source.notes):
                source.note(f"A cell in row {number} is at Excel's limit on length, and may be cut off.")
            yield texts


def _formula_text(source: Source, result: Any, typed: Any) -> str:
    """Return a formula's result, or its text if it is only a reply that starts with `=`."""
    never_computed = result.value is None and result.data_type != "str"
    is_text = isinstance(typed.value, str) and not _COMPUTES.search(typed.value)
    if is_text and (never_computed or result.value == "#NAME?"):
        return str(typed.value)
    if never_computed:
        cause = f"the formula in {typed.coordinate} has no stored result. Open the workbook and save it."
        raise source.error(cause, typed.row)
    return _text(result)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float():
            return _number_text(value, cell.number_format or "")
        case datetime.time(second=0) if "s" not in cell.number_format:
            return f"{value:%H:%M}"
    return str(value).removesuffix(" 00:00:00")  # A date is a datetime at midnight.


def _number_text(value: float, number_format: str) -> str:
    """Return a number with the zeros and percent sign that its format shows, but never rounded to it."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    pattern = _LITERAL.sub("", number_format).partition(";")[0]
    percent = "%" if "%" in pattern else ""
    whole, _, decimals = f"{abs(number.scaleb(2 if percent else 0)):f}".partition(".")
    if "E" not in pattern.upper() and (digits := _DIGITS.search(pattern)):
        whole, decimals = whole.zfill(len(digits[1])), decimals.ljust(len(digits[2] or ""), "0")
    return ("-" if number < 0 else "") + f"{whole}.{decimals}".rstrip(".") + percent
