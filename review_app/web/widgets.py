"""Streamlit widgets that several pages use."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

from review_app.errors import Refused
from review_app.web.components import mount
from review_app.web.visit import Visit, attempt

_ROW_HEIGHT = 32
# Streamlit wraps the text of rows that are more than 4 rem high.
_WRAPPED_HEIGHT = 66
_VERDICTS = {"correct": "Correct", "wrong": "Wrong", "hallucination": "Hallucination"}
_DOUBTS = {"bad-key": "Bad key", "unsure": "Unsure"}


def show_grid(frame: pd.DataFrame, columns: Mapping[str, Any], *, rows: int = 8, wrap: bool = False) -> None:
    """Cells of `st.dataframe` are literal, which those of `st.table` are not."""
    st.dataframe(frame, **_grid_options(frame, columns, rows, _WRAPPED_HEIGHT if wrap else _ROW_HEIGHT))


def chosen_row(frame: pd.DataFrame, columns: Mapping[str, Any], key: str, *, rows: int = 6) -> int:
    """A table of which one row is always chosen, the first to begin with."""
    event = st.dataframe(
        frame,
        key=key,
        on_select="rerun",
        selection_mode="single-row-required",
        **_grid_options(frame, columns, rows),
    )
    return min(next(iter(event["selection"]["rows"]), 0), len(frame) - 1)


def show_evidence(visit: Visit, case: str) -> str:
    """Draw the case's card, and return the basis that it shows."""
    for card in visit.desk.cards([case]):
        mount("evidence", "evidence", {"benchmark": visit.desk.benchmark, "card": asdict(card)})
        return card.basis
    raise Refused("This case is no longer in the benchmark.")


def show_case(visit: Visit, case: str, *, ruling: bool | None = None) -> None:
    """A case's evidence and the buttons to judge it. With `ruling` unset, the owner chooses."""
    # Above the evidence, whose height varies, so that the buttons are always in view.
    buttons = st.container(horizontal=True, vertical_alignment="center")
    basis = show_evidence(visit, case)
    with buttons:
        st.text_input("Note", key=visit.key("note", case), placeholder="Note", label_visibility="collapsed")
        if ruling is None:
            ruling = st.toggle("As a ruling", help="A ruling settles the case, whatever reviewers have said.")
        for verdict, label in (_VERDICTS | ({} if ruling else _DOUBTS)).items():
            row = {"case": case, "basis": basis, "verdict": verdict}
            arguments = visit, row, visit.key("note", case), ruling
            st.button(label, key=visit.key(verdict, case, basis), on_click=_judge, args=arguments)


def _judge(visit: Visit, row: dict[str, str], note_key: str, ruling: bool) -> None:
    def record() -> None:
        judged = visit.desk.judge([row | {"note": st.session_state[note_key]}], ruling=ruling)
        if judged.warnings:
            raise Refused(" ".join(judged.warnings))

    attempt(record, f"Recorded: {row['verdict']}{', as a ruling' if ruling else ''}.")


def _grid_options(
    frame: pd.DataFrame, columns: Mapping[str, Any], rows: int, height: int = _ROW_HEIGHT
) -> dict[str, Any]:
    return {
        "column_order": list(columns),
        "column_config": dict(columns),
        "hide_index": True,
        "placeholder": "",
        "row_height": height,
        "height": height * min(len(frame), rows) + 36,
    }
