"""Cells: the cases of one side that the regression cannot tell apart, and its description of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from review_app.ranking.estimate.evidence import Codes, Floats, Mask, Patterns, Side


class _Prior(NamedTuple):
    """On the log odds that people accept an answer."""

    mean: float
    spread: float
    model_spread: float
    likeness_slope: float = 0.0


_PRIORS = {
    Side.VERBATIM: _Prior(4.0, 1.5, 0.35),
    Side.REWORDED: _Prior(4.2, 1.3, 0.35),
    Side.UNDECIDED: _Prior(0.0, 1.4, 0.5, likeness_slope=2.0),
    Side.WRONG: _Prior(-3.8, 1.5, 0.35),
    Side.FLAGGED: _Prior(-2.5, 1.5, 0.35),
    Side.DISPUTED: _Prior(0.0, 1.5, 0.35),
}
_RULE_SPREAD, _FIELD_SPREAD, _TASK_SPREAD, _SLOPE_SPREAD = 0.7, 0.6, 0.4, 0.8
_MOST_LEVELS = 40
# An adviser is worth nothing until verdicts say otherwise, and may be worth less for one model than another.
_ADVICE_SPREAD, _ADVICE_BY_MODEL_SPREAD = 1.5, 0.3


@dataclass(frozen=True)
class Cells:
    of_case: Codes
    design: Floats
    """A row a cell, a column a coefficient."""
    prior_mean: Floats
    prior_spread: Floats
    own: Mask
    """A row a cell, a column a model: whether that model alone gave these answers."""

    def __len__(self) -> int:
        return len(self.design)


def form_cells(side: Side, patterns: Patterns, pattern_of_case: Codes, advice: NDArray[np.int8]) -> Cells:
    prior, digits = _PRIORS[side], 3 ** np.arange(advice.shape[1] + 1)
    keys, of_case = _dense(pattern_of_case * digits[-1] + (advice + 1) @ digits[:-1])
    pattern, opinions = keys // digits[-1], keys[:, None] // digits[:-1] % 3 - 1.0
    sizes = np.bincount(of_case)

    def centred(measure: Floats) -> Floats:
        # So that a slope that the sample cannot pin down does not move the side's average.
        return np.asarray(measure - np.average(measure, axis=0, weights=sizes)).reshape(
            len(keys), measure.size // len(keys)
        )

    columns, means, spreads = [], [], []
    for block, mean, spread in (
        (np.ones((len(keys), 1)), prior.mean, prior.spread),
        (_levels(patterns.rule[pattern], sizes), 0, _RULE_SPREAD),
        (_levels(patterns.field[pattern], sizes), 0, _FIELD_SPREAD),
        (_levels(patterns.task[pattern], sizes), 0, _TASK_SPREAD),
        (patterns.authors[pattern], 0, prior.model_spread),
        (centred(patterns.likeness[pattern]), prior.likeness_slope, _SLOPE_SPREAD),
        (centred(patterns.measures[pattern]), 0, _SLOPE_SPREAD),
        (centred(opinions), 0, _ADVICE_SPREAD),
        *((patterns.authors[pattern] * said[:, None], 0, _ADVICE_BY_MODEL_SPREAD) for said in opinions.T),
    ):
        used = block[:, (np.abs(block) > 1e-9).any(axis=0)]
        columns.append(used)
        means += [mean] * used.shape[1]
        spreads += [spread] * used.shape[1]
    return Cells(
        of_case,
        np.hstack(columns),
        np.array(means, float),
        np.array(spreads, float),
        patterns.authors[pattern] == 1,
    )


def _dense(keys: Codes) -> tuple[Codes, Codes]:
    """`np.unique` with its inverse, without the sort."""
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def _levels(codes: Codes, sizes: Codes) -> Floats:
    """A column for each of the commonest codes, or none where there is only one."""
    weight = np.bincount(codes, sizes)
    levels = np.argsort(-weight, kind="stable")[: min(np.count_nonzero(weight), _MOST_LEVELS)]
    return np.asarray(codes[:, None] == (levels if len(levels) > 1 else levels[:0]), float)
