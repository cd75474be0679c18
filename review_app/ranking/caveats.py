"""What is known against a ranking: faults that block its publication, and warnings that go beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.errors import Message, Remedy
from review_app.ranking.answers import AnswerFilter
from review_app.ranking.results import ModelRank, TaskSize
from review_app.review.suspicion import defect_warnings, suspect_reviewers
from review_app.store.settings import unused_grid_names
from review_app.wording import count, did_you_mean, percent, percent_range

_DOING_WELL = 0.5
_FEWEST_OVERTURNED = 2
_MOST_FAILED = 0.1
_ROUNDING = 0.0005


@dataclass(frozen=True)
class Blocker:
    """One reason why a ranking cannot be published, with what can be done about it."""

    kind: Literal["lost-run", "no-answers", "unasked-items", "failed-calls", "missing-answers"]
    cause: str
    remedies: Sequence[Remedy]
    subject: str = ""
    """This names the run or the model that is at fault."""
    items: Sequence[str] = ()
    """Dropping these items would lift the block."""


def blockers(snapshot: Snapshot, models: list[ModelRank], items: int) -> Iterator[Blocker]:
    """Yield each reason why the ranking of these `models` on this many `items` cannot be published."""
    present = {run.name for run in (*snapshot.board.runs, *snapshot.board.advice)}
    for run in sorted(snapshot.history.runs_added.keys() - snapshot.decisions.withdrawn.keys() - present):
        withdraw = Remedy("If you cannot put it back", "withdraw", f"{run} --reason TEXT")
        yield Blocker(
            "lost-run", f"The ledger records the run {run}, and its folder is gone.", [withdraw], run
        )
    if not models:
        yield Blocker("no-answers", "There are no answers to rank.", [Remedy("To add some", "add", "FILE")])
    failing = [model for model in models if model.lacks_too_many(items)]
    if failing and len(failing) == len(models) and (unasked := unasked_items(snapshot)):
        drop = Remedy("To leave them out", "key drop", "--unasked --reason TEXT")
        yield Blocker(
            "unasked-items",
            f"No model was asked {count(unasked, 'item')}.",
            [drop],
            items=tuple(unasked),
        )
    for model in failing:
        add = "Once you have retried them" if model.failed_calls else "To add its missing answers"
        failed = f" ({count(model.failed_calls, 'failed call')})" if model.failed_calls else ""
        yield Blocker(
            "failed-calls" if model.failed_calls else "missing-answers",
            f"{model.model} has no successful call on {model.failed_items:,} of {count(items, 'item')}"
            f"{failed}, which is more than a tenth.",
            [
                Remedy(add, "add", "FILE"),
                Remedy("To withdraw its run instead", "withdraw", "RUN --reason TEXT"),
            ],
            model.model,
            tuple(row["item"] for row in snapshot.rows("health.items_without_reply", model=model.model)),
        )


def unasked_items(snapshot: Snapshot) -> list[str]:
    """Return the items on which no ranked model has a call, even a failed one."""
    return [row["item"] for row in snapshot.rows("health.unasked_items")]


def warnings(snapshot: Snapshot, models: list[ModelRank], tasks: list[TaskSize]) -> Iterator[str]:
    """Yield a warning for each fault in the ledger, the items, the settings or the models' versions."""
    if snapshot.board.runs and not snapshot.head.seq:
        yield Message(
            "The ledger is empty, although runs are stored. If it had verdicts, put it back before "
            "anyone judges.",
            Remedy("To rebuild it from an exported log", "restore", "LOG"),
        )
    if stale := sum(
        said.verdict is None and snapshot.board.ranked[n] for n, said in snapshot.consensus.items()
    ):
        yield (
            f"The verdicts on {count(int(stale), 'case')} are stale and do not count: the question, "
            "source or reference has changed since. They are back in the queue."
        )
    advisers = sorted({str(run.adviser) for run in snapshot.board.advice})
    if (sorter := snapshot.grid.review.sorter) and sorter not in advisers:
        yield Message(
            f"The sorter {sorter!r} has no advice, so it sorts nothing.{did_you_mean(sorter, advisers)}",
            Remedy("To give its opinions", "advise", "FILE --name NAME"),
        )
    if outdated := snapshot.fixed_rows("health.outdated"):
        yield Message(
            f"The question, source or document of {count(outdated, 'item')} has changed, so the earlier "
            f"replies do not count. The first is {outdated[0]['item']!r}.",
            Remedy("To ask again", "run"),
            Remedy("If the edit did not change what is asked", "add", "FILE --treat-as retry"),
        )
    [references] = snapshot.fixed_rows("health.items_without_reference")
    # Where other items have a reference, a missing one is likely a slip.
    if (
        snapshot.grader.compares_with_references
        and references["given"]
        and (lacking := references["lacking"])
    ):
        yield f"There is no reference for {count(lacking, 'item')}, such as {references['example']!r}."
    for model in models:
        if len(model.versions) > 1:
            versions = ", ".join(model.versions)
            yield f"The name {model.model} covers {len(model.versions)} versions: {versions}."
    if tasks:
        fields = snapshot.names("field") if snapshot.grid.fields else []
        yield from unused_grid_names(snapshot.grid, set(fields), {t.task for t in tasks})
    if lost := _lost_items(snapshot, models):
        yield (
            f"The answers to {count(lost, 'item')} are not counted, since items.jsonl no longer "
            f"lists them. The first is {lost[0]!r}."
        )


def _lost_items(snapshot: Snapshot, models: list[ModelRank]) -> list[str]:
    """Return the items that have answers and are no longer listed in items.jsonl."""
    runs = {number: run for number, run in enumerate(snapshot.board.runs) if not run.checkers}
    if sum(run.calls for run in runs.values()) == sum(model.calls for model in models):
        return []
    return [row["item"] for row in snapshot.rows("health.lost_items", run_nos=list(runs))]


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
    for row in snapshot.rows("health.controls", left_out=unsupported) if snapshot.judged_cases else ():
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
