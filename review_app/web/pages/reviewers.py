"""The Reviewers page, which shows each reviewer's count of verdicts, pace and agreement."""

import streamlit as st

from review_app.reports.listings import REVIEWERS
from review_app.reports.tables import Table
from review_app.review.team import Team
from review_app.web.components import show
from review_app.web.visit import Visit, attempt
from review_app.wording import count


def show_page(visit: Visit) -> None:
    """Draw the Reviewers page."""
    team = visit.desk.reviewers()
    show(
        "heading", "Reviewers", "Agreement is on right or wrong, over the cases that a colleague also judged."
    )
    if team.reviewers:
        _show_work(visit, team)
        _show_setting_aside(visit, team)
    else:
        show(
            "empty",
            "No verdicts yet",
            "Each reviewer appears here with their first.",
            visit.address("review"),
            "Review",
        )


def _show_work(visit: Visit, team: Team) -> None:
    show("data_table", Table(REVIEWERS, team.reviewers))
    if team.alpha is not None:
        shared = count(team.shared_cases, "shared case")
        show(
            "notice",
            f"Krippendorff's alpha is {team.alpha:.2f} over {shared}. 1 is full agreement, 0 is chance.",
        )
    elif team.shared_cases:
        show("notice", "Krippendorff's alpha is undefined while every shared verdict is the same.")
    else:
        settings = visit.address("settings", tab="Review")
        show("notice", "No case has two opinions yet.", "", settings, "Ask for some in Settings")


def _show_setting_aside(visit: Visit, team: Team) -> None:
    aside = {work.name: work.set_aside for work in team.reviewers}
    with st.expander("Set aside one reviewer's verdicts, or count them again"):
        # With a key, the choice outlasts a change in the list.
        name = st.selectbox("Reviewer", aside, None, key=visit.key("aside"), width=280)
        if name is None:
            return
        scope = f"in {visit.desk.benchmark}"
        show("notice", f"This covers their verdicts {scope}, and no other benchmark.")
        with st.form(visit.key("aside", name, aside[name]), border=False):
            reason = st.text_input("Reason, for the audit log")
            if st.form_submit_button("Count them again" if aside[name] else "Set them aside"):
                done = f"The verdicts of {name} {'count again' if aside[name] else 'are set aside'} {scope}."
                attempt(lambda: visit.desk.set_aside(name, reason, undo=aside[name]), done)
                st.rerun()
