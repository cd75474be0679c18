"""Adding answers in the browser: upload, check how the columns are read, add."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from review_app.errors import ArbiterError, BadInput
from review_app.intake import ColumnsUnclear
from review_app.intake.delivery import Added
from review_app.web.components import show
from review_app.web.pages.upload_columns import show_mapping
from review_app.web.visit import Visit, attempt
from review_app.web.widgets import show_grid
from review_app.wording import count

Add = Callable[..., Added]

_PREVIEWED = ("item", "model", "question", "reference", "reply")
_ROUND, _WARNINGS = "upload_round", "upload_warnings"
_REPLACE = "replace"
_RELATIONS = {
    _REPLACE: "It corrects an earlier run, which is withdrawn",
    "repeat": "It is a further repeat, averaged with the earlier answers",
    "version": "It is a new version, and the earlier answers become history",
    "retry": "It only fills gaps: failed calls, or items not yet answered",
}
# The messages are the command's too. Where one says what to type, the page has a control for it.
_FOR_THE_COMMAND = re.compile(r"(?:Say|If|Look|Bring) .*(?:--[a-z]|`arbiter withdraw)")
_IN_PAGE_WORDS = {
    r"with --items(?: FILE)?": "under Items, above",
    r"with --column (\w+)=-": r"by choosing No column as the \1",
    r"^--model": "Naming the model",
}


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
        benchmark, warnings = st.session_state.get(_WARNINGS, (None, ()))
        for warning in warnings if benchmark and benchmark == visit.desk.benchmark else ():
            show("notice", f"Of the run just added: {warning}", "doubt")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = st.text_input("Model, where the file does not name it", width=320).strip() or None
        encoding = st.text_input("Encoding, if letters look wrong", placeholder="cp1250", width=220).strip()
        checkers = st.checkbox("Checkers: not ranked, they vote on the keys")
    key = f"columns:{[upload.file_id for upload in answers]}"
    columns: dict[str, str] = st.session_state.setdefault(key, {})
    with tempfile.TemporaryDirectory() as folder:
        files = list(_saved(answers, Path(folder, "answers")))
        items_file = next(_saved([items], Path(folder, "items"))) if items else None
        read = partial(
            visit.desk.add, *files, items=items_file, model=model, columns=columns, checkers=checkers
        )

        def add(dry_run: bool, treat_as: str | None = None) -> Added:
            try:
                added = read(dry_run=dry_run, treat_as=treat_as, encoding=encoding or None)  # type: ignore[arg-type]
            except ArbiterError as error:
                error.args = (_for_the_page(folder, str(error)),)
                raise
            for texts in (added.warnings, added.taken_as, *(file.notes for file in added.files)):
                texts[:] = filter(None, (_for_the_page(folder, text) for text in texts))
            return added

        _show_preview(visit, add, key, checkers)


def _show_preview(visit: Visit, add: Add, key: str, checkers: bool) -> None:
    try:
        read = add(True)
    except ColumnsUnclear as unclear:
        show("notice", f"{unclear} Choose the columns below, or name the model above.", "doubt")
        return show_mapping(key, unclear.headers, unclear.columns)
    except BadInput as error:
        show("notice", str(error), "bad")
        if st.session_state[key]:
            st.button("Forget my choice of columns", on_click=st.session_state[key].clear)
        return None
    lines = [f"Read {file.path.name} as {file.format}. {' '.join(file.notes)}" for file in read.files]
    found = f"{count(read.calls, 'answer')} of {', '.join(read.models)}; {count(read.new_items, 'new item')}."
    show("notice", "\n".join([*lines, found]))
    if table := next((file for file in read.files if file.headers), None):
        show_mapping(key, table.headers, table.columns)
    if read.already_stored:
        return _show_stored(visit, str(read.run))
    if read.failed_calls:
        column = table and table.columns.get("error")
        why = f" They have text under {column!r}: if that holds remarks, choose No column as the error."
        failed = f"{read.failed_calls:,} of the {count(read.calls, 'answer')}"
        show("notice", f"Failed calls, which enter no score: {failed}.{why if column else ''}", "doubt")
    for warning in read.warnings:
        show("notice", warning, "doubt")
    shown = (*_PREVIEWED, "error") if read.failed_calls else _PREVIEWED
    sample = pd.DataFrame({name: str(call.get(name) or "") for name in shown} for call in read.sample)
    show_grid(sample, {name: name.capitalize() for name in shown})
    return _show_adding(visit, add, read, key, checkers)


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


def _show_adding(visit: Visit, add: Add, read: Added, key: str, checkers: bool) -> None:
    earlier = {
        run.run: run
        for run in ([] if read.new_benchmark else visit.desk.runs())
        if not (run.withdrawn or run.adviser) and run.checkers == checkers and {*run.models} & {*read.models}
    }
    relation, replaced = None, []
    if earlier:
        known = {model for run in earlier.values() for model in run.models} & {*read.models}
        show("notice", f"There are answers of {', '.join(sorted(known))} already.", "doubt")
        relation = st.radio(
            "What is this to them?", _RELATIONS, None, _RELATIONS.__getitem__, f"{key}/relation"
        )
    if relation == _REPLACE:
        replaced = st.multiselect(
            "Runs to withdraw",
            earlier,
            [max(earlier)],
            lambda name: f"{', '.join(earlier[name].sources)}: {name}",
            f"{key}/replaced",
        )
        if others := sorted({model for name in replaced for model in earlier[name].models} - {*read.models}):
            show(
                "notice",
                f"That also takes out answers of {', '.join(others)}, which this upload lacks.",
                "bad",
            )
    unanswered = bool(earlier) and (relation is None or (relation == _REPLACE and not replaced))
    if st.button(f"Add {count(read.calls, 'answer')}", type="primary", disabled=unanswered):
        stored: list[Added] = []
        treat_as = None if relation == _REPLACE else relation
        with st.spinner("Storing and sorting"):
            done = attempt(
                lambda: stored.append(_store(visit, partial(add, False, treat_as), replaced)),
                lambda: _outcome(stored[0], replaced),
            )
            if done:
                st.session_state[_ROUND] += 1
                st.session_state[_WARNINGS] = stored[0].benchmark, stored[0].warnings
        st.rerun()


def _store(visit: Visit, add: Callable[[], Added], replaced: Sequence[str]) -> Added:
    """The earlier runs go first, so that what `add` reports is true of the ranking that results."""
    for run in replaced:
        visit.desk.withdraw(run, "A corrected file replaces it.")
    try:
        return add()
    except (ArbiterError, OSError):
        for run in replaced:
            visit.desk.withdraw(run, "The corrected file could not be added.", undo=True)
        raise


def _outcome(added: Added, replaced: Sequence[str]) -> str:
    stored = "These answers were stored already." if added.already_stored else "The run is stored and sorted."
    withdrawn = (
        [f"{count(len(replaced), 'earlier run is', 'earlier runs are')} withdrawn."] if replaced else []
    )
    return "\n".join([stored, *withdrawn, *added.taken_as])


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
    message = re.sub(re.escape(folder) + r"[/\\]\w+[/\\]", "", message)
    for option, words in _IN_PAGE_WORDS.items():
        message = re.sub(option, words, message)
    sentences = re.split(r"(?<=\.) (?=[A-Z])", message)
    return " ".join(sentence for sentence in sentences if not _FOR_THE_COMMAND.match(sentence))
