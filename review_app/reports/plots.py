"""The geometry of the ranking's charts."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from review_app.arbitration.ranking_types import ModelRank, Ranking

_LABEL_HEIGHT, _LABEL_WIDTH = 7.5, 30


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


class Point(NamedTuple):
    """A model on the cost chart. Places are percentages of the axes."""

    model: ModelRank
    x: float
    y: float
    label_y: float
    on_frontier: bool


def score_axis(ranking: Ranking) -> Axis:
    shown = [v for model in ranking.models for v in (model.estimate_low, model.score, model.machine_score)]
    least = min(value for value in (*shown, ranking.chance_floor, 0.8) if value is not None)
    step = 5 if least >= 0.8 else 10 if least >= 0.5 else 20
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
    ticks = [(10.0**power, f"${10.0**power:,.{max(0, -power)}f}") for power in range(low, high + 1)]
    return Axis(low, high, ticks, logarithmic=True)


def cost_points(ranking: Ranking) -> list[Point]:
    """Cheapest first. A label that would cover another moves down."""
    costs, scores = cost_axis(ranking), score_axis(ranking)
    best = {model.model for model in frontier(ranking)}
    points: list[Point] = []
    for model in sorted(priced(ranking), key=lambda model: -shown_score(ranking, model)):
        x, y = costs.at(model.cost_per_item or 0), scores.at(shown_score(ranking, model))
        below = [point.label_y - _LABEL_HEIGHT for point in points if abs(point.x - x) < _LABEL_WIDTH]
        points.append(Point(model, x, y, min([y, *below]), model.model in best))
    return sorted(points, key=lambda point: point.x)


def heat_columns(ranking: Ranking, by: str) -> list[str]:
    """The `tasks` or `fields` of a heat map; none where there is only one."""
    names = [task.task for task in ranking.tasks] if by == "tasks" else []
    names += (name for model in ranking.models for name in getattr(model, by))
    columns = list(dict.fromkeys(names))
    return columns if len(columns) > 1 else []
