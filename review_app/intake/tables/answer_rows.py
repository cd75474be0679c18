"""A table of answers, row by row."""

import re
from collections.abc import Mapping
from typing import Any

from review_app.formats import require_known_format
from review_app.intake.collector import Collector
from review_app.intake.item_identity import ItemClash, comparable
from review_app.intake.tables import cells
from review_app.intake.tables.call_rows import CallColumns, Remarks
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.columns import (
    MODEL_SLOT,
    NO_COLUMN,
    bad_row,
    field_columns,
    listed,
    option,
    unclear,
)
from review_app.intake.tables.item_rows import ItemColumns
from review_app.intake.tables.layout import layout_of
from review_app.intake.tables.systems import SystemColumns
from review_app.intake.tables.table import Row, Table, header_key

_OWN_EXPORT = {"item", "model", "reply", "cut_off", "run", "format"}
_CAN_IDENTIFY = {"question", "context", "document"}


def read_table(table: Table, chosen: Mapping[str, str], collector: Collector) -> None:
    _AnswerTable(table, chosen, collector).read()


class _AnswerTable:
    def __init__(self, table: Table, chosen: Mapping[str, str], collector: Collector) -> None:
        self._table, self._chosen, self._collector = table, chosen, collector
        self._remarks = Remarks()
        self._described: dict[str, tuple[list[Any], str]] = {}
        """Each item's cells as first seen, with the model of that row."""
        self._ids_by_cells: dict[str, str] = {}
        self._shared_by_models = False
        self._exported = _OWN_EXPORT.issubset(table.headers)
        self._calls: list[tuple[str | None, CallColumns]] = []
        self._plan()
        self._require_names()

    def read(self) -> None:
        table, add = self._table, self._collector.add
        reading = self._collector.begin(table.source, table.format, table.name)
        says_repeats = "repeat" in self._chosen or "repeat" in self._layout.columns or self._exported
        systems = SystemColumns(() if says_repeats else self._unused())
        for number, row in table.rows:
            if len(table.headers) != self._width:
                self._plan_again(number)
            try:
                if self._exported:
                    row = self._as_before_export(row)
                named = self._model_in(row)
                item = self._item_in(row, number, named)
                if not item or named is None:
                    self._pass_over(row, number, "model" if item else "item")
                    continue
                systems.note(row, item, f"{named}@{row.get(self._layout.columns.get('model_version', ''))}")
                for model, columns in self._calls:
                    add(columns.read(row, number, item, model or named), number)
            except BadCell as cause:
                raise bad_row(table, self._layout.columns, cause, number) from None
        self._refuse_row_numbers()
        self._refuse_several_systems(systems.found())
        self._write_notes()
        reading.columns, reading.headers = self._layout.columns, table.headers
        reading.separator = table.separator

    def _plan(self) -> None:
        table = self._table
        self._layout = layout_of(table, self._chosen)
        self._width = len(table.headers)
        self._items = ItemColumns(table, self._layout.columns)
        self._model_column = (
            None if MODEL_SLOT in self._layout.columns["reply"] else self._layout.columns.get("model")
        )
        unfit = next((columns.unfit_score for _, columns in self._calls if columns.unfit_score), None)
        self._fields = field_columns(table, self._layout.columns, "reply")
        self._calls = [
            (model, CallColumns(table, columns, self._fields, self._chosen, self._remarks))
            for model, columns in self._layout.models.items()
        ]
        self._calls[0][1].unfit_score = unfit
        self._sheet_model = table.sheet if table.sheet and not self._collector.model else ""

    def _plan_again(self, number: int) -> None:
        """A JSON row has brought a new key."""
        before = self._layout.columns
        self._plan()
        for role, header in before.items():
            if (now := self._layout.columns.get(role, header)) != header:
                cause = f"the {role} is under {now!r} here, and under {header!r} in earlier rows."
                raise unclear(self._table, before, f"{cause} Say {option(role, header)}.", number)

    def _require_names(self) -> None:
        table, taken = self._table, self._layout.columns
        if not self._layout.key and not _CAN_IDENTIFY & taken.keys():
            cause = (
                f"no column tells which item a row answers: {listed(table.headers)}. "
                "Say --column item=HEADER or --column question=HEADER."
            )
            raise unclear(table, taken, cause)
        if None in self._layout.models and not (self._model_column or self._collector.model or table.sheet):
            cause = (
                "no column names the model. Say --model NAME, or --model '{file}' for the file's name, "
                "or --column model=HEADER, or --column 'reply={model}' where each model has a column."
            )
            raise unclear(table, taken, cause)

    def _as_before_export(self, row: Row) -> Row:
        require_known_format(cells.whole_number(row.get("format")) or 1, self._table.name)
        return row if self._table.typed else {header: cells.unguarded(cell) for header, cell in row.items()}

    def _model_in(self, row: Row) -> str | None:
        """Empty where `--model` or the header will name it, and None where nothing does."""
        if not self._model_column:
            return self._sheet_model
        name, *variant = (
            cells.name(row.get(header)) for header in self._layout.naming or [self._model_column]
        )
        if name and any(variant):
            return f"{name} ({', '.join(filter(None, variant))})"
        return name or ("" if self._collector.model else None)

    def _item_in(self, row: Row, number: int, model: str | None) -> str:
        key = self._layout.key
        if len(key) == 1:
            item = cells.name(row.get(key[0]))
        elif key:
            parts = [cells.name(row.get(header)) for header in key]
            item = "/".join(parts) if any(parts) else ""
        else:
            item = self._id_from_content(row, number)
        if item and model is not None and self._items.headers:
            self._describe(item, row, number, model)
        return item

    def _id_from_content(self, row: Row, number: int) -> str:
        raw = repr(self._items.raw(row))
        if raw not in self._ids_by_cells:
            attributes = self._items.read(row)
            if not _CAN_IDENTIFY & attributes.keys():
                return ""
            self._ids_by_cells[raw] = self._collector.items.id_for(attributes, self._table.name, number)
        return self._ids_by_cells[raw]

    def _describe(self, item: str, row: Row, number: int, model: str) -> None:
        raw, first = self._items.raw(row), self._described.get(item)
        if first is None:
            self._described[item] = raw, model
        else:
            self._shared_by_models |= first[1] != model
            if first[0] == raw:
                return
        if not (attributes := self._items.read(row)):
            return
        book, path = self._collector.items, self._table.source.path
        try:
            differing = book.describe(item, attributes, path, number)
            # Models may each be prompted in their own way, but one model is not asked one item in two.
            if differing and first and first[1] == model:
                raise book.clash(item, differing[0], attributes, path, number)
        except ItemClash as clash:
            both = option("item", f"{self._layout.columns.get('item', 'HEADER')}+HEADER")
            error = unclear(self._table, self._layout.columns, "")
            error.args = (f"{clash} If these are two items, name the columns that tell them apart: {both}.",)
            raise error from None
        if differing:
            self._table.note(f"The {differing[0]} of an item differs between rows; the first one is kept.")

    def _pass_over(self, row: Row, number: int, lacking: str) -> None:
        """Only a row that has no reply either, such as a row of units, may lack an item or a model."""
        said = (row.get(header) for _, call in self._calls for header in call.said)
        if any(cells.word(cell or "").strip("-") for cell in said):
            header = self._layout.columns.get(lacking) or self._items.headers[0]
            raise BadCell(f"it names no {lacking}: {header!r} is empty")
        if not any("has no reply and no" in note for note in self._table.source.notes):
            self._table.note(f"Row {number} has no reply and no {lacking}. Such rows were passed over.")

    def _refuse_row_numbers(self) -> None:
        """An `id` that only numbers the rows would have each model answer items of its own."""
        header, book = self._layout.columns.get("item"), self._collector.items
        if not header or "item" in self._chosen or header_key(header) == "item" or self._shared_by_models:
            return
        askers: dict[str, str] = {}
        for item, (_, model) in self._described.items():
            if item in book.known or item not in book.read or not (asked := book.read[item].item).question:
                continue
            if askers.setdefault(str(comparable([asked.question, asked.context or ""])), model) != model:
                cause = (
                    f"the column {header!r} seems to number rows, not items: models that were asked the same "
                    f"question have different values in it. Say {option('item', NO_COLUMN)} to tell items by "
                    f"their question, or {option('item', header)} to keep it."
                )
                raise unclear(self._table, self._layout.columns, cause)

    def _refuse_several_systems(self, header: str | None) -> None:
        if header:
            model = "+".join(filter(None, [self._model_column, header]))
            cause = (
                f"a model answers each item once for each value of {header!r}, "
                f"so these may be different systems. "
                f"To rank them apart, take {model} as the model. To average them, "
                f"take no column as the repeat. "
                f"Say {option('model', model)} or {option('repeat', NO_COLUMN)}."
            )
            raise unclear(self._table, self._layout.columns, cause)

    def _unused(self) -> list[str]:
        table, layout = self._table, self._layout
        used = layout.used() | set(self._items.headers) | (_OWN_EXPORT if self._exported else set())
        used |= {re.split(r"[.[]", header)[0] for header in layout.columns.values() if table.typed}
        return [h for h in table.headers if h not in used and (table.typed or table.sampled(h))]

    def _refuse_unanswered_fields(self) -> None:
        known = self._collector.items.known
        answered = self._collector.calls()["item"].unique().to_pylist()
        references = (known[item].reference for item in answered if item in known)
        wanted = [
            *self._items.fields,
            *(name for each in references if isinstance(each, dict) for name in each),
        ]
        given = {header_key(part) for name in self._fields for part in (name, name.partition(".")[0])}
        if lacking := [name for name in dict.fromkeys(wanted) if header_key(name) not in given]:
            cause = (
                f"no column has the replies for {listed(lacking)}. Check the columns' names, "
                "or add an empty column if the model gave no such value."
            )
            raise unclear(self._table, self._layout.columns, cause)

    def _write_notes(self) -> None:
        table, layout = self._table, self._layout
        if unfit := next((columns.unfit_score for _, columns in self._calls if columns.unfit_score), None):
            self._collector.forget_scores()
            table.note(f"The column {layout.columns.pop('harness_score')!r} was not kept: {unfit}.")
        if None not in layout.models:
            table.note(f"A column for each model: {listed([str(model) for model in layout.models])}.")
        elif self._sheet_model and not self._model_column:
            table.note("Each sheet is taken as one model's answers, under the sheet's name.")
        if self._fields:
            table.note(
                f"A reply has the fields {listed(list(self._fields))}. A blank says that one is not stated."
            )
            self._refuse_unanswered_fields()
        if not layout.key:
            table.note("There is no id column: an item is its question, context and reference together.")
        if unused := self._unused():
            table.note(f"Not used: {listed(unused)}.")
        for note in self._remarks.notes():
            table.note(note)
