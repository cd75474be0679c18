"""The type that a field's references show when they are taken together.

Such a type only decides answers that `auto` would send to review.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from pydantic import BaseModel

from scoring.grid import FieldSpec, FieldType, Grid
from scoring.nesting import heading_of

_MOST_LABELS = 200
_FEWEST_REFERENCES = 10
_LEAST_USES = 4
"""On average, each label of a closed set is the reference of at least this many items."""
_MOST_RARE = 0.05
"""The share of references that occur once. It estimates how likely the next item is to bring a new one."""
# A longer number with a leading zero is a postcode or an account.
_WHOLE = re.compile(r"-?[1-9]\d*|\d{1,4}", re.ASCII)
_LABEL = re.compile(r"(?!(?i:yes|no|true|false)\Z)[^\W\d][^\n]{1,79}")


class InferredType(BaseModel):
    """A field's type and labels, where the settings leave them open and the references show them."""

    type: FieldType
    labels: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"a closed set of {len(self.labels)} labels" if self.labels else "whole numbers"


class InferredGrid(Grid):
    """The settings by which answers are sorted: the owner's, with the inferred types."""

    inferred: dict[str, InferredType]

    def spec_of(self, field: str) -> FieldSpec:
        spec, inferred = super().spec_of(field), self.inferred.get(heading_of(field))
        return _with_type(spec, inferred.type, inferred.labels) if inferred else spec


@lru_cache(maxsize=1024)
def _with_type(spec: FieldSpec, kind: FieldType, labels: tuple[str, ...]) -> FieldSpec:
    return spec.model_copy(update={"type": kind, "labels": labels})


def inferred_type(spec: FieldSpec, references: Mapping[str, int]) -> InferredType | None:
    """Return what a field's references show of its type, or None if they add nothing to its settings.

    Args:
        spec: What the owner has set for the field.
        references: How many items have each reference.
    """
    total, rare = sum(references.values()), sum(count == 1 for count in references.values())
    is_closed = 1 < len(references) <= min(_MOST_LABELS, total / _LEAST_USES) and rare <= _MOST_RARE * total
    is_open = spec.type is FieldType.AUTO and total >= _FEWEST_REFERENCES
    if is_open and all(map(_WHOLE.fullmatch, references)) and not (spec.tolerance or spec.relative_tolerance):
        return InferredType(type=FieldType.INTEGER)
    if not spec.labels and (
        spec.type is FieldType.LABEL or (is_open and is_closed and _are_labels(references))
    ):
        return InferredType(type=FieldType.LABEL, labels=tuple(sorted(references)))
    return None


def _are_labels(references: Mapping[str, int]) -> bool:
    """Yes and no, single letters, codes and dates have types of their own. "Maybe" makes labels of them."""
    return any(map(_LABEL.fullmatch, references)) and all(
        each[0].isalpha() and not re.search(r"\d{3}", each) for each in references
    )
