"""An item: a question or document, with its reference."""

import json
from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from typing_extensions import TypeAliasType

from scoring import nesting
from scoring.grid import Grid, LocaleName

PLAIN_FIELD = "answer"


class _Missing(Enum):
    NO_REFERENCE = "no key"


NO_REFERENCE = _Missing.NO_REFERENCE

FieldReference = str | list[str] | None
# It has the nesting of the reply: an object holds fields, and a list of objects holds rows.
Reference = TypeAliasType(
    "Reference", "str | list[str] | dict[str, Reference] | list[dict[str, Reference]] | None"
)
# The accepted answers; None where the model should abstain; NO_REFERENCE where nobody has said.
ParsedReference = tuple[str, ...] | None | Literal[_Missing.NO_REFERENCE]


class Item(BaseModel):
    """One line of `items.jsonl`. A `reference` of None (abstain) differs from one left unset."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1)
    question: str | None = None
    context: str | None = None
    document: str | None = None
    task: str | None = None
    locale: LocaleName | None = None
    reference: Reference = None

    @field_validator("reference")
    @classmethod
    def _is_gradable(cls, reference: Reference) -> Reference:
        if _nests(fields := _by_field(reference)):
            nesting.require_gradable(fields)
        return reference

    @property
    def has_reference(self) -> bool:
        return "reference" in self.model_fields_set

    def references(self, grid: Grid) -> dict[str, ParsedReference]:
        """The graded fields of this item, each with its key."""
        if not self.has_reference:
            return dict.fromkeys(grid.fields or [PLAIN_FIELD], NO_REFERENCE)
        if not _nests(fields := self.reference_by_field):
            return {field: parsed_reference(value) for field, value in fields.items()}
        return {field: parsed_reference(value) for field, value, _ in nesting.flattened(fields)}

    @property
    def reference_by_field(self) -> dict[str, Any]:
        return _by_field(self.reference)

    def lists(self) -> dict[str, list[nesting.Row]]:
        """The reference's lists of rows, by name."""
        if not _nests(fields := self.reference_by_field):
            return {}
        return {".".join(route): value for route, value in nesting.leaves(fields) if nesting.is_rows(value)}

    def row_grounds(self) -> dict[str, ParsedReference]:
        """A cell stands on its whole row, and an extra row on the list. Ledgers hold hashes of these."""
        if not (lists := self.lists()):
            return {}
        cells = nesting.flattened(self.reference_by_field)
        seen = {field: row for field, _, row in cells if row} | {
            name + nesting.FURTHER_ROWS: rows for name, rows in lists.items()
        }
        return {field: (json.dumps(rows, sort_keys=True),) for field, rows in seen.items()}

    def with_references(self, changes: Mapping[str, FieldReference]) -> "Item":
        """The item with the references of these fields changed, wherever they nest."""
        fields = nesting.replaced(self.reference_by_field, changes)
        reference = fields if isinstance(self.reference, dict) else fields[PLAIN_FIELD]
        return self.model_copy(update={"reference": reference})

    def as_row(self) -> dict[str, Any]:
        """The item as `items.jsonl` holds it."""
        row = {name: value for name, value in self.__dict__.items() if value is not None}
        if self.has_reference:
            row["reference"] = self.reference
        return row


def _by_field(reference: Reference) -> dict[str, Any]:
    return reference if isinstance(reference, dict) else {PLAIN_FIELD: reference}


def _nests(fields: Mapping[str, Any]) -> bool:
    others = (value for value in fields.values() if not isinstance(value, str))
    return any(isinstance(value, dict) or nesting.is_rows(value) for value in others)


def parsed_reference(reference: FieldReference) -> ParsedReference:
    if reference is None:
        return None
    return (reference,) if isinstance(reference, str) else tuple(reference)
