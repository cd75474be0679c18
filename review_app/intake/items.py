"""Items files."""

from collections.abc import Iterator, Mapping
from functools import partial

from review_app.intake.files.source import Source
from review_app.intake.item_identity import ItemBook, KnownItems, new_item
from review_app.intake.records import FileReading, Reading, ReadItem
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import (
    FIELD_SLOT,
    bad_row,
    candidates,
    chosen_headers,
    listed,
    option,
    unclear,
)
from review_app.intake.tables.item_rows import ItemColumns, suits_item
from review_app.intake.tables.opening import tables_in
from review_app.intake.tables.roles import ITEM_NAMES, by_role, vocabulary
from review_app.intake.tables.table import Table, header_key
from review_app.wording import did_you_mean

ITEM_OPTION = "--item-column"


def items_in(source: Source) -> list[ReadItem]:
    return read_item_file(source, {}).items


def read_item_file(source: Source, columns: Mapping[str, str], known: KnownItems | None = None) -> Reading:
    """`columns` gives the header of a role where the table leaves it unclear."""
    book = ItemBook(known or KnownItems())
    items = book.read
    chosen = by_role(columns, ITEM_NAMES, ITEM_OPTION)
    reading = FileReading(source.path, "items", notes=source.notes)
    for table in tables_in(source, vocabulary(ITEM_NAMES) | set(map(header_key, chosen.values()))):
        if not table.sample:
            continue
        taken, _ = _plan(table, chosen)
        for read in _table_items(table, chosen, book):
            earlier = items.setdefault(read.item.id, read)
            if earlier is not read:
                raise unclear(
                    table, taken, f"the item {read.item.id!r} is already in row {earlier.row}", read.row
                )
        reading.headers, reading.columns = list(table.headers), taken
        reading.separator = table.separator
    return Reading(None, list(items.values()), [reading], book.respellings(()))


def item_headers(table: Table) -> set[str]:
    """The columns that items are read from."""
    taken, columns = _plan(table, {})
    return {*taken.values(), *columns.headers}


def _table_items(table: Table, chosen: Mapping[str, str], book: ItemBook) -> Iterator[ReadItem]:
    taken, columns = _plan(table, chosen)
    width = len(table.headers)
    for number, row in table.rows:
        if len(table.headers) != width:
            before, (taken, columns), width = taken, _plan(table, chosen), len(table.headers)
            for role in (role for role in before if taken.get(role) != before[role]):
                raise table.error(f"the {role} is under {before[role]!r} only in earlier rows", number)
        try:
            if not table.typed and (missing := [h for h in columns.headers if h not in row]):
                raise BadCell(f"it is too short to have {missing[0]!r}. Put quotes around line breaks.")
            attributes = columns.read(row)
            item_id = (
                cells.name(row.get(taken["id"]))
                if "id" in taken
                else book.id_for(attributes, table.name, number)
            )
        except BadCell as cause:
            raise bad_row(table, taken, cause, number) from None
        if not attributes and not (item_id and "id" in taken):
            table.note(f"Row {number} describes no item, and was passed over.")
        elif not item_id:
            raise table.error(f"the item has no id: {taken['id']!r} is empty", number)
        else:
            yield ReadItem(new_item(item_id, attributes, table.name, number), table.source.path, number)
    _write_notes(table, taken, columns)


def _plan(table: Table, chosen: Mapping[str, str]) -> tuple[dict[str, str], ItemColumns]:
    taken = chosen_headers(table, chosen)
    open_roles = {role: tiers for role, tiers in ITEM_NAMES.items() if role not in chosen}
    found = candidates(table, open_roles, taken.values(), partial(suits_item, table))
    taken |= {role: headers[0] for role, headers in found.items() if len(headers) == 1}
    for role in (role for role in found if role not in taken):
        cause = f"the {role} could be any of the columns {listed(found[role])}."
        say = option(role, found[role][-1], ITEM_OPTION)
        raise unclear(table, taken, f"{cause} Say {say}, or name just one of them {role!r}.")
    if not taken.keys() & {"id", "question", "context", "document"}:
        cause = f"items need an `id` or a `question` column. It has {listed(table.headers)}."
        raise unclear(table, taken, f"{cause} Say {option('question', 'HEADER', ITEM_OPTION)}.")
    return taken, ItemColumns(table, taken)


def _write_notes(table: Table, taken: dict[str, str], columns: ItemColumns) -> None:
    if renamed := [
        f"{role} from {h!r}" for role, h in taken.items() if header_key(h) != role and FIELD_SLOT not in h
    ]:
        table.note(f"Took {', '.join(renamed)}.")
    if FIELD_SLOT in taken.get("reference", ""):
        table.note(f"A reference has the fields {listed(list(columns.fields))}.")
    if "id" not in taken:
        table.note("There is no id column: an item is its question, context and reference together.")
    unused = [h for h in table.headers if h not in taken.values() and h not in columns.headers]
    lacking = [role for role in ITEM_NAMES if role not in taken]
    for header in unused:
        if advice := did_you_mean(header.lower(), lacking):
            table.note(f"The column {header!r} is not used.{advice}")
    if unused and "reference" not in taken and not columns.fields:
        table.note(f"No column was taken as the reference. Not used: {listed(unused)}.")
