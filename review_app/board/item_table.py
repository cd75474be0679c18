"""Writes the items and their references as tables, with the owners' corrections applied."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from review_app.board.grading import table_of
from review_app.errors import BadInput
from review_app.ledger.history import Decisions
from review_app.ledger.identity import basis_of, fingerprint
from review_app.names import usual_spellings
from review_app.progress import collector_paused
from review_app.store.atomic import file_hash
from review_app.store.corrections import corrected, reference_fingerprints, standing_corrections
from review_app.store.documents import stored_document
from review_app.store.layout import BenchmarkPaths
from review_app.store.provenance import counting_items
from review_app.store.slots import Asked, asked_of
from scoring import NO_REFERENCE, Grid, ParsedReference
from scoring.answers.inference import InferredType, inferred_type
from scoring.grader import grader_of
from scoring.item import NOT_STATED
from scoring.nesting import heading_of

INFERRED_FILE = "inferred_types.json"
_INFERRED = TypeAdapter(dict[str, InferredType])
_TEXT = pa.string()
_ITEMS = pa.schema(
    {"item_no": pa.int32(), "item": _TEXT, "task": _TEXT, "digest": _TEXT, "json": pa.large_string()}
    | dict.fromkeys(Asked._fields, _TEXT)
)
_REFERENCES = pa.schema(
    {
        "item": _TEXT,
        "field": _TEXT,
        "basis": _TEXT,
        "reference": _TEXT,
        "in_file": _TEXT,
        "amended": pa.bool_(),
        "is_criterion": pa.bool_(),
    }
)


@collector_paused()
def write_item_tables(paths: BenchmarkPaths, grid: Grid, decisions: Decisions, folder: Path) -> None:
    """Write the items that count, and a row for each of their references, with corrections applied."""
    counting = counting_items(paths, decisions, grid).values()
    tasks = usual_spellings(item.task for item in counting if item.task)
    grader = grader_of(grid)
    hash_of = cache(file_hash)
    items, references, uses = [], [], defaultdict[str, Counter[str]](Counter)
    for number, in_file in enumerate(counting):
        fingerprints = reference_fingerprints(in_file, grid)
        standing = standing_corrections(in_file, decisions, grid)
        item = (
            corrected(in_file, decisions, grid) if standing or in_file.id in decisions.rewordings else in_file
        )
        if item.task and tasks[item.task] != item.task:
            item = item.model_copy(update={"task": tasks[item.task]})
        text = orjson.dumps(item.as_row()).decode()
        document = stored_document(paths.folder, item)
        # A reworded question asks the same, so the replies to the one in the file go on counting.
        asked = asked_of(in_file, document, hash_of)
        items.append((number, item.id, item.task, fingerprint(text)[:16], text, *asked))
        document_hash = hash_of(document) if document else None
        rows, criteria = item.row_basis(), item.criteria_in(grid)
        for clash in grid.criteria.keys() & item.references(grid) if grid.criteria else ():
            cause = f"the criterion {clash!r} has the name of a field of the item {item.id!r}. Rename it."
            raise BadInput.at(paths.grid, None, cause)
        for field, expected in grader.references(item).items():
            reference = None if expected is NO_REFERENCE else orjson.dumps(expected).decode()
            basis = basis_of(item, document_hash, rows.get(field, expected))
            references.append(
                (item.id, field, basis, reference, fingerprints[field], field in standing, field in criteria)
            )
            if isinstance(expected, tuple) and grader.compares_with_references and field not in criteria:
                uses[heading_of(field)].update({each.strip() for each in expected} - {"", NOT_STATED})
    types = {name: inferred_type(grid.spec_of(name), counts) for name, counts in uses.items()}
    (folder / INFERRED_FILE).write_bytes(
        _INFERRED.dump_json({name: each for name, each in types.items() if each})
    )
    pq.write_table(table_of(items, _ITEMS), folder / "all_items.parquet")
    pq.write_table(table_of(references, _REFERENCES), folder / "all_references.parquet")


def inferred_types(folder: Path) -> dict[str, InferredType]:
    """Return, by field, the types that `write_item_tables` found the references to show."""
    return _INFERRED.validate_json((folder / INFERRED_FILE).read_bytes())


def stored_reference(stored: str | None) -> ParsedReference:
    """Return the reference that a cell of the references table holds."""
    if stored is None:
        return NO_REFERENCE
    accepted = orjson.loads(stored)
    return None if accepted is None else tuple(accepted)
