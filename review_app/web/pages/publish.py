"""The Publish page: what blocks publication and its remedies, the form, and past publications."""

import threading
from functools import partial
from typing import Any
from urllib.parse import quote

import streamlit as st

from review_app.names import name_key
from review_app.ranking.caveats import Blocker, blocked
from review_app.ranking.results import Ranking
from review_app.reports.catalogue import STAGES
from review_app.reports.publication import Publication
from review_app.reports.ranking_tables import status_line
from review_app.review.references import KeyChange
from review_app.rows import grouped
from review_app.web.components import row, show
from review_app.web.pages.home import review_steps, show_no_answers
from review_app.web.visit import Visit, action_button
from review_app.wording import count

_JUST_PUBLISHED = "just_published"
# The second click of a double one starts a second script, while the first is still publishing.
_PUBLISHING = threading.Lock()


def show_page(visit: Visit) -> None:
    """Draw the latest publication, the blockers or else the form, and the earlier publications."""
    desk = visit.desk
    ranking, found = desk.rank(), desk.publications()
    blockers = [blocker for blocker in desk.blockers() if blocker.kind != "no-answers"]
    if not (ranking.models or blockers or found):
        show_no_answers(visit)
        return
    show(
        "heading",
        "Publish",
        "A publication is a folder that never changes: the ranking as a page that opens offline, its method, "
        "and the evidence from which anyone can recompute it.",
    )
    is_current = desk.status()[0].stage == STAGES[-1]
    if found:
        _show_latest(visit, found[-1], is_current)
    for alike in grouped(blockers, lambda blocker: blocker.kind).values():
        show("notice", f"Publication is blocked. {blocked(alike)[0].cause}", "bad")
        names = {blocker.subject: blocker for blocker in alike}
        chosen = st.selectbox("Mend it for", names, width=320) if alike[1:] else alike[0].subject
        _show_remedies(visit, names[chosen], ranking.items)
    if not ranking.blocked:
        _show_publishing(visit, ranking, len(found), is_current)
    if earlier := found[-2::-1]:
        show("subheading", "Earlier publications")
        show("publications", [(publication, _address(visit, publication)) for publication in earlier])


def _show_latest(visit: Visit, publication: Publication, is_current: bool) -> None:
    fresh = st.session_state.pop(_JUST_PUBLISHED, False)
    with st.container(border=True):
        show("latest_publication", publication, _address(visit, publication), is_current, fresh)
        if st.button("Verify it as a stranger would"):
            with st.spinner("Recomputing the ranking from the folder"):
                [result] = visit.desk.verify(publication.folder)
            show("verification", result)


def _address(visit: Visit, publication: Publication) -> str:
    return f"/published/{quote(visit.desk.benchmark)}/{publication.folder.name}"


def _show_remedies(visit: Visit, blocker: Blocker, items: int) -> None:
    desk, key = visit.desk, visit.key(blocker.kind, blocker.subject)
    subject = name_key(blocker.subject)
    runs = [run for run in desk.runs() if subject in map(name_key, run.models) and run.state == "ranked"]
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

    with row():
        # Dropping most of a benchmark to suit one model is no remedy.
        if blocker.items and (not runs or 2 * len(blocker.items) <= items):
            drop = partial(
                desk.change_keys, [KeyChange("drop", item) for item in blocker.items], blocker.cause
            )
            label = f"Drop the {count(blocker.items, 'item')}{', for every model' * bool(runs)}"
            action_button(
                label,
                drop,
                "Dropped. You can reinstate them on References.",
                key=f"{key}/{hash(blocker.items)}",
            )
        if names:
            others = len({name_key(model) for run in runs for model in run.models} - {subject})
            label = "Withdraw its run" if len(names) == 1 else f"Withdraw its {len(names)} runs"
            label += f", with the answers of {count(others, 'other model')}" * bool(others)
            action_button(label, withdraw, "Withdrawn. Runs can put it back.", key=f"{key}/{names}")


def _show_publishing(visit: Visit, ranking: Ranking, published: int, is_current: bool) -> None:
    desk, provisional = visit.desk, ranking.status == "provisional"
    if published:
        show("subheading", "Publish again")
    estimate = provisional and not ranking.why_no_estimate
    if provisional:
        choices = (
            "You can stop here, and publish the estimates with their intervals."
            if estimate
            else f"It cannot be published as an estimate: {ranking.why_no_estimate}."
        )
        show("notice", f"{status_line(ranking)} {choices}", "" if estimate else "doubt")
        show("links", {step.action: step.href for step in review_steps(visit, ranking)}, primary=True)
    else:
        show("notice", f"{status_line(ranking)} {ranking.scorer_check}", "" if ranking.checked else "doubt")
    if ranking.warnings:
        show("warnings", ranking.warnings, "The page will carry these warnings:", visit.address("health"))
    pseudonyms = not st.checkbox("Show people's names", key=visit.key("names"))
    withhold = not st.checkbox("Quote questions, references, replies and notes", key=visit.key("quote"))
    show(
        "listing",
        "A reader will be able to see:",
        desk.visible_to_readers(pseudonyms=pseudonyms, withhold=withhold),
    )

    def publish(**how: Any) -> None:
        with st.spinner("Writing and verifying the folder"), _PUBLISHING:
            if len(desk.publications()) == published:
                desk.publish(pseudonyms=pseudonyms, withhold=withhold, **how)
        st.session_state[_JUST_PUBLISHED] = True

    ways = {"Publish as an estimate": {"estimate": True}} if estimate else {}
    ways |= {"Publish as provisional": {"provisional": True}} if provisional else {"Publish": {}}
    with row():
        for label, how in ways.items():
            kind = "secondary" if "provisional" in how or is_current else "primary"
            action_button(
                label, partial(publish, **how), "Published.", key=visit.key(label, published), type=kind
            )
