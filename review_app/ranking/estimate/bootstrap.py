"""A paired bootstrap over items shows whether another draw of items would give the same order."""

import numpy as np

from review_app.ranking.estimate.arrays import Codes, Floats, Terms

RESAMPLES = 2_000
# Beyond this, items are put at random into groups that are resampled whole. The variance is the same.
_MOST_UNITS = 1_000
_FEWEST_UNITS = 30
_FEWEST_SOURCES = 10


def bootstrap_errors(
    terms: Terms, credit: Floats, stratum_of_item: Codes, source_of_item: Codes, seed: int
) -> Floats:
    """Return how far each resample (a row) moves each series (a column).

    Args:
        terms: The terms of the series.
        credit: What each case earns, from 0 to 1.
        stratum_of_item: A code for each item. Items are resampled among those with the same code.
        source_of_item: A code for each item. The questions on one source are not independent, so they are
            drawn together. With only a few sources, those are taken as given, and items are drawn singly.
        seed: The seed of the resamples.
    """
    rng = np.random.default_rng(seed)
    unit_of_item = np.zeros(len(stratum_of_item), int)
    items = np.flatnonzero(np.bincount(terms.item))
    counts: list[Floats] = []
    for stratum in np.unique(stratum_of_item[items]):
        members = items[stratum_of_item[items] == stratum]
        sources, cluster = np.unique(source_of_item[members], return_inverse=True)
        if len(sources) < _FEWEST_SOURCES:
            sources, cluster = members, np.arange(len(members))
        units = min(len(sources), max(_FEWEST_UNITS, _MOST_UNITS * len(members) // len(items)))
        before = sum(part.shape[1] for part in counts)
        unit_of_item[members] = before + rng.permutation(len(sources))[cluster] % units
        counts.append(_times_drawn(rng, units))
    times_drawn = np.hstack(counts)
    slots = unit_of_item[terms.item] * terms.count + terms.series

    def totals(weights: Floats) -> Floats:
        sums = np.bincount(slots, weights, times_drawn.shape[1] * terms.count)
        return np.asarray(times_drawn @ sums.reshape(-1, terms.count))

    earned = totals(terms.share * np.where(terms.case >= 0, credit[terms.case], 0) - terms.forfeit)
    possible = totals(terms.share - terms.forfeit)
    means = earned / np.maximum(possible, 1e-300)
    # A resample with none of a model's items says nothing of it.
    return np.where(possible[1:] > 0, means[1:] - means[0], 0)


def _times_drawn(rng: np.random.Generator, units: int) -> Floats:
    """Return how often each resample (a row) draws each unit, after a first row that takes each once."""
    drawn = rng.integers(units, size=(RESAMPLES, units)) + units * np.arange(RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=RESAMPLES * units).reshape(RESAMPLES, units)
    return np.vstack([np.ones(units), counts])
