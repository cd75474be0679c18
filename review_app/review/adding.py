"""`add`, in a straight line: read the files, merge their items, place their calls, store it all, and sort."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Annotated

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator, FiniteFloat

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput, Message, Remedy
from review_app.intake.ambiguous_references import require_locale
from review_app.intake.answers import read_answers
from review_app.intake.files.source import Source
from review_app.intake.item_identity import KnownItems
from review_app.intake.items import ITEM_OPTION, read_item_file
from review_app.intake.misreads import misread_warnings
from review_app.intake.naming import renamed, with_column
from review_app.intake.records import FileReading, Reading
from review_app.intake.tables.columns import TableFault, listed
from review_app.ledger.database import file_stamp
from review_app.ledger.history import Decisions
from review_app.ledger.payloads import RunDecision
from review_app.names import known_spelling, taken_to_be, usual_spellings
from review_app.options import CheckedOptions
from review_app.progress import collector_paused
from review_app.review.causes import by_cause
from review_app.review.decisions import withdrawal
from review_app.review.storing_advice import store_logged_advice
from review_app.review.suspicion import harness_faults, unused_settings
from review_app.rows import Row
from review_app.store import atomic
from review_app.store.documents import IncomingDocuments
from review_app.store.item_merge import ItemMerge
from review_app.store.layout import keep_bytes_in_git
from review_app.store.provenance import counting_items, record_owners_items
from review_app.store.runs import Run, TreatAs, model_names, run_identity, stored_runs, write_run
from review_app.store.settings import incoming_settings, store_settings
from review_app.store.slots import asked_of, sentences_on, with_asked
from review_app.store.stored_calls import place_calls
from review_app.wording import count, did_you_mean
from scoring.answers.inference import InferredType
from scoring.answers.scorer import reference_warnings
from scoring.grader import grader_of
from scoring.grid import BlankReferences, LocaleName

_MOST_WARNINGS = 12
_SAMPLE_CALLS = 5


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not an encoding, as cp1250 or big5 is") from None
    return name


class AddRequest(CheckedOptions):
    """The arguments of `Desk.add`, which describes them."""

    files: tuple[Path, ...] = ()
    items: Path | None = None
    grid: Path | None = None
    model: str | None = None
    columns: Mapping[str, str] | None = None
    item_columns: Mapping[str, str] | None = None
    checkers: bool = False
    treat_as: TreatAs | None = None
    replaces: Sequence[str] = ()
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    documents: tuple[Path, ...] = ()
    locale: LocaleName | None = None
    blank_references: BlankReferences | None = None
    pass_mark: FiniteFloat | None = None
    dry_run: bool = False


@dataclass
class Added:
    """What `add` read, and what it did with it."""

    benchmark: str
    new_benchmark: bool
    run: str | None = None
    """The run's name. None in a dry run, and where only items or settings were given."""
    already_stored: bool = False
    files: list[FileReading] = field(default_factory=list)
    items_file: FileReading | None = None
    models: list[str] = field(default_factory=list)
    calls: int = 0
    failed_calls: int = 0
    counted_calls: int = 0
    """The calls less those that an earlier run stored, and those on dropped items."""
    new_items: int = 0
    late_documents: int = 0
    """How many documents were found for stored items that lacked theirs."""
    unmatched_documents: list[str] = field(default_factory=list)
    """The names of the documents that no item asks for. They are not stored."""
    replaced: list[str] = field(default_factory=list)
    """The runs that it withdrew, or in a dry run would."""
    sample: list[dict[str, object]] = field(default_factory=list)
    """The first few calls as they were read, or else items, each with its question and reference."""
    warnings: list[str] = field(default_factory=list)
    taken_as: list[str] = field(default_factory=list)
    """Sentences that say what the calls are to earlier ones, and which types were inferred."""
    outcomes: dict[str, int] = field(default_factory=dict)
    """How many of this run's graded fields were sorted each way."""
    open_cases: int = 0
    awaiting_ruling: int = 0


def add(live: LiveBenchmark, request: AddRequest, author: str) -> Added:
    """Store the request's files as a run, sort it, and withdraw the runs that it replaces."""
    if not (request.files or request.items or request.grid or request.documents):
        raise BadInput("There is nothing to add: give a file of answers, of items or of settings.")
    if request.item_columns and not request.items:
        raise BadInput(f"{ITEM_OPTION} is for the file given with --items, and there is none.")
    if request.replaces and not request.files:
        raise BadInput("Only a file of answers can replace a run.")
    withdrawals = [
        withdrawal(live, run, "A corrected file replaces it.", undo=False) for run in request.replaces
    ]
    replaced, paths = {each.run: each for each in withdrawals}, live.paths

    def stamps() -> object:
        return list(map(file_stamp, (paths.items, paths.grid, paths.runs)))

    # Reading takes no lock, so that bad input leaves not even a lock file behind.
    before, incoming = stamps(), _Incoming(live, request, replaced)
    if request.dry_run:
        return incoming.added
    with paths.lock("add"):
        if stamps() != before:
            incoming = _Incoming(live, request, replaced)
        live.notice_changes()  # Earlier edits by hand are not this author's.
        inferred_before = _inferred_types(live) if incoming.changes_items else None
        added, judged_calls = incoming.store(), incoming.judged_calls
    del incoming  # Sorting needs the memory that the replies take.
    live.record_changes(author)
    live.record(author, map(replaced.__getitem__, added.replaced))
    if judged_calls:
        added.taken_as += store_logged_advice(live, judged_calls, request.pass_mark, author)
    snapshot = live.snapshot()
    added.outcomes = {row["machine"]: row["size"] for row in snapshot.rows("runs.sorted_as", run=added.run)}
    added.counted_calls = snapshot.rows("runs.counted", run=added.run)[0]["calls"]
    added.open_cases, added.awaiting_ruling = len(snapshot.open_cases), snapshot.awaiting_ruling
    if inferred_before is not None:
        added.taken_as += _inference_notes(inferred_before, snapshot.board.inferred)
    if added.run:
        added.warnings += [each.message for each in by_cause(harness_faults(snapshot, added.run))]
    return added


