"""The References page, on which an owner keeps, corrects or drops a reference after seeing the effect."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st

from review_app.errors import BadInput
from review_app.ranking.answers import AnswerFilter
from review_app.reports.ranking_tables import effect_cells
from review_app.review.references import KeyChange, ReferenceAction, SuspectReference
from review_app.web.components import mount, row, show
from review_app.web.pages.item_picker import pick_item
from review_app.web.visit import Visit, attempt, set_in_address
from review_app.wording import count, reference_text

_ACTIONS: dict[ReferenceAction, str] = {
    "keep": "Keep it",
    "correct": "Correct it",
    "accept": "Accept a further answer",
    "reword": "Mend a typo in the question",
    "drop": "Drop the item",
}


def show_page(visit: Visit) -> None:
    """Draw the references in doubt and those of the chosen item, and the decision on one of them."""
    desk, dropped = visit.desk, visit.desk.dropped_items()
    if not (desk.items(limit=1) or dropped):
        show("empty", "No items yet", "References come with the items.", visit.address("add"), "Add files")
        return
    show(
        "heading",
        "References",
        "References that a reviewer flagged, that most models contradict, or that too few checkers match. "
        "Search to reach any other, or to mend a typo in a question.",
    )
    with st.container():
        item = pick_item(visit, browsing=False)
    suspects = desk.suspect_keys()
    doubted = {suspect.field for suspect in suspects if suspect.item == item}
    others = [each for each in desk.keys_of(item) if each.field not in doubted] if item else []
    if listed := others + suspects:
        of_item = [each for each in suspects + others if each.item == st.query_params.get("item")] or listed
        chosen = next((each for each in of_item if each.field == st.query_params.get("field")), of_item[0])
        show("suspects", listed, chosen, visit.address, reference_text)
        _show_reference(visit, chosen)
    else:
        show("empty", "No reference is in doubt", "A reviewer who presses Bad reference puts one here.")
    if unconfirmed := dict.fromkeys(suspect.item for suspect in suspects if suspect.checkers):
        with st.expander(f"Drop the {count(unconfirmed, 'item')} whose reference too few checkers match"):
            _show_on_request(visit, [KeyChange("drop", item) for item in unconfirmed])
    if dropped:
        with st.expander(f"Reinstate one of the {count(dropped, 'dropped item')}"):
            item = st.selectbox(
                "Dropped item", dropped, 0, lambda item: f"{item}: {dropped[item]}", visit.key("dropped")
            )
            _show_on_request(visit, [KeyChange("reinstate", item)])


def _show_reference(visit: Visit, suspect: SuspectReference) -> None:
    """Draw the decision, above the case that best shows why the reference is in doubt."""
    desk = visit.desk
    for note in suspect.notes:
        show("notice", f"A reviewer's note: {note}")
    with st.container():
        _show_decision(visit, suspect)
    answers = desk.answers(
        AnswerFilter(item=suspect.item, field=suspect.field if desk.has_references else None)
    ).rows
    best_first = answers.assign(
        flagged=answers["verdict"] == "bad-key", other=answers["answer"] == suspect.other_answer
    ).sort_values(["flagged", "other"], ascending=False)
    for card in desk.cards(best_first["case"].head(1).tolist()):
        mount("evidence", {"benchmark": desk.benchmark, "card": asdict(card)})


def _show_decision(visit: Visit, suspect: SuspectReference) -> None:
    item, field = suspect.item, suspect.field
    # A recorded decision changes this key, and so clears the form.
    key = visit.key(item, field, suspect.reference, hash(suspect.question), suspect.why != "")
    action = st.segmented_control(
        "Decision",
        _ACTIONS,
        format_func=_ACTIONS.__getitem__,
        key=f"{key}/action",
        # From now on the address holds the item, so that a change in the list cannot swap it for another.
        on_change=lambda: st.query_params.update(item=item, field=field),
    )
    if action is None:
        return
    needs_answer = action == "accept" or (
        action == "correct" and not st.checkbox("It is not stated: the model should say so")
    )
    with st.form(f"{key}/{action}", border=False):
        accepted, question = None, ""
        if action == "reword":
            label = "The question. It must ask the same, since the stored replies go on counting."
            question = st.text_area(label, suspect.question or "", key=f"{key}/question")
            st.form_submit_button("Show its effect")
        if needs_answer:
            # Outside the form, leaving this box would start a rerun that swallows the click on Confirm.
            with row():
                accepted = [
                    st.text_input("The right answer", suspect.other_answer or "", key=f"{key}/answer")
                ]
                st.form_submit_button("Show its effect")
        if _confirm(visit, [KeyChange(action, item, field, accepted, question)]):
            # A correction stays in view, so that a slip can be mended.
            if action not in ("correct", "accept", "reword"):
                set_in_address("item", None)
            st.rerun()


def _show_on_request(visit: Visit, changes: Sequence[KeyChange]) -> None:
    key = visit.key(changes)
    if st.toggle("Show the effect on the ranking", key=f"{key}/preview"):
        with st.form(key, border=False):
            if _confirm(visit, changes):
                st.rerun()


def _confirm(visit: Visit, changes: Sequence[KeyChange]) -> bool:
    """Fill a form with the effect of these `changes`, record them on Confirm, and return whether pressed."""

    def record() -> str:
        on_review = desk.preview_review(changes)
        desk.change_keys(changes, reason)
        return " ".join(["Recorded. Every model is rescored.", *on_review])

    desk, preview = visit.desk, st.container()
    with row():
        reason = st.text_input("Reason, for the audit log")
        if st.form_submit_button("Confirm", type="primary"):
            attempt(record)
            return True
    with preview:
        try:
            with st.spinner("Rescoring every model"):
                effect = effect_cells(desk.rank(), desk.preview_keys(changes))
                on_review = desk.preview_review(changes)
        except BadInput as error:
            show("notice", error, "doubt")
            return False
        if answers := changes[0].answers:
            show("notice", f"With the answer {answers[0]!r}:")
        show("effect", effect)
        if on_review:
            show("notice", " ".join(on_review), "doubt")
    return False
