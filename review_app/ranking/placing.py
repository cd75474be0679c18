"""The order of the models follows from their figures alone, so a publication's reader can check it."""

import math
from itertools import combinations
from statistics import harmonic_mean
from typing import TYPE_CHECKING

import numpy as np

from review_app.ranking.results import ModelRank, TaskSize
from review_app.ranking.scores import Query
from scoring import Grid

if TYPE_CHECKING:
    from pandas import DataFrame

_DIGITS = 9


def place(grid: Grid, models: list[ModelRank], tasks: list[TaskSize], query: Query | None) -> list[ModelRank]:
    """Set each model's `failed_gates`, `rank` and `tied_with`, and return the list, which is sorted in place.

    A model's rank is one more than the number of models ahead of it. Two models whose order would differ on
    the items that both answered are tied. That rule needs `query`, and is skipped without it.
    """
    items = sum(task.items for task in tasks)
    for model in models:
        # A model with no answer on a task has not shown that it passes.
        model.failed_gates = [
            task.task
            for task in tasks
            if task.gate and (task.task not in model.tasks or model.tasks[task.task].score_max < task.gate)
        ]
    order = {model.model: (tier(model, items), _sort_key(grid, model)) for model in models}
    models.sort(key=lambda model: (order[model.model], model.model))
    ties = set()
    if query and any(model.failed_items for model in models):
        ties = _reversed_on_common_items(grid, models, items, query("scores.by_item").to_pandas())
    for model in models:
        name = model.model
        model.tied_with = [other.model for other in models if {name, other.model} in ties]
        model.rank = 1 + sum(
            key < order[name] and other not in model.tied_with for other, key in order.items()
        )
    models.sort(key=lambda model: (model.rank, model.failed_items * bool(model.tied_with)))
    return models


def tier(model: ModelRank, items: int) -> tuple[bool, ...]:
    """Return the faults that put a model after those without them, the worst first."""
    return model.score is None, model.lacks_too_many(items), model.unusable, bool(model.failed_gates)


def _sort_key(grid: Grid, model: ModelRank) -> tuple[float, ...]:
    """Return the figure that `rank_by` names and then the tie-breaks, so that the lowest is the best."""
    leading = model.placing_score if grid.rank_by == "score" else getattr(model, grid.rank_by)
    if leading is not None and grid.rank_by != "hallucination_rate":
        leading = -leading
    figures = leading, model.hallucination_rate, model.cost_per_item
    return tuple(math.inf if figure is None else figure for figure in figures)


def _reversed_on_common_items(
    grid: Grid, models: list[ModelRank], items: int, by_item: "DataFrame"
) -> set[frozenset[str]]:
    """Return the pairs of models whose order would differ on the items that both answered."""
    rows = dict(iter(by_item.groupby("model")))
    overall = {name: _leading_figure(grid, own) for name, own in rows.items()}

    def on_items_of(other: ModelRank, model: ModelRank) -> float:
        """Return the model's leading figure, shifted by leaving out the other's failed items."""
        own = rows[model.model]
        common = own[own["item"].isin(rows[other.model]["item"])]
        return _sort_key(grid, model)[0] + _leading_figure(grid, common) - overall[model.model]

    ties = set()
    for a, b in combinations((model for model in models if model.model in rows), 2):
        if (a.failed_items or b.failed_items) and tier(a, items) == tier(b, items):
            leads = _sort_key(grid, a)[0] - _sort_key(grid, b)[0], on_items_of(b, a) - on_items_of(a, b)
            as_ranked, on_common = np.sign(np.round(leads, _DIGITS))
            if as_ranked != on_common:
                ties.add(frozenset((a.model, b.model)))
    return ties


def _leading_figure(grid: Grid, rows: "DataFrame") -> float:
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
    return -float(harmonic_mean(means.tolist()))
