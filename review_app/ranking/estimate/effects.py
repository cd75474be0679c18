"""Two effects that the regression lacks are modelled here: an outlying model, and clustered verdicts."""

from math import lgamma

import numpy as np

from review_app.ranking.estimate.arrays import Codes, Floats, Mask
from review_app.ranking.estimate.regression import logistic

_PRIOR_ODDS = 0.1
_PRIOR_ERRORS, _PRIOR_UPHELD = 1, 3
"""An outlier's error rate is drawn from the Beta distribution with these parameters."""
_PRIOR_CORRELATION = 0.3
_PRIOR_WEIGHT = 4.0
"""The prior counts for as much as sixteen verdicts at even odds."""
_MOST_CORRELATION = 0.9


class OutlierMixture:
    """Allows for a scorer that misreads how one model writes.

    The regression pools the models, and so needs many verdicts to believe that of one. Here each model's own
    answers get, with a small prior chance, an error rate that is independent of the others'.
    """

    def __init__(
        self, own: Mask, trials: Floats, successes: Floats, chances: Floats, *, credited: bool
    ) -> None:
        """Work out the posterior chance that each model is an outlier.

        Args:
            own: Whether only one model (a column) gave the answers of a cell (a row).
            trials: The number of sampled verdicts in each cell.
            successes: How many of those accept the answer.
            chances: Each cell's chance of acceptance by the regression.
            credited: Whether the scorer sorts this stratum as correct.
        """
        self._own, self._credited = own, credited
        accepted, rejected = successes @ own, (trials - successes) @ own
        errors, upheld = (rejected, accepted) if credited else (accepted, rejected)
        self._errors, self._upheld = errors + _PRIOR_ERRORS, upheld + _PRIOR_UPHELD
        chances = chances.clip(1e-9, 1 - 1e-9)
        if_pooled = (successes * np.log(chances) + (trials - successes) * np.log1p(-chances)) @ own
        if_outlier = np.array([_log_beta(*counts) for counts in zip(self._errors, self._upheld, strict=True)])
        log_odds = np.log(_PRIOR_ODDS) + if_outlier - _log_beta(_PRIOR_ERRORS, _PRIOR_UPHELD) - if_pooled
        self._outlier_chance = logistic(log_odds)

    def apply(self, rng: np.random.Generator, chances: Floats) -> None:
        """Replace the outliers' chances in place. A row of `chances` is a draw, and a column is a cell."""
        shape = len(chances), len(self._outlier_chance)
        is_outlier, rates = (
            rng.random(shape) < self._outlier_chance,
            rng.beta(self._errors, self._upheld, shape),
        )
        for draw, model in zip(*np.nonzero(is_outlier), strict=True):
            chances[draw, self._own[:, model]] = (
                1 - rates[draw, model] if self._credited else rates[draw, model]
            )


def _log_beta(one: float, other: float) -> float:
    return lgamma(one) + lgamma(other) - lgamma(one + other)


def intraclass_correlation(cluster: Codes, accepted: Mask, chances: Floats) -> float:
    """Return the correlation of two verdicts in one cluster, beyond what their chances explain."""
    _, group, sizes = np.unique(cluster, return_inverse=True, return_counts=True)

    def over_pairs(values: Floats) -> float:
        # Each verdict counts once, however many it is paired with, so that one long sheet cannot decide it.
        products = np.bincount(group, values) ** 2 - np.bincount(group, values**2)
        return float((products / np.maximum(sizes - 1, 1)).sum())

    together, apart = over_pairs(accepted - chances), over_pairs(np.sqrt(chances * (1 - chances)))
    correlation = (together + _PRIOR_WEIGHT * _PRIOR_CORRELATION) / (apart + _PRIOR_WEIGHT)
    return min(max(correlation, 0), _MOST_CORRELATION)


def verdict_weights(cluster: Codes, correlation: float) -> Floats:
    """Return each verdict's weight, which is one over the design effect of its cluster."""
    return np.asarray(1 / (1 + (np.bincount(cluster)[cluster] - 1) * correlation))
