"""A publication as read from its folder, and each way in which its ranking can depart from its evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isclose
from pathlib import Path
from typing import Any, Self, TypeVar

import pandas as pd
from pydantic import BaseModel, ValidationError

from review_app.errors import BadInput
from review_app.ledger.events import Event
from review_app.names import name_key
from review_app.ranking.placing import ItemFigures, place
from review_app.ranking.results import NO_TASK, ModelRank, Ranking
from review_app.reports.published.evidence import first_problem, read_evidence
from review_app.reports.published.figures import ITEM_COLUMNS
from review_app.reports.published.folder import EVIDENCE_FILE, GRID_FILE, METHOD_FILE, RANKING_FILE, Method
from review_app.reports.published.recount import Recount
from review_app.store.settings import read_grid
from review_app.wording import count
from scoring import Grid

Stored = TypeVar("Stored", bound=BaseModel)

# The figures that follow from the evidence. The others come from the estimate.
_RECOMPUTED = {
    "rank", "score", "score_max", "machine_score", "machine_rank", "straight_through", "hallucination_rate",
    "failed_gates", "failed_items", "failed_calls", "calls", "cost_usd", "cost_per_item", "versions",
    "tasks", "cost_per_correct_item", "median_latency_s", "repeat_disagreement", "harness_score", "fields",
    "presence", "recall", "style_fault_rate", "reading_sample", "reading_passed", "reading_failed",
    "unusable",
}  # fmt: skip


def read_json(kind: type[Stored], path: Path) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise BadInput.at(path, None, first_problem(error)) from None


@dataclass(frozen=True)
class Contents:
    folder: Path
    ranking: Ranking
    method: Method
    recount: Recount
    format: int

    @classmethod
    def read(cls, folder: Path, log: Iterable[Event], format: int) -> Self:
        """`log` is the chain as far as the ranking read it."""
        grid = read_grid(folder / GRID_FILE) if (folder / GRID_FILE).stat().st_size else Grid()
        ranking, method = read_json(Ranking, folder / RANKING_FILE), read_json(Method, folder / METHOD_FILE)
        return cls(folder, ranking, method, Recount(grid, log, read_evidence(folder / EVIDENCE_FILE)), format)

    def faults(self) -> list[str]:
        return [
            *(f"{self.folder / EVIDENCE_FILE}: {fault}" for fault in self._evidence_faults()),
            *(f"{self.folder / RANKING_FILE}: {fault}" for fault in self._ranking_faults()),
        ]

    def _evidence_faults(self) -> Iterator[str]:
        recount, decisions = self.recount, self.recount.history.decisions
        yield from recount.faults
        for name, figures in recount.models.items():
            if not figures.stakes_hold():
                yield f"the stakes of {name} are not those that the grid's weights and averaging give"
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
            if decisions.dropped and 0 < left_out < recount.items / 2:
                continue
            ranked = set(map(name_key, recount.models))
            for model in sorted(model for model in run.models if name_key(model) not in ranked):
                yield f"{model} is missing, although the log counts its run {name}"

    def _ranking_faults(self) -> Iterator[str]:
        ranking, recount, grid = self.ranking, self.recount, self.recount.grid
        tasks = recount.tasks if any(task.task != NO_TASK for task in recount.tasks) else []
        found = {
            "question": grid.question,
            "kind": grid.kind,
            "rank_by": grid.rank_by,
            "seed": grid.review.seed,
            "ledger_head": recount.history.head.hash,
            "items": recount.items,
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
        if recount.cases.surely_open > (ranking.open_cases if ranking.status == "provisional" else 0):
            yield (
                f"it is {ranking.status} with {count(ranking.open_cases, 'case')} open, "
                f"but the log leaves at least {recount.cases.surely_open:,} open"
            )
        names = [model.model for model in ranking.models]
        if not names or sorted(names) != sorted(recount.models):
            yield f"it ranks {_listed(names)}, and the evidence is of {_listed(recount.models)}"
            return
        if ranking.status == "final" and any(model.open_cases for model in ranking.models):
            yield "it is final, and places a model by its estimate"
        models = self._placed()
        rank_of = {model.model: model.rank for model in models}
        if [rank_of[name] for name in names] != [model.rank for model in models]:
            yield f"its order is {_listed(names)}, and the evidence gives {_listed(m.model for m in models)}"
        stated = {model.model: model.model_dump(include=_RECOMPUTED) for model in ranking.models}
        for model in models:
            yield from _differences(
                f"{model.model}'s ", stated[model.model], model.model_dump(include=_RECOMPUTED)
            )
            if model.lacks_too_many(recount.items):
                yield f"{model.model} failed on more than a tenth of the items, which blocks publication"

    def _placed(self) -> list[ModelRank]:
        """The estimate cannot be had from the evidence, so it is taken as stated."""
        recount = self.recount
        unjudged = [each.result(name, recount.items, judged=False) for name, each in recount.models.items()]
        place(recount.grid, unjudged, recount.tasks, self._by_item(judged=False))
        machine_ranks = {model.model: model.rank for model in unjudged}
        models = [
            stated.model_copy(
                update={name: getattr(found, name) for name in _RECOMPUTED}
                | {"machine_rank": machine_ranks[stated.model]}
            )
            for stated in self.ranking.models
            for found in [recount.models[stated.model].result(stated.model, recount.items)]
        ]
        place(recount.grid, models, recount.tasks, self._by_item(judged=True))
        return models

    def _by_item(self, *, judged: bool) -> ItemFigures | None:
        models = self.recount.models.items()
        rows = (row for name, each in models for row in each.on_items(name, judged=judged))
        return None if self.format == 2 else lambda: pd.DataFrame(rows, columns=ITEM_COLUMNS)


def _differences(whose: str, stated: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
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
