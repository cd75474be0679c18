"""The source and every model's reply to one item, side by side."""

from urllib.parse import quote

import streamlit as st

from review_app.ranking.answers import AnswerFilter
from review_app.reports.audit import reference_text
from review_app.web.components import show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, set_in_address
from scoring import NO_KEY
from scoring.grader import grader_of


def show_page(visit: Visit) -> None:
    desk = visit.desk
    if not desk.items(limit=1):
        return show_no_answers(visit)
    show("heading", "Compare")
    if (item := _chosen_item(visit)) is None:
        return show("empty", "No item matches", "The search looks in ids and questions.")
    compared, grid = desk.compare(item), desk.grid
    references = {
        field: reference_text(None if key is None else list(key))
        for field, key in compared.item.keys(grid).items()
        if key is not NO_KEY
    }
    cases = desk.answers(AnswerFilter(item=item), limit=1).rows["case"] if compared.item.document else []
    picture = next((f"/api/review/{quote(desk.benchmark)}/documents/{case}/0" for case in cases), None)
    free_text = not grader_of(grid).compares_with_references
    return show("comparison", compared, references, picture, free_text, visit.answers_address)


def _chosen_item(visit: Visit) -> str | None:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        text = st.text_input("Search", placeholder="In id or question", width=240)
        questions, asked = dict(visit.desk.items(text)), st.query_params.get("item")
        if asked and not text and asked not in questions:
            questions |= {item: question for item, question in visit.desk.items(asked) if item == asked}
        if not (items := list(questions)):
            return None
        place = items.index(asked) if asked in questions else 0
        key = visit.key("item", items[place])
        st.selectbox(
            "Item",
            items,
            place,
            lambda item: f"{item}   {(questions[item] or '')[:140]}",
            key,
            on_change=lambda: set_in_address("item", st.session_state[key]),
        )
        for label, step in (("Previous", -1), ("Next", 1)):
            st.button(label, on_click=set_in_address, args=("item", items[(place + step) % len(items)]))
    return items[place]
