"""A reviewer's own verdicts."""

from dataclasses import dataclass

from review_app.board.snapshot import Snapshot
from review_app.ledger.history import History, Judgement
from review_app.review.counting import State, states_on


@dataclass(frozen=True)
class PastVerdict:
    """A reviewer's own verdict, with nothing that would unblind them."""

    id: str
    time: str
    case: str
    item: str | None
    question: str | None
    answer: str | None
    verdict: str
    note: str
    stale: bool
    field: str | None
    state: State
    """It is never `overruled`, which would tell the reviewer what a colleague thinks."""


def past_verdicts(snapshot: Snapshot, reviewer: str, limit: int, offset: int) -> list[PastVerdict]:
    """Return the reviewer's last verdict on each case, newest first."""
    newest = {judgement.case: judgement for judgement in latest_verdicts(snapshot.history, reviewer)}
    shown = sorted(newest.values(), reverse=True)[offset : offset + limit]
    states = states_on(snapshot, [judgement.case for judgement in shown])
    return [
        PastVerdict(
            id=given.id,
            time=event["time"],
            case=given.case,
            item=event.get("item"),
            question=event.get("question"),
            answer=event.get("answer") or event.get("reply"),
            verdict=given.verdict,
            note=event.get("note") or "",
            stale=states[given] in (State.STALE, State.CASE_GONE),
            field=event.get("field"),
            state=State.COUNTS if states[given] is State.OVERRULED else states[given],
        )
        for given, event in zip(shown, snapshot.history.chain.events_at([j.seq for j in shown]), strict=True)
    ]


def latest_verdicts(history: History, reviewer: str) -> list[Judgement]:
    """Return the reviewer's last verdict on each case and basis, oldest first."""
    given = (j for j in history.by_author.get(reviewer, ()) if not j.is_ruling and j.id not in history.undone)
    return sorted({(judgement.case, judgement.basis): judgement for judgement in given}.values())
