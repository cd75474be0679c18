"""What blocks the publication of a ranking, and what its reader should be warned of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from review_app.board.snapshot import Snapshot
from review_app.ranking.results import ModelRank, TaskSize
from review_app.store.settings import unused_grid_names
from review_app.wording import count


@dataclass(frozen=True)
class Blocker:
    kind: Literal["lost-run", "no-answers", "unasked-items", "failed-calls", "missing-answers"]
    cause: str
    way_out: str
    """On the command line."""
    subject: str = ""
    """The run or the model."""
    items: Sequence[str] = ()
    """Those without which it would not block."""


def blockers(snapshot: Snapshot, models: list[ModelRank], items: int) -> Iterator[Blocker]:
    withdraw = "with `arbiter withdraw`."
    present = {run.name for run in (*snapshot.board.runs, *snapshot.board.advice)}
    for run in sorted(snapshot.history.runs_added.keys() - snapshot.decisions.withdrawn.keys() - present):
        cause = f"The ledger records the run {run}, and its folder is gone."
        yield Blocker("lost-run", cause, f"Put it back, or withdraw the run {withdraw}", run)
    if not models:
        yield Blocker("no-answers", "There are no answers to rank.", "Add some with `arbiter add FILE`.")
    failing = [model for model in models if model.lacks_too_many(items)]
    if failing and len(failing) == len(models) and (unasked := unasked_items(snapshot)):
        yield Blocker(
            "unasked-items",
            f"No model was asked {count(len(unasked), 'item')}.",
            "To leave them out: `arbiter key drop --unasked --reason TEXT`.",
            items=tuple(unasked),
        )
    for model in failing:
        retry = "Retry them and add the file again" if model.failed_calls else "Add its missing answers"
        failed = f" ({count(model.failed_calls, 'failed call')})" if model.failed_calls else ""
        yield Blocker(
            "failed-calls" if model.failed_calls else "missing-answers",
            f"{model.model} has no successful call on {model.failed_items:,} of {count(items, 'item')}"
            f"{failed}, which is more than a tenth.",
            f"{retry}, or withdraw its run {withdraw}",
            model.model,
            tuple(row["item"] for row in snapshot.rows("health.items_without_reply", model=model.model)),
        )


def unasked_items(snapshot: Snapshot) -> list[str]:
    """The items on which no ranked model has a call, even a failed one."""
    return [row["item"] for row in snapshot.rows("health.unasked_items")]


def warnings(snapshot: Snapshot, models: list[ModelRank], tasks: list[TaskSize]) -> Iterator[str]:
    if snapshot.board.runs and not snapshot.head.seq:
        yield (
            "The ledger is empty, although runs are stored. If it had verdicts, put it back or run "
            "`arbiter restore` before anyone judges."
        )
    if stale := sum(
        said.verdict is None and snapshot.board.ranked[n] for n, said in snapshot.consensus.items()
    ):
        yield (
            f"The verdicts on {count(int(stale), 'case')} are stale and do not count: the question, "
            "source or reference has changed since. They are back in the queue."
        )
    if outdated := snapshot.fixed_rows("health.outdated"):
        yield (
            f"The question, source or document of {count(len(outdated), 'item')} has changed, so the earlier "
            "replies do not count. `arbiter run` asks again. If the edit did not change what is asked, "
            f"add the answers again with --treat-as retry. The first is {outdated[0]['item']!r}."
        )
    yield from _items_without_reference(snapshot)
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


def _items_without_reference(snapshot: Snapshot) -> Iterator[str]:
    """Where others have a key, a missing one is likely a slip."""
    [keys] = snapshot.fixed_rows("health.items_without_reference")
    if snapshot.grader.compares_with_references and keys["given"] and keys["lacking"]:
        yield f"There is no reference for {count(keys['lacking'], 'item')}, such as {keys['example']!r}."


def _lost_items(snapshot: Snapshot, models: list[ModelRank]) -> list[str]:
    """Items that have answers and were taken out by hand, which leaves no trace in the ledger."""
    runs = {number: run for number, run in enumerate(snapshot.board.runs) if not run.checkers}
    if sum(run.calls for run in runs.values()) == sum(model.calls for model in models):
        return []
    return [row["item"] for row in snapshot.rows("health.lost_items", run_nos=list(runs))]
