"""Publishing: what stands in the way and its remedy, then the page and the folder."""

import threading
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

import streamlit as st

from review_app.names import name_key
from review_app.ranking.caveats import Blocker
from review_app.ranking.results import Ranking
from review_app.reports.catalogue import STAGES
from review_app.reports.publication import Publication
from review_app.reports.published.privacy import visible_to_readers
from review_app.reports.ranking_tables import status_line
from review_app.review.references import KeyChange
from review_app.web.components import show
from review_app.web.page_words import in_page_words
from review_app.web.pages.home import review_steps, show_no_answers
from review_app.web.visit import Visit, attempt
from review_app.wording import count

_JUST_PUBLISHED = "just_published"
# The second click of a double one starts a second script, while the first is still publishing.
_PUBLISHING = threading.Lock()


def show_page(visit: Visit) -> None:
    desk = visit.desk
    ranking, found = desk.rank(), desk.publications()
    blockers = [blocker for blocker in desk.blockers() if blocker.kind != "no-answers"]
    if not (ranking.models or blockers or found):
        return show_no_answers(visit)
    show(
        "heading",
        "Publish",
        "A publication is a folder that never changes: the ranking as a page that opens offline, its method, "
        "and the evidence from which anyone can recompute it.",
    )
    is_current = desk.status()[0].stage == STAGES[-1]
    if found:
        _show_latest(visit, found[-1], is_current)
    for blocker in blockers:
        _show_blocker(visit, blocker, ranking.items)
    if not ranking.blocked:
        _show_publishing(visit, ranking, len(found), is_current)
    if earlier := found[-2::-1]:
        show("subheading", "Earlier publications")
        show("publications", [(publication, _address(visit, publication)) for publication in earlier])
    return None


def _show_latest(visit: Visit, publication: Publication, is_current: bool) -> None:
    fresh = st.session_state.pop(_JUST_PUBLISHED, False)
    with st.container(border=True):
        show("latest_publication", publication, _address(visit, publication), is_current, fresh)
        if st.button("Verify it as a stranger would"):
            with st.spinner("Recomputing the ranking from the folder"):
                [result] = visit.desk.verify(publication.folder)
            show("verification", result, map(in_page_words, result.unproved))


def _address(visit: Visit, publication: Publication) -> str:
    return f"/published/{quote(visit.desk.benchmark)}/{publication.folder.name}"


def _show_blocker(visit: Visit, blocker: Blocker, items: int) -> None:
    desk, key = visit.desk, visit.key(blocker.kind, blocker.subject)
    show("notice", f"Publication is blocked. {blocker.cause}", "bad")
    runs = [
        run
        for run in desk.runs()
        if name_key(blocker.subject) in map(name_key, run.models) and run.state == "ranked"
    ]
    if runs:
        ask = visit.address("ask", model=blocker.subject)
        show(
            "links",
            {"Add the missing answers": visit.address("add"), "Ask the model for them": ask},
            primary=True,
        )
    names = [blocker.subject] if blocker.kind == "lost-run" else [run.run for run in runs]

    def withdraw() -> None:
        for name in names:
            desk.withdraw(name, blocker.cause)

    with st.container(horizontal=True):
        # Dropping most of a benchmark to suit one model is no remedy.
        if blocker.items and (not runs or 2 * len(blocker.items) <= items):
            drop = partial(
                desk.change_keys, [KeyChange("drop", item) for item in blocker.items], blocker.cause
            )
            label = f"Drop the {count(len(blocker.items), 'item')}{', for every model' * bool(runs)}"
            _remedy(label, f"{key}/{hash(blocker.items)}", drop, "Dropped. Keys can reinstate them.")
        if names:
            others = len(
                {name_key(model) for run in runs for model in run.models} - {name_key(blocker.subject)}
            )
            label = "Withdraw its run" if len(names) == 1 else f"Withdraw its {len(names)} runs"
            label += f", with the answers of {count(others, 'other model')}" * bool(others)
            _remedy(label, f"{key}/{names}", withdraw, "Withdrawn. Runs can put it back.")


def _remedy(label: str, key: str, action: Callable[[], None], done: str) -> None:
    if st.button(label, key):
        attempt(action, done)
        st.rerun()


def _show_publishing(visit: Visit, ranking: Ranking, published: int, is_current: bool) -> None:
    desk, provisional = visit.desk, ranking.status == "provisional"
    if published:
        show("subheading", "Publish again")
    if provisional:
        show("notice", f"{status_line(ranking)} Published now, the page says so at its top.", "doubt")
        show("links", {step.action: step.href for step in review_steps(visit, ranking)}, primary=True)
    else:
        show("notice", f"{status_line(ranking)} {ranking.scorer_check}", "" if ranking.checked else "doubt")
    if ranking.warnings:
        show("warnings", ranking.warnings, "The page will carry these warnings, which Health explains:")
    pseudonyms = not st.checkbox("Show people's names", key=visit.key("names"))
    withhold = not st.checkbox("Quote questions, references, replies and notes", key=visit.key("quote"))
    show(
        "listing",
        "A reader will be able to see:",
        visible_to_readers(pseudonyms=pseudonyms, withhold=withhold),
    )
    pressed = st.button(
        "Publish as provisional" if provisional else "Publish",
        visit.key("publish", provisional, published),
        type="secondary" if provisional or is_current else "primary",
    )

    def publish() -> None:
        with _PUBLISHING:
            if len(desk.publications()) == published:
                desk.publish(provisional=provisional, pseudonyms=pseudonyms, withhold=withhold)

    if pressed:
        with st.spinner("Writing and verifying the folder"):
            st.session_state[_JUST_PUBLISHED] = attempt(publish, "Published.")
        st.rerun()
