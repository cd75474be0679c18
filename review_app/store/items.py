"""The benchmark's `items.jsonl`, which is the owner's to edit."""

import codecs
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from review_app.intake.files.json_text import JsonFile, as_text
from review_app.intake.files.source import Source
from review_app.intake.item_identity import ItemRow, KnownItems
from review_app.rows import without
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths
from scoring.item import Item

_READING_VERSION = 2


def stored_items(paths: BenchmarkPaths) -> KnownItems:
    """Return the items in the file. Reading it as people write it is slow, so the last reading is cached."""
    items = KnownItems()
    if not paths.items.is_file():
        return items
    cached = _cache_file(paths)
    with (
        suppress(OSError, pa.ArrowException),
        pq.ParquetFile(cached, page_checksum_verification=True) as file,
    ):
        for batch in file.iter_batches(1024):
            items.data.update(zip(batch["id"].to_pylist(), batch["row"].to_pylist(), strict=True))
        return items
    from review_app.intake.items import items_in  # The table readers are slow to import.

    items.data = {read.item.id: read.item for read in items_in(Source(paths.items))}
    if paths.cache.is_dir() and cached == _cache_file(paths):
        _remember(cached, {item_id: orjson.dumps(item.as_row()) for item_id, item in items.items()})
    return items


def _cache_file(paths: BenchmarkPaths) -> Path:
    return paths.cache / f"items-{_READING_VERSION}-{atomic.file_hash(paths.items)}.parquet"


def _remember(cached: Path, rows: Mapping[str, bytes]) -> None:
    with suppress(OSError), atomic.staged(cached.parent) as folder:
        for earlier in cached.parent.glob("items-*.parquet"):
            earlier.unlink()
        table = pa.table(
            {"id": pa.array(rows, pa.string()), "row": pa.array(rows.values(), pa.large_binary())}
        )
        pq.write_table(table, folder / cached.name, write_page_checksum=True, use_dictionary=False)
        (folder / cached.name).replace(cached)


def write_items(paths: BenchmarkPaths, changes: Mapping[str, ItemRow]) -> None:
    """Set attributes by id, and add new items at the end. Other lines stay as they are."""
    pending, content = dict(changes), b""
    if stored := stored_items(paths):
        mark = codecs.BOM_UTF8 * paths.items.read_bytes().startswith(codecs.BOM_UTF8)
        content = mark + "".join(_edited_lines(Source(paths.items), stored, pending)).encode()
    end = b"\r\n" if b"\r\n" in content else b"\n"
    rows = {item_id: orjson.dumps({"id": item_id, **row}) for item_id, row in pending.items()}
    added = b"".join(row + end for row in rows.values())
    atomic.write_file(paths.items, content + end * (content[-1:] not in b"\r\n") + added)
    if not content:  # A file that no person has touched need not be read as people write them.
        _remember(_cache_file(paths), rows)


def _edited_lines(source: Source, stored: KnownItems, pending: dict[str, ItemRow]) -> Iterable[str]:
    """Return the file's lines with the changes to them, which are taken out of `pending`."""
    from review_app.intake.items import item_headers, items_in
    from review_app.intake.tables.json_rows import json_table
    from review_app.intake.tables.roles import ITEM_NAMES, vocabulary

    if not source.is_json:
        raise source.error("items can be added to it only if it is JSONL: an object a line.")
    file = JsonFile(source)
    headers = item_headers(json_table(file, vocabulary(ITEM_NAMES)))
    # One file cannot have a role under two names, so `answer` becomes `reference` on every line.
    rewriting = not (file.by_line and "id" in headers and headers <= Item.model_fields.keys())
    lines = dict(enumerate(source.lines(), 1)) if file.by_line else {}
    if rewriting or not stored.keys().isdisjoint(pending):
        rows = dict(json_table(file, vocabulary(ITEM_NAMES)).rows)
        if len(rows) < len(stored):
            raise source.error("items can be added to it only if each is on a line of its own.")
        end = "\r\n" if "\r\n" in source.head else "\n"
        for item, _, number in items_in(source):
            if rewriting or item.id in pending:
                others = {
                    name: value for name, value in rows[number].items() if not (rewriting and name in headers)
                }
                lines[number] = (
                    as_text(
                        {
                            **(without(item.as_row(), {"columns"}) if rewriting else {}),
                            **others,
                            **pending.pop(item.id, {}),
                        }
                    )
                    + end
                )
    return lines.values()
