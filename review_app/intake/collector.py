"""Gathering the calls and items of every file of one `add`."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import InitVar, dataclass
from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from review_app import limits
from review_app.intake.files.source import Source
from review_app.intake.finish_reasons import ending
from review_app.intake.item_identity import ItemBook, KnownItems
from review_app.intake.naming import name_models, number_repeats, with_column
from review_app.intake.records import READ_SCHEMA, FileReading, Reading
from review_app.rows import Row
from review_app.wording import count

_CALLS_A_BATCH = 20_000
_CHARACTERS_A_BATCH = 2**24


@dataclass
class Call:
    """What a file says of one call. A field that `READ_SCHEMA` also names is kept under that name."""

    reply: str = ""
    model: str = ""
    model_version: str | None = None
    repeat: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None
    cut_off: bool = False
    harness_score: float | None = None
    passages: str | None = None
    transcript: str | None = None
    """These two are the call's own, where they are not the item's. The transcript is JSON."""
    opinions: str | None = None
    """This is what the harness's judge said of each criterion, as a JSON list of `LoggedOpinion`."""
    identity: Hashable = None
    """Calls with an equal identity are one call in several files. The one `written` last counts."""
    written: str = ""
    finish_reason: InitVar[object] = None
    """The provider's reason for ending the reply, which may mark the call as cut off or failed."""

    def __post_init__(self, finish_reason: object) -> None:
        if finish_reason:
            cut_off, error = ending(finish_reason, self.reply)
            self.cut_off, self.error = self.cut_off or cut_off, self.error or error


def as_json(value: object) -> str:
    """Return a call's transcript or opinions as `Call` holds them."""
    return orjson.dumps(value, default=tuple).decode()


class Collector:
    """The calls and items that have been read so far. Calls are packed into Arrow batches as they come."""

    def __init__(self, known_items: KnownItems, model: str, given: Sequence[Path]) -> None:
        """`model` is the name that the user gave, if any, and `given` lists all the files of this `add`."""
        self.items, self.model, self.given = ItemBook(known_items), model, given
        self.files: dict[Path, FileReading] = {}
        self._pending: list[Row] = []
        self._batches: list[pa.RecordBatch] = []
        self._added = self._characters = 0
        self._unplaced: list[tuple[Call, str, str, Source, int | None]] = []
        self._copies = defaultdict[Hashable, list[tuple[str, int]]](list)
        self._unscored_files: list[str] = []

    def __len__(self) -> int:
        return self._added + len(self._unplaced)

    def record(self, source: Source, format: str) -> FileReading:
        """Record that a file's bytes were used, so that the run keeps them. Return how it was read."""
        return self.files.setdefault(source.path, FileReading(source.path, format, notes=source.notes))

    def begin(self, source: Source, format: str) -> FileReading:
        """Record a file as the one whose calls are added from now on. Return how it was read."""
        self._source, self._file_name = source, source.name.encode(errors="replace").decode()
        return self.record(source, format)

    def add(self, call: Call, item: str, model: str) -> None:
        """Add a call from the row that is being read. `model` is empty if the file does not name it."""
        if len(call.reply) > limits.MAX_REPLY_CHARACTERS:
            raise self._source.error(
                f"the reply is longer than {limits.MAX_REPLY_CHARACTERS:,} characters, the limit"
            )
        if call.identity:
            self._copies[call.identity].append((call.written, self._added))
        if call.passages and (described := self.items.get(item)) and call.passages == described.context:
            call.passages = None
        version = call.model_version or None
        self._pending.append(
            dict(
                vars(call),
                item=item,
                model=model,
                model_version=version,
                file=self._file_name,
                row=self._source.row,
            )
        )
        self._added += 1
        self._characters += len(call.reply) + len(call.passages or "") + len(call.transcript or "")
        if len(self._pending) >= _CALLS_A_BATCH or self._characters > _CHARACTERS_A_BATCH:
            self._flush()

    def add_unplaced(self, call: Call, task: str, stand_in: str) -> None:
        """Add a failed call whose log does not say which item of the task it was for.

        It goes to an item that its model has not answered. If there is none, it gets the new item
        `stand_in`.
        """
        self._unplaced.append((call, task, stand_in, self._source, self._source.row))

    def forget_scores(self) -> None:
        """Drop the harness's scores from the current file's calls."""
        self._unscored_files.append(self._file_name)

    def finish(self) -> Reading:
        """Return all that was read, with every call's model named and its repeat numbered."""
        self._place_failures()
        files, calls = list(self.files.values()), self._table()
        notes = files[0].notes
        for name in self._unscored_files:
            scores = pc.if_else(pc.equal(calls["file"], name), None, calls["harness_score"])
            calls = with_column(calls, "harness_score", scores)
        if superseded := [index for copies in self._copies.values() for _, index in sorted(copies)[:-1]]:
            calls = calls.take(np.delete(np.arange(len(calls)), superseded))
            repeated = count(superseded, "call is", "calls are")
            notes.append(f"{repeated} also in a retry's log or a parent run's, and counted once.")
        setups = {str(file.path): file.setup for file in files if file.setup}
        calls = number_repeats(name_models(calls, self.model, notes), setups, notes)
        respelt = self.items.respellings(calls["item"].unique().to_pylist())
        return Reading(calls, list(self.items.read.values()), files, respelt)

    def _place_failures(self) -> None:
        """Put the unplaced failures on unanswered items, since new items would fail every other model."""
        calls, book, unanswered = self._table(), self.items, {}
        for call, task, stand_in, source, row in self._unplaced:
            source.row = row
            if call.identity in self._copies:
                continue
            if (call.model, task) not in unanswered:
                asked = calls["item"].filter(pc.equal(calls["model"], call.model)).to_pylist()
                free = filter(None, map(book.get, sorted({*book.known, *book.read}.difference(asked))))
                unanswered[call.model, task] = iter([item.id for item in free if item.task == task])
            if (item := next(unanswered[call.model, task], stand_in)) == stand_in:
                book.describe(item, {"task": task}, source)
                source.note(
                    "Some failed calls do not say which item they were for, and have items of their own. "
                    "To avoid that, add a complete run first, or together with this one."
                )
            self.begin(source, "")
            self.add(call, item, call.model)

    def _table(self) -> pa.Table:
        self._flush()
        return pa.Table.from_batches(self._batches)

    def _flush(self) -> None:
        self._batches.append(
            pa.RecordBatch.from_struct_array(pa.array(self._pending, pa.struct(READ_SCHEMA)))
        )
        self._pending, self._characters = [], 0
