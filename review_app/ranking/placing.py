"""The order of the models, from their figures alone: a stranger can work it out from a publication."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np
import pandas as pd

from review_app.ranking.results import ModelRank, TaskSize
from scoring import Grid

ItemFigures = Callable[[], pd.DataFrame]
"""Gives a row for each model, item and measure (`score` or `recall`), with the item's `task`, the `score` and
`straight_through` earned on it, and its `flags` and `fields`. An undecided field earns half."""

_DIGITS = 9


def place(grid: Grid, models: list[ModelRank], tasks: list[TaskSize], by_item: ItemFigures | None) -> None:
    """Set `failed_gates` and `rank`, and sort. A model's rank is one more than the models ahead of it.

    Of two models whose order would differ on the items that both answered, neither is ahead, and each has the
    other in `tied_with`. Publications of format 2 lack that rule, and give no `by_item`.
    """
    items = sum(task.items for task in tasks)
    for model in models:
        # A model with no answer on a task has not shown that it passes.
        model.failed_gates = [
            task.task
            for task in tasks
            if task.gate and (task.task not in model.tasks or model.tasks[task.task].score_max < task.gate)
        ]
    order = {model.model: (tier(model, items), _figures(grid, model)) for model in models}
    models.sort(key=lambda model: (order[model.model], model.model))
    ties = set()
    if by_item and any(model.failed_items for model in models):
        ties = _reversed_on_common_items(grid, models, items, by_item())
    for model in models:
        name = model.model
        model.tied_with = [other.model for other in models if {name, other.model} in ties]
        model.rank = 1 + sum(
            key < order[name] and other not in model.tied_with for other, key in order.items()
        )
    models.sort(key=lambda model: (model.rank, model.failed_items * bool(model.tied_with)))


def tier(model: ModelRank, items: int) -> tuple[bool, ...]:
    """Return the faults that put a model after those without them, the worst first."""
    return model.score is None, model.lacks_too_many(items), model.unusable, bool(model.failed_gates)


def _figures(grid: Grid, model: ModelRank) -> tuple[float, ...]:
    leading = {
        "score": _descending(model.placing_score),
        "straight_through": _descending(model.straight_through),
        "hallucination_rate": _ascending(model.hallucination_rate),
    }[grid.rank_by]
    return leading, _ascending(model.hallucination_rate), _ascending(model.cost_per_item)


def _reversed_on_common_items(
    grid: Grid, models: list[ModelRank], items: int, by_item: pd.DataFrame
) -> set[frozenset[str]]:
    rows = dict(iter(by_item.groupby("model")))
    overall = {name: _leading_figure(grid, own) for name, own in rows.items()}

    def on_items_of(other: ModelRank, model: ModelRank) -> float:
        """The model's leading figure, moved by as much as leaving out the other's failed items moves it."""
        own = rows[model.model]
        common = own[own["item"].isin(rows[other.model]["item"])]
        return _figures(grid, model)[0] + _leading_figure(grid, common) - overall[model.model]

    ties = set()
    for a, b in combinations((model for model in models if model.model in rows), 2):
        if (a.failed_items or b.failed_items) and tier(a, items) == tier(b, items):
            leads = _figures(grid, a)[0] - _figures(grid, b)[0], on_items_of(b, a) - on_items_of(a, b)
            as_ranked, on_common = np.sign(np.round(leads, _DIGITS))
            if as_ranked != on_common:
                ties.add(frozenset((a.model, b.model)))
    return ties


def _leading_figure(grid: Grid, rows: pd.DataFrame) -> float:
    """Return the figure that `rank_by` names over these items, so that the lowest is the best."""
    graded = rows[rows["measure"] == "score"]
    if graded.empty:
        return math.nan
    if grid.rank_by == "hallucination_rate":
        return float(graded["flags"].sum() / graded["fields"].sum())
    if grid.rank_by == "straight_through":
        return -float(graded["straight_through"].mean())
    parts = ["measure", "task"] if grid.average == "tasks" else ["measure"]
    means = rows.groupby(parts)["score"].mean().groupby("measure").mean()
    # With a recall, the score is the harmonic mean of the two measures.
    return -float(len(means) / (1 / means).sum()) if means.all() else 0


def _ascending(figure: float | None) -> float:
    return math.inf if figure is None else figure


def _descending(figure: float | None) -> float:
    return math.inf if figure is None else -figure
