"""The Settings page, which shows the effect of a change before it is saved."""

import re

import streamlit as st

from review_app.errors import ArbiterError, BadInput
from review_app.ranking.settings_effect import SettingsEffect
from review_app.reports.ranking_tables import effect_cells
from review_app.review.settings import ChangedMeanwhile, Difference
from review_app.store.settings import Changes
from review_app.web.components import mount, row, show
from review_app.web.pages.settings_form import Form
from review_app.web.pages.settings_tabs import TABS
from review_app.web.rendering import worded
from review_app.web.visit import Visit, flash

_OPENED = "settings_as_opened"


def show_page(visit: Visit) -> None:
    """Draw the settings as a form in tabs and as text. If they are not valid, draw only the text."""
    show(
        "heading", "Settings", "A change rescores the stored replies. You see its effect before it is saved."
    )
    # The text stays as it was when the page was opened, so that a colleague's change wipes nobody's typing.
    # Streamlit forgets the text area when the page is left, and then the file is read again.
    text = st.session_state.get(_OPENED, "")
    if visit.key(hash(text), "text") not in st.session_state or _OPENED not in st.session_state:
        text = st.session_state[_OPENED] = visit.desk.settings()
    key = visit.key(hash(text))
    mount("unsaved", {"form": key})
    try:
        grid = visit.desk.parse_settings(text)
    except BadInput as error:
        show("notice", error, "bad")
        _show_file(visit, text, key)
        return
    form, above = Form(visit, grid, key), st.container()
    with st.form(key):
        asked = st.query_params.get("tab")
        tabs = st.tabs(list(TABS), default=asked if asked in TABS else None)
        for tab, fill in zip(tabs, TABS.values(), strict=True):
            with tab:
                fill(form)
        pressed = st.form_submit_button("Show the effect", type="primary")
    if form.other_pages:
        with above:
            show("links", form.other_pages)
    if pressed and form.changes:
        _propose(visit, form.changes, text)
    elif pressed:
        show("notice", "Nothing is changed yet.")
    with st.expander("Edit benchmark.toml as text"):
        _show_file(visit, text, key)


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
        show("notice", worded(error).removeprefix("benchmark.toml: "), "bad")
        return
    if effect.over != opened and isinstance(changes, str):
        meanwhile = "The settings were changed meanwhile, and this text would undo that."
        show("notice", f"{meanwhile} Copy what you typed, and reload the page.", "bad")
        return
    _confirm(visit, changes, effect, opened)


@st.dialog("Before you save", width="large")
def _confirm(visit: Visit, changes: Changes | str, effect: SettingsEffect, opened: str) -> None:
    if effect.over != opened:
        meanwhile = "Someone has changed the settings since you opened them. Theirs stay, but for these."
        show("notice", meanwhile, "doubt", key="meanwhile")
    show("differences", map(_as_typed, effect.differences), key="differences")
    if effect.ranking and effect.ranking.models:
        cells = effect_cells(visit.desk.rank(), effect.ranking)
        if any(line[1::2] != line[2::2] for line in cells[1:]):
            show("effect", cells, key="effect")
        else:
            show("notice", "No score or place changes.", key="effect")
    if effect.sentences:
        show("notice", " ".join(effect.sentences), "doubt", key="on-review")
    with st.form("save", border=False), row():
        reason = st.text_input("Reason, for the audit log (optional)")
        pressed = st.form_submit_button("Save", type="primary")
    if pressed:
        _save(visit, changes, reason, effect.over)


def _as_typed(difference: Difference) -> Difference:
    """Return the `difference` in percent, where the form takes a percentage and the file holds a share."""
    setting, *sides = difference
    if re.fullmatch(r"tasks\..+\.gate|review\.(\w+_rate|overturn_warning)", setting, re.DOTALL):
        sides = [f"{float(side) * 100:g}%" if side[0].isdigit() else side for side in sides]
    return Difference(setting, *sides)


def _save(visit: Visit, changes: Changes | str, reason: str, over: str) -> None:
    try:
        visit.desk.change_settings(changes, reason, over=over)
    except (ArbiterError, OSError) as error:
        again = " Your edits are still in the form: close this, and show the effect again."
        show("notice", f"{worded(error)}{again * isinstance(error, ChangedMeanwhile)}", "bad", key="refusal")
    else:
        flash("The settings are saved, and the change is in the audit log.")
        st.session_state.pop(_OPENED, None)
        st.rerun()
