"""Each model's figures, with the verdict prevailing."""

from collections import defaultdict
from typing import Any

from review_app.ranking.estimate.gathering import RECALLED
from review_app.ranking.results import ModelRank, PartScore
from review_app.review.snapshot import Snapshot

NO_TASK = "(no task)"

_CALLS = "SELECT * EXCLUDE (graded_items) FROM models ORDER BY model"

_PARTS = """
    SELECT model, task, if($fidelity, 'presence', field) AS field, count(*) AS size,
        count_if(flagged)::BIGINT AS flags, fsum(share) AS whole,
        fsum(share * (final = 'correct')::INT) AS sure, fsum(share * (final != 'wrong')::INT) AS possible,
        fsum(share * (machine = 'correct')::INT) AS by_machine,
        fsum(share * harness_score) AS by_harness, fsum(share) FILTER (harness_score IS NOT NULL) AS harnessed
    FROM graded GROUP BY ALL"""

_RECALL_PARTS = f"""
    SELECT model, task, 'recall' AS field, fsum(share) AS whole, fsum(share * sure::INT) AS sure,
        fsum(share * possible::INT) AS possible, fsum(share * by_machine::INT) AS by_machine
    FROM ({RECALLED}) GROUP BY ALL"""

_STRAIGHT_THROUGH = """
    WITH stopped AS (
        SELECT model, fsum(1 / repeats) AS items
        FROM (SELECT DISTINCT model, repeats, run_no, call FROM graded WHERE critical AND final != 'correct')
        GROUP BY model
    )
    SELECT model, round(greatest(0, 1 - coalesce(items, 0) / graded_items), 12) AS straight_through
    FROM models LEFT JOIN stopped USING (model) WHERE graded_items > 0"""

_REPEATS = """
    SELECT model, avg(differ::INT) AS repeat_disagreement
    FROM (SELECT model, bool_or(final = 'correct') AND bool_or(final = 'wrong') AS differ
          FROM graded WHERE repeats > 1 GROUP BY model, item_no, field HAVING count(*) > 1)
    GROUP BY model"""

_READING = """
    SELECT model, avg((len(style_faults) > 0)::INT) AS style_fault_rate,
        count(DISTINCT case_no) FILTER (reason = 'reading') AS reading_sample,
        count(DISTINCT case_no) FILTER (reason = 'reading' AND final = 'correct') AS reading_passed,
        count(DISTINCT case_no) FILTER (reason = 'reading' AND final = 'wrong') AS reading_failed
    FROM replies LEFT JOIN judged USING (case_no) GROUP BY model"""

Part = dict[str, Any]


def model_figures(snapshot: Snapshot) -> list[ModelRank]:
    """In the order of their names, and not yet ranked."""
    fidelity = snapshot.grid.kind == "fidelity"
    figures = {row["model"]: row for row in snapshot.rows(_CALLS)}
    for query in (_STRAIGHT_THROUGH, _READING if fidelity else _REPEATS):
        for row in snapshot.rows(query):
            figures[row["model"]] |= row
    parts = snapshot.rows(_PARTS, fidelity=fidelity) + (snapshot.rows(_RECALL_PARTS) if fidelity else [])
    parts_of = _grouped(parts, "model")
    return [_completed(snapshot, ModelRank(**row), parts_of[model]) for model, row in figures.items()]


def chance_floor(snapshot: Snapshot) -> float | None:
    [mean] = snapshot.rows(
        "SELECT avg(chance_presence) AS presence, avg(chance_recall) AS recall FROM replies"
    )
    return None if mean["recall"] is None else _harmonic(mean["presence"], mean["recall"])


def _completed(snapshot: Snapshot, model: ModelRank, parts: list[Part]) -> ModelRank:
    fidelity = snapshot.grid.kind == "fidelity"
    score_of = _fidelity_score if fidelity else _mean
    model.score, model.score_max = score_of(parts, "sure"), score_of(parts, "possible")
    model.machine_score = score_of(parts, "by_machine")
    for column, scores, scorer in (("task", model.tasks, score_of), ("field", model.fields, _mean)):
        for name, some in sorted(_grouped(parts, column).items()):
            scores[name] = PartScore(score=scorer(some, "sure") or 0, score_max=scorer(some, "possible") or 0)
    if graded := sum(part.get("size", 0) for part in parts):
        model.hallucination_rate = sum(part.get("flags", 0) for part in parts) / graded
    model.harness_score = _mean([part for part in parts if part.get("harnessed")], "by_harness", "harnessed")
    if fidelity:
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
