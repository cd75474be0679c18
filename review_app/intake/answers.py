"""Reading the files of one `add`, each by what it turns out to be."""

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path

from review_app.errors import BadInput
from review_app.intake.collector import Collector
from review_app.intake.files.archive import open_archive
from review_app.intake.files.attachments import Attachments
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.folders import copies_among, files_among
from review_app.intake.harnesses import inspect_ai
from review_app.intake.harnesses.registry import HARNESSES
from review_app.intake.item_identity import KnownItems
from review_app.intake.items import items_in
from review_app.intake.naming import FILE_SLOT
from review_app.intake.records import Reading
from review_app.intake.tables import cells
from review_app.intake.tables.answer_rows import read_table
from review_app.intake.tables.columns import ColumnsUnclear, listed
from review_app.intake.tables.layout import NoReplies
from review_app.intake.tables.opening import records_in, tables_in
from review_app.intake.tables.roles import ANSWER_NAMES, by_role, vocabulary
from review_app.intake.tables.table import header_key
from review_app.progress import Progress, silent
from scoring.grid import BlankReferences


class _Companion(NothingToRead):
    """A file that is read along with the log that it belongs to."""


def read_answers(
    paths: Sequence[Path],
    *,
    model: str | None = None,
    columns: Mapping[str, str] | None = None,
    known_items: KnownItems | None = None,
    items_file: Path | None = None,
    progress: Progress = silent,
    encoding: str | None = None,
    attachments: Attachments | None = None,
    blank_references: BlankReferences | None = "not-scored",
) -> Reading:
    """Read tables, harness logs and folders of them.

    `columns` gives the header of a role where a table leaves it unclear. `known_items` are the benchmark's
    own, which rows with no id are matched to. A folder's copy of `items_file` is not read as answers.
    """
    chosen = by_role(columns or {}, ANSWER_NAMES, "--column")
    files = files_among(paths, items_file)
    item_files = [
        Source(path, progress, encoding, attachments, blank_references)
        for path, named in files.items()
        if not named and _is_items(path)
    ]
    items = [read for source in item_files for read in items_in(source)]
    known = copy(known_items or KnownItems())
    known.data = {read.item.id: read.item for read in items} | known.data
    collector = Collector(known, cells.name(model) or None, list(files))
    for read in items:
        collector.items.describe(read.item.id, read.item.as_row(), read.file, read.row)
    copies = {} if FILE_SLOT in (model or "") else copies_among(list(files))
    passed_over: dict[Path, BadInput] = {}
    for path, named in files.items():
        if path in copies or (not named and _is_items(path)):
            continue
        before = len(collector)
        try:
            _read_file(Source(path, progress, encoding, attachments, blank_references), chosen, collector)
        except (NothingToRead, NoReplies) as nothing:
            if named and not isinstance(nothing, _Companion):
                raise
            passed_over[path] = nothing
        except ColumnsUnclear as unclear:
            if named or len(collector) > before:
                raise
            passed_over[path] = unclear
    _require_beside_a_log(passed_over, collector)
    if not len(collector):
        raise next(iter(passed_over.values()), BadInput(f"{paths[0]}: it holds no answers"))
    for source in item_files:
        collector.record(source, "items")
    notes, used = collector.files[0].notes, {file.path for file in collector.files}
    if unread := [path.name for path in passed_over if path not in used]:
        notes.append(f"Passed over, as no answers were found in them: {listed(unread)}.")
    notes += [f"{path} is a copy of {twin}: read once." for path, twin in copies.items() if path not in used]
    return collector.finish()


def _require_beside_a_log(passed_over: Mapping[Path, BadInput], collector: Collector) -> None:
    """A harness keeps summaries beside its logs, and some look like unclear tables of answers."""
    folders = {file.path.parent for file in collector.files if file.is_log}
    for path, cause in passed_over.items():
        beside = path.suffix == ".json" and path.parent in folders
        if not isinstance(cause, NothingToRead | NoReplies) and not beside:
            raise cause


def _is_items(path: Path) -> bool:
    return path.stem.lower() == "items"


def _read_file(source: Source, chosen: Mapping[str, str], collector: Collector) -> None:
    parsed = records_in(source)
    before = len(collector)
    if not _read_log(source, parsed, collector):
        headers = vocabulary(ANSWER_NAMES) | {header_key(header) for header in chosen.values()}
        for table in tables_in(source, headers, parsed):
            if table.sample:
                read_table(table, chosen, collector)
    elif chosen:
        source.note("--column is for tables, and was not applied to this log.")
    if len(collector) == before:
        cause = " ".join(("it holds no answers" + "." * bool(source.notes), *source.notes))
        raise NothingToRead.at(source.path, None, cause if source.size else "it is empty")


def _read_log(source: Source, parsed: Records | None, collector: Collector) -> bool:
    """Whether the file was a harness's log."""
    if source.is_archive:
        with open_archive(source) as archive:
            if is_log := inspect_ai.is_log(archive):
                inspect_ai.read_archive(archive, collector)
        return is_log
    if parsed is None:
        return False
    if harness := next((harness for harness in HARNESSES if harness.recognises(parsed.first)), None):
        harness.read(parsed, collector)
        return True
    for cause in filter(None, (harness.side_file(parsed.first) for harness in HARNESSES)):
        raise _Companion.at(source.path, None, cause)
    return False
