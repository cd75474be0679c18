"""The Classes page, which shows one model's confusion matrix and its figures on each label."""

import streamlit as st

from review_app.reports.listings import CLASSES
from review_app.reports.tables import Table
from review_app.web.components import row, show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit


def show_page(visit: Visit) -> None:
    """Draw the choice of a field and a model, and the report on them."""
    if not visit.desk.answer_choices()["model"]:
        return show_no_answers(visit)
    if not (fields := visit.desk.label_fields()):
        text = "This page is for a field whose answer is one of a closed set. Give it the type label."
        return show("empty", "No field has labels", text, visit.address("settings", tab="Fields"), "Settings")
    show("heading", "Classes", "After verdicts and corrected references. Undecided replies enter no figure.")
    with row():
        field = st.selectbox("Field", fields, width=280) if fields[1:] else fields[0]
        models = {each.model: each for each in visit.desk.classes(field).models}
        model = models.get(st.selectbox("Model", models, width=280) or "")
    if model:
        show("confusion", model, field, visit.answers_address)
        show("data_table", Table(CLASSES, model.classes))
    return None
