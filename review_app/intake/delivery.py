"""`add`: read and check everything first, and only then store it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pyarrow.compute as pc

from review_app.errors import BadInput
from review_app.intake import grid_text, read_answers, read_grid
from review_app.intake.ambiguous_references import require_locale
from review_app.intake.files.source import Source
from review_app.intake.grid import parse_grid
from review_app.intake.grid_edit import edited
from review_app.intake.item_merge import ItemMerge
from review_app.intake.items import ITEM_OPTION, read_item_file
from review_app.intake.misreads import misread_warnings
from review_app.intake.naming import renamed
from review_app.intake.provenance import record_owners_items
from review_app.intake.records import FileReading
from review_app.intake.store import atomic
from review_app.intake.store.git_attributes import keep_bytes_in_git
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import Run, TreatAs, model_names, run_identity, stored_runs, write_run
from review_app.intake.store.slots import Asked, Taken, asked_of, with_asked
from review_app.intake.store.starter_grid import starter_grid
from review_app.intake.tables.columns import TableFault, listed
from review_app.ledger.history import Decisions
from review_app.names import known_spelling, name_key, taken_to_be, usual_spellings
from review_app.progress import Progress
from review_app.wording import count, did_you_mean
from scoring import key_warnings
from scoring.grader import grader_of
from scoring.grid import Grid
from scoring.item import Item
from scoring.nesting import grid_names

_MOST_WARNINGS = 12
_SAMPLE_CALLS = 5


@dataclass(frozen=True)
class Delivery:
    """The arguments of one `add`."""

    files: Sequence[Path] = ()
    items: Path | None = None
    grid: Path | None = None
    model: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    checkers: bool = False
    treat_as: TreatAs | None = None
    encoding: str | None = None
    documents: Sequence[Path] = ()
    """Matched by file name to the items whose document is not where they say."""
    item_columns: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    """The `locale` and `blank_references` that the owner gave, which are stored with the settings."""


@dataclass
class Added:
    """What `add` read, and what it did with it."""

    benchmark: str
    run: str | None = None
    """None in a dry run, and where only items or a grid were given."""
    already_stored: bool = False
    files: list[FileReading] = field(default_factory=list)
    models: list[str] = field(default_factory=list)
    calls: int = 0
    failed_calls: int = 0
    counted_calls: int = 0
    """Less those that an earlier run stored, and those on dropped items."""
    new_benchmark: bool = False
    new_items: int = 0
    late_documents: int = 0
    """Those found for stored items that lacked theirs."""
    unmatched_documents: list[str] = field(default_factory=list)
    """The names of the documents that no item asks for. They are not stored."""
    replaced: list[str] = field(default_factory=list)
    """The runs that it withdrew, or in a dry run would."""
    sample: list[dict[str, object]] = field(default_factory=list)
    """The first few calls as they were read, or else items, each with its question and reference."""
    warnings: list[str] = field(default_factory=list)
    taken_as: list[str] = field(default_factory=list)
    """Sentences that say whether the calls were taken as a retry, a further repeat or a new version."""
    outcomes: dict[str, int] = field(default_factory=dict)
    """How many of this run's graded fields were sorted each way."""
    open_cases: int = 0
    awaiting_ruling: int = 0
    items_file: FileReading | None = None


def stored_grid(paths: BenchmarkPaths) -> Grid:
    return read_grid(paths.grid) if paths.grid.is_file() else Grid()


def _check_arguments(delivery: Delivery) -> None:
    if not (delivery.files or delivery.items or delivery.grid or delivery.documents):
        raise BadInput("There is nothing to add: give a file of answers, or items, or a grid.")
    if delivery.item_columns and not delivery.items:
        raise BadInput(f"{ITEM_OPTION} is for the file given with --items, and there is none.")
    if delivery.treat_as not in (None, *get_args(TreatAs)):
        raise BadInput(f"A run cannot be treated as {delivery.treat_as!r}: choose retry, repeat or version.")
    try:
        "".encode(delivery.encoding or "utf-8")
    except (LookupError, ValueError):
        raise BadInput(
            f"--encoding: {delivery.encoding!r} is not an encoding, as cp1250 or big5 is."
        ) from None


def _with_settings(text: str, settings: Mapping[str, str], file: Path) -> str:
    try:
        return edited(text, settings)
    except ValueError as error:
        raise BadInput.at(file, None, f"{error}.") from None


def signature(paths: BenchmarkPaths) -> list[int | None]:
    """Return a value that changes when another process adds to the benchmark."""
    return [
        path.stat().st_mtime_ns if path.exists() else None for path in (paths.items, paths.grid, paths.runs)
    ]


