"""These statistics measure a grader, whether the scorer or an adviser, against people's verdicts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Z = 1.96
_DRAWS = 4_000
_MOST_UNSAMPLED = 0.2


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval of a rate."""
    if not trials:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, round(centre - half, 12)), min(1.0, round(centre + half, 12))


class Cell(NamedTuple):
    """Cases that the scorer sorted alike, and of which the adviser said the same."""

    cases: int
    judged: int
    agreed: int
    sample: Sequence[Sequence[int]]
    """Each judged case that was drawn at random gives its item, and 1 if people agreed or else 0."""


def agreement_over_all(cells: Sequence[Cell]) -> tuple[float, float, float] | None:
    """Return the agreement as it would be if people judged every case, and the ends of its 95% interval.

    Judged cases count as they are. The rest of each cell goes by its sample, under Jeffreys' prior. The
    result is None while too many cases lie in cells with no sample.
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
    """Return how much clustering by item inflates the variance. The queue serves an item's cases together."""
    by_item: defaultdict[int, float] = defaultdict(float)
    apart = 0.0
    for cell in (cell for cell in cells if cell.sample):
        rate = fmean(hit for _, hit in cell.sample)
        for item, hit in cell.sample:
            residual = (hit - rate) * (cell.cases - cell.judged) / len(cell.sample)
            by_item[item] += residual
            apart += residual**2
    return max(1.0, sum(residual**2 for residual in by_item.values()) / apart) if apart else 1.0


class Stratum(NamedTuple):
    """Judged cases that are alike to people and to the scorer, and how many the adviser called correct."""

    cases: int
    credited: int
    own_cases: int
    """This many of the cases are answers of the model that is being tested."""
    own_credited: int


def mantel_haenszel(strata: Iterable[Stratum]) -> tuple[float, float]:
    """Return how many more of a model's cases were credited than chance would give, and the p-value.

    This is the exact, two-sided Cochran-Mantel-Haenszel test. A grader that errs at random lifts weak models
    and lowers strong ones, and comparing within strata keeps that from looking like favour.
    """
    chances, observed, expected = np.ones(1), 0, 0.0
    for cases, credited, own_cases, own_credited in strata:
        chances = np.convolve(chances, _hypergeometric(cases, credited, own_cases))
        observed += own_credited
        expected += own_cases * credited / cases
    tail = min(chances[: observed + 1].sum(), chances[observed:].sum())
    return observed - expected, float(np.clip(2 * tail, 0, 1))


def _hypergeometric(cases: int, credited: int, drawn: int) -> NDArray[np.float64]:
    """Return the chance of each number of credited cases, from 0 to `drawn`, among that many at random."""

    def log_ways(among: int, chosen: int) -> float:
        if not 0 <= chosen <= among:
            return -math.inf
        return math.lgamma(among + 1) - math.lgamma(chosen + 1) - math.lgamma(among - chosen + 1)

    ways = [log_ways(credited, hits) + log_ways(cases - credited, drawn - hits) for hits in range(drawn + 1)]
    return np.asarray(np.exp(np.array(ways) - log_ways(cases, drawn)))
