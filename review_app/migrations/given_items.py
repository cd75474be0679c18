"""What a run of the first release gave the benchmark. It has no `given.jsonl` that says so."""

from contextlib import suppress
from pathlib import Path

from review_app.errors import BadInput
from review_app.intake.answers import read_answers
from review_app.intake.files.source import Source
from review_app.intake.items import items_in
from review_app.intake.naming import FILE_SLOT
from review_app.rows import Row
from review_app.store.runs import USED, Run


def brought_by(run: Run) -> list[Row]:
    """Return the items that the run's files describe, all of which it is taken to have brought."""
    rows = {row["id"]: row for name in run.sources for row in _described(run.folder / "imported" / name)}
    return list((rows | {row["id"]: row for row in run.rows(USED) if row["id"] in rows}).values())


def _described(path: Path) -> list[Row]:
    for model in (None, FILE_SLOT):
        with suppress(BadInput):
            return [read.item.as_row() for read in read_answers([path], model=model).items]
    with suppress(BadInput):
        return [row for read in items_in(Source(path)) if len(row := read.item.as_row()) > 1]
    return []
