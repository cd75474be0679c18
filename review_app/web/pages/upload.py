"""Adding answers in the browser: upload, check how the columns are read, add."""

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from review_app.errors import ArbiterError, BadInput
from review_app.intake import ROLES, ColumnsUnclear
from review_app.intake.delivery import Added
from review_app.web.components import show
from review_app.web.visit import Visit, attempt
from review_app.web.widgets import show_grid
from review_app.wording import count

_PREVIEWED = ("item", "model", "question", "reference", "reply")
_MAIN_ROLES = ("item", "model", "reply", "reference", "question")
_ROUND = "upload_round"


def show_upload(visit: Visit) -> None:
    show(
        "subheading",
        "Add answers",
        "A table (CSV, TSV, xlsx, JSON, JSONL, Parquet) or another harness's log. "
        "Nothing is stored until you have seen how it is read.",
    )
    turn = st.session_state.setdefault(_ROUND, 0)
    with st.container(horizontal=True):
        answers = st.file_uploader("Answers", accept_multiple_files=True, key=f"answers-{turn}")
        items = st.file_uploader("Items, where the answers lack questions and keys", key=f"items-{turn}")
    if not answers:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = st.text_input("Model, where the file does not name it", width=320).strip() or None
        checkers = st.checkbox("Checkers: not ranked, they vote on the keys")
    key = f"columns:{[upload.file_id for upload in answers]}"
    columns: dict[str, str] = st.session_state.setdefault(key, {})
    with tempfile.TemporaryDirectory() as folder:
        files = [_saved(upload, Path(folder, "answers")) for upload in answers]
        items_file = _saved(items, Path(folder, "items")) if items else None

        def add(dry_run: bool) -> Added:
            try:
                return visit.desk.add(
                    *files, items=items_file, model=model, columns=columns, checkers=checkers, dry_run=dry_run
                )
            except ArbiterError as error:
                error.args = (_without(folder, str(error)),)
                raise

        _show_preview(add, key, folder)


def _show_preview(add: Callable[[bool], Added], key: str, folder: str) -> None:
    try:
        read = add(True)
    except ColumnsUnclear as unclear:
        show("notice", str(unclear), "doubt")
        return _show_mapping(key, unclear.headers, unclear.columns)
    except BadInput as error:
        show("notice", str(error), "bad")
        if st.session_state[key]:
            st.button("Forget my choice of columns", on_click=st.session_state[key].clear)
        return None
    if read.already_stored:
        return show("notice", f"These answers are already stored, as the run {read.run}.")
    lines = [f"Read {file.path.name} as {file.format}. {' '.join(file.notes)}" for file in read.files]
    found = f"{count(read.calls, 'answer')} of {', '.join(read.models)}; {count(read.new_items, 'new item')}."
    show("notice", "\n".join([*lines, found]))
    if table := next((file for file in read.files if file.headers), None):
        _show_mapping(key, table.headers, table.columns)
    for warning in read.warnings:
        show("notice", _without(folder, warning), "doubt")
    sample = pd.DataFrame({name: str(call.get(name, "")) for name in _PREVIEWED} for call in read.sample)
    show_grid(sample, {name: name.capitalize() for name in _PREVIEWED})
    if st.button(f"Add {count(read.calls, 'answer')}", type="primary"):
        with st.spinner("Storing and sorting"):
            st.session_state[_ROUND] += attempt(lambda: add(False), "The run is stored and sorted.")
        st.rerun()
    return None


def _show_mapping(key: str, headers: Sequence[str], taken: Mapping[str, str]) -> None:
    chosen: dict[str, str] = st.session_state[key]
    shown = {**taken, **chosen}

    def choose(role: str, widget: str) -> None:
        chosen.pop(role, None)
        chosen.update({role: header} if (header := st.session_state[widget]) else {})

    def offer(role: str) -> None:
        options = list(dict.fromkeys([*headers, *([shown[role]] if role in shown else [])]))
        widget = f"{key}/{role}/{shown.get(role)}"
        st.selectbox(
            role,
            options,
            options.index(shown[role]) if role in shown else None,
            key=widget,
            width=200,
            placeholder="None",
            accept_new_options=True,
            on_change=choose,
            args=(role, widget),
        )

    usual = [role for role in ROLES if role in _MAIN_ROLES or role in shown]
    with st.container(horizontal=True):
        for role in usual:
            offer(role)
    with st.expander("Further columns"), st.container(horizontal=True):
        for role in (role for role in ROLES if role not in usual):
            offer(role)


def _saved(upload: UploadedFile, folder: Path) -> Path:
    """Under its own name, which importers and the run's manifest use, made safe as a file name."""
    path = folder / (re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", upload.name).lstrip(".")[-120:] or "upload")
    folder.mkdir(exist_ok=True)
    if path.exists():
        raise BadInput(f"Two of the files are named {path.name}. Rename one, or add them in turn.")
    path.write_bytes(upload.getbuffer())
    return path


def _without(folder: str, message: str) -> str:
    return re.sub(re.escape(folder) + r"[/\\]\w+[/\\]", "", message)
