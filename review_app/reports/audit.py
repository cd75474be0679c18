"""The audit log for people: filters, and rows that read on their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from pydantic import BaseModel, ConfigDict

from review_app.formats import FORMAT_VERSION
from review_app.ledger import payloads
from review_app.ledger.events import Event, Verdict
from review_app.reports.rows import NOT_STATED
from review_app.review.consensus import SIDE, overturns
from review_app.review.live import Live

AUDIT_COLUMNS = (
    *("seq", "time", "kind", "author", "item", "field", "question", "answer", "reference", "models"),
    *("machine", "rule", "reason", "verdict", "overturned", "stale", "note", "what", "reviewer", "reply"),
    *("case", "basis", "id", "hash", "format"),
)

_WHAT = {
    payloads.VerdictUndone.kind: "Took back the verdict {undoes}",
    payloads.SeedSet.kind: "The control seed is {seed}",
    payloads.RunAdded.kind: "Added the run {run}",
    payloads.RunWithdrawn.kind: "Withdrew the run {run}",
    payloads.RunReinstated.kind: "Reinstated the run {run}",
    payloads.KeyKept.kind: "Kept the key",
    payloads.KeyAmended.kind: "Amended the key, which was {was}",
    payloads.ItemDropped.kind: "Dropped the item",
    payloads.ItemReinstated.kind: "Reinstated the item",
    payloads.RuleQueued.kind: "Queued all that the rule {rule} decided",
    payloads.ReviewerSetAside.kind: "Set aside the verdicts of {subject}",
    payloads.ReviewerReinstated.kind: "Reinstated the verdicts of {subject}",
    payloads.Published.kind: "Published the {status} ranking {publication}",
}


class AuditFilter(BaseModel):
    """Every condition that is set must hold. Dates are in UTC, and inclusive."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    reviewer: str | None = None
    model: str | None = None
    verdict: Verdict | None = None
    since: date | None = None
    until: date | None = None
    overturned: bool = False

    def given(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def apply(self, events: Iterable[Event]) -> Iterator[Event]:
        first, last = str(self.since or date.min), str(self.until or date.max)
        return (
            event
            for event in events
            if self.reviewer in (None, event["author"])
            and self.verdict in (None, event.get("verdict"))
            and (self.model is None or self.model in event.get("models", ()))
            and first <= event["time"][:10] <= last
            and (not self.overturned or overturns_machine(event))
        )


def latest_events(live: Live, only: AuditFilter) -> Iterator[dict[str, Any]]:
    live.note_setup()
    return map(readable, only.apply(live.chain.events_backwards()))


def overturns_machine(event: Event) -> bool:
    return overturns(event.get("machine"), SIDE.get(event.get("verdict", "")))


def readable(event: Event) -> dict[str, Any]:
    """The event as a row of the CSV export and of the audit page."""
    row = {column: event.get(column) for column in AUDIT_COLUMNS} | {"format": FORMAT_VERSION}
    row["reference"] = reference_text(event["reference"]) if "reference" in event else None
    if "verdict" in event:
        row["overturned"] = overturns_machine(event)
    elif template := _WHAT.get(event["kind"]):
        row["what"] = template.format_map(
            defaultdict(lambda: "?", event, was=reference_text(event.get("was")))
        )
    return row


def reference_text(accepted: list[str] | None) -> str:
    return NOT_STATED if accepted is None else " | ".join(accepted) or "(no key)"
