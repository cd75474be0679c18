"""The frame around every page: who is here, on which benchmark, and which pages they get."""

from functools import partial
from urllib.parse import parse_qsl, unquote, urlsplit

import streamlit as st

from review_app.desk import Desk
from review_app.errors import ArbiterError
from review_app.ledger.access import Role
from review_app.store.settings import BadGrid
from review_app.web import places
from review_app.web.components import DESTINATION, PARTS_SHOWN, mount, show
from review_app.web.identity import Visitor
from review_app.web.jobs import Jobs
from review_app.web.pages import home
from review_app.web.responses import render
from review_app.web.settings import ServerSettings
from review_app.web.visit import OUTCOME, Visit, address

_BENCHMARK = "benchmark"


def show_desk(desk: Desk, first_benchmark: str | None, server: ServerSettings, jobs: Jobs) -> None:
    logo = render("logo.svg")
    st.set_page_config(page_icon=logo, layout="wide")
    st.html(f"<style>{render('shell.css')}</style>")
    st.session_state[PARTS_SHOWN] = 0
    visitor, names = _visitor(), desk.benchmarks()
    chosen = _chosen_benchmark(names, first_benchmark)
    visit = Visit(desk.using(chosen, author=visitor.name), visitor, server, jobs)
    pages = {
        place.path: st.Page(
            partial(_show_page, place, visit, bool(names)),
            title=place.title,
            url_path=place.path,
            default=place.path == places.HOME.path,
        )
        for place in (places.FOR_OWNERS if visit.is_owner else places.FOR_REVIEWERS)
    }
    page = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(page_title=" · ".join(filter(None, (page.title, chosen, "Arbiter"))))
    if destination := st.session_state.pop(DESTINATION, None):
        parts = urlsplit(destination)
        wanted = pages.get(parts.path.strip("/") or places.HOME.path, page)
        st.switch_page(wanted, query_params=dict(parse_qsl(parts.query)))
    _show_navigation(visit, page.url_path or places.HOME.path, chosen)
    _show_corner(visit, names, chosen)
    page.run()


def _visitor() -> Visitor:
    """As the guard told Streamlit. Without the guard there is no name, and this fails."""
    return Visitor(unquote(str(st.user["name"])), Role(str(st.user["role"])), st.user["logged_in"] == "True")


def _chosen_benchmark(names: list[str], first: str | None) -> str | None:
    """The address decides, so that a link and a reload keep it. Streamlit clears it between pages."""
    wishes = (asked := st.query_params.get("b"), st.session_state.get(_BENCHMARK), first, *names)
    chosen = st.session_state[_BENCHMARK] = next((name for name in wishes if name in names), None)
    if asked and chosen and asked != chosen:
        st.session_state[OUTCOME] = "bad", f"There is no benchmark {asked!r}. This is {chosen}."
    if chosen and asked != chosen and (asked or len(names) > 1):
        st.query_params["b"] = str(chosen)
    return chosen


def _show_page(place: places.Place, visit: Visit, has_benchmark: bool) -> None:
    with st.container(key="outcome"):
        if outcome := st.session_state.pop(OUTCOME, None):
            mount(
                "panel",
                f"outcome-{outcome[0]}",
                {"html": render("outcome.html", tone=outcome[0], text=outcome[1])},
            )
    try:
        (place.show if has_benchmark or not place.needs_benchmark else home.show_empty)(visit)
    except (ArbiterError, OSError) as error:
        show("heading", "This page cannot be shown")
        if not visit.is_owner:
            return show("notice", "The benchmark cannot be read. Please tell an owner.", "bad")
        mend = visit.address("settings") if isinstance(error, BadGrid) else ""
        show("notice", str(error), "bad", mend, "Mend it in Settings")
    return None


def _show_navigation(visit: Visit, current: str, benchmark: str | None) -> None:
    def link(place: places.Place) -> str:
        return address("" if place is places.HOME else place.path, b=benchmark)

    groups = places.GROUPS if visit.is_owner else {}
    html = render("navigation.html", groups=groups, current=current, link=link)
    has_pages = any(
        len(group) > 1 and current in (place.path for place in group) for group in groups.values()
    )
    st.html(f"<style>:root {{ --header: {78 if has_pages else 46}px; }}</style>")
    mount("navigation", "navigation", {"html": html})


def _show_corner(visit: Visit, names: list[str], chosen: str | None) -> None:
    key = f"benchmark:{chosen}"

    def switch() -> None:
        st.query_params.from_dict({"b": st.session_state[key]})

    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", width="content", wrap=False, gap="xsmall"
    ):
        if chosen and len(names) > 1:
            st.selectbox(
                "Benchmark",
                names,
                names.index(chosen),
                key=key,
                on_change=switch,
                label_visibility="collapsed",
                width=150,
            )
        visitor = visit.visitor
        mount(
            "visitor",
            "visitor",
            visit.sender | {"role": visitor.role, "logged_in": visitor.logged_in},
            "content",
        )
