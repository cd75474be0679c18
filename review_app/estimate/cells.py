"""Cells: the cases that the model cannot tell apart, and the model's description of them."""

from dataclasses import dataclass

import numpy as np

from review_app.estimate.evidence import Cases, Codes, Floats, Patterns, Side

# Log odds that people accept an answer: the prior mean and standard deviation for each side.
_SIDE_PRIOR = {
    Side.VERBATIM: (4.2, 1.2),
    Side.REWORDED: (3.6, 1.2),
    Side.UNDECIDED: (0.0, 1.3),
    Side.WRONG: (-3.6, 1.2),
    Side.INVENTED: (-2.5, 1.4),
    Side.DISPUTED: (0.0, 1.5),
}
_RULE_SPREAD, _MODEL_SPREAD, _FIELD_SPREAD, _TASK_SPREAD, _SLOPE_SPREAD = 0.8, 0.35, 0.6, 0.4, 0.8
_MOST_LEVELS = 40
_NEIGHBOUR_STEPS = 5  # -1, -0.5, 0, 0.5, 1


@dataclass(frozen=True)
class Cells:
    of_case: Codes
    side: Codes
    design: Floats
    """A row a cell, a column a coefficient."""
    prior_mean: Floats
    prior_spread: Floats

    def __len__(self) -> int:
        return len(self.side)


def form_cells(patterns: Patterns, cases: Cases) -> Cells:
    side_of_case = patterns.side[cases.pattern]
    step = np.rint((_neighbours(cases, side_of_case).clip(-1, 1) + 1) * (_NEIGHBOUR_STEPS - 1) / 2).astype(
        int
    )
    keys, of_case = _dense((cases.pattern * _NEIGHBOUR_STEPS + step) * 2 + cases.disputed)
    pattern, step = np.divmod(keys // 2, _NEIGHBOUR_STEPS)
    side = np.where(keys % 2, Side.DISPUTED, patterns.side[pattern])
    slopes = np.column_stack([patterns.measures[pattern], step * 2 / (_NEIGHBOUR_STEPS - 1) - 1])
    sizes = np.bincount(of_case)
    columns, means, spreads = [], [], []
    for this_side in np.unique(side):
        here = side == this_side
        mean, spread = _SIDE_PRIOR[Side(this_side)]
        # Centred, so that a slope that the sample cannot pin down does not move the side's average.
        centred = slopes - np.average(slopes[here], axis=0, weights=sizes[here])
        for block, block_mean, block_spread in (
            (np.ones((len(side), 1)), mean, spread),
            (_levels(patterns.rule[pattern], here, sizes), 0, _RULE_SPREAD),
            (_levels(patterns.field[pattern], here, sizes), 0, _FIELD_SPREAD),
            (_levels(patterns.task[pattern], here, sizes), 0, _TASK_SPREAD),
            (patterns.authors[pattern], 0, _MODEL_SPREAD),
            (centred, 0, _SLOPE_SPREAD),
        ):
            used = (block * here[:, None])[:, (np.abs(block[here]) > 1e-9).any(axis=0)]
            columns.append(used)
            means += [block_mean] * used.shape[1]
            spreads += [block_spread] * used.shape[1]
    return Cells(of_case, side, np.hstack(columns), np.array(means, float), np.array(spreads, float))


def _neighbours(cases: Cases, side: Codes) -> Floats:
    """How much better than usual people found the other sampled answers to the same question."""
    known = cases.sampled & ~np.isnan(cases.truth)
    truth = np.where(known, cases.truth, 0)
    usual = np.bincount(side, truth, len(Side)) / np.maximum(np.bincount(side, known, len(Side)), 1)
    surprise = np.where(known, truth - usual[side], 0)
    group = cases.question * len(Side) + side
    return np.asarray(np.bincount(group, surprise)[group] - surprise, float)


def _dense(keys: Codes) -> tuple[Codes, Codes]:
    """`np.unique` with its inverse, without the sort."""
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]


def _levels(codes: Codes, here: np.ndarray, sizes: Codes) -> Floats:
    """A column for each of the commonest codes, or none where there is only one."""
    weight = np.bincount(codes[here], sizes[here])
    levels = np.argsort(-weight, kind="stable")[: min(np.count_nonzero(weight), _MOST_LEVELS)]
    return np.asarray(codes[:, None] == (levels if len(levels) > 1 else levels[:0]), float)
