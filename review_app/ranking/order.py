"""The ranking is put together here: the models' figures, their order, and what may be said of it."""

from copy import deepcopy
from typing import NamedTuple

from review_app.board.snapshot import Snapshot, per_board, per_snapshot
from review_app.ranking import caveats
from review_app.ranking.claims import FEWEST_SAMPLED, mark_ranks, scorer_check
from review_app.ranking.criteria import criterion_gaps
from review_app.ranking.estimate.scores import EstimatedScores
from review_app.ranking.placing import place
from review_app.ranking.results import NO_TASK, ModelRank, Ranking, ReasonCount, WidenedSample
from review_app.ranking.scores import chance_floor, model_figures, task_sizes
from review_app.review.causes import HealthWarning
from review_app.review.counting import review_counts

_MOSTLY = 0.5
REASONS = (
    "hallucination",
    "needs-review",
    "reworded",
    "control",
    "widened",
    "reading",
    "rule-queued",
    "stale",
)


class Findings(NamedTuple):
    """A ranking, with the doubts about it and what blocks its publication."""

    ranking: Ranking
    warnings: list[HealthWarning]
    blockers: list[caveats.Blocker]


def rank(snapshot: Snapshot) -> Ranking:
    """Return the ranking, which callers must not change."""
    return findings(snapshot).ranking


@per_snapshot
def findings(snapshot: Snapshot) -> Findings:
    """Return the ranking with all that is held against it."""
    grid = snapshot.grid
    models = model_figures(snapshot.table, grid)
    tasks = task_sizes(snapshot.table, grid)
    items = sum(task.items for task in tasks)
    # Until someone has judged, these figures are the scorer's alone, and need not be worked out twice.
    alone = (
        _placed_by_scorer(snapshot)
        if snapshot.consensus
        else place(grid, deepcopy(models), tasks, snapshot.table)
    )
    machine_ranks = {model.model: model.rank for model in alone}
    scored = [model for model in models if model.score is not None]
    estimated = EstimatedScores(snapshot) if scored and len(snapshot.board) else None
    if estimated:
        _set_estimates(estimated, scored)
    unjudged = {row["model"]: row for row in snapshot.rows("scores.unjudged")}
    has_passages = snapshot.board.has_own_passages
    misled = (
        {row["model"]: row["misled_rate"] for row in snapshot.rows("scores.misled")} if has_passages else {}
    )
    for model in models:
        model.machine_rank, model.misled_rate = machine_ranks[model.model], misled.get(model.model)
        if own := unjudged.get(model.model):
            model.open_cases, model.unsearched_cases = own["open_cases"], own["unsearched_cases"]
    place(grid, models, tasks, snapshot.table)
    checked, check_sentence = scorer_check(snapshot, estimated.cases if estimated else None)
    to_settle = mark_ranks(snapshot, estimated, models, tasks, checked) if estimated else None
    if estimated:
        _mark_ties(estimated, [model for model in scored if not model.verdicts_needed])
    queue = [ReasonCount(**row) for row in snapshot.rows("scores.queue")]
    ranking = Ranking(
        benchmark=snapshot.benchmark,
        question=grid.question,
        kind=grid.kind,
        rank_by=grid.rank_by,
        status="provisional" if snapshot.unfinished else "final",
        open_cases=snapshot.unfinished,
        awaiting_ruling=snapshot.awaiting_ruling,
        blocked=[],
        warnings=[],
        checked=checked,
        scorer_check=check_sentence,
        hallucinations_checked=any(model.hallucination_rate for model in models)
        or has_passages
        or snapshot.fixed_rows("health.can_flag")[0]["can"],
        judged_cases=snapshot.judged_cases,
        review=review_counts(snapshot),
        sorter=grid.review.sorter if grid.review.sorter and "judge" in snapshot.names("rule") else None,
        inferred_types={name: str(found) for name, found in snapshot.board.inferred.items()},
        criteria=criterion_gaps(snapshot),
        widened=_widened(snapshot),
        verdicts_to_settle=to_settle,
        items=items,
        chance_floor=chance_floor(snapshot) if snapshot.grader.has_chance_floor else None,
        scorer_version=snapshot.grader.version,
        seed=grid.review.seed,
        ledger_head=snapshot.head.hash,
        models=models,
        tasks=tasks if any(task.task != NO_TASK for task in tasks) else [],
        queue=sorted(queue, key=lambda row: REASONS.index(row.reason)),
    )
    warnings = caveats.warnings(snapshot, ranking, tasks)
    blockers = list(caveats.blockers(snapshot, models, items))
    # These are added afterwards, since validation would turn each `Message` into a plain string.
    ranking.blocked += caveats.blocked(blockers)
    ranking.warnings += [each.message for each in warnings]
    return Findings(ranking, warnings, blockers)


def _set_estimates(estimated: EstimatedScores, models: list[ModelRank]) -> None:
    """Give the models their estimates, unless one is mostly undecided and people have hardly looked at it.

    An estimate would then rest on priors, and so would the order of all the models that are undecided.
    """
    undecided = {model.model: (model.score_max or 0) - (model.score or 0) for model in models}
    mostly = (name for name, share in undecided.items() if share > _MOSTLY)
    needed = max((estimated.verdicts_until_sampled(name, FEWEST_SAMPLED) for name in mostly), default=0)
    for model in models:
        if needed and undecided[model.model]:
            model.verdicts_needed = needed
        else:
            model.estimate, model.estimate_low, model.estimate_high = estimated.interval(model.model)


def placed_by_score(snapshot: Snapshot) -> list[ModelRank]:
    """Return the models in order, with no estimate standing in for a score."""
    grid, query = snapshot.grid, snapshot.table
    return place(grid, model_figures(query, grid), task_sizes(query, grid), query)


@per_board
def _placed_by_scorer(snapshot: Snapshot) -> list[ModelRank]:
    return placed_by_score(snapshot.supposing())


def _mark_ties(estimated: EstimatedScores, models: list[ModelRank]) -> None:
    """Add to each model's `tied_with` the models that the bootstrap cannot tell from it."""
    for model in models:
        model.tied_with = [
            other.model
            for other in models
            if other is not model
            and (other.model in model.tied_with or estimated.cannot_tell_apart(model.model, other.model))
        ]


def _widened(snapshot: Snapshot) -> list[WidenedSample]:
    """Return the widened samples. They overlap, so one that adds no case to those before it is left out."""
    samples, seen = [], set[int]()
    for group, sampled, overturned, cases in snapshot.widenings:
        if added := set(cases.tolist()) - seen:
            seen |= added
            samples.append(
                WidenedSample(
                    **group._asdict(),
                    sampled=sampled,
                    overturned=overturned,
                    added=len(added),
                )
            )
    return samples
