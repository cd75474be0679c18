"""A benchmark at one moment: the board with people's verdicts. All derived state is read through this."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, wraps
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.consensus import (
    CORRECT,
    DISPUTED,
    OPPOSITE,
    SIDE,
    UNDECIDED,
    WRONG,
    Consensus,
    consensus_on,
)
from review_app.board.engine import query, view
from review_app.board.widening import Widening, widenings
from review_app.intake.records import CALL_SCHEMA
from review_app.ledger.access import Access
from review_app.ledger.chain import EMPTY, Head
from review_app.ledger.history import Decisions, History
from review_app.progress import collector_paused
from review_app.rows import Row
from scoring import Grid
from scoring.grader import Grader, grader_of

Mask = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_TEMPORARY_VIEWS = ("prevailing", "graded", "graded_cases", "all_graded", "all_recalled", "stored_replies")
"""Each comes after those that it uses."""
_VERDICTS = [None, *SIDE, DISPUTED]
_FINALS = [None, CORRECT, WRONG, UNDECIDED]
_FLAGS = [None, False, True]


def _remembered(memory: Callable[["Snapshot"], dict[Hashable, Any]]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        @wraps(function)
        def remembering(snapshot: "Snapshot", *arguments: Hashable, **named: Hashable) -> Any:
            known, call = memory(snapshot), (function, arguments, *named.items())
            if call not in known:
                known[call] = function(snapshot, *arguments, **named)
            return known[call]

        return cast(Function, remembering)

    return decorate


per_board = _remembered(lambda snapshot: snapshot.board.derived)
"""Decorates a function of a snapshot that no verdict bears on, so that it runs once for each board."""
per_snapshot = _remembered(lambda snapshot: snapshot.derived)
"""Decorates a function of a snapshot, so that it runs once. Callers must not change what it returns."""


class _Columns(NamedTuple):
    """What each case's consensus comes to, as arrays by case number. A case with none has zeros."""

    verdict: Any
    """A place in `_VERDICTS`."""
    final: Any
    """A place in `_FINALS`."""
    flagged: Any
    """A place in `_FLAGS`."""
    has_stale: Any
    in_order: Any
    blind: Any
    opinions: Any
    ruled: Any


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The board, and what people had said of its cases when the ledger ended at `head`.

    It never changes, so any number of threads can read it. `advanced` gives the next one.
    """

    grid: Grid
    board: Board
    history: History
    """It goes on growing, so it may know of events after `head`."""
    decisions: Decisions
    consensus: dict[int, Consensus] = field(default_factory=dict)
    """By case number, for the cases on which anyone has spoken."""
    judged_by: dict[str, frozenset[int]] = field(default_factory=dict)
    """By reviewer, the cases on which their verdict counts."""
    widenings: Sequence[Widening] = ()
    head: Head = EMPTY
    _touches_read: int = 0
    _packed: NDArray[np.int16] | None = None
    derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @collector_paused()
    def advanced(self) -> "Snapshot":
        """Return the snapshot after the events that `history` has read since this one."""
        history, board = self.history, self.board
        if history.head == self.head:
            return self
        touched = list(set(history.touched[self._touches_read :]))
        consensus, packed = dict(self.consensus), np.array(self._columns)
        numbers, judging = set(), defaultdict(set)
        for case, number in board.numbered(touched).items():
            numbers.add(number)
            consensus.pop(number, None)
            packed[:, number] = 0
            if said := consensus_on(history, case, board.basis_of(number), bool(board.is_penalty[number])):
                consensus[number] = said
                facts = (
                    said.has_stale,
                    said.in_order,
                    bool(said.blind_opinions),
                    len(said.opinions),
                    bool(said.ruling),
                )
                words = _VERDICTS.index(said.verdict), _FINALS.index(said.final), _FLAGS.index(said.flagged)
                packed[:, number] = *words, *facts
                for opinion in said.opinions:
                    judging[opinion.author].add(number)
        judged_by = dict(self.judged_by)
        for name in {*judging, *(name for name, cases in judged_by.items() if not cases.isdisjoint(numbers))}:
            judged_by[name] = judged_by.get(name, frozenset()) - numbers | judging[name]
        later = replace(
            self,
            consensus=consensus,
            judged_by=judged_by,
            head=history.head,
            _touches_read=len(history.touched),
            _packed=packed,
        )
        if np.array_equal(later.overturned, self.overturned):
            return later
        return replace(later, widenings=widenings(board, self.grid.review, later.overturned))

    def supposing(self, correct: Mask | bool = False, wrong: Mask | bool = False) -> "Snapshot":
        """Return the snapshot with these verdicts in place of people's. By default there are none."""
        packed = np.zeros_like(self._columns)
        packed[0] = correct * _VERDICTS.index(CORRECT) + wrong * _VERDICTS.index(WRONG)
        packed[1] = correct * _FINALS.index(CORRECT) + wrong * _FINALS.index(WRONG)
        packed[2] = correct * _FLAGS.index(False)
        return Snapshot(self.grid, self.board, self.history, self.decisions, _packed=packed)

    @property
    def benchmark(self) -> str:
        """The benchmark's name."""
        return self.history.chain.benchmark

    @property
    def grader(self) -> Grader:
        """The grader for this kind of benchmark."""
        return grader_of(self.grid)

    # What people have said. Each mask goes by case number.

    def mask(self, numbers: Iterable[int]) -> Mask:
        """Return the mask that holds these cases."""
        mask = np.zeros(len(self.board), bool)
        mask[np.fromiter(numbers, np.intp)] = True
        return mask

    def with_final(self, final: str | None) -> Mask:
        """Return the cases that people have made `correct`, `wrong` or `undecided`, or with None, none."""
        return np.asarray(self._columns.final == _FINALS.index(final))

    @cached_property
    def overturned(self) -> Mask:
        """The cases on which people have decided against the scorer."""
        sorted_as = self.board.sorted_as
        return self.with_final(CORRECT) & sorted_as[WRONG] | self.with_final(WRONG) & sorted_as[CORRECT]

    @cached_property
    def undecided(self) -> Mask:
        """The ranked cases on which people have spoken and not decided."""
        return self.board.ranked & self.with_final(UNDECIDED)

    @cached_property
    def judged(self) -> pa.Table:
        """A row for each case that has a consensus, as the queries read it."""
        columns = self._columns
        numbers = np.flatnonzero(columns.verdict | columns.has_stale).astype(np.int32)
        words = {
            "verdict": (_VERDICTS, columns.verdict),
            "final": (_FINALS, columns.final),
            "overturns": ([OPPOSITE.get(f or "") for f in _FINALS], columns.final),
        }
        return pa.table(
            {"case_no": numbers, "flagged": pa.array(_FLAGS).take(columns.flagged[numbers])}
            | {name: pa.array(values).take(places[numbers]) for name, (values, places) in words.items()}
            | {name: getattr(columns, name)[numbers] > 0 for name in ("has_stale", "in_order", "blind")}
        )

    @property
    def judged_cases(self) -> int:
        """How many cases have a verdict that counts."""
        return int(np.count_nonzero(self._columns.verdict))

    def notes(self, places: Sequence[int]) -> dict[int, str]:
        """Return the note of each of these ledger events."""
        return {event["seq"]: event.get("note") or "" for event in self.history.chain.events_at(places)}

    # The queue

    @cached_property
    def widened(self) -> Mask:
        """The cases that are queued because a control sample failed."""
        return self.mask(number for widening in self.widenings for number in widening.cases)

    @cached_property
    def planned(self) -> Mask:
        """The open cases that would be open whatever anyone had said. Reviewers' counters show only these."""
        board, columns = self.board, self._columns
        queued = board.queued | (columns.has_stale > 0) & board.ranked
        return np.asarray(queued & (board.reviewers_needed > columns.opinions) & (columns.ruled == 0))

    @cached_property
    def second_look(self) -> Mask:
        """The controls that one reviewer alone has overturned. A colleague is asked, if there is one."""
        columns = self._columns
        alone = (columns.opinions == 1) & (columns.blind > columns.ruled)
        return np.asarray(alone & self.overturned & self.board.is_control)

    @cached_property
    def wanted(self) -> NDArray[np.int32]:
        """How many more verdicts each case wants."""
        lacking = (self.board.reviewers_needed - self._columns.opinions).clip(0) * (self._columns.ruled == 0)
        second_opinions = self.second_look.any() and self._has_colleague() and self.second_look
        return np.asarray(np.maximum(lacking * (self.planned | self.widened), second_opinions))

    @cached_property
    def open_cases(self) -> NDArray[np.intp]:
        """The numbers of the cases that want a verdict, in serving order."""
        return self.in_serving_order(self.wanted > 0)

    def in_serving_order(self, cases: Mask) -> NDArray[np.intp]:
        """Return the numbers of these cases in the order in which the queue serves them."""
        return self.board.serving_order[cases[self.board.serving_order]]

    def unjudged_by(self, reviewer: str | None) -> Mask:
        """Return the cases on which this reviewer has no verdict that counts."""
        return ~self.mask(self.judged_by.get(reviewer or "", ()))

    @property
    def awaiting_ruling(self) -> int:
        """How many cases only an owner can decide."""
        return int(np.count_nonzero(self.undecided & (self.wanted == 0)))

    @property
    def unfinished(self) -> int:
        """How many cases keep the ranking provisional."""
        return len(self.open_cases) + self.awaiting_ruling

    # Queries

    @contextmanager
    def result(self, name: str, **parameters: object) -> Iterator[DuckDBPyRelation]:
        """Run one of the named queries in `sql/`. A parameter that is an Arrow table becomes a table.

        The query also sees `judged`, `still_open`, `widened`, and the temporary views of `views.sql`.
        """
        named = _words_in(name)
        tables = {
            "still_open": lambda: pa.table({"case_no": self.open_cases}),
            "widened": lambda: pa.table({"case_no": np.flatnonzero(self.widened)}),
            "judged": lambda: self.judged,
        }
        with self.board.cursor() as db:
            for table in tables.keys() & named:
                db.register(table, tables[table]())
            for table in [table for table, value in parameters.items() if isinstance(value, pa.Table)]:
                db.register(table, parameters.pop(table))
            if "stored_replies" in named:
                view(db, "answer_files", [run.answers for run in self.board.runs], CALL_SCHEMA)
            for wanted in filter(named.__contains__, _TEMPORARY_VIEWS):
                db.execute(query(f"views.{wanted}"))
            yield db.sql(query(name), params=parameters)

    def table(self, name: str, **parameters: object) -> pa.Table:
        """Return the result of a named query as a table."""
        with self.result(name, **parameters) as found:
            return found.to_arrow_table()

    def rows(self, name: str, **parameters: object) -> list[Row]:
        """Return the result of a named query as rows."""
        return list(self.table(name, **parameters).to_pylist())

    fixed_rows = per_board(rows)
    """Return the rows of a query that no verdict bears on. It runs once a board, so do not change them."""

    def names(self, of: str) -> list[str]:
        """Return the name of every `item`, `model`, `version`, `field`, `task` or `rule`."""
        return [row["name"] for row in self.fixed_rows(f"names.{of}")]

    @cached_property
    def _columns(self) -> _Columns:
        empty = len(_Columns._fields), len(self.board)
        return _Columns(*(np.zeros(empty, np.int16) if self._packed is None else self._packed))

    def _has_colleague(self) -> bool:
        judging = {name for name, cases in self.judged_by.items() if cases}
        people = () if len(judging) > 1 else Access(self.history.chain.database).people()
        return len({*judging, *(p.name for p in people if not p.revoked)} - self.history.set_aside.keys()) > 1


@cache
def _words_in(name: str) -> frozenset[str]:
    """Return the words of a query and of the views that it uses, since only those views are worth making."""
    words = set(re.findall(r"\w+", query(name)))
    for used in reversed(_TEMPORARY_VIEWS):
        if used in words:
            words.update(re.findall(r"\w+", query(f"views.{used}")))
    return frozenset(words)
