"""Bayesian logistic regression, by the Gaussian variational approximation."""

from dataclasses import dataclass

import numpy as np

from review_app.ranking.estimate.evidence import Floats

# Student-t priors: most effects are small, and one model's harness fault can be huge.
_PRIOR_DEGREES = 4
_MOST_STEPS = 80
_LONGEST_STEP = 1.5
_CONVERGED = 2e-3
# The approximation is known to understate the spread, and the regression is never the whole truth.
_WIDENING = 1.07
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(12)


@dataclass(frozen=True)
class Posterior:
    mean: Floats
    precision: Floats

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """A row a draw. Mirrored pairs keep the draws centred on the mean."""
        noise = _WIDENING * rng.standard_normal((len(self.mean), count // 2))
        half = np.linalg.solve(np.linalg.cholesky(self.precision).T, noise)
        return np.asarray(self.mean + np.hstack([half, -half]).T)

    def moments(self, design: Floats) -> tuple[Floats, Floats]:
        """For each row, the expected chance of acceptance `p`, and the expected `p * (1 - p)`."""
        return _moments(design, self.mean, _inverse(self.precision))


def chance(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def information(design: Floats, weights: Floats) -> Floats:
    """Fisher's, where `weights` is each row's number of verdicts times the variance of one."""
    used = design[weights > 0]
    return np.asarray((used.T * weights[weights > 0]) @ used)


def fit(
    design: Floats, trials: Floats, successes: Floats, prior_mean: Floats, prior_spread: Floats
) -> Posterior:
    design, successes, trials = design[trials > 0], successes[trials > 0], trials[trials > 0]
    mean, prior_variance = prior_mean.copy(), prior_spread**2
    covariance: Floats = np.zeros((len(mean), len(mean)))
    weights = None
    for _ in range(_MOST_STEPS):
        accepted, variance = _moments(design, mean, covariance)
        # Averaged with the last round's: mean and covariance would otherwise chase each other.
        weights = trials * variance if weights is None else (weights + trials * variance) / 2
        precision = information(design, weights) + np.diag(1 / prior_variance)
        covariance = _inverse(precision)
        step = covariance @ (
            design.T @ (successes - trials * accepted) - (mean - prior_mean) / prior_variance
        )
        longest = np.abs(design @ step).max(initial=0)
        mean += step / max(1, longest / _LONGEST_STEP)
        spread_seen = (mean - prior_mean) ** 2 + np.diag(covariance)
        prior_variance = (_PRIOR_DEGREES * prior_spread**2 + spread_seen) / (_PRIOR_DEGREES + 1)
        if longest < _CONVERGED:
            break
    return Posterior(mean, precision)


def _inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), float)


def _moments(design: Floats, mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    spread = np.sqrt(np.einsum("ij,ij->i", design @ covariance, design).clip(min=0))
    chances = chance((design @ mean)[:, None] + spread[:, None] * _NODES)
    weights = _WEIGHTS / _WEIGHTS.sum()
    return chances @ weights, (chances * (1 - chances)) @ weights
