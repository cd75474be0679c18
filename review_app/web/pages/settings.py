"""The grid in forms, with a change's effect shown before it is saved."""

import re

import streamlit as st

from review_app.errors import ArbiterError, BadInput
from review_app.ranking.settings_effect import SettingsEffect
from review_app.reports.ranking_tables import effect_cells
from review_app.review.settings import ChangedMeanwhile, Difference
from review_app.store.settings import parse_grid
from review_app.store.settings_edit import Changes
from review_app.web.components import show
from review_app.web.pages.settings_forms import TABS, Form
from review_app.web.visit import OUTCOME, Visit


def show_page(visit: Visit) -> None:
    show(
        "heading", "Settings", "A change rescores the stored replies. You see its effect before it is saved."
    )
    text, key = _opened(visit)
    try:
        grid = parse_grid(text, "benchmark.toml")
    except BadInput as error:
        show("notice", str(error), "bad")
        return _show_file(visit, text, key)
    form, above = Form(visit, grid, key), st.container()
    with st.form(key):
        asked = st.query_params.get("tab")
        for tab, fill in zip(
            st.tabs(list(TABS), default=asked if asked in TABS else None), TABS.values(), strict=True
        ):
            with tab:
                fill(form)
        pressed = st.form_submit_button("Show the effect", type="primary")
    if form.other_pages:
        with above:
            show("links", form.other_pages, "Save before you go on.")
    if pressed and form.changes:
        _propose(visit, form.changes, text)
    elif pressed:
        show("notice", "Nothing is changed yet.")
    with st.expander("Edit benchmark.toml as text"):
        return _show_file(visit, text, key)


def _opened(visit: Visit) -> tuple[str, str]:
    """The file as it was when the page was opened, so that a colleague's change wipes nobody's typing."""
    text, turn = st.session_state.get(pinned := visit.key("settings"), (None, 0))
    if text is None or f"{visit.key('settings', turn)}/text" not in st.session_state:
        text, turn = st.session_state[pinned] = visit.desk.settings(), turn + 1
    return text, visit.key("settings", turn)


def _reopen(visit: Visit) -> None:
    _, turn = st.session_state[pinned := visit.key("settings")]
    st.session_state[pinned] = None, turn


def _show_file(visit: Visit, text: str, key: str) -> None:
    with st.form(f"{key}/file", border=False), st.container(key="settings-file"):
        typed = st.text_area("benchmark.toml", text, height=420, key=f"{key}/text")
        pressed = st.form_submit_button("Show the effect of this text")
    if pressed:
        _propose(visit, typed, text)


def _propose(visit: Visit, changes: Changes | str, opened: str) -> None:
    try:
        with st.spinner("Rescoring every model"):
            effect = visit.desk.preview_settings(changes)
    except BadInput as error:
        return show("notice", str(error).removeprefix("benchmark.toml: "), "bad")
    if effect.over != opened and isinstance(changes, str):
        meanwhile = "The settings were changed meanwhile, and this text would undo that."
        return show("notice", f"{meanwhile} Copy what you typed, and reload the page.", "bad")
    return _confirm(visit, changes, effect, opened)


@st.dialog("Before you save", width="large")
def _confirm(visit: Visit, changes: Changes | str, effect: SettingsEffect, opened: str) -> None:
    if effect.over != opened:
        meanwhile = "Someone has changed the settings since you opened them. Theirs stay, but for these."
        show("notice", meanwhile, "doubt", key="meanwhile")
    show("differences", map(_as_typed, effect.differences), key="differences")
    if effect.ranking and effect.ranking.models:
        cells = effect_cells(visit.desk.rank(), effect.ranking)
        if any(row[1::2] != row[2::2] for row in cells[1:]):
            show("effect", cells, key="effect")
        else:
            show("notice", "No score or place changes.", key="effect")
    if effect.sentences:
        show("notice", " ".join(effect.sentences), "doubt", key="on-review")
    with st.form("save", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        reason = st.text_input("Reason, for the audit log (optional)")
        pressed = st.form_submit_button("Save", type="primary")
    if pressed:
        _save(visit, changes, reason, effect.over)


def _as_typed(difference: Difference) -> Difference:
    """The forms take in percent what the file holds as a share."""
    setting, *sides = difference
    if re.fullmatch(r"tasks\..+\.gate|review\.(\w+_rate|overturn_warning)", setting, re.DOTALL):
        sides = [f"{float(side) * 100:g}%" if side[0].isdigit() else side for side in sides]
    return Difference(setting, *sides)


def _save(visit: Visit, changes: Changes | str, reason: str, over: str) -> None:
    try:
        visit.desk.change_settings(changes, reason, over=over)
    except (ArbiterError, OSError) as error:
        again = " Your edits are still in the form: close this, and show the effect again."
        show("notice", f"{error}{again * isinstance(error, ChangedMeanwhile)}", "bad", key="refusal")
    else:
        st.session_state[OUTCOME] = "good", "The settings are saved, and the change is in the audit log."
        _reopen(visit)
        st.rerun()
