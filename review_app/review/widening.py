"""A control sample that fails widens itself, as in acceptance sampling.

The stages follow from the verdicts that stand, so an undo or a ruling takes them back.
"""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from review_app.board.board import Board
from review_app.board.queries import query

_WORTH_A_STAGE = 0.01
"""A group is left alone once its remaining errors would move no score by more than this."""
# A stage aims well below that, so that a rate which rises a little does not call for one more.
_AIMED_AT = _WORTH_A_STAGE / 2


class Group(NamedTuple):
    by: Literal["model", "rule", "field"]
    name: str
    machine: str
    pool: int


class Widening(NamedTuple):
    group: Group
    sampled: int
    overturned: int
    """Of the sample that last failed."""
    cases: NDArray[np.intp]
    """Those that it adds to the queue."""


class _Members(NamedTuple):
    cases: NDArray[np.intp]
    first_sample: int
    weight_from: NDArray[np.float64]
    """For each position, the most that the cases from there on are worth to one model."""


class Widener:
    def __init__(self, board: Board) -> None:
        self._board, self._tolerated = board, board.review.overturn_warning
        self._members = cache(self._read_members)

    def widenings(self, overturned: NDArray[np.bool_]) -> list[Widening]:
        if not self._board.review.widen or np.count_nonzero(overturned) < 2:
            return []
        with self._board.cursor() as db:
            db.register("overturned", pa.table({"case_no": np.flatnonzero(overturned)}))
            failing = db.execute(query("widening.failing"), {"tolerated": self._tolerated}).fetchall()
        return [found for group in failing if (found := self._stages(Group(*group), overturned))]

    def _stages(self, group: Group, overturned: NDArray[np.bool_]) -> Widening | None:
        """A stage's open cases count as upheld, so the next one opens as soon as it is sure to fail."""
        cases, size, weight_from = self._members(group)
        widening = None
        while size < len(cases):
            errors = int(overturned[cases[:size]].sum())
            at_stake = errors / size * weight_from
            if errors <= self._tolerated * size or at_stake[size] <= _WORTH_A_STAGE:
                break
            next_size = min(2 * size, int(np.count_nonzero(at_stake > _AIMED_AT)))
            added = cases[:next_size][~self._board.queued[cases[:next_size]]]
            widening, size = Widening(group, size, errors, added), next_size
        return widening if widening and len(widening.cases) else None

    def _read_members(self, group: Group) -> _Members:
        with self._board.cursor() as db:
            rows = db.execute(query("widening.members"), group._asdict()).fetchnumpy()
        position, model, share = (np.asarray(rows[name]) for name in ("position", "model", "share"))
        _, first = np.unique(position, return_index=True)
        weight_from = np.zeros(len(first))
        for own in (model == number for number in np.unique(model)):
            weights = np.bincount(position[own], share[own], len(first))
            weight_from = np.maximum(weight_from, np.cumsum(weights[::-1])[::-1])
        cases = np.asarray(rows["case_no"], np.intp)[first]
        return _Members(cases, int(np.asarray(rows["sampled"])[first].sum()), weight_from)
