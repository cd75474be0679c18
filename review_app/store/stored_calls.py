"""The stored calls with their slots, and what new calls are to them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import SLOTS, Run, TreatAs, model_names, read_calls, stored_runs
from review_app.store.slot_planning import SlotPlanner
from review_app.store.slots import SLOT_SCHEMA, Asked, Taken


def slot_files(paths: BenchmarkPaths, runs: Sequence[Run], withdrawn: Collection[str]) -> list[Path]:
    """Return the file with the slots of each run. `runs` are all those that count."""
    files = {run.name: run.folder / SLOTS for run in runs}
    if old := [run for run in runs if run.format == 1]:
        from review_app.migrations.run_slots import inferred_slots

        files |= inferred_slots(paths, old, withdrawn)
    return list(files.values())


def place_calls(
    paths: BenchmarkPaths,
    withdrawn: Collection[str],
    calls: pa.Table,
    asked_now: Mapping[str, Asked],
    *,
    treat_as: TreatAs | None,
    checkers: bool,
    replaced: Collection[str] = (),
    may_ask: bool = True,
) -> tuple[pa.Table, list[Taken]]:
    """Return new calls with their slots among the same models' stored calls, and what they were taken as.

    The runs that are `replaced` leave their slots to the new calls. `SlotPlanner` has the other arguments.
    """
    planner = SlotPlanner(calls, asked_now, treat_as, may_ask=may_ask)
    for run, stored in _calls_of(paths, withdrawn, model_names(calls), checkers):
        planner.take_stored(stored, replaced=run.name in replaced)
    planner.keep_clear_of(taken for run in stored_runs(paths) if run.name in withdrawn for taken in run.taken)
    return planner.place()


def rival_of(paths: BenchmarkPaths, run: Run, withdrawn: Collection[str]) -> str | None:
    """Return a later run that has other replies in the slots of this withdrawn one, if there is any."""
    slot, replies = itemgetter("model", "version", "item", "slot", "question", "context"), {}
    for other, calls in _calls_of(paths, {*withdrawn} - {run.name}, run.models, run.checkers):
        own = {slot(call): call["reply"] for call in calls.filter(calls["error"].is_null()).to_pylist()}
        if other == run:
            replies = own
        elif other.treat_as != "retry" and any(
            replies.get(place, reply) != reply for place, reply in own.items()
        ):
            return other.name
    return None


def _calls_of(
    paths: BenchmarkPaths, withdrawn: Collection[str], models: Sequence[str], checkers: bool
) -> Iterator[tuple[Run, pa.Table]]:
    runs = [run for run in stored_runs(paths) if run.name not in withdrawn]
    if wanted := [run for run in runs if run.checkers == checkers and {*run.models} & {*models}]:
        slots = dict(zip(runs, slot_files(paths, runs, withdrawn), strict=True))
        for run in wanted:
            answers = read_calls(
                run.answers, ["item", "model", "model_version", "reply", "latency_s", "error"]
            )
            calls = pa.table([*answers, *read_calls(slots[run])], [*answers.column_names, *SLOT_SCHEMA.names])
            yield run, calls.filter(pc.field("model").isin(models) & pc.field("slot").is_valid())
