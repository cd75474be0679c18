"""Each model's versions over time, under today's grid and verdicts."""

from collections import Counter

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.ranking.scores import figures_from
from review_app.review.versions import versions_of


class VersionScore(BaseModel):
    model: str
    version: str
    name: str
    """As `diff` takes it."""
    time: str
    """When its first run was stored."""
    newest: bool
    successful_calls: int
    score: float | None
    score_max: float | None


def version_scores(snapshot: Snapshot) -> list[VersionScore]:
    """Of the models that have several, oldest first."""
    versions = versions_of(snapshot)
    models = [model for model, number in Counter(v.model for v in versions).items() if number > 1]
    versions = [version for version in versions if version.model in models]
    if not versions:
        return []
    figures = {(key := f"{v.model}@{v.number}"): {"model": key} for v in versions}
    parts = snapshot.rows("versions.parts", models=models)
    scored = figures_from(figures, parts, by_field=snapshot.grader.compares_with_references)
    time_of = {run.name: run.time for run in snapshot.board.runs}
    return [
        VersionScore(
            model=version.model,
            version=version.label,
            name=version.name,
            time=time_of[version.run],
            newest=version.newest,
            successful_calls=version.successful_calls,
            score=own.score,
            score_max=own.score_max,
        )
        for version, own in zip(versions, scored, strict=True)
    ]
