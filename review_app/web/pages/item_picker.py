"""The controls that choose one item of many, on the Compare and References pages."""

import streamlit as st

from review_app.web.components import row, show
from review_app.web.visit import Visit, set_in_address, tick_in_address

_LISTED = 500


def pick_item(visit: Visit, *, browsing: bool) -> str | None:
    """Draw a search box and a list of items, and return the chosen id. The address holds the choice.

    With `browsing` there is always a choice while anything matches, and buttons to step through the list.
    """
    with row(wrap=False):
        text = st.text_input("Search", placeholder="In id, question or reply", width=240)
        differing = browsing and tick_in_address("Only where models differ", "differ")
        found = visit.desk.items(text, limit=_LISTED + 1, differing=differing)
        questions, asked = dict(found[:_LISTED]), st.query_params.get("item")
        if asked and not (text or differing) and asked not in questions:
            questions |= {item: question for item, question in visit.desk.items(asked) if item == asked}
        items = list(questions)
        index = items.index(asked) if asked in items else 0 if browsing and items else None
        chosen = None if index is None else items[index]
        key = visit.key("item", chosen)
        st.selectbox(
            "Item",
            items,
            index,
            lambda item: f"{item}   {(questions[item] or '')[:140]}",
            key,
            on_change=lambda: set_in_address("item", st.session_state[key]),
        )
        if browsing and index is not None:
            for label, step in (("Previous", -1), ("Next", 1)):
                st.button(label, on_click=set_in_address, args=("item", items[(index + step) % len(items)]))
    if len(found) > _LISTED:
        show("notice", f"The list has the first {_LISTED} items that match. Search to reach the others.")
    return chosen
