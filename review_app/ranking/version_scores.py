"""Each version of a model is scored under today's settings and verdicts."""

from collections import Counter

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.ranking.results import ModelRank
from review_app.ranking.scores import with_scores
from review_app.review.versions import versions_of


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
                model=version.model,
                version=version.label,
                name=version.name,
                time=time_of[version.run],
                newest=version.newest,
                successful_calls=version.successful_calls,
                score=figures.score,
                score_max=figures.score_max,
            )
        )
    return scores
