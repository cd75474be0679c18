"""What a model's later calls are to its earlier ones: a retry, a further repeat, or a new version.

A round is one pass over the items, with a slot for each item and repeat number. It is derived from the
runs that count, so withdrawing one leaves exactly what there would be without it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.engine import Connection, table_of, view
from review_app.board.queries import query
from review_app.errors import Refused
from review_app.intake.records import CALL_SCHEMA
from review_app.intake.store.runs import Run

_ASKED_AGAIN = 0.25
"""A new `model_version` on more of the answered items than this is a new version; on fewer, a retry."""
_EMPTY = -1
_RUNS = pa.schema({"run_no": pa.int32(), "run": pa.string(), "checkers": pa.bool_()})
_ROUNDS = pa.schema(
    {"call_id": pa.int64(), "version_no": pa.int32(), "round": pa.int32(), "newest": pa.bool_()}
)
_TAKEN = pa.schema(
    {"run": pa.string(), "model": pa.string(), "taken_as": pa.string(), "version": pa.string()}
    | {"calls": pa.int64(), "counted": pa.int64(), "newest": pa.bool_()}
)

Rows = NDArray[np.intp]


def give_calls(db: Connection, runs: Sequence[Run]) -> None:
    """Adds the tables `runs` and `stored_calls`."""
    db.register("runs", table_of([(n, run.name, run.checkers) for n, run in enumerate(runs)], _RUNS))
    try:
        view(db, "answer_files", [run.answers for run in runs], CALL_SCHEMA)
        db.execute(query("calls.stored"))
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        if damaged := next((run.answers for run in runs if run.name in str(error)), None):
            raise Refused(
                f"{damaged} is missing or damaged. `arbiter verify` says what was altered."
            ) from None
        raise


def give_rounds(db: Connection, runs: Sequence[Run]) -> None:
    """Adds the tables `rounds`, of the returning models' calls that count, and `taken`, which says why."""
    run_nos = [run_no for (run_no,) in db.execute(query("calls.returning_runs")).fetchall()]
    placed, taken = [_ROUNDS.empty_table()], []
    if run_nos:
        view(db, "returning_files", [runs[run_no].answers for run_no in run_nos], CALL_SCHEMA)
        returning = db.execute(query("calls.returning"), {"run_nos": run_nos}).df()
        for (_, model), calls in returning.groupby(["checkers", "model"]):
            history = _ModelHistory(calls)
            for run_no, rows in calls.groupby("run_no").indices.items():
                run = runs[run_no]
                taken += [(run.name, model, *how) for how in history.take(rows, run.treat_as)]
            placed.append(history.counted())
    db.register("rounds", pa.concat_tables(placed))
    db.register("taken", table_of(taken, _TAKEN))


@dataclass(eq=False)
class _Version:
    rounds: Rows
    """A row a round and a column a slot: the call that holds it."""
    labels: list[str] = field(default_factory=list)


class _ModelHistory:
    def __init__(self, calls: pd.DataFrame) -> None:
        self._call_id, self._label = calls["call_id"].to_numpy(), calls["label"].to_numpy(object)
        self._item, self._failed = calls["item"].to_numpy(), calls["failed"].to_numpy()
        self._reply, self._latency = calls["reply"].to_numpy(), calls["latency_s"].to_numpy(float)
        self._slot, slots = pd.factorize(calls["slot"])
        self._empty_round = np.full((1, len(slots)), _EMPTY)
        self._versions: list[_Version] = []
        self._version_no, self._round = np.full((2, len(calls)), _EMPTY, np.int32)

    def take(self, rows: Rows, treat_as: str | None) -> Iterator[tuple[str, str, int, int, bool]]:
        """One run's calls. Says of each version in it what it was taken as: see `_TAKEN`."""
        labels = self._label[rows]
        named = list(dict.fromkeys(filter(None, labels))) or [""]
        # A failed call seldom names a version: it goes with the calls that came back.
        labels = np.where(labels == "", named[-1], labels)
        # An option makes one round of the run, unless that holds a call twice, under two versions.
        as_one = treat_as and len(np.unique(self._slot[rows])) == len(rows)
        groups = [(named[0], rows)] if as_one else [(label, rows[labels == label]) for label in named]
        for label, own in groups:
            is_first, version = not self._versions, self._version_for(label, own, treat_as)
            strays = bool(label and version.labels and label not in version.labels and not treat_as)
            if label and not strays:
                version.labels.append(label)
            taken_as = self._place(version, own, "retry" if strays else treat_as)
            if not is_first:
                counted = int((self._round[own] != _EMPTY).sum())
                yield taken_as, label, len(own), counted, version is self._versions[-1]

    def counted(self) -> pa.Table:
        newest = self._version_no == len(self._versions) - 1
        table = pa.table([self._call_id, self._version_no, self._round, newest], schema=_ROUNDS)
        return table.filter(self._round != _EMPTY)

    def _version_for(self, label: str, rows: Rows, treat_as: str | None) -> _Version:
        if self._versions and treat_as != "version":
            if known := [version for version in self._versions if label in version.labels]:
                return known[-1]
            newest = self._versions[-1]
            only_names_it = not newest.labels and self._fits(newest, rows).any()
            if treat_as or not label or only_names_it or not self._asks_again(label):
                return newest
        self._versions.append(_Version(self._empty_round[:0]))
        return self._versions[-1]

    def _asks_again(self, label: str) -> bool:
        """Over all of the label's calls, so that it does not matter how they are split into files."""
        answered = np.unique(self._item[(self._version_no == len(self._versions) - 1) & ~self._failed])
        return bool(np.isin(answered, self._item[self._label == label]).sum() > _ASKED_AGAIN * len(answered))

    def _fits(self, version: _Version, rows: Rows) -> NDArray[np.bool_]:
        """For each round, whether these calls equal its own wherever both succeeded."""
        held = version.rounds[:, self._slot[rows]]
        # The same reply after another wait is another call. An unknown wait tells nothing.
        other_call = (self._reply[held] != self._reply[rows]) | (
            np.abs(self._latency[held] - self._latency[rows]) > 0
        )
        both_succeeded = (held != _EMPTY) & ~self._failed[held] & ~self._failed[rows]
        return np.asarray(~(both_succeeded & other_call).any(axis=1))

    def _place(self, version: _Version, rows: Rows, treat_as: str | None) -> str:
        held, succeeded = version.rounds[:, self._slot[rows]], ~self._failed[rows]
        filled = (held != _EMPTY) & ~self._failed[held]
        fits = self._fits(version, rows) | (treat_as == "retry")
        if fits.any() and treat_as != "repeat":
            taken_as, number = "retry", int(np.where(fits, (succeeded & ~filled).sum(axis=1), -1).argmax())
            rows = rows[(succeeded & ~filled[number]) | (held[number] == _EMPTY)]
        else:
            taken_as, number = "repeat" if len(held) else "version", len(held)
            version.rounds = np.vstack([version.rounds, self._empty_round])
        version.rounds[number, self._slot[rows]] = rows
        self._version_no[rows], self._round[rows] = self._versions.index(version), number
        return taken_as
