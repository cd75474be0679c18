"""Each model's figures, with the verdict prevailing.

The ranking runs these queries on the board, and `verify` runs them on a publication's evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import harmonic_mean

import pyarrow as pa
from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.names import name_key
from review_app.ranking.results import NO_TASK, ModelRank, PartScore, TaskSize
from review_app.review.versions import versions_of
from review_app.rows import Row, grouped
from scoring import Grid
from scoring.grader import grader_of

Query = Callable[..., pa.Table]
"""A function that runs a named query of `board/sql/`, as `Snapshot.table` does."""
Part = Row
"""A row of the query `scores.parts`, which holds a model's sums on one field within one task."""


def model_figures(query: Query, grid: Grid) -> list[ModelRank]:
    """Return each model's figures, in the order of their names and not yet ranked."""
    by_field = grader_of(grid).compares_with_references
    figures: defaultdict[str, Row] = defaultdict(dict)
    for name in (
        "scores.calls",
        "scores.straight_through",
        "scores.repeats" if by_field else "scores.reading",
    ):
        for row in query(name).to_pylist():
            figures[row["model"]] |= row
    parts = query("scores.parts").to_pylist() + ([] if by_field else query("scores.recall_parts").to_pylist())
    parts_of = _grouped(parts, "model")
    return [with_scores(ModelRank(**row), parts_of[model], by_field) for model, row in figures.items()]


def task_sizes(query: Query, grid: Grid) -> list[TaskSize]:
    """Return each task with its number of items and its gate. Items without a task count as `NO_TASK`."""
    gates = {name_key(task): spec.gate for task, spec in grid.tasks.items()}
    sizes = query("scores.tasks", none=NO_TASK).to_pylist()
    return [TaskSize(**row, gate=gates.get(name_key(row["task"]))) for row in sizes]


def chance_floor(snapshot: Snapshot) -> float | None:
    """Return the fidelity score that the replies get against an unrelated source."""
    [mean] = snapshot.fixed_rows("scores.chance")
    return None if mean["recall"] is None else _harmonic(mean["presence"], mean["recall"])


def with_scores(model: ModelRank, parts: list[Part], by_field: bool) -> ModelRank:
    """Fill in the figures that follow from the model's `parts`, and return the model.

    Without `by_field`, the score is that of a fidelity benchmark: the harmonic mean of presence and recall.
    """
    score_of = _score if by_field else _fidelity_score
    model.score, model.score_max = score_of(parts, "sure"), score_of(parts, "possible")
    model.machine_score = score_of(parts, "by_machine")
    for column, scores, scorer in (("task", model.tasks, score_of), ("field", model.fields, _mean)):
        for name, some in sorted(_grouped(parts, column).items()):
            scores[name] = PartScore(score=scorer(some, "sure") or 0, score_max=scorer(some, "possible") or 0)
    if graded := sum(part.get("size", 0) for part in parts):
        model.hallucination_rate = sum(part.get("flags", 0) for part in parts) / graded
    model.harness_score = _mean([part for part in parts if part.get("harnessed")], "by_harness", "harnessed")
    if not by_field:
        model.presence, model.recall = _presence_and_recall(parts, "sure")
        model.unusable = model.reading_failed * 2 > model.reading_sample
    if model.cost_usd is not None and (successful := model.calls - model.failed_calls):
        model.cost_per_item = round(model.cost_usd / successful, 12)
        model.cost_per_correct_item = (
            model.cost_per_item / model.straight_through if model.straight_through else None
        )
    return model


def _grouped(parts: list[Part], column: str) -> dict[str, list[Part]]:
    return grouped(parts, lambda part: part[column] or NO_TASK)


def _mean(parts: list[Part], earned: str, possible: str = "whole") -> float | None:
    whole = sum(part[possible] for part in parts)
    # Rounded, so that the order of a sum cannot break a tie or miss a gate.
    return max(0.0, round(sum(part[earned] for part in parts) / whole, 12)) if whole else None


def _score(parts: list[Part], earned: str) -> float | None:
    """Return what the parts earn after penalties, as a share of their positive weights, and at least 0."""
    net = [{name: part[name] - part["forfeit"] for name in (earned, "whole")} for part in parts]
    return _mean(net, earned)


def _presence_and_recall(parts: list[Part], earned: str) -> tuple[float | None, float | None]:
    by_measure = _grouped(parts, "field")
    return _mean(by_measure["presence"], earned), _mean(by_measure["recall"], earned)


def _fidelity_score(parts: list[Part], earned: str) -> float | None:
    presence, recall = _presence_and_recall(parts, earned)
    return None if presence is None and recall is None else _harmonic(presence, recall)


def _harmonic(presence: float | None, recall: float | None) -> float:
    return round(harmonic_mean([presence, recall]), 12) if presence and recall else 0.0


class VersionScore(BaseModel):
    """The score of one version of one model."""

    model: str
    version: str
    name: str
    """`diff` takes the version by this name."""
    time: str
    """Its first run was stored at this time."""
    newest: bool
    successful_calls: int
    score: float | None
    score_max: float | None


def version_scores(snapshot: Snapshot) -> list[VersionScore]:
    """Return the versions of the models that have several, oldest first."""
    versions = versions_of(snapshot)
    models = [model for model, number in Counter(v.model for v in versions).items() if number > 1]
    versions = [version for version in versions if version.model in models]
    if not versions:
        return []
    parts, by_field = snapshot.rows("versions.parts", models=models), snapshot.grader.compares_with_references
    time_of = {run.name: run.time for run in snapshot.board.runs}
    scores = []
    for version in versions:
        own = [
            part for part in parts if (part["model"], part["version_no"]) == (version.model, version.number)
        ]
        figures = with_scores(ModelRank(model=version.model), own, by_field)
        scores.append(
            VersionScore(
                **version._asdict(),
                version=version.label,
                name=version.name,
                time=time_of[version.run],
                score=figures.score,
                score_max=figures.score_max,
            )
        )
    return scores
