"""The Runs page, which lists the stored runs and lets an owner withdraw one."""

import streamlit as st

from review_app.reports.listings import RUNS
from review_app.reports.tables import Table
from review_app.review.decisions import RunSummary
from review_app.web.components import show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, attempt


def show_page(visit: Visit) -> None:
    """Draw the Runs page."""
    if not (runs := visit.desk.runs()[::-1]):
        return show_no_answers(visit)
    show("heading", "Runs", "A run is one import or one round of calls. It is never rewritten.")
    show("data_table", Table(RUNS, runs))
    show("links", {"Add answers": visit.address("add"), "Ask a model": visit.address("ask")})
    return _show_withdrawal(visit, {run.run: run for run in runs})


def _show_withdrawal(visit: Visit, runs: dict[str, RunSummary]) -> None:
    with st.expander("Withdraw a mistaken run, or put one back"):
        name = st.selectbox("Run", runs, format_func=lambda name: runs[name].label)
        undo = runs[name].withdrawn is not None
        with st.form(visit.key("withdraw", name, undo), border=False):
            reason = st.text_input("Reason, for the audit log")
            if st.form_submit_button("Put it back" if undo else "Withdraw it"):
                done = (
                    "The run counts again." if undo else "The run is out of the ranking, and stays on disk."
                )
                attempt(lambda: visit.desk.withdraw(name, reason, undo=undo), done)
                st.rerun()
