"""The gap between two models on the same items, and its interval."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.bootstrap import resampling_errors
from review_app.ranking.estimate.estimated_scores import TAILS, harmonic_mean
from review_app.ranking.estimate.evidence import CaseShares, Codes, Floats, Patterns, Terms
from review_app.ranking.estimate.forecast import Forecast
from review_app.ranking.estimate.gathering import gather
from review_app.review.sample import dense_prefix

_SERIES = 4
"""The score, or the presence, of A and of B; then the recall of each."""


class Gap(NamedTuple):
    gap: float
    gap_low: float
    gap_high: float
    gap_min: float
    gap_max: float


def paired_gap(snapshot: Snapshot, rows: pd.DataFrame, between: Codes) -> Gap:
    """`rows` are those of `versions.terms`, and `between` the cases that could set the two apart."""
    series, case = (rows["side"] + 2 * rows["measure"]).to_numpy(int), rows["case_no"].to_numpy(int)
    task = pd.factorize(rows["task"])[0] * (snapshot.grid.average == "tasks")
    terms = Terms(series, case, rows["item_no"].to_numpy(int), _paired_shares(rows, series, task), _SERIES)
    right = (rows["final"] == "correct").to_numpy()
    undecided = (rows["final"] == "undecided").to_numpy()
    in_doubt = undecided & np.isin(case, between)

    def total(credit: Floats) -> Floats:
        return np.asarray(np.bincount(series, terms.share * credit, _SERIES))

    def gap(sums: Floats) -> Floats:
        scores = harmonic_mean(sums[..., :2], sums[..., 2:]) if rows["measure"].any() else sums[..., :2]
        return np.asarray(scores[..., 1] - scores[..., 0])

    seed, credit = abs(snapshot.grid.review.seed), np.zeros(len(snapshot.board))
    # A case that both share and nobody has decided moves both alike.
    known = total(right + 0.5 * (undecided & ~in_doubt))
    expected, draws = known, known[None, :]
    if in_doubt.any():
        forecast = _forecast(snapshot, terms, in_doubt, between, seed)
        expected, draws = known + forecast.mean[:_SERIES], known + forecast.draws[:, :_SERIES]
        credit[case[in_doubt]] = forecast.plausible_verdicts()[case[in_doubt]]
    credit[case[right]] = 1
    stratum_of_item = np.zeros(terms.item.max() + 1, int)
    stratum_of_item[terms.item] = task
    errors = resampling_errors(terms, credit, stratum_of_item, seed)
    centre, (low, high) = gap(expected), np.quantile(gap(np.resize(draws, errors.shape) + errors), TAILS)
    least, most = (gap(known + total(in_doubt * (series % 2 == side))) for side in (0, 1))
    return Gap(*(round(float(v), 12) for v in (centre, min(low, centre), max(high, centre), least, most)))


def _paired_shares(rows: pd.DataFrame, series: Codes, task: Codes) -> Floats:
    """Each one's shares are of all its own items. Here they are of those in common."""
    shares = rows["share"].groupby([series, task])
    tasks = pd.Series(task).groupby(series).transform("nunique")
    return np.asarray(rows["share"] / shares.transform("sum") / tasks, float)


def _forecast(snapshot: Snapshot, terms: Terms, in_doubt: np.ndarray, between: Codes, seed: int) -> Forecast:
    """Learnt from the cases between the two, whose own serving order makes them a sample of themselves."""
    inputs = gather(snapshot, snapshot.names("model"))
    cases, patterns = inputs.cases, inputs.patterns
    doubtful = between[~(snapshot.board.sorted_as["correct"] | snapshot.board.sorted_as["wrong"])[between]]
    sampled = cases.sampled.copy()
    sampled[doubtful[: dense_prefix(~np.isnan(cases.truth[doubtful]) | cases.disputed[doubtful])]] = True
    author = np.zeros(len(sampled), int)
    author[terms.case[terms.case >= 0]] = terms.series[terms.case >= 0] % 2
    doubled = {name: np.repeat(getattr(patterns, name), 2, axis=0) for name in vars(patterns)}
    by_author = replace(Patterns(**doubled), authors=np.tile(np.eye(2), (len(patterns.side), 1)))
    # A further series gives the judged cases a share, without which the forecast would not learn from them.
    shares = Terms(
        np.concatenate([terms.series[in_doubt], np.full(len(doubtful), _SERIES)]),
        np.concatenate([terms.case[in_doubt], doubtful]),
        terms.item[:0],
        np.concatenate([terms.share[in_doubt], np.full(len(doubtful), 1 / len(between))]),
        _SERIES + 1,
    )
    cases = replace(cases, pattern=2 * cases.pattern + author, sampled=sampled)
    return Forecast(by_author, cases, CaseShares.of(shares, len(sampled)), seed)
