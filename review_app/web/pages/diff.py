"""The Diff page, which shows what broke and what was fixed between two models, or two versions of one."""

import streamlit as st

from review_app.ranking.diff import Diff
from review_app.reports.diff_text import changes_by_kind, counts_table, summary
from review_app.web.components import choose_page, show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, choice_in_address, slice_in_address

_PAGE_SIZE = 20


def show_page(visit: Visit) -> None:
    """Draw the Diff page."""
    models, versions = [model.model for model in visit.desk.rank().models], visit.desk.versions()
    if not models:
        return show_no_answers(visit)
    show("heading", "Diff", "What broke and what was fixed, on the items that both have answered.")
    names = sorted([*models, *(version.name for version in versions if not version.newest)])
    if len(names) < 2:
        text = "Add the answers of another model, or of a new version of this one."
        return show("empty", "There is nothing to compare yet", text, visit.address("add"), "Add answers")
    # What regressed is the usual question; failing that, how the leader differs from the next.
    usual = (versions[-2].name, versions[-1].model) if versions else (models[1], models[0])
    with st.container(horizontal=True):
        a = choice_in_address("From", "from", names, usual[0]) or usual[0]
        b = choice_in_address("To", "to", names, usual[1]) or usual[1]
        where = slice_in_address(visit)
    if a == b:
        return show("empty", "Choose two different ones", "From is the baseline, and To is compared with it.")
    found = visit.desk.diff(a, b, where=where)
    review = visit.address("review", **{"from": a, "to": b}) if found.open_cases else ""
    show("diff_summary", summary(found), review, found.open_cases)
    if counts := counts_table(found):
        show("data_table", counts)
    return _show_changes(visit, found)


def _show_changes(visit: Visit, found: Diff) -> None:
    changes = changes_by_kind(found)
    if not (sizes := {kind: len(listed) for kind, listed in changes.items() if listed}):
        return show("empty", "No outcome differs", "As things stand, each is right where the other is.")
    key = visit.key("changes", found.a, found.b, found.items)
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = st.segmented_control(
            "Changes",
            list(sizes),
            default=next(iter(sizes)),
            required=True,
            format_func=lambda kind: f"{kind.title()} {sizes[kind]:,}",
            label_visibility="collapsed",
            key=f"{key}/{'-'.join(sizes)}",
        )
        start = 0
        if sizes[kind] > _PAGE_SIZE:
            start = choose_page(sizes[kind], _PAGE_SIZE, key=f"{key}/{kind}", width=180)
    return show("diff_changes", found, changes[kind][start : start + _PAGE_SIZE], kind, visit.address)