def _inferred_types(live: LiveBenchmark) -> Mapping[str, InferredType]:
    with suppress(BadInput):  # The files that are being added may be what mends the benchmark.
        return live.snapshot().board.inferred if live.paths.exists else {}
    return {}


def _inference_notes(before: Mapping[str, InferredType], now: Mapping[str, InferredType]) -> list[str]:
    """Say of each field whose inferred type has changed how its answers, old and new, are now sorted."""
    return [
        f"The references of {name!r} are {now[name]}, so all its answers are sorted as type {now[name].type}."
        if name in now
        else f"The references of {name!r} are no longer {before[name]}, so more of its answers may go to "
        f"review. To keep them as they were, set its type to {before[name].type} in the settings."
        for name in {**before, **now}
        if before.get(name) != now.get(name)
    ]


class _Incoming:
    """The files of one `add`, read and checked. Nothing is stored until `store` is called."""

    @collector_paused()
    def __init__(self, live: LiveBenchmark, request: AddRequest, replaced: Mapping[str, RunDecision]) -> None:
        self._live, self._request, paths = live, request, live.paths
        self.added = added = Added(paths.name, not paths.exists, replaced=list(replaced))
        decisions = reduce(Decisions.after, replaced.values(), live.history().decisions)
        chosen = request.model_dump(include={"locale", "blank_references"}, exclude_none=True)
        self._settings, self._grid = incoming_settings(paths, request.grid, chosen)
        documents = self._documents = IncomingDocuments(paths, request.documents)
        merge = self._merge = ItemMerge(counting_items(paths, decisions, self._grid), documents)
        self.judged_calls: pa.Table | None = None
        """The calls that came with a judge's verdicts on their criteria."""
        self._write_run: Callable[..., Run] | None = None
        if request.items:
            self._read_items(request.items)
        sample = self._read_answers() if request.files else [{"item": item} for item in merge.changed]
        require_locale(merge.changed.values(), [*added.files, *filter(None, [added.items_file])], self._grid)
        merge.check_for_copies(decisions.dropped)
        added.late_documents, added.unmatched_documents = (
            documents.find_late(merge.stored()),
            documents.unmatched,
        )
        self.changes_items = bool(merge.changed or request.grid or replaced)
        added.new_items, added.warnings = merge.new_count, self._warnings()
        for call in sample[:_SAMPLE_CALLS]:
            item = merge.items.row(call["item"])
            added.sample.append(
                {name: item[name] for name in ("question", "reference", "criteria") if name in item} | call
            )
        if added.run in decisions.withdrawn:
            # A file cannot replace itself, and one that stays withdrawn replaces nothing.
            added.replaced = []
        if added.run in live.withdrawn_runs():
            put_back = Remedy("To bring it back", "withdraw", f"{added.run} --undo --reason TEXT")
            added.warnings.append(Message("That run was withdrawn.", put_back))

    @collector_paused()
    def store(self) -> Added:
        """Store the items, the settings and the run."""
        paths, request, merge = self._live.paths, self._request, self._merge
        atomic.sweep(paths.folder)
        merge.store(paths)
        if request.items and not request.files:
            record_owners_items(paths, merge.given)
        if kept := store_settings(paths, self._settings, keep_previous=bool(request.grid)):
            self.added.warnings.append(
                f"{paths.grid} was replaced, and every run is sorted by the new settings. "
                f"The old file is beside it, as {kept.name}."
            )
        keep_bytes_in_git(paths.workspace)
        if self._write_run:
            self._live.progress("Storing the run", 0, None)
            given = ({"item": row, "brought": brought} for row, brought in merge.given.values())
            self.added.run = self._write_run(given=given, replaces=self.added.replaced).name
        return self.added

    def _opened(self, path: Path) -> Source:
        return Source(
            path,
            self._live.progress,
            self._request.encoding,
            self._documents.embedded,
            self._grid.blank_references,
        )

    def _read_items(self, path: Path) -> None:
        source = self._opened(path)
        reading = read_item_file(source, self._request.item_columns or {}, self._merge.items)
        if not reading.items:
            raise source.error("it holds no items")
        [self.added.items_file] = reading.files
        self._merge.warnings += [Message(note).at(path) for note in source.notes]
        self._merge.take(reading)

    def _read_answers(self) -> list[Row]:
        """Read the answers and place them among the stored ones. Return the first few."""
        request, added, merge, live = self._request, self.added, self._merge, self._live
        reading = read_answers(
            request.files,
            model=request.model,
            columns=request.columns,
            known_items=merge.items,
            items_file=request.items,
            opened=self._opened,
        )
        calls, sources = reading.calls, [file.path for file in reading.files]
        added.files, added.models, added.calls = reading.files, model_names(calls), len(calls)
        if calls["opinions"].null_count < len(calls):
            self.judged_calls = renamed(calls.filter(calls["opinions"].is_valid()), "item", reading.respelt)
        added.failed_calls = len(calls) - calls["error"].null_count
        options = request.model_dump(include={"treat_as", "encoding"})
        identity = run_identity(sources, added.models, request.columns or {}, request.checkers, **options)
        runs = stored_runs(live.paths)
        if twin := next((run for run in runs if run.identity == identity), None):
            added.run, added.already_stored = twin.name, True
            return []
        merge.take(reading)
        models = {
            model: known_spelling(model, (m for run in runs for m in run.models)) for model in added.models
        }
        if len(set(models.values())) == len(models):
            merge.warnings += taken_to_be("model", models)
            calls = renamed(calls, "model", models)
        reading.calls = calls = renamed(calls, "item", reading.respelt)
        added.models, item_ids = model_names(calls), pc.unique(calls["item"])
        _refuse_unknown_items(reading, merge.items)
        merge.warnings[:0] = misread_warnings(reading, merge.items, self._grid)
        items = [merge.items[item_id] for item_id in item_ids.to_pylist()]
        asked = {item.id: asked_of(item, self._documents.of(item)) for item in items}
        known = [digests.as_far_as_known() for digests in asked.values()]
        calls = with_asked(calls, known, pc.index_in(calls["item"], item_ids))
        # An answer with passages of its own does not depend on the item's source.
        calls = with_column(
            calls, "context", pc.if_else(calls["passages"].is_valid(), None, calls["context"])
        )
        how = request.model_dump(include={"treat_as", "checkers"})
        withdrawn = live.withdrawn_runs()
        calls, taken = place_calls(live.paths, withdrawn, calls, asked, replaced=added.replaced, **how)
        added.taken_as = sentences_on(taken)
        sources += [request.items] if request.items and request.items not in sources else []
        self._write_run = partial(
            write_run, live.paths, calls, taken, items, sources, identity=identity, **how
        )
        return list(reading.calls.drop_columns("opinions").slice(0, _SAMPLE_CALLS).to_pylist())

    def _warnings(self) -> list[str]:
        merge, documents, grid = self._merge, self._documents, self._grid
        # All the items are looked at only when they or the settings change.
        items = merge.items.values() if merge.changed or self._request.grid else ()
        tasks = usual_spellings(item.task for item in items if item.task)
        warnings = taken_to_be("task", tasks) + merge.warnings + documents.warnings
        for item, file, row in documents.missing[:1]:
            more = len(documents.missing) - 1
            cause = f"the document {item.document!r} is missing, or lies outside that file's folder."
            likewise = f" The same goes for {count(more, 'more item')}." * bool(more)
            warnings.append(f"{file}, row {row}: {cause}{likewise} The cases can be judged without.")
        for item, file, row in merge.changed.values():
            warnings += (f"{file}, row {row}: {text}" for text in reference_warnings(grid, item))
        if len(warnings) > _MOST_WARNINGS:
            warnings[_MOST_WARNINGS:] = [f"... and {count(len(warnings) - _MOST_WARNINGS, 'more warning')}."]
        if unmatched := documents.unmatched:
            warnings.append(
                f"No item lacks a document of these names, so they are not stored: {listed(unmatched)}."
            )
        if items:
            fields = {name for item in items for name in item.references(grid)} if grid.fields else set()
            warnings += (each.message for each in by_cause(unused_settings(grid, fields, set(tasks))))
            warnings += grader_of(grid).warnings(items)
        return warnings


def _refuse_unknown_items(reading: Reading, known: KnownItems) -> None:
    strays = reading.calls.select(["item", "file", "row"]).filter(
        ~pc.field("item").isin(pa.array(list(known), pa.string()))
    )
    for call in strays.slice(0, 1).to_pylist():
        more = f" ({count(len(strays) - 1, 'more row')} like it)" * (len(strays) > 1)
        nearest = did_you_mean(call["item"], known)
        cause = f"the benchmark has no item {call['item']!r}{more}.{nearest}"
        table = next((f for f in reading.files if f.headers and call["file"].startswith(str(f.path))), None)
        remedies = [Remedy("To give the items", "--items", "FILE")]
        if table:
            remedies.append(Remedy("If this file has their references", "--column", "reference=HEADER"))
        message = Message(cause, *remedies * (not nearest)).at(call["file"], call["row"])
        raise (
            TableFault(message).about(table.path, table.headers, table.columns)
            if table
            else BadInput(message)
        )
