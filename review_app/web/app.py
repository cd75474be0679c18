"""The frame around every page: who is here, on which benchmark, and which pages they get."""

import json
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from review_app.desk import Desk
from review_app.errors import ArbiterError
from review_app.store.settings import BadGrid
from review_app.web.components import DESTINATION, PARTS_SHOWN, mount, show
from review_app.web.identity import Visitor
from review_app.web.jobs import Jobs
from review_app.web.navigation import GROUPS, REVIEWERS_GROUPS, Page
from review_app.web.rendering import render
from review_app.web.settings import ServerSettings
from review_app.web.visit import FLASH, Visit, address, flash

_BENCHMARK = "benchmark"


def show_desk(desk: Desk, first_benchmark: str | None, server: ServerSettings, jobs: Jobs) -> None:
    """Draw the header and the page that the address names. Streamlit calls this at every rerun."""
    st.set_page_config(page_icon=render("logo.svg"), layout="wide")
    st.html(f"<style>{render('shell.css')}</style>")
    st.session_state[PARTS_SHOWN] = 0
    # The guard says who this is. Without the guard there is no visitor, and this fails.
    visitor, names = Visitor(*json.loads(str(st.user["visitor"]))), desk.benchmarks()
    chosen = _chosen_benchmark(names, first_benchmark)
    visit = Visit(desk.using(chosen, author=visitor.name), visitor, server, jobs)
    groups = GROUPS if visitor.is_owner else REVIEWERS_GROUPS
    pages = {
        page.path: st.Page(
            partial(show_page, page, visit, chosen),
            title=page.title,
            url_path=page.path or "home",
            default=not page.path,
        )
        for group in groups.values()
        for page in group
    }
    current = st.navigation(list(pages.values()), position="hidden")
    st.set_page_config(page_title=" · ".join(filter(None, (current.title, chosen, "Arbiter"))))
    if destination := st.session_state.pop(DESTINATION, None):
        url = urlsplit(destination)
        st.switch_page(pages.get(url.path.strip("/"), current), query_params=parse_qsl(url.query))
    _show_navigation(GROUPS if visitor.is_owner else {}, current.url_path, chosen)
    _show_corner(visit, names, chosen)
    current.run()


def _chosen_benchmark(names: list[str], first: str | None) -> str | None:
    """Return the benchmark that the address names, so that a link and a reload keep it.

    Streamlit clears the address between pages, so the session remembers it too.
    """
    candidates = (asked := st.query_params.get("b"), st.session_state.get(_BENCHMARK), first, *names)
    chosen = st.session_state[_BENCHMARK] = next((name for name in candidates if name in names), None)
    if chosen and asked != chosen and (asked or names[1:]):
        st.query_params["b"] = chosen
        if asked:
            flash(f"There is no benchmark {asked!r}. This is {chosen}.", "bad")
    return chosen


def show_page(page: Page, visit: Visit, benchmark: str | None) -> None:
    """Draw the last action's message and the `page`, or say why the page cannot be shown."""
    with st.container(key="outcome"):
        if message := st.session_state.pop(FLASH, None):
            show("flash", *message, key=f"outcome-{message[1]}")
    try:
        if benchmark or not page.needs_benchmark:
            page.show(visit)
        elif visit.visitor.is_owner:
            show(
                "empty",
                "No benchmark yet",
                "Start one, and bring its questions or answers.",
                "/",
                "Start a benchmark",
            )
        else:
            show(
                "empty", "No benchmark yet", "There will be cases to review once an owner has added answers."
            )
    except (ArbiterError, OSError) as error:
        show("heading", "This page cannot be shown")
        if visit.visitor.is_owner:
            show(
                "notice",
                error,
                "bad",
                isinstance(error, BadGrid) and visit.address("settings"),
                "Mend it in Settings",
            )
        else:
            show("notice", "The benchmark cannot be read. Please tell an owner.", "bad")


def _show_navigation(groups: dict[str, list[Page]], current: str, benchmark: str | None) -> None:
    has_second_row = any(page.path == current for group in groups.values() if group[1:] for page in group)
    st.html(f"<style>:root {{ --header: {78 if has_second_row else 46}px; }}</style>")
    html = render("navigation.html", groups=groups, current=current, link=partial(address, b=benchmark))
    mount("navigation", {"html": html})


def _show_corner(visit: Visit, names: list[str], chosen: str | None) -> None:
    """Draw the choice of benchmark and the visitor's name, at the top right."""
    key = f"benchmark:{chosen}"
    with st.container(
        key="corner", horizontal=True, vertical_alignment="center", width="content", wrap=False, gap="xsmall"
    ):
        if chosen and names[1:]:
            st.selectbox(
                "Benchmark",
                names,
                names.index(chosen),
                key=key,
                on_change=lambda: st.query_params.from_dict({"b": st.session_state[key]}),
                label_visibility="collapsed",
                width=150,
            )
        mount("visitor", visit.outbox_data | visit.visitor._asdict(), width="content")
