"""Every graded answer, with filters. An owner can judge any of them here."""

import json

import pandas as pd
import streamlit as st

from review_app.ranking.answers import SORTABLE, AnswerFilter
from review_app.reports.audit import reference_text
from review_app.reports.plots import short_names
from review_app.web.components import mount, show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, address, choice_in_address, set_in_address
from scoring.grader import grader_of

_PAGE_SIZE, _MOST_PAGES = 200, 10_000
_LONGEST_CELL = 200
_ONLY = {
    "overturned": "Overturned by people",
    "flagged": "Hallucinations",
    "defective": "Empty, cut off or unreadable",
    "harness_differs": "The harness differs",
    "drops_out": "Not straight through",
    "second_opinion": "Waiting for a second opinion",
}


def show_page(visit: Visit) -> None:
    choices = visit.desk.answer_choices()
    if not choices["model"]:
        return show_no_answers(visit)
    bar = st.container(horizontal=True, wrap=False)
    with bar:
        wanted = _filter(choices)
    sort = st.query_params.get("sort", "")
    sort = sort if sort.removeprefix("-") in SORTABLE else ""
    key = visit.key("answers", wanted.model_dump_json(exclude_defaults=True), sort, "page")
    start = st.session_state.get(key, 0)
    found = visit.desk.answers(wanted, limit=_PAGE_SIZE, offset=start, sort=sort)
    if found.rows.empty and start:
        del st.session_state[key]
        st.rerun()
    if found.rows.empty:
        return show("empty", "No answer matches", "Loosen a filter.", visit.address("answers"), "Show all")
    if found.total > _PAGE_SIZE:
        bar.selectbox(
            "Rows",
            range(0, min(found.total, _MOST_PAGES * _PAGE_SIZE), _PAGE_SIZE),
            format_func=lambda first: f"{first + 1:,}–{min(first + _PAGE_SIZE, found.total):,}",
            key=key,
            label_visibility="collapsed",
        )
    rows = readable_rows(found.rows)
    columns = _columns(rows, grader_of(visit.desk.grid).compares_with_references)
    cells = rows.drop(columns="question").assign(
        **{name: rows[name].fillna("").str[:_LONGEST_CELL] for name in ("reference", "answer")}
    )
    listed = {
        "list": "answers",
        "columns": list(columns.items()),
        "rows": json.loads(cells.to_json(orient="records")),
        "total": found.total,
        "ruling": wanted.second_opinion,
        "labels": short_names(choices["model"]),
        "sort": sort,
        # The table can sort only the rows that it has.
        "sorted_at": found.total > len(rows)
        and address("answers", **st.query_params.to_dict() | {"sort": None}),
        "keys": visit.address("keys"),
    }
    return mount("cases", "cases", visit.judge | listed)


def readable_rows(rows: pd.DataFrame) -> pd.DataFrame:
    references = [reference_text(json.loads(text) if pd.notna(text) else []) for text in rows["reference"]]
    return rows.assign(reference=references)


def _filter(choices: dict[str, list[str]]) -> AnswerFilter:
    lists = {
        "model": ("Model", choices["model"]),
        "final": ("Result", ["correct", "wrong", "undecided"]),
        "reason": ("Reason", choices["reason"]),
        "task": ("Task", choices["task"]),
        "field": ("Field", choices.get("field", [])),
        "rule": ("Rule", choices["rule"]),
        "item": ("Item", []),
        "adviser": ("Adviser", []),
        "contradicts": ("Contradicts", ["scorer", "people"] if "adviser" in st.query_params else []),
    }
    given: dict[str, object] = {}
    for name, (label, options) in lists.items():
        if len(options) > 1 or name == "model" or name in st.query_params:
            given[name] = choice_in_address(label, name, options, label, labelled=False)
    asked = st.query_params.get("only")
    index = list(_ONLY).index(asked) if asked in _ONLY else None
    key = f"only:{asked}"
    st.selectbox(
        "Only",
        _ONLY,
        index,
        _ONLY.__getitem__,
        key,
        placeholder="Only",
        label_visibility="collapsed",
        on_change=lambda: set_in_address("only", st.session_state[key]),
    )
    given["text"] = text = st.query_params.get("text")
    st.text_input(
        "Text",
        text or "",
        key=f"text:{text}",
        placeholder="Search",
        label_visibility="collapsed",
        on_change=lambda: set_in_address("text", st.session_state[f"text:{text}"]),
    )
    return AnswerFilter.model_validate(given | ({asked: True} if asked in _ONLY else {}))


def _columns(rows: pd.DataFrame, keyed: bool) -> dict[str, str]:
    has_fields = keyed and (rows["field"] != "answer").any()
    columns = [
        ("item", "Item", True),
        ("model", "Model", True),
        ("repeat", "Repeat", rows["repeat"].max() > 1),
        ("field", "Field", has_fields),
        ("reference", "Reference", keyed and not has_fields),
        ("answer", "Answer", True),
        ("machine", "Scorer", True),
        ("harness_score", "Harness", rows["harness_score"].notna().any()),
        ("verdict", "Verdict", True),
        ("final", "Result", True),
    ]
    return {name: title for name, title, wanted in columns if wanted}
