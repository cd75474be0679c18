"""The Answers page, which lists every graded answer. An owner can judge any of them here."""

import json

import pandas as pd
import streamlit as st

from review_app.ranking.answers import SORTABLE, AnswerFilter
from review_app.reports.plots import short_names
from review_app.web.components import choose_page, mount, row, show
from review_app.web.pages.home import show_no_answers
from review_app.web.visit import Visit, address, choice_in_address, in_address, slice_in_address
from review_app.wording import reference_text

_PAGE_SIZE, _MOST_ROWS = 200, 2_000_000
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
    """Draw the filters, one page of the answers that match, and the chosen case."""
    choices = visit.desk.answer_choices()
    if not choices["model"]:
        show_no_answers(visit)
        return
    with (bar := row(wrap=False, key="filters")):
        wanted = _show_filters(visit, choices)
    sort = st.query_params.get("sort", "")
    sort = sort if sort.removeprefix("-") in SORTABLE else ""
    key = visit.key("answers", wanted, sort)
    start = st.session_state.get(key, 0)
    found = visit.desk.answers(wanted, limit=_PAGE_SIZE, offset=start, sort=sort)
    if not found.total:
        show("empty", "No answer matches", "Loosen a filter.", visit.address("answers"), "Show all")
        return
    if found.rows.empty:  # Verdicts have shortened the list, and this page is past its end.
        del st.session_state[key]
        st.rerun()
    if has_pages := found.total > _PAGE_SIZE:
        with bar:
            choose_page(min(found.total, _MOST_ROWS), _PAGE_SIZE, key=key)
    rows = readable_rows(found.rows).drop(columns="question")
    for name in ("reference", "answer"):
        rows[name] = rows[name].fillna("").str[:_LONGEST_CELL]
    table = {
        "list": "answers",
        "columns": _columns(rows, visit.desk.has_references),
        "rows": json.loads(rows.to_json(orient="records")),
        "total": found.total,
        "ruling": wanted.second_opinion,
        "labels": short_names(choices["model"]),
        "sort": sort,
        # The browser can sort only the rows that it has, so with several pages it links here to sort.
        "sorted_at": has_pages and address("answers", **st.query_params.to_dict() | {"sort": None}),
        "references": visit.address("references"),
    }
    mount("cases", visit.judging_data | table)


def readable_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Return these `rows` of answers with each reference as text in place of JSON."""
    return rows.assign(
        reference=[reference_text(json.loads(text)) for text in rows["reference"].fillna("[]")]
    )


def _show_filters(visit: Visit, choices: dict[str, list[str]]) -> AnswerFilter:
    """Draw each filter that offers a choice or that the address sets, and return what they ask for."""
    choices = choices | {
        "final": ["correct", "wrong", "undecided"],
        "contradicts": ["scorer", "people"] if "adviser" in st.query_params else [],
    }
    given: dict[str, object] = {}
    for name in (
        "model",
        "final",
        "reason",
        "task",
        "field",
        "rule",
        "item",
        "reference",
        "value",
        "adviser",
        "contradicts",
    ):
        label, options = "Result" if name == "final" else name.title(), choices.get(name, [])
        if options[1:] or name == "model" or name in st.query_params:
            given[name] = choice_in_address(label, name, options, label, label_visibility="collapsed")
    given["where"] = slice_in_address(visit, "Slice", label_visibility="collapsed")
    only = choice_in_address(
        "Only",
        "only",
        list(_ONLY),
        "Only",
        format_func=lambda name: _ONLY.get(name, name),
        label_visibility="collapsed",
    )
    if only in _ONLY:
        given[only] = True
    given["text"] = text = st.query_params.get("text")
    st.text_input(
        "Text", text or "", placeholder="Search", label_visibility="collapsed", **in_address("text")
    )
    return AnswerFilter.model_validate(given)


def _columns(rows: pd.DataFrame, has_references: bool) -> list[tuple[str, str]]:
    """Return the name and title of each column that says something about these `rows`."""
    has_fields = has_references and (rows["field"] != "answer").any()
    titles = {
        "item": "Item",
        "model": "Model",
        "repeat": rows["repeat"].max() > 1 and "Repeat",
        "field": has_fields and "Field",
        "reference": has_references and not has_fields and "Reference",
        "answer": "Nearest passage" if (rows["asks"] == "criterion").all() else "Answer",
        "machine": "Scorer",
        "harness_score": rows["harness_score"].notna().any() and "Harness",
        "verdict": "Verdict",
        "final": "Result",
    }
    return [(name, title) for name, title in titles.items() if title]
