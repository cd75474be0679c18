"""The fields and tasks that the items have, for an owner who is about to weight them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import orjson

from review_app.board.snapshot import Snapshot
from scoring import Item
from scoring.answers.types import guessed_type
from scoring.nesting import heading_of

_REFERENCES_READ = 20


@dataclass(frozen=True)
class FoundField:
    """A field that the items have, whether or not the settings name it."""

    name: str
    """The name under which the settings would list it."""
    shape: Literal["value", "rows", "column"]
    example: str | None
    reads_as: str | None
    """The type that `auto` takes its references for, where the first few agree."""


def found_fields(snapshot: Snapshot) -> list[FoundField]:
    """Return the fields in the references' own order, with a list before its columns."""
    grid = snapshot.grid
    shapes: dict[str, Literal["value", "rows", "column"]] = {}
    references: defaultdict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for row in snapshot.fixed_rows("references.showing_every_field", each=_REFERENCES_READ):
        item = Item.model_validate(orjson.loads(row["json"]))
        lists = item.lists()
        for field, accepted in item.references(grid).items():
            heading = heading_of(field)
            if (holder := field.partition("[")[0]) in lists:
                shapes[holder] = "rows"
            shapes.setdefault(heading, "value" if heading == field else "column")
            if isinstance(accepted, tuple) and accepted and len(references[heading]) < _REFERENCES_READ:
                references[heading].append(
                    (accepted[0], grid.spec_of(field).locale or item.locale or grid.locale)
                )
    found = []
    for name, shape in shapes.items():
        types = {guessed_type(text, locale) for text, locale in references[name]}
        example = next((text for text, _ in references[name]), None)
        found.append(FoundField(name, shape, example, str(types.pop()) if len(types) == 1 else None))
    return found
