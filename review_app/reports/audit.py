"""People read the audit log through filters, as rows that each make sense on their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice, starmap
from typing import Any, NamedTuple

from pydantic import BaseModel

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput
from review_app.formats import FORMAT_VERSION
from review_app.ledger import payloads
from review_app.ledger.events import Event, Verdict
from review_app.names import name_key
from review_app.review.counting import State, states_on
from review_app.rows import Row
from review_app.wording import reference_text

AUDIT_COLUMNS = (
    *("seq", "time", "kind", "author", "item", "field", "question", "answer", "reference", "models"),
    *("machine", "rule", "reason", "verdict", "overturned", "stale", "note", "what", "reviewer", "reply"),
    *("case", "basis", "id", "hash", "format", "state", "together"),
)
_EVENTS_A_BATCH = 2_000


class VerdictStatus(NamedTuple):
    """What has become of a verdict since it was recorded."""

    state: State | None = None
    overturned: bool = False
    """The verdict counts, and people's decision on its case goes against the scorer's."""
    models: tuple[str, ...] = ()


class AuditFilter(BaseModel, extra="forbid", frozen=True):
    """A selection of events, for which every condition that is set must hold. Dates are UTC and inclusive."""

    reviewer: str | None = None
    model: str | None = None
    verdict: Verdict | None = None
    since: date | None = None
    until: date | None = None
    overturned: bool = False
    state: State | None = None

    def given(self) -> dict[str, Any]:
        """Return the conditions that are set."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def apply(self, live: LiveBenchmark, events: Iterable[Event]) -> Iterator[tuple[Event, VerdictStatus]]:
        """Yield the events that match, each with what has become of its verdict."""
        first, last = str(self.since or date.min), str(self.until or date.max)
        as_recorded = (
            event
            for event in events
            if self.reviewer in (None, event["author"])
            and self.verdict in (None, event.get("verdict"))
            and first <= event["time"][:10] <= last
        )
        while batch := list(islice(as_recorded, _EVENTS_A_BATCH)):
            try:
                present = _verdicts_now(live, batch)
            except BadInput:
                # The log stays readable while the settings are broken, with no claim about what counts.
                if self.overturned or self.state:
                    raise
                present = {}
            for event in batch:
                now = present.get(event["seq"], VerdictStatus())
                if (
                    (
                        self.model is None
                        or name_key(self.model) in map(name_key, (*event.get("models", ()), *now.models))
                    )
                    and self.state in (None, now.state)
                    and (now.overturned or not self.overturned)
                ):
                    yield event, now


def _verdicts_now(live: LiveBenchmark, events: list[Event]) -> dict[int, VerdictStatus]:
    """Return the status of every verdict on these events' cases, by its sequence number."""
    if not (cases := list({event["case"] for event in events if "verdict" in event})):
        return {}
    snapshot = live.snapshot()
    numbers, ranked = snapshot.board.numbered(cases), snapshot.overturned & snapshot.board.ranked
    models = {
        row["case_no"]: row["models"] for row in snapshot.rows("audit.models", numbers=[*numbers.values()])
    }
    return {
        given.seq: VerdictStatus(
            state,
            state is State.COUNTS and bool(ranked[numbers[given.case]]),
            tuple(models.get(numbers.get(given.case), ())),
        )
        for given, state in states_on(snapshot, cases).items()
    }


def latest_events(live: LiveBenchmark, only: AuditFilter) -> Iterator[Row]:
    """Return the matching events as readable rows, newest first."""
    live.notice_changes()
    return starmap(readable, only.apply(live, live.chain.events_backwards()))


def readable(event: Event, now: VerdictStatus) -> Row:
    """Return the event as a row of the CSV export and of the audit page."""
    row = {column: event.get(column) for column in AUDIT_COLUMNS} | {"format": FORMAT_VERSION}
    row["reference"] = reference_text(event["reference"]) if "reference" in event else None
    if now.state:
        row |= {"state": str(now.state), "stale": now.state is State.STALE, "overturned": now.overturned}
        row["models"] = sorted({*event.get("models", ()), *now.models})
    elif event["kind"] == payloads.ItemEdited.kind:
        row["what"] = _edit_in_words(event["was"], event["now"])
    elif template := payloads.SENTENCES.get(event["kind"]):
        row["what"] = template.format_map(
            defaultdict(lambda: "?", event, was=reference_text(event.get("was")))
        )
    return row


def _edit_in_words(was: Row | None, now: Row | None) -> str:
    if was is None or now is None:
        return "Took the item out of items.jsonl" if now is None else "Put the item back in items.jsonl"
    sides = {
        name: [repr(side[name]) if name in side else "none" for side in (was, now)] for name in was | now
    }
    return "Edited the item: " + "; ".join(
        f"{name} {old} → {new}" for name, (old, new) in sides.items() if old != new
    )
