"""Who gave each item, so that a withdrawn run takes with it what it brought.

A run records the items as its files gave them, and which attributes it wrote to `items.jsonl`. Those lapse
with it, unless they have been edited since, or a run that counts or the owner gave them too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.errors import BadInput
from review_app.intake.item_identity import IDENTIFYING, TEXTS, KnownItems, differences
from review_app.ledger.history import Decisions
from review_app.rows import Row, without
from review_app.store import atomic
from review_app.store.corrections import corrected
from review_app.store.items import stored_items
from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import GIVEN, USED, Run, stored_runs
from scoring import Grid
from scoring.item import Item


class Given(NamedTuple):
    """An item as a run's files gave it."""

    row: Row
    brought: list[str] | None
    """The attributes that the benchmark lacked, with `id` where it lacked the item. None if not recorded."""


def counting_items(paths: BenchmarkPaths, decisions: Decisions, grid: Grid) -> KnownItems:
    """Return the items less what withdrawn runs brought, with the ledger's corrections beside them."""
    items, withdrawn = stored_items(paths), decisions.withdrawn
    runs = stored_runs(paths) if withdrawn else []
    lapsed, given = _lapsed(paths, runs, withdrawn, items)
    unused = _unused(lapsed.keys() - given.keys(), [run for run in runs if run.name not in withdrawn])
    for item_id, names in lapsed.items():
        row, others = items[item_id].as_row(), given.get(item_id, {})
        if item_id in unused and names == row.keys():
            del items[item_id]
            continue
        needed = (_needed(row, others) & names) - others.keys() if "id" in names else set()
        kept = without(row, names - needed)
        items[item_id] = Item(**{name: others[name] for name in names & others.keys()} | kept)
        items.replaceable[item_id] = needed
    for item_id in (decisions.amendments | decisions.rewordings).keys() & items.keys():
        items.corrected[item_id] = corrected(items[item_id], decisions, grid)
    return items


def record_owners_items(paths: BenchmarkPaths, given: Mapping[str, Given]) -> None:
    """Record that the owner gave these items without a run, so that they outlast the runs with them."""
    owners = _owners(paths)
    brought = {gift.row["id"] for run in stored_runs(paths) for gift in _given_by(run) if gift.brought != []}
    now = owners | {i: sorted({*owners.get(i, ()), *given[i].row}) for i in given if i in brought}
    if now != owners:
        atomic.write_file(paths.owners_items, orjson.dumps(now, option=orjson.OPT_APPEND_NEWLINE))


def _needed(row: Row, others: Row) -> set[str]:
    """Return the attributes that the remaining runs need. A run that gives only ids needs the whole item."""
    if others.keys().isdisjoint(IDENTIFYING):
        return set(row)
    return set(TEXTS) if others.keys().isdisjoint(TEXTS) else set()


def _lapsed(
    paths: BenchmarkPaths, runs: list[Run], withdrawn: Collection[str], items: KnownItems
) -> tuple[dict[str, set[str]], dict[str, Row]]:
    """Return two things by item: the attributes that only a withdrawn run wrote, and what other runs gave."""
    brought_by = {run.name: _brought_by(run) for run in runs if run.name in withdrawn}
    doubted = {gift.row["id"] for gifts in brought_by.values() for gift in gifts if gift.row["id"] in items}
    if not doubted:
        return {}, {}
    written: dict[str, Row] = defaultdict(dict)
    given: dict[str, Row] = {}
    seen = set()
    for run in runs:
        for row, brought in brought_by.get(run.name, ()):
            written[row["id"]] |= {name: row[name] for name in brought or ()}
        # Runs of one benchmark mostly give the very same items.
        if run.name not in withdrawn and run.items_hash not in seen:
            seen.add(run.items_hash)
            for row, brought in (gift for gift in _given_by(run) if gift.row["id"] in doubted):
                given[row["id"]] = row | given.get(row["id"], {})
                for name in brought or ():
                    written[row["id"]].pop(name, None)
    owners, lapsed = _owners(paths), {}
    for item_id in doubted:
        row, theirs = items[item_id].as_row(), written[item_id]
        if names := (row.keys() & theirs.keys()) - {*differences(row, theirs, row), *owners.get(item_id, ())}:
            lapsed[item_id] = names
    return lapsed, given


def _unused(ids: set[str], runs: list[Run]) -> set[str]:
    for run in runs:
        # A run that cannot be read is reported when it is sorted.
        with suppress(OSError, pa.ArrowException):
            if ids:
                ids -= set(pq.ParquetFile(run.answers).read(["item"])["item"].unique().to_pylist())
    return ids


def _owners(paths: BenchmarkPaths) -> dict[str, list[str]]:
    try:
        return dict(orjson.loads(paths.owners_items.read_bytes())) if paths.owners_items.exists() else {}
    except (ValueError, TypeError):
        raise BadInput(f"{paths.owners_items} is damaged. Put back a copy, or remove it.") from None


def _given_by(run: Run) -> Iterator[Given]:
    if (run.folder / GIVEN).exists():
        return (Given(line["item"], line["brought"]) for line in run.rows(GIVEN))
    return (Given(row, None) for row in run.rows(USED))


def _brought_by(run: Run) -> list[Given]:
    with suppress(BadInput):  # Withdrawing is also the way to be rid of a damaged run.
        if (run.folder / GIVEN).exists():
            return [gift for gift in _given_by(run) if gift.brought]
        from review_app.migrations.given_items import brought_by

        return [Given(row, list(row)) for row in brought_by(run)]
    return []
