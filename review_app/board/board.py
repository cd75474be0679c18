"""The board: what the machine makes of a benchmark, before any verdict. Immutable and thread-safe."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from itertools import compress
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from review_app.board.engine import Connection, connect, explained, query, view
from review_app.board.item_table import inferred_types, stored_reference
from review_app.store.own_evidence import NONE_OF_ITS_OWN, OWN_EVIDENCE, OwnEvidence, own_evidence_in
from review_app.store.runs import ROWS_A_GROUP, Run, read_calls
from scoring import Item, ParsedReference
from scoring.graded import Asks

ITEM_TABLES = ("all_items", "all_references")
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


CALL_OF = itemgetter("run_no", "call")
"""It returns the call that a query's row is about, as `Board.replies` takes it."""


class Case(NamedTuple):
    """One case, with what a reviewer must not see."""

    number: int
    id: str
    basis: str
    reference_basis: str
    """The part of the basis that all the cases on one reference share. Only a figure's has more."""
    item: Item
    """The item as the model saw it, with the answer's own passages and transcript."""
    sheet: int
    """The criteria of one reply share it. It is 0 for any other field."""
    field: str
    asks: Asks
    reference: ParsedReference
    reply: str
    """The reply of one of the models that share the case."""
    answer: str
    start: int | None
    end: int | None
    models: list[str]
    machine: str
    rule: str
    explanation: str
    hallucination: bool
    reason: str | None

    @property
    def criterion(self) -> str | None:
        """The criterion's text, if the field is one."""
        return self.reference[0] if self.sheet and isinstance(self.reference, tuple) else None


class Brief(NamedTuple):
    """The parts of a case that are quick to read."""

    item_no: int
    item: str
    sheet: int
    field: str
    asks: Asks
    answer: str


