"""The consensus of every case on a board, kept current as events arrive."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.engine import table_of
from review_app.bulk import collector_paused
from review_app.ledger.access import Access
from review_app.ledger.history import History
from review_app.review.consensus import OPPOSITE, UNDECIDED, Consensus, consensus_on
from review_app.review.widening import Widener, Widening

_STATE = pa.schema(
    {"verdict": pa.string(), "final": pa.string(), "overturns": pa.string()}
    | {"flagged": pa.bool_(), "has_stale": pa.bool_(), "in_order": pa.bool_(), "blind": pa.bool_()}
)
_FIRST_STRETCH = 4_096


class Tally:
    def __init__(self, board: Board, history: History) -> None:
        self.board = board
        self._history = history
        self._seen = 0
        self.of: dict[int, Consensus] = {}
        """By case number."""
        self.wanted: NDArray[np.int32] = np.where(board.queued, board.reviewers_needed, 0)
        """How many more reviewers each case needs."""
        self.planned = board.queued.copy()
        """The open cases that would be open whatever anyone had said. Reviewers' counters show only these."""
        self.undecided = np.zeros(len(board), bool)
        self.widenings: list[Widening] = []
        self.widened = np.zeros(len(board), bool)
        self.second_look = np.zeros(len(board), bool)
        """Controls that one reviewer alone has overturned. They are wanted where there is a colleague."""
        self._has_colleague = False
        self._overturned, self._widener = np.zeros(len(board), bool), Widener(board)
        self._judged_by: defaultdict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(board), bool))
        # The few distinct states are numbered, so that `table` need not visit every consensus.
        self._states: dict[tuple[object, ...], int] = {}
        self._state_of = np.full(len(board), -1, np.int16)

    @collector_paused()
    def catch_up(self) -> None:
        touched = list(set(self._history.touched[self._seen :]))
        self._seen = len(self._history.touched)
        numbers = {n: case for case, n in zip(touched, self.board.numbers_of(touched), strict=True) if n >= 0}
        if not numbers:
            return
        was_overturned = self._overturned[list(numbers)]
        for number, case in numbers.items():
            self._update(number, consensus_on(self._history, case, self.board.basis_of(number)))
        affected = list(numbers)
        if (was_overturned != self._overturned[affected]).any():
            affected += self._widen()
        if self.second_look.any() and self._has_colleague != (found := self._finds_colleague()):
            self._has_colleague = found
            affected += np.flatnonzero(self.second_look).tolist()
        for number in affected:
            self.planned[number], self.wanted[number] = self._wanted(number)

    def open_cases(self, reviewer: str | None = None) -> NDArray[np.intp]:
        """The cases that want a verdict, in serving order, less those that `reviewer` has judged."""
        return self.board.serving_order[self._is_open(reviewer)[self.board.serving_order]]

    def next_cases(self, reviewer: str, count: int) -> list[int]:
        """Return the first few open cases. Those that verdicts brought into the queue come after the rest."""
        is_open, order = self._is_open(reviewer), self.board.serving_order
        found: list[int] = []
        for among in (is_open & self.planned, is_open & ~self.planned):
            start, end = 0, _FIRST_STRETCH
            while len(found) < count and start < len(order):
                stretch = order[start:end]
                found += stretch[among[stretch]][: count - len(found)].tolist()
                start, end = end, 2 * end
        return found

    def planned_count(self, reviewer: str | None = None) -> int:
        return int(np.count_nonzero(self._is_open(reviewer) & self.planned))

    def awaiting_ruling(self) -> int:
        return int(np.count_nonzero(self.undecided & (self.wanted == 0)))

    def has_judged(self, reviewer: str, number: int) -> bool:
        return number in self.of and self.of[number].has_verdict_of(reviewer)

    def count_judged_by(self, reviewer: str) -> int:
        return int(np.count_nonzero(self._judged_by[reviewer])) if reviewer in self._judged_by else 0

    def table(self) -> pa.Table:
        """A row for each case that has a consensus."""
        numbers = np.flatnonzero(self._state_of >= 0).astype(np.int32)
        states = table_of(list(self._states), _STATE).take(self._state_of[numbers])
        return states.add_column(0, "case_no", pa.array(numbers))

    def _is_open(self, reviewer: str | None) -> NDArray[np.bool_]:
        wanted = self.wanted > 0
        if reviewer is not None and reviewer in self._judged_by:
            wanted &= ~self._judged_by[reviewer]
        return wanted

    def _update(self, number: int, consensus: Consensus | None) -> None:
        if before := self.of.pop(number, None):
            for opinion in before.opinions:
                self._judged_by[opinion.author][number] = False
        self._state_of[number] = -1
        final = consensus and consensus.final
        opposite = OPPOSITE.get(final or UNDECIDED)
        self.undecided[number] = self.board.ranked[number] and final == UNDECIDED
        self._overturned[number] = opposite is not None and self.board.sorted_as[opposite][number]
        self.second_look[number] = False
        if consensus:
            blind = bool(consensus.blind_opinions)
            state = (
                consensus.verdict,
                final,
                opposite,
                consensus.flagged,
                consensus.has_stale,
                consensus.in_order,
                blind,
            )
            self._state_of[number] = self._states.setdefault(state, len(self._states))
            self.of[number] = consensus
            alone = blind and len(consensus.opinions) == 1 and not consensus.ruling
            self.second_look[number] = alone and self._overturned[number] and self.board.is_control[number]
            for opinion in consensus.opinions:
                self._judged_by[opinion.author][number] = True

    def _wanted(self, number: int) -> tuple[bool, int]:
        """Return whether the case is open as planned, and how many more reviewers it needs in all."""
        board, consensus = self.board, self.of.get(number)
        if consensus and consensus.ruling:
            return False, 0
        given = len(consensus.opinions) if consensus else 0
        planned = board.queued[number] or (consensus and consensus.has_stale and board.ranked[number])
        needed = int(board.reviewers_needed[number]) if planned or self.widened[number] else 0
        second_look = 2 if self.second_look[number] and self._has_colleague else 0
        return bool(planned) and needed > given, max(0, needed - given, second_look - given)

    def _widen(self) -> list[int]:
        """Returns the cases that have entered or left the queue."""
        before, self.widened = self.widened, np.zeros(len(self.board), bool)
        self.widenings = self._widener.widenings(self._overturned)
        for widening in self.widenings:
            self.widened[widening.cases] = True
        return list(np.flatnonzero(before != self.widened).tolist())

    def _finds_colleague(self) -> bool:
        judging = {name for name, judged in self._judged_by.items() if judged.any()}
        if len(judging) > 1:
            return True
        invited = {
            person.name for person in Access(self._history.chain.database).people() if not person.revoked
        }
        return len((judging | invited) - self._history.set_aside.keys()) > 1
