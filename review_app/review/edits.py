"""Finding changes to the items and the settings that the ledger does not know, so that each gets an event."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from review_app.intake.item_file import stored_items
from review_app.intake.store import atomic
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import USED, Run
from review_app.ledger.events import Draft, derived_id
from review_app.ledger.history import History
from review_app.ledger.identity import fingerprint
from review_app.ledger.payloads import ItemEdited, SettingsChanged
from scoring import Grid
from scoring.nesting import leaves

_PRIVATE = ("guidelines", "prompt")
_FILLED_IN_FREELY = ("question", "context", "document")
"""A later file may describe an item more fully, which changes no score."""


def setting_values(grid: Grid) -> dict[str, str]:
    """Return each setting that is not at its default, in a form that a publication may show."""
    given = grid.model_dump(mode="json", exclude_defaults=True)
    given.get("review", {}).pop("seed", None)  # It has an event of its own.
    values = {f"fields.{name}": "listed" for name in grid.fields}
    for route, value in leaves(given):
        if value != {}:
            text = orjson.dumps(value).decode()
            values[".".join(route)] = _digest(text) if route[0] in _PRIVATE else text
    return values


def settings_edit(
    paths: BenchmarkPaths, grid: Grid, history: History, author: str
) -> Draft[SettingsChanged] | None:
    """Return the event for settings that are not those last recorded."""
    was, now = history.settings, setting_values(grid)
    if was == now:
        return None
    names = [] if was is None else [name for name in was | now if was.get(name) != now.get(name)]
    lines = [f"{name}: {(was or {}).get(name, 'default')} → {now.get(name, 'default')}" for name in names]
    changed = SettingsChanged(
        settings=names,
        grid_hash=atomic.file_hash(paths.grid) if paths.grid.is_file() else "",
        note="\n".join(["The file was edited or replaced.", *lines]) if names else "Recorded as they stand.",
        values=now,
    )
    return Draft(author, changed, derived_id(changed.kind, history.head.hash, now))


def item_edits(
    paths: BenchmarkPaths, runs: list[Run], history: History, author: str
) -> list[Draft[ItemEdited]]:
    """Return an event for each item that is not as its first run or its last event has it."""
    if not paths.items.is_file():
        return []
    edits, items_hash = history.item_edits, atomic.file_hash(paths.items)
    compared = paths.cache / "items-compared"
    state = fingerprint(items_hash, [run.name for run in runs], sum(map(len, edits.values()))).encode()
    with suppress(OSError):
        if compared.read_bytes() == state:
            return []
    items, drafts = stored_items(paths), []
    for item_id, first in _as_first_stored(runs):
        was = edits[item_id][-1].now if item_id in edits else _recorded(first)
        now = _recorded(items.row(item_id)) if item_id in items else None
        if _differs(was, now):
            event_id = derived_id(ItemEdited.kind, item_id, len(edits.get(item_id, ())))
            drafts.append(Draft(author, ItemEdited(item=item_id, was=was, now=now), event_id))
    if not drafts and paths.cache.is_dir():
        with suppress(OSError):
            compared.write_bytes(state)
    return drafts


def _as_first_stored(runs: list[Run]) -> Iterator[tuple[str, dict[str, Any]]]:
    seen = set()
    for run in runs:
        # `verify` names a run whose files are damaged.
        with suppress(OSError, ValueError, LookupError, TypeError), (run.folder / USED).open("rb") as file:
            for row in map(orjson.loads, file):
                if row["id"] not in seen:
                    seen.add(row["id"])
                    yield row["id"], row


def _recorded(row: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _digest(value) if name == "context" else value for name, value in row.items() if name != "id"
    }


def _differs(was: dict[str, Any] | None, now: dict[str, Any] | None) -> bool:
    if was is None or now is None:
        return was is not now
    return was != {name: value for name, value in now.items() if name in was or name not in _FILLED_IN_FREELY}


def _digest(text: str) -> str:
    return f"(text {hashlib.sha256(text.encode()).hexdigest()[:12]})"
