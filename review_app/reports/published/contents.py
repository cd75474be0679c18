"""A publication is read from its folder, and its ranking is compared with what its evidence gives."""

from collections.abc import Iterable, Iterator
from math import isclose
from pathlib import Path
from typing import Any

from review_app.ledger.events import Event
from review_app.migrations.old_publications import has_common_item_ties
from review_app.names import name_key
from review_app.ranking.results import NO_TASK, Ranking
from review_app.reports.published.evidence import read_evidence
from review_app.reports.published.figures import recompute
from review_app.reports.published.folder import (
    EVIDENCE_FILE,
    GRID_FILE,
    METHOD_FILE,
    RANKING_FILE,
    Method,
    read_json,
)
from review_app.reports.published.recount import Recount
from review_app.store.settings import read_grid
from review_app.wording import count
from scoring import Grid

# These figures follow from the evidence. The others come from the estimate.
_RECOMPUTED = {
    "rank", "score", "score_max", "machine_score", "machine_rank", "straight_through", "hallucination_rate",
    "failed_gates", "failed_items", "failed_calls", "calls", "cost_usd", "cost_per_item", "versions",
    "tasks", "cost_per_correct_item", "median_latency_s", "repeat_disagreement", "harness_score", "fields",
    "presence", "recall", "style_fault_rate", "reading_sample", "reading_passed", "reading_failed",
    "unusable",
}  # fmt: skip


class Contents:
    """A publication's data as read from its folder, with the figures that its evidence gives.

    Args:
        folder: The published folder.
        log: The events up to the head at which the ranking was made.
        format: The publication's format.
    """

    def __init__(self, folder: Path, log: Iterable[Event], format: int) -> None:
        grid = read_grid(folder / GRID_FILE) if (folder / GRID_FILE).stat().st_size else Grid()
        self.folder = folder
        self.ranking = read_json(Ranking, folder / RANKING_FILE)
        self.method = read_json(Method, folder / METHOD_FILE)
        self.recount = Recount(grid, log)
        self._models, self._tasks, self._wrong_stakes = recompute(
            self.recount,
            read_evidence(folder / EVIDENCE_FILE),
            self.ranking.models,
            common_item_ties=has_common_item_ties(format),
        )
        self._rank_of = {model.model: model.rank for model in self._models}
        self._items = len(self.recount.task_of)

    def faults(self) -> list[str]:
        """Return a sentence for each way in which the evidence, the log and the ranking disagree."""
        return [
            *(f"{self.folder / EVIDENCE_FILE}: {fault}" for fault in self._evidence_faults()),
            *(f"{self.folder / RANKING_FILE}: {fault}" for fault in self._ranking_faults()),
        ]

    def _evidence_faults(self) -> Iterator[str]:
        recount, decisions = self.recount, self.recount.history.decisions
        yield from recount.faults
        for name in self._wrong_stakes:
            yield f"the stakes of {name} are not those that the settings' weights and averaging give"
        for name, run in recount.runs.items():
            use = self.method.runs.get(name)
            if name in decisions.withdrawn or (use and use.checkers and not recount.calls_of_run[name]):
                continue
            counted, left_out = recount.calls_of_run[name], use.left_out if use else 0
            if counted + left_out != run.calls:
                yield (
                    f"the log records {count(run.calls, 'call')} in the run {name}, and {counted:,} are "
                    f"here, with {left_out:,} left out"
                )
            # A model leaves the ranking only with its run, unless it was asked only a few dropped items.
            if decisions.dropped and 0 < left_out < self._items / 2:
                continue
            ranked = set(map(name_key, self._rank_of))
            for model in sorted(model for model in run.models if name_key(model) not in ranked):
                yield f"{model} is missing, although the log counts its run {name}"

    def _ranking_faults(self) -> Iterator[str]:
        ranking, recount, grid = self.ranking, self.recount, self.recount.grid
        tasks = self._tasks if any(task.task != NO_TASK for task in self._tasks) else []
        found = {
            "question": grid.question,
            "kind": grid.kind,
            "rank_by": grid.rank_by,
            "seed": grid.review.seed,
            "ledger_head": recount.history.head.hash,
            "items": self._items,
            "tasks": [task.model_dump() for task in tasks],
        }
        yield from _differences("", ranking.model_dump(include=set(found)), found)
        if recount.history.seeds[-1:] != [ranking.seed]:
            yield f"the seed {ranking.seed} is not the one that the log records"
        yield from _differences(
            "the queue's ",
            {row.reason: {"queued": row.queued, "judged": row.judged} for row in ranking.queue},
            {reason: {"queued": n, "judged": recount.judged[reason]} for reason, n in recount.queued.items()},
        )
        stated_controls = sum(row.overturned for row in ranking.queue if row.reason == "control")
        if stated_controls != (overturned := recount.cases.controls_overturned):
            yield f"it has {count(stated_controls, 'control')} overturned, and the log has {overturned:,}"
        if "review" in ranking.model_fields_set and ranking.review.overturned != recount.cases.overturned:
            stated_cases = count(ranking.review.overturned, "case")
            yield f"it has {stated_cases} overturned, and the log has {recount.cases.overturned:,}"
        if recount.cases.surely_open > (ranking.open_cases if ranking.status == "provisional" else 0):
            yield (
                f"it is {ranking.status} with {count(ranking.open_cases, 'case')} open, "
                f"but the log leaves at least {recount.cases.surely_open:,} open"
            )
        if self.method.as_estimate and (lack := ranking.why_no_estimate):
            yield f"it is published as an estimate, although {lack}"
        names = [model.model for model in ranking.models]
        if not names or sorted(names) != sorted(self._rank_of):
            yield f"it ranks {_listed(names)}, and the evidence is of {_listed(sorted(self._rank_of))}"
            return
        if ranking.status == "final" and any(model.open_cases for model in ranking.models):
            yield "it is final, and places a model by its estimate"
        if [self._rank_of[name] for name in names] != list(self._rank_of.values()):
            yield f"its order is {_listed(names)}, and the evidence gives {_listed(self._rank_of)}"
        stated = {model.model: model.model_dump(include=_RECOMPUTED) for model in ranking.models}
        for model in self._models:
            yield from _differences(
                f"{model.model}'s ", stated[model.model], model.model_dump(include=_RECOMPUTED)
            )
            if model.lacks_too_many(self._items):
                yield f"{model.model} failed on more than a tenth of the items, which blocks publication"


def _differences(whose: str, stated: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
    """Yield a sentence, which begins with `whose`, for each figure that is not stated as it was found."""
    for name in sorted(stated.keys() | found.keys()):
        ours, theirs = found.get(name), stated.get(name)
        if isinstance(ours, dict) and isinstance(theirs, dict):
            yield from _differences(f"{whose}{name}.", theirs, ours)
        elif ours != theirs and not (
            isinstance(ours, float) and isinstance(theirs, float) and isclose(ours, theirs, abs_tol=1e-9)
        ):
            yield f"{whose}{name} is {theirs!r}, and the evidence gives {ours!r}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "no model"
