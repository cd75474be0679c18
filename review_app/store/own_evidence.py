"""The passages and the transcript that one answer had, where they are not those of its item.

A run that has any keeps them in a file with a row for each of its calls.
"""

from pathlib import Path
from typing import NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.ledger.identity import fingerprint
from scoring.item import Item

OWN_EVIDENCE = "own_evidence.parquet"


class OwnEvidence(NamedTuple):
    """What one answer had. None stands for the item's own source, or its own conversation."""

    passages: str | None = None
    transcript: str | None = None
    """The turns before the reply, as JSON."""

    def applied_to(self, item: Item) -> Item:
        """Return the item as this answer's model saw it."""
        own = {"context": self.passages, "messages": self.transcript and orjson.loads(self.transcript)}
        changes = {name: value for name, value in own.items() if value is not None}
        return item.model_copy(update=changes) if changes else item

    def identity(self, of_answer: str) -> str:
        """Return the identity of a case on this answer. Ledgers depend on it, so it never changes."""
        return of_answer if self == NONE_OF_ITS_OWN else f"\town:{fingerprint(*self)}:{of_answer}"


NONE_OF_ITS_OWN = OwnEvidence()


def own_evidence_in(answers: Path, group: int) -> list[OwnEvidence]:
    """Return what each call in one row group of a run's `answers` had. It is empty if none had anything."""
    if not (path := answers.with_name(OWN_EVIDENCE)).is_file():
        return []
    with pq.ParquetFile(path) as file:
        columns = file.read_row_group(group, use_threads=False).columns
    return list(map(OwnEvidence, *map(pa.ChunkedArray.to_pylist, columns)))
