"""`add`, from the file to the queue."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from review_app.errors import BadInput
from review_app.intake.delivery import Added, Delivery, take_in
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
    added = take_in(live.paths, delivery, without_them, dry_run=dry_run, progress=progress)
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


def _say_how_taken(added: Added, taken: list[dict[str, Any]]) -> None:
    for row in taken:
        calls = count(row["calls"], "call")
        how = {
            "retry": f"{calls} taken as a retry, which only fills gaps. Filled: {row['counted']:,}",
            "repeat": f"{calls} taken as a further repeat",
            "version": f"{calls} taken as the new version {row['version']}".strip()
            + ", which is now its row",
        }
        added.taken_as.append(f"{row['model']}: {how[row['taken_as']]}.")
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
