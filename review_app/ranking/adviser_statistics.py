"""The statistics of holding an adviser against people."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_DRAWS = 4_000
_MOST_UNSAMPLED = 0.2
_NEGLIGIBLE = 1e-15


class Cell(NamedTuple):
    """Cases that the scorer sorted alike, and of which the adviser said the same."""

    cases: int
    judged: int
    agreed: int
    sample: Sequence[Sequence[int]]
    """Those of the judged that were drawn at random: each one's item, and 1 where people agreed."""


def agreement_over_all(cells: Sequence[Cell]) -> tuple[float, float, float] | None:
    """What the agreement would be if people judged every case, and its 95% interval.

    Judged cases count as they are. The rest of each cell goes by its sample, under Jeffreys' prior. None
    while much of it lies in cells with no sample.
    """
    counts = [(*cell[:3], len(cell.sample), sum(hit for _, hit in cell.sample)) for cell in cells]
    cases, judged, agreed, sampled, hits = np.array(counts, np.int64).reshape(-1, 5).T
    left, total = cases - judged, int(cases.sum())
    if not judged.any() or left[sampled == 0].sum() > _MOST_UNSAMPLED * total:
        return None
    random = np.random.default_rng(0)
    rates = random.beta(hits + 0.5, sampled - hits + 0.5, (_DRAWS, len(cells)))
    draws = random.binomial(left, rates).sum(axis=1)
    reach = (np.quantile(draws, [0.025, 0.975]) - draws.mean()) * math.sqrt(_design_effect(cells))
    likely = left @ np.where(sampled, hits / np.maximum(sampled, 1), 0.5)
    # The prior pulls each small cell towards a half, so the interval reaches out from both centres.
    ends = np.array([likely, min(likely, draws.mean()) + reach[0], max(likely, draws.mean()) + reach[1]])
    share, low, high = (agreed.sum() + ends.clip(0, left.sum())) / total
    return float(share), float(min(low, share)), float(max(high, share))


def _design_effect(cells: Sequence[Cell]) -> float:
    """The queue serves an item's cases together, and an adviser that misreads one often misreads them all."""
    by_item: defaultdict[int, float] = defaultdict(float)
    apart = 0.0
    for cell in (cell for cell in cells if cell.sample):
        rate = fmean(hit for _, hit in cell.sample)
        for item, hit in cell.sample:
            pull = (hit - rate) * (cell.cases - cell.judged) / len(cell.sample)
            by_item[item] += pull
            apart += pull**2
    return max(1.0, sum(pull**2 for pull in by_item.values()) / apart) if apart else 1.0


class Stratum(NamedTuple):
    """Judged cases that are alike to people and to the scorer, and how many the adviser called correct."""

    cases: int
    credited: int
    own_cases: int
    """Those of one model."""
    own_credited: int


def leaning(strata: Iterable[Stratum]) -> tuple[float, float]:
    """How many more of a model's cases were credited than an even hand would credit, and the p-value of that.

    The exact, two-sided form of the Cochran-Mantel-Haenszel test. A grader that errs at random lifts weak
    models and lowers strong ones; comparing within strata keeps that from passing for favour.
    """
    chances, least, observed, expected = np.ones(1), 0, 0, 0.0
    for stratum in strata:
        first, own = _hypergeometric(stratum.cases, stratum.credited, stratum.own_cases)
        chances, least = np.convolve(chances, own), least + first
        observed += stratum.own_credited
        expected += stratum.own_cases * stratum.credited / stratum.cases
    counts = least + np.arange(len(chances))
    tail = min(chances[counts <= observed].sum(), chances[counts >= observed].sum())
    return observed - expected, min(1.0, 2 * float(tail))


def _hypergeometric(cases: int, marked: int, drawn: int) -> tuple[int, NDArray[np.float64]]:
    """The least count of any likelihood, and the chance of each count from there."""
    least = max(0, drawn + marked - cases)
    k = np.arange(least, min(marked, drawn), dtype=float)
    steps = np.log((marked - k) * (drawn - k) / ((k + 1) * (cases - marked - drawn + k + 1)))
    logs = np.concatenate([[0], np.cumsum(steps)])
    likely = np.flatnonzero(logs > logs.max() + math.log(_NEGLIGIBLE))
    chances = np.exp(logs[likely] - logs.max())
    return least + int(likely[0]), chances / chances.sum()
