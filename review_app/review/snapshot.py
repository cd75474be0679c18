"""A benchmark at one moment, for the reports: it does not change while they read it."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.engine import view
from review_app.board.queries import query
from review_app.intake.records import CALL_SCHEMA
from review_app.ledger.chain import Chain, Head
from review_app.ledger.history import Decisions, History, KeptKey
from review_app.review.consensus import UNDECIDED, Consensus
from review_app.review.tally import Tally
from review_app.review.widening import Widening
from scoring import Grid
from scoring.grader import Grader, grader_of

_TEMPORARY_VIEWS = ("prevailing", "graded", "graded_cases", "all_graded", "all_recalled", "stored_replies")
"""Each after those that it uses."""
_fixed: WeakKeyDictionary[Board, dict[Hashable, pa.Table]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Snapshot:
    chain: Chain
    grid: Grid
    board: Board
    head: Head
    decisions: Decisions
    kept_keys: dict[tuple[str, str], KeptKey]
    consensus: dict[int, Consensus]
    judged: pa.Table
    """The same as a table: case_no, verdict, final, overturns, flagged, has_stale, in_order, blind."""
    open_cases: NDArray[np.intp]
    """The numbers of the cases that want a verdict, in serving order."""
    wanted: NDArray[np.int32]
    """How many more verdicts each case wants."""
    widenings: list[Widening]
    widened: NDArray[np.intp]
    second_look: NDArray[np.bool_]
    awaiting_ruling: int
    missing_runs: list[str]
    """Those that the ledger counts on, and whose folder is gone."""

    @classmethod
    def of(cls, grid: Grid, history: History, tally: Tally, decisions: Decisions) -> "Snapshot":
        return cls(
            history.chain,
            grid,
            tally.board,
            history.head,
            decisions,
            dict(history.kept_keys),
            dict(tally.of),
            tally.table(),
            tally.open_cases(),
            tally.wanted.copy(),
            tally.widenings,
            np.flatnonzero(tally.widened),
            tally.second_look.copy(),
            tally.awaiting_ruling(),
            sorted(
                history.runs_added.keys()
                - decisions.withdrawn.keys()
                - {run.name for run in (*tally.board.runs, *tally.board.advice)}
            ),
        )

    @property
    def benchmark(self) -> str:
        return self.chain.benchmark

    @property
    def unfinished(self) -> int:
        """The cases that keep the ranking provisional."""
        return len(self.open_cases) + self.awaiting_ruling

    @property
    def judged_cases(self) -> int:
        return int(len(self.judged) - self.judged["verdict"].null_count)

    def undecided(self) -> dict[int, Consensus]:
        """The ranked cases on which people have spoken and not decided."""
        return {
            n: said for n, said in self.consensus.items() if said.final == UNDECIDED and self.board.ranked[n]
        }

    def open_for(self, reviewer: str | None) -> NDArray[np.intp]:
        """The open cases less those that this reviewer has judged, with any that want a second look."""
        if reviewer is None:
            return self.open_cases
        is_open = (self.wanted > 0) | self.second_look
        is_open[[number for number, said in self.consensus.items() if said.has_verdict_of(reviewer)]] = False
        return self.board.serving_order[is_open[self.board.serving_order]]

    def awaiting_others(self, reviewer: str) -> int:
        wanted = (self.consensus.get(number) for number in self.open_cases.tolist())
        return sum(said.has_verdict_of(reviewer) for said in wanted if said)

    @contextmanager
    def result(self, name: str, **parameters: object) -> Iterator[DuckDBPyRelation]:
        """Of one of the board's named queries. A parameter that is an Arrow table becomes a table.

        It also sees `judged`, `still_open`, `widened`, and the temporary views of `views.sql`.
        """
        named = _words_in(name)
        listed = {"still_open": self.open_cases, "widened": self.widened}
        tables = {table: pa.table({"case_no": numbers}) for table, numbers in listed.items()} | {
            "judged": self.judged
        }
        with self.board.cursor() as db:
            for table, value in (tables | parameters).items():
                if isinstance(value, pa.Table) and table in named:
                    db.register(table, value)
            if "stored_replies" in named:
                view(db, "answer_files", [run.answers for run in self.board.runs], CALL_SCHEMA)
            for wanted in filter(named.__contains__, _TEMPORARY_VIEWS):
                db.execute(query(f"views.{wanted}"))
            yield db.sql(
                query(name), params={k: v for k, v in parameters.items() if not isinstance(v, pa.Table)}
            )

    def table(self, name: str, **parameters: object) -> pa.Table:
        with self.result(name, **parameters) as found:
            return found.to_arrow_table()

    def fixed_rows(self, name: str, **parameters: Hashable) -> list[dict[str, Any]]:
        """`rows`, of a query that no verdict bears on: it runs once a board."""
        known, key = _fixed.setdefault(self.board, {}), (name, *parameters.items())
        if key not in known:
            known[key] = self.table(name, **parameters)
        return list(known[key].to_pylist())

    def rows(self, name: str, **parameters: object) -> list[dict[str, Any]]:
        return list(self.table(name, **parameters).to_pylist())

    def names(self, of: str) -> list[str]:
        """Every `item`, `model`, `field`, `task` or `rule`."""
        return [row["name"] for row in self.fixed_rows(f"names.{of}")]

    @property
    def grader(self) -> Grader:
        return grader_of(self.grid)

    def notes(self, places: Sequence[int]) -> dict[int, str]:
        """The note of each of these ledger events."""
        return {event["seq"]: event.get("note") or "" for event in self.chain.events_at(places)}


@cache
def _words_in(name: str) -> frozenset[str]:
    """With those of the temporary views that it uses. Making one takes longer than most queries."""
    words = set(re.findall(r"\w+", query(name)))
    for used in reversed(_TEMPORARY_VIEWS):
        if used in words:
            words.update(re.findall(r"\w+", query(f"views.{used}")))
    return frozenset(words)
