"""Checks, describes, writes and records an owner's change to the settings."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from review_app.board.edits import setting_values
from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput, Refused
from review_app.ledger.events import SYSTEM_AUTHOR
from review_app.ledger.payloads import SettingsChanged
from review_app.limits import MAX_GRID_BYTES, in_words
from review_app.names import text_hash
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths
from review_app.store.settings import Changes, changed_text, grid_text, parse_grid
from scoring import FieldSpec, Grid, TaskSpec
from scoring.nesting import leaves

_LONGEST_QUOTED = 4_000


class ChangedMeanwhile(Refused):
    """The file is no longer the one that the change was made to."""


class Difference(NamedTuple):
    """One setting that a change alters, with its old and new value in words."""

    setting: str
    was: str
    now: str


@dataclass(frozen=True)
class Proposal:
    """The settings as a change would leave them."""

    text: str
    grid: Grid
    differences: list[Difference]


def settings_text(paths: BenchmarkPaths) -> str:
    """Return the text of the settings file, or nothing if there is none."""
    return grid_text(paths.grid) if paths.grid.is_file() else ""


def proposal(paths: BenchmarkPaths, text: str, changes: Changes | str) -> Proposal:
    """Return what `changes` would make of the settings in `text`. A string replaces the whole text."""
    name = paths.grid.name
    new_text = (
        changes.replace("\r\n", "\n") if isinstance(changes, str) else changed_text(text, changes, name)
    )
    if len(new_text.encode()) > MAX_GRID_BYTES:
        raise BadInput.at(name, None, f"it may have up to {in_words(MAX_GRID_BYTES)}")
    grid = parse_grid(new_text, name)
    try:
        before = dict(_flat(parse_grid(text, name)))
    except BadInput:
        return Proposal(new_text, grid, [Difference(name, "unreadable", "mended")])
    after = dict(_flat(grid))
    sides = {
        route: [side.get(route, default_of(route)) for side in (before, after)] for route in before | after
    }
    changed = [route for route, (was, now) in sides.items() if was != now]
    told_of = {route[:2] for route in changed if route[2:]}
    differences = [
        Difference(".".join(route), *map(_in_words, sides[route]))
        for route in changed
        if route not in told_of
    ]
    return Proposal(new_text, grid, differences)


def change(live: LiveBenchmark, changes: Changes | str, over: str | None, author: str, reason: str) -> None:
    """Write changed settings, and record the change. Refuse it if the file's text is no longer `over`."""
    paths = live.paths
    live.notice_changes()
    with paths.lock("add"):
        text = settings_text(paths)
        if over not in (None, text):
            raise ChangedMeanwhile("The settings were changed meanwhile, so nothing was saved.")
        new = proposal(paths, text, changes)
        if new.text == text:
            return
        lines = [f"{each.setting}: {each.was} → {each.now}" for each in new.differences]
        changed = SettingsChanged(
            settings=[each.setting for each in new.differences],
            grid_hash=text_hash(new.text),
            note="\n".join(filter(None, [reason.strip(), *lines])) or None,
            values=setting_values(new.grid),
        )
        with suppress(BadInput):  # The change may be what mends a broken file.
            live.record_changes(SYSTEM_AUTHOR)
        atomic.write_file(paths.grid, new.text.encode())
        try:
            live.record(author, [changed])
        except BaseException:
            atomic.write_file(paths.grid, text.encode())
            raise


def _flat(grid: Grid) -> Iterator[tuple[tuple[str, ...], Any]]:
    yield from leaves(grid.model_dump())
    # Where items have no references, a section with nothing in it still makes a field.
    yield from ((("fields", name), "listed") for name in grid.fields)


def default_of(route: tuple[str, ...]) -> object:
    """Return the default of a field's or task's setting, such as `("fields", "total", "weight")`."""
    section = {"fields": FieldSpec, "tasks": TaskSpec}.get(route[0])
    return getattr(section(), route[2]) if section and route[2:] else None


def _in_words(value: object) -> str:
    if value is None or value in ("", ()):
        return "not set"
    text = str(value) if not isinstance(value, bool | tuple) else orjson.dumps(value).decode()
    return text[:_LONGEST_QUOTED]
