"""Signs that a score is the fault of the scorer, a reviewer or the harness are printed with the ranking."""

from collections.abc import Iterator

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.ranking.answers import AnswerFilter
from review_app.ranking.results import ModelRank, TaskSize
from review_app.review.defects import defect_warnings
from review_app.review.suspicion import suspect_reviewers
from review_app.wording import count, percent, percent_range

_DOING_WELL = 0.5
_FEWEST_OVERTURNED = 2
_MOST_FAILED = 0.1
_ROUNDING = 0.0005


class HealthWarning(BaseModel):
    """One such sign, with what an owner needs to look into it."""

    message: str
    answers: AnswerFilter
    """This filter selects the replies behind the warning."""
    rule_to_queue: str | None = None
    reviewer: str | None = None
    """This reviewer's verdicts are in doubt."""


def doubts(snapshot: Snapshot, models: list[ModelRank], tasks: list[TaskSize]) -> list[HealthWarning]:
    """Return every sign that the scores of these `models` cannot be trusted."""
    suspects = suspect_reviewers(snapshot)
    return [
        *(_about_reviewer(name, grounds) for name, grounds in suspects.items()),
        *_failing_controls(snapshot, set(suspects), several_models=len(models) > 1),
        *_scores_outside_their_intervals(models),
        *(
            HealthWarning(message=message, answers=AnswerFilter(model=model, defective=True))
            for model, message in defect_warnings(snapshot)
        ),
        *_failing_models(models),
        *_zero_scores([model for model in models if model.score is not None], tasks),
    ]


def _about_reviewer(name: str, grounds: list[str]) -> HealthWarning:
    return HealthWarning(
        message=f"The reviewer {name} {'; and '.join(grounds)}. "
        "Have a colleague look, or set their verdicts aside.",
        answers=AnswerFilter(overturned=True),
        reviewer=name,
    )


def _failing_controls(
    snapshot: Snapshot, suspects: set[str], *, several_models: bool
) -> Iterator[HealthWarning]:
    """Warn of each rule or model whose controls are often overturned, unless only by suspect reviewers."""
    unsupported = [
        number
        for number, said in (snapshot.consensus.items() if suspects else ())
        if not said.ruling and {opinion.author for opinion in said.opinions} <= suspects
    ]
    for row in snapshot.rows("health.controls", left_out=unsupported):
        name, overturned = row["name"], row["overturned"]
        if (
            overturned < _FEWEST_OVERTURNED
            or overturned <= snapshot.grid.review.overturn_warning * row["judged"]
        ):
            continue
        finding = f"People overturned {overturned:,} of the {count(row['judged'], 'control')}"
        if row["by"] == "rule":
            queued = name in snapshot.decisions.queued_rules
            yield HealthWarning(
                message=f"{finding} that the rule {name} decided.{' All its cases are queued.' * queued}",
                answers=AnswerFilter(rule=name),
                rule_to_queue=None if queued else name,
            )
        elif several_models:
            yield HealthWarning(
                message=f"{finding} among the answers of {name} that were sorted {row['machine']}.",
                answers=AnswerFilter(model=name, machine=row["machine"]),
            )


def _scores_outside_their_intervals(models: list[ModelRank]) -> Iterator[HealthWarning]:
    for model in models:
        low, high = model.estimate_low, model.estimate_high
        if low is None or high is None or model.score is None or model.score_max is None:
            continue
        if model.score_max < low - _ROUNDING or model.score > high + _ROUNDING:
            yield HealthWarning(
                message=f"{model.model} scores {percent_range(model.score, model.score_max)}, outside its "
                f"own estimate's interval of {percent_range(low, high)}: the verdicts suggest that the "
                "scorer errs on answers that nobody has judged.",
                answers=AnswerFilter(model=model.model, overturned=True),
            )


def _failing_models(models: list[ModelRank]) -> Iterator[HealthWarning]:
    for model in models:
        if model.failed_calls > _MOST_FAILED * model.calls:
            yield HealthWarning(
                message=f"{model.failed_calls:,} of the {count(model.calls, 'call')} of {model.model} "
                "failed.",
                answers=AnswerFilter(model=model.model),
            )


def _zero_scores(models: list[ModelRank], tasks: list[TaskSize]) -> Iterator[HealthWarning]:
    best = max((model.score or 0 for model in models), default=0)
    for model in models:
        if model.score == 0 and best >= _DOING_WELL:
            yield HealthWarning(
                message=f"{model.model} scores nothing, while the best model has {percent(best)}.",
                answers=AnswerFilter(model=model.model),
            )
    for task in tasks:
        scores = {model.model: model.tasks[task.task].score for model in models if task.task in model.tasks}
        top = max(scores.values(), default=None)
        if top == 0 and best >= _DOING_WELL:
            yield HealthWarning(
                message=f"Every model scores nothing on the task {task.task}. "
                "Check its references and its prompt.",
                answers=AnswerFilter(task=task.task),
            )
        for model in models if top and top >= _DOING_WELL else ():
            if model.score and scores.get(model.model) == 0:
                yield HealthWarning(
                    message=f"{model.model} scores nothing on the task {task.task}, "
                    f"while the best has {percent(top)}.",
                    answers=AnswerFilter(model=model.model, task=task.task),
                )
