"""`add`, from the file to the queue."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import pyarrow as pa

from review_app.board.forecast import would_be_taken
from review_app.errors import BadInput
from review_app.intake.delivery import Added, Delivery, take_in
from review_app.intake.store.runs import stored_runs
from review_app.ledger.history import Decisions
from review_app.progress import Progress
from review_app.review.decisions import withdrawal
from review_app.review.defects import defect_warnings
from review_app.review.live import Live
from review_app.wording import count


def add(
    live: Live, delivery: Delivery, replaces: Sequence[str], author: str, *, dry_run: bool, progress: Progress
) -> Added:
    # A ledger that cannot be reached should stop the run before it is stored.
    decisions = live.read_ledger().decisions
    if replaces and not delivery.files:
        raise BadInput("Only a file of answers can replace a run.")
    asked = (withdrawal(live, run, author, "A corrected file replaces it.", undo=False) for run in replaces)
    withdrawals = {draft.payload.run: draft for draft in asked}
    without_them = reduce(Decisions.after, (draft.payload for draft in withdrawals.values()), decisions)
    runs = stored_runs(live.paths) if replaces or dry_run else []
    # A correction of a new version is a new version too, and no repeat of the one before.
    if not delivery.treat_as and len(said := {run.treat_as for run in runs if run.name in withdrawals}) == 1:
        delivery = replace(delivery, treat_as=said.pop())
    counting = [
        run for run in runs if run.name not in without_them.withdrawn and run.checkers == delivery.checkers
    ]

    def foresee(added: Added, calls: pa.Table) -> None:
        earlier = [run for run in counting if {*run.models} & {*added.models}]
        added.taken_as = list(
            map(_how_taken, would_be_taken(live.paths.cache, earlier, calls, delivery.treat_as))
        )

    added = take_in(live.paths, delivery, without_them, dry_run=dry_run, progress=progress, foresee=foresee)
    # A file cannot replace itself, and one that stays withdrawn replaces nothing.
    added.replaced = [] if added.run in without_them.withdrawn else list(withdrawals)
    if added.run in decisions.withdrawn:
        added.warnings.append(
            f"That run was withdrawn. Bring it back with `arbiter withdraw {added.run} --undo --reason TEXT`."
        )
    if dry_run:
        return added
    live.record_setup(author)
    live.record([withdrawals[run] for run in added.replaced])
    snapshot = live.snapshot()
    counts = snapshot.rows("runs.sorted_as", run=added.run)
    [counted] = snapshot.rows("runs.counted", run=added.run)
    if not added.already_stored:
        _say_how_taken(added, snapshot.rows("runs.taken", run=added.run))
    if added.run:
        added.warnings += [message for _, message in defect_warnings(snapshot, added.run)]
    added.outcomes = {row["machine"]: row["size"] for row in counts}
    added.counted_calls, added.open_cases = counted["calls"], len(snapshot.open_cases)
    added.awaiting_ruling = snapshot.awaiting_ruling
    return added


def _how_taken(row: dict[str, Any]) -> str:
    how = {
        "retry": f"a retry, which only fills gaps. Filled: {row['counted']:,}",
        "repeat": "a further repeat",
        "version": f"the new version {row['version']}".strip() + ", in place of the one before",
    }[row["taken_as"]]
    history = (
        "" if row["newest"] else f" The version {row['version']} is history, so its row does not change."
    )
    return f"{row['model']}: {count(row['calls'], 'call')} taken as {how}.{history}"


def _say_how_taken(added: Added, taken: list[dict[str, Any]]) -> None:
    added.taken_as += map(_how_taken, taken)
    if repeats := [row for row in taken if row["taken_as"] == "repeat" and row["earlier"]]:
        answers = count(
            sum(row["calls"] for row in repeats), "answer is a further repeat", "answers are further repeats"
        )
        added.warnings.append(
            f"{answers}, averaged with what an earlier run has from the same model. If this file corrects "
            f"that run, take it out: `arbiter withdraw {repeats[0]['earlier']} --reason TEXT`."
        )
    if taken:
        added.taken_as.append(
            "If not, withdraw this run and add it again with --treat-as retry, repeat or version."
        )
