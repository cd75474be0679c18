"""The slots of runs of format 1, which did not store them.

The releases that wrote those runs inferred what a later file was, from the runs that count. This repeats
their inference exactly, so that their workspaces open with the same scores. No newer run depends on it.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from review_app.errors import BadInput
from review_app.ledger.history import Decisions
from review_app.ledger.identity import fingerprint
from review_app.store import atomic, cache
from review_app.store.documents import stored_document
from review_app.store.layout import BenchmarkPaths
from review_app.store.provenance import counting_items
from review_app.store.runs import Run, read_calls
from review_app.store.slots import SLOT_SCHEMA, Asked, asked_of
from scoring import Grid

_ASKED_AGAIN = 0.25
"""A new `model_version` on more of the answered items than this was a new version; on fewer, a retry."""
_EMPTY = -1
_READ = ["item", "model", "model_version", "repeat", "latency_s", "error", "row"]

Rows = NDArray[np.intp]


def inferred_slots(paths: BenchmarkPaths, runs: Sequence[Run], withdrawn: Collection[str]) -> dict[str, Path]:
    """Return a cached file of slots for each of these runs, by the run's name."""
    with paths.lock("migrate"):
        asked = _questions_at_upgrade(paths, withdrawn)
        name = fingerprint(cache.CACHE_VERSION, [run.hash for run in runs], str(asked))
        folder = cache.cached(paths.cache / "slots", name, lambda draft: _write_slots(draft, runs, asked))
    return {run.name: folder / f"{run.name}.parquet" for run in runs}


