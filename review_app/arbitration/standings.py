"""The standing of every case on a board, kept current as events arrive."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from review_app.arbitration.standing import UNDECIDED, Standing, standing_of
from review_app.ledger.history import History
from review_app.sorting.board import Board


class Standings:
    def __init__(self, board: Board, history: History) -> None:
        self.board = board
        self._history = history
        self._seen = 0
        self.of: dict[int, Standing] = {}
        """By case number."""
        self.wanted: NDArray[np.int32] = np.where(board.queued, board.reviewers_needed, 0)
        """How many more reviewers each case needs."""
        self.undecided = np.zeros(len(board), bool)
        self._judged_by: defaultdict[str, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(board), bool))

    def catch_up(self) -> None:
        touched = list(set(self._history.touched[self._seen :]))
        self._seen = len(self._history.touched)
        for case, number in zip(touched, self.board.numbers_of(touched), strict=True):
            if number >= 0:
                self._update(number, standing_of(self._history, case, self.board.basis_of(number)))

    def open_cases(self, reviewer: str | None = None) -> NDArray[np.intp]:
        """The cases that want a verdict, in serving order, less those that `reviewer` has judged."""
        wanted = self.wanted > 0
        if reviewer is not None and reviewer in self._judged_by:
            wanted &= ~self._judged_by[reviewer]
        return self.board.serving_order[wanted[self.board.serving_order]]

    def open_count(self) -> int:
        return int(np.count_nonzero(self.wanted))

    def awaiting_ruling(self) -> int:
        return int(np.count_nonzero(self.undecided & (self.wanted == 0)))

    def count_judged_by(self, reviewer: str) -> int:
        return int(np.count_nonzero(self._judged_by[reviewer])) if reviewer in self._judged_by else 0

    def _update(self, number: int, standing: Standing | None) -> None:
        if before := self.of.pop(number, None):
            for opinion in before.opinions:
                self._judged_by[opinion.author][number] = False
        queued = self.board.queued[number] or (standing is not None and standing.has_stale)
        wanted = int(self.board.reviewers_needed[number]) if queued else 0
        if standing:
            self.of[number] = standing
            wanted = 0 if standing.ruling else max(0, wanted - len(standing.opinions))
            for opinion in standing.opinions:
                self._judged_by[opinion.author][number] = True
        self.wanted[number] = wanted
        self.undecided[number] = standing is not None and standing.final == UNDECIDED
