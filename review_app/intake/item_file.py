"""The benchmark's `items.jsonl`, which is the owner's to edit."""

import codecs
from collections import UserDict
from collections.abc import Iterator, Mapping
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

    def row(self, item_id: str) -> dict[str, Any]:
        """Return the item as JSON data, which is quicker than making an `Item` of it."""
        held = self.data[item_id]
        return dict(orjson.loads(held if isinstance(held, bytes) else orjson.dumps(held.as_row())))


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
    pending, content = dict(changes), bytearray()
    if stored := stored_items(paths):
        for line in _lines(Source(paths.items), stored, pending):
            content += line.encode()
    end = b"\r\n" if b"\r\n" in content else b"\n"
    content += end if content and not content.endswith((b"\n", b"\r")) else b""
    for item_id, row in pending.items():
        content += orjson.dumps({"id": item_id, **row}) + end
    atomic.write_file(paths.items, bytes(content))


def _lines(source: Source, stored: Items, pending: dict[str, Mapping[str, Any]]) -> Iterator[str]:
    """Those of the file, with the changes to them taken out of `pending`."""
    if not source.is_json:
        raise source.error("items can be added to it only if it is JSONL: an object a line.")
    file = JsonFile(source)
    table = json_table(file, vocabulary(ITEM_NAMES))
    editing = not file.by_line or not stored.keys().isdisjoint(pending)
    rows = {number: row for number, row in table.rows if editing}
    headers = item_headers(table)
    # One file cannot have a role under two names, so `answer` becomes `reference` on every line.
    renaming = "id" not in headers or not headers <= Item.model_fields.keys()
    edited = set()
    if renaming or editing:
        rows = rows or dict(file.records())
        if len(rows) < len(stored):
            raise source.error("items can be added to it only if each is on a line of its own.")
        for item, _, number in items_in(source):
            row = rows[number]
            if renaming:
                row = item.as_row() | {name: value for name, value in row.items() if name not in headers}
            if renaming or item.id in pending:
                rows[number] = {**row, **pending.pop(item.id, {}), "id": row["id"]}
                edited.add(number)
    with source.path.open("rb") as raw:
        yield "\ufeff" * (raw.read(3) == codecs.BOM_UTF8)
    end = "\r\n" if "\r\n" in source.head else "\n"
    if file.by_line:
        yield from (
            as_text(rows[n]) + end if n in edited else line for n, line in enumerate(source.lines(), 1)
        )
    else:
        yield from (as_text(row) + end for row in rows.values())
