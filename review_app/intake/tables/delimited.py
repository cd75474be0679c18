"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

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
_DECLARED = re.compile(r'"?sep=(.)"?\s*[\r\n]', re.IGNORECASE)


class _Dialect(NamedTuple):
    separator: str
    spaced: bool = False
    quoted: bool = True


def delimited_table(source: Source, vocabulary: Vocabulary) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    declared = _DECLARED.match(source.head)
    separators = [declared[1]] if declared and declared[1] in _FORMATS else list(_FORMATS)
    headers = {separator: _header(source.head, separator, vocabulary) for separator in separators}
    separator = max(headers, key=lambda s: (known_headers(headers[s], vocabulary), len(headers[s])))
    later = [cell for cell in headers[separator][1:] if cell]
    dialect = _Dialect(separator, spaced=bool(later) and all(cell.startswith(" ") for cell in later))
    if separator == "\t" and _has_bare_quotes(source, dialect):
        dialect = dialect._replace(quoted=False)
    table = sheet_table(source, _FORMATS[separator], _records(source, dialect), vocabulary)
    table.semicolons = separator == ";"
    return table


def _header(head: str, separator: str, vocabulary: Vocabulary) -> list[str]:
    rows = list(islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), HEADER_WITHIN))
    at = find_header([row[: limits.MAX_COLUMNS] for row in rows], vocabulary)
    return [] if at is None else rows[at][: limits.MAX_COLUMNS]


def _has_bare_quotes(source: Source, dialect: _Dialect) -> bool:
    """Scripts often write TSV with no quoting at all: a line a row, and a quote mark is just text."""
    if len({line.count("\t") for line in source.lines() if line.strip()}) != 1:
        return False
    try:
        return sum(bool("".join(row).strip()) for row in _records(source, dialect)) < sum(
            bool(line.strip('\t\r\n "')) for line in source.lines()
        )
    except BadInput:
        return True


def _records(source: Source, dialect: _Dialect) -> Iterator[list[str]]:
    number = length = separators = 0

    def lines() -> Iterator[str]:
        nonlocal length, separators
        for line in source.lines():
            length += len(line)
            if length > limits.MAX_COLUMNS:
                separators += line.count(dialect.separator)
                if length > limits.MAX_LINE_BYTES or separators > limits.MAX_REPLY_CHARACTERS:
                    most = f"{limits.in_words(limits.MAX_LINE_BYTES)} and {limits.MAX_COLUMNS:,} columns"
                    raise source.error(f"the row is past the limit of {most}. Is a quote open?", number + 1)
            yield line

    reader = csv.reader(
        lines(),
        delimiter=dialect.separator,
        skipinitialspace=dialect.spaced,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        strict=True,
    )
    try:
        for cells in reader:
            number += 1
            length = separators = 0
            yield cells
    except csv.Error as error:
        cause = (
            "a quote opens here and never closes. The file may be cut off."
            if "end of data" in str(error)
            else 'a quote is out of place. Inside a quoted cell, write each " twice.'
        )
        raise source.error(cause, number + 1) from None
