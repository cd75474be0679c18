"""A benchmark at one moment, for the reports: it does not change while they read it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.engine import Connection
from review_app.board.queries import query
from review_app.ledger.chain import Chain, Head
from review_app.ledger.history import Decisions, History, KeptKey
from review_app.review.consensus import Consensus
from review_app.review.tally import Tally
from scoring import Grid
from scoring.grader import Grader, grader_of

# `graded` and `graded_cases` are `outcomes` and `cases` with the verdict prevailing.
_PREVAIL = """CREATE TEMP VIEW {view} AS
    SELECT t.* REPLACE (coalesce(reason, if(has_stale, 'stale', NULL)) AS reason), verdict,
        coalesce(j.final, if(machine = 'needs-review', 'undecided', machine)) AS final,
        coalesce(flagged, hallucination) AS flagged,
        coalesce(j.final IN ('correct', 'wrong'), false) AS decided,
        coalesce(machine != 'needs-review' AND j.final IN ('correct', 'wrong') AND j.final != machine, false)
            AS overturned
    FROM {table} t LEFT JOIN judged j USING (case_no)"""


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
    """The same as a table: case_no, verdict, final, flagged, has_stale, in_order."""
    open_cases: NDArray[np.intp]
    """The numbers of the cases that want a verdict, in serving order."""
    wanted: NDArray[np.int32]
    """How many more verdicts each case wants."""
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
            tally.awaiting_ruling(),
            sorted(
                history.run_hashes.keys()
                - decisions.withdrawn.keys()
                - {run.name for run in tally.board.runs}
            ),
        )

    @property
    def benchmark(self) -> str:
        return self.chain.benchmark

    @property
    def unfinished(self) -> int:
        """The cases that keep the ranking provisional."""
        return len(self.open_cases) + self.awaiting_ruling

    def open_for(self, reviewer: str | None) -> NDArray[np.intp]:
        """The open cases less those that this reviewer has judged."""
        if reviewer is None:
            return self.open_cases
        judged = [
            number for number, consensus in self.consensus.items() if consensus.has_verdict_of(reviewer)
        ]
        return self.open_cases[~np.isin(self.open_cases, judged)]

    @contextmanager
    def database(self) -> Iterator[Connection]:
        """The board's tables, and `judged`, `still_open`, `graded` and `graded_cases`."""
        with self.board.cursor() as db:
            db.register("judged", self.judged)
            db.register("still_open", pa.table({"case_no": self.open_cases}))
            db.execute(_PREVAIL.format(view="graded", table="outcomes"))
            db.execute(_PREVAIL.format(view="graded_cases", table="cases"))
            yield db

    def rows(self, name: str, **parameters: object) -> list[dict[str, Any]]:
        """The rows of one of the board's named queries."""
        with self.database() as db:
            return list(
                db.sql(name if " " in name else query(name), params=parameters).to_arrow_table().to_pylist()
            )

    def names(self, of: str) -> list[str]:
        """Every `item`, `model`, `field` or `rule`."""
        return [row["name"] for row in self.rows(f"names.{of}")]

    @property
    def grader(self) -> Grader:
        return grader_of(self.grid)

    def frame(self, query: str, **parameters: object) -> pd.DataFrame:
        with self.database() as db:
            return db.sql(query, params=parameters).df()

    def notes(self, places: Sequence[int]) -> dict[int, str]:
        """The note of each of these ledger events."""
        return {event["seq"]: event.get("note") or "" for event in self.chain.events_at(places)}
