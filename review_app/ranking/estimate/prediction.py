"""The posterior predictive distribution says what each series would be if people judged every case."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from review_app.ranking.estimate.arrays import Cases, CaseShares, Codes, Floats, Mask, Patterns, Stratum
from review_app.ranking.estimate.effects import OutlierMixture, intraclass_correlation, verdict_weights
from review_app.ranking.estimate.regression import Sample, fit, form_cells, logistic

_MOST_DRAWS, _FEWEST_DRAWS = 2_000, 400
_CELL_DRAWS = 1_200_000
"""This limit on cells times draws keeps a big benchmark's ranking quick."""
_DRAWS_AT_ONCE = 100
_FEWEST_ADVISED = 5
"""An adviser is ignored until it can be checked on this many sampled verdicts, so it cannot break a tie."""
# No finite log odds say that the scorer is never wrong, yet no number of agreeing verdicts rules it out.
_ERROR_FREE_SHARE = 0.03


@dataclass(frozen=True)
class _Groups:
    """Some of the cases, counted by cell and shares, in the order of the cells."""

    cell: Codes
    shares: Floats
    size: Codes

    def totals(self, cell_count: int) -> Floats:
        """Return the sum of the shares, with a row for each cell and a column for each series."""
        totals = np.zeros((cell_count, self.shares.shape[1]))
        starts = np.flatnonzero(np.diff(self.cell, prepend=-1))
        totals[self.cell[starts]] = np.add.reduceat(self.shares * self.size[:, None], starts)
        return totals


