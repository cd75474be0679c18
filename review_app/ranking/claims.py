"""A ranking may claim that the scorer is checked, or that a rank is clear, only as far as is shown."""

from itertools import compress, pairwise

import numpy as np
import pyarrow as pa

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.arrays import TOLERANCE, Cases, Floats, Mask
from review_app.ranking.estimate.scores import CONFIDENCE, EstimatedScores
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
_FAULTS = np.array([8, 4, 2, 1])
"""These are the weights of the faults that `tier` lists. Each outweighs all that follow it."""
_FOR_ONE_PAIR = 1.96


def scorer_check(snapshot: Snapshot, cases: Cases | None) -> tuple[bool, str]:
    """Return whether people have sampled enough of the scorer's decisions, and a sentence that says so."""
    if cases is None or not snapshot.judged_cases:
        return False, "The scorer is not checked yet: nobody has judged a case."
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
        return True, "The verdicts on the scorer's decisions were not given blind, so they measure it poorly."
    controls = count(judged, "random control")
    return True, f"People have checked the scorer on {controls}, and overturned {overturned:,}."


def mark_ranks(
    snapshot: Snapshot,
    estimated: EstimatedScores,
    models: list[ModelRank],
    tasks: list[TaskSize],
    checked: bool,
) -> int | None:
    """Set the ranges of ranks and `settled`, and return how many verdicts would settle the rest.

    The result is None where that cannot be forecast. No place is settled until the scorer is `checked`.
    """
    columns = [estimated.models.index(model.model) for model in models]
    merit, errors = (part[:, columns] for part in estimated.merit(snapshot.grid.rank_by))
    items = sum(task.items for task in tasks)
    faults = np.array([tier(model, items) for model in models])
    gated = {task.task: task.gate for task in tasks if task.gate}
    passes = np.resize(estimated.gate_passes(gated)[:, columns] if gated else True, merit.shape)
    as_ranked = passes != faults[:, -1]
    in_doubt = np.zeros_like(faults)
    in_doubt[:, -1] = as_ranked.mean(axis=0) < _KEEPS_ITS_PLACE
    in_doubt[:, -2] = [not m.unusable and m.reading_passed * 2 < m.reading_sample for m in models]
    best_tier, worst_tier = (faults & ~in_doubt) @ _FAULTS, (faults | in_doubt) @ _FAULTS
    leads = _clear_leads(np.resize(merit, errors.shape) + errors, merit.mean(axis=0), items)
    has_estimate = [not model.verdicts_needed for model in models]
    leads &= np.outer(has_estimate, has_estimate)
    _set_ranges(models, worst_tier[:, None] < best_tier + leads)
    if not checked or in_doubt[:, -2].any():
        return None
    merit = merit - _TIER * (faults[:, :-1] @ _FAULTS[:-1] + ~passes)
    for position, model in enumerate(models):
        # So far `tied_with` has only the ties on common items, whose order in the list says nothing.
        rivals = [other.model not in model.tied_with for other in models]
        model.settled = _keeps_place(merit[:, rivals], sum(rivals[:position]))
    if all(model.settled for model in models):
        return 0
    doubtful = [(a.model, b.model) for a, b in pairwise(models) if not (a.settled or b.settled)]
    can_forecast = snapshot.grid.rank_by == "score" and as_ranked.all(axis=1).mean() >= _KEEPS_ITS_PLACE
    return estimated.verdicts_to_settle(doubtful) if doubtful and can_forecast else None


def _clear_leads(draws: Floats, centre: Floats, items: int) -> Mask:
    """Return whether one model (a row) leads another (a column), with 95% confidence for all pairs at once.

    A gap must pass the greatest standardised error of any gap in 95% of the `draws` (Mogstad et al., 2024).
    """
    errors, gaps = draws - draws.mean(axis=0), centre[:, None] - centre
    covariance = errors.T @ errors / len(errors)
    variance = (np.add.outer(*[np.diag(covariance)] * 2) - 2 * covariance).clip(min=0)
    # A few items that all favour one model leave no spread to resample. As in McNemar's test, the variance is
    # therefore taken about a gap of zero.
    sd = np.sqrt(variance + gaps**2 / items) + TOLERANCE
    greatest = [((errors[:, [n]] - errors) / sd[n]).max(axis=1) for n in range(len(centre))]
    return np.asarray(gaps > sd * max(_FOR_ONE_PAIR, np.quantile(np.max(greatest, axis=0), CONFIDENCE)))


def _set_ranges(models: list[ModelRank], ahead: Mask) -> None:
    """Set the ranges of ranks, given whether one model (a row) is clearly `ahead` of another."""
    ranks = np.array([model.rank for model in models])
    ahead &= ranks[:, None] < ranks
    for model, behind, before in zip(models, ahead, ahead.T, strict=True):
        model.best_rank, model.worst_rank = 1 + int(before.sum()), len(models) - int(behind.sum())
        model.close_to = [other.model for other in compress(models, ~behind & ~before) if other is not model]


def _keeps_place(merit: Floats, position: int) -> bool:
    """Return whether the model in this column keeps its place in nearly every draw (a row) of `merit`."""
    own = merit[:, [position]]
    stays = (merit[:, :position] >= own - TOLERANCE).all(axis=1) & (
        merit[:, position:] <= own + TOLERANCE
    ).all(axis=1)
    return bool(stays.mean() >= _KEEPS_ITS_PLACE)
