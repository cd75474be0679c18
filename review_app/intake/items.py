"""Files of items: questions with their references."""

from collections.abc import Mapping

from review_app.intake.files.source import Source
from review_app.intake.item_identity import ItemBook, KnownItems, differences, new_item
from review_app.intake.records import FileReading, Reading, ReadItem
from review_app.intake.tables.cells import BadValue, clean_name
from review_app.intake.tables.columns import (
    FIELD_SLOT,
    TableReader,
    choose,
    listed,
    take_chosen,
    take_named,
    unclear,
)
from review_app.intake.tables.further_columns import short_cells
from review_app.intake.tables.item_rows import ItemColumns, suits_item
from review_app.intake.tables.opening import records_in, tables_in
from review_app.intake.tables.roles import ITEM_NAMES, by_role
from review_app.intake.tables.table import Table, header_key
from review_app.rows import Row
from review_app.wording import did_you_mean

ITEM_OPTION = "--item-column"


def items_in(source: Source) -> list[ReadItem]:
    """Return the items in a file whose columns need no choosing."""
    return read_item_file(source, {}).items


def read_item_file(source: Source, columns: Mapping[str, str], known: KnownItems | None = None) -> Reading:
    """Read a file of items.

    Args:
        source: The file.
        columns: The header of each role that the table leaves unclear.
        known: The benchmark's items, to which rows with no id are matched.
    """
    book, reading = ItemBook(known or KnownItems()), FileReading(source.path, "items", notes=source.notes)
    for table in tables_in(source, records_in(source), ITEM_NAMES, by_role(columns, ITEM_NAMES)):
        if table.sample:
            _ItemReader(table, book).read()
            reading.columns, reading.headers, reading.separator = (
                table.columns,
                table.headers,
                table.separator,
            )
    return Reading(None, list(book.read.values()), [reading], book.respellings(()))


def item_headers(table: Table) -> set[str]:
    """Return the headers of the columns that items are read from."""
    return _ItemReader(table, ItemBook(KnownItems())).used


class _ItemReader(TableReader):
    def __init__(self, table: Table, book: ItemBook) -> None:
        self.table, self._book, table.option = table, book, ITEM_OPTION
        self._last_id = ""
        self.plan()

    def plan(self) -> None:
        table = self.table
        take_chosen(table)
        take_named(table, ITEM_NAMES, suits_item)
        if not table.columns.keys() & {"id", "question", "context", "document", "messages"}:
            cause = f"items need an `id` or a `question` column. It has {listed(table.headers)}."
            raise unclear(table, cause, choose(table, "To name the questions", "question"))
        self._items = ItemColumns(table)
        self._has_row_for_each_criterion = "criteria" in table.columns and all(
            isinstance(cell, str) and not cell.startswith("[")
            for cell in table.sampled(table.columns["criteria"])
        )
        self.used = table.used.union(self._items.headers)

    def read_row(self, row: Row) -> None:
        table, source, header = self.table, self.table.source, self.table.columns.get("id")
        table.require_cells(row, self._items.headers)
        attributes = self._items.read(row)
        if attributes.keys() - {"criteria"} and (further := self._further_columns(row)):
            attributes["columns"] = further
        if (
            self._has_row_for_each_criterion
            and attributes.keys() == {"criteria"}
            and not row.get(header or "")
        ):
            item_id = self._last_id  # People leave the item's cells blank below its first row.
        else:
            item_id = (
                clean_name(row.get(header))
                if header
                else self._book.id_for(attributes, source)
                if attributes
                else ""
            )
        self._last_id = item_id
        if earlier := self._book.read.get(item_id):
            had = earlier.item.as_row()
            if not (self._has_row_for_each_criterion and "criteria" in attributes) or differences(
                had, attributes
            ):
                raise unclear(table, f"the item {item_id!r} is already in row {earlier.row}")
            criteria = had.get("criteria", []) + attributes["criteria"]
            whole = new_item(item_id, attributes | had | {"criteria": criteria}, source)
            self._book.read[item_id] = earlier._replace(item=whole.item)
        elif item_id:
            self._book.read[item_id] = new_item(item_id, attributes, source)
        elif attributes:
            raise BadValue(f"the item has no id: {header!r} is empty")
        else:
            table.note(f"Row {source.row} describes no item, and was passed over.")

    def _further_columns(self, row: Row) -> dict[str, str]:
        """Return the row's short cells that have no role. `items.jsonl` keeps them under `columns`."""
        cells = {header: cell for header, cell in row.items() if header not in self.used}
        if isinstance(cells.get("columns"), dict):
            cells = cells.pop("columns") | cells
        return short_cells(cells)

    def read(self) -> None:
        """Read every row, and write the notes on how the columns were taken."""
        self.read_rows()
        table, taken, fields = self.table, self.table.columns, self._items.fields
        if renamed := [
            f"{role} from {header!r}"
            for role, header in taken.items()
            if header_key(header) not in (role, "criterion") and FIELD_SLOT not in header
        ]:
            table.note(f"Took {', '.join(renamed)}.")
        if fields and "reference" in taken:
            table.note(f"A reference has the fields {listed(fields)}.")
        if "id" not in taken:
            table.note("There is no id column: an item is its question, context and reference together.")
        unused = [header for header in table.headers if header not in (*self.used, "columns")]
        for header in unused:
            if advice := did_you_mean(header, ITEM_NAMES.keys() - taken):
                table.note(f"The column {header!r} is not used.{advice}")
        if unused and any(read.item.criteria for read in self._book.read.values()):
            table.note(f"Not used: {listed(unused)}.")
        elif unused and not (fields or "reference" in taken):
            table.note(f"No column was taken as the reference. Not used: {listed(unused)}.")
