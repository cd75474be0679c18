"""Noticing that one model name in a table stands for several systems, such as one model under two prompts."""

import re
from collections import defaultdict
from collections.abc import Iterable

from review_app.intake.tables.cells import folded
from review_app.intake.tables.table import header_key
from review_app.rows import Row

_MOST_SYSTEMS = 12
_OF_A_REPEAT = re.compile(
    r"seed|sample|run|trial|attempt|repeat|epoch|iter|index|time$|date$|stamp|tokens|^id$"
)


class SystemColumns:
    """A watch on the unused columns, for one that differs whenever a model answers an item again."""

    def __init__(self, unused: Iterable[str]) -> None:
        self._values = {
            header: set[str]() for header in unused if not _OF_A_REPEAT.search(header_key(header))
        }
        self._first: dict[tuple[str, str], dict[str, str]] = {}
        self._differing: defaultdict[tuple[str, str], set[str]] = defaultdict(set)

    def note(self, row: Row, item: str, model: str) -> None:
        """Take account of one row, in which `model` answers `item`."""
        if not self._values:
            return
        own = {header: folded(row.get(header)) for header in self._values}
        for header, value in own.items():
            self._values[header].add(value)
            if len(self._values[header]) > _MOST_SYSTEMS:
                del self._values[header]
        if (first := self._first.setdefault((item, model), own)) is not own:
            self._differing[item, model].update(header for header in own if own[header] != first[header])

    def found(self) -> str | None:
        """Return such a column. One that differs on a single item is too little to go by."""
        repeated = self._differing.values()
        for header, values in self._values.items():
            if len(repeated) >= max(2, len(values) - 1) and all(header in some for some in repeated):
                return header
        return None
