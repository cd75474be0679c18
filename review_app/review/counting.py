"""Whether a verdict counts now, and if not, why. The event says only how things stood when it was given."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from review_app.board.consensus import side_of
from review_app.board.snapshot import Snapshot
from review_app.ledger.history import Judgement
from review_app.wording import count


class State(StrEnum):
    """What has come of a verdict."""

    COUNTS = "counts"
    STALE = "stale"
    REPLACED = "replaced"
    OVERRULED = "overruled"
    """A ruling went against it, or an owner kept the reference that it doubted."""
    SET_ASIDE = "set-aside"
    UNDONE = "undone"
    CASE_GONE = "case-gone"
    """Its run was withdrawn, or its item dropped."""


def states_on(snapshot: Snapshot, cases: Collection[str]) -> dict[Judgement, State]:
    """Return what has come of every verdict and ruling on these cases."""
    history, numbers = snapshot.history, snapshot.board.numbered(cases)

    def state_of(judgement: Judgement) -> State:
        if judgement.id in history.undone:
            return State.OVERRULED if judgement.id in history.kept_against else State.UNDONE
        if (number := numbers.get(judgement.case)) is None:
            return State.CASE_GONE
        if judgement.author in history.set_aside and not judgement.is_ruling:
            return State.SET_ASIDE
        if judgement.basis != snapshot.board.basis_of(number):
            return State.STALE
        said = snapshot.consensus.get(number)
        if said is None or judgement not in (said.ruling, *said.opinions):
            return State.REPLACED
        return (
            State.OVERRULED
            if said.ruling and side_of(judgement.verdict, said.is_penalty) != said.final
            else State.COUNTS
        )

    return {judgement: state_of(judgement) for case in cases for judgement in history.by_case.get(case, ())}


@dataclass(frozen=True)
class ReviewCounts:
    """How many cases are overturned, and how many verdicts are stale. Every page takes them from here."""

    overturned: int = 0
    """On this many of the ranked cases, people decided against the scorer."""
    overturned_blind: int = 0
    stale_verdicts: int = 0
    stale_cases: int = 0
    """This many of the ranked cases have no verdict but stale ones."""

    @property
    def on_stale(self) -> str:
        """The stale verdicts and their cases, as a part of a sentence."""
        waiting = count(self.stale_cases, "case waits", "cases wait")
        return (
            f"{count(self.stale_verdicts, 'verdict is', 'verdicts are')} stale, and {waiting} for a new one"
        )

    @property
    def sentence(self) -> str:
        """All the counts in words."""
        blind = f", {self.overturned_blind:,} of them blind" * bool(self.overturned)
        stale = f" {self.on_stale}." * bool(self.stale_verdicts)
        return f"In all, people have overturned the scorer on {count(self.overturned, 'case')}{blind}.{stale}"


def review_counts(snapshot: Snapshot) -> ReviewCounts:
    """Count the overturned cases and the stale verdicts."""
    board, said = snapshot.board, snapshot.consensus
    overturned = np.flatnonzero(snapshot.overturned & board.ranked).tolist()
    with_stale = [number for number in said if said[number].has_stale]
    return ReviewCounts(
        len(overturned),
        sum(bool(said[number].blind_opinions) for number in overturned),
        [*states_on(snapshot, [*map(board.id_of, with_stale)]).values()].count(State.STALE),
        sum(bool(board.ranked[number]) and not said[number].verdict for number in with_stale),
    )


@dataclass(frozen=True)
class Uncounted:
    """A verdict that does not count, and why."""

    id: str
    reviewer: str
    verdict: str
    state: State


def uncounted(snapshot: Snapshot, cases: Sequence[str]) -> dict[str, list[Uncounted]]:
    """Return by case the verdicts that are in the log and not in the score, less those taken back."""
    found: dict[str, list[Uncounted]] = {}
    for given, state in states_on(snapshot, cases).items():
        if state not in (State.COUNTS, State.UNDONE):
            found.setdefault(given.case, []).append(Uncounted(given.id, given.author, given.verdict, state))
    return found


def effect_on_review(before: Snapshot, after: Snapshot) -> list[str]:
    """Say what an owner's decision does to the verdicts and to the ranking's status."""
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
