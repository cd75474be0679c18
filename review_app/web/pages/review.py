"""The review page. The card talks to the routes, so no verdict waits for a rerun."""

import streamlit as st

from review_app.web.components import mount
from review_app.web.visit import Visit


def show_page(visit: Visit) -> None:
    pair = {side: st.query_params.get(side) for side in ("from", "to")}
    between = list(pair.values()) if all(pair.values()) else None
    links = {page: visit.address(page) for page in ("ranking", "disputes")} | {
        "diff": visit.address("diff", **pair),
        "second_opinion": visit.address("answers", only="second_opinion"),
    }
    mount("review", "review", visit.judge | {"links": links if visit.is_owner else None, "between": between})
