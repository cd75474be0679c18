"""Suspect the scorer and the harness before the model."""

from typing import get_args

import streamlit as st

from review_app.ranking.doubts import HealthWarning
from review_app.ranking.health import Grouping
from review_app.web.components import show
from review_app.web.pages.advisers import show_advisers
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, attempt


def show_page(visit: Visit) -> None:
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
        show("harness_gaps", report.harness, visit.answers_address)
    show_advisers(visit, report.advisers)
    show(
        "subheading",
        "How often people overturned the scorer",
        "By blind verdicts. Read the interval: none in 30 still allows one in nine.",
    )
    by = st.segmented_control(
        "By",
        get_args(Grouping),
        default="rule",
        required=True,
        format_func="By {}".format,
        label_visibility="collapsed",
    )
    show("overturned", [row for row in report.overturned if row.by == by], by, visit.answers_address)
    hint = "A regression case for each overturned outcome, to test the scorer with."
    return show("downloads", {"Overturned cases": visit.export_address("cases.jsonl")}, hint)


def _show_warning(visit: Visit, warning: HealthWarning) -> None:
    given = warning.answers.model_dump(exclude_defaults=True)
    query = dict(("only", name) if value is True else (name, value) for name, value in given.items())
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show("notice", warning.message, "doubt", visit.answers_address(**query), "See the replies")
        if rule := warning.rule_to_queue:
            arguments = visit, rule, warning.message
            st.button("Queue all that it decided", key=visit.key(rule), on_click=_queue, args=arguments)


def _queue(visit: Visit, rule: str, reason: str) -> None:
    attempt(lambda: visit.desk.queue_rule(rule, reason), f"All that {rule} decided is queued.")
