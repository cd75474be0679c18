"""The items with their amended keys laid over them, as tables."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.board.engine import table_of
from review_app.bulk import collector_paused
from review_app.intake.item_merge import stored_items
from review_app.intake.store.atomic import file_hash
from review_app.intake.store.documents import file_within
from review_app.intake.store.layout import BenchmarkPaths
from review_app.ledger.history import Amendment, Decisions
from review_app.ledger.identity import basis_of, fingerprint, key_fingerprint
from scoring import NO_KEY, Grid, Item, Key
from scoring.grader import grader_of

_TEXT = pa.string()
_ITEMS = pa.schema(
    {"item_no": pa.int32(), "item": _TEXT, "task": _TEXT, "digest": _TEXT, "json": pa.large_string()}
)
_KEYS = pa.schema(
    {
        "item": _TEXT,
        "field": _TEXT,
        "basis": _TEXT,
        "reference": _TEXT,
        "file_key": _TEXT,
        "amended": pa.bool_(),
    }
)


@collector_paused()
def write_item_tables(folder: Path, paths: BenchmarkPaths, grid: Grid, decisions: Decisions) -> None:
    amendments_of = defaultdict(list)
    for amendment in decisions.amendments.values():
        amendments_of[amendment.item].append(amendment)
    items, keys = [], []
    for number, in_file in enumerate(stored_items(paths)):
        file_keys = {
            field: key_fingerprint(key) for field, key in grader_of(grid).references(in_file).items()
        }
        standing = {a.field: a for a in amendments_of.get(in_file.id, ()) if file_keys.get(a.field) == a.over}
        item = _amended(in_file, grid, standing.values()) if standing else in_file
        text = orjson.dumps(item.as_row()).decode()
        items.append((number, item.id, item.task, fingerprint(text)[:16], text))
        document = file_within(paths.folder, item.document) if item.document else None
        document_hash = file_hash(document) if document else None
        for field, key in grader_of(grid).references(item).items():
            reference = None if key is NO_KEY else orjson.dumps(key).decode()
            basis = basis_of(item, document_hash, key)
            keys.append((item.id, field, basis, reference, file_keys[field], field in standing))
    pq.write_table(table_of(items, _ITEMS), folder / "items.parquet")
    pq.write_table(table_of(keys, _KEYS), folder / "keys.parquet")


def parse_key(stored: str | None) -> Key:
    """The `reference` column of the keys table."""
    if stored is None:
        return NO_KEY
    accepted = orjson.loads(stored)
    return None if accepted is None else tuple(accepted)


def _amended(item: Item, grid: Grid, amendments: Iterable[Amendment]) -> Item:
    changes = {amendment.field: amendment.reference for amendment in amendments}
    if isinstance(item.reference, dict):
        return item.model_copy(update={"reference": item.reference | changes})
    if len(grader_of(grid).references(item)) > 1:
        return item  # Without a reference of its own, one amended field would hide the others.
    return item.model_copy(update={"reference": next(iter(changes.values()))})
