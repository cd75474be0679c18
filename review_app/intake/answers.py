"""Reading the files of one `add`, each by what it turns out to be."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from itertools import chain
from pathlib import Path

from review_app.errors import BadInput
from review_app.intake.collector import Collector
from review_app.intake.files.source import NothingToRead, Source
from review_app.intake.folders import copies_among, files_among
from review_app.intake.harnesses.registry import SideFile, read_log
from review_app.intake.item_identity import KnownItems
from review_app.intake.items import items_in
from review_app.intake.naming import FILE_SLOT
from review_app.intake.records import Reading
from review_app.intake.tables.answer_rows import AnswerReader
from review_app.intake.tables.cells import BadValue, clean_name
from review_app.intake.tables.columns import ColumnsUnclear, NoReplies, listed
from review_app.intake.tables.opening import records_in, tables_in
from review_app.intake.tables.roles import ANSWER_NAMES, by_role


def read_answers(
    paths: Sequence[Path],
    *,
    model: str | None = None,
    columns: Mapping[str, str] | None = None,
    known_items: KnownItems | None = None,
    items_file: Path | None = None,
    opened: Callable[[Path], Source] = Source,
) -> Reading:
    """Read tables, harness logs and folders of them.

    Args:
        paths: The files and folders.
        model: The name for answers that have no model, or a new name for the only model.
        columns: The header of each role that a table leaves unclear.
        known_items: The benchmark's items, to which rows with no id are matched.
        items_file: A file that is not read as answers if one of the folders holds it.
        opened: What opens a file, with the options on how to read it, such as its encoding.
    """

    chosen, files = by_role(columns or {}, ANSWER_NAMES), files_among(paths, items_file)
    collector = Collector(known := copy(known_items or KnownItems()), clean_name(model), list(files))
    item_files = {path: opened(path) for path in files if path.stem.lower() == "items" and not files[path]}
    items = {source.path: items_in(source) for source in item_files.values()}
    known.data = {read.item.id: read.item for read in chain(*items.values())} | known.data
    for path, source in item_files.items():
        try:
            for item in source.track((read.row, read.item) for read in items[path]):
                collector.items.describe(item.id, item.as_row(), source)
        except BadValue as clash:
            raise source.error(clash.message) from None
    copies = {} if FILE_SLOT in collector.model else copies_among(files)
    passed_over: dict[Path, BadInput] = {}
    for path, is_named in files.items():
        if path not in copies and path not in item_files:
            before = len(collector)
            try:
                _read_file(opened(path), chosen, collector)
            except (NothingToRead, ColumnsUnclear) as error:
                if (is_named and not isinstance(error, SideFile)) or len(collector) > before:
                    raise
                passed_over[path] = error
    # A harness keeps summaries beside its logs, and some look like unclear tables. Any other is an error.
    log_folders = {file.path.parent for file in collector.files.values() if file.is_log}
    for path, cause in passed_over.items():
        if not (
            isinstance(cause, NothingToRead | NoReplies)
            or (path.suffix == ".json" and path.parent in log_folders)
        ):
            raise cause
    if not collector:
        raise next(iter(passed_over.values()), BadInput(f"{paths[0]}: it holds no answers"))
    for source in item_files.values():
        collector.record(source, "items")
    used = collector.files
    notes = next(iter(used.values())).notes
    if unread := [path.name for path in passed_over if path not in used]:
        notes.append(f"Passed over, as no answers were found in them: {listed(unread)}.")
    notes += [f"{path} is a copy of {twin}: read once." for path, twin in copies.items() if path not in used]
    return collector.finish()


def _read_file(source: Source, chosen: Mapping[str, str], collector: Collector) -> None:
    file, before = records_in(source), len(collector)
    if not read_log(source, file, collector):
        for table in tables_in(source, file, ANSWER_NAMES, chosen):
            if table.sample:
                AnswerReader(table, collector).read()
    elif chosen:
        source.note("The choice of columns is for tables, and was not applied to this log.")
    source.note_tallies()
    if len(collector) == before:
        cause = " ".join(["it holds no answers.", *source.notes])
        raise source.error(cause if source.size else "it is empty", kind=NothingToRead)
