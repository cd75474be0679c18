"""Each model's figures, with the verdict prevailing."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from review_app.board.snapshot import Snapshot
from review_app.ranking.placing import ItemFigures
from review_app.ranking.results import NO_TASK, ModelRank, PartScore

Part = dict[str, Any]


def model_figures(snapshot: Snapshot) -> list[ModelRank]:
    """In the order of their names, and not yet ranked."""
    by_field = snapshot.grader.compares_with_references
    figures = {row["model"]: row for row in snapshot.fixed_rows("scores.calls")}
    for name in ("scores.straight_through", "scores.repeats" if by_field else "scores.reading"):
        for row in snapshot.rows(name):
            figures[row["model"]] |= row
    parts = snapshot.rows("scores.parts") + ([] if by_field else snapshot.rows("scores.recall_parts"))
    for row in snapshot.rows("scores.open_cases"):
        figures[row["model"]] |= row
    return figures_from(figures, parts, by_field=by_field)


def figures_from(figures: dict[str, dict[str, Any]], parts: list[Part], *, by_field: bool) -> list[ModelRank]:
    """`figures` has what is known of each model's calls, and `parts` its sums by task and field."""
    parts_of, score_of = _grouped(parts, "model"), _mean if by_field else _fidelity_score
    return [_completed(ModelRank(**row), parts_of[model], score_of) for model, row in figures.items()]


def item_figures(snapshot: Snapshot) -> ItemFigures:
    """Return a function that reads what each model earns on each item, for when `place` needs that."""
    return lambda: snapshot.table("scores.by_item").to_pandas()


def chance_floor(snapshot: Snapshot) -> float | None:
    [mean] = snapshot.fixed_rows("scores.chance")
    return None if mean["recall"] is None else _harmonic(mean["presence"], mean["recall"])


def _completed(
    model: ModelRank, parts: list[Part], score_of: Callable[[list[Part], str], float | None]
) -> ModelRank:
    model.score, model.score_max = score_of(parts, "sure"), score_of(parts, "possible")
    model.machine_score = score_of(parts, "by_machine")
    for column, scores, scorer in (("task", model.tasks, score_of), ("field", model.fields, _mean)):
        for name, some in sorted(_grouped(parts, column).items()):
            scores[name] = PartScore(score=scorer(some, "sure") or 0, score_max=scorer(some, "possible") or 0)
    if graded := sum(part.get("size", 0) for part in parts):
        model.hallucination_rate = sum(part.get("flags", 0) for part in parts) / graded
    model.harness_score = _mean([part for part in parts if part.get("harnessed")], "by_harness", "harnessed")
    if score_of is _fidelity_score:
        model.presence, model.recall = _presence_and_recall(parts, "sure")
        model.unusable = model.reading_failed * 2 > model.reading_sample
    if model.cost_usd is not None and (successful := model.calls - model.failed_calls):
        model.cost_per_item = round(model.cost_usd / successful, 12)
        model.cost_per_correct_item = (
            model.cost_per_item / model.straight_through if model.straight_through else None
        )
    return model


def _grouped(parts: list[Part], column: str) -> defaultdict[str, list[Part]]:
    groups = defaultdict(list)
    for part in parts:
        groups[part[column] or NO_TASK].append(part)
    return groups


def _mean(parts: list[Part], earned: str, possible: str = "whole") -> float | None:
    whole = sum(part[possible] for part in parts)
    # Rounded, so that the order of a sum cannot break a tie or miss a gate.
    return round(sum(part[earned] for part in parts) / whole, 12) if whole else None


def _presence_and_recall(parts: list[Part], earned: str) -> tuple[float | None, float | None]:
    by_measure = _grouped(parts, "field")
    return _mean(by_measure["presence"], earned), _mean(by_measure["recall"], earned)


def _fidelity_score(parts: list[Part], earned: str) -> float | None:
    presence, recall = _presence_and_recall(parts, earned)
    return None if presence is None and recall is None else _harmonic(presence, recall)


def _harmonic(presence: float | None, recall: float | None) -> float:
    return round(2 * presence * recall / (presence + recall), 12) if presence and recall else 0.0
