"""One side's part of every series. Sides are fitted apart, so doubt about one never hides in another."""

from dataclasses import dataclass

import numpy as np

from review_app.ranking.estimate.blind_spots import BlindSpots
from review_app.ranking.estimate.cells import form_cells
from review_app.ranking.estimate.evidence import Cases, CaseShares, Codes, Floats, Mask, Patterns, Side
from review_app.ranking.estimate.item_effect import likeness_within_items, verdict_weights
from review_app.ranking.estimate.regression import chance, fit, information

_DRAWS_AT_ONCE = 100
_FEWEST_ADVISED = 5
"""Sampled verdicts to hold an adviser against. With fewer it is not heard, so that it cannot break a tie."""
# No finite log odds say that the scorer is never wrong, yet no number of agreeing verdicts rules it out.
_FLAWLESS_SHARE = 0.03


@dataclass(frozen=True)
class _Groups:
    """Some of the cases, counted by cell and shares, in the order of the cells."""

    cell: Codes
    shares: Floats
    size: Codes

    def totals(self, cell_count: int) -> Floats:
        """A row a cell, a column a series."""
        totals = np.zeros((cell_count, self.shares.shape[1]))
        starts = np.flatnonzero(np.diff(self.cell, prepend=-1))
        totals[self.cell[starts]] = np.add.reduceat(self.shares * self.size[:, None], starts)
        return totals


class SideForecast:
    """Sampled verdicts count as they are. The rest is predicted from them, within what picks allow."""

    def __init__(
        self, side: Side, members: Codes, patterns: Patterns, cases: Cases, shares: CaseShares
    ) -> None:
        self.members = members
        self._shares, self._share_row_of_case = shares.rows, shares.of_case[members]
        truth = cases.truth[members]
        self._decided, accepted = ~np.isnan(truth), truth == 1
        observed = self._decided & cases.sampled[members]
        advice = cases.advice[members]
        heard = np.count_nonzero(advice[observed], axis=0) >= _FEWEST_ADVISED
        self.cells = cells = form_cells(side, patterns, cases.pattern[members], advice[:, heard])
        trials, successes = self._count(observed), self._count(observed & accepted)
        self._question = cases.question[members]
        self._fit(trials, successes)
        self._alike = likeness_within_items(
            self._question[observed], accepted[observed], self.chances[cells.of_case[observed]]
        )
        if (weights := verdict_weights(self._question, observed, self._alike))[observed].min(initial=1) < 1:
            self._fit(self._count(weights), self._count(weights * accepted))
        self._known = self._sum(observed & accepted)
        self._unseen = self._groups(~observed)
        self._unseen_totals = self._unseen.totals(len(cells))
        picked = self._decided & ~observed
        self._picked_totals = self._groups(picked).totals(len(cells))
        self._least = self._sum(picked & accepted)
        self._most = self._least + self._sum(~self._decided)
        self._if_flawless, self._blind_spots = None, None
        credited = side in (Side.VERBATIM, Side.REWORDED)
        if credited or side is Side.WRONG:
            self._blind_spots = BlindSpots(cells.own, trials, successes, self.chances, credited=credited)
        if credited and not (truth == 0).any():
            self._if_flawless = self._known + self._most
        elif side in (Side.WRONG, Side.FLAGGED) and not accepted.any():
            self._if_flawless = self._known + self._least

    @property
    def mean(self) -> Floats:
        """What the side is expected to add to each series."""
        return np.asarray(self._known + (self.chances @ self._unseen_totals).clip(self._least, self._most))

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """What the side may really add. A row a draw, a column a series."""
        coefficients = self._posterior.draw(rng, count)
        sizes = np.bincount(self._unseen.cell, self._unseen.size, len(self.cells)).astype(int)
        scatter = self._scatter(sizes)
        batches = np.array_split(coefficients, max(1, count // _DRAWS_AT_ONCE))
        draws = np.vstack([self._known + self._realised(rng, batch, sizes, scatter) for batch in batches])
        if self._if_flawless is not None:
            # The same draws on every side, so that the interval holds a scorer that is flawless throughout.
            draws[: round(_FLAWLESS_SHARE * count)] = self._if_flawless
        return draws

    def variance_after(self, coming: Mask, contrasts: Floats) -> Floats:
        """Of each contrast of series, once the `coming` cases are judged as well."""
        design, left = self.cells.design, self._groups(~self._decided & ~coming)
        weights = verdict_weights(self._question, coming & ~self._decided, self._alike)
        gain = information(design, self._count(weights) * self._variances)
        slopes = design.T @ (self._variances[:, None] * (left.totals(len(design)) @ contrasts.T))
        of_rates = (slopes * np.linalg.solve(self._posterior.precision + gain, slopes)).sum(axis=0)
        of_cases = (left.size * self._variances[left.cell]) @ (left.shares @ contrasts.T) ** 2
        return np.asarray(of_rates + of_cases)

    def _fit(self, trials: Floats, successes: Floats) -> None:
        cells = self.cells
        self._posterior = fit(cells.design, trials, successes, cells.prior_mean, cells.prior_spread)
        self.chances, self._variances = self._posterior.moments(cells.design)

    def _realised(
        self, rng: np.random.Generator, coefficients: Floats, sizes: Codes, scatter: Floats
    ) -> Floats:
        chances = chance(coefficients @ self.cells.design.T)
        if self._blind_spots:
            self._blind_spots.lay_over(rng, chances)
        rates = rng.binomial(sizes, chances) / np.maximum(sizes, 1)
        scale = np.sqrt((chances * (1 - chances)) @ sizes / max(float(self._variances @ sizes), 1e-300))
        noise = scale[:, None] * (rng.standard_normal((len(chances), len(scatter))) @ scatter.T)
        predicted = rates @ self._unseen_totals + noise
        # Picks may contradict a draw. Either they found all that there was, and it stops at the bound;
        # or there is more, as far past the bound as it fell short, but no more than its own rates give.
        bounded = predicted.clip(self._least, self._most)
        at_own_rates = self._least + rates @ (self._unseen_totals - self._picked_totals)
        beyond = np.median([bounded, 2 * bounded - predicted, at_own_rates], axis=0)
        contradicted = (bounded != predicted) & (self._picked_totals.sum(axis=0) > 0)
        return np.where(contradicted & (rng.random((len(chances), 1)) < 0.5), beyond, bounded)

    def _scatter(self, sizes: Codes) -> Floats:
        """A square root of the covariance that comes from which of a cell's cases are the correct ones."""
        groups = self._unseen
        apart = groups.shares - (self._unseen_totals / np.maximum(sizes, 1)[:, None])[groups.cell]
        values, vectors = np.linalg.eigh((apart.T * (groups.size * self._variances[groups.cell])) @ apart)
        # The symmetric root, which does not depend on the signs that the eigenvectors happen to get.
        return np.asarray((vectors * np.sqrt(np.where(values > 1e-12 * values[-1], values, 0))) @ vectors.T)

    def _count(self, weights: Mask | Floats) -> Floats:
        return np.asarray(np.bincount(self.cells.of_case, weights, len(self.cells)), float)

    def _sum(self, chosen: Mask) -> Floats:
        return np.asarray(
            np.bincount(self._share_row_of_case[chosen], minlength=len(self._shares)) @ self._shares
        )

    def _groups(self, chosen: Mask) -> _Groups:
        keys = self.cells.of_case[chosen] * len(self._shares) + self._share_row_of_case[chosen]
        distinct, sizes = np.unique(keys, return_counts=True)
        cell, row = np.divmod(distinct, len(self._shares))
        return _Groups(cell, self._shares[row], sizes)
