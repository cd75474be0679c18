"""`add`, from the file to the queue."""

from review_app.intake.delivery import Added, Delivery, take_in
from review_app.progress import Progress
from review_app.review.live import Live
from review_app.wording import count

_REPEATED = """
    SELECT count(DISTINCT later.call) AS calls, max(earlier.run) AS earlier
    FROM calls later JOIN calls earlier USING (model, item_no)
    WHERE later.run = $run AND earlier.run != $run AND later.error IS NULL AND earlier.error IS NULL"""


def add(live: Live, delivery: Delivery, author: str, *, dry_run: bool, progress: Progress) -> Added:
    # A ledger that cannot be reached should stop the run before it is stored.
    decisions = live.read_ledger().decisions
    added = take_in(live.paths, delivery, decisions, dry_run=dry_run, progress=progress)
    if added.run in decisions.withdrawn:
        added.warnings.append(
            f"That run was withdrawn. Bring it back with `arbiter withdraw {added.run} --undo --reason TEXT`."
        )
    if dry_run:
        return added
    live.record_setup(author)
    snapshot = live.snapshot()
    counts = snapshot.rows(
        "SELECT machine, count(*) AS size FROM outcomes WHERE run = $run GROUP BY machine", run=added.run
    )
    [counted] = snapshot.rows("SELECT count(*) AS calls FROM calls WHERE run = $run", run=added.run)
    if not added.already_stored and len(snapshot.board.runs) > 1:
        [again] = snapshot.rows(_REPEATED, run=added.run)
        if again["calls"]:
            added.warnings.append(
                f"{count(again['calls'], 'answer is a further repeat', 'answers are further repeats')}, "
                "averaged with what an earlier run has from the same model. If this file corrects that run, "
                f"take it out: `arbiter withdraw {again['earlier']} --reason TEXT`."
            )
    added.outcomes = {row["machine"]: row["size"] for row in counts}
    added.counted_calls, added.open_cases = counted["calls"], len(snapshot.open_cases)
    added.awaiting_ruling = snapshot.awaiting_ruling
    return added
