"""Adding answers and items in the browser: upload, check how the columns are read, add."""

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
from streamlit.runtime.uploaded_file_manager import UploadedFile

from review_app.errors import ArbiterError, BadInput
from review_app.intake.ambiguous_references import SettingNeeded
from review_app.intake.tables.columns import ColumnsUnclear, TableFault
from review_app.review.adding import Added
from review_app.review.decisions import RunSummary
from review_app.store.item_merge import Contradiction
from review_app.store.slot_planning import RelationUnclear
from review_app.web.components import show
from review_app.web.page_words import in_page_words
from review_app.web.pages.upload_columns import show_mapping
from review_app.web.visit import Visit, attempt
from review_app.wording import count

Add = Callable[..., Added]

_PREVIEWED = ("item", "model", "question", "reference", "reply", "error")
_LONGEST_CELL = 160
_EXAMPLE = [
    ("item", "model", "question", "reference", "reply"),
    ("q1", "ash", "What is the total?", "1250.00", "The total is $1,250."),
    ("q1", "elm", "What is the total?", "1250.00", "ANSWER: 1,205"),
]
_ROUND, _LAST = "upload_round", "last_added"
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
            "de_DE": "1.234,5 (de_DE)",
            "fr_FR": "1 234,5 (fr_FR)",
            "en_US": "1,234.5 (en_US)",
            "en_GB": "1,234.5 (en_GB)",
        },
    ),
    "blank_references": (
        "What a blank reference means",
        {
            "not-stated": "It is not stated: a model that gives a value is wrong",
            "not-scored": "That field is not scored",
        },
    ),
}


def show_page(visit: Visit) -> None:
    desk = visit.desk
    into = f" to {desk.benchmark}" if desk.benchmarks() else ""
    show(
        "heading",
        f"Add files{into}",
        "Tables (CSV, TSV, xlsx, JSON, JSONL, Parquet) or another harness's logs. "
        "Nothing is stored until you have seen how they are read.",
    )
    turn = st.session_state.setdefault(_ROUND, 0)
    left, middle, right = st.columns(3)
    answers = left.file_uploader("Answers of models", accept_multiple_files=True, key=f"answers-{turn}")
    items = middle.file_uploader("Items: questions and references", key=f"items-{turn}")
    documents = right.file_uploader(
        "Scans and PDFs that the items name", accept_multiple_files=True, key=f"documents-{turn}"
    )
    if not (answers or items or documents):
        return _show_last_added(visit)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = st.text_input("Model, where the file does not name it", width=320) if answers else ""
        encoding = st.text_input("Encoding, if letters look wrong", placeholder="cp1250", width=220).strip()
        checkers = bool(answers) and st.checkbox("Checkers: not ranked, they vote on the references")
    key = f"columns:{[upload.file_id for upload in answers]}"
    items_key = f"item-columns:{items and items.file_id}"
    with tempfile.TemporaryDirectory() as folder:
        files = list(_saved(answers, Path(folder, "answers")))
        read = partial(
            desk.add,
            items=next(_saved([items], Path(folder, _ITEMS))) if items else None,
            documents=list(_saved(documents, Path(folder, "documents"))),
            model=model.strip() or None,
            columns=st.session_state.setdefault(key, {}),
            item_columns=st.session_state.setdefault(items_key, {}),
            checkers=checkers,
            encoding=encoding or None,
            **_chosen_settings(f"{key}/{items_key}"),
        )

        def add(only_items: bool = False, **choices: Any) -> Added:
            try:
                added = read(*[] if only_items else files, **choices)
            except ArbiterError as error:
                error.args = (_for_the_page(folder, str(error)),)
                raise
            for texts in (added.warnings, added.taken_as, *(file.notes for file in added.files)):
                texts[:] = filter(None, (_for_the_page(folder, text) for text in texts))
            return added

        return _show_preview(visit, add, key, items_key, checkers)


def _chosen_settings(key: str) -> dict[str, Any]:
    """Put each question that these files have raised, and return the answers so far."""
    chosen = {}
    for setting, cause in st.session_state.setdefault(key, {}).items():
        label, choices = _SETTINGS[setting]
        show("notice", cause, "doubt")
        chosen[setting] = st.selectbox(
            label,
            choices,
            None,
            partial(lambda known, choice: known.get(choice, choice), choices),
            f"{key}/{setting}",
            accept_new_options=setting == "locale",
            width=520,
        )
    return chosen


