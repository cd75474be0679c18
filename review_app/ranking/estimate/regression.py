"""A Bayesian logistic regression predicts whether people would accept a case.

It is fitted by the Gaussian variational approximation.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from review_app.ranking.estimate.arrays import Codes, Floats, Mask, Patterns, Stratum


class _Prior(NamedTuple):
    """A stratum's prior on the log odds that people accept an answer."""

    mean: float
    sd: float
    model_sd: float
    likeness_slope: float = 0.0


_PRIORS = {
    Stratum.VERBATIM: _Prior(4.0, 1.5, 0.35),
    Stratum.REWORDED: _Prior(4.2, 1.3, 0.35),
    Stratum.UNDECIDED: _Prior(0.0, 1.4, 0.5, likeness_slope=2.0),
    Stratum.WRONG: _Prior(-3.8, 1.5, 0.35),
    Stratum.FLAGGED: _Prior(-2.5, 1.5, 0.35),
    Stratum.DISPUTED: _Prior(0.0, 1.5, 0.35),
}
_RULE_SD, _FIELD_SD, _TASK_SD, _SLOPE_SD = 0.7, 0.6, 0.4, 0.8
_MOST_LEVELS = 40
# An adviser is worth nothing until verdicts say otherwise, and may be worth less for one model than another.
_ADVICE_SD, _ADVICE_BY_MODEL_SD = 1.5, 0.3


@dataclass(frozen=True)
class Cells:
    """A stratum's cases in cells. The cases of one cell have the same covariates."""

    of_case: Codes
    design: Floats
    """The design matrix has a row for each cell and a column for each coefficient."""
    prior_mean: Floats
    prior_sd: Floats
    family: Codes
    """Coefficients of one kind, such as the models' effects, have one code and a spread that is learnt."""
    own: Mask
    """It has a row for each cell and a column for each model, and is true if only that model is in it."""

    def __len__(self) -> int:
        return len(self.design)


def form_cells(
    stratum: Stratum, patterns: Patterns, pattern_of_case: Codes, advice: NDArray[np.int8]
) -> Cells:
    """Return the cells of a stratum's cases, given each case's pattern and the advisers' opinions on it."""
    prior, digits = _PRIORS[stratum], 3 ** np.arange(advice.shape[1] + 1)
    keys, of_case = _dense(pattern_of_case * digits[-1] + (advice + 1) @ digits[:-1])
    pattern, opinions = keys // digits[-1], keys[:, None] // digits[:-1] % 3 - 1.0
    sizes = np.bincount(of_case)

    def centred(measure: Floats) -> Floats:
        # Centring keeps a slope that the sample cannot pin down from moving the stratum's average.
        return np.asarray(measure - np.average(measure, axis=0, weights=sizes))

    columns, means, sds, families = [], [], [], []
    for block, mean, sd in (
        (np.ones((len(keys), 1)), prior.mean, prior.sd),
        (_levels(patterns.rule[pattern], sizes), 0, _RULE_SD),
        (_levels(patterns.field[pattern], sizes), 0, _FIELD_SD),
        (_levels(patterns.task[pattern], sizes), 0, _TASK_SD),
        (patterns.authors[pattern], 0, prior.model_sd),
        (centred(patterns.likeness[pattern]), prior.likeness_slope, _SLOPE_SD),
        (centred(patterns.measures[pattern]), 0, _SLOPE_SD),
        (centred(opinions), 0, _ADVICE_SD),
        *((patterns.authors[pattern] * said[:, None], 0, _ADVICE_BY_MODEL_SD) for said in opinions.T),
    ):
        used = block[:, (np.abs(block) > 1e-9).any(axis=0)]
        columns.append(used)
        means += [mean] * used.shape[1]
        sds += [sd] * used.shape[1]
        families += [len(columns)] * used.shape[1]
    return Cells(
        of_case,
        np.hstack(columns),
        np.array(means, float),
        np.array(sds, float),
        np.array(families, int),
        patterns.authors[pattern] == 1,
    )


def _dense(keys: Codes) -> tuple[Codes, Codes]:
    """Return what `np.unique` does with `return_inverse`, without the cost of its sort."""
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def _levels(codes: Codes, sizes: Codes) -> Floats:
    """Return an indicator column for each of the commonest codes, or none where there is only one code."""
    weight = np.bincount(codes, sizes)
    levels = np.argsort(-weight, kind="stable")[: min(np.count_nonzero(weight), _MOST_LEVELS)]
    return np.asarray(codes[:, None] == (levels if len(levels) > 1 else levels[:0]), float)


# The priors are Student's t, since most effects are small, and one model's harness fault can be huge.
_PRIOR_DEGREES = 4
_SPREAD_DEGREES = 4
"""The spread that a family of effects is given beforehand counts for as much as this many of its members."""
_MOST_STEPS = 80
_LONGEST_STEP = 1.5
_CONVERGED = 2e-3
# The approximation is known to understate the spread, and the regression is never the whole truth.
_SD_INFLATION = 1.15
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(12)


