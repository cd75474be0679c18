"""The ledger, event by event."""

from contextlib import suppress
from datetime import date

import streamlit as st
from pydantic import ValidationError

from review_app.errors import BadInput
from review_app.ledger.events import Verdict
from review_app.reports.audit import AuditFilter
from review_app.review.counting import State
from review_app.web.components import show
from review_app.web.visit import Visit, choice_in_address, set_in_address, tick_in_address
from review_app.wording import count

_SHOWN = 500


def show_page(visit: Visit) -> None:
    show(
        "heading",
        "Audit log",
        "Every verdict and decision, newest first. Each event carries the hash of the one before.",
    )
    only = _filter(visit)
    if events := visit.desk.audit(only, limit=_SHOWN):
        show("events", events)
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
    if not more and (cases := [event["case"] for event in events if event.get("verdict")]):
        more = f"{count(len(cases), 'verdict')} on {count(len(set(cases)), 'case')}. "
    partial = "A filtered log says that it is partial, and cannot be verified."
    show(
        "downloads",
        files,
        more + (partial if only.given() else "The JSONL can be verified offline."),
    )
    if st.button("Verify the runs and the ledger"):
        [result] = visit.desk.verify()
        intact = (
            f"Intact: {count(result.runs, 'run')} and {count(result.events, 'event')}, up to {result.head}"
        )
        show("notice", "\n".join(result.faults) or intact, "good" if result.ok else "bad")


def _filter(visit: Visit) -> AuditFilter:
    worked = (work.name for work in visit.desk.reviewers().reviewers)
    reviewers = sorted({*worked, *(person.name for person in visit.desk.people()), visit.visitor.name})
    models = sorted({model for run in visit.desk.runs() for model in run.models})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        given = {
            "reviewer": choice_in_address("Who", "reviewer", reviewers),
            "model": choice_in_address("Model", "model", models),
            "verdict": choice_in_address("Verdict", "verdict", list(map(str, Verdict))),
            "state": choice_in_address("Counts now?", "state", list(map(str, State))),
            "since": _day_in_address("From", "since"),
            "until": _day_in_address("To", "until"),
            "overturned": tick_in_address("Overturned the scorer", "overturned"),
        }
    try:
        return AuditFilter.model_validate(given)
    except ValidationError as error:
        raise BadInput(f"The address asks for a {error.errors()[0]['loc'][0]} that there is not.") from None


def _day_in_address(label: str, name: str) -> date | None:
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(st.query_params.get(name, ""))
    key = f"{name}:{day}"

    def keep() -> None:
        set_in_address(name, str(st.session_state[key] or ""))

    st.date_input(label, day, format="YYYY-MM-DD", key=key, on_change=keep)
    return day
