"""A reviewer's own verdicts."""

from dataclasses import dataclass

from review_app.ledger.history import History, Judgement
from review_app.review.live import Live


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
    field: str | None = None


def past_verdicts(live: Live, reviewer: str, limit: int, offset: int) -> list[PastVerdict]:
    """Newest first, one a case."""
    with live.current(tolerant=True):
        board = live.board
        newest = {judgement.case: judgement for judgement in latest_verdicts(live.history, reviewer)}
    shown = sorted(newest.values(), reverse=True)[offset : offset + limit]
    numbers = board.numbers_of([judgement.case for judgement in shown])
    events = live.chain.events_at([judgement.seq for judgement in shown])
    return [
        PastVerdict(
            id=event["id"],
            time=event["time"],
            case=event["case"],
            item=event.get("item"),
            field=event.get("field"),
            question=event.get("question"),
            verdict=event["verdict"],
            answer=event.get("answer") or event.get("reply"),
            note=event.get("note") or "",
            stale=number < 0 or board.basis_of(number) != judgement.basis,
        )
        for judgement, event, number in zip(shown, events, numbers, strict=True)
    ]


def latest_verdicts(history: History, reviewer: str) -> list[Judgement]:
    """Their last verdict on each case and basis, oldest first."""
    given = (j for j in history.by_author.get(reviewer, ()) if not j.is_ruling and j.id not in history.undone)
    return sorted({(judgement.case, judgement.basis): judgement for judgement in given}.values())