def _questions_at_upgrade(paths: BenchmarkPaths, withdrawn: Collection[str]) -> dict[str, Asked]:
    """Return what each item asked when this release first opened the benchmark.

    Earlier releases counted a reply whatever became of its question, so only later edits take one out.
    """
    file = paths.runs / ".questions-at-upgrade.json"
    if not file.exists():
        items = counting_items(paths, Decisions(dict.fromkeys(withdrawn, "")), Grid()).values()
        asked = {
            item.id: asked_of(item, stored_document(paths.folder, item)).as_far_as_known() for item in items
        }
        with suppress(OSError):  # Nobody can edit a read-only workspace either.
            atomic.write_file(file, orjson.dumps(asked, default=list))
        return asked
    try:
        return {item: Asked(*digests) for item, digests in orjson.loads(file.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError):
        raise BadInput(f"{file} is damaged. Put back a copy, or remove it.") from None


def _write_slots(folder: Path, runs: Sequence[Run], asked: dict[str, Asked]) -> None:
    """Write a file of slots for each of these runs, under the run's name."""
    calls = pd.concat(
        [
            read_calls(run.answers, _READ)
            .to_pandas()
            .reset_index(names="call")
            .assign(run_no=number, checkers=run.checkers)
            for number, run in enumerate(runs)
        ],
        ignore_index=True,
    )
    calls = calls.assign(spelling=calls["model"], slot=np.nan, version="", since="")
    calls["label"] = calls["model_version"].fillna("")
    for _, own in calls.groupby(["checkers", "model"]):
        history = _ModelHistory(own := own.sort_values(["run_no", "row"], kind="stable"), runs)
        for run_no, rows in own.groupby("run_no").indices.items():
            history.take(rows, runs[run_no])
        for name, column in history.slots().items():
            calls.loc[own.index, name] = column
    for part, name in enumerate(Asked._fields):
        calls[name] = (
            calls["item"].map({item: digests[part] for item, digests in asked.items()}).astype(object)
        )
    for run_no, own in calls.groupby("run_no"):
        slots = pa.Table.from_pandas(own, SLOT_SCHEMA, preserve_index=False)
        pq.write_table(slots, folder / f"{runs[run_no].name}.parquet")


@dataclass(eq=False)
class _Version:
    key: str
    since: str
    rounds: Rows
    """A row for each pass over the items, and a column for each item and repeat: the call that holds it."""
    labels: list[str] = field(default_factory=list)


class _ModelHistory:
    """One model's calls, taken a run at a time."""

    def __init__(self, calls: pd.DataFrame, runs: Sequence[Run]) -> None:
        self._calls, self._label = calls, calls["label"].to_numpy(object)
        self._item, self._failed = pd.factorize(calls["item"])[0], calls["error"].notna().to_numpy()
        self._latency = calls["latency_s"].to_numpy(float)
        self._reply = np.zeros(len(calls), np.int64)
        if calls["run_no"].nunique() > 1 or calls["label"].nunique() > 1:
            for run_no, rows in calls.groupby("run_no").indices.items():
                replies = read_calls(runs[run_no].answers, ["reply"])["reply"].take(
                    calls["call"].to_numpy()[rows]
                )
                self._reply[rows] = [hash(reply) for reply in replies.to_pylist()]
        self._column = calls.groupby(["item", "repeat"]).ngroup().to_numpy()
        self._empty_round = np.full((1, self._column.max() + 1), _EMPTY)
        self._versions: list[_Version] = []
        self._version_no, self._round = np.full((2, len(calls)), _EMPTY, np.int32)

    def take(self, rows: Rows, run: Run) -> None:
        """Place the calls of one run."""
        labels = self._label[rows]
        named = list(dict.fromkeys(filter(None, labels))) or [""]
        # A failed call seldom names a version: it goes with the calls that came back.
        labels = np.where(labels == "", named[-1], labels)
        # An option made one round of the run, unless that held a call twice, under two versions.
        as_one = run.treat_as and len(np.unique(self._column[rows])) == len(rows)
        groups = [(named[0], rows)] if as_one else [(label, rows[labels == label]) for label in named]
        for label, own in groups:
            version = self._version_for(label, own, run)
            strays = bool(label and version.labels and label not in version.labels and not run.treat_as)
            if label and not strays:
                version.labels.append(label)
            self._place(version, own, "retry" if strays else run.treat_as)

    def slots(self) -> pd.DataFrame:
        """Return each call's slot. The first round keeps its repeat numbers, and later ones go on from it."""
        calls = self._calls.assign(version_no=self._version_no, round=self._round)
        counted = calls[calls["round"] != _EMPTY]
        first, same_item = counted["round"] == 0, [counted["version_no"], counted["item"]]
        last_of_first = counted["repeat"].where(first, 0).groupby(same_item).transform("max")
        later = (counted["round"].astype(np.int64) * 2**32 + counted["repeat"]).where(~first)
        numbers = counted["repeat"].where(
            first, last_of_first + later.groupby(same_item).rank(method="dense")
        )
        # A call that does not count goes with the first version, where it adds none.
        versions = [self._versions[max(number, 0)] for number in self._version_no]
        named = {"version": [v.key for v in versions], "since": [v.since for v in versions]}
        return pd.DataFrame(named, calls.index).assign(slot=numbers.astype(float))

    def _version_for(self, label: str, rows: Rows, run: Run) -> _Version:
        if self._versions and run.treat_as != "version":
            if known := [version for version in self._versions if label in version.labels]:
                return known[-1]
            newest = self._versions[-1]
            only_names_it = not newest.labels and self._fits(newest, rows).any()
            if run.treat_as or not label or only_names_it or not self._asks_again(label):
                return newest
        since = f"{run.time}/{len(self._versions):04}"
        key = f"{label}#{run.time}" if run.treat_as == "version" else label
        self._versions.append(_Version(key, since, self._empty_round[:0]))
        return self._versions[-1]

    def _asks_again(self, label: str) -> bool:
        answered = np.unique(self._item[(self._version_no == len(self._versions) - 1) & ~self._failed])
        return bool(np.isin(answered, self._item[self._label == label]).sum() > _ASKED_AGAIN * len(answered))

    def _fits(self, version: _Version, rows: Rows) -> NDArray[np.bool_]:
        """Return for each round whether these calls equal its own wherever both succeeded."""
        held = version.rounds[:, self._column[rows]]
        other_call = (self._reply[held] != self._reply[rows]) | (
            np.abs(self._latency[held] - self._latency[rows]) > 0
        )
        both_succeeded = (held != _EMPTY) & ~self._failed[held] & ~self._failed[rows]
        return np.asarray(~(both_succeeded & other_call).any(axis=1))

    def _place(self, version: _Version, rows: Rows, treat_as: str | None) -> None:
        held, succeeded = version.rounds[:, self._column[rows]], ~self._failed[rows]
        filled = (held != _EMPTY) & ~self._failed[held]
        fits = self._fits(version, rows) | (treat_as == "retry")
        if fits.any() and treat_as != "repeat":
            number = int(np.where(fits, (succeeded & ~filled).sum(axis=1), -1).argmax())
            rows = rows[(succeeded & ~filled[number]) | (held[number] == _EMPTY)]
        else:
            number = len(held)
            version.rounds = np.vstack([version.rounds, self._empty_round])
        version.rounds[number, self._column[rows]] = rows
        self._version_no[rows], self._round[rows] = self._versions.index(version), number
