"""Bayesian logistic regression, by Laplace's approximation."""

from dataclasses import dataclass

import numpy as np

from review_app.estimate.evidence import Floats

# Student-t priors: most effects are small, and one model's harness fault can be huge.
_PRIOR_DEGREES = 3
_MOST_STEPS = 60
_LONGEST_STEP = 2.0


@dataclass(frozen=True)
class Posterior:
    mode: Floats
    precision: Floats

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """A row a draw. Mirrored pairs keep the draws centred on the mode."""
        half = np.linalg.solve(
            np.linalg.cholesky(self.precision).T, rng.standard_normal((len(self.mode), count // 2))
        )
        return np.asarray(self.mode + np.hstack([half, -half]).T)


def chance(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def information(design: Floats, trials: Floats, accepted: Floats) -> Floats:
    """Fisher's, from `trials` verdicts in cells where the chance of acceptance is `accepted`."""
    used = trials > 0
    return np.asarray((design[used].T * (trials * accepted * (1 - accepted))[used]) @ design[used])


def fit(
    design: Floats, trials: Floats, successes: Floats, prior_mean: Floats, prior_spread: Floats
) -> Posterior:
    design, successes, trials = design[trials > 0], successes[trials > 0], trials[trials > 0]
    mode, prior_variance = prior_mean.copy(), prior_spread**2
    for _ in range(_MOST_STEPS):
        accepted = chance(design @ mode)
        precision = information(design, trials, accepted) + np.diag(1 / prior_variance)
        covariance = np.linalg.inv(precision)
        step = covariance @ (
            design.T @ (successes - trials * accepted) - (mode - prior_mean) / prior_variance
        )
        longest = np.abs(design @ step).max(initial=0)
        mode += step / max(1, longest / _LONGEST_STEP)
        spread_seen = (mode - prior_mean) ** 2 + np.diag(covariance)
        prior_variance = (_PRIOR_DEGREES * prior_spread**2 + spread_seen) / (_PRIOR_DEGREES + 1)
        if longest < 1e-3:
            break
    return Posterior(mode, precision)
