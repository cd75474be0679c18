"""What other graders say of each case. No reviewer sees it, and only the sorter's decides anything."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.consensus import sides_table
from review_app.board.snapshot import Snapshot, per_board
from review_app.errors import BadInput
from review_app.store.advice import Opinion, opinions_on, read_advice
from review_app.store.runs import Run
from review_app.wording import did_you_mean

HARNESS = "harness"
"""The adviser that is made of the scores which came with the calls."""

SAYS_CORRECT, SAYS_WRONG, NO_OPINION = 1, 0, -1


@dataclass(frozen=True, eq=False)
class Adviser:
    """One adviser's opinions, as arrays by case number."""

    says: NDArray[np.int8]
    asked: NDArray[np.bool_]
    """It has spoken on the case as that now stands, if only to say that it is unsure."""
    stale: int
    """The cases on which all that it said was about another question, source or reference."""


def advice_of(snapshot: Snapshot) -> Mapping[str, NDArray[np.int8]]:
    """Return each adviser's read-only array by case number: 1 for correct, 0 for wrong, and -1 for no
    opinion.
    """
    return {name: adviser.says for name, adviser in advisers_of(snapshot).items()}


@per_board
def advisers_of(snapshot: Snapshot) -> Mapping[str, Adviser]:
    """Return what each adviser says, by its name."""
    board = snapshot.board
    said = {
        name: [_stored(snapshot, run) for run in board.advice if run.adviser == name]
        for name in sorted({str(run.adviser) for run in board.advice})
    }
    if scored := snapshot.rows("advice.scored_runs"):
        said[HARNESS] = [snapshot.table("advice.harness", seen=_items_seen(board, scored))]
    return {name: _adviser(len(board), tables) for name, tables in said.items()}


def opinions_table(snapshot: Snapshot, adviser: str) -> pa.Table:
    """Return a table of `case_no` and `says` for the cases that the adviser calls correct or wrong."""
    advice = advice_of(snapshot)
    if adviser not in advice:
        raise BadInput(f"There is no adviser {adviser!r}.{did_you_mean(adviser, list(advice))}")
    numbers = np.flatnonzero(advice[adviser] != NO_OPINION).astype(np.int32)
    return pa.table({"case_no": numbers, "says": advice[adviser][numbers]})


def advice_on(snapshot: Snapshot, cases: Sequence[str]) -> dict[str, dict[str, Opinion]]:
    """Return, by case and then by adviser, the latest opinion that is not stale, with its reason."""
    board, found = snapshot.board, defaultdict[str, dict[str, Opinion]](dict)
    bases = {case: board.basis_of(number) for case, number in board.numbered(cases).items()}
    for run in board.advice:
        for opinion in opinions_on(run, list(bases)):
            if opinion.basis == bases[opinion.case]:
                found[opinion.case][str(run.adviser)] = opinion
    return found


def _stored(snapshot: Snapshot, run: Run) -> pa.Table:
    """Return a run's opinions. A case that judges are shown as an example is no test of them."""
    examples = pa.array(snapshot.grid.judge.examples, pa.string())
    opinions = read_advice(run).drop_null().filter(~pc.field("case").isin(examples))
    return snapshot.table("advice.stored", opinions=opinions, sides=sides_table())


def _items_seen(board: Board, runs: Iterable[dict[str, int]]) -> pa.Table:
    """Return the items as they were when each run was stored."""
    parts = []
    for run_no in (run["run_no"] for run in runs):
        file = board.runs[run_no].folder / "items.jsonl"
        lines = file.read_bytes().splitlines() if file.is_file() else []
        numbers = np.full(len(lines), run_no, np.int32)
        parts.append(pa.table({"run_no": numbers, "json": pa.array(lines, pa.large_string())}))
    return pa.concat_tables(parts)


def _adviser(cases: int, said: Iterable[pa.Table]) -> Adviser:
    """Combine an adviser's runs. A later opinion replaces an earlier one, unless it is stale."""
    says = np.full(cases, NO_OPINION, np.int8)
    asked, ever = np.zeros((2, cases), bool)
    for table in said:
        numbers, fresh = table["case_no"].to_numpy(), table["fresh"].to_numpy()
        says[numbers[fresh]] = table["says"].to_numpy()[fresh]
        asked[numbers[fresh]] = ever[numbers] = True
    says.flags.writeable = False
    return Adviser(says, asked, int((ever & ~asked).sum()))
