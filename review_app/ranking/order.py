"""The order of the models, and what may be said of it."""

import dataclasses
import math
from collections.abc import Callable
from itertools import groupby, pairwise
from weakref import WeakKeyDictionary

from review_app.board.board import Board
from review_app.names import name_key
from review_app.ranking import caveats
from review_app.ranking.estimate.estimated_scores import EstimatedScores
from review_app.ranking.results import ModelRank, Ranking, ReasonCount, TaskSize
from review_app.ranking.scores import NO_TASK, chance_floor, model_figures
from review_app.review.snapshot import Snapshot
from scoring import Grid

REASONS = ("hallucination", "needs-review", "reworded", "control", "reading", "rule-queued", "stale")


_rankings: WeakKeyDictionary[Snapshot, Ranking] = WeakKeyDictionary()
_machine_orders: WeakKeyDictionary[Board, dict[str, tuple[float, ...]]] = WeakKeyDictionary()


def rank(snapshot: Snapshot) -> Ranking:
    """Worked out once a snapshot, so callers must not change what they get."""
    if snapshot not in _rankings:
        _rankings[snapshot] = _ranking(snapshot)
    return _rankings[snapshot]


def _ranking(snapshot: Snapshot) -> Ranking:
    grid, models = snapshot.grid, model_figures(snapshot)
    gates = {name_key(task): spec.gate for task, spec in grid.tasks.items()}
    tasks = [
        TaskSize(**row, gate=gates.get(name_key(row["task"])))
        for row in snapshot.rows("scores.tasks", none=NO_TASK)
    ]
    items = sum(task.items for task in tasks)
    scored = [model for model in models if model.score is not None]
    estimated = (
        EstimatedScores(snapshot, [model.model for model in models])
        if scored and len(snapshot.board)
        else None
    )
    for model in models:
        model.failed_gates = _gates_missed(model, tasks, "score_max")
    for model in scored if estimated else ():
        assert estimated
        model.estimate, model.estimate_low, model.estimate_high = estimated.interval(model.model)
    by_machine = _machine_order(snapshot, models, tasks)
    _number(models, "machine_rank", lambda model: by_machine[model.model])
    _number(models, "rank", lambda model: _order(snapshot.grid, model, bool(snapshot.unfinished)))
    return Ranking(
        benchmark=snapshot.benchmark,
        question=grid.question,
        kind=grid.kind,
        rank_by=grid.rank_by,
        status="provisional" if snapshot.unfinished else "final",
        open_cases=snapshot.unfinished,
        awaiting_ruling=snapshot.awaiting_ruling,
        blocked=list(caveats.blockers(snapshot, models, items)),
        warnings=list(caveats.warnings(snapshot, models, tasks)),
        verdicts_to_settle=_mark_doubts(snapshot, estimated, models, tasks) if estimated else 0,
        items=items,
        chance_floor=chance_floor(snapshot) if snapshot.grader.has_chance_floor else None,
        scorer_version=snapshot.grader.version,
        seed=grid.review.seed,
        ledger_head=snapshot.head.hash,
        models=models,
        tasks=tasks if any(task.task != NO_TASK for task in tasks) else [],
        queue=sorted(
            (ReasonCount(**row) for row in snapshot.rows("scores.queue")),
            key=lambda row: REASONS.index(row.reason),
        ),
    )


def _gates_missed(model: ModelRank, tasks: list[TaskSize], figure: str) -> list[str]:
    """A model with no answer on a task has not shown that it passes."""
    return [
        task.task
        for task in tasks
        if task.gate and (task.task not in model.tasks or getattr(model.tasks[task.task], figure) < task.gate)
    ]


def _tier(model: ModelRank) -> tuple[bool, ...]:
    return model.score is None, model.unusable, bool(model.failed_gates)


def _machine_order(
    snapshot: Snapshot, models: list[ModelRank], tasks: list[TaskSize]
) -> dict[str, tuple[float, ...]]:
    """The same order with no verdict counted, so that a change of place is arbitration's doing."""
    if snapshot.board not in _machine_orders:
        if snapshot.consensus:
            models = model_figures(dataclasses.replace(snapshot, consensus={}, judged=snapshot.judged[:0]))
        for model in models:
            model.failed_gates = _gates_missed(model, tasks, "score_max")
        _machine_orders[snapshot.board] = {m.model: _order(snapshot.grid, m, False) for m in models}
    return _machine_orders[snapshot.board]


def _order(grid: Grid, model: ModelRank, provisional: bool) -> tuple[float, ...]:
    leading = {
        "score": _descending(model.estimate if provisional else model.score),
        "straight_through": _descending(model.straight_through),
        "hallucination_rate": _ascending(model.hallucination_rate),
    }[grid.rank_by]
    return *_tier(model), leading, _ascending(model.hallucination_rate), _ascending(model.cost_per_item)


def _ascending(figure: float | None) -> float:
    return math.inf if figure is None else figure


def _descending(figure: float | None) -> float:
    return math.inf if figure is None else -figure


def _number(models: list[ModelRank], attribute: str, key: Callable[[ModelRank], tuple[float, ...]]) -> None:
    """Sort in place. Models that nothing separates share a place."""
    models.sort(key=lambda model: (key(model), model.model))
    keys = [key(model) for model in models]
    for model, own in zip(models, keys, strict=True):
        setattr(model, attribute, keys.index(own) + 1)


def _mark_doubts(
    snapshot: Snapshot, estimated: EstimatedScores, models: list[ModelRank], tasks: list[TaskSize]
) -> int:
    """Set `tied_with` and `settled`, and return about how many verdicts would settle the rest."""
    names = [model.model for model in models if model.score is not None]
    for model in models:
        model.settled = not snapshot.unfinished
        if model.score is not None:
            model.tied_with = [
                n for n in names if n != model.model and estimated.cannot_tell_apart(model.model, n)
            ]
    # The estimate covers the score alone: it cannot foretell a gate, a reading, or another figure.
    if (
        not snapshot.unfinished
        or snapshot.grid.rank_by != "score"
        or any(_tier_is_open(m, tasks) for m in models)
    ):
        return int(snapshot.wanted.sum())
    doubtful = []
    for _, members in groupby(models, _tier):
        tier = list(members)
        settled = estimated.settled([model.model for model in tier])
        for model in tier:
            model.settled = settled[model.model]
        doubtful += [(a.model, b.model) for a, b in pairwise(tier) if not (a.settled or b.settled)]
    return 0 if all(model.settled for model in models) else estimated.verdicts_to_settle(doubtful)


def _tier_is_open(model: ModelRank, tasks: list[TaskSize]) -> bool:
    may_fail_gate = not model.failed_gates and bool(_gates_missed(model, tasks, "score"))
    may_fail_reading = not model.unusable and model.reading_passed * 2 < model.reading_sample
    return may_fail_gate or may_fail_reading
