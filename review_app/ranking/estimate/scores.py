"""The estimated scores give each model's interval, and say which gaps are too small to show."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.arrays import (
    TOLERANCE,
    Cases,
    CaseShares,
    Floats,
    Mask,
    Patterns,
    Stratum,
    Terms,
)
from review_app.ranking.estimate.inputs import item_errors, item_groups, patterns_and_cases, score_terms
from review_app.ranking.estimate.prediction import PosteriorPredictive

CONFIDENCE = 0.95
_CLEAR_GAP = 2.5
"""A settled place needs a gap of this many standard deviations, given a neighbour on either side."""
TAILS = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
_SEARCH_RATIO = 1.2
_STEP = 1e-6
"""The gradient of the scores is taken by finite differences of this size."""
_SLOPE_STEPS = 16


def interval_around(centre: Floats, draws: Floats) -> tuple[float, ...]:
    """Return the centre, and the low and high ends of the draws' 95% interval, widened to hold it."""
    low, high = np.quantile(draws, TAILS)
    return tuple(round(float(value), 12) for value in (centre, min(low, centre), max(high, centre)))


def _half_width(draws: Floats) -> float:
    low, high = np.quantile(draws, TAILS, axis=0)
    return float((high - low).mean() / 2)


def scores_of(series: Floats, models: int) -> Floats:
    """Return each model's score from the series, which lie along the last axis.

    With two series for each model, the score is the harmonic mean of its presence and its recall.
    """
    if series.shape[-1] == models:
        return series.clip(min=0)
    presence, recall = np.split(series.clip(min=0), 2, axis=-1)
    return np.asarray(2 * presence * recall / np.maximum(presence + recall, 1e-300))


