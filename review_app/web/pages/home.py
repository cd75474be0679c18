"""The catalogue of the workspace's benchmarks."""

import streamlit as st

from review_app.ledger.access import Role
from review_app.reports.catalogue import STAGES
from review_app.web.components import show
from review_app.web.visit import Visit, address, attempt


def show_page(visit: Visit) -> None:
    desk = visit.desk
    benchmarks = [status for name in desk.benchmarks() for status in desk.using(name).status()]
    if benchmarks:
        show(
            "heading",
            "Benchmarks",
            "The scorer sorts the answers, people judge the doubtful ones, and their verdict prevails.",
        )
        show("catalogue", benchmarks, STAGES, address)
    else:
        show_empty(visit)
    with st.expander("Start a benchmark"), st.form("start", border=False):
        name = st.text_input("Name", placeholder="invoices")
        question = st.text_input("What should it tell you, in one sentence?")
        if st.form_submit_button("Start"):
            attempt(lambda: desk.using(name.strip() or "main").init(question), "The benchmark is started.")
            st.rerun()


def show_empty(visit: Visit) -> None:
    if visit.visitor.role == Role.OWNER:
        text = (
            "Bring a spreadsheet or a harness's log of model answers. On the command line: arbiter add FILE"
        )
        show("empty", "No benchmark yet", text, address("runs"), "Add answers")
    else:
        show("empty", "No benchmark yet", "There will be cases to review once an owner has added answers.")


def show_no_answers(visit: Visit) -> None:
    text = "Add a file of model answers, and the scorer sorts them at once."
    show("empty", "No answers yet", text, visit.address("runs"), "Add answers")
