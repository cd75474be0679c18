"""A row is a dictionary by column name. These are the few things that every package does with rows."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, TypeVar

Row = dict[str, Any]
"""A row of a table, of a query's result or of a JSONL file."""
Value = TypeVar("Value")


def grouped(values: Iterable[Value], key: Callable[[Value], Any]) -> dict[Any, list[Value]]:
    """Return the values under their keys, in order. A key that no value has gives an empty list."""
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return groups


def without(row: Mapping[str, Any], names: Container[str]) -> Row:
    """Return a copy of the row that lacks these names."""
    return {name: value for name, value in row.items() if name not in names}


def without_nulls(row: Mapping[str, Any]) -> Row:
    """Return a copy of the row that lacks the names whose value is None."""
    return {name: value for name, value in row.items() if value is not None}
