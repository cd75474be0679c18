"""This module walks nested references, and names their fields.

`vendor.vat` is a nested field. `lines[2].qty` is a cell of the reference's second row, `lines[+1].qty` one of
the reply's first extra row, and `lines.qty` their column. `lines[+]` is the reference's claim that no row
is left out.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

MOST_ROWS = 1000
MOST_LEVELS = 16
FURTHER_ROWS = "[+]"

Route = tuple[str, ...]
Row = dict[str, Any]

_ROW_NUMBER = re.compile(r"\[\+?\d*\]")


def is_rows(value: object) -> bool:
    """Return whether the value is a list of rows, perhaps empty, and not a list of accepted answers."""
    return isinstance(value, list) and (not value or isinstance(value[0], dict))


def leaves(fields: Mapping[str, Any], above: Route = ()) -> Iterator[tuple[Route, Any]]:
    """Yield each value that is not an object, after the names that lead to it."""
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from leaves(value, (*above, name))
        else:
            yield (*above, name), value


def flattened(fields: Mapping[str, Any]) -> Iterator[tuple[str, Any, Row | None]]:
    """Yield each graded field's name, its reference, and its row if it is a cell.

    An empty list yields one field with the reference None, which means "not stated".
    """
    for route, value in leaves(fields):
        name = ".".join(route)
        if not is_rows(value):
            yield name, value, None
        elif not value:
            yield name, None, None
        else:
            for number, row in enumerate(value, 1):
                yield from (
                    (f"{name}[{number}].{'.'.join(column)}", cell, row) for column, cell in leaves(row)
                )


def replaced(value: Any, changes: Mapping[str, Any], name: str | None = None) -> Any:
    """Return a copy of the reference in which the fields named in `changes` have their new values."""
    if isinstance(value, dict):
        above = "" if name is None else f"{name}."
        return {step: replaced(inner, changes, above + step) for step, inner in value.items()}
    if is_rows(value):
        return [replaced(row, changes, f"{name}[{number}]") for number, row in enumerate(value, 1)]
    return changes.get(name or "", value)


def heading_of(field: str) -> str:
    """Return a cell's column, such as `lines.qty` for `lines[2].qty`. Other names are unchanged."""
    return _ROW_NUMBER.sub("", field)


def grid_names(field: str) -> set[str]:
    """Return the names in the settings that apply to a field: its own, its column's and its parents'."""
    route = heading_of(field).split(".")
    return {field, *(".".join(route[:length]) for length in range(1, len(route) + 1))}


def require_gradable(fields: Mapping[str, Any]) -> None:
    """Raise ValueError if the fields of a nested reference cannot be told apart or matched."""
    _require_fields(fields, (), in_row=False)
    names: set[str] = set()
    for name, _, _ in flattened(fields):
        if name in names:
            raise ValueError(f"the reference gives the field {name!r} twice")
        names.add(name)


def _require_fields(fields: Mapping[str, Any], above: Route, in_row: bool) -> None:
    if not fields or not all(fields):
        raise ValueError(f"{'.'.join(above) or 'the reference'!r} has no field, or one with no name")
    if len(above) >= MOST_LEVELS:
        raise ValueError(f"the reference is nested more than {MOST_LEVELS} levels deep")
    for step, value in fields.items():
        route = (*above, step)
        if isinstance(value, dict):
            _require_fields(value, route, in_row)
        elif is_rows(value):
            name = ".".join(route)
            if in_row:
                raise ValueError(f"{name!r} is a list of rows within a row: give it as a list of its own")
            if len(value) > MOST_ROWS:
                raise ValueError(f"{name!r} has {len(value):,} rows, and the limit is {MOST_ROWS:,}")
            for row in value:
                _require_fields(row, route, in_row=True)
