"""Grader health: how often people overturn the scorer, and signs that a score is the harness's fault."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.formats import FORMAT_VERSION
from review_app.ranking.advisers import AdviserReport, adviser_reports
from review_app.ranking.doubts import HealthWarning
from review_app.ranking.order import findings, rank
from review_app.ranking.wilson import wilson_interval

Grouping = Literal["rule", "field", "reason", "model"]


class Overturned(BaseModel):
    """Of the cases that the scorer decided, by blind verdicts, with Wilson's 95% interval of the rate."""

    by: Grouping
    name: str
    cases: int
    judged: int
    overturned: int
    rate: float | None
    low: float
    high: float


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
    checked: bool
    """False while the lack of a warning means nothing."""
    scorer_check: str
    overturned: list[Overturned]
    harness: list[HarnessGap]
    queued_rules: list[str]
    advisers: list[AdviserReport]


def grader_health(snapshot: Snapshot) -> Health:
    ranking = rank(snapshot)
    ranked = {model.model: model for model in ranking.models}
    return Health(
        warnings=[doubt.model_copy() for doubt in findings(snapshot).doubts],
        checked=ranking.checked,
        scorer_check=ranking.scorer_check,
        overturned=list(_overturned(snapshot)),
        harness=[
            HarnessGap(
                **row, harness_score=ranked[row["model"]].harness_score, score=ranked[row["model"]].score
            )
            for row in snapshot.rows("health.harness")
        ],
        queued_rules=sorted(snapshot.decisions.queued_rules),
        advisers=adviser_reports(snapshot, ranking),
    )


def _overturned(snapshot: Snapshot) -> Iterator[Overturned]:
    for row in snapshot.rows("health.overturned"):
        low, high = wilson_interval(row["overturned"], row["judged"])
        rate = row["overturned"] / row["judged"] if row["judged"] else None
        yield Overturned(rate=rate, low=low, high=high, **row)
