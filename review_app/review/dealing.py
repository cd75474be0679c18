"""Sharing the queue: who gets which cases next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from review_app.ledger.reservations import HOLD_SECONDS, Reservations, reserving
from review_app.review.live import Live
from review_app.review.sheets import MOST_ROWS, whole_sheets
from review_app.review.snapshot import Snapshot
from review_app.review.tally import Tally
from review_app.review.versions import open_between

HAND_SIZE = 8
_MOST_LISTED = 2_000


class DealRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    size: int = Field(default=HAND_SIZE, ge=0, le=50, description="0 gives back everything held.")
    holding: list[str] = Field(default=[], max_length=_MOST_LISTED, description="Dealt and not yet judged.")
    unsaved: list[str] = Field(default=[], max_length=_MOST_LISTED, description="Judged, and on their way.")
    skip: list[str] = Field(default=[], max_length=_MOST_LISTED)
    unskip: list[str] = Field(default=[], max_length=_MOST_LISTED)
    unskip_all: bool = False
    sheets: bool = Field(default=False, description="Whole sheets, each in the order of its rows.")
    between: tuple[str, str] | None = Field(
        default=None, description="In place of the queue, the cases on which these two could differ."
    )
    tab: str = Field(default="", pattern=r"^\w{0,32}$", description="Each tab holds and gives back its own.")
    idle_seconds: float = Field(default=0, ge=0, description="The holds lapse that much sooner.")


@dataclass(frozen=True)
class Counts:
    """What a reviewer may know of the queue. The first five do not overlap.

    Cases that a verdict brought into the queue are left out, since a count that rose would tell the reviewer
    that they had overturned the scorer.
    """

    for_you: int
    reserved_by_others: int
    skipped_by_you: int
    awaiting_others: int
    """You have judged them, and they need a further opinion."""
    awaiting_ruling: int
    judged_by_you: int
    set_aside: bool
    """An owner has set your verdicts aside, so you are dealt nothing."""
    further: bool = False
    """Your counted cases are done, and there are more. `for_you` is then 1, however many."""


@dataclass(frozen=True)
class Hand:
    cases: list[str]
    """Reserved for the reviewer: those still worth holding, then new ones in serving order."""
    bases: list[str]
    counts: Counts


class _Differences:
    """The cases between two models, as a queue in which each wants one verdict."""

    def __init__(self, live: Live, a: str, b: str) -> None:
        self._open = open_between(
            Snapshot.of(live.grid, live.history, live.tally, live.history.decisions), a, b
        )
        self.wanted = np.zeros(len(live.board), np.int32)
        self.wanted[self._open] = 1
        self.planned = self.wanted > 0

    def planned_count(self, _reviewer: str | None = None) -> int:
        return len(self._open)

    def next_cases(self, _reviewer: str, count: int) -> list[int]:
        return list(self._open[:count].tolist())


def deal(live: Live, reviewer: str, request: DealRequest) -> Hand:
    with (
        live.current(),
        reserving(live.chain.database, live.paths.name, reviewer, request.tab) as reservations,
    ):
        # Another desk may have stored a verdict and let go of its case a moment ago.
        live.history.catch_up()
        tally, board = live.tally, live.board
        tally.catch_up()
        reservations.skip(_on_board(tally, request.skip).values())
        reservations.unskip(reservations.skipped if request.unskip_all else request.unskip)
        queue = _Differences(live, *request.between) if request.between else tally
        open_to_me = queue.planned_count(reviewer)

        def is_mine(number: int) -> bool:
            return bool(queue.wanted[number]) and not tally.has_judged(reviewer, number)

        unsaved = {n: case for n, case in _on_board(tally, request.unsaved).items() if is_mine(n)}
        skipped = set(filter(is_mine, _on_board(tally, list(reservations.skipped)))) - unsaved.keys()
        taken = (
            set(filter(is_mine, _fully_reserved(tally, queue.wanted, reservations)))
            - skipped
            - unsaved.keys()
        )
        passed_over = skipped | taken | unsaved.keys()
        set_aside = reviewer in live.history.set_aside
        size = 0 if set_aside else request.size
        held = filter(is_mine, _on_board(tally, request.holding))
        in_sheets = request.sheets and size > 0
        following = queue.next_cases(reviewer, (MOST_ROWS if in_sheets else max(size, 1)) + len(passed_over))
        offered = [number for number in dict.fromkeys([*held, *following]) if number not in passed_over]
        hand = whole_sheets(board, live.grid, offered, size) if in_sheets else offered[:size]
        reservations.hold_only(
            [*map(board.id_of, hand), *unsaved.values()], HOLD_SECONDS - request.idle_seconds
        )
        for_you = open_to_me - int(queue.planned[list(passed_over)].sum())
        counts = Counts(
            for_you=for_you or int(bool(offered)),
            further=bool(offered) and not for_you,
            reserved_by_others=int(queue.planned[list(taken)].sum()),
            skipped_by_you=len(skipped),
            awaiting_others=queue.planned_count() - open_to_me,
            awaiting_ruling=tally.awaiting_ruling(),
            judged_by_you=tally.count_judged_by(reviewer) + len(unsaved),
            set_aside=set_aside,
        )
        return Hand(list(map(board.id_of, hand)), list(map(board.basis_of, hand)), counts)


def _on_board(tally: Tally, cases: Sequence[str]) -> dict[int, str]:
    numbers = tally.board.numbers_of(cases)
    return {number: case for number, case in zip(numbers, cases, strict=True) if number >= 0}


def _fully_reserved(tally: Tally, wanted: NDArray[np.int32], reservations: Reservations) -> list[int]:
    """The cases for which others already hold every opinion that is wanted."""
    held = reservations.held_by_others
    names = (name for name, cases in held.items() for _ in cases)
    numbers = tally.board.numbers_of([case for cases in held.values() for case in cases])
    holders = Counter(
        n for name, n in zip(names, numbers, strict=True) if n >= 0 and not tally.has_judged(name, n)
    )
    return [number for number, holding in holders.items() if holding >= wanted[number]]
