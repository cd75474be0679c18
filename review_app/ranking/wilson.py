"""Wilson's 95% interval of a rate."""

import math

_Z = 1.96


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, round(centre - half, 12)), min(1.0, round(centre + half, 12))