def _reading(add: Add, **choices: Any) -> Added:
    """Read the files for the preview. What they are to earlier answers is asked further down the page."""
    try:
        return add(dry_run=True, **choices)
    except RelationUnclear:
        return add(dry_run=True, treat_as="repeat", **choices)


def _show_last_added(visit: Visit) -> None:
    benchmark, warnings = st.session_state.get(_LAST, (None, ()))
    if not (benchmark and benchmark == visit.desk.benchmark):
        show(
            "hint",
            "The simplest sheet has a row an answer, like this invented one. Other layouts are read too, "
            "such as a column for each model, or for each field of an invoice.",
        )
        return show("table", _EXAMPLE, len(_EXAMPLE[0]))
    if warnings:
        show("warnings", warnings, "Of what was just added:")
    return show("links", {"See what is next": visit.address("")}, "Or add further files above.", primary=True)


def _show_preview(visit: Visit, add: Add, key: str, items_key: str, checkers: bool) -> None:
    corrected: list[str] = []
    try:
        try:
            read = _reading(add)
        except Contradiction as error:
            if not (corrected := _corrected_runs(visit, str(error), key)):
                return None
            read = _reading(add, replaces=corrected)
    except SettingNeeded as needed:
        asked = st.session_state[f"{key}/{items_key}"]
        if needed.setting not in asked:
            asked[needed.setting] = str(needed)
            st.rerun()
        return None
    except TableFault as fault:
        of_items = fault.file.parent.name.startswith(_ITEMS)
        if isinstance(fault, ColumnsUnclear):
            show("notice", f"{str(fault).removesuffix('.')}. Choose the columns below.", "doubt")
        else:
            show("notice", str(fault), "bad")
        show_mapping(items_key if of_items else key, fault.headers, fault.columns, of_items=of_items)
        # The answers may be at fault only because the items' ids were not found.
        with suppress(BadInput):
            if not of_items and (items := add(only_items=True, dry_run=True).items_file):
                show_mapping(items_key, items.headers, items.columns, of_items=True)
        return None
    except BadInput as error:
        show("notice", str(error), "bad")
        if st.session_state[key] or st.session_state[items_key]:
            st.button(
                "Forget my choice of columns",
                on_click=st.session_state.update,
                args=[{key: {}, items_key: {}}],
            )
        return None
    lines = [f"Read {file.path.name} as {file.format}. {' '.join(file.notes)}" for file in read.files]
    answers = f"{count(read.calls, 'answer')} of {', '.join(read.models)}; " if read.files else ""
    show("notice", "\n".join([*lines, f"{answers}{count(read.new_items, 'new item')}."]))
    if read.late_documents:
        late = count(read.late_documents, "document is", "documents are")
        show(
            "notice", f"{late} for stored items that lacked one. Verdicts given without it go stale.", "doubt"
        )
    if table := next((file for file in read.files if file.headers), None):
        show_mapping(key, table.headers, table.columns)
    if read.items_file:
        show_mapping(items_key, read.items_file.headers, read.items_file.columns, of_items=True)
    if read.already_stored and not read.late_documents:
        return _show_stored(visit, str(read.run))
    if read.failed_calls:
        column = table and table.columns.get("error")
        why = f" They have text under {column!r}: if that holds remarks, choose No column as the error."
        failed = f"{read.failed_calls:,} of the {count(read.calls, 'answer')}"
        show("notice", f"Failed calls, which enter no score: {failed}.{why if column else ''}", "doubt")
    if read.warnings:
        show("warnings", read.warnings)
    if shown := [name for name in _PREVIEWED if any(call.get(name) for call in read.sample)]:
        cells = ([_cell(call.get(name)) for name in shown] for call in read.sample)
        show("table", [[name.capitalize() for name in shown], *cells], len(shown))
    return _show_adding(visit, add, read, key, checkers, corrected)


def _corrected_runs(visit: Visit, contradiction: str, key: str) -> list[str]:
    """A sheet with a corrected reference can be read only once the run that brought the old one is out."""
    runs = {run.run: run for run in visit.desk.runs() if not (run.withdrawn or run.adviser)}
    show("notice", contradiction, "doubt", visit.address("keys"), "Correct one reference on Keys")
    return _runs_to_withdraw("If this corrects an earlier run, choose it", runs, [], key) if runs else []


