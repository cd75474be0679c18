"""The item's own effect: verdicts on one question go together, and so say less than as many apart."""

import numpy as np

from review_app.ranking.estimate.evidence import Codes, Floats, Mask

_PRIOR_CORRELATION = 0.3
_PRIOR_WEIGHT = 4.0
"""As much as sixteen verdicts at even odds."""
_MOST_CORRELATION = 0.9


def likeness_within_items(question: Codes, accepted: Mask, chances: Floats) -> float:
    """The correlation of two verdicts on one question, beyond what their chances explain."""
    _, group, sizes = np.unique(question, return_inverse=True, return_counts=True)

    def over_pairs(values: Floats) -> float:
        # Each verdict counts once, however many it is paired with, so that one long sheet cannot decide it.
        products = np.bincount(group, values) ** 2 - np.bincount(group, values**2)
        return float((products / np.maximum(sizes - 1, 1)).sum())

    together, apart = over_pairs(accepted - chances), over_pairs(np.sqrt(chances * (1 - chances)))
    correlation = (together + _PRIOR_WEIGHT * _PRIOR_CORRELATION) / (apart + _PRIOR_WEIGHT)
    return min(max(correlation, 0), _MOST_CORRELATION)


def verdict_weights(question: Codes, judged: Mask, correlation: float) -> Floats:
    """For each case, what its verdict is worth against one on a question of its own; 0 where it has none."""
    others = np.maximum(np.bincount(question, judged)[question] - 1, 0)
    return np.asarray(judged / (1 + others * correlation))
