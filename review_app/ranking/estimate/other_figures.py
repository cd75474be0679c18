"""Draws of what else can decide a place: gates, the straight-through rate and the hallucination rate.

Each has a row a draw and a column a model, and more is better.
"""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.estimated_scores import EstimatedScores
from review_app.ranking.estimate.evidence import SAME, CaseShares, Floats, Mask, Side, Terms
from review_app.ranking.estimate.forecast import Forecast

_SLOPE_STEPS = 16


def gate_passes(estimated: EstimatedScores, gates: dict[str, float]) -> Mask:
    inputs = estimated.inputs
    terms, gate_of_task = inputs.terms, {task: number for number, task in enumerate(gates)}
    gate = np.array([gate_of_task.get(task, -1) for task in inputs.tasks])[inputs.task_of_item[terms.item]]
    gated = gate >= 0
    series, share = (gate * terms.count + terms.series)[gated], terms.share[gated]
    share = share / np.bincount(series, share)[series]
    by_task = Terms(series, terms.case[gated], terms.item[gated], share, terms.count * len(gates))
    draws = _draws(estimated, by_task).reshape(-1, len(gates), terms.count)
    return np.asarray((estimated.scores(draws) >= np.array([*gates.values()])[:, None] - SAME).all(axis=1))


def straight_through(snapshot: Snapshot, estimated: EstimatedScores) -> Floats:
    """A product of verdicts for each call, taken as linear about their expected values."""
    rows, count = snapshot.table("estimate.critical", models=estimated.models), len(estimated.models)
    series, case, item, call = (
        np.asarray(rows[name], int) for name in ("series", "case_no", "item_no", "call")
    )
    weight, chance = np.asarray(rows["weight"]), estimated.forecast.expected_verdicts()[case].clip(min=1e-9)
    whole = np.exp(np.bincount(call, np.log(chance)))[call]
    expected = np.bincount(series, weight * whole / np.bincount(call)[call], count)
    # In steps, so that many cases have the same shares.
    slope = weight * np.maximum(np.rint(whole / chance * _SLOPE_STEPS), 0.25) / _SLOPE_STEPS
    draws = _draws(estimated, Terms(series, case, item, slope, count))
    return np.asarray(expected + draws - np.bincount(series, slope * chance, count))


def unflagged_share(snapshot: Snapshot, estimated: EstimatedScores) -> Floats:
    """The same model, of another verdict: that an answer is no hallucination."""
    rows, inputs = snapshot.table("estimate.scored", models=estimated.models), estimated.inputs
    series, case, item = (np.asarray(rows[name], int) for name in ("series", "case_no", "item_no"))
    terms = Terms(series, case, item, 1 / np.bincount(series)[series], len(estimated.models))
    truth = np.where(np.isnan(inputs.cases.truth), np.nan, 1.0)
    flagged = snapshot.judged["case_no"].filter(pc.fill_null(snapshot.judged["flagged"], False)).to_numpy()
    truth[flagged] *= 0
    # Nothing is known beforehand of how many wrong answers people will call hallucinations.
    sides = np.where(inputs.patterns.side == Side.WRONG, Side.DISPUTED, inputs.patterns.side)
    shares = CaseShares.of(terms, len(truth))
    return Forecast(
        replace(inputs.patterns, side=sides), replace(inputs.cases, truth=truth), shares, estimated.seed
    ).draws


def _draws(estimated: EstimatedScores, terms: Terms) -> Floats:
    inputs = estimated.inputs
    shares = CaseShares.of(terms, len(inputs.cases.truth))
    return Forecast(inputs.patterns, inputs.cases, shares, estimated.seed).draws
