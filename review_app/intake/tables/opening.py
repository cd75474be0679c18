"""The tables in a file, recognised by its content."""

from collections.abc import Iterator

from review_app.intake.files.archive import open_archive
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.parquet import ParquetFile
from review_app.intake.files.source import Records, Source
from review_app.intake.tables.delimited import delimited_table
from review_app.intake.tables.json_rows import json_table
from review_app.intake.tables.table import PARQUET, Table, Vocabulary
from review_app.intake.tables.workbook import is_workbook, workbook_tables


def records_in(source: Source) -> Records | None:
    return ParquetFile(source) if source.is_parquet else JsonFile(source) if source.is_json else None


def tables_in(source: Source, vocabulary: Vocabulary, parsed: Records | None = None) -> Iterator[Table]:
    """Read each table to its end before asking for the next."""
    if source.is_archive:
        with open_archive(source) as archive:
            if not is_workbook(archive):
                raise source.error(
                    "it is an archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
                )
            yield from workbook_tables(archive, vocabulary)
    elif isinstance(parsed := parsed or records_in(source), JsonFile):
        yield json_table(parsed, vocabulary)
    elif parsed:
        yield Table(source, PARQUET, list(parsed.first or ()), parsed.records(), typed=True)
    else:
        yield delimited_table(source, vocabulary)
