"""Faults in a benchmark's data either block the publication of its ranking, or are warned of beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from review_app.board.snapshot import Snapshot
from review_app.errors import Message, Remedy
from review_app.ranking.results import ModelRank, TaskSize
from review_app.store.settings import unused_grid_names
from review_app.wording import count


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
            f"No model was asked {count(len(unasked), 'item')}.",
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
    if outdated := snapshot.fixed_rows("health.outdated"):
        yield Message(
            f"The question, source or document of {count(len(outdated), 'item')} has changed, so the earlier "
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
            f"The answers to {count(len(lost), 'item')} are not counted, since items.jsonl no longer "
            f"lists them. The first is {lost[0]!r}."
        )


def _lost_items(snapshot: Snapshot, models: list[ModelRank]) -> list[str]:
    """Return the items that have answers and are no longer listed in items.jsonl."""
    runs = {number: run for number, run in enumerate(snapshot.board.runs) if not run.checkers}
    if sum(run.calls for run in runs.values()) == sum(model.calls for model in models):
        return []
    return [row["item"] for row in snapshot.rows("health.lost_items", run_nos=list(runs))]