def _runs_to_withdraw(label: str, runs: Mapping[str, RunSummary], chosen: list[str], key: str) -> list[str]:
    return st.multiselect(
        label, runs, chosen, lambda name: f"{', '.join(runs[name].sources)}: {name}", f"{key}/{label}"
    )


def _show_stored(visit: Visit, run: str) -> None:
    if not any(each.run == run and each.withdrawn for each in visit.desk.runs()):
        return show("notice", f"These answers are already stored, as the run {run}.")
    show(
        "notice",
        f"Read in this way, these are the withdrawn run {run}. Choose other columns, or put it back.",
    )
    if st.button("Put that run back"):
        put_back = partial(visit.desk.withdraw, run, "It was uploaded again.", undo=True)
        st.session_state[_ROUND] += attempt(put_back, "The run counts again.")
        st.rerun()
    return None


def _show_adding(visit: Visit, add: Add, read: Added, key: str, checkers: bool, replaced: list[str]) -> None:
    runs = {run.run: run for run in ([] if read.new_benchmark else visit.desk.runs())}
    earlier = {
        name: run
        for name, run in runs.items()
        if not (run.withdrawn or run.adviser) and run.checkers == checkers and {*run.models} & {*read.models}
    }
    relation, asks = None, bool(earlier) and not (replaced or read.already_stored)
    if asks:
        known = {model for run in earlier.values() for model in run.models} & {*read.models}
        show("notice", f"There are answers of {', '.join(sorted(known))} already.", "doubt")
        relation = st.radio(
            "What is this to them?", _RELATIONS, None, _RELATIONS.__getitem__, f"{key}/relation"
        )
    if relation == _REPLACE:
        namesakes = [name for name, run in earlier.items() if run.sources[0] == read.files[0].path.name]
        likely = list(earlier) if len(earlier) == 1 else namesakes[-1:]
        relation, replaced = None, _runs_to_withdraw("Runs to withdraw", earlier, likely, key)
    try:
        if (relation or replaced) and (
            foreseen := add(dry_run=True, treat_as=relation, replaces=replaced).taken_as
        ):
            show("warnings", foreseen, "Once added:")
    except BadInput as error:
        return show("notice", str(error), "bad")
    unmatched = count(len(read.unmatched_documents), "document")
    loses = bool(read.unmatched_documents) and not st.checkbox(
        f"Go on without the {unmatched} that no item asks for", key=f"{key}/{read.unmatched_documents}"
    )
    if others := sorted({model for name in replaced for model in runs[name].models} - {*read.models}):
        show("notice", f"That also takes out answers of {', '.join(others)}, which this upload lacks.", "bad")
    is_new = read.files and not read.already_stored
    label = f"Add {count(read.calls, 'answer')}" if is_new else "Add the files"
    if st.button(label, type="primary", disabled=loses or (asks and not (relation or replaced))):
        stored: list[Added] = []
        with st.spinner("Storing and sorting"):
            if attempt(
                lambda: stored.append(add(treat_as=relation, replaces=replaced)), lambda: _outcome(stored[0])
            ):
                st.session_state[_ROUND] += 1
                st.session_state[_LAST] = stored[0].benchmark, stored[0].warnings
        st.rerun()
    return None


def _outcome(added: Added) -> str:
    if not added.run:
        return "The files are stored."
    stored = "These answers were stored already." if added.already_stored else "The run is stored and sorted."
    withdrawn = f"{count(len(added.replaced), 'earlier run is', 'earlier runs are')} withdrawn."
    return "\n".join([stored, *[withdrawn] * bool(added.replaced), *added.taken_as])


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode()
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _saved(uploads: Sequence[UploadedFile], folder: Path) -> Iterator[Path]:
    """Each under its own name, which importers and the run's manifest use, made safe as a file name.

    They share a folder, where a log finds its companions. A second of the same name goes in another.
    """
    seen: Counter[str] = Counter()
    for upload in uploads:
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", upload.name).lstrip(".")[-120:] or "upload"
        seen[name.casefold()] += 1
        path = Path(f"{folder}{seen[name.casefold()]}", name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(upload.getbuffer())
        yield path


def _for_the_page(folder: str, message: str) -> str:
    return in_page_words(re.sub(re.escape(folder) + r"[/\\]\w+[/\\]", "", message))
