"""A control sample that fails widens itself, as in acceptance sampling.

The stages follow from the verdicts that stand, so an undo or a ruling takes them back.
"""

from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.engine import query
from scoring.grid import ReviewSpec

_WORTH_A_STAGE = 0.01
"""A group is left alone once its remaining errors would move no score by more than this."""
# A stage aims well below that, so that a rate which rises a little does not call for one more.
_AIMED_AT = _WORTH_A_STAGE / 2


class Group(NamedTuple):
    """The answers of one model, rule or field that the scorer sorted the same way."""

    by: Literal["model", "rule", "field"]
    name: str
    machine: str
    pool: int


class Widening(NamedTuple):
    """A group whose sample has failed."""

    group: Group
    sampled: int
    overturned: int
    """How many were overturned in the sample that last failed."""
    cases: NDArray[np.intp]
    """The cases that it adds to the queue."""


def widenings(board: Board, review: ReviewSpec, overturned: NDArray[np.bool_]) -> list[Widening]:
    """Return each group whose sample has failed, with the cases that this adds to the queue."""
    if not review.widen or np.count_nonzero(overturned) < 2:
        return []
    with board.cursor() as db:
        db.register("overturned", pa.table({"case_no": np.flatnonzero(overturned)}))
        failing = db.execute(query("widening.failing"), {"tolerated": review.overturn_warning}).fetchall()
    found = (_last_stage(board, Group(*group), overturned, review.overturn_warning) for group in failing)
    return [widening for widening in found if widening and len(widening.cases)]


def _last_stage(
    board: Board, group: Group, overturned: NDArray[np.bool_], tolerated: float
) -> Widening | None:
    """Return the group's last stage that failed. Open cases count as upheld, so a stage fails as soon as it
    must.
    """
    if group not in board.derived:
        board.derived[group] = _members(board, group)
    cases, size, weight_from = board.derived[group]
    widening = None
    while size < len(cases):
        errors = int(overturned[cases[:size]].sum())
        at_stake = errors / size * weight_from
        if errors <= tolerated * size or at_stake[size] <= _WORTH_A_STAGE:
            break
        next_size = min(2 * size, int(np.count_nonzero(at_stake > _AIMED_AT)))
        added = cases[:next_size][~board.queued[cases[:next_size]]]
        widening, size = Widening(group, size, errors, added), next_size
    return widening


def _members(board: Board, group: Group) -> tuple[NDArray[np.intp], int, NDArray[np.float64]]:
    """Return the group's cases in the order of their draws, the size of its first sample, and their weights.

    The weight at each position is the most that the cases from there on are worth to one model.
    """
    with board.cursor() as db:
        rows = db.execute(query("widening.members"), group._asdict()).fetchnumpy()
    position, model, share = (np.asarray(rows[name]) for name in ("position", "model", "share"))
    _, first = np.unique(position, return_index=True)
    weights = [
        np.bincount(position[model == own], share[model == own], len(first)) for own in np.unique(model)
    ]
    weight_from = np.cumsum(np.flip(weights, 1), 1).max(0)[::-1]
    return np.asarray(rows["case_no"], np.intp)[first], int(rows["sampled"][first].sum()), weight_from
