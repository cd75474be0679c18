"""Signs that a file was misread, for the ways of writing a log that no reader has met."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from review_app.intake.records import FileReading, Reading
from review_app.intake.tables.cells import brief
from review_app.wording import count
from scoring import Grid, Item, Outcome
from scoring.grader import grader_of

_CALLS_TRIED = 100
_FEWEST_ALIKE = 4
_LARGE_SHARE = 0.4
_ADVICE = "Look at it with `add --dry-run`; `arbiter withdraw` takes a run out."

Tried = tuple[dict[str, Any], Outcome]


def misread_warnings(reading: Reading, items: Mapping[str, Item], grid: Grid) -> Iterator[str]:
    if not grader_of(grid).compares_with_references:
        return
    described = defaultdict(list)
    for read in reading.items:
        described[read.file].append(read.item)
    for file in reading.files:
        given = [item for item in described[file.path] if item.reference is not None]
        tried = _tried(file, reading.calls, items, grid) if file.exact_scores else []
        borne_out = any(call["harness_score"] and outcome is Outcome.CORRECT for call, outcome in tried)
        alike = len(given) >= _FEWEST_ALIKE and all(item.reference == given[0].reference for item in given)
        if alike and not borne_out:
            yield (
                f"{file.path} was probably misread: all its {len(given):,} references are the same. "
                f"The item {given[0].id!r} has {brief(given[0].reference)}. {_ADVICE}"
            )
        elif against := _against(tried, borne_out):
            call, outcome = against[0]
            strict = "" if call["harness_score"] else ", unless the harness's match is too strict"
            yield (
                f"{file.path} was probably misread{strict}: the scorer and the harness's exact score differ "
                f"on {len(against)} of {len(tried)} answers tried. In row {call['row']}, the harness "
                f"{'passed' if call['harness_score'] else 'failed'} {brief(call['reply'][-57:])}, which is "
                f"{outcome} against the reference {brief(items[call['item']].reference)}. {_ADVICE}"
            )
        keyless = [item.id for item in described[file.path] if not items.get(item.id, item).has_reference]
        if keyless and "reference" not in file.columns:
            here = ", or name them with --column reference=HEADER" * (not file.is_log)
            yield (
                f"{file.path}: no reference was found for {count(len(keyless), 'item')}, such as "
                f"{keyless[0]!r}. People decide those, unless you give references with --items{here}."
            )


def _tried(file: FileReading, calls: pa.Table, items: Mapping[str, Item], grid: Grid) -> list[Tried]:
    """Calls from all over the file that the harness passed or failed, each with the scorer's outcome."""
    decided = pc.is_in(calls["harness_score"], pa.array([0.0, 1.0]))
    own = pc.equal(calls["file"], str(file.path).encode(errors="replace").decode())
    places = pc.indices_nonzero(pc.and_(pc.and_(own, decided), pc.is_null(calls["error"]))).to_pylist()
    grader, tried = grader_of(grid), []
    for place in places[:: len(places) // _CALLS_TRIED + 1]:
        [call] = calls.slice(place, 1).to_pylist()
        field, *others = grader.references(item := items[call["item"]])
        if item.has_reference and not others:
            tried.append((call, grader.check(item, field, call["reply"], call["cut_off"]).outcome))
    return tried


def _against(tried: list[Tried], borne_out: bool) -> list[Tried]:
    """Where the scorer differs, if that is often, or if it finds none of the harness's passes correct."""
    passed = [(call, outcome) for call, outcome in tried if call["harness_score"]]
    if passed[1:] and not borne_out:
        return passed
    contrary = {1.0: Outcome.WRONG, 0.0: Outcome.CORRECT}
    against = [(call, outcome) for call, outcome in tried if outcome is contrary[call["harness_score"]]]
    return against if len(against) >= max(2, _LARGE_SHARE * len(tried)) else []
