"""The part of the Add files page that stores a judge's verdicts or ratings as advice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from review_app.errors import BadInput
from review_app.web.components import row, show
from review_app.web.visit import Visit, action_button
from review_app.wording import count


def show_advice(visit: Visit, file: Path, when_stored: Callable[[], None]) -> None:
    """Ask for the judge's name and any pass mark, and draw the button that stores the `file`."""
    desk = visit.desk
    with row():
        name = st.text_input("The judge's name", "judge", width=260)
        pass_mark = st.number_input("Pass mark, if it gives ratings", value=None, format="%g", width=260)
    sorts = st.checkbox(
        "Let it sort what the rules cannot decide. People check a random sample of its verdicts."
    )
    advise = partial(desk.advise, file, name=name, pass_mark=pass_mark)
    try:
        read = advise(dry_run=True)
    except BadInput as error:
        show("notice", error, "bad")
        return
    show("notice", f"Read {file.name}: the opinions of {read.adviser} on {count(read.opinions, 'case')}.")
    if read.warnings:
        show("warnings", read.warnings)

    def store() -> str:
        advise()
        if sorts:
            desk.change_settings({"review": {"sorter": read.adviser}})
        when_stored()
        return f"The advice is stored{', and it sorts what the rules could not' * sorts}."

    action_button("Add the advice", store, type="primary", disabled=not read.opinions)
