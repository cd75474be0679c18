"""The Audit log page, which lists the ledger's events."""

from contextlib import suppress
from datetime import date

import streamlit as st
from pydantic import ValidationError

from review_app.errors import BadInput
from review_app.ledger.events import Verdict
from review_app.reports.audit import AuditFilter
from review_app.review.counting import State
from review_app.web.components import row, show
from review_app.web.visit import Visit, choice_in_address, in_address, tick_in_address
from review_app.wording import count

_SHOWN = 500


def show_page(visit: Visit) -> None:
    """Draw the filters, the latest events that match, and the downloads."""
    show(
        "heading",
        "Audit log",
        "Every verdict and decision, newest first. Each event carries the hash of the one before.",
    )
    with suppress(BadInput):  # The log stays readable while the settings are broken.
        show("hint", visit.desk.review_counts().sentence)
    only = _show_filters(visit)
    given, hint = only.given(), ""
    if events := visit.desk.audit(only, limit=_SHOWN):
        show("events", events)
    else:
        show(
            "empty",
            "No event matches" if given else "Nothing has happened yet",
            "Verdicts appear here as they are given.",
        )
    if len(events) == _SHOWN:
        hint = f"The table has the latest {_SHOWN}; a download has all. "
    elif cases := [event["case"] for event in events if event.get("verdict")]:
        hint = f"{count(cases, 'verdict')} on {count(set(cases), 'case')}. "
    hint += (
        "A filtered log says that it is partial, and cannot be verified."
        if given
        else "The JSONL can be verified offline."
    )
    files = {
        f"Download {name.upper()}": visit.export_address(f"audit.{name}", **given)
        for name in ("csv", "jsonl")
    }
    show("downloads", files, hint)
    if st.button("Verify the runs and the ledger"):
        [result] = visit.desk.verify()
        intact = (
            f"Intact: {count(result.runs, 'run')} and {count(result.events, 'event')}, up to {result.head}"
        )
        show("notice", "\n".join(result.faults) or intact, "good" if result.ok else "bad")


def _show_filters(visit: Visit) -> AuditFilter:
    desk = visit.desk
    people = {person.name for person in desk.people()} | {work.name for work in desk.reviewers().reviewers}
    models = {model for run in desk.runs() for model in run.models}
    with row():
        given = {
            "reviewer": choice_in_address("Who", "reviewer", sorted({*people, desk.author})),
            "model": choice_in_address("Model", "model", sorted(models)),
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
    try:
        day = date.fromisoformat(st.query_params.get(name, ""))
    except ValueError:
        day = None
    return st.date_input(label, day, format="YYYY-MM-DD", **in_address(name))
