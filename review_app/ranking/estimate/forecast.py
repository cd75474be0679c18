"""What each series would be if people judged every case: the sum of the sides."""

from functools import cached_property

import numpy as np

from review_app.ranking.estimate.evidence import Cases, CaseShares, Codes, Floats, Patterns, Side
from review_app.ranking.estimate.side import SideForecast

_MOST_DRAWS, _FEWEST_DRAWS = 2_000, 400
_CELL_DRAWS = 1_200_000
"""Cells times draws: the budget that keeps a big benchmark's ranking quick."""


class Forecast:
    def __init__(self, patterns: Patterns, cases: Cases, shares: CaseShares, seed: int) -> None:
        self._truth, self._seed, self._series_count = cases.truth, seed, shares.rows.shape[1]
        # A whole reply that is read for style moves no score, and says nothing of the cases that do.
        counts = np.count_nonzero(shares.rows, axis=1).astype(bool)[shares.of_case]
        side_of_case = np.where(cases.disputed, Side.DISPUTED, patterns.side[cases.pattern])
        self._sides = [
            SideForecast(side, members, patterns, cases, shares)
            for side in Side
            if len(members := np.flatnonzero(counts & (side_of_case == side)))
        ]

    @cached_property
    def mean(self) -> Floats:
        """Of each series."""
        return sum((side.mean for side in self._sides), np.zeros(self._series_count))

    @cached_property
    def draws(self) -> Floats:
        """A row a draw, a column a series."""
        rng, cells = np.random.default_rng(self._seed), sum(len(side.cells) for side in self._sides)
        count = int(np.clip(_CELL_DRAWS // max(cells, 1), _FEWEST_DRAWS, _MOST_DRAWS)) // 2 * 2
        return sum((side.draw(rng, count) for side in self._sides), np.zeros((count, self._series_count)))

    def expected_verdicts(self) -> Floats:
        """For each case, people's verdict as 1 or 0, or else the chance that they accept it."""
        chances = np.zeros(len(self._truth))
        for side in self._sides:
            chances[side.members] = side.chances[side.cells.of_case]
        return np.where(np.isnan(self._truth), chances, self._truth)

    def plausible_verdicts(self) -> Floats:
        """The same, with a verdict drawn in place of each chance."""
        drawn = np.random.default_rng(self._seed).random(len(self._truth)) < self.expected_verdicts()
        return drawn.astype(float)

    def doubt_after(self, upcoming: Codes, contrasts: Floats) -> Floats:
        """The standard deviation that each contrast of series should have once `upcoming` are judged."""
        coming = np.zeros(len(self._truth), bool)
        coming[upcoming] = True
        return np.sqrt(sum(side.variance_after(coming[side.members], contrasts) for side in self._sides))
