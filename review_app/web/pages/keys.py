"""Keys in doubt, and an owner's decision on each, with its effect shown first."""

from collections.abc import Sequence

import streamlit as st

from review_app.errors import BadInput
from review_app.ranking.answers import AnswerFilter
from review_app.reports.audit import reference_text
from review_app.reports.ranking_tables import effect_cells
from review_app.review.keys import KeyAction, KeyChange, SuspectKey
from review_app.web.components import show
from review_app.web.visit import Visit, attempt
from review_app.web.widgets import show_evidence
from review_app.wording import count
from scoring.grader import grader_of

_ACTIONS: dict[KeyAction, str] = {
    "keep": "Keep the key",
    "correct": "Correct it",
    "accept": "Accept a further answer",
    "drop": "Drop the item",
}


def show_page(visit: Visit) -> None:
    suspects = visit.desk.suspect_keys()
    show(
        "heading",
        "Keys",
        "Keys that a reviewer flagged, that most models contradict, or that too few checkers match.",
    )
    if suspects:
        asked = st.query_params.get("item"), st.query_params.get("field")
        chosen = next((s for s in suspects if (s.item, s.field) == asked), suspects[0])
        show(
            "suspects",
            suspects,
            chosen,
            lambda s: visit.address("keys", item=s.item, field=s.field),
            reference_text,
        )
        _show_suspect(visit, chosen)
    else:
        show("empty", "No key is in doubt", "A reviewer's bad-key verdict puts one here.")
    if unconfirmed := list(dict.fromkeys(suspect.item for suspect in suspects if suspect.checkers)):
        with st.expander(f"Drop the {count(len(unconfirmed), 'item')} whose key too few checkers match"):
            _show_decision(visit, [KeyChange("drop", item) for item in unconfirmed], "unconfirmed")
    if dropped := visit.desk.dropped_items():
        with st.expander(f"Reinstate one of the {count(len(dropped), 'dropped item')}"):
            item = st.selectbox("Item", dropped, format_func=lambda item: f"{item}: {dropped[item]}")
            _show_decision(visit, [KeyChange("reinstate", item)], "reinstate")


def _show_suspect(visit: Visit, suspect: SuspectKey) -> None:
    for note in suspect.notes:
        show("notice", f"A reviewer's note: {note}")
    with st.container():
        _show_choice(visit, suspect)
    field = suspect.field if grader_of(visit.desk.grid).compares_with_references else None
    answers = visit.desk.answers(AnswerFilter(item=suspect.item, field=field)).rows
    telling = answers.assign(
        flagged=answers["verdict"] == "bad-key", other=answers["answer"] == suspect.other_answer
    ).sort_values(["flagged", "other"], ascending=False)
    if len(telling):
        show_evidence(visit, telling["case"].iloc[0])


def _show_choice(visit: Visit, suspect: SuspectKey) -> None:
    place = suspect.item, suspect.field
    action = st.segmented_control(
        "Decision", _ACTIONS, format_func=_ACTIONS.__getitem__, key=visit.key("action", *place)
    )
    if action is None:
        return
    accepted = None
    if action == "accept" or (
        action == "correct" and not st.checkbox("It is not stated: the model should say so")
    ):
        accepted = [
            st.text_input("The right answer", suspect.other_answer or "", key=visit.key("answer", *place))
        ]
    _show_decision(visit, [KeyChange(action, *place, accepted)], "suspect")


def _show_decision(visit: Visit, changes: Sequence[KeyChange], name: str) -> None:
    desk, key = visit.desk, visit.key(name, changes)
    if name != "suspect" and not st.toggle("Show the effect on the ranking", key=f"{key}/preview"):
        return
    try:
        with st.spinner("Rescoring every model"):
            effect = effect_cells(desk.rank(), desk.preview_keys(changes))
            on_review = desk.preview_review(changes)
    except BadInput as error:
        show("notice", str(error), "doubt")
        return
    show("table", effect)
    if on_review:
        show("notice", " ".join(on_review), "doubt")
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        reason = st.text_input("Reason, for the audit log")
        if st.form_submit_button("Confirm", type="primary"):
            attempt(
                lambda: desk.change_keys(changes, reason),
                " ".join(["Recorded. Every model is rescored.", *on_review]),
            )
            st.rerun()
