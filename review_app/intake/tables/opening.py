"""The tables in a file, whose format is recognised by its content."""

from collections.abc import Iterable, Iterator, Mapping

from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.parquet import ParquetFile
from review_app.intake.files.source import Records, Source
from review_app.intake.tables.delimited import delimited_table
from review_app.intake.tables.json_rows import json_table
from review_app.intake.tables.roles import Names, vocabulary
from review_app.intake.tables.table import PARQUET, Table, header_key
from review_app.intake.tables.workbook import workbook_tables


def records_in(source: Source) -> Records | None:
    """Return the records of a Parquet or JSON file, or None for any other."""
    return ParquetFile(source) if source.is_parquet else JsonFile(source) if source.is_json else None


def tables_in(
    source: Source, file: Records | None, names: Names, chosen: Mapping[str, str]
) -> Iterator[Table]:
    """Yield a file's tables. Read each to its end before asking for the next.

    Args:
        source: The file.
        file: What `records_in` returned for it.
        names: The headers of each role, by which the header row and the right sheets are found.
        chosen: The headers that the user gave for roles.
    """
    known = vocabulary(names).union(map(header_key, chosen.values()))
    tables: Iterable[Table]
    if source.is_archive:
        tables = workbook_tables(source, known)
    elif isinstance(file, JsonFile):
        tables = [json_table(file, known)]
    elif file:
        tables = [Table(source, PARQUET, list(file.first or ()), file.records(), typed=True)]
    else:
        tables = [delimited_table(source, known)]
    for table in tables:
        table.chosen = chosen
        yield table
