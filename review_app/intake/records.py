"""What the importers hand to the rest of the program."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from scoring.item import Item

CALL_SCHEMA = pa.schema(
    [
        ("item", pa.string()),
        ("model", pa.string()),
        ("reply", pa.large_string()),
        ("model_version", pa.string()),
        ("repeat", pa.int32()),
        ("cost_usd", pa.float64()),
        ("latency_s", pa.float64()),
        ("input_tokens", pa.int64()),
        ("output_tokens", pa.int64()),
        ("error", pa.string()),
        ("cut_off", pa.bool_()),
        ("harness_score", pa.float64()),
        ("file", pa.string()),
        ("row", pa.int64()),
    ]
)
"""A table of calls has a row for each.

`item`, `model`, `reply`, `repeat`, `cut_off`, `file` and `row` are never null.
`error` is null unless the call failed. `harness_score` is the harness's own, from 0 to 1.
"""


READ_SCHEMA = pa.schema(
    [*CALL_SCHEMA, *((name, pa.large_string()) for name in ("passages", "transcript", "opinions"))]
)
"""Calls as they are read also have these columns, which a run keeps apart. `Call` describes them."""


class LoggedOpinion(NamedTuple):
    """What a harness's judge said of one criterion of one reply."""

    adviser: str
    field: str
    text: str
    met: bool | None
    """None leaves it to the rating, which then needs a pass mark."""
    reason: str = ""
    rating: float | None = None


class ReadItem(NamedTuple):
    """An item with the place that it was read from. Its `document` is relative to that file."""

    item: Item
    file: Path
    row: int


@dataclass
class FileReading:
    """How one file was understood."""

    path: Path
    format: str
    columns: dict[str, str] = field(default_factory=dict)
    """For a table, this has the header that was taken for each role."""
    headers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    exact_scores: bool = False
    """Whether the harness scored by an exact match or a choice, which the scorer should mostly bear out."""
    separator: str | None = None
    """For a sheet, this is what separates its cells, which is an empty string in a workbook."""
    setup: str | None = None
    """How a log says that the model was asked. Logs that say the same are repeats of one another."""

    @property
    def is_log(self) -> bool:
        """Return whether the file is a harness's, and not a table."""
        return not self.headers and self.format != "items"


@dataclass
class Reading:
    """Everything in the files given to one `add`."""

    calls: pa.Table
    """The columns of `READ_SCHEMA`, and those that `naming` adds. None for a file of items."""
    items: list[ReadItem]
    """The items that the answer files themselves describe, each id once."""
    files: list[FileReading]
    """Every file whose bytes were used, companions included."""
    respelt: dict[str, str]
    """The benchmark's id for each that the files write another way."""


class VerdictRow(NamedTuple):
    """One row of a verdict file: `case` is set, or `item` and `model` are."""

    row: int
    verdict: str
    case: str | None = None
    item: str | None = None
    model: str | None = None
    field: str | None = None
    repeat: int | None = None
    basis: str | None = None
    reviewer: str | None = None
    note: str | None = None
    source: str | None = None
    """Where a label came from that was not given for Arbiter's queue, and so not blind."""
    reply: str | None = None
    """The reply that an imported label was given for, where the file has it."""
    rating: float | None = None
    """The rating from which a pass mark gave the verdict."""
