"""Items files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from review_app.intake.files.attachments import Attachments
from review_app.intake.files.source import Source
from review_app.intake.item_book import new_item
from review_app.intake.records import ReadItem
from review_app.intake.same_item import content_id
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import candidates, listed
from review_app.intake.tables.item_rows import ItemColumns, suits_item
from review_app.intake.tables.opening import tables_in
from review_app.intake.tables.roles import ITEM_NAMES, vocabulary
from review_app.intake.tables.table import Table, header_key
from review_app.progress import Progress, silent
from review_app.wording import did_you_mean


def read_items(
    path: Path,
    progress: Progress = silent,
    notes: list[str] | None = None,
    encoding: str | None = None,
    attachments: Attachments | None = None,
) -> list[ReadItem]:
    """`notes` receives what the owner should know about how the file was read."""
    source = Source(path, progress, encoding, attachments)
    items = items_in(source)
    if notes is not None:
        if not items:
            raise source.error("it holds no items")
        notes += [f"{path}: {note}" for note in source.notes]
    return items


def items_in(source: Source) -> list[ReadItem]:
    items: dict[str, ReadItem] = {}
    for table in tables_in(source, vocabulary(ITEM_NAMES)):
        for read in _table_items(table) if table.sample else ():
            earlier = items.setdefault(read.item.id, read)
            if earlier is not read:
                raise table.error(f"the item {read.item.id!r} is already in row {earlier.row}", read.row)
    return list(items.values())


def item_headers(table: Table) -> set[str]:
    """The columns that items are read from."""
    taken, columns = _plan(table)
    return {*taken.values(), *columns.headers}


def _table_items(table: Table) -> Iterator[ReadItem]:
    taken, columns = _plan(table)
    width = len(table.headers)
    for number, row in table.rows:
        if len(table.headers) != width:
            before, (taken, columns), width = taken, _plan(table), len(table.headers)
            for role in (role for role in before if taken.get(role) != before[role]):
                raise table.error(f"the {role} is under {before[role]!r} only in earlier rows", number)
        try:
            if not table.typed and (missing := [h for h in columns.headers if h not in row]):
                raise BadCell(f"it is too short to have {missing[0]!r}. Put quotes around line breaks.")
            attributes = columns.read(row)
            item_id = cells.name(row.get(taken["id"])) if "id" in taken else content_id(attributes)
        except BadCell as cause:
            raise table.error(str(cause), number) from None
        if not attributes and not (item_id and "id" in taken):
            table.note(f"Row {number} describes no item, and was passed over.")
        elif not item_id:
            raise table.error(f"the item has no id: {taken['id']!r} is empty", number)
        else:
            yield ReadItem(new_item(item_id, attributes, table.name, number), table.source.path, number)
    _write_notes(table, taken, columns)


def _plan(table: Table) -> tuple[dict[str, str], ItemColumns]:
    taken = {}
    for role, headers in candidates(table, ITEM_NAMES, suits=partial(suits_item, table)).items():
        if headers[1:]:
            raise table.error(
                f"the {role} could be any of the columns {listed(headers)}. Name just one of them {role!r}."
            )
        taken[role] = headers[0]
    if not taken.keys() & {"id", "question", "context", "document"}:
        raise table.error(f"items need an `id` or a `question` column. It has {listed(table.headers)}.")
    return taken, ItemColumns(table, taken)


def _write_notes(table: Table, taken: dict[str, str], columns: ItemColumns) -> None:
    if renamed := [f"{role} from {h!r}" for role, h in taken.items() if header_key(h) != role]:
        table.note(f"Took {', '.join(renamed)}.")
    if "id" not in taken:
        table.note("There is no id column: an item is its question, context and reference together.")
    unused = [h for h in table.headers if h not in taken.values() and h not in columns.headers]
    lacking = [role for role in ITEM_NAMES if role not in taken]
    for header in unused:
        if advice := did_you_mean(header.lower(), lacking):
            table.note(f"The column {header!r} is not used.{advice}")
    if unused and "reference" not in taken and not columns.fields:
        table.note(f"No column was taken as the reference. Not used: {listed(unused)}.")
