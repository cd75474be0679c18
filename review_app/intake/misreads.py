"""Signs that a file was misread, such as a log written with options that its reader does not know."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from review_app.errors import Message, Remedy
from review_app.intake.records import FileReading, Reading
from review_app.intake.tables.cells import brief
from review_app.rows import Row
from review_app.wording import count
from scoring import Grid, Item, Outcome
from scoring.grader import grader_of

_CALLS_TRIED = 100
_FEWEST_ALIKE = 4
_LARGE_SHARE = 0.4
_REMEDIES = Remedy("To see how it is read", "--dry-run"), Remedy("To take a run out", "withdraw", "RUN")

Tried = tuple[Row, Outcome]


def misread_warnings(reading: Reading, items: Mapping[str, Item], grid: Grid) -> Iterator[str]:
    """Yield a warning for each file whose references look wrong or are missing.

    `items` are the benchmark's items together with those that the files bring.
    """
    if not grader_of(grid).compares_with_references:
        return
    described = defaultdict(list)
    for item, path, _ in reading.items:
        described[path].append(item)
    for file in reading.files:
        given = [item for item in described[file.path] if item.reference is not None]
        tried = list(_tried(file, reading.calls, items, grid)) if file.exact_scores else []
        passed = [(call, outcome) for call, outcome in tried if call["harness_score"]]
        confirmed = any(outcome is Outcome.CORRECT for _, outcome in passed)
        alike = len(given) >= _FEWEST_ALIKE and all(item.reference == given[0].reference for item in given)
        if alike and not confirmed:
            yield Message(
                f"{file.path} was probably misread: all its {len(given):,} references are the same. "
                f"The item {given[0].id!r} has {brief(given[0].reference)}.",
                *_REMEDIES,
            )
        elif against := passed if passed[1:] and not confirmed else _contradicted(tried):
            call, outcome = against[0]
            caveat, grade = (
                ("", "passed")
                if call["harness_score"]
                else (", unless the harness's match is too strict", "failed")
            )
            yield Message(
                f"{file.path} was probably misread{caveat}: the scorer and the harness's exact score differ "
                f"on {len(against)} of {len(tried)} answers tried. In row {call['row']}, the harness "
                f"{grade} {brief(call['reply'][-57:])}, which is "
                f"{outcome} against the reference {brief(items[call['item']].reference)}.",
                *_REMEDIES,
            )
        merged = (items.get(item.id, item) for item in described[file.path])
        lacking = [item.id for item in merged if not (item.has_reference or item.criteria_in(grid))]
        if lacking and "reference" not in file.columns:
            yield Message(
                f"{file.path}: no reference was found for {count(lacking, 'item')}, such as "
                f"{lacking[0]!r}. People decide those.",
                Remedy("To give references", "--items", "FILE"),
                *() if file.is_log else [Remedy("If this file has them", "--column", "reference=HEADER")],
            )


def _tried(file: FileReading, calls: pa.Table, items: Mapping[str, Item], grid: Grid) -> Iterator[Tried]:
    """Yield calls from all over the file that the harness passed or failed, with the scorer's outcome."""
    own = pc.field("file") == str(file.path).encode(errors="replace").decode()
    decided = calls.filter(own & pc.field("harness_score").isin([0.0, 1.0]) & pc.field("error").is_null())
    grader = grader_of(grid)
    for call in decided[:: len(decided) // _CALLS_TRIED + 1].to_pylist() if decided else ():
        field, *others = grader.references(item := items[call["item"]])
        if item.has_reference and not others:
            yield call, grader.check(item, field, call["reply"], call["cut_off"]).outcome


def _contradicted(tried: list[Tried]) -> list[Tried]:
    """Return the calls on which the scorer contradicts the harness, if they are a large share."""
    contrary = {1.0: Outcome.WRONG, 0.0: Outcome.CORRECT}
    against = [(call, outcome) for call, outcome in tried if outcome is contrary[call["harness_score"]]]
    return against if len(against) >= max(2, _LARGE_SHARE * len(tried)) else []
