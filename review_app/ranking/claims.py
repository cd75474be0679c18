"""A ranking may claim that the scorer is checked, or that a place is settled, only on people's verdicts."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.arrays import TOLERANCE, Cases, Floats
from review_app.ranking.estimate.scores import EstimatedScores
from review_app.ranking.placing import tier
from review_app.ranking.results import ModelRank, TaskSize
from review_app.wording import count

FEWEST_SAMPLED = 5
"""Each model needs this many sampled verdicts among its answers sorted correct, and as many among wrong."""
_MOST_NAMED = 4
# This is stricter than the 95% that is claimed, since people look at the ranking again and again.
_KEEPS_ITS_PLACE = 0.98
_TIER = 10
"""A fault that puts a model in a later tier costs this, which is far more than any figure can differ by."""


def scorer_check(snapshot: Snapshot, cases: Cases | None) -> tuple[bool, str]:
    """Return whether people have sampled enough of the scorer's decisions, and a sentence that says so."""
    if cases is None or not snapshot.judged_cases:
        return False, "The scorer is not checked yet: no case has a verdict."
    sampled = pa.table({"case_no": np.flatnonzero(cases.sampled & ~np.isnan(cases.truth))})
    terms = {"fewest": FEWEST_SAMPLED, "reworded_sampled": snapshot.grid.review.reworded_rate < 1}
    lacking = [row["model"] for row in snapshot.rows("health.unsampled", sampled=sampled, **terms)]
    if lacking:
        named = ", ".join(lacking) if len(lacking) <= _MOST_NAMED else count(lacking, "model")
        some = f" on {named}" * (len(lacking) < len(snapshot.names("model")))
        return False, f"The scorer is not checked yet{some}: too few controls are judged."
    rows = snapshot.rows("health.controls", left_out=[])
    judged, overturned = (
        sum(row[name] for row in rows if row["by"] == "rule") for name in ("judged", "overturned")
    )
    if not any(sorted_so.any() for sorted_so in snapshot.board.sorted_as.values()):
        return True, "The scorer decided no case here, so the scores rest on people's verdicts alone."
    if not judged:
        return True, "People have checked the scorer, though on no blind control."
    return True, f"People overturned the scorer on {overturned:,} of {count(judged, 'blind control')}."


def settle(
    snapshot: Snapshot, estimated: EstimatedScores, models: list[ModelRank], tasks: list[TaskSize]
) -> int | None:
    """Set `settled` on each of the ranked `models`, and return how many verdicts would settle the rest.

    The result is None where that cannot be forecast.
    """
    if any(not model.unusable and model.reading_passed * 2 < model.reading_sample for model in models):
        return None
    columns = [estimated.models.index(model.model) for model in models]
    figures = {
        "straight_through": estimated.straight_through,
        "hallucination_rate": estimated.unflagged_share,
    }
    by_score = snapshot.grid.rank_by == "score"
    merit = (estimated.draws if by_score else figures[snapshot.grid.rank_by]())[:, columns]
    items = sum(task.items for task in tasks)
    merit = merit - _TIER * np.array([tier(model, items) for model in models]) @ [8, 4, 2, 0]
    gates_hold = True
    if gated := {task.task: task.gate for task in tasks if task.gate}:
        passes = np.resize(estimated.gate_passes(gated)[:, columns], merit.shape)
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
    """Return whether the model in this column keeps its place in nearly every draw (a row) of `merit`."""
    own = merit[:, [position]]
    stays = (merit[:, :position] >= own - TOLERANCE).all(axis=1) & (
        merit[:, position:] <= own + TOLERANCE
    ).all(axis=1)
    return bool(stays.mean() >= _KEEPS_ITS_PLACE)
