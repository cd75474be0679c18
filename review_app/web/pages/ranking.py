"""The Ranking page, with the fields that keep items from going straight through."""

from functools import partial

import streamlit as st

from review_app.ranking.answers import AnswerFilter
from review_app.ranking.caveats import blocked
from review_app.ranking.results import Ranking
from review_app.reports.ranking_tables import (
    headline,
    review_notes,
    settling_line,
    shows_straight_through,
    status_line,
)
from review_app.web.components import show
from review_app.web.pages.answers import readable_rows
from review_app.web.pages.home import Step, review_steps, show_no_answers
from review_app.web.visit import Visit, slice_in_address


def show_page(visit: Visit) -> None:
    """Draw the Ranking page."""
    ranking = visit.desk.rank()
    if not ranking.models:
        return show_no_answers(visit)
    sound = ranking.status == "final" and ranking.checked and not (ranking.warnings or ranking.blocked)
    show("heading", ranking.question or "Ranking", chip=ranking.status, tone="good" if sound else "doubt")
    if where := slice_in_address(visit, label_visibility="collapsed", width=320):
        ranking = visit.desk.rank(where=where)
    show("lead", headline(ranking))
    status = " ".join(filter(None, (status_line(ranking), *review_notes(ranking), settling_line(ranking))))
    if where:
        show("notice", status)
        return show("ranking_report", ranking, partial(visit.answers_address, where=st.query_params["where"]))
    publishing = Step("", "Publish it", "" if ranking.blocked else visit.address("publish"))
    step = next(review_steps(visit, ranking), publishing)
    show("notice", status, "good" if sound else "", step.href, step.action)
    for message in blocked(visit.desk.blockers()):
        show("notice", f"Publication is blocked. {message.cause}", "bad", visit.address("publish"), "Mend it")
    if ranking.warnings:
        show("warnings", ranking.warnings, "", visit.address("health"))
    show("ranking_report", ranking, visit.answers_address)
    if versions := visit.desk.versions():
        show("version_history", versions, visit.address)
    if shows_straight_through(ranking):
        _show_drop_outs(visit, ranking)
    files = {
        "Ranking as CSV": "ranking.csv",
        "Ranking as JSON": "ranking.json",
        "Every outcome as CSV": "outcomes.csv",
    }
    return show("downloads", {label: visit.export_address(file) for label, file in files.items()})


def _show_drop_outs(visit: Visit, ranking: Ranking) -> None:
    show(
        "subheading",
        "What drops out",
        "The critical fields, wrong or undecided, that keep an item from going straight through.",
    )
    names = [model.model for model in ranking.models]
    first = next((at for at, model in enumerate(ranking.models) if (model.straight_through or 0) < 1), 0)
    model = st.selectbox("Model", names, first, label_visibility="collapsed", width=280)
    found = visit.desk.answers(AnswerFilter(model=model, drops_out=True))
    show(
        "drop_outs",
        readable_rows(found.rows).fillna("").to_dict("records"),
        found.total,
        visit.answers_address,
    )