class EstimatedScores:
    """The estimate of every model's score in one snapshot.

    Each array of draws has a row for each draw, and a column for each of `models`, which are sorted by name.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._seed = snapshot, abs(snapshot.grid.review.seed)
        self.models = snapshot.names("model")
        self._patterns, self.cases = patterns_and_cases(snapshot)
        self._terms, shares = score_terms(snapshot)
        self._predictive = PosteriorPredictive(self._patterns, self.cases, shares, self._seed)
        offsets = self._terms.offsets
        self._series = self._predictive.mean - offsets
        self._centre, self.draws = self._scores(self._series), self._scores(self._predictive.draws - offsets)

    def interval(self, model: str) -> tuple[float, ...]:
        """Return the model's estimate, with the low and the high end of its interval."""
        column = self.models.index(model)
        return interval_around(self._centre[column], self.draws[:, column])

    def verdicts_until_sampled(self, model: str, fewest: int) -> int:
        """Return how far into the queue one must judge before the model has `fewest` sampled verdicts.

        If the queue has too few of its cases, that is as far as the last of them.
        """
        terms, queue = self._terms, self._snapshot.open_cases
        own = self._snapshot.mask(terms.case[(terms.series == self.models.index(model)) & (terms.case >= 0)])
        lacking = fewest - np.count_nonzero(own & self.cases.sampled & ~np.isnan(self.cases.truth))
        places = np.flatnonzero(own[queue])[: max(lacking, 0)]
        return int(places[-1] + 1) if len(places) else 0

    def half_width_after(self, verdicts: int) -> float:
        """Return the mean half width that the models' intervals should have after that many more verdicts."""
        now, sd_now = self._spread_now
        sd = self._predictive.sd_after(self._snapshot.open_cases[:verdicts], self._gradients).mean()
        # The forecast is an approximation, so it is scaled to agree with today's intervals.
        return float(now * sd / sd_now) if sd_now else now

    @cached_property
    def half_width_of_items(self) -> float:
        """How far another draw of as many items could move a score, at 95%, on average over the models."""
        return _half_width(self._resampled)

    def verdicts_to_settle(self, pairs: Sequence[tuple[str, str]]) -> int | None:
        """Return about how many verdicts would put each pair's gap beyond doubt, if it stays as it is.

        Each pair has the model that is ahead first. The result is None if it would take about all the queue.
        """
        queue = self._snapshot.open_cases
        ahead, behind = np.array([list(map(self.models.index, pair)) for pair in pairs]).T
        gradients = self._gradients
        contrasts, gaps = gradients[ahead] - gradients[behind], self._centre[ahead] - self._centre[behind]
        too_few, enough = 0, len(queue)
        while enough > _SEARCH_RATIO * too_few + 1:
            middle = max(too_few + 1, math.isqrt(too_few * enough))
            if (_CLEAR_GAP * self._predictive.sd_after(queue[:middle], contrasts) <= gaps + TOLERANCE).all():
                enough = middle
            else:
                too_few = middle
        return int(self._snapshot.wanted[queue[:enough]].sum()) if enough < len(queue) else None

    def cannot_tell_apart(self, model: str, other: str) -> bool:
        """Return whether the bootstrap interval of the two models' gap holds zero."""
        one, another = self.models.index(model), self.models.index(other)
        return bool(min(self._share_no_worse[one, another], self._share_no_worse[another, one]) > TAILS[0])

    def gate_passes(self, gates: dict[str, float]) -> Mask:
        """Return draws of whether each model passes all of these gates, which are given by task."""
        tasks, task_of_item, _ = item_groups(self._snapshot)
        terms, gate_of_task = self._terms, {task: number for number, task in enumerate(gates)}
        gate = np.array([gate_of_task.get(task, -1) for task in tasks])[task_of_item[terms.item]]
        gated = gate >= 0
        series, share = (gate * terms.count + terms.series)[gated], terms.share[gated]
        forfeit = np.broadcast_to(terms.forfeit, gated.shape)[gated]
        whole, count = np.bincount(series, share - forfeit)[series], terms.count * len(gates)
        by_task = Terms(series, terms.case[gated], terms.item[gated], share / whole, count, forfeit / whole)
        draws = self._draws(by_task, self._patterns, self.cases).reshape(-1, len(gates), terms.count)
        return np.asarray(
            (self._scores(draws) >= np.array([*gates.values()])[:, None] - TOLERANCE).all(axis=1)
        )

    def merit(self, rank_by: str) -> tuple[Floats, Floats]:
        """Return draws of the figure that `rank_by` names, the highest being best, and errors to add to them.

        The draws allow for the cases that nobody has judged, and the errors for other draws of the items.
        """
        if rank_by == "score":
            return self.draws, self._resampled - self._centre
        return self._straight_through() if rank_by == "straight_through" else self._unflagged_share()

    def _straight_through(self) -> tuple[Floats, Floats]:
        """Return the `merit` for the straight-through rate.

        A call goes through with the product of its verdicts, which is linearised about their expected values.
        """
        rows = self._snapshot.table("estimate.critical", models=self.models)
        terms, call = Terms.of(rows, rows["weight"], len(self.models)), np.asarray(rows["call"])
        chance = self._predictive.expected_verdicts()[terms.case].clip(min=1e-9)
        whole = np.exp(np.bincount(call, np.log(chance)))[call]
        by_call = replace(terms, case=call, share=terms.share / np.bincount(call)[call])
        expected = np.bincount(terms.series, by_call.share * whole, terms.count)
        goes_through = np.bincount(call, 1 - self._predictive.plausible_verdicts()[terms.case]) == 0
        # The slopes are rounded, so that many cases have the same shares.
        slope = terms.share * np.maximum(np.rint(whole / chance * _SLOPE_STEPS), 0.25) / _SLOPE_STEPS
        draws = self._draws(replace(terms, share=slope), self._patterns, self.cases)
        draws += expected - np.bincount(terms.series, slope * chance, terms.count)
        return draws, item_errors(self._snapshot, by_call, goes_through.astype(float))

    def _unflagged_share(self) -> tuple[Floats, Floats]:
        """Return the `merit` for the share of answers that people would not call a hallucination."""
        rows, judged = self._snapshot.table("estimate.scored", models=self.models), self._snapshot.judged
        terms = Terms.of(rows, 1 / np.bincount(rows["series"])[rows["series"]], len(self.models))
        truth = np.where(np.isnan(self.cases.truth), np.nan, 1.0)
        truth[judged["case_no"].filter(judged["flagged"]).to_numpy()] *= 0
        # Nothing is known beforehand of how many wrong answers people will call hallucinations.
        strata = np.where(self._patterns.stratum == Stratum.WRONG, Stratum.DISPUTED, self._patterns.stratum)
        draws = self._draws(terms, replace(self._patterns, stratum=strata), replace(self.cases, truth=truth))
        known = np.where(np.isnan(truth), strata[self.cases.pattern] != Stratum.FLAGGED, truth)
        return draws, item_errors(self._snapshot, terms, known)

    @cached_property
    def _share_no_worse(self) -> Floats:
        """The share of resamples in which one model (a row) scores at least as much as another."""
        scores = self._resampled
        return np.array([(own[:, None] >= scores - TOLERANCE).mean(axis=0) for own in scores.T])

    @cached_property
    def _gradients(self) -> Floats:
        """How each model's score (a row) changes with each series."""
        nudged = self._scores(self._series + _STEP * np.eye(len(self._series)))
        return np.asarray(np.round((nudged - self._centre).T / _STEP, 4))

    @cached_property
    def _spread_now(self) -> tuple[float, float]:
        """The mean half width of the intervals, and the mean standard deviation that the forecast gives."""
        nothing = self._snapshot.open_cases[:0]
        return _half_width(self.draws), float(self._predictive.sd_after(nothing, self._gradients).mean())

    @cached_property
    def _resampled(self) -> Floats:
        """The scores in each resample of the items."""
        errors = item_errors(self._snapshot, self._terms, self._predictive.plausible_verdicts())
        return self._scores(self._series + errors)

    def _scores(self, series: Floats) -> Floats:
        return scores_of(series, len(self.models))

    def _draws(self, terms: Terms, patterns: Patterns, cases: Cases) -> Floats:
        predictive = PosteriorPredictive(patterns, cases, CaseShares.of(terms, len(cases.truth)), self._seed)
        return predictive.draws - terms.offsets
