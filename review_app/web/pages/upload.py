"""The Add files page: upload answers and items, check how they are read, and store them."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import streamlit as st
from streamlit.typing import UploadedFile

from review_app.errors import BadInput
from review_app.intake.ambiguous_references import SettingNeeded
from review_app.intake.tables.columns import ColumnsUnclear, TableFault
from review_app.review.adding import Added
from review_app.review.decisions import RunSummary
from review_app.store.item_merge import Contradiction
from review_app.store.slot_planning import RelationUnclear
from review_app.web.components import row, show
from review_app.web.pages.upload_advice import show_advice
from review_app.web.pages.upload_columns import show_mapping
from review_app.web.rendering import UPLOAD_PREFIX, worded
from review_app.web.visit import Visit, action_button
from review_app.wording import count

Add = Callable[..., Added]
"""`Desk.add`, with the uploaded files and the choices made so far."""

_PREVIEWED = ("item", "model", "question", "reference", "criteria", "reply", "error")
_LONGEST_CELL = 160
_EXAMPLE = [
    ("item", "model", "question", "reference", "reply"),
    ("q1", "ash", "What is the total?", "1250.00", "The total is $1,250."),
    ("q1", "elm", "What is the total?", "1250.00", "ANSWER: 1,205"),
]
_ROUND = "upload_round"
"""The session's key for a number in the uploaders' keys. Raising it empties them."""
_LAST_ADDED = "last_added"
_ITEMS = "items"
"""The folder in which the items are saved for reading."""
_REPLACE = "replace"
_RELATIONS = {
    _REPLACE: "It corrects an earlier run, which is withdrawn",
    "repeat": "It is a further repeat, averaged with the earlier answers",
    "version": "It is a new version, and the earlier answers become history",
    "retry": "It only fills gaps: failed calls, or items not yet answered",
}
_SETTINGS = {
    "locale": (
        "How the references write numbers",
        {
            "1.234,5 (de_DE)": "de_DE",
            "1 234,5 (fr_FR)": "fr_FR",
            "1,234.5 (en_US)": "en_US",
            "1,234.5 (en_GB)": "en_GB",
        },
    ),
    "blank_references": (
        "What a blank reference means",
        {
            "It is not stated: a model that gives a value is wrong": "not-stated",
            "That field is not scored": "not-scored",
        },
    ),
}
"""For each setting that a file can need: the question, and the value that each answer stands for."""


def show_page(visit: Visit) -> None:
    """Draw the uploaders and, once they hold a file, a preview with the button that stores it."""
    desk = visit.desk
    show(
        "heading",
        f"Add files to {desk.benchmark}" if desk.benchmarks() else "Add files",
        "Tables (CSV, TSV, xlsx, JSON, JSONL, Parquet) or another harness's logs. "
        "Nothing is stored until you have seen how they are read.",
    )
    turn = st.session_state.setdefault(_ROUND, 0)
    left, middle, right = st.columns(3)
    answers = left.file_uploader("Answers of models", accept_multiple_files=True, key=f"answers-{turn}")
    items = middle.file_uploader("Items: questions, and references or criteria", key=f"items-{turn}")
    documents = right.file_uploader(
        "Scans and PDFs that the items name", accept_multiple_files=True, key=f"documents-{turn}"
    )
    if not (answers or items or documents):
        _show_last_added(visit)
        if not desk.benchmarks() or not _ranked_runs(visit):
            return
        if advice := st.file_uploader(
            "A judge's verdicts on the stored answers", key=f"advice-{turn}", width=520
        ):
            with tempfile.TemporaryDirectory(prefix=UPLOAD_PREFIX.name) as folder:
                [file] = _saved([advice], Path(folder, "advice"))
                show_advice(visit, file, lambda: st.session_state.update({_ROUND: turn + 1}))
        return
    with row():
        label, model_key = "Model, where the file does not name it", f"model-{turn}"
        model = st.text_input(label, width=320, key=model_key) if answers else ""
        encoding = st.text_input("Encoding, if letters look wrong", placeholder="cp1250", width=220)
        pass_mark = (
            st.number_input("Pass mark, for a judge's ratings", value=None, format="%g", width=220)
            if answers
            else None
        )
        checkers = bool(answers) and st.checkbox("Checkers: not ranked, they vote on the references")
    # Every choice is kept under the ids of the files that it is about, so that other files start afresh.
    key = f"columns:{[upload.file_id for upload in answers]}"
    items_key = f"item-columns:{items and items.file_id}"
    with tempfile.TemporaryDirectory(prefix=UPLOAD_PREFIX.name) as folder:
        add_items = partial(
            desk.add,
            items=next(_saved([items], Path(folder, _ITEMS))) if items else None,
            documents=list(_saved(documents, Path(folder, "documents"))),
            model=model.strip() or None,
            columns=st.session_state.setdefault(key, {}),
            item_columns=st.session_state.setdefault(items_key, {}),
            checkers=checkers,
            pass_mark=pass_mark,
            encoding=encoding.strip() or None,
            **_ask_for_settings(key + items_key),
        )
        add = partial(add_items, *_saved(answers, Path(folder, "answers")))
        try:
            read, replaced = _dry_run(visit, add, key)
        except SettingNeeded as needed:
            if needed.setting not in (questions := st.session_state[key + items_key]):
                questions[needed.setting] = needed.message
                st.rerun()
        except TableFault as fault:
            show("notice", fault, "doubt" if isinstance(fault, ColumnsUnclear) else "bad")
            if any(remedy.action == "--model" for remedy in fault.message.remedies):
                by_file = [{model_key: "{file}"}]
                st.button("Name each model after its file", on_click=st.session_state.update, args=by_file)
            _offer_columns(fault, add_items, key, items_key)
        except BadInput as error:
            show("notice", error, "bad")
            if st.session_state[key] or st.session_state[items_key]:
                st.button(
                    "Forget my choice of columns",
                    on_click=st.session_state.update,
                    args=[{key: {}, items_key: {}}],
                )
        else:
            if read:
                _show_reading(read, key, items_key)
                if read.already_stored and not read.late_documents:
                    _show_already_stored(visit, str(read.run))
                    return
                _show_sample(read)
                _show_adding(visit, add, read, key, checkers, replaced)


def _show_last_added(visit: Visit) -> None:
    added = st.session_state.get(_LAST_ADDED)
    if added and added.benchmark == visit.desk.benchmark:
        if added.warnings:
            show("warnings", added.warnings, "Of what was just added:")
        show("links", {"See what is next": visit.address("")}, "Or add further files above.", primary=True)
    else:
        show(
            "hint",
            "The simplest sheet has a row an answer, like this invented one. Other layouts are read too, "
            "such as a column for each model, or for each field of an invoice.",
        )
        show("table", _EXAMPLE, len(_EXAMPLE[0]))


def _ask_for_settings(key: str) -> dict[str, Any]:
    """Ask for each setting that these files have turned out to need, and return the answers so far."""
    chosen = {}
    for setting, cause in st.session_state.setdefault(key, {}).items():
        label, values = _SETTINGS[setting]
        show("notice", cause, "doubt")
        title = st.selectbox(
            label, values, None, key=f"{key}/{setting}", accept_new_options=setting == "locale", width=520
        )
        chosen[setting] = title and values.get(title, title)
    return chosen


def _dry_run(visit: Visit, add: Add, key: str) -> tuple[Added | None, list[str]]:
    """Read the files, and return the result with the runs that they replace.

    Files that contradict a stored reference can be read only in place of the run that brought it. Until the
    owner has chosen that run, the result is None.
    """

    def read(replaces: list[str]) -> tuple[Added, list[str]]:
        try:
            return add(dry_run=True, replaces=replaces), replaces
        except RelationUnclear:  # The owner is asked about that further down the page.
            return add(dry_run=True, replaces=replaces, treat_as="repeat"), replaces

    try:
        return read([])
    except Contradiction as error:
        show("notice", error, "doubt", visit.address("references"), "Correct it on References")
    runs = _ranked_runs(visit)
    corrected = runs and _choose_runs("If this corrects an earlier run, choose it", runs, [], key)
    return read(corrected) if corrected else (None, [])


def _ranked_runs(visit: Visit) -> dict[str, RunSummary]:
    return {run.run: run for run in visit.desk.runs() if not (run.withdrawn or run.adviser)}


def _choose_runs(label: str, runs: Mapping[str, RunSummary], chosen: list[str], key: str) -> list[str]:
    return st.multiselect(label, runs, chosen, lambda name: runs[name].label, f"{key}/{label}")


def _offer_columns(fault: TableFault, add_items: Add, key: str, items_key: str) -> None:
    if fault.file.parent.name.startswith(_ITEMS):
        show_mapping(items_key, fault, of_items=True)
        return
    show_mapping(key, fault)
    # The answers may be at fault only because the items' ids were not found.
    with suppress(BadInput):
        if items := add_items(dry_run=True).items_file:
            show_mapping(items_key, items, of_items=True)


def _show_reading(read: Added, key: str, items_key: str) -> None:
    """Say what was read, and offer to read other columns."""
    lines = [
        f"Read {file.path.name} as {file.format}. {' '.join(map(worded, file.notes))}" for file in read.files
    ]
    answers = f"{count(read.calls, 'answer')} of {', '.join(read.models)}; " if read.files else ""
    show("notice", "\n".join([*lines, f"{answers}{count(read.new_items, 'new item')}."]))
    if read.late_documents:
        late = count(read.late_documents, "document is", "documents are")
        show(
            "notice", f"{late} for stored items that lacked one. Verdicts given without it go stale.", "doubt"
        )
    if table := next((file for file in read.files if file.headers), None):
        show_mapping(key, table)
    if read.items_file:
        show_mapping(items_key, read.items_file, of_items=True)
    if read.failed_calls:
        text = (
            f"Failed calls, which enter no score: {read.failed_calls:,} of the {count(read.calls, 'answer')}."
        )
        if column := table and table.columns.get("error"):
            text += f" They have text under {column!r}: if that holds remarks, choose No column as the error."
        show("notice", text, "doubt")


def _show_sample(read: Added) -> None:
    if read.warnings:
        show("warnings", read.warnings)
    if shown := [name for name in _PREVIEWED if any(call.get(name) for call in read.sample)]:
        cells = ([_cell(call.get(name)) for name in shown] for call in read.sample)
        show("table", [map(str.capitalize, shown), *cells], len(shown))


def _show_already_stored(visit: Visit, run: str) -> None:
    def put_back() -> None:
        visit.desk.withdraw(run, "It was uploaded again.", undo=True)
        st.session_state[_ROUND] += 1

    if run in _ranked_runs(visit):
        show("notice", f"These answers are already stored, as the run {run}.")
        return
    show(
        "notice",
        f"Read in this way, these are the withdrawn run {run}. Choose other columns, or put it back.",
    )
    action_button("Put that run back", put_back, "The run counts again.")


def _show_adding(visit: Visit, add: Add, read: Added, key: str, checkers: bool, replaced: list[str]) -> None:
    """Ask what these answers are to any earlier ones of the same models, and draw the button that stores."""

    def store() -> str:
        with st.spinner("Storing and sorting"):
            st.session_state[_LAST_ADDED] = added = add(treat_as=relation, replaces=replaced)
        st.session_state[_ROUND] += 1
        return _summary(added)

    runs, models = {} if read.new_benchmark else _ranked_runs(visit), set(read.models)
    earlier = {name: run for name, run in runs.items() if run.checkers == checkers and models & {*run.models}}
    relation, must_choose = None, bool(earlier) and not (replaced or read.already_stored)
    if must_choose:
        known = models & {model for run in earlier.values() for model in run.models}
        show("notice", f"There are answers of {', '.join(sorted(known))} already.", "doubt")
        relation = st.radio("What is this to them?", _RELATIONS, None, _RELATIONS.get, f"{key}/relation")
    if relation == _REPLACE:
        namesakes = [name for name, run in earlier.items() if run.sources[0] == read.files[0].path.name]
        likely = list(earlier) if len(earlier) == 1 else namesakes[-1:]
        relation, replaced = None, _choose_runs("Runs to withdraw", earlier, likely, key)
    if relation or replaced:
        must_choose = False
        try:
            forecast = add(dry_run=True, treat_as=relation, replaces=replaced)
        except BadInput as error:
            show("notice", error, "bad")
            return
        if forecast.already_stored:
            _show_already_stored(visit, str(forecast.run))
            return
        if forecast.taken_as:
            show("warnings", forecast.taken_as, "Once added:")
    if unmatched := read.unmatched_documents:
        label = f"Go on without the {count(unmatched, 'document')} that no item asks for"
        must_choose |= not st.checkbox(label, key=f"{key}/{unmatched}")
    if others := sorted({model for name in replaced for model in runs[name].models} - models):
        show("notice", f"That also takes out answers of {', '.join(others)}, which this upload lacks.", "bad")
    label = (
        f"Add {count(read.calls, 'answer')}" if read.files and not read.already_stored else "Add the files"
    )
    action_button(label, store, type="primary", disabled=must_choose)


def _summary(added: Added) -> str:
    if not added.run:
        return "The files are stored."
    lines = [
        "These answers were stored already." if added.already_stored else "The run is stored and sorted."
    ]
    if added.replaced:
        lines.append(f"{count(added.replaced, 'earlier run is', 'earlier runs are')} withdrawn.")
    return "\n".join(map(worded, lines + added.taken_as))


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode()
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _saved(uploads: Sequence[UploadedFile], folder: Path) -> Iterator[Path]:
    """Save the `uploads` and yield their paths. They keep their names, which importers and manifests use.

    They share a folder, in which a log finds its companions. A second file of one name goes in another.
    """
    seen: Counter[str] = Counter()
    for upload in uploads:
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", upload.name).lstrip(".")[-120:] or "upload"
        seen[name.casefold()] += 1
        path = Path(f"{folder}{seen[name.casefold()]}", name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(upload.getbuffer())
        yield path
