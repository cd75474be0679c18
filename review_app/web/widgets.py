"""Streamlit widgets that several pages use."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

from review_app.errors import Refused
from review_app.web.components import mount
from review_app.web.visit import Visit

_ROW_HEIGHT = 32


def show_grid(frame: pd.DataFrame, columns: Mapping[str, Any], *, rows: int = 8) -> None:
    """Cells of `st.dataframe` are literal, which those of `st.table` are not."""
    st.dataframe(
        frame,
        column_order=list(columns),
        column_config=dict(columns),
        hide_index=True,
        placeholder="",
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(frame), rows) + 36,
    )


def show_evidence(visit: Visit, case: str) -> None:
    for card in visit.desk.cards([case]):
        return mount("evidence", "evidence", {"benchmark": visit.desk.benchmark, "card": asdict(card)})
    raise Refused("This case is no longer in the benchmark.")