class Board:
    """Reads the tables of one cached folder. Cases are numbered from 0, and the arrays follow that."""

    def __init__(self, folder: Path, runs: Sequence[Run], advice: Sequence[Run], cache: Path) -> None:
        self.folder, self.runs, self.advice = folder, runs, advice
        self.inferred = inferred_types(folder)
        """The types that the references show, for the fields whose settings leave them open."""
        self.derived: dict[Hashable, Any] = {}
        """What was worked out from this board alone, and so lasts as long as it does. See `per_board`."""
        self._db = connect(cache)
        for table in (*ITEM_TABLES, *BUILT_TABLES):
            view(self._db, table, [folder / f"{table}.parquet"])
        self._db.execute(query("views.board"))
        columns = self._read(
            "all_cases",
            "case",
            "basis",
            "newest",
            "machine",
            "reason",
            "reviewers_needed",
            "place",
            "sheet",
            "penalty",
        )
        self._ids, self._bases = _fixed_width(columns["case"], 32), _fixed_width(columns["basis"], 16)
        self.ranked: NDArray[np.bool_] = columns["newest"].to_numpy()
        """False for a case that only a model's older version has."""
        self.queued: NDArray[np.bool_] = columns["reason"].is_valid().to_numpy()
        self.is_control = _equals(columns["reason"], "control")
        self.sorted_as = {outcome: _equals(columns["machine"], outcome) for outcome in ("correct", "wrong")}
        self.reviewers_needed: NDArray[np.int32] = columns["reviewers_needed"].to_numpy()
        self.is_penalty: NDArray[np.bool_] = columns["penalty"].to_numpy()
        self.sheets: NDArray[np.uint32] = columns["sheet"].to_numpy()
        self.is_criterion: NDArray[np.bool_] = self.sheets > 0
        self.serving_order: NDArray[np.intp] = np.lexsort((self.sheets, columns["place"].to_numpy()))

    def __len__(self) -> int:
        return len(self._ids)

    def cursor(self) -> AbstractContextManager[Connection]:
        """Return a connection of its own for one thread's queries."""
        return explained(self._db.cursor())

    def numbered(self, case_ids: Iterable[str]) -> dict[str, int]:
        """Return the number of each of these cases that is on the board, in the order given."""
        wanted = [case for case in case_ids if len(case) == 32 and case.isascii()] if len(self) else []
        packed = np.array(wanted, "S32")
        numbers = np.searchsorted(self._ids, packed).clip(max=len(self) - 1)
        return dict(compress(zip(wanted, numbers.tolist(), strict=True), self._ids[numbers] == packed))

    def id_of(self, number: int) -> str:
        """Return a case's id."""
        return bytes(self._ids[number]).decode()

    def basis_of(self, number: int) -> str:
        """Return the hash of what a reviewer of this case sees."""
        return bytes(self._bases[number]).decode()

    def cases(self, numbers: Collection[int]) -> list[Case]:
        """Return these cases, each with its item and reply."""
        # A slice is far quicker than `take` for the one case of a verdict.
        taken = (
            self._cases.slice(*numbers, 1)
            if len(numbers) == 1
            else self._cases.take(pa.array(numbers, pa.int64()))
        )
        rows = taken.to_pylist()
        replies = self.replies(map(CALL_OF, rows))
        items = {number: self.item(number) for number in {row["item_no"] for row in rows}}
        for row, reply, own in zip(rows, replies, self.own_evidence(map(CALL_OF, rows)), strict=True):
            item = own.applied_to(items[row["item_no"]])
            row.update(number=row["case_no"], id=row["case"], item=item, reply=reply)
            row.update(
                reference=stored_reference(row["reference"]), answer=row["answer"] or row["shown"] or ""
            )
        return [Case(*map(row.__getitem__, Case._fields)) for row in rows]

    def briefs(self, numbers: Sequence[int]) -> list[Brief]:
        """Return what is known of each case without reading its item or its reply."""
        rows = self._cases.select([*Brief._fields, "shown"]).take(pa.array(numbers, pa.int64())).to_pylist()
        for row in rows:
            row["answer"] = row["answer"] or row["shown"] or ""
        return [Brief(*map(row.__getitem__, Brief._fields)) for row in rows]

    def item(self, number: int) -> Item:
        """Return an item by its number, with its references as corrected."""
        return Item.model_validate_json(self._items[number].as_py())

    def replies(self, calls: Iterable[tuple[int, int]]) -> list[str]:
        """Return the reply of each pair of run number and call number."""
        calls = list(calls)
        found = {
            (run_no, call): _reply_group(self.runs[run_no].answers, call // ROWS_A_GROUP)[
                call % ROWS_A_GROUP
            ].as_py()
            for run_no, call in sorted(set(calls))
        }
        return [found[call] for call in calls]

    def own_evidence(self, calls: Iterable[tuple[int, int]]) -> list[OwnEvidence]:
        """Return the passages and transcript of each pair of run number and call number."""
        calls = list(calls)
        found = dict.fromkeys(calls, NONE_OF_ITS_OWN)
        for run_no, call in sorted(found) if self.has_own_evidence else ():
            if group := _own_evidence_group(self.runs[run_no].answers, call // ROWS_A_GROUP):
                found[run_no, call] = group[call % ROWS_A_GROUP]
        return [found[call] for call in calls]

    @cached_property
    def has_own_evidence(self) -> bool:
        """Whether any answer has passages or a transcript of its own."""
        return any((run.folder / OWN_EVIDENCE).is_file() for run in self.runs)

    @cached_property
    def has_own_passages(self) -> bool:
        """Whether any answer has passages of its own."""
        files = filter(Path.is_file, (run.folder / OWN_EVIDENCE for run in self.runs))
        return any(pc.count(read_calls(file, ["passages"])["passages"]).as_py() for file in files)

    @cached_property
    def _cases(self) -> pa.Table:
        return self._read("all_cases").combine_chunks()

    @cached_property
    def _items(self) -> pa.ChunkedArray:
        return self._read("all_items", "json")["json"]

    def _read(self, table: str, *columns: str) -> pa.Table:
        with pq.ParquetFile(self.folder / f"{table}.parquet") as file:
            return file.read(columns or None)


_own_evidence_group = lru_cache(maxsize=8)(own_evidence_in)


@lru_cache(maxsize=16)
def _reply_group(answers: Path, group: int) -> pa.ChunkedArray:
    with pq.ParquetFile(answers) as file:
        return file.read_row_group(group, ["reply"], use_threads=False)["reply"]


def _equals(column: pa.ChunkedArray, text: str) -> NDArray[np.bool_]:
    return np.asarray(pc.fill_null(pc.equal(column, text), False))


def _fixed_width(column: pa.ChunkedArray, width: int) -> NDArray[np.bytes_]:
    packed = column.cast(pa.binary(width)).combine_chunks()
    return np.frombuffer(packed.buffers()[1] or b"", f"S{width}", len(packed), packed.offset * width)
