"""The shape of the JSON object that a prompt asks for.

It is pooled over the whole benchmark, so that it tells nothing of one item's values, nulls or number of rows.
"""

from dataclasses import dataclass, field

from scoring import FieldType, Grid
from scoring.nesting import is_rows

_HINTS = {
    FieldType.NUMBER: "<number>",
    FieldType.INTEGER: "<whole number>",
    FieldType.AMOUNT: "<amount>",
    FieldType.DATE: "<date, as YYYY-MM-DD>",
    FieldType.IDENTIFIER: "<identifier, exactly as written>",
    FieldType.CHOICE: "<the option>",
    FieldType.BOOLEAN: "<yes or no>",
}


def placeholder(grid: Grid, name: str) -> str:
    """Return what stands for a field's value. Only a declared type is used: an inferred one is a hint."""
    if labels := grid.spec_of(name).labels:
        return f"<one of: {', '.join(labels)}>"
    return _HINTS.get(grid.spec_of(name).type, "<answer>" if name == "answer" else "<value>")


@dataclass
class Shape:
    """A single value if it has no `members`, and else an object or, with `rows`, a list of objects."""

    members: dict[str, "Shape"] = field(default_factory=dict)
    rows: bool = False

    def add_reference(self, reference: object) -> None:
        """Widen the shape so that it has every member of this reference."""
        if isinstance(reference, dict):
            for name, value in reference.items():
                self.members.setdefault(name, Shape()).add_reference(value)
        elif isinstance(reference, list) and is_rows(reference):
            self.rows = True
            for row in reference:
                self.add_reference(row)

    def add_declared_fields(self, grid: Grid) -> None:
        """Add the fields that only the settings name.

        Call it after `add_reference`, since references show whether a name with a dot is nested.
        """
        for name in (name for name in grid.fields if name not in self.members):
            shape, path = self, name.split(".")
            for depth, step in enumerate(path):
                # A name with a section of its own and columns under it is a list of rows.
                shape.rows |= not shape.members and ".".join(path[:depth]) in grid.fields
                shape = shape.members.setdefault(step, Shape())

    def example(self, grid: Grid, path: str) -> object:
        """Return the shape as JSON data with placeholders. `path` is its own dotted name."""
        if not self.members:
            return placeholder(grid, path)
        one = {name: member.example(grid, f"{path}.{name}") for name, member in self.members.items()}
        return [one] if self.rows else one

    @property
    def has_rows(self) -> bool:
        """Whether there is a list of rows at any depth."""
        return self.rows or any(member.has_rows for member in self.members.values())
