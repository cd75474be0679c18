"""The board: what the machine makes of a benchmark, before any verdict. Immutable and thread-safe."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from review_app.board.engine import Connection, connect, explained, view
from review_app.board.item_table import parse_key
from review_app.board.queries import query
from review_app.intake.store.runs import ROWS_A_GROUP, Run
from scoring import Item, Key, ReviewSpec
from scoring.graded import Asks

ITEM_TABLES = {"all_items": "items.parquet", "all_keys": "keys.parquet"}
BUILT_TABLES = (
    "all_calls",
    "all_cases",
    "all_outcomes",
    "checks",
    "dropped",
    "models",
    "patterns",
    "outdated",
)


class Case(NamedTuple):
    """One case, with what a reviewer must not see."""

    number: int
    id: str
    basis: str
    key_basis: str
    """What all the cases on its reference stand on. For all but a figure, that is its whole basis."""
    item: Item
    field: str
    asks: Asks
    key: Key
    reply: str
    """Of one of the models that share the case."""
    answer: str
    start: int | None
    end: int | None
    models: list[str]
    machine: str
    rule: str
    explanation: str
    hallucination: bool
    reason: str | None

    def seen_as(self, basis: str | None) -> str:
        """The basis that a verdict is recorded with. One of format 1 does not cover a figure's text."""
        return self.basis if basis in (None, self.key_basis) else str(basis)


class Board:
    """Cases are numbered from 0 in the order of their ids; the arrays here follow that numbering."""

    def __init__(
        self, folder: Path, runs: Sequence[Run], cache: Path, review: ReviewSpec, advice: Sequence[Run]
    ) -> None:
        self.folder = folder
        self.runs = runs
        self.review = review
        self.advice = advice
        self._db = connect(cache)
        for table in (*ITEM_TABLES, *BUILT_TABLES):
            view(self._db, table, [folder / f"{table}.parquet"])
        self._db.execute(query("views.board"))
        columns = self._read(
            "all_cases", ["case", "basis", "newest", "machine", "reason", "reviewers_needed", "place"]
        )
        self.ranked: NDArray[np.bool_] = columns["newest"].to_numpy()
        """False for a case that only a model's older version has."""
        self._ids = _fixed_width(columns["case"], 32)
        self._bases = _fixed_width(columns["basis"], 16)
        self.queued: NDArray[np.bool_] = columns["reason"].is_valid().to_numpy(zero_copy_only=False)
        self.is_control = _equals(columns["reason"], "control")
        self.sorted_as = {outcome: _equals(columns["machine"], outcome) for outcome in ("correct", "wrong")}
        self.reviewers_needed: NDArray[np.int32] = columns["reviewers_needed"].to_numpy()
        self.serving_order: NDArray[np.intp] = np.argsort(columns["place"].to_numpy(), kind="stable")
        self._reply_group = lru_cache(maxsize=16)(self._read_reply_group)
        self._run_metadata = lru_cache(maxsize=None)(lambda run_no: pq.read_metadata(runs[run_no].answers))

    def __len__(self) -> int:
        return len(self._ids)

    def cursor(self) -> AbstractContextManager[Connection]:
        return explained(self._db.cursor())

    def numbers_of(self, case_ids: Sequence[str]) -> list[int]:
        """-1 for a case that is not on the board."""
        if not len(self) or not case_ids:
            return [-1] * len(case_ids)
        wanted = np.array(
            [case.encode(errors="replace") if len(case) == 32 else b"" for case in case_ids], "S32"
        )
        at = np.searchsorted(self._ids, wanted).clip(max=len(self) - 1)
        return list(np.where(self._ids[at] == wanted, at, -1).tolist())

    def id_of(self, number: int) -> str:
        return bytes(self._ids[number]).decode()

    def basis_of(self, number: int) -> str:
        return bytes(self._bases[number]).decode()

    def cases(self, numbers: Sequence[int]) -> list[Case]:
        # A slice is far quicker than `take` for the one case of a verdict.
        one = len(numbers) == 1
        rows = (
            self._cases.slice(numbers[0], 1) if one else self._cases.take(pa.array(numbers, pa.int64()))
        ).to_pylist()
        replies = self.replies([(row["run_no"], row["call"]) for row in rows])
        items = {number: self.item(number) for number in {row["item_no"] for row in rows}}
        return [_as_case(row, items[row["item_no"]], reply) for row, reply in zip(rows, replies, strict=True)]

    def briefs(self, numbers: Sequence[int]) -> list[tuple[str, str, str]]:
        """The item, field and answer of each case, without reading a reply."""
        columns = self._cases.select(["item", "field", "answer", "shown"])
        rows = columns.take(pa.array(numbers, pa.int64())).to_pylist()
        return [(row["item"], row["field"], row["answer"] or row["shown"] or "") for row in rows]

    def item(self, number: int) -> Item:
        numbers, texts = self._items
        return Item.model_validate_json(texts[int(np.searchsorted(numbers, number))].as_py())

    def replies(self, calls: Sequence[tuple[int, int]]) -> list[str]:
        """The reply of each (run number, call)."""
        found = {
            (run_no, call): self._reply_group(run_no, call // ROWS_A_GROUP)[call % ROWS_A_GROUP].as_py()
            for run_no, call in sorted(set(calls))
        }
        return [found[call] for call in calls]

    @cached_property
    def _cases(self) -> pa.Table:
        return self._read("all_cases", None).combine_chunks()

    @cached_property
    def _items(self) -> tuple[NDArray[np.int32], pa.ChunkedArray]:
        table = self._read("all_items", ["item_no", "json"]).sort_by("item_no")
        return table["item_no"].to_numpy(), table["json"]

    def _read(self, table: str, columns: list[str] | None) -> pa.Table:
        with pq.ParquetFile(self.folder / f"{table}.parquet") as file:
            return file.read(columns)

    def _read_reply_group(self, run_no: int, group: int) -> pa.ChunkedArray:
        with pq.ParquetFile(self.runs[run_no].answers, metadata=self._run_metadata(run_no)) as file:
            return file.read_row_group(group, ["reply"], use_threads=False)["reply"]


def _equals(column: pa.ChunkedArray, text: str) -> NDArray[np.bool_]:
    return np.asarray(pc.fill_null(pc.equal(column, text), False))


def _fixed_width(column: pa.ChunkedArray, width: int) -> NDArray[np.bytes_]:
    packed = column.cast(pa.binary(width)).combine_chunks()
    if not len(packed):
        return np.empty(0, f"S{width}")
    return np.frombuffer(packed.buffers()[1], f"S{width}", len(packed), packed.offset * width)


def _as_case(row: dict[str, Any], item: Item, reply: str) -> Case:
    return Case(
        number=row["case_no"],
        id=row["case"],
        item=item,
        key=parse_key(row["reference"]),
        reply=reply,
        answer=row["answer"] or row["shown"] or "",
        **{
            name: row[name]
            for name in ("basis", "key_basis", "field", "asks", "start", "end", "models", "reason")
        },
        **{name: row[name] for name in ("machine", "rule", "explanation", "hallucination")},
    )
