"""The Queue and Disputes pages. Their components call the routes, so no verdict waits for a rerun."""

import streamlit as st

from review_app.web.components import mount
from review_app.web.visit import Visit

_DISPUTE_COLUMNS = {
    "item": "Item",
    "field": "Field",
    "answer": "Answer",
    "said": "Reviewers",
    "ruling": "Ruling",
}


def show_queue(visit: Visit) -> None:
    """Draw the queue or, with `from` and `to` in the address, the cases on which two models could differ."""
    pair = {side: st.query_params.get(side) for side in ("from", "to")}
    between = list(pair.values()) if all(pair.values()) else None
    links = {
        "ranking": visit.address("ranking"),
        "disputes": visit.address("disputes"),
        "diff": visit.address("diff", **pair),
        "second_opinion": visit.address("answers", only="second_opinion"),
    }
    mount(
        "review",
        visit.judging_data | {"links": links if visit.visitor.is_owner else None, "between": between},
    )


def show_disputes(visit: Visit) -> None:
    """Draw the cases that wait for an owner's ruling."""
    table = {
        "list": "disputes",
        "columns": list(_DISPUTE_COLUMNS.items()),
        "references": visit.address("references"),
    }
    mount("cases", visit.judging_data | table)
