"""A model's versions by name, and the cases on which two of them could differ."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.snapshot import Snapshot, per_board
from review_app.errors import BadInput
from review_app.names import known_spelling
from review_app.wording import did_you_mean


class Version(NamedTuple):
    """One version of a model."""

    model: str
    number: int
    label: str
    """Its `model_version`; or its place, as `#2`, where that is missing or names two."""
    newest: bool
    run: str
    """The run in which it first came."""
    successful_calls: int

    @property
    def name(self) -> str:
        """The name by which a user asks for it, MODEL@VERSION."""
        return f"{self.model}@{self.label}"


@per_board
def versions_of(snapshot: Snapshot) -> list[Version]:
    """Return every version, by model and then oldest first."""
    rows = snapshot.rows("versions.listed")
    uses = Counter((row["model"], row["label"]) for row in rows)
    for row in rows:
        if row["label"] is None or uses[row["model"], row["label"]] > 1:
            row["label"] = f"#{row['number'] + 1}"
    return [Version(**row) for row in rows]


def find_pair(snapshot: Snapshot, a: str, b: str) -> tuple[Version, Version]:
    """Return the two versions with these names. Each is MODEL, for its newest version, or MODEL@VERSION."""
    versions = versions_of(snapshot)
    named = {version.name: version for version in versions} | {v.model: v for v in versions if v.newest}

    def find(name: str) -> Version:
        if found := named.get(known_spelling(name, named)):
            return found
        siblings = [version.label for version in versions if version.model == name.rpartition("@")[0]]
        advice = f" Its versions are {', '.join(siblings)}." if siblings else did_you_mean(name, named)
        raise BadInput(f"There is no model or version {name!r}.{advice}")

    pair = find(a), find(b)
    if pair[0] == pair[1]:
        raise BadInput(f"{a!r} and {b!r} are the same version. Name an older one as MODEL@VERSION.")
    return pair


def pair_table(pair: tuple[Version, Version]) -> pa.Table:
    """Return the two versions as a table for the queries."""
    return pa.table(
        {"side": [0, 1], "model": [v.model for v in pair], "version_no": [v.number for v in pair]}
    )


@per_board
def cases_between(snapshot: Snapshot, pair: tuple[Version, Version]) -> NDArray[np.intp]:
    """Return every case that could set the two apart, in serving order."""
    found = snapshot.table("versions.between", pair=pair_table(pair), seed=str(snapshot.grid.review.seed))
    return np.asarray(found["case_no"], np.intp)


def open_between(snapshot: Snapshot, a: str, b: str) -> NDArray[np.intp]:
    """Return the cases that could set the two apart and have no verdict, whether queued or not."""
    cases = cases_between(snapshot, find_pair(snapshot, a, b))
    return cases[snapshot.with_final(None)[cases]]
