"""Whether a verdict counts now, and if not, why. The event says only how things stood when it was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from review_app.board.board import Board
from review_app.ledger.history import History, Judgement
from review_app.review.consensus import SIDE, consensus_on
from review_app.review.live import Live
from review_app.review.snapshot import Snapshot
from review_app.wording import count


class State(StrEnum):
    COUNTS = "counts"
    STALE = "stale"
    REPLACED = "replaced"
    OVERRULED = "overruled"
    """By a ruling, or by an owner who kept the key that it doubted."""
    SET_ASIDE = "set-aside"
    UNDONE = "undone"
    CASE_GONE = "case-gone"
    """Its run was withdrawn, or its item dropped."""


def state_of(judgement: Judgement, history: History, board: Board, number: int) -> State:
    """`number` is its case's on the board, or -1."""
    if judgement.id in history.undone:
        return State.OVERRULED if judgement.id in history.kept_against else State.UNDONE
    if number < 0:
        return State.CASE_GONE
    if judgement.basis != board.basis_of(number):
        return State.STALE
    if judgement.author in history.set_aside and not judgement.is_ruling:
        return State.SET_ASIDE
    said = consensus_on(history, judgement.case, judgement.basis)
    if said is None or judgement not in (said.ruling, *said.opinions):
        return State.REPLACED
    return State.OVERRULED if said.ruling and SIDE[judgement.verdict] != said.final else State.COUNTS


@dataclass(frozen=True)
class Uncounted:
    id: str
    reviewer: str
    verdict: str
    state: State


def uncounted(live: Live, cases: Sequence[str]) -> dict[str, list[Uncounted]]:
    """By case, the verdicts that stand in the log and not in the score, less those taken back."""
    found: dict[str, list[Uncounted]] = {}
    with live.current(tolerant=True):
        for case, number in zip(cases, live.board.numbers_of(cases), strict=True):
            for judgement in live.history.by_case.get(case, ()):
                state = state_of(judgement, live.history, live.board, number)
                if state not in (State.COUNTS, State.UNDONE):
                    lapsed = Uncounted(judgement.id, judgement.author, judgement.verdict, state)
                    found.setdefault(case, []).append(lapsed)
    return found


def effect_on_review(before: Snapshot, after: Snapshot) -> list[str]:
    """In sentences, what an owner's decision does to the verdicts and to the ranking's status."""
    sentences = []
    if lost := len(_standing(before) - _standing(after)):
        sentences.append(f"{count(lost, 'verdict stops', 'verdicts stop')} counting.")
    if (more := after.unfinished - before.unfinished) > 0:
        status = "stays" if before.unfinished else "becomes"
        sentences.append(f"The ranking {status} provisional, with {count(more, 'more case')} to review.")
    elif more:
        status = "stays provisional" if after.unfinished else "becomes final"
        sentences.append(f"The ranking {status}, with {count(-more, 'case')} fewer to review.")
    return sentences


def _standing(snapshot: Snapshot) -> set[int]:
    return {j.seq for said in snapshot.consensus.values() for j in (said.ruling, *said.opinions) if j}
