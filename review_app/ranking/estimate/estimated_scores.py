"""The estimated scores: their intervals, and gaps too small to show."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.bootstrap import resampling_errors
from review_app.ranking.estimate.evidence import SAME, Floats
from review_app.ranking.estimate.forecast import Forecast
from review_app.ranking.estimate.gathering import gather

CONFIDENCE = 0.95
_CLEAR_GAP = 2.5
"""In standard deviations: what a settled place takes, with a neighbour on either side."""
TAILS = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
_SEARCH_RATIO = 1.2


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def harmonic_mean(presence: Floats, recall: Floats) -> Floats:
    presence, recall = presence.clip(min=0), recall.clip(min=0)
    return 2 * presence * recall / np.maximum(presence + recall, 1e-300)


class EstimatedScores:
    def __init__(self, snapshot: Snapshot, models: list[str]) -> None:
        self._snapshot, self.models, self.seed = snapshot, models, abs(snapshot.grid.review.seed)
        self._column = {model: column for column, model in enumerate(models)}
        self.inputs = inputs = gather(snapshot, models)
        self.forecast = Forecast(inputs.patterns, inputs.cases, inputs.shares, self.seed)
        self._series = self.forecast.mean
        self._centre, self.draws = self.scores(self._series), self.scores(self.forecast.draws)

    def interval(self, model: str) -> Interval:
        column = self._column[model]
        low, high = np.quantile(self.draws[:, column], TAILS)
        centre = self._centre[column]
        return Interval(*(round(float(v), 12) for v in (centre, min(low, centre), max(high, centre))))

    def verdicts_to_settle(self, pairs: Sequence[tuple[str, str]]) -> int | None:
        """About how far down the queue until each pair's gap, if it stays as it is, is clear of doubt.

        None where that would take about all of it, or more.
        """
        queue = self._snapshot.open_cases
        contrasts = np.array([self._slope(ahead) - self._slope(behind) for ahead, behind in pairs])
        gaps = np.array([self._centre[self._column[a]] - self._centre[self._column[b]] for a, b in pairs])
        too_few, enough = 0, len(queue)
        while enough > _SEARCH_RATIO * too_few + 1:
            middle = max(too_few + 1, math.isqrt(too_few * enough))
            if (_CLEAR_GAP * self.forecast.doubt_after(queue[:middle], contrasts) <= gaps + SAME).all():
                enough = middle
            else:
                too_few = middle
        return int(self._snapshot.wanted[queue[:enough]].sum()) if enough < len(queue) else None

    def cannot_tell_apart(self, model: str, other: str) -> bool:
        """Whether the bootstrap interval of their gap holds zero."""
        one, another = self._column[model], self._column[other]
        return bool(min(self._no_worse[one, another], self._no_worse[another, one]) > TAILS[0])

    @cached_property
    def _no_worse(self) -> Floats:
        """The share of resamples in which one model (a row) scores at least as much as another."""
        evidence, verdicts = self.inputs, self.forecast.plausible_verdicts()
        strata = evidence.task_of_item * (self._snapshot.grid.average == "tasks")
        errors = resampling_errors(evidence.terms, verdicts, strata, self.seed)
        scores = self.scores(self._series + errors)
        return np.array([(own[:, None] >= scores - SAME).mean(axis=0) for own in scores.T])

    def scores(self, series: Floats) -> Floats:
        if series.shape[-1] == len(self._column):
            return series
        presence, recall = np.split(series, 2, axis=-1)
        return harmonic_mean(presence, recall)

    def _slope(self, model: str) -> Floats:
        """How the model's score moves with each series."""
        step = 1e-6
        nudged = self.scores(self._series + step * np.eye(len(self._series)))
        return np.asarray(np.round((nudged - self._centre)[:, self._column[model]] / step, 4))
