"""The tables in a file, recognised by its content."""

from collections.abc import Iterator

from review_app.intake.files.archive import open_archive
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import Source
from review_app.intake.tables.delimited import delimited_table
from review_app.intake.tables.json_rows import json_table
from review_app.intake.tables.table import Table, Vocabulary
from review_app.intake.tables.workbook import is_workbook, workbook_tables


def tables_in(source: Source, vocabulary: Vocabulary, parsed: JsonFile | None = None) -> Iterator[Table]:
    """Read each table to its end before asking for the next."""
    if source.is_archive:
        with open_archive(source) as archive:
            if not is_workbook(archive):
                raise source.error(
                    "it is an archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
                )
            yield from workbook_tables(archive, vocabulary)
    elif source.is_json:
        yield json_table(parsed or JsonFile(source), vocabulary)
    else:
        yield delimited_table(source, vocabulary)
