"""The health report says how often people overturn the scorer, and what else casts doubt on a score."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Literal

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.formats import FORMAT_VERSION
from review_app.ranking.advisers import AdviserReport, SideBySide, adviser_reports, side_by_side
from review_app.ranking.order import findings, rank
from review_app.ranking.stats import wilson_interval
from review_app.review.causes import HealthWarning
from review_app.review.counting import ReviewCounts

Grouping = Literal["rule", "field", "reason", "model"]


class Overturned(BaseModel):
    """How often blind verdicts overturned the scorer in one group of cases, with Wilson's 95% interval."""

    by: Grouping
    name: str
    cases: int
    judged: int
    overturned: int
    overturned_unblind: int
    """These were picked or imported, so they do not enter the rate."""
    rate: float | None
    low: float
    high: float


class HarnessGap(BaseModel):
    """How the harness's own grades of one model differ from the outcomes after review."""

    model: str
    harness_score: float | None
    score: float | None
    answers: int
    failed_right: int
    passed_wrong: int
    undecided: int


class Health(BaseModel):
    """What is known of the scorer, the harness and the advisers from people's verdicts."""

    format: int = FORMAT_VERSION
    warnings: list[HealthWarning]
    checked: bool
    """While this is false, too few verdicts are in for the lack of a warning to mean anything."""
    scorer_check: str
    review: ReviewCounts
    overturned: list[Overturned]
    harness: list[HarnessGap]
    queued_rules: list[str]
    advisers: list[AdviserReport]
    side_by_side: list[SideBySide] = []


def grader_health(snapshot: Snapshot) -> Health:
    """Return the health report."""
    ranking = rank(snapshot)
    scores = {model.model: model.model_dump(include={"score", "harness_score"}) for model in ranking.models}
    return Health(
        warnings=deepcopy(findings(snapshot).warnings),
        checked=ranking.checked,
        scorer_check=ranking.scorer_check,
        review=ranking.review,
        overturned=list(_overturned(snapshot)),
        harness=[HarnessGap(**row, **scores[row["model"]]) for row in snapshot.rows("health.harness")],
        queued_rules=sorted(snapshot.decisions.queued_rules),
        advisers=adviser_reports(snapshot, ranking),
        side_by_side=side_by_side(snapshot),
    )


def _overturned(snapshot: Snapshot) -> Iterator[Overturned]:
    for row in snapshot.rows("health.overturned"):
        low, high = wilson_interval(row["overturned"], row["judged"])
        rate = row["overturned"] / row["judged"] if row["judged"] else None
        yield Overturned(rate=rate, low=low, high=high, **row)
