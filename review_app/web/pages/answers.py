"""Every graded answer, with filters. An owner can judge any of them here."""

import json

import pandas as pd
import streamlit as st
from streamlit.column_config import TextColumn

from review_app.ranking.answers import AnswerFilter
from review_app.reports.audit import reference_text
from review_app.web.components import show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, choice_in_address, set_in_address
from review_app.web.widgets import chosen_row, show_case
from review_app.wording import count
from scoring.grader import grader_of

_PAGE_SIZE = 200
_ONLY = {
    "overturned": "Overturned by people",
    "flagged": "Hallucinations",
    "defective": "Empty, cut off or unreadable",
    "harness_differs": "The harness differs",
    "drops_out": "Not straight through",
}


def show_page(visit: Visit) -> None:
    choices = visit.desk.answer_choices()
    if not choices["model"]:
        return show_no_answers(visit)
    show("heading", "Answers")
    wanted = _filter(choices)
    key = visit.key("answers", wanted.model_dump_json(exclude_defaults=True))
    page = st.session_state.get(f"{key}/page", 1)
    found = visit.desk.answers(wanted, limit=_PAGE_SIZE, offset=(page - 1) * _PAGE_SIZE)
    if found.rows.empty and page > 1:
        del st.session_state[f"{key}/page"]
        st.rerun()
    if found.rows.empty:
        return show("empty", "No answer matches", "Loosen a filter.", visit.address("answers"), "Show all")
    rows = readable_rows(found.rows)
    keyed = grader_of(visit.desk.grid).compares_with_references
    row = rows.iloc[chosen_row(rows, _columns(rows, keyed), f"{key}/{page}")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        said = f" People said {row['verdict']}." if pd.notna(row["verdict"]) else ""
        show(
            "subheading",
            f"{row['model']} on {row['item']}",
            f"The scorer said {row['machine']} ({row['rule']}). {row['explanation']}{said}",
        )
        if found.total > _PAGE_SIZE:
            pages = -(-found.total // _PAGE_SIZE)
            st.number_input(f"{count(found.total, 'answer')}: page", 1, pages, key=f"{key}/page", width=170)
    return show_case(visit, row["case"])


def readable_rows(rows: pd.DataFrame) -> pd.DataFrame:
    references = [reference_text(json.loads(text) if pd.notna(text) else []) for text in rows["reference"]]
    return rows.assign(reference=references)


def _filter(choices: dict[str, list[str]]) -> AnswerFilter:
    lists = {
        "model": ("Model", choices["model"]),
        "final": ("Outcome", ["correct", "wrong", "undecided"]),
        "reason": ("Queued as", choices["reason"]),
        "task": ("Task", choices["task"]),
        "field": ("Field", choices.get("field", [])),
        "rule": ("Rule", choices["rule"]),
        "item": ("Item", []),
    }
    given: dict[str, object] = {}
    with st.container(horizontal=True, wrap=False):
        for name, (label, options) in lists.items():
            if len(options) > 1 or name == "model" or name in st.query_params:
                given[name] = choice_in_address(label, name, options)
        asked = st.query_params.get("only")
        index = list(_ONLY).index(asked) if asked in _ONLY else None
        key = f"only:{asked}"
        st.selectbox(
            "Only",
            _ONLY,
            index,
            _ONLY.__getitem__,
            key,
            placeholder="All",
            on_change=lambda: set_in_address("only", st.session_state[key]),
        )
        given["text"] = st.text_input("Text", placeholder="In question or reply") or None
    return AnswerFilter.model_validate(given | ({asked: True} if asked in _ONLY else {}))


def _columns(rows: pd.DataFrame, keyed: bool) -> dict[str, object]:
    columns = [
        ("item", "Item", True),
        ("model", "Model", True),
        ("repeat", "Repeat", rows["repeat"].max() > 1),
        ("field", "Field", keyed and (rows["field"] != "answer").any()),
        ("question", TextColumn("Question", width=280), keyed and rows["question"].nunique() > 1),
        ("reference", TextColumn("Reference", width=170), keyed),
        ("answer", TextColumn("Answer", width=220), True),
        ("machine", "Machine", True),
        ("harness_score", "Harness", rows["harness_score"].notna().any()),
        ("reason", "Queued as", True),
        ("verdict", "Verdict", True),
        ("final", "Outcome", True),
    ]
    return {name: title for name, title, wanted in columns if wanted}
