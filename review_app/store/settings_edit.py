"""Changes some settings in the text of a `benchmark.toml`, and leaves its comments where they were."""

import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import tomlkit
from tomlkit.items import Item, Key, Table

from review_app.rows import without


def edited(text: str, changes: Mapping[str, Any]) -> str:
    """Return the text with these changes. Raise `ValueError` if its layout does not allow them."""
    document = tomlkit.parse(text)
    # tomlkit would put these between the first section and the comment above it.
    on_top = {
        name: _written(value)
        for name, value in changes.items()
        if name not in document and not isinstance(value, Mapping | None)
    }
    _apply(document, without(changes, on_top))
    new_text = tomlkit.dumps(on_top) + tomlkit.dumps(document)
    # Among dotted keys, tomlkit can write a section that takes in the lines below it.
    with suppress(tomllib.TOMLDecodeError):
        if _valued(tomllib.loads(new_text)) == _valued(tomlkit.item(on_top).unwrap() | document.unwrap()):
            return new_text
    raise ValueError("it is laid out in a way that this change would disturb. Edit it as text")


def _valued(section: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values without the empty sections, which need not be written."""
    values = {
        name: _valued(value) if isinstance(value, Mapping) else value for name, value in section.items()
    }
    return {name: value for name, value in values.items() if value != {}}


def _apply(section: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        if value is None:
            section.pop(name, None)
        elif name not in section:
            # What ends a section is the next one's heading comment.
            ending = _taken_from_end(section)
            section[name] = _written(value)
            _last_lines(section).extend(ending)
        elif isinstance(value, Mapping) and isinstance(section[name], MutableMapping):
            _apply(section[name], value)
        else:
            section[name] = _written(value)


def _written(value: object) -> Any:
    if isinstance(value, Mapping):
        return {name: _written(inner) for name, inner in value.items() if inner is not None}
    if isinstance(value, str):
        return tomlkit.string(value, multiline="\n" in value.strip() == value and "\r" not in value)
    return tomlkit.value(f"{value:f}") if isinstance(value, Decimal) else value


def _last_lines(section: object) -> list[tuple[Key | None, Item]]:
    if not isinstance(section, Table):
        return []
    lines = section.value.body
    return _last_lines(lines[-1][1]) if lines and isinstance(lines[-1][1], Table) else lines


def _taken_from_end(section: object) -> list[tuple[Key | None, Item]]:
    lines = _last_lines(section)
    end = max((place + 1 for place, (key, _) in enumerate(lines) if key), default=0)
    ending, lines[end:] = lines[end:], []
    return ending
