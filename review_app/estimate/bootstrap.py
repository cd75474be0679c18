"""A paired bootstrap over items: would another draw of items give the same order?"""

import numpy as np

from review_app.estimate.evidence import Codes, Floats, Terms

RESAMPLES = 2_000
# Beyond this, items are dealt at random into groups that are resampled whole: the variance is the same.
_MOST_UNITS = 1_000


def resampled_series(terms: Terms, credit: Floats, stratum_of_item: Codes, seed: int) -> Floats:
    """A row a resample, a column a series. `credit` is what each case earns, from 0 to 1."""
    rng = np.random.default_rng(seed)
    unit_of_item = np.zeros(len(stratum_of_item), int)
    items = np.flatnonzero(np.bincount(terms.item))
    counts = []
    for stratum in np.unique(stratum_of_item[items]):
        members = rng.permutation(items[stratum_of_item[items] == stratum])
        units = min(len(members), max(50, _MOST_UNITS * len(members) // len(items)))
        unit_of_item[members] = sum(part.shape[1] for part in counts) + np.arange(len(members)) % units
        counts.append(rng.multinomial(units, np.full(units, 1 / units), RESAMPLES))
    times_drawn = np.hstack(counts).astype(float)
    slots = unit_of_item[terms.item] * terms.count + terms.series

    def totals(weights: Floats) -> Floats:
        sums = np.bincount(slots, weights, times_drawn.shape[1] * terms.count)
        return np.asarray(times_drawn @ sums.reshape(-1, terms.count))

    earned = totals(terms.share * np.where(terms.case >= 0, credit[terms.case], 0))
    return earned / np.maximum(totals(terms.share), 1e-300)
