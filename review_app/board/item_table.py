"""The items with their amended keys laid over them, as tables."""

from functools import cache
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.board.engine import table_of
from review_app.bulk import collector_paused
from review_app.intake.amended import Amendments
from review_app.intake.provenance import counting_items
from review_app.intake.store.atomic import file_hash
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.slots import Asked, asked_of, stored_document
from review_app.ledger.history import Decisions
from review_app.ledger.identity import basis_of, fingerprint
from review_app.names import usual_spellings
from scoring import NO_KEY, Grid, Key
from scoring.grader import grader_of

_TEXT = pa.string()
_ITEMS = pa.schema(
    {"item_no": pa.int32(), "item": _TEXT, "task": _TEXT, "digest": _TEXT, "json": pa.large_string()}
    | dict.fromkeys(Asked._fields, _TEXT)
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
    counting = counting_items(paths, decisions.withdrawn).items.values()
    tasks = usual_spellings(item.task for item in counting if item.task)
    amendments, grader = Amendments(decisions, grid), grader_of(grid)
    hash_of = cache(file_hash)
    items, keys = [], []
    for number, in_file in enumerate(counting):
        file_keys = amendments.fingerprints(in_file)
        standing, item = amendments.standing(in_file), amendments.applied(in_file)
        if item.task and tasks[item.task] != item.task:
            item = item.model_copy(update={"task": tasks[item.task]})
        text = orjson.dumps(item.as_row()).decode()
        document = stored_document(paths.folder, item)
        items.append(
            (number, item.id, item.task, fingerprint(text)[:16], text, *asked_of(item, document, hash_of))
        )
        document_hash = hash_of(document) if document else None
        rows = item.row_grounds()
        for field, key in grader.references(item).items():
            reference = None if key is NO_KEY else orjson.dumps(key).decode()
            basis = basis_of(item, document_hash, rows.get(field, key))
            keys.append((item.id, field, basis, reference, file_keys[field], field in standing))
    pq.write_table(table_of(items, _ITEMS), folder / "items.parquet")
    pq.write_table(table_of(keys, _KEYS), folder / "keys.parquet")


def parse_key(stored: str | None) -> Key:
    """The `reference` column of the keys table."""
    if stored is None:
        return NO_KEY
    accepted = orjson.loads(stored)
    return None if accepted is None else tuple(accepted)
