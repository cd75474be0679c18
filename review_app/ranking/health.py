"""Grader health: how often people overturn the scorer, and signs that a score is the harness's fault."""

import math
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from review_app.formats import FORMAT_VERSION
from review_app.ranking.answers import AnswerFilter
from review_app.ranking.results import Ranking
from review_app.review.snapshot import Snapshot
from review_app.wording import count, percent

Grouping = Literal["rule", "field", "reason", "model"]

_Z = 1.96
_DOING_WELL = 0.5
_FEWEST_OVERTURNED = 2


class Overturned(BaseModel):
    """Of the cases that the scorer decided. `low` and `high` are Wilson's 95% interval of the rate."""

    by: Grouping
    name: str
    cases: int
    judged: int
    overturned: int
    rate: float | None
    low: float
    high: float


class HealthWarning(BaseModel):
    message: str
    answers: AnswerFilter
    """Selects the raw replies behind the warning."""
    rule_to_queue: str | None = None


class HarnessGap(BaseModel):
    """Where the harness's own grader differs from the arbitrated outcome."""

    model: str
    harness_score: float | None
    score: float | None
    answers: int
    failed_right: int
    passed_wrong: int
    undecided: int


class Health(BaseModel):
    format: int = FORMAT_VERSION
    warnings: list[HealthWarning]
    overturned: list[Overturned]
    harness: list[HarnessGap]
    queued_rules: list[str]


def grader_health(snapshot: Snapshot, ranking: Ranking) -> Health:
    ranked = {model.model: model for model in ranking.models}
    return Health(
        warnings=[*_defective_models(snapshot), *_zero_scores(ranking), *_failing_controls(snapshot)],
        overturned=list(_overturned(snapshot)),
        harness=[
            HarnessGap(
                **row, harness_score=ranked[row["model"]].harness_score, score=ranked[row["model"]].score
            )
            for row in snapshot.rows("health.harness")
        ],
        queued_rules=sorted(snapshot.decisions.queued_rules),
    )


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, round(centre - half, 12)), min(1.0, round(centre + half, 12))


def _overturned(snapshot: Snapshot) -> Iterator[Overturned]:
    for row in snapshot.rows("health.overturned"):
        low, high = wilson_interval(row["overturned"], row["judged"])
        rate = row["overturned"] / row["judged"] if row["judged"] else None
        yield Overturned(rate=rate, low=low, high=high, **row)


def _defective_models(snapshot: Snapshot) -> Iterator[HealthWarning]:
    for row in snapshot.rows("health.defects"):
        yield HealthWarning(
            message=f"{row['defective']:,} of the {count(row['replies'], 'reply', 'replies')} of "
            f"{row['model']} are empty, cut off or unreadable (most often {row['commonest']}). "
            "Check its prompt and token limit.",
            answers=AnswerFilter(model=row["model"], defective=True),
        )


def _zero_scores(ranking: Ranking) -> Iterator[HealthWarning]:
    models = [model for model in ranking.models if model.score is not None]
    best = max((model.score or 0 for model in models), default=0)
    for model in models:
        if model.score == 0 and best >= _DOING_WELL:
            yield HealthWarning(
                message=f"{model.model} scores nothing, while the best model has {percent(best)}.",
                answers=AnswerFilter(model=model.model),
            )
    for task in ranking.tasks:
        scores = {model.model: model.tasks[task.task].score for model in models if task.task in model.tasks}
        top = max(scores.values(), default=None)
        if top == 0 and best >= _DOING_WELL:
            yield HealthWarning(
                message=f"Every model scores nothing on the task {task.task}. Check its keys and its prompt.",
                answers=AnswerFilter(task=task.task),
            )
        for model in models if top and top >= _DOING_WELL else ():
            if model.score and scores.get(model.model) == 0:
                yield HealthWarning(
                    message=f"{model.model} scores nothing on the task {task.task}, "
                    f"while the best has {percent(top)}.",
                    answers=AnswerFilter(model=model.model, task=task.task),
                )


def _failing_controls(snapshot: Snapshot) -> Iterator[HealthWarning]:
    for row in snapshot.rows("health.controls"):
        rule, overturned = row["rule"], row["overturned"]
        if (
            overturned >= _FEWEST_OVERTURNED
            and overturned > snapshot.grid.review.overturn_warning * row["judged"]
        ):
            queued = rule in snapshot.decisions.queued_rules
            yield HealthWarning(
                message=f"People overturned {overturned:,} of the {count(row['judged'], 'control')} "
                f"that the rule {rule} decided.{' All its cases are queued.' if queued else ''}",
                answers=AnswerFilter(rule=rule),
                rule_to_queue=None if queued else rule,
            )
