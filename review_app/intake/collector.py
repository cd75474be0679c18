"""Gathers the calls of every file of one `add` into one table."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from review_app import limits
from review_app.errors import BadInput
from review_app.intake.files.source import Source
from review_app.intake.finish_reasons import ending
from review_app.intake.item_identity import ItemBook, KnownItems
from review_app.intake.naming import name_models, number_repeats
from review_app.intake.records import CALL_SCHEMA, FileReading, Reading
from review_app.wording import count

_CALLS_A_BATCH = 20_000
_CHARACTERS_A_BATCH = 2**24
_STAND_INS = (
    "Some failed calls do not say which item they were for, and have items of their own. "
    "To avoid that, add a complete run first, or together with this one."
)


class Call(NamedTuple):
    """The first columns of `CALL_SCHEMA`. `model` is empty and `repeat` None where the file has none."""

    item: str
    model: str
    reply: str
    model_version: str | None = None
    repeat: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None
    cut_off: bool = False
    harness_score: float | None = None

    def ended_with(self, finish_reason: object) -> "Call":
        """Return this call marked as cut off or failed, where the provider's finish reason says so."""
        cut_off, error = ending(finish_reason, self.reply)
        return self._replace(cut_off=self.cut_off or cut_off, error=self.error or error)


class Collector:
    def __init__(self, known_items: KnownItems, model: str | None, given: Sequence[Path] = ()) -> None:
        self.given = given
        """All the files of this `add`."""
        self.items = ItemBook(known_items)
        self.model = model
        self.files: list[FileReading] = []
        self._file_name = ""
        self._calls: list[Call] = []
        self._rows: list[int] = []
        self._characters = 0
        self._batches: list[pa.RecordBatch] = []
        self._unplaced: list[tuple[Call, int, str, FileReading, Hashable]] = []
        self._added = 0
        self._copies: dict[Hashable, tuple[str, int]] = {}
        self._superseded: list[int] = []

    def __len__(self) -> int:
        return self._added + len(self._unplaced)

    def record(self, source: Source, format: str) -> FileReading:
        """Say that a file's bytes were used, so that the run keeps them."""
        reading = next((file for file in self.files if file.path == source.path), None)
        if reading is None:
            self.files.append(reading := FileReading(source.path, format, notes=source.notes))
        return reading

    def begin(self, source: Source, format: str, name: str | None = None) -> FileReading:
        """The calls added from now on are this file's."""
        self._flush()
        self._file_name = name or str(source.path)
        self._current = self.record(source, format)
        return self._current

    def add(self, call: Call, row: int, same: Hashable = None, written: str = "") -> None:
        """Calls with an equal `same` are one call in several files, and the last `written` counts."""
        if len(call.reply) > limits.MAX_REPLY_CHARACTERS:
            cause = f"the reply is longer than {limits.MAX_REPLY_CHARACTERS:,} characters, the limit"
            raise BadInput.at(self._file_name, row, cause)
        if same:
            copy = written, self._added
            if (other := self._copies.setdefault(same, copy)) != copy:
                self._superseded.append(min(copy, other)[1])
                self._copies[same] = max(copy, other)
        self._added += 1
        self._calls.append(call)
        self._rows.append(row)
        self._characters += len(call.reply)
        if len(self._rows) >= _CALLS_A_BATCH or self._characters > _CHARACTERS_A_BATCH:
            self._flush()

    def add_unplaced(self, call: Call, row: int, task: str, same: Hashable = None) -> None:
        """A failed call of the task, whose log does not say on which item."""
        self._unplaced.append((call, row, task, self._current, same))

    def forget_scores(self) -> None:
        """Those of the current file."""
        self._flush()
        at = CALL_SCHEMA.get_field_index("harness_score")
        self._batches = [
            batch.set_column(at, CALL_SCHEMA.field(at), pa.nulls(len(batch), pa.float64()))
            if batch["file"][0].as_py() == self._file_name
            else batch
            for batch in self._batches
        ]

    def calls(self) -> pa.Table:
        self._flush()
        return pa.Table.from_batches(self._batches, CALL_SCHEMA)

    def finish(self) -> Reading:
        self._place_failures()
        notes = self.files[0].notes
        calls = self.calls()
        if self._superseded:
            calls = calls.filter(pc.invert(pc.is_in(pa.array(range(len(calls))), pa.array(self._superseded))))
            copies = count(len(self._superseded), "call is", "calls are")
            notes.append(f"{copies} also in a retry's log or a parent run's, and counted once.")
        setups = {str(file.path): file.setup for file in self.files if file.setup}
        calls = number_repeats(name_models(calls, self.model, notes), setups, notes)
        return Reading(
            calls,
            list(self.items.read.values()),
            self.files,
            self.items.respellings(pc.unique(calls["item"]).to_pylist()),
        )

    def _place_failures(self) -> None:
        """On items that the model has no call for. Items made up for them would fail every other model."""
        calls, book = self.calls(), self.items
        lacking: dict[tuple[str, str], list[str]] = {}
        for call, row, task, file, same in self._unplaced:
            if same in self._copies:
                continue
            if (call.model, task) not in lacking:
                asked = set(calls["item"].filter(pc.equal(calls["model"], call.model)).to_pylist())
                items = {**book.known, **{item_id: read.item for item_id, read in book.read.items()}}
                free = (item.id for item in items.values() if item.task == task and item.id not in asked)
                lacking[call.model, task] = sorted(free, reverse=True)
            if lacking[call.model, task]:
                call = call._replace(item=lacking[call.model, task].pop())
            else:
                book.describe(call.item, {"task": task}, file.path, row)
                file.notes += [] if _STAND_INS in file.notes else [_STAND_INS]
            if self._file_name != str(file.path):
                self._flush()
                self._file_name = str(file.path)
            self.add(call, row, same)

    def _flush(self) -> None:
        if not self._calls:
            return
        printable = self._file_name.encode(errors="replace").decode()
        columns = [*zip(*self._calls, strict=True), [printable] * len(self._rows), self._rows]
        arrays = [pa.array(cells, field.type) for cells, field in zip(columns, CALL_SCHEMA, strict=True)]
        self._batches.append(pa.RecordBatch.from_arrays(arrays, schema=CALL_SCHEMA))
        self._calls, self._rows, self._characters = [], [], 0
