"""Sharing the queue: who gets which cases next."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot
from review_app.ledger.reservations import HOLD_SECONDS, Reservations
from review_app.review.sheets import MOST_ROWS, whole_sheets
from review_app.review.versions import open_between

HAND_SIZE = 8
_MOST_LISTED = 2_000


class DealRequest(BaseModel, extra="forbid", frozen=True):
    """What a reviewer's page asks for, and what it tells of the cases that it has."""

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
    """The cases that are reserved for a reviewer, each with its basis."""

    cases: list[str]
    """Those still worth holding come first, and then new ones in serving order."""
    bases: list[str]
    counts: Counts


def deal(live: LiveBenchmark, reviewer: str, request: DealRequest) -> Hand:
    """Reserve the next few cases for a reviewer, and give back those that they no longer hold."""
    with live.lock:
        live.snapshot()
        with live.chain.database.writing() as connection:
            reservations = Reservations(connection, live.paths.name, reviewer, request.tab)
            # Another desk may have stored a verdict and let go of its case a moment ago.
            return _deal(live.with_new_verdicts(), reservations, reviewer, request)


def _deal(snapshot: Snapshot, reservations: Reservations, reviewer: str, request: DealRequest) -> Hand:
    board, wanted, planned = snapshot.board, snapshot.wanted, snapshot.planned
    queue = snapshot.open_cases
    if request.between:
        queue = open_between(snapshot, *request.between)
        planned = snapshot.mask(queue)
        wanted = planned.astype(np.int32)
    mine = (wanted > 0) & snapshot.unjudged_by(reviewer)
    reservations.skip(board.numbered(request.skip))
    reservations.unskip(reservations.skipped if request.unskip_all else request.unskip)

    def own(cases: Iterable[str]) -> list[int]:
        return [number for number in board.numbered(cases).values() if mine[number]]

    holders = Counter(
        number
        for name, cases in reservations.held_by_others.items()
        for number in own(cases)
        if number not in snapshot.judged_by.get(name, ())
    )
    unsaved = set(own(request.unsaved))
    skipped = set(own(reservations.skipped)) - unsaved
    taken = {number for number, holding in holders.items() if holding >= wanted[number]} - skipped - unsaved
    free = mine & ~snapshot.mask(skipped | taken | unsaved)
    # Cases that verdicts brought into the queue come last.
    following = (
        n for among in (planned, ~planned) for n in queue[(free & among)[queue]][:MOST_ROWS].tolist()
    )
    offered = [number for number in dict.fromkeys([*own(request.holding), *following]) if free[number]]
    set_aside = reviewer in snapshot.history.set_aside
    size = 0 if set_aside else request.size
    hand = whole_sheets(board, snapshot.grid, offered, size) if request.sheets and size else offered[:size]
    reservations.hold_only([*map(board.id_of, [*hand, *unsaved])], HOLD_SECONDS - request.idle_seconds)
    for_you = int(np.count_nonzero(free & planned))
    counts = Counts(
        for_you=for_you or int(bool(offered)),
        further=bool(offered) and not for_you,
        reserved_by_others=int(planned[list(taken)].sum()),
        skipped_by_you=len(skipped),
        awaiting_others=int(np.count_nonzero(planned & ~mine)),
        awaiting_ruling=snapshot.awaiting_ruling,
        judged_by_you=len(snapshot.judged_by.get(reviewer, ())) + len(unsaved),
        set_aside=set_aside,
    )
    return Hand(list(map(board.id_of, hand)), list(map(board.basis_of, hand)), counts)
