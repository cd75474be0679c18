"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.source import Source
from review_app.intake.tables.table import (
    HEADER_WITHIN,
    Table,
    Vocabulary,
    find_header,
    known_headers,
    sheet_table,
)

_FORMATS = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "CSV with bars"}
_DECLARED = re.compile(r'"?sep=([,;\t|])"?\s*[\r\n]', re.IGNORECASE)


def delimited_table(source: Source, known: Vocabulary) -> Table:
    """Return the table in a text file. Its separator is the one that gives the most `known` headers."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    declared = _DECLARED.match(source.head)
    headers = {each: _header(source.head, each, known) for each in (declared[1] if declared else _FORMATS)}
    separator = max(headers, key=lambda each: (known_headers(headers[each], known), len(headers[each])))
    is_spaced = {cell[0] for cell in headers[separator][1:] if cell} == {" "}
    quoting = csv.QUOTE_NONE if separator == "\t" and _has_bare_quotes(source) else csv.QUOTE_MINIMAL
    rows = _rows(source, separator, skipinitialspace=is_spaced, quoting=quoting)
    return sheet_table(source, _FORMATS[separator], rows, known, separator)


def _header(head: str, separator: str, known: Vocabulary) -> list[str]:
    rows = islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), HEADER_WITHIN)
    return find_header([row[: limits.MAX_COLUMNS] for row in rows], known)[1]


def _has_bare_quotes(source: Source) -> bool:
    """Return whether a TSV has no quoting, as scripts often write it: each line is a row, and `"` is text."""
    if len({line.count("\t") for line in source.lines() if line.strip()}) != 1:
        return False
    with suppress(BadInput):
        rows = sum(any(map(str.strip, row)) for row in _rows(source, "\t"))
        return rows < sum(bool(line.strip('\t\r\n "')) for line in source.lines())
    return True


def _rows(source: Source, separator: str, **dialect: Any) -> Iterator[list[str]]:
    number, length, separators = 1, 0, 0

    def lines() -> Iterator[str]:
        nonlocal length, separators
        for line in source.lines():
            length += len(line)
            separators += line.count(separator)
            if length > limits.MAX_LINE_BYTES or separators > limits.MAX_REPLY_CHARACTERS:
                most = f"{limits.in_words(limits.MAX_LINE_BYTES)} and {limits.MAX_COLUMNS:,} columns"
                raise source.error(f"the row is past the limit of {most}. Is a quote open?", number)
            yield line

    try:
        for cells in csv.reader(lines(), delimiter=separator, strict=True, **dialect):
            number += 1
            length = separators = 0
            yield cells
    except csv.Error as error:
        cause = (
            "a quote opens here and never closes. The file may be cut off."
            if "end of data" in str(error)
            else 'a quote is out of place. Inside a quoted cell, write each " twice.'
        )
        raise source.error(cause, number) from None
