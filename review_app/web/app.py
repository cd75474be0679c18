"""The frame around every page: who is here, on which benchmark, and which pages they get."""

from collections.abc import Callable
from functools import partial
from urllib.parse import parse_qsl, unquote, urlsplit

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from review_app.desk import Desk
from review_app.errors import ArbiterError
from review_app.ledger.access import Role
from review_app.web.components import DESTINATION, PARTS_SHOWN, mount, show
from review_app.web.identity import Visitor
from review_app.web.pages import (
    answers,
    audit,
    compare,
    diff,
    disputes,
    health,
    home,
    keys,
    ranking,
    review,
    reviewers,
    runs,
)
from review_app.web.responses import render
from review_app.web.visit import OUTCOME, Visit

Page = Callable[[Visit], None]

_OWNERS_PAGES: dict[str, Page] = {
    "home": home.show_page,
    "review": review.show_page,
    "ranking": ranking.show_page,
    "answers": answers.show_page,
    "compare": compare.show_page,
    "diff": diff.show_page,
    "health": health.show_page,
    "keys": keys.show_page,
    "disputes": disputes.show_page,
    "reviewers": reviewers.show_page,
    "runs": runs.show_page,
    "audit": audit.show_page,
}
_REVIEWERS_PAGES: dict[str, Page] = {"home": review.show_page, "review": review.show_page}
_BENCHMARK = "benchmark"


def show_desk(desk: Desk, first_benchmark: str | None) -> None:
    logo = render("logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(f"<style>{render('shell.css')}</style>")
    st.session_state[PARTS_SHOWN] = 0
    visitor, names = _visitor(), desk.benchmarks()
    chosen = _chosen_benchmark(names, first_benchmark)
    visit = Visit(desk.using(chosen, author=visitor.name), visitor)
    pages = _pages(visit, has_benchmark=bool(names))
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=" · ".join(filter(None, (page.title, chosen, "Arbiter"))))
    if destination := st.session_state.pop(DESTINATION, None):
        parts = urlsplit(destination)
        st.switch_page(pages.get(parts.path.strip("/"), page), query_params=dict(parse_qsl(parts.query)))
    _show_corner(visit, names, chosen)
    page.run()


def _visitor() -> Visitor:
    """As the guard told Streamlit. Without the guard there is no name, and this fails."""
    return Visitor(unquote(str(st.user["name"])), Role(str(st.user["role"])), st.user["logged_in"] == "True")


def _chosen_benchmark(names: list[str], first: str | None) -> str | None:
    """The address decides, so that a link and a reload keep it. Streamlit clears it between pages."""
    wishes = (st.query_params.get("b"), st.session_state.get(_BENCHMARK), first, *names)
    chosen = st.session_state[_BENCHMARK] = next((name for name in wishes if name in names), None)
    if len(names) > 1 and st.query_params.get("b") != chosen:
        st.query_params["b"] = str(chosen)
    return chosen


def _pages(visit: Visit, has_benchmark: bool) -> dict[str, StreamlitPage]:
    is_owner = visit.visitor.role == Role.OWNER
    return {
        name: st.Page(
            partial(
                _show_page,
                page if has_benchmark or (name in ("runs", "home") and is_owner) else home.show_empty,
                visit,
            ),
            title=name.capitalize() if is_owner else "Review",
            url_path=name,
            default=name == "home",
            visibility="visible" if is_owner or name == "home" else "hidden",
        )
        for name, page in (_OWNERS_PAGES if is_owner else _REVIEWERS_PAGES).items()
    }


def _show_page(page: Page, visit: Visit) -> None:
    if outcome := st.session_state.pop(OUTCOME, None):
        with st.container(key="outcome"):
            mount("panel", "outcome-text", {"html": render("outcome.html", tone=outcome[0], text=outcome[1])})
    else:
        st.container(key="outcome")
    try:
        page(visit)
    except (ArbiterError, OSError) as error:
        is_owner = visit.visitor.role == Role.OWNER
        show("heading", "This page cannot be shown")
        show(
            "notice", str(error) if is_owner else "The benchmark cannot be read. Please tell an owner.", "bad"
        )


def _show_corner(visit: Visit, names: list[str], chosen: str | None) -> None:
    key = f"benchmark:{chosen}"

    def switch() -> None:
        st.query_params.from_dict({"b": st.session_state[key]})

    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", width="content", wrap=False
    ):
        if chosen and len(names) > 1:
            st.selectbox(
                "Benchmark",
                names,
                names.index(chosen),
                key=key,
                on_change=switch,
                label_visibility="collapsed",
                width=160,
            )
        visitor = visit.visitor
        mount(
            "visitor",
            "visitor",
            visit.sender | {"role": visitor.role, "logged_in": visitor.logged_in},
            "content",
        )
