"""Finds the runs, settings and edits that the ledger does not know, so that each gets an event."""

from collections.abc import Iterator
from contextlib import suppress

import orjson

from review_app.errors import BadInput
from review_app.intake.files.json_text import as_text
from review_app.ledger.access import Access
from review_app.ledger.database import file_stamp
from review_app.ledger.events import SYSTEM_AUTHOR, Draft, derived_id
from review_app.ledger.history import History
from review_app.ledger.identity import fingerprint
from review_app.ledger.payloads import Invited, ItemEdited, Payload, RunAdded, SeedSet, SettingsChanged
from review_app.names import text_hash
from review_app.rows import Row
from review_app.store import atomic
from review_app.store.items import stored_items
from review_app.store.layout import BenchmarkPaths
from review_app.store.runs import USED, Run, stored_runs
from review_app.store.settings import stored_grid
from scoring import Grid
from scoring.nesting import leaves

_PRIVATE = ("guidelines", "prompt", "judge")
_PRIVATE_WITHIN = ("text", "sorter")
"""These are a criterion's text, and an adviser's name, which may be a local path."""
_FILLED_IN_FREELY = ("question", "context", "document", "messages")
"""A later file may describe an item more fully, which changes no score."""


def unrecorded_changes(
    paths: BenchmarkPaths, history: History, author: str, *, writing: bool
) -> list[Draft[Payload]]:
    """Return the events that bring the ledger up to the benchmark's files.

    Unless `writing` other events too, an empty ledger stays empty, so that `restore` can still fill it. A
    ledger of an earlier release likewise stays without its settings, so that reading leaves its head alone.
    """
    is_new, grid, runs = not history.head.seq, stored_grid(paths), stored_runs(paths, advice=True)
    if is_new and not writing:
        return []
    events: list[tuple[Payload, object]] = []
    if history.seeds[-1:] != [grid.review.seed]:
        events.append(
            (
                SeedSet(seed=grid.review.seed, values=setting_values(grid) if is_new else None),
                len(history.seeds),
            )
        )
    if not is_new and history.settings != setting_values(grid) and (writing or history.settings is not None):
        events.append((_settings_edit(paths, history.settings, setting_values(grid)), history.head.hash))
    events += (
        (
            RunAdded(
                run=run.name, run_hash=run.hash, models=run.models, calls=run.calls, adviser=run.adviser
            ),
            run.name,
        )
        for run in runs
        if run.name not in history.runs_added
    )
    events += _item_edits(paths, [run for run in runs if not run.adviser], history)
    # Each id follows from the change, so that two processes which notice it at once store it once.
    drafts = [Draft(author, payload, derived_id(payload.kind, identity)) for payload, identity in events]
    people = (
        [person for person in Access(history.chain.database).people() if not person.revoked] if is_new else []
    )
    for place, person in enumerate(people):
        # Not from the name, which a publication may withhold and which could be guessed from its hash.
        drafts.append(
            Draft(
                SYSTEM_AUTHOR,
                Invited(subject=person.name, role=str(person.role)),
                derived_id(Invited.kind, place),
            )
        )
    return drafts


def setting_values(grid: Grid) -> dict[str, str]:
    """Return each setting that is not at its default, in a form that a publication may show."""
    given = grid.model_dump(mode="json", exclude_defaults=True)
    given.get("review", {}).pop("seed", None)  # It has an event of its own.
    values = {f"fields.{name}": "listed" for name in grid.fields}
    for route, value in leaves(given):
        if value != {}:
            text = orjson.dumps(value).decode()
            is_private = route[0] in _PRIVATE or route[-1] in _PRIVATE_WITHIN
            values[".".join(route)] = _digest(text) if is_private else text
    return values


def _settings_edit(paths: BenchmarkPaths, was: dict[str, str] | None, now: dict[str, str]) -> SettingsChanged:
    was = now if was is None else was
    names = [name for name in was | now if was.get(name) != now.get(name)]
    lines = [f"{name}: {was.get(name, 'default')} → {now.get(name, 'default')}" for name in names]
    return SettingsChanged(
        settings=names,
        grid_hash=atomic.hash_if_present(paths.grid) or "",
        note="\n".join(["The file was edited or replaced.", *lines]) if names else "Recorded as they stand.",
        values=now,
    )


def _item_edits(
    paths: BenchmarkPaths, runs: list[Run], history: History
) -> Iterator[tuple[ItemEdited, object]]:
    """Yield each item that is not as its first run or its last event has it, with the edit's identity."""
    edits, compared = history.item_edits, paths.cache / "items-compared"
    state = fingerprint(file_stamp(paths.items), [run.name for run in runs], sum(map(len, edits.values())))
    if not paths.items.is_file() or (compared.is_file() and compared.read_bytes() == state.encode()):
        return
    items = stored_items(paths)
    for item_id, first in _as_first_stored(runs):
        was = edits[item_id][-1].now if item_id in edits else _recorded(first)
        if _differs(was, now := _recorded(items.row(item_id)) if item_id in items else None):
            state = ""
            yield ItemEdited(item=item_id, was=was, now=now), (item_id, len(edits.get(item_id, ())))
    with suppress(OSError):
        compared.write_text(state)


def _as_first_stored(runs: list[Run]) -> Iterator[tuple[str, Row]]:
    seen = set()
    for run in runs:
        # `verify` names a run whose files are damaged.
        with suppress(BadInput, LookupError, TypeError):
            for row in run.rows(USED):
                if row["id"] not in seen:
                    seen.add(row["id"])
                    yield row["id"], row


def _recorded(row: Row) -> Row:
    return {
        name: _digest(as_text(value)) if name in ("context", "messages") else value
        for name, value in row.items()
        if name not in ("id", "columns")
    }


def _differs(was: Row | None, now: Row | None) -> bool:
    if was is None or now is None:
        return was is not now
    return was != {name: value for name, value in now.items() if name in was or name not in _FILLED_IN_FREELY}


def _digest(text: str) -> str:
    return f"(text {text_hash(text)[:12]})"
