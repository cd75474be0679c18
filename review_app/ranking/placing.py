"""The order of the models, from their figures alone: a stranger can work it out from a publication."""

import math

from review_app.ranking.results import ModelRank, TaskSize
from scoring import Grid


def place(grid: Grid, models: list[ModelRank], tasks: list[TaskSize]) -> None:
    """Sets `failed_gates` and `rank`, and sorts. Models that nothing separates share a rank."""
    for model in models:
        # A model with no answer on a task has not shown that it passes.
        model.failed_gates = [
            task.task
            for task in tasks
            if task.gate and (task.task not in model.tasks or model.tasks[task.task].score_max < task.gate)
        ]
    models.sort(key=lambda model: (_order(grid, model), model.model))
    keys = [_order(grid, model) for model in models]
    for model, own in zip(models, keys, strict=True):
        model.rank = keys.index(own) + 1


def _order(grid: Grid, model: ModelRank) -> tuple[float, ...]:
    leading = {
        "score": _descending(model.placing_score),
        "straight_through": _descending(model.straight_through),
        "hallucination_rate": _ascending(model.hallucination_rate),
    }[grid.rank_by]
    tier = model.score is None, model.unusable, bool(model.failed_gates)
    return *tier, leading, _ascending(model.hallucination_rate), _ascending(model.cost_per_item)


def _ascending(figure: float | None) -> float:
    return math.inf if figure is None else figure


def _descending(figure: float | None) -> float:
    return math.inf if figure is None else -figure
