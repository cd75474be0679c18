"""The Ranking page, with the fields that keep items from going straight through."""

import streamlit as st

from review_app.ranking.answers import AnswerFilter
from review_app.ranking.results import Ranking
from review_app.reports.ranking_tables import settling_line, shows_straight_through, status_line
from review_app.web.components import show
from review_app.web.pages.answers import readable_rows
from review_app.web.pages.home import Step, review_steps, show_no_answers
from review_app.web.visit import Visit, choice_in_address


def show_page(visit: Visit) -> None:
    """Draw the Ranking page."""
    ranking = visit.desk.rank()
    if not ranking.models:
        return show_no_answers(visit)
    sound = ranking.status == "final" and ranking.checked and not (ranking.warnings or ranking.blocked)
    show("heading", ranking.question or "Ranking", chip=ranking.status, tone="good" if sound else "doubt")
    if where := _chosen_slice(visit):
        ranking = visit.desk.rank(where=where)
        show("notice", " ".join(filter(None, (status_line(ranking), settling_line(ranking)))))
        return show("ranking_report", ranking, None)
    status = " ".join(filter(None, (status_line(ranking), ranking.scorer_check, settling_line(ranking))))
    publishing = Step("", "Publish it", "" if ranking.blocked else visit.address("publish"))
    step = next(review_steps(visit, ranking), publishing)
    show("notice", status, "good" if sound else "", step.href, step.action)
    for blocker in visit.desk.blockers():
        show(
            "notice", f"Publication is blocked. {blocker.cause}", "bad", visit.address("publish"), "Remedies"
        )
    for sample in ranking.widened:
        show("notice", sample.sentence)
    if ranking.warnings:
        show("warnings", ranking.warnings)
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


def _chosen_slice(visit: Visit) -> dict[str, str]:
    """Offer the values of the items' further columns, if there are any, and return the one that is chosen."""
    offered = [f"{column} = {value}" for column, values in visit.desk.slices().items() for value in values]
    hidden = {"label_visibility": "collapsed", "width": 320}
    chosen = choice_in_address("Slice", "where", offered, "All the items", **hidden) if offered else None
    column, _, value = (chosen or "").partition(" = ")
    return {column: value} if chosen else {}


def _show_drop_outs(visit: Visit, ranking: Ranking) -> None:
    show(
        "subheading",
        "What drops out",
        "The critical fields, wrong or undecided, that keep an item from going straight through.",
    )
    names = [model.model for model in ranking.models]
    model = st.selectbox("Model", names, label_visibility="collapsed", width=280)
    found = visit.desk.answers(AnswerFilter(model=model, drops_out=True))
    show(
        "drop_outs",
        readable_rows(found.rows).fillna("").to_dict("records"),
        found.total,
        visit.answers_address,
    )