@dataclass(frozen=True)
class Posterior:
    """The Gaussian approximation to the posterior of the coefficients."""

    mean: Floats
    precision: Floats
    chances: Floats
    """This is each cell's expected chance of acceptance, `p`."""
    variances: Floats
    """This is each cell's expected `p * (1 - p)`."""

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        """Return `count` draws as rows. Antithetic pairs keep them centred on the mean."""
        noise = _SD_INFLATION * rng.standard_normal((len(self.mean), count // 2))
        half = np.linalg.solve(np.linalg.cholesky(self.precision).T, noise)
        return np.asarray(self.mean + np.hstack([half, -half]).T)


def logistic(log_odds: Floats) -> Floats:
    """Return the probability that has these log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


class Sample:
    """Some cases with verdicts, of which those on one question are correlated.

    As in generalised estimating equations, that correlation makes them worth less for the overall rate, and
    more for the differences between the models that answered the question.

    Args:
        cell: The cell of each case.
        question: The code of each case's question.
        weight: What each verdict is worth for other reasons, from 0 to 1.
        correlation: The correlation of two verdicts on one question.
    """

    def __init__(self, cell: Codes, question: Codes, weight: Floats, correlation: float) -> None:
        self.cells, self._cell = np.unique(cell, return_inverse=True)
        self._root_weight, self._correlation = np.sqrt(weight), correlation
        _, self._question, sizes = np.unique(question, return_inverse=True, return_counts=True)
        # The inverse of the correlation matrix takes this share of a question's sum off each of its cases.
        self._shared = correlation / (1 + (sizes - 1) * correlation)
        self._is_alone = sizes[self._question] == 1
        order = np.argsort(self._question, kind="stable")
        self._clustered = order[~self._is_alone[order]]
        self._starts = np.flatnonzero(np.diff(self._question[self._clustered], prepend=-1))

    def information(self, design: Floats, variances: Floats) -> Floats:
        """Return the information matrix. The arguments have a row for each of `cells`."""
        rows, own = design * np.sqrt(variances)[:, None], self._root_weight**2
        weights = np.bincount(self._cell, own * (1 - self._correlation * self._is_alone), len(design))
        information = (rows.T * weights) @ rows
        if len(clustered := self._clustered):
            gathered = rows[self._cell[clustered]]
            gathered *= self._root_weight[clustered, None]
            sums = np.add.reduceat(gathered, self._starts)
            information -= (sums.T * self._shared[self._question[clustered[self._starts]]]) @ sums
        return np.asarray(information / (1 - self._correlation))

    def score(self, design: Floats, chances: Floats, variances: Floats, accepted: Mask) -> Floats:
        """Return the gradient of the log likelihood, given whether people `accepted` each case."""
        roots = np.sqrt(variances)
        residuals = self._root_weight * (accepted - chances[self._cell]) / roots[self._cell]
        residuals -= (self._shared * np.bincount(self._question, residuals))[self._question]
        by_cell = np.bincount(self._cell, self._root_weight * residuals, len(design))
        return np.asarray(design.T @ (roots * by_cell) / (1 - self._correlation))


def fit(cells: Cells, sample: Sample, accepted: Mask) -> Posterior:
    """Return the posterior, given whether people accepted each case of the sample."""
    design, family = cells.design[sample.cells], cells.family
    mean, prior_variance = cells.prior_mean.copy(), cells.prior_sd**2
    covariance: Floats = np.zeros((len(mean), len(mean)))
    variances = None
    for _ in range(_MOST_STEPS):
        chances, now = _moments(design, mean, covariance)
        # The update is damped, since the mean and the covariance would otherwise oscillate.
        variances = now.clip(min=1e-9) if variances is None else (variances + now) / 2
        precision = sample.information(design, variances) + np.diag(1 / prior_variance)
        covariance = np.linalg.inv(precision).astype(float)
        pull = (mean - cells.prior_mean) / prior_variance
        step = covariance @ (sample.score(design, chances, variances, accepted) - pull)
        longest = np.abs(design @ step).max(initial=0)
        mean += step / max(1, longest / _LONGEST_STEP)
        second_moment = (mean - cells.prior_mean) ** 2 + np.diag(covariance)
        seen, members = np.bincount(family, second_moment)[family], np.bincount(family)[family]
        spread = (_SPREAD_DEGREES * cells.prior_sd**2 + seen) / (_SPREAD_DEGREES + members)
        prior_variance = (_PRIOR_DEGREES * spread + second_moment) / (_PRIOR_DEGREES + 1)
        if longest < _CONVERGED:
            break
    return Posterior(mean, precision, *_moments(cells.design, mean, covariance))


def _moments(design: Floats, mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """Return each row's expected `p` and expected `p * (1 - p)`, by Gauss-Hermite quadrature."""
    sd = np.sqrt(np.einsum("ij,ij->i", design @ covariance, design).clip(min=0))
    chances = logistic((design @ mean)[:, None] + sd[:, None] * _NODES)
    weights = _WEIGHTS / _WEIGHTS.sum()
    return chances @ weights, (chances * (1 - chances)) @ weights
