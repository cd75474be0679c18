"""A table of answers, row by row."""

import re
from collections.abc import Collection
from typing import Any

from review_app.errors import Remedy
from review_app.formats import require_known_format
from review_app.intake.collector import Collector, as_json
from review_app.intake.files.json_text import as_text
from review_app.intake.item_identity import ItemClash, comparable
from review_app.intake.records import LoggedOpinion
from review_app.intake.tables.call_rows import CallColumns
from review_app.intake.tables.cells import BadValue, amount, clean_name, whole_number
from review_app.intake.tables.columns import (
    MODEL_SLOT,
    NO_COLUMN,
    TableReader,
    choose,
    field_columns,
    listed,
    unclear,
)
from review_app.intake.tables.further_columns import FurtherColumns
from review_app.intake.tables.item_rows import ItemColumns
from review_app.intake.tables.layout import plan_layout
from review_app.intake.tables.systems import SystemColumns
from review_app.intake.tables.table import Table, header_key
from review_app.rows import Row

_OWN_EXPORT = {"item", "model", "reply", "cut_off", "run", "format"}
_CAN_IDENTIFY = {"question", "context", "document", "messages"}


class AnswerReader(TableReader):
    """The reader of one table of answers, which gives its calls and items to a collector."""

    def __init__(self, table: Table, collector: Collector) -> None:
        self.table, self._collector, self._book = table, collector, collector.items
        self._first_rows: dict[str, tuple[list[Any], str]] = {}
        """Each item's cells as they were first seen, with the model of that row."""
        self._with_own: set[str] = set()
        self._ids_by_cells: dict[str, str] = {}
        self._unfit_scores: list[str] = []
        self._shared_by_models = False
        self._is_export = _OWN_EXPORT.issubset(table.headers)
        self._sheet_model = "" if collector.model else table.source.sheet or ""
        self.plan()
        says_repeats = "repeat" in (*table.chosen, *table.columns) or self._is_export
        self._systems = SystemColumns(() if says_repeats else self._unused())
        self._further = FurtherColumns(self._unused())

    def read(self) -> None:
        """Read the whole table, and refuse it if its rows show that its columns were misunderstood."""
        table = self.table
        reading = self._collector.begin(table.source, table.format)
        self.read_rows()
        self._refuse_row_numbers()
        self._refuse_several_systems()
        self._keep_further_columns()
        self._write_notes()
        reading.columns, reading.headers, reading.separator = table.columns, table.headers, table.separator

    def plan(self) -> None:
        """Give the columns their roles, and require that they tell each row's item and model."""
        table = self.table
        layout = plan_layout(table)
        self._items = ItemColumns(table)
        self._calls = {
            model: CallColumns(table, columns, self._unfit_scores) for model, columns in layout.items()
        }
        self._id_headers = table.headers_of("item")
        self._model_headers = table.headers_of("model") if "" in layout else []
        if not (self._id_headers or _CAN_IDENTIFY & table.columns.keys()):
            raise unclear(
                table,
                f"no column tells which item a row answers: {listed(table.headers)}.",
                choose(table, "To name the ids", "item"),
                choose(table, "To tell items by their question", "question"),
            )
        if "" in layout and not (self._model_headers or self._collector.model or self._sheet_model):
            raise unclear(
                table,
                "no column names the model.",
                Remedy("To name it", "--model", "NAME"),
                Remedy("To name it after the file", "--model", "'{file}'"),
                choose(table, "If a column names it", "model"),
                choose(table, "If each model has a column", "reply", MODEL_SLOT),
            )

    def read_row(self, row: Row) -> None:
        """Add a row's item, and its call or its call for each model."""
        table = self.table
        if self._is_export:
            require_known_format(whole_number(row.get("format")) or 1, table.source.name)
            row = table.unguarded(row)
        item, model = self._item_in(row), self._model_in(row)
        if item and model is not None:
            own = self._describe(item, row, model)
            self._further.note(row, item)
            self._systems.note(row, item, f"{model}@{row.get(table.columns.get('model_version', ''))}")
            for own_model, columns in self._calls.items():
                call = columns.read(row)
                call.passages = own.get("context") if call.passages is None else call.passages
                call.transcript = call.transcript or (as_json(own["messages"]) if "messages" in own else None)
                call.opinions = self._ratings(row) if self._items.criteria.rated else None
                self._collector.add(call, item, own_model or model)
            return
        # Only a row that has no reply either, such as a row of units, may lack an item or a model.
        lacking = "model" if item else "item"
        if not all(columns.is_blank(row) for columns in self._calls.values()):
            raise BadValue(
                f"it names no {lacking}: {table.columns.get(lacking) or self._items.headers[0]!r} is empty"
            )
        table.source.tally(f"Row {{row}} has no reply and no {lacking}. Such rows were passed over.", "row")

    def _model_in(self, row: Row) -> str | None:
        """Return a row's model. It is empty if the user or a header names it, and None if nothing does."""
        if not self._model_headers:
            return self._sheet_model
        name, *variant = [clean_name(row.get(header)) for header in self._model_headers]
        if name and any(variant):
            return f"{name} ({', '.join(filter(None, variant))})"
        return name or ("" if self._collector.model else None)

    def _item_in(self, row: Row) -> str:
        """Return the id of a row's item, which is empty if the row gives nothing to tell it by."""
        if self._id_headers:
            parts = [clean_name(row.get(header)) for header in self._id_headers]
            return "/".join(parts) if any(parts) else ""
        if (cells := repr(self._items.raw(row))) not in self._ids_by_cells:
            attributes = self._items.read(row)
            if not _CAN_IDENTIFY & attributes.keys():
                return ""
            self._ids_by_cells[cells] = self._book.id_for(attributes, self.table.source)
        return self._ids_by_cells[cells]

    def _ratings(self, row: Row) -> str:
        """Return what MLflow's judge said of the row's reply."""
        texts = {each.get("id"): each["text"] for each in self._items.criteria.read(row)}
        return as_json(
            [
                LoggedOpinion(
                    "mlflow",
                    name,
                    texts[name],
                    None,
                    as_text(row.get(_reason_beside(header))),
                    amount(row.get(header)),
                )
                for name, header in self._items.criteria.rated.items()
            ]
        )

    def _describe(self, item: str, row: Row, model: str) -> Row:
        """Describe the row's item, and return the `context` and `messages` that are its answer's alone."""
        table, cells = self.table, self._items.raw(row)
        first_cells, first_model = self._first_rows.setdefault(item, (cells, model))
        self._shared_by_models |= first_model != model
        is_first = first_cells is cells
        if (cells == first_cells and not is_first and item not in self._with_own) or not (
            attributes := self._items.read(row)
        ):
            return {}
        # One model is asked one item in two ways only in repeats, and otherwise these are two items.
        is_asked_twice = first_model == model and cells != first_cells and "repeat" not in table.columns
        if own := {} if is_asked_twice else self._book.take_own(item, attributes):
            self._with_own.add(item)
            table.note("Answers to one item have different passages or earlier turns. Each keeps its own.")
        try:
            if differing := self._book.describe(item, attributes, table.source):
                # Each model may be prompted in its own way, but one model is not asked one item in two ways.
                if (first_model == model and not is_first) or differing[0] == "criteria":
                    raise self._book.clash(item, differing[0], attributes)
                table.note(f"The {differing[0]} of an item differs between rows; the first one is kept.")
        except ItemClash as clash:
            both = f"{table.columns.get('item', 'HEADER')}+HEADER"
            raise unclear(
                table, clash.message, choose(table, "If a further column tells two items apart", "item", both)
            ) from None
        return own

    def _refuse_row_numbers(self) -> None:
        """Refuse an `id` that only numbers the rows, since each model would then have items of its own."""
        table, book = self.table, self._book
        header = table.columns.get("item", "item")
        if "item" in table.chosen or header_key(header) == "item" or self._shared_by_models:
            return
        askers: dict[str, str] = {}
        for item_id, (_, model) in self._first_rows.items():
            item = None if item_id in book.known else book.get(item_id)
            if (
                item
                and item.question
                and askers.setdefault(comparable(f"{item.question}\0{item.context}"), model) != model
            ):
                raise unclear(
                    table,
                    f"the column {header!r} seems to number rows, not items: models that were asked "
                    "the same question have different values in it.",
                    choose(table, "To tell items by their question", "item", NO_COLUMN),
                    choose(table, "To keep it", "item", header),
                )

    def _refuse_several_systems(self) -> None:
        if header := self._systems.found():
            table, model = self.table, "+".join([*self._model_headers, header])
            raise unclear(
                table,
                f"a model answers each item once for each value of {header!r}, so these may be different "
                f"systems. Take {model} as the model, or else no column as the repeat.",
                choose(table, "To rank them apart", "model", model),
                choose(table, "To average them", "repeat", NO_COLUMN),
            )

    def _keep_further_columns(self) -> None:
        for item in self._book.read.keys() & self._first_rows.keys():
            if columns := self._further.of(item):
                self._book.describe(item, {"columns": columns}, self.table.source)

    def _refuse_unanswered_fields(self, fields: Collection[str]) -> None:
        wanted, known = dict(self._items.fields), self._book.known
        for item in self._first_rows:
            if item in known and isinstance(reference := known[item].reference, dict):
                wanted |= dict.fromkeys(reference, item)
        given = {header_key(part) for name in fields for part in (name, name.partition(".")[0])}
        if lacking := [name for name in wanted if header_key(name) not in given]:
            raise unclear(
                self.table,
                f"no column has the replies for {listed(lacking)}. Check the columns' names, "
                "or add an empty column if the model gave no such value.",
            )

    def _unused(self) -> list[str]:
        table = self.table
        used = table.used.union(self._items.headers, *(columns.headers for columns in self._calls.values()))
        used.update(*((header, _reason_beside(header)) for header in self._items.criteria.rated.values()))
        if self._is_export:
            used |= _OWN_EXPORT
        if table.typed:  # The column of `response.text` is `response`.
            used |= {re.split(r"[.[]", header)[0] for header in table.columns.values()}
        return [
            header
            for header in table.headers
            if header not in used and (table.typed or table.sampled(header))
        ]

    def _write_notes(self) -> None:
        table = self.table
        if self._unfit_scores:
            self._collector.forget_scores()
            table.note(
                f"The column {table.columns.pop('harness_score')!r} was not kept: {self._unfit_scores[0]}."
            )
        if "" not in self._calls:
            table.note(f"A column for each model: {listed(self._calls)}.")
        elif self._sheet_model and not self._model_headers:
            table.note("Each sheet is taken as one model's answers, under the sheet's name.")
        if fields := field_columns(table, "reply"):
            table.note(f"A reply has the fields {listed(fields)}. A blank says that one is not stated.")
            self._refuse_unanswered_fields(fields)
        if not self._id_headers:
            table.note("There is no id column: an item is its question, context and reference together.")
        if unused := self._unused():
            table.note(f"Not used for scoring: {listed(unused)}.")


def _reason_beside(score_header: str) -> str:
    return score_header.removesuffix("score") + "justification"
