"""Keys in doubt, or any other, and an owner's decision on each, with its effect shown first."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from review_app.errors import BadInput
from review_app.ranking.answers import AnswerFilter
from review_app.reports.audit import reference_text
from review_app.reports.ranking_tables import effect_cells
from review_app.review.references import KeyChange, ReferenceAction, SuspectReference
from review_app.web.components import mount, show
from review_app.web.pages.finding import chosen_item
from review_app.web.visit import Visit, attempt, set_in_address
from review_app.wording import count
from scoring.grader import grader_of

_ACTIONS: dict[ReferenceAction, str] = {
    "keep": "Keep it",
    "correct": "Correct it",
    "accept": "Accept a further answer",
    "drop": "Drop the item",
}


def show_page(visit: Visit) -> None:
    if not (visit.desk.items(limit=1) or visit.desk.dropped_items()):
        show("empty", "No items yet", "References come with the items.", visit.address("add"), "Add files")
        return
    suspects = visit.desk.suspect_keys()
    show(
        "heading",
        "Keys",
        "References that a reviewer flagged, that most models contradict, or that too few checkers match. "
        "Search to reach any other.",
    )
    with st.container():
        item = chosen_item(visit, browsing=False)
    doubted = {(suspect.item, suspect.field) for suspect in suspects}
    others = [key for key in visit.desk.keys_of(item) if (item, key.field) not in doubted] if item else []
    if listed := [*others, *suspects]:
        pinned = item or st.query_params.get("item")
        of_item = [key for key in (*suspects, *others) if key.item == pinned] or listed
        chosen = next((key for key in of_item if key.field == st.query_params.get("field")), of_item[0])
        show(
            "suspects",
            listed,
            chosen,
            lambda s: visit.address("keys", item=s.item, field=s.field),
            reference_text,
        )
        _show_suspect(visit, chosen)
    else:
        show("empty", "No reference is in doubt", "A reviewer who presses Bad reference puts one here.")
    if unconfirmed := list(dict.fromkeys(suspect.item for suspect in suspects if suspect.checkers)):
        with st.expander(
            f"Drop the {count(len(unconfirmed), 'item')} whose reference too few checkers match"
        ):
            _show_on_request(visit, [KeyChange("drop", item) for item in unconfirmed])
    if dropped := visit.desk.dropped_items():
        with st.expander(f"Reinstate one of the {count(len(dropped), 'dropped item')}"):
            item = st.selectbox(
                "Dropped item",
                dropped,
                format_func=lambda item: f"{item}: {dropped[item]}",
                key=visit.key("dropped"),
            )
            _show_on_request(visit, [KeyChange("reinstate", item)])


def _show_suspect(visit: Visit, suspect: SuspectReference) -> None:
    for note in suspect.notes:
        show("notice", f"A reviewer's note: {note}")
    with st.container():
        _show_choice(visit, suspect)
    field = suspect.field if grader_of(visit.desk.grid).compares_with_references else None
    answers = visit.desk.answers(AnswerFilter(item=suspect.item, field=field)).rows
    telling = answers.assign(
        flagged=answers["verdict"] == "bad-key", other=answers["answer"] == suspect.other_answer
    ).sort_values(["flagged", "other"], ascending=False)
    for card in visit.desk.cards(telling["case"].head(1).tolist()):
        mount("evidence", "evidence", {"benchmark": visit.desk.benchmark, "card": asdict(card)})


def _show_choice(visit: Visit, suspect: SuspectReference) -> None:
    place = suspect.item, suspect.field
    # A decision that is recorded changes this, and so clears the form.
    key = visit.key(*place, suspect.reference, suspect.why != "")
    action = st.segmented_control(
        "Decision",
        _ACTIONS,
        format_func=_ACTIONS.__getitem__,
        key=f"{key}/action",
        # The address holds the item from now on, so that a change in the list cannot put another in
        # its place.
        on_change=lambda: st.query_params.update(item=suspect.item, field=suspect.field),
    )
    if action is None:
        return
    asks = action == "accept" or (
        action == "correct" and not st.checkbox("It is not stated: the model should say so")
    )
    form, accepted = st.form(f"{key}/{action}", border=False), None
    if asks:
        # In the form: outside it, leaving the box starts a rerun that swallows the click on Confirm.
        with form, st.container(horizontal=True, vertical_alignment="bottom"):
            accepted = [st.text_input("The right answer", suspect.other_answer or "", key=f"{key}/answer")]
            st.form_submit_button("Show its effect")
    if _decided(visit, [KeyChange(action, *place, accepted)], form):
        if action not in ("correct", "accept"):  # A correction stays in view, where a slip can be mended.
            set_in_address("item", None)
        st.rerun()


def _show_on_request(visit: Visit, changes: Sequence[KeyChange]) -> None:
    key = visit.key(changes)
    wanted = st.toggle("Show the effect on the ranking", key=f"{key}/preview")
    if wanted and _decided(visit, changes, st.form(key, border=False)):
        st.rerun()


def _decided(visit: Visit, changes: Sequence[KeyChange], form: DeltaGenerator) -> bool:
    """Shows the effect, and says whether Confirm was pressed."""
    desk, preview, on_review = visit.desk, form.container(), []
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        reason = st.text_input("Reason, for the audit log")
        pressed = st.form_submit_button("Confirm", type="primary")

    def record() -> None:
        on_review.extend(desk.preview_review(changes))
        desk.change_keys(changes, reason)

    if pressed:
        attempt(record, lambda: " ".join(["Recorded. Every model is rescored.", *on_review]))
        return True
    with preview:
        try:
            with st.spinner("Rescoring every model"):
                effect = effect_cells(desk.rank(), desk.preview_keys(changes))
                on_review += desk.preview_review(changes)
        except BadInput as error:
            show("notice", str(error), "doubt")
            return False
        if answers := changes[0].answers:
            show("notice", f"With the answer {answers[0]!r}:")
        show("effect", effect)
        if on_review:
            show("notice", " ".join(on_review), "doubt")
    return False
