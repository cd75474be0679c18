"""What is known against a ranking: faults that block its publication, and warnings that go beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from review_app.board.snapshot import Snapshot
from review_app.errors import Message, Remedy
from review_app.ranking.results import ModelRank, Ranking, TaskSize
from review_app.review.causes import Cause, HealthWarning, Sign, by_cause
from review_app.review.suspicion import harness_faults, suspect_reviewers, unused_settings
from review_app.rows import grouped
from review_app.wording import count, first_few, nearest, percent_range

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


def blocked(found: list[Blocker]) -> list[Message]:
    """Return one message for each kind of these blockers."""
    messages = []
    for first, *others in grouped(found, lambda blocker: blocker.kind).values():
        likewise = f" The same goes for {first_few([each.subject for each in others])}." * bool(others)
        messages.append(Message(first.cause + likewise, *first.remedies))
    return messages


def unasked_items(snapshot: Snapshot) -> list[str]:
    """Return the items on which no ranked model has a call, even a failed one."""
    return [row["item"] for row in snapshot.rows("health.unasked_items")]


def warnings(snapshot: Snapshot, ranking: Ranking, tasks: list[TaskSize]) -> list[HealthWarning]:
    """Return a warning for each cause that there is to doubt the `ranking`, the most serious first."""
    models, suspects = ranking.models, suspect_reviewers(snapshot)
    return by_cause(
        chain(
            _faults_of_files(snapshot, ranking, tasks),
            (Sign(Cause.REVIEWER, f"{name} {', and '.join(why)}") for name, why in suspects.items()),
            _failing_controls(snapshot, set(suspects), several_models=len(models) > 1),
            harness_faults(snapshot),
            *map(_faults_of_model, models),
            _zero_scores([model for model in models if model.score is not None], tasks),
        )
    )


def _faults_of_files(snapshot: Snapshot, ranking: Ranking, tasks: list[TaskSize]) -> Iterator[Sign]:
    """Yield each fault in the ledger, the items or the settings."""
    if snapshot.board.runs and not snapshot.head.seq:
        yield Sign(Cause.EMPTY_LEDGER)
    if ranking.review.stale_cases:
        yield Sign(Cause.STALE, ranking.review.on_stale)
    advisers = sorted({str(run.adviser) for run in snapshot.board.advice})
    if (sorter := snapshot.grid.review.sorter) and sorter not in advisers:
        yield Sign(Cause.SILENT_SORTER, f"{sorter!r}{nearest(sorter, advisers)}")
    [references] = snapshot.fixed_rows("health.items_without_reference")
    # Where other items have a reference, a missing one is likely a slip.
    has_slips = snapshot.grader.compares_with_references and references["given"]
    for cause, items in (
        (Cause.CHANGED_ITEMS, [row["item"] for row in snapshot.fixed_rows("health.outdated")]),
        (Cause.LOST_ITEMS, _lost_items(snapshot, ranking.models)),
        (Cause.NO_REFERENCE, has_slips and references["lacking"]),
    ):
        if items:
            yield Sign(cause, f"{count(items, 'item')}, such as {items[0]!r}")
    if tasks:
        fields = snapshot.names("field") if snapshot.grid.fields else []
        yield from unused_settings(snapshot.grid, fields, {task.task for task in tasks})


def _lost_items(snapshot: Snapshot, models: list[ModelRank]) -> list[str]:
    """Return the items that have answers and are no longer listed in items.jsonl."""
    runs = {number: run for number, run in enumerate(snapshot.board.runs) if not run.checkers}
    if sum(run.calls for run in runs.values()) == sum(model.calls for model in models):
        return []
    return [row["item"] for row in snapshot.rows("health.lost_items", run_nos=list(runs))]


def _failing_controls(snapshot: Snapshot, suspects: set[str], *, several_models: bool) -> Iterator[Sign]:
    """Yield each rule or model whose controls are often overturned, unless only by suspect reviewers."""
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
        share = f"{overturned:,} of {row['judged']:,}"
        if row["by"] == "rule":
            queued = name in snapshot.decisions.queued_rules
            text = f"{name} ({share}{', and all its cases are now queued' * queued})"
            yield Sign(Cause.RULE_OVERTURNED, text, {"rule": name}, None if queued else name)
        elif several_models:
            text = f"{name} ({share} sorted {row['machine']})"
            yield Sign(Cause.MODEL_OVERTURNED, text, {"model": name, "machine": row["machine"]})


def _faults_of_model(model: ModelRank) -> Iterator[Sign]:
    name, own = model.model, {"model": model.model}
    if model.failed_calls > _MOST_FAILED * model.calls:
        yield Sign(Cause.FAILED_CALLS, f"{name} ({model.failed_calls:,} of {model.calls:,})", own)
    if len(model.versions) > 1:
        yield Sign(Cause.SEVERAL_VERSIONS, f"{name} ({', '.join(model.versions)})")
    low, high = model.estimate_low, model.estimate_high
    if low is None or high is None or model.score is None or model.score_max is None:
        return
    if model.score_max < low - _ROUNDING or model.score > high + _ROUNDING:
        text = f"{name} ({percent_range(model.score, model.score_max)}, against {percent_range(low, high)})"
        yield Sign(Cause.OUTSIDE_INTERVAL, text, own | {"overturned": True})


def _zero_scores(models: list[ModelRank], tasks: list[TaskSize]) -> Iterator[Sign]:
    best = max((model.score or 0 for model in models), default=0)
    for model in models:
        if model.score == 0 and best >= _DOING_WELL:
            yield Sign(Cause.ZERO_SCORE, model.model, {"model": model.model})
    for task in (each.task for each in tasks):
        scores = {model.model: model.tasks[task].score for model in models if task in model.tasks}
        top = max(scores.values(), default=None)
        if top == 0 and best >= _DOING_WELL:
            yield Sign(Cause.ZERO_TASK, task, {"task": task})
        for model in models if top and top >= _DOING_WELL else ():
            if model.score and scores.get(model.model) == 0:
                yield Sign(Cause.ZERO_SCORE, f"{model.model} on {task}", {"model": model.model, "task": task})
