"""Draws of what each series would be if people judged every case."""

from functools import cached_property

import numpy as np

from review_app.estimate.cells import form_cells
from review_app.estimate.evidence import Cases, Codes, Floats, Mask, Patterns, Side, Terms
from review_app.estimate.regression import chance, fit, information

_MOST_DRAWS, _FEWEST_DRAWS = 2_000, 200
_CELL_DRAWS = 2_500_000
"""Cells times draws: the budget that keeps a big benchmark's ranking quick."""


class Forecast:
    """Sampled verdicts count as they are. The rest is predicted from them, within what picks allow."""

    def __init__(self, patterns: Patterns, cases: Cases, terms: Terms, seed: int) -> None:
        self._cases, self._series_count, self._seed = cases, terms.count, seed
        earnable = terms.case >= 0
        self._series, self._case, self._share = (
            terms.series[earnable],
            terms.case[earnable],
            terms.share[earnable],
        )
        self._cells = cells = form_cells(patterns, cases)
        self._decided = ~np.isnan(cases.truth)
        self._observed = self._decided & cases.sampled
        self._truth = np.nan_to_num(cases.truth)
        trials, successes = self._by_cell(self._observed), self._by_cell(self._observed * self._truth)
        self._posterior = fit(cells.design, trials, successes, cells.prior_mean, cells.prior_spread)
        self._accepted = chance(cells.design @ self._posterior.mode)

    @property
    def expected(self) -> Floats:
        """For each case, people's verdict or else the chance that they would accept it."""
        return np.where(self._decided, self._truth, self._accepted[self._cells.of_case])

    @cached_property
    def draws(self) -> tuple[Floats, Floats]:
        """Of each series' expected value, and of its actual value. A row a draw, a column a series."""
        cells, rng = self._cells, np.random.default_rng(self._seed)
        count = int(np.clip(_CELL_DRAWS // len(cells), _FEWEST_DRAWS, _MOST_DRAWS))
        accepted = chance(self._posterior.draw(rng, count) @ cells.design.T)
        unseen = self._by_cell(~self._observed).astype(int)
        realised = rng.binomial(unseen, accepted) / np.maximum(unseen, 1)
        shares, squares = self._shares(~self._observed), self._shares(~self._observed, power=2)
        # A series holds only some of a cell's cases, or holds them unequally: that adds variance.
        uneven = (squares - shares**2 / np.maximum(unseen, 1)[:, None]).clip(min=0)
        picked = self._decided & ~self._observed
        least = self._shares(picked & (self._truth == 1))
        most = shares - self._shares(picked & (self._truth == 0))
        known = self._shares(self._observed & (self._truth == 1)).sum(axis=0)
        expected, actual = np.tile(known, (2, len(accepted), 1))
        for side in Side:
            here = cells.side == side
            bounds = least[here].sum(axis=0), most[here].sum(axis=0)
            chances = accepted[:, here]
            noise = np.sqrt((chances * (1 - chances)) @ uneven[here]) * rng.standard_normal(actual.shape)
            expected += (chances @ shares[here]).clip(*bounds)
            actual += (realised[:, here] @ shares[here] + noise).clip(*bounds)
        return expected, actual

    def doubt_after(self, upcoming: Codes, contrasts: Floats) -> Floats:
        """The standard deviation that each contrast of series should have once `upcoming` are judged."""
        cells, accepted = self._cells, self._accepted
        coming = np.zeros(len(self._decided), bool)
        coming[upcoming] = True
        left = ~self._decided & ~coming
        precision = self._posterior.precision + information(
            cells.design, self._by_cell(coming & ~self._decided), accepted
        )
        spread = accepted * (1 - accepted)
        slopes = cells.design.T @ (spread[:, None] * (self._shares(left) @ contrasts.T))
        variance = (slopes * np.linalg.solve(precision, slopes)).sum(axis=0)
        for row, contrast in enumerate(contrasts):
            # A case that both series share moves them together, and drops out here.
            terms = np.flatnonzero(contrast[self._series])
            net = np.bincount(
                self._case[terms], self._share[terms] * contrast[self._series[terms]], len(left)
            )
            variance[row] += (net**2 * left) @ spread[cells.of_case]
        return np.asarray(np.sqrt(variance))

    def _by_cell(self, weights: Mask | Floats) -> Floats:
        return np.asarray(np.bincount(self._cells.of_case, weights, len(self._cells)), float)

    def _shares(self, chosen: Mask, power: int = 1) -> Floats:
        """The chosen cases' shares, added up: a row a cell, a column a series."""
        terms = np.flatnonzero(chosen[self._case])
        slots = self._cells.of_case[self._case[terms]] * self._series_count + self._series[terms]
        sums = np.bincount(slots, self._share[terms] ** power, len(self._cells) * self._series_count)
        return np.asarray(sums, float).reshape(len(self._cells), self._series_count)
