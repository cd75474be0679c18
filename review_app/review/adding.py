"""`add`, from the file to the queue."""

from collections.abc import Callable, Collection, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from review_app.board.stored_calls import calls_of
from review_app.bulk import collector_paused
from review_app.errors import BadInput
from review_app.intake.delivery import Added, Delivery, Intake, signature
from review_app.intake.later_calls import Placer
from review_app.intake.store.runs import TreatAs, stored_runs
from review_app.intake.store.slots import Asked, Taken
from review_app.ledger.history import Decisions
from review_app.progress import Progress
from review_app.review.decisions import withdrawal
from review_app.review.defects import defect_warnings
from review_app.review.live import Live

Placed = tuple[pa.Table, list[Taken]]


def add(
    live: Live, delivery: Delivery, replaces: Sequence[str], author: str, *, dry_run: bool, progress: Progress
) -> Added:
    """Read the delivery, store it as a run, and sort it. The runs that it `replaces` are withdrawn."""
    # A ledger that cannot be reached should stop the run before it is stored.
    decisions, paths = live.read_ledger().decisions, live.paths
    if replaces and not delivery.files:
        raise BadInput("Only a file of answers can replace a run.")
    asked = (withdrawal(live, run, author, "A corrected file replaces it.", undo=False) for run in replaces)
    withdrawals = {draft.payload.run: draft for draft in asked}
    without_them = reduce(Decisions.after, (draft.payload for draft in withdrawals.values()), decisions)

    @collector_paused()
    def read() -> tuple[Intake, Placed | None]:
        intake = Intake(paths, delivery, without_them, progress)
        if intake.calls is None:
            return intake, None
        return intake, place_calls(
            live,
            intake.calls,
            intake.asked_now,
            delivery.treat_as,
            checkers=delivery.checkers,
            replaced=withdrawals,
        )

    before = signature(paths)
    intake, placed = read()
    if not dry_run:
        # Reading takes no lock, so that bad input leaves not even a lock file behind.
        with paths.lock("add"), collector_paused():
            if signature(paths) != before:
                intake, placed = read()
            live.note_setup()  # Earlier edits by hand are not this author's.
            intake.store(placed)
    added = intake.added
    added.taken_as = sentences_on(placed[1]) if placed else []
    # A file cannot replace itself, and one that stays withdrawn replaces nothing.
    added.replaced = [] if added.run in without_them.withdrawn else list(withdrawals)
    if added.run in decisions.withdrawn:
        added.warnings.append(
            f"That run was withdrawn. Bring it back with `arbiter withdraw {added.run} --undo --reason TEXT`."
        )
    if not dry_run:
        del intake, placed  # Sorting needs the memory that the replies take.
        live.record_setup(author)
        live.record([withdrawals[run] for run in added.replaced])
        _count_outcomes(live, added)
    return added


def place_calls(
    live: Live,
    calls: pa.Table,
    asked_now: Callable[[str], Asked],
    treat_as: TreatAs | None,
    *,
    checkers: bool,
    replaced: Collection[str] = (),
    may_ask: bool = True,
) -> Placed:
    """Give new calls their slots among the stored calls of the same models."""
    withdrawn, runs = live.read_ledger().decisions.withdrawn, stored_runs(live.paths)
    placer = Placer(calls, asked_now, treat_as, may_ask=may_ask)
    counting, models = (
        [run for run in runs if run.name not in withdrawn],
        pc.unique(calls["model"]).to_pylist(),
    )
    for run, stored in calls_of(live.paths, counting, withdrawn, models, checkers):
        placer.take_stored(stored, replaced=run.name in replaced)
    placer.keep_clear_of(taken for run in runs if run.name in withdrawn for taken in run.taken)
    return placer.place()


def sentences_on(taken: Sequence[Taken]) -> list[str]:
    """Say what calls were taken as, unless they are a model's first."""
    return [each.sentence for each in taken if each.taken_as != "first"]


def _count_outcomes(live: Live, added: Added) -> None:
    snapshot = live.snapshot()
    counts = snapshot.rows("runs.sorted_as", run=added.run)
    [counted] = snapshot.rows("runs.counted", run=added.run)
    if added.run:
        added.warnings += [message for _, message in defect_warnings(snapshot, added.run)]
    added.outcomes = {row["machine"]: row["size"] for row in counts}
    added.counted_calls, added.open_cases = counted["calls"], len(snapshot.open_cases)
    added.awaiting_ruling = snapshot.awaiting_ruling
