"""Which places further review could still change."""

from itertools import pairwise

import numpy as np

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.estimated_scores import EstimatedScores
from review_app.ranking.estimate.evidence import SAME, Floats
from review_app.ranking.estimate.other_figures import gate_passes, straight_through, unflagged_share
from review_app.ranking.placing import tier
from review_app.ranking.results import ModelRank, TaskSize

# Stricter than the 95% that is claimed, since people look at the ranking again and again.
_KEEPS_ITS_PLACE = 0.98
_TIER = 10
"""Far more than any figure can differ by."""


def settle(
    snapshot: Snapshot, estimated: EstimatedScores, models: list[ModelRank], tasks: list[TaskSize]
) -> int | None:
    """Sets `settled` on models that are in order, and forecasts the verdicts that the rest would take."""
    if any(not model.unusable and model.reading_passed * 2 < model.reading_sample for model in models):
        return None
    columns = [estimated.models.index(model.model) for model in models]
    figures = {"straight_through": straight_through, "hallucination_rate": unflagged_share}
    by_score = snapshot.grid.rank_by == "score"
    merit = (estimated.draws if by_score else figures[snapshot.grid.rank_by](snapshot, estimated))[:, columns]
    items = sum(task.items for task in tasks)
    merit = merit - _TIER * np.array([tier(model, items) for model in models]) @ [8, 4, 2, 0]
    gates_hold = True
    if gated := {task.task: task.gate for task in tasks if task.gate}:
        passes = np.resize(gate_passes(estimated, gated)[:, columns], merit.shape)
        merit -= _TIER * ~passes
        as_ranked = passes == [not model.failed_gates for model in models]
        gates_hold = bool(as_ranked.all(axis=1).mean() >= _KEEPS_ITS_PLACE)
    for position, model in enumerate(models):
        # So far `tied_with` has only the ties on common items, whose order in the list says nothing.
        rivals = [other.model not in model.tied_with for other in models]
        model.settled = _keeps_place(merit[:, rivals], sum(rivals[:position]))
    if all(model.settled for model in models):
        return 0
    doubtful = [(a.model, b.model) for a, b in pairwise(models) if not (a.settled or b.settled)]
    return estimated.verdicts_to_settle(doubtful) if doubtful and by_score and gates_hold else None


def _keeps_place(merit: Floats, position: int) -> bool:
    own = merit[:, [position]]
    stays = (merit[:, :position] >= own - SAME).all(axis=1) & (merit[:, position:] <= own + SAME).all(axis=1)
    return bool(stays.mean() >= _KEEPS_ITS_PLACE)
