"""What calls that are not stored yet would be taken as, by the very rules that place them once they are."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from review_app.board.engine import connect, explained
from review_app.board.rounds import give_calls, give_rounds
from review_app.intake.store.runs import Run, TreatAs


def would_be_taken(
    cache: Path, earlier: Sequence[Run], calls: pa.Table, treat_as: TreatAs | None
) -> list[dict[str, Any]]:
    """The rows of `taken`. `earlier` are the runs that count and share a model with the calls."""
    if not earlier:
        return []
    with tempfile.TemporaryDirectory() as folder, explained(connect(cache)) as db:
        new = replace(earlier[-1], folder=Path(folder), treat_as=treat_as)
        pq.write_table(calls, new.answers)
        give_calls(db, runs := [*earlier, new])
        give_rounds(db, runs)
        taken = db.table("taken").to_arrow_table().to_pylist()
    return [row for row in taken if row["run"] == new.name]
