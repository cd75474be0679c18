"""Tells which verdicts are a random sample, and which were picked."""

import numpy as np
from numpy.typing import NDArray

_LEAST_DENSITY = 0.88
_GAP_COST = 4
_RECENT = 30
_GAPS_ALLOWED_RECENTLY = 15


def dense_prefix(judged: NDArray[np.bool_]) -> int:
    """Return how many cases at the head of a queue have been worked through. `judged` is in serving order.

    Skipping leaves small gaps. Someone who picks cases leaves many gaps, or one long one.
    """
    done = np.cumsum(judged)
    length = np.arange(1, len(judged) + 1)
    gaps = length - done
    recent_gaps = gaps - np.concatenate([np.zeros(_RECENT, int), gaps])[: len(gaps)]
    broken_off = np.logical_or.accumulate(recent_gaps > _GAPS_ALLOWED_RECENTLY)
    ends = np.flatnonzero(judged & ~broken_off & (done >= _LEAST_DENSITY * length))
    # The best end, not the last: a long dense stretch must not carry in the picks that lie just past it.
    return int(ends[np.argmax(done[ends] - _GAP_COST * gaps[ends])]) + 1 if len(ends) else 0
