"""An item: a question or document, with its answer key."""

from enum import Enum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from scoring.grid import Grid, LocaleName

PLAIN_FIELD = "answer"


class _Missing(Enum):
    NO_KEY = "no key"


NO_KEY = _Missing.NO_KEY

FieldReference = str | list[str] | None
# The accepted answers; None where the model should abstain; NO_KEY where nobody has said.
Key = tuple[str, ...] | None | Literal[_Missing.NO_KEY]


class Item(BaseModel):
    """One line of `items.jsonl`. A `reference` of None (abstain) differs from one left unset."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1)
    question: str | None = None
    context: str | None = None
    document: str | None = None
    task: str | None = None
    locale: LocaleName | None = None
    reference: FieldReference | dict[str, FieldReference] = None

    @property
    def has_reference(self) -> bool:
        return "reference" in self.model_fields_set

    def keys(self, grid: Grid) -> dict[str, Key]:
        """The graded fields of this item, each with its key."""
        if not self.has_reference:
            return dict.fromkeys(grid.fields or [PLAIN_FIELD], NO_KEY)
        if isinstance(self.reference, dict):
            return {field: _as_key(value) for field, value in self.reference.items()}
        return {PLAIN_FIELD: _as_key(self.reference)}

    def as_row(self) -> dict[str, Any]:
        """The item as `items.jsonl` holds it."""
        row = {name: value for name, value in self.__dict__.items() if value is not None}
        if self.has_reference:
            row["reference"] = self.reference
        return row


def _as_key(reference: FieldReference) -> Key:
    if reference is None:
        return None
    return (reference,) if isinstance(reference, str) else tuple(reference)
