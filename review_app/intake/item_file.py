"""The benchmark's `items.jsonl`, which is the owner's to edit."""

import codecs
from collections import UserDict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.intake.files.json_text import JsonFile, as_text
from review_app.intake.files.source import Source
from review_app.intake.items import item_headers, items_in
from review_app.intake.store import atomic
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import json_lines
from review_app.intake.tables.json_rows import json_table
from review_app.intake.tables.roles import ITEM_NAMES, vocabulary
from scoring.item import Item

_READING_VERSION = 1


class Items(UserDict[str, Item]):
    """By id. Each stays JSON until it is asked for, since an `add` needs few of many."""

    def __getitem__(self, item_id: str) -> Item:
        held = self.data[item_id]
        if isinstance(held, bytes):
            held = self.data[item_id] = Item.model_validate(orjson.loads(held))
        return held


def stored_items(paths: BenchmarkPaths) -> Items:
    """Reading a file as people write it is slow, so the last reading is cached."""
    items = Items()
    if not paths.items.is_file():
        return items
    cached = paths.cache / f"items-{_READING_VERSION}-{atomic.file_hash(paths.items)}.parquet"
    with (
        suppress(OSError, pa.ArrowException),
        pq.ParquetFile(cached, page_checksum_verification=True) as file,
    ):
        for batch in file.iter_batches(1024):
            items.data.update(zip(batch["id"].to_pylist(), batch["row"].to_pylist(), strict=True))
        return items
    items.data = {read.item.id: read.item for read in items_in(Source(paths.items))}
    if paths.cache.is_dir() and atomic.file_hash(paths.items) in cached.name:
        with suppress(OSError), atomic.staged(paths.cache) as folder:
            for earlier in paths.cache.glob("items-*.parquet"):
                earlier.unlink()
            rows = pa.array((orjson.dumps(item.as_row()) for item in items.values()), pa.large_binary())
            table = pa.table({"id": pa.array(list(items), pa.string()), "row": rows})
            pq.write_table(table, folder / cached.name, write_page_checksum=True, use_dictionary=False)
            (folder / cached.name).replace(cached)
    return items


def write_items(paths: BenchmarkPaths, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Set attributes, by id. Other lines stay as they are, and so does whatever else a line holds."""
    pending = dict(changes)
    kept = _updated(Source(paths.items), pending) if paths.items.is_file() else b""
    added = json_lines({"id": item_id, **row} for item_id, row in pending.items())
    atomic.write_file(
        paths.items, kept + (added.replace(b"\n", b"\r\n") if kept.endswith(b"\r\n") else added)
    )


def _updated(source: Source, pending: dict[str, Mapping[str, Any]]) -> bytes:
    stored = items_in(source)
    if not stored:
        return b""
    if not source.is_json:
        raise source.error("items can be added to it only if it is JSONL: an object a line.")
    file = JsonFile(source)
    table = json_table(file, vocabulary(ITEM_NAMES))
    rows, headers = dict(table.rows), item_headers(table)
    if len(rows) < len(stored):
        raise source.error("items can be added to it only if each is on a line of its own.")
    # One file cannot have a role under two names, so `answer` becomes `reference` on every line.
    renamed = "id" not in headers or not headers <= Item.model_fields.keys()
    lines = (
        dict(enumerate(source.lines(), 1)) if file.by_line else {n: as_text(row) for n, row in rows.items()}
    )
    end = "\r\n" if "\r\n" in source.head else "\n"
    for item, _, number in stored:
        row, changed = rows[number], pending.pop(item.id, {})
        if renamed:
            row = item.as_row() | {name: value for name, value in row.items() if name not in headers}
        if renamed or changed:
            lines[number] = as_text({**row, **changed, "id": row["id"]})
    text = "".join(line if line.endswith(("\n", "\r")) else line + end for line in lines.values())
    with source.path.open("rb") as raw:
        return text.encode("utf-8-sig" if raw.read(3) == codecs.BOM_UTF8 else "utf-8")