class Intake:
    """The files of one `add`, read and checked. Nothing is stored until `store` is called."""

    def __init__(
        self, paths: BenchmarkPaths, delivery: Delivery, decisions: Decisions, progress: Progress
    ) -> None:
        _check_arguments(delivery)
        self._paths, self._delivery, self._progress = paths, delivery, progress
        self.added = Added(paths.name, new_benchmark=not paths.exists)
        file = delivery.grid or paths.grid
        self._grid_text = grid_text(file) if delivery.grid or file.is_file() else starter_grid()
        self._grid = parse_grid(self._grid_text, str(file))
        if delivery.settings:
            self._grid_text = _with_settings(self._grid_text, delivery.settings, file)
            self._grid = parse_grid(self._grid_text, "The options")
        self._merge = ItemMerge(paths, self._grid, decisions, delivery.documents)
        self.calls: pa.Table | None = None
        """The calls to store, with the digests of what each was asked. None where there are none."""
        self._identity = ""
        if delivery.items:
            self._read_items(delivery.items)
        if delivery.files:
            self._read_answers()
        else:
            first = islice(self._merge.changed.values(), _SAMPLE_CALLS)
            self.added.sample = [self._described({"item": read.item.id}) for read in first]
        files = [*self.added.files, *filter(None, [self.added.items_file])]
        require_locale(self._merge.changed.values(), files, self._grid)
        self._merge.refuse_corrected_copies()
        self._merge.find_late_documents()
        self.added.unmatched_documents = self._merge.unmatched_documents()
        self.added.late_documents = len(self._merge.late_documents)
        self.added.new_items = self._merge.new_count
        self.added.warnings = self._warnings()

    def asked_now(self, item_id: str) -> Asked:
        """Return the digests of an item as it will be once this is stored."""
        item = self._merge.items[item_id]
        return asked_of(item, self._merge.document_of(item))

    def store(self, placed: tuple[pa.Table, list[Taken]] | None) -> None:
        """Store the items, the settings, and the calls as `later_calls` has placed them."""
        atomic.sweep(self._paths.folder)
        self._merge.store()
        if self._delivery.items and not self._delivery.files:
            record_owners_items(self._paths, self._merge.given)
        if self._delivery.grid or self._delivery.settings or not self._paths.grid.exists():
            self._store_grid(self._grid_text)
        keep_bytes_in_git(self._paths.workspace)
        if placed:
            self.added.run = self._store_run(*placed).name

    def _read_items(self, path: Path) -> None:
        source = Source(
            path,
            self._progress,
            self._delivery.encoding,
            self._merge.attachments,
            self._grid.blank_references,
        )
        items, self.added.items_file = read_item_file(source, self._delivery.item_columns)
        if not items:
            raise source.error("it holds no items")
        self._merge.warnings += [f"{path}: {note}" for note in (*source.notes, *source.warnings)]
        self._merge.take(items, binding=("reference", "question", "context"))

    def _read_answers(self) -> None:
        delivery, added = self._delivery, self.added
        reading = read_answers(
            delivery.files,
            model=delivery.model,
            columns=delivery.columns,
            known_items=self._merge.items,
            items_file=delivery.items,
            progress=self._progress,
            encoding=delivery.encoding,
            attachments=self._merge.attachments,
            blank_references=self._grid.blank_references,
        )
        calls = reading.calls
        added.files, added.models, added.calls = reading.files, model_names(calls), len(calls)
        added.failed_calls = len(calls) - calls["error"].null_count
        identity = run_identity(
            (f.path for f in reading.files),
            added.models,
            delivery.columns,
            delivery.checkers,
            treat_as=delivery.treat_as,
            encoding=delivery.encoding,
        )
        runs = stored_runs(self._paths)
        twin = next((run for run in runs if run.identity == identity), None)
        if twin:
            added.run, added.already_stored = twin.name, True
            return
        # A harness wraps the question in its prompt, so of a log only the reference must agree.
        self._merge.tables = {file.path for file in reading.files if not file.is_log}
        self._merge.take(reading.items, ("reference",), pc.unique(calls["item"]).to_pylist())
        known = {model for run in runs for model in run.models}
        models = {model: known_spelling(model, known) for model in added.models}
        if len(set(models.values())) == len(models):
            self._merge.warnings += taken_to_be("model", models)
            calls = renamed(calls, "model", models)
        reading.calls = calls = renamed(calls, "item", self._merge.respelt)
        added.models = model_names(calls)
        self._refuse_unknown_items(calls, reading.files)
        item_ids = pc.unique(calls["item"])
        self._merge.warnings[:0] = (
            f"{file.path}: {text}" for file in reading.files for text in file.warnings
        )
        self._merge.warnings[:0] = misread_warnings(reading, self._merge.items, self._grid)
        added.sample = [self._described(call) for call in calls.slice(0, _SAMPLE_CALLS).to_pylist()]
        asked = [self.asked_now(item).as_far_as_known() for item in item_ids.to_pylist()]
        self.calls, self._identity = with_asked(calls, asked, pc.index_in(calls["item"], item_ids)), identity

    def _described(self, call: dict[str, object]) -> dict[str, object]:
        item = self._merge.items[str(call["item"])].as_row()
        return {name: item[name] for name in ("question", "reference") if name in item} | call

    def _refuse_unknown_items(self, calls: pa.Table, files: list[FileReading]) -> None:
        known = self._merge.items
        strays = pc.invert(pc.is_in(calls["item"], pa.array(list(known), pa.string())))
        first = pc.index(strays, True).as_py()
        if first < 0:
            return
        call = calls.slice(first, 1).to_pylist()[0]
        table = next(
            (file for file in files if file.headers and call["file"].startswith(str(file.path))), None
        )
        here = ", or name their references with --column reference=HEADER" * bool(table)
        advice = did_you_mean(call["item"], known) or f" Give the items with --items FILE{here}."
        others = pc.sum(strays).as_py() - 1
        more = f" ({count(others, 'more row')} like it)" if others else ""
        error = BadInput.at(
            call["file"], call["row"], f"the benchmark has no item {call['item']!r}{more}.{advice}"
        )
        raise TableFault(str(error)).about(table.path, table.headers, table.columns) if table else error

    def _warnings(self) -> list[str]:
        merge = self._merge
        # All the items are looked at only when they or the grid change.
        items = merge.items.values() if merge.changed or self._delivery.grid else ()
        tasks = usual_spellings(item.task for item in items if item.task)
        warnings = taken_to_be("task", tasks) + merge.warnings + merge.summed_up()
        warnings += taken_to_be("item", merge.respelt)
        for read in self._merge.changed.values():
            warnings += (
                f"{read.file}, row {read.row}: {text}" for text in key_warnings(self._grid, read.item)
            )
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [f"... and {count(len(warnings) - _MOST_WARNINGS, 'more warning')}."]
        if unmatched := self.added.unmatched_documents:
            warnings.append(
                f"No item lacks a document of these names, so they are not stored: {listed(unmatched)}."
            )
        return warnings + grid_warnings(self._grid, items)

    def _store_grid(self, text: str) -> None:
        content = text.encode()
        if self._delivery.grid and self._paths.grid.exists():
            if (previous := self._paths.grid.read_bytes()) == content:
                return
            atomic.write_file(kept := self._paths.grid.with_suffix(".previous.toml"), previous)
            self.added.warnings.append(
                f"{self._paths.grid} was replaced, and every run is sorted by the new grid. "
                f"The old one is beside it, as {kept.name}."
            )
        atomic.write_file(self._paths.grid, content)

    def _store_run(self, calls: pa.Table, taken: list[Taken]) -> Run:
        self._progress("Storing the run", 0, None)
        sources = [file.path for file in self.added.files]
        if self._delivery.items and self._delivery.items not in sources:
            sources.append(self._delivery.items)
        items = (self._merge.items[item_id] for item_id in pc.unique(calls["item"]).to_pylist())
        return write_run(
            self._paths,
            calls,
            taken,
            items,
            sources,
            identity=self._identity,
            checkers=self._delivery.checkers,
            treat_as=self._delivery.treat_as,
            given=({"item": row, "brought": brought} for row, brought in self._merge.given.values()),
        )


def grid_warnings(grid: Grid, items: Collection[Item]) -> list[str]:
    if not items:
        return []
    fields = {name for item in items for name in item.keys(grid)} if grid.fields else set()
    return unused_grid_names(grid, fields, {item.task for item in items if item.task}) + grader_of(
        grid
    ).warnings(items)


def unused_grid_names(grid: Grid, fields: set[str], tasks: set[str]) -> list[str]:
    """A misspelt field or task would otherwise lose its weight or gate without a word."""
    task_keys = set(map(name_key, tasks))
    fields = {name for field in fields for name in grid_names(field)}
    unused = [("field", name, fields) for name in grid.fields if name not in fields]
    unused += [("task", name, tasks) for name in grid.tasks if name_key(name) not in task_keys]
    return [
        f"The settings name the {what} {name!r}, which no item has.{did_you_mean(name, present)}"
        for what, name, present in unused
    ]
