"""A slice is the ranking on only those items that have some values in their further columns."""

from collections import defaultdict
from collections.abc import Mapping

import orjson

from review_app.board.live import LiveBenchmark
from review_app.board.snapshot import Snapshot, per_board
from review_app.errors import BadInput
from review_app.names import name_key
from review_app.ranking.order import rank
from review_app.ranking.results import Ranking
from review_app.wording import did_you_mean

_MOST_LISTED = 20
_MOST_OFFERED = 100


def sliced(live: LiveBenchmark, where: Mapping[str, str]) -> Snapshot:
    """Return the benchmark as if every item had been dropped that lacks one of these values."""
    whole = live.snapshot()
    cells, kept = _cells(whole), items_in_slice(whole, where)
    tasks = {name_key(cells[item].get("task", "")) for item in kept}
    # The slice must draw no cases of its own, since the queue would never serve them.
    settings = {
        "review": whole.grid.review.model_copy(update={"control_min": 0, "widen": False}),
        "tasks": {task: spec for task, spec in whole.grid.tasks.items() if name_key(task) in tasks},
    }
    return live.snapshot_after(grid=whole.grid.model_copy(update=settings), without=cells.keys() - kept)


def rank_slice(live: LiveBenchmark, where: Mapping[str, str]) -> Ranking:
    """Return the ranking on only the items that have these values."""
    ranking = rank(sliced(live, where))
    ranking.where = dict(where)
    # A slice's few controls cannot show that the scorer is checked, unless those of the whole do too.
    if not (of_whole := rank(live.snapshot())).checked:
        ranking.checked, ranking.scorer_check, ranking.verdicts_to_settle = False, of_whole.scorer_check, None
        for model in ranking.models:
            model.settled = False
    return ranking


@per_board
def slices(snapshot: Snapshot) -> dict[str, list[str]]:
    """Return the values of each column that has several, but few enough to choose from."""
    values = defaultdict[str, set[str]](set)
    for own in _cells(snapshot).values():
        for column, value in own.items():
            values[column].add(value)
    return {
        column: sorted(found) for column, found in sorted(values.items()) if 1 < len(found) <= _MOST_OFFERED
    }


@per_board
def _cells(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """Return, by item and then by column, the values that a slice can go by."""
    cells = {}
    for row in snapshot.fixed_rows("names.further_columns"):
        own = orjson.loads(row["columns"] or "{}") | {name: row[name] for name in ("task", "locale")}
        cells[row["item"]] = {name_key(column): value for column, value in own.items() if value}
    return cells


def items_in_slice(snapshot: Snapshot, where: Mapping[str, str]) -> set[str]:
    """Return the ids of the items that have these values, given by column."""
    kept = set(cells := _cells(snapshot))
    for column, wanted in where.items():
        values = {item: own[name_key(column)] for item, own in cells.items() if name_key(column) in own}
        if not values:
            known = sorted({name for own in cells.values() for name in own})
            raise BadInput(
                f"The items have no column {column!r}.{did_you_mean(column, known)} A column of a file of "
                "answers is kept only if all the rows of an item have the same value in it."
            )
        kept &= {item for item, value in values.items() if name_key(value) == name_key(wanted)}
        if not kept:
            listed = ", ".join(sorted(set(values.values()))[:_MOST_LISTED])
            raise BadInput(f"No item is left with {column} = {wanted!r}. Its values include {listed}.")
    return kept
