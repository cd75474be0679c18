"""The chance that the scorer is blind to how one model writes.

The regression pools the models, and so needs many verdicts to believe that of one. Here each model's own
answers are given, with a small prior chance, an error rate that owes nothing to the others'.
"""

from math import lgamma

import numpy as np

from review_app.ranking.estimate.evidence import Floats, Mask
from review_app.ranking.estimate.regression import chance

_PRIOR_ODDS = 0.1
_PRIOR_ERRORS, _PRIOR_UPHELD = 1, 3
"""Of the Beta distribution that a blind spot's error rate is drawn from."""


class BlindSpots:
    def __init__(
        self, own: Mask, trials: Floats, successes: Floats, chances: Floats, *, credited: bool
    ) -> None:
        """`own` has a row a cell and a column a model. `credited`: the scorer sorts this side correct."""
        self._own, self._credited = own, credited
        accepted, rejected = successes @ own, (trials - successes) @ own
        errors, upheld = (rejected, accepted) if credited else (accepted, rejected)
        self._errors, self._upheld = errors + _PRIOR_ERRORS, upheld + _PRIOR_UPHELD
        chances = chances.clip(1e-9, 1 - 1e-9)
        if_pooled = (successes * np.log(chances) + (trials - successes) * np.log1p(-chances)) @ own
        if_blind = np.array([_log_beta(*counts) for counts in zip(self._errors, self._upheld, strict=True)])
        log_odds = np.log(_PRIOR_ODDS) + if_blind - _log_beta(_PRIOR_ERRORS, _PRIOR_UPHELD) - if_pooled
        self._is_blind = chance(log_odds)

    def lay_over(self, rng: np.random.Generator, chances: Floats) -> None:
        """`chances` has a row a draw and a column a cell."""
        shape = len(chances), len(self._is_blind)
        is_blind, rates = rng.random(shape) < self._is_blind, rng.beta(self._errors, self._upheld, shape)
        for draw, model in zip(*np.nonzero(is_blind), strict=True):
            chances[draw, self._own[:, model]] = (
                1 - rates[draw, model] if self._credited else rates[draw, model]
            )


def _log_beta(one: float, other: float) -> float:
    return lgamma(one) + lgamma(other) - lgamma(one + other)
