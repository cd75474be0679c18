"""The geometry of the ranking's charts."""

import math
from dataclasses import dataclass

from review_app.arbitration.ranking_types import ModelRank, Ranking
from review_app.wording import dollars


@dataclass(frozen=True)
class Axis:
    """Maps a value to a percentage of the axis's length."""

    low: float
    high: float
    ticks: list[tuple[float, str]]
    logarithmic: bool = False

    def at(self, value: float) -> float:
        value = math.log10(max(value, 10**self.low)) if self.logarithmic else value
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def score_axis(ranking: Ranking) -> Axis:
    shown = [
        value for model in ranking.models for value in (model.estimate_low, model.score) if value is not None
    ]
    least = min([*shown, 1.0 if ranking.chance_floor is None else ranking.chance_floor, 0.8])
    step = 10 if least >= 0.5 else 20
    low = math.floor(least * 100 / step) * step
    return Axis(low / 100, 1, [(tick / 100, f"{tick}%") for tick in range(low, 101, step)])


def shown_score(ranking: Ranking, model: ModelRank) -> float:
    """The figure that stands for the score: the estimate, until the queue is done."""
    return (model.estimate if ranking.status == "provisional" else model.score) or 0.0


def priced(ranking: Ranking) -> list[ModelRank]:
    """Cheapest first."""
    known = (model for model in ranking.models if model.cost_per_item is not None and model.score is not None)
    return sorted(known, key=lambda model: (model.cost_per_item, -shown_score(ranking, model)))


def frontier(ranking: Ranking) -> list[ModelRank]:
    """The models that no other beats on both cost and score."""
    best: list[ModelRank] = []
    for model in priced(ranking):
        if not best or shown_score(ranking, model) > shown_score(ranking, best[-1]):
            best.append(model)
    return best


def cost_axis(ranking: Ranking) -> Axis:
    """Logarithmic. A model that costs nothing stands at its left end."""
    powers = [math.log10(model.cost_per_item) for model in priced(ranking) if model.cost_per_item] or [0.0]
    low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers) + 0.1)
    return Axis(
        low, high, [(10.0**power, dollars(10.0**power)) for power in range(low, high + 1)], logarithmic=True
    )
