"""A publication's figures are recomputed by loading its evidence and running the ranking's own queries."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
import pyarrow as pa

from review_app.board import engine
from review_app.ranking.placing import place
from review_app.ranking.results import ModelRank, TaskSize
from review_app.ranking.scores import model_figures, task_sizes
from review_app.reports.published.evidence import ItemEvidence
from review_app.reports.published.recount import Recount

_CALLS_A_BATCH = 2_000
_FROM_THE_ESTIMATE = {"estimate", "open_cases"}
"""These bear on a model's rank and cannot be had from the evidence, so they are taken as stated."""


def recompute(
    recount: Recount, evidence: Iterable[ItemEvidence], stated: list[ModelRank], *, common_item_ties: bool
) -> tuple[list[ModelRank], list[TaskSize], list[str]]:
    """Return the models and the tasks that the evidence gives, and the models whose stakes are wrong.

    Args:
        recount: The log and the settings. Each item of the evidence is added to it as it is read.
        evidence: The lines of `evidence.jsonl`.
        stated: The models as `ranking.json` has them.
        common_item_ties: Whether two models are tied if their order differs on the items that both answered.
    """
    grid = recount.grid
    with TemporaryDirectory() as scratch, engine.explained(engine.connect(Path(scratch))) as db:

        def query(name: str, **parameters: object) -> pa.Table:
            return db.sql(engine.query(name), params=parameters).to_arrow_table()

        _load(db, recount, evidence)
        tasks, models = task_sizes(query, grid), model_figures(query, grid)
        estimated = {model.model: model.model_dump(include=_FROM_THE_ESTIMATE) for model in stated}
        models = [model.model_copy(update=estimated.get(model.model)) for model in models]
        for_ties = query if common_item_ties else None
        place(grid, models, tasks, for_ties)
        db.execute(engine.query("publication.forget_verdicts"))
        machine_ranks = {
            each.model: each.rank for each in place(grid, model_figures(query, grid), tasks, for_ties)
        }
        for model in models:
            model.machine_rank = machine_ranks[model.model]
        return models, tasks, query("publication.wrong_stakes")["model"].to_pylist()


def _load(db: engine.Connection, recount: Recount, evidence: Iterable[ItemEvidence]) -> None:
    # The database gets each call as it was validated and checked, so the two cannot read a line differently.
    lines = (
        {"item": item.item, "line": orjson.dumps(call).decode()}
        for item in map(recount.add, evidence)
        for call in item.calls
    )
    db.execute("CREATE TABLE lines (item VARCHAR, line VARCHAR)")
    while batch := list(islice(lines, _CALLS_A_BATCH)):
        db.from_arrow(pa.Table.from_pylist(batch)).insert_into("lines")
    names = list(recount.headings.union(recount.list_of.values()))
    specs = list(map(recount.grid.spec_of, names))
    tables = {
        "listed": {"item": list(recount.task_of), "task": list(recount.task_of.values())},
        "specs": {
            "name": names,
            "weight": [s.weight for s in specs],
            "critical": [s.critical for s in specs],
        },
        "settings": {"by_tasks": [recount.grid.average == "tasks"]},
    }
    for name, columns in tables.items():
        db.register(name, pa.table(columns))
    db.execute(engine.query("publication.tables"))
    db.execute(engine.query("views.all_recalled"))
