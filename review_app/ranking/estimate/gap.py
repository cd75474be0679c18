"""The gap between two models is estimated on the items that both answered."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.arrays import CaseShares, Codes, Floats, Mask, Patterns, Terms
from review_app.ranking.estimate.inputs import item_errors, patterns_and_cases
from review_app.ranking.estimate.prediction import PosteriorPredictive
from review_app.ranking.estimate.scores import interval_around, scores_of
from review_app.review.sample import dense_prefix
from scoring import Grid

_SERIES = 4
"""The series are the score (or presence) of A and of B, and then the recall of each."""


class Gap(NamedTuple):
    """B's score less A's, with the fields as `Diff` describes them."""

    gap: float
    gap_low: float
    gap_high: float
    gap_min: float
    gap_max: float


def reweighted(rows: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """Return rows of the query `versions.terms`, with each `share` scaled to a score on just their items.

    They also get the column `series`.
    """
    series = rows["side"] + 2 * rows["measure"]
    part = pd.Series(pd.factorize(rows["task"])[0] * (grid.average == "tasks"))
    of_item = (rows["share"] - rows["forfeit"]).groupby([series, rows["item_no"]]).transform("sum")
    items = rows["item_no"].groupby([series, part]).transform("nunique")
    whole = of_item * items * part.groupby(series).transform("nunique")
    return rows.assign(series=series, share=rows["share"] / whole, forfeit=rows["forfeit"] / whole)


def series_sums(rows: pd.DataFrame, credit: "pd.Series[Any]") -> Floats:
    """Return each series of `reweighted` rows, where each row earns its `credit`."""
    return np.asarray(np.bincount(rows["series"], rows["share"] * credit - rows["forfeit"], _SERIES), float)


def gap_of(rows: pd.DataFrame, series: Floats) -> Floats:
    """Return B's score less A's from the series of these rows, which lie along the last axis."""
    scores = scores_of(series if rows["measure"].any() else series[..., :2], 2)
    return np.asarray(scores[..., 1] - scores[..., 0])


def paired_gap(snapshot: Snapshot, paired: pd.DataFrame, between: Codes) -> Gap:
    """Return the gap between two models on the items that both answered.

    Args:
        snapshot: The benchmark as it is now.
        paired: The rows of `versions.terms` on those items, with the columns `open` and `known` of `diff`.
        between: The cases that could set the two apart, in queue order.
    """
    rows = reweighted(paired, snapshot.grid)
    series, case, item = (rows[name].to_numpy(int) for name in ("series", "case_no", "item_no"))
    share, forfeit, in_doubt = (rows[name].to_numpy() for name in ("share", "forfeit", "open"))
    terms = Terms(series, case, item, share, _SERIES, forfeit)
    seed, credit = abs(snapshot.grid.review.seed), np.zeros(len(snapshot.board))
    known = series_sums(rows, rows["known"])
    expected, draws = known, known[None, :]
    if in_doubt.any():
        predictive = _predictive(snapshot, terms, in_doubt, between, seed)
        expected, draws = known + predictive.mean[:_SERIES], known + predictive.draws[:, :_SERIES]
        credit[case[in_doubt]] = predictive.plausible_verdicts()[case[in_doubt]]
    credit[case[rows["final"] == "correct"]] = 1
    errors = item_errors(snapshot, terms, credit)
    interval = interval_around(gap_of(rows, expected), gap_of(rows, np.resize(draws, errors.shape) + errors))
    extremes = (series_sums(rows, rows["known"] + (rows["open"] & (rows["side"] == side))) for side in (0, 1))
    return Gap(*interval, *(round(float(gap_of(rows, sums)), 12) for sums in extremes))


def _predictive(
    snapshot: Snapshot, terms: Terms, in_doubt: Mask, between: Codes, seed: int
) -> PosteriorPredictive:
    """Fit the model to the cases between the two, whose own queue order makes them a sample."""
    patterns, cases = patterns_and_cases(snapshot)
    doubtful = between[~(snapshot.board.sorted_as["correct"] | snapshot.board.sorted_as["wrong"])[between]]
    sampled = cases.sampled.copy()
    sampled[doubtful[: dense_prefix(~np.isnan(cases.truth[doubtful]) | cases.disputed[doubtful])]] = True
    author = np.zeros(len(sampled), int)
    author[terms.case[terms.case >= 0]] = terms.series[terms.case >= 0] % 2
    doubled = {name: np.repeat(getattr(patterns, name), 2, axis=0) for name in vars(patterns)}
    by_author = replace(Patterns(**doubled), authors=np.tile(np.eye(2), (len(patterns.stratum), 1)))
    # A further series gives the judged cases a share, without which the model would not learn from them.
    shares = Terms(
        np.concatenate([terms.series[in_doubt], np.full(len(doubtful), _SERIES)]),
        np.concatenate([terms.case[in_doubt], doubtful]),
        terms.item[:0],
        np.concatenate([terms.share[in_doubt], np.full(len(doubtful), 1 / len(between))]),
        _SERIES + 1,
    )
    cases = replace(cases, pattern=2 * cases.pattern + author, sampled=sampled)
    return PosteriorPredictive(by_author, cases, CaseShares.of(shares, len(sampled)), seed)
