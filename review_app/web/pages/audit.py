"""The ledger, event by event."""

import pandas as pd
import streamlit as st
from streamlit.column_config import DatetimeColumn, TextColumn

from review_app.ledger.events import Verdict
from review_app.reports.audit import AuditFilter
from review_app.web.components import show
from review_app.web.visit import Visit
from review_app.web.widgets import show_grid
from review_app.wording import count

_SHOWN = 500
_COLUMNS = {
    "time": DatetimeColumn("When (UTC)", format="YYYY-MM-DD HH:mm", width=125),
    "author": TextColumn("Who", width=110),
    "item": TextColumn("Item", width=110),
    "answer": TextColumn("Answer, or event", width=250),
    "reference": TextColumn("Reference", width=190),
    "models": TextColumn("Models", width=120),
    "machine": TextColumn("Machine", width=100),
    "verdict": TextColumn("Verdict", width=110),
    "note": TextColumn("Note", width=170),
}


def show_page(visit: Visit) -> None:
    show(
        "heading",
        "Audit log",
        "Every verdict and decision, newest first. Each event carries the hash of the one before.",
    )
    only = _filter(visit)
    if events := visit.desk.audit(only, limit=_SHOWN):
        show_grid(pd.DataFrame(map(_row, events)), _COLUMNS, rows=6, wrap=True)
    else:
        show(
            "empty",
            "No event matches" if only.given() else "Nothing has happened yet",
            "Verdicts appear here as they are given.",
        )
    files = {
        f"Download {name.upper()}": visit.export_address(f"audit.{name}", **only.given())
        for name in ("csv", "jsonl")
    }
    more = f"The table has the latest {_SHOWN}; a download has all. " if len(events) == _SHOWN else ""
    partial = "A filtered log says that it is partial, and cannot be verified."
    show(
        "downloads",
        files,
        more + (partial if only.given() else "arbiter verify FILE checks the JSONL offline."),
    )
    if st.button("Verify the runs and the ledger"):
        [result] = visit.desk.verify()
        intact = (
            f"Intact: {count(result.runs, 'run')} and {count(result.events, 'event')}, up to {result.head}"
        )
        show("notice", "\n".join(result.faults) or intact, "good" if result.ok else "bad")


def _filter(visit: Visit) -> AuditFilter:
    reviewers = [work.name for work in visit.desk.reviewers().reviewers]
    models = sorted({model for run in visit.desk.runs() for model in run.models})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        return AuditFilter(
            reviewer=st.selectbox("Reviewer", reviewers, None, placeholder="All", accept_new_options=True),
            model=st.selectbox("Model", models, None, placeholder="All"),
            verdict=st.selectbox("Verdict", list(Verdict), None, str, placeholder="All"),
            since=st.date_input("From", None, format="YYYY-MM-DD"),
            until=st.date_input("To", None, format="YYYY-MM-DD"),
            overturned=st.checkbox("Overturned the machine"),
        )


def _row(event: dict[str, object]) -> dict[str, object]:
    remarks = [word for word in ("stale",) if event[word]] + ["ruling"] * (event["kind"] == "ruling")
    verdict = f"{event['verdict']} ({', '.join(remarks)})" if remarks else event["verdict"]
    field, models = event["field"], event["models"]
    accepted = str(event["reference"] or "").split(" | ")
    return event | {
        "time": pd.Timestamp(str(event["time"])).tz_localize(None),
        "item": event["item"] if field in (None, "answer") else f"{event['item']} · {field}",
        "answer": event["what"] or event["answer"] or event["reply"],
        "reference": " | ".join(accepted[:2] + ["…"] * (len(accepted) > 2)),
        "models": ", ".join(models) if isinstance(models, list) else None,
        "verdict": verdict,
    }