class StratumModel:
    """One stratum's part of every series.

    Sampled verdicts count as they are. The other cases are predicted from them, within the bounds that picked
    verdicts set. `members` has the numbers of the stratum's cases.
    """

    def __init__(
        self, stratum: Stratum, members: Codes, patterns: Patterns, cases: Cases, shares: CaseShares
    ) -> None:
        self.members = members
        self._shares, self._share_row_of_case = shares.rows, shares.of_case[members]
        truth = cases.truth[members]
        self._decided, accepted = ~np.isnan(truth), truth == 1
        observed = self._decided & cases.sampled[members]
        advice = cases.advice[members]
        used = np.count_nonzero(advice[observed], axis=0) >= _FEWEST_ADVISED
        self.cells = cells = form_cells(stratum, patterns, cases.pattern[members], advice[:, used])
        trials, successes = self._count(observed), self._count(observed & accepted)
        self._question, self._reply = cases.question[members], cases.reply[members]
        # A first fit, as if the verdicts were independent, shows how much they go together.
        self._correlations: tuple[float, ...] = 0.0, 0.0
        self.posterior = fit(cells, self._sample(observed), accepted[observed])
        fitted = self.posterior.chances[cells.of_case[observed]]
        self._correlations = tuple(
            intraclass_correlation(codes[observed], accepted[observed], fitted)
            for codes in (self._question, self._reply)
        )
        if any(np.bincount(codes[observed]).max(initial=0) > 1 for codes in (self._question, self._reply)):
            self.posterior = fit(cells, self._sample(observed), accepted[observed])
        self._known = self._sum(observed & accepted)
        self._unsampled = self._groups(~observed)
        self._unsampled_totals = self._unsampled.totals(len(cells))
        picked = self._decided & ~observed
        self._picked_totals = self._groups(picked).totals(len(cells))
        self._least = self._sum(picked & accepted)
        self._most = self._least + self._sum(~self._decided)
        self._if_error_free, self._outliers = None, None
        credited = stratum in (Stratum.VERBATIM, Stratum.REWORDED)
        if credited or stratum is Stratum.WRONG:
            self._outliers = OutlierMixture(
                cells.own, trials, successes, self.posterior.chances, credited=credited
            )
        if credited and not (truth == 0).any():
            self._if_error_free = self._known + self._most
        elif stratum in (Stratum.WRONG, Stratum.FLAGGED) and not accepted.any():
            self._if_error_free = self._known + self._least

    @property
    def mean(self) -> Floats:
        """The amount that the stratum is expected to add to each series."""
        return np.asarray(
            self._known + (self.posterior.chances @ self._unsampled_totals).clip(self._least, self._most)
        )

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """Return `count` draws (rows) of what the stratum adds to each series (columns)."""
        coefficients = self.posterior.draw(rng, count)
        sizes = np.bincount(self._unsampled.cell, self._unsampled.size, len(self.cells)).astype(int)
        scatter = self._covariance_root(sizes)
        batches = np.array_split(coefficients, max(1, count // _DRAWS_AT_ONCE))
        draws = np.vstack([self._known + self._simulate(rng, batch, sizes, scatter) for batch in batches])
        if self._if_error_free is not None:
            # These are the same draws in every stratum, so the interval allows for an error-free scorer.
            draws[: round(_ERROR_FREE_SHARE * count)] = self._if_error_free
        return draws

    def variance_after(self, coming: Mask, contrasts: Floats) -> Floats:
        """Return the variance that each contrast of series should have once the `coming` cases are judged."""
        design, left = self.cells.design, self._groups(~self._decided & ~coming)
        sample, variances = self._sample(coming & ~self._decided), self.posterior.variances
        gain = sample.information(design[sample.cells], variances[sample.cells])
        slopes = design.T @ (variances[:, None] * (left.totals(len(design)) @ contrasts.T))
        of_rates = (slopes * np.linalg.solve(self.posterior.precision + gain, slopes)).sum(axis=0)
        of_cases = (left.size * variances[left.cell]) @ (left.shares @ contrasts.T) ** 2
        return np.asarray(of_rates + of_cases)

    def _simulate(
        self, rng: np.random.Generator, coefficients: Floats, sizes: Codes, scatter: Floats
    ) -> Floats:
        """Return what the unsampled cases add to each series, for each draw of the coefficients."""
        chances = logistic(coefficients @ self.cells.design.T)
        if self._outliers:
            self._outliers.apply(rng, chances)
        rates = rng.binomial(sizes, chances) / np.maximum(sizes, 1)
        scale = np.sqrt(
            (chances * (1 - chances)) @ sizes / max(float(self.posterior.variances @ sizes), 1e-300)
        )
        noise = scale[:, None] * (rng.standard_normal((len(chances), len(scatter))) @ scatter.T)
        predicted = rates @ self._unsampled_totals + noise
        # Picks may contradict a draw. Either they found all that there was, and it stops at the bound;
        # or there is more, as far past the bound as it fell short, but no more than its own rates give.
        bounded = predicted.clip(self._least, self._most)
        at_own_rates = self._least + rates @ (self._unsampled_totals - self._picked_totals)
        beyond = np.median([bounded, 2 * bounded - predicted, at_own_rates], axis=0)
        contradicted = (bounded != predicted) & (self._picked_totals.sum(axis=0) > 0)
        return np.where(contradicted & (rng.random((len(chances), 1)) < 0.5), beyond, bounded)

    def _covariance_root(self, sizes: Codes) -> Floats:
        """Return a square root of the covariance that comes from which of a cell's cases are correct."""
        groups = self._unsampled
        apart = groups.shares - (self._unsampled_totals / np.maximum(sizes, 1)[:, None])[groups.cell]
        values, vectors = np.linalg.eigh(
            (apart.T * (groups.size * self.posterior.variances[groups.cell])) @ apart
        )
        # The symmetric root does not depend on the signs that the eigenvectors happen to get.
        return np.asarray((vectors * np.sqrt(np.where(values > 1e-12 * values[-1], values, 0))) @ vectors.T)

    def _sample(self, chosen: Mask) -> Sample:
        within_question, within_reply = self._correlations
        weights = verdict_weights(self._reply[chosen], within_reply)
        return Sample(self.cells.of_case[chosen], self._question[chosen], weights, within_question)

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


class PosteriorPredictive:
    """The sum over the strata. Each is fitted apart, so that doubt about one never hides in another."""

    def __init__(self, patterns: Patterns, cases: Cases, shares: CaseShares, seed: int) -> None:
        self._truth, self._seed, self._series_count = cases.truth, seed, shares.rows.shape[1]
        # A whole reply that is read for style moves no score, and says nothing of the cases that do.
        counts = np.count_nonzero(shares.rows, axis=1).astype(bool)[shares.of_case]
        stratum_of_case = np.where(cases.disputed, Stratum.DISPUTED, patterns.stratum[cases.pattern])
        self._strata = [
            StratumModel(stratum, members, patterns, cases, shares)
            for stratum in Stratum
            if len(members := np.flatnonzero(counts & (stratum_of_case == stratum)))
        ]

    @cached_property
    def mean(self) -> Floats:
        """The expected value of each series."""
        return sum((stratum.mean for stratum in self._strata), np.zeros(self._series_count))

    @cached_property
    def draws(self) -> Floats:
        """Draws from the distribution, with a row for each draw and a column for each series."""
        rng, cells = np.random.default_rng(self._seed), sum(len(stratum.cells) for stratum in self._strata)
        count = int(np.clip(_CELL_DRAWS // max(cells, 1), _FEWEST_DRAWS, _MOST_DRAWS)) // 2 * 2
        return sum(
            (stratum.draw(rng, count) for stratum in self._strata), np.zeros((count, self._series_count))
        )

    def expected_verdicts(self) -> Floats:
        """Return for each case people's verdict as 1 or 0, or else the chance that they accept it."""
        chances = np.zeros(len(self._truth))
        for stratum in self._strata:
            chances[stratum.members] = stratum.posterior.chances[stratum.cells.of_case]
        return np.where(np.isnan(self._truth), chances, self._truth)

    def plausible_verdicts(self) -> Floats:
        """Return for each case people's verdict, or else one that is drawn at that chance."""
        drawn = np.random.default_rng(self._seed).random(len(self._truth)) < self.expected_verdicts()
        return drawn.astype(float)

    def sd_after(self, upcoming: Codes, contrasts: Floats) -> Floats:
        """Return the standard deviation of each contrast of series, once the `upcoming` cases are judged."""
        coming = np.zeros(len(self._truth), bool)
        coming[upcoming] = True
        return np.sqrt(
            sum(stratum.variance_after(coming[stratum.members], contrasts) for stratum in self._strata)
        )
