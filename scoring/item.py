"""This module defines an item: a question or document, with its reference."""

import json
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from typing_extensions import TypeAliasType, TypedDict

from scoring import nesting
from scoring.grid import CriterionId, CriterionSpec, Grid, LocaleName

PLAIN_FIELD = "answer"
NOT_STATED = "(not stated)"
"""Among accepted answers it stands for null, and says that the value may also be left out."""


class _Missing(Enum):
    NO_REFERENCE = "no key"


NO_REFERENCE = _Missing.NO_REFERENCE

FieldReference = str | Sequence[str | None] | None
# It has the nesting of the reply: an object holds fields, and a list of objects holds rows.
Reference = TypeAliasType(
    "Reference", "str | list[str | None] | dict[str, Reference] | list[dict[str, Reference]] | None"
)
# The accepted answers; None where the model should abstain; NO_REFERENCE where nobody has said.
ParsedReference = tuple[str, ...] | None | Literal[_Missing.NO_REFERENCE]


class ToolCall(TypedDict):
    """A model asked for a tool with these arguments."""

    name: str
    arguments: str
    id: NotRequired[str]


class Turn(TypedDict):
    """A turn is one message of a conversation."""

    role: str
    content: str
    tool_calls: NotRequired[list[ToolCall]]
    tool_call_id: NotRequired[str]


class _OwnCriterion(CriterionSpec):
    id: CriterionId


class Item(BaseModel):
    """An item is one line of `items.jsonl`. A `reference` of None (abstain) differs from one left unset."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1)
    question: str | None = None
    context: str | None = None
    document: str | None = None
    task: str | None = None
    locale: LocaleName | None = None
    reference: Reference = None
    criteria: list[dict[str, Any]] | None = None
    """Each has an `id` and a `text`, and may have `weight` and `critical`. See `criteria_in`."""
    messages: list[Turn] | None = None
    """The conversation up to the user's last turn, which is the question."""
    columns: dict[str, str] | None = None
    """The owner's further columns, by which the results can be sliced."""

    @field_validator("criteria", mode="before")
    @classmethod
    def _with_ids(cls, given: Any) -> Any:
        if not isinstance(given, list):
            return given
        criteria: dict[str, dict[str, Any]] = {}
        for number, each in enumerate(given, 1):
            parts = {"id": f"c{number}"} | (each if isinstance(each, dict) else {"text": each})
            criterion = _OwnCriterion.model_validate(parts)
            if criterion.id in criteria:
                raise ValueError(f"two criteria have the id {criterion.id!r}")
            criteria[criterion.id] = {"id": criterion.id} | criterion.model_dump(exclude_defaults=True)
        return list(criteria.values()) or None

    @model_validator(mode="after")
    def _has_distinct_fields(self) -> Self:
        for criterion in self.criteria or ():
            if criterion["id"] in self.references(Grid()):
                raise ValueError(f"{criterion['id']!r} names both a criterion and a field of the reference")
        return self

    @field_validator("reference")
    @classmethod
    def _is_gradable(cls, reference: Reference) -> Reference:
        fields = {} if isinstance(reference, str) else _by_field(reference)
        if any(isinstance(value, dict) or nesting.is_rows(value) for value in fields.values()):
            nesting.require_gradable(fields)
        return reference

    @property
    def has_reference(self) -> bool:
        """Return whether a reference was given, even if it is null."""
        return "reference" in self.model_fields_set

    def references(self, grid: Grid) -> dict[str, ParsedReference]:
        """Return the reference of each graded field that is not a criterion, by the field's name."""
        if not self.has_reference:
            plain = [] if self.criteria or grid.criteria else [PLAIN_FIELD]
            return dict.fromkeys(grid.fields or plain, NO_REFERENCE)
        if isinstance(self.reference, str):
            return {PLAIN_FIELD: (self.reference,)}
        return {
            field: parsed_reference(value) for field, value, _ in nesting.flattened(self.reference_by_field)
        }

    def criteria_in(self, grid: Grid) -> dict[str, CriterionSpec]:
        """Return its own criteria by id, and then those of the settings whose ids it does not have."""
        own = {each["id"]: _OwnCriterion.model_construct(**each) for each in self.criteria or ()}
        return {**own, **grid.criteria, **own}

    def with_criteria_reworded(self, texts: Mapping[str, str], grid: Grid) -> "Item":
        """Return the item with new texts for the criteria that have these ids."""
        criteria = [
            {"id": name} | spec.model_dump(exclude_defaults=True) | {"text": texts.get(name, spec.text)}
            for name, spec in self.criteria_in(grid).items()
        ]
        return self.model_copy(update={"criteria": criteria})

    @property
    def reference_by_field(self) -> dict[str, Any]:
        """Return the reference as an object. A plain reference is under the name `answer`."""
        return _by_field(self.reference)

    def lists(self) -> dict[str, list[nesting.Row]]:
        """Return the reference's lists of rows, by name."""
        return {
            ".".join(route): value
            for route, value in nesting.leaves(self.reference_by_field)
            if nesting.is_rows(value)
        }

    def row_basis(self) -> dict[str, ParsedReference]:
        """Return what verdicts on lists rest on: a cell's whole row, or for extra rows the whole list.

        Ledgers hold hashes of these texts, so their form must not change.
        """
        if isinstance(self.reference, str):
            return {}
        cells = nesting.flattened(self.reference_by_field)
        seen = {field: row for field, _, row in cells if row} | {
            name + nesting.FURTHER_ROWS: rows for name, rows in self.lists().items()
        }
        return {field: (json.dumps(rows, sort_keys=True),) for field, rows in seen.items()}

    def with_references(self, changes: Mapping[str, FieldReference]) -> "Item":
        """Return the item with the references of these fields changed, however deeply they nest."""
        fields = nesting.replaced(self.reference_by_field, changes)
        reference = fields if isinstance(self.reference, dict) else fields[PLAIN_FIELD]
        return self.model_copy(update={"reference": reference})

    def as_row(self) -> dict[str, Any]:
        """Return the item as `items.jsonl` holds it."""
        row = {name: value for name, value in self.__dict__.items() if value is not None}
        if self.has_reference:
            row["reference"] = self.reference
        return row


def _by_field(reference: Reference) -> dict[str, Any]:
    return reference if isinstance(reference, dict) else {PLAIN_FIELD: reference}


def parsed_reference(reference: FieldReference) -> ParsedReference:
    """Return a field's accepted answers, or None where the model should abstain."""
    if reference is None:
        return None
    accepted = [reference] if isinstance(reference, str) else reference
    return tuple(NOT_STATED if each is None else each for each in accepted)
