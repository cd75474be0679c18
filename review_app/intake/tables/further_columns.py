"""The columns that have no role are kept with the items, so that the results can be sliced by them."""

from collections.abc import Iterable

from review_app.intake.files.json_text import as_text
from review_app.names import name_key
from review_app.rows import Row

_LONGEST_KEPT = 100
_MOST_VALUES = 100


def short_cells(cells: Row) -> dict[str, str]:
    """Return those of the `cells` that are short enough to keep, as text."""
    texts = (
        (name, as_text(cell).strip()) for name, cell in cells.items() if not isinstance(cell, dict | list)
    )
    return {name: text for name, text in texts if 0 < len(text) <= _LONGEST_KEPT}


class FurtherColumns:
    """Finds the unused columns of a table of answers that describe the item, and not the call.

    Such a column has few different values, and the same one in all the rows of an item.
    """

    def __init__(self, unused: Iterable[str]) -> None:
        self.values = {header: set[str]() for header in unused}
        """The values of each column that still looks like the item's."""
        self._first: dict[str, dict[str, str]] = {}

    def note(self, row: Row, item: str) -> None:
        """Take account of one row."""
        own = short_cells({header: row.get(header) for header in self.values}) if self.values else {}
        for header, text in own.items():
            self.values[header].add(text)
            first = self._first.setdefault(item, {}).setdefault(header, text)
            is_the_items = first == text or name_key(first) == name_key(text)
            if not is_the_items or len(self.values[header]) > _MOST_VALUES:
                del self.values[header]

    def of(self, item: str) -> dict[str, str]:
        """Return the item's values in the columns that were found."""
        return {header: text for header, text in self._first.get(item, {}).items() if header in self.values}
