"""The Health page, which shows how far to trust the scorer, the harness and any advisers."""

from functools import partial
from typing import get_args

import streamlit as st

from review_app.ranking.advisers import AdviserReport
from review_app.ranking.health import Grouping
from review_app.reports.listings import (
    HARNESS_GAPS,
    SIDE_BY_SIDE,
    adviser_criteria_table,
    adviser_table,
    overturned_table,
)
from review_app.reports.tables import Table
from review_app.review.causes import Cause, HealthWarning
from review_app.web.components import show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, action_button
from review_app.wording import count

_MOST_LINKS = 20
_REMEDIES = {
    Cause.REVIEWER: ("Set a reviewer aside", "reviewers"),
    Cause.MODEL_OVERTURNED: ("Review", "review"),
    Cause.OUTSIDE_INTERVAL: ("Raise the share of controls", "settings"),
    Cause.ERROR_TEXT: ("Add a corrected file", "add"),
    Cause.ZERO_TASK: ("Check the references", "references"),
    Cause.UNUSED_SETTING: ("Open the settings", "settings"),
    Cause.NO_REFERENCE: ("Give a reference", "references"),
    Cause.STALE: ("Review", "review"),
}
"""Where a cause's remedy names no command, this has the label of a link to the page that mends it."""


def show_page(visit: Visit) -> None:
    """Draw the Health page."""
    if not visit.desk.rank().models:
        return show_no_answers(visit)
    report = visit.desk.health()
    show(
        "heading",
        "Health",
        "A leaderboard often measures its grader. This is how far to trust the scorer.",
    )
    for warning in report.warnings:
        _show_warning(visit, warning)
    if report.checked and not report.warnings:
        show(
            "notice", f"{report.scorer_check} Nothing suggests a fault of the harness or the scorer.", "good"
        )
    else:
        show("notice", report.scorer_check, "", "" if report.checked else visit.address("review"), "Review")
    if report.harness:
        show(
            "subheading",
            "Against the harness's own score",
            "Answers on which the harness that made the calls graded otherwise.",
        )
        show("harness_gaps", Table(HARNESS_GAPS, report.harness), visit.answers_address)
    _show_advisers(visit, report.advisers)
    if compared := report.side_by_side:
        hint = f"On the {count(compared[0].judged, 'case')} that people and all of them have decided."
        show("subheading", "Advisers side by side", hint)
        show("data_table", Table(SIDE_BY_SIDE, compared))
    if not report.overturned:
        return None
    show(
        "subheading",
        "How often people overturned the scorer",
        f"{report.review.sentence} Only blind verdicts enter a rate. Read its interval too, since none "
        "overturned in 30 still allows a rate of one in nine.",
    )
    by = st.segmented_control(
        "By",
        get_args(Grouping),
        default="rule",
        required=True,
        format_func="By {}".format,
        label_visibility="collapsed",
    )
    show("overturned", overturned_table(report.overturned, by), visit.answers_address)
    hint = "A regression case for each overturned outcome, to test the scorer with."
    return show("downloads", {"Overturned cases": visit.export_address("cases.jsonl")}, hint)


def _show_advisers(visit: Visit, advisers: list[AdviserReport]) -> None:
    if advisers:
        hint = (
            "An adviser is another grader, such as a harness or a model judge. Here it is compared with "
            "people's verdicts. It changes no score unless Settings names it as the sorter. Bias is how many "
            "more cases in 100 it passes than people do. Leaning says whether it favours one model."
        )
        show("subheading", "Advisers", hint)
        links = {
            "Edit the judge": visit.address("settings", tab="Judge"),
            "Try a judge": visit.address("ask", **{"for": "advice"}),
        }
        show("links", links)
    else:
        show(
            "subheading",
            "Advisers",
            "Have a model as a judge? Ask it for advice, to see how far to trust it.",
        )
        show("links", {"Ask for advice": visit.address("ask", **{"for": "advice"})})
    for adviser in advisers:
        show(
            "adviser", adviser, adviser_table(adviser), adviser_criteria_table(adviser), visit.answers_address
        )


def _show_warning(visit: Visit, warning: HealthWarning) -> None:
    """Draw the warning, with a link to its remedy and one to the replies behind each of its signs."""
    show("notice", warning.message, "doubt")
    links = {}
    if remedy := _REMEDIES.get(warning.signs[0].cause):
        links[remedy[0]] = visit.address(remedy[1])
    for sign in warning.signs[:_MOST_LINKS]:
        if sign.answers:
            query = dict(("only", name) if on is True else (name, on) for name, on in sign.answers.items())
            links[f"Replies: {sign.text}"] = visit.answers_address(**query)
    show("links", links)
    for rule in filter(None, (sign.rule_to_queue for sign in warning.signs)):
        queue = partial(visit.desk.queue_rule, rule, "People often overturned its controls.")
        action_button(f"Queue all that {rule} decided", queue, "Those cases are queued.", key=visit.key(rule))
