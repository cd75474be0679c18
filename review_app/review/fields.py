"""The fields and tasks that the items have, for an owner who is about to weight them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import orjson

from review_app.board.snapshot import Snapshot
from scoring import Grid, Item
from scoring.answers.field import FieldScorer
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
    labels: tuple[str, ...] = ()
    """The closed set that its references form, if the settings give none."""


def found_fields(snapshot: Snapshot) -> list[FoundField]:
    """Return the fields in the references' own order, with a list before its columns."""
    # Without the declared types, so that the comparers are those of `auto`.
    grid = snapshot.grid
    untyped = Grid(locale=grid.locale)
    shapes: dict[str, Literal["value", "rows", "column"]] = {}
    references: defaultdict[str, list[FieldScorer]] = defaultdict(list)
    for row in snapshot.fixed_rows("references.showing_every_field", each=_REFERENCES_READ):
        item = Item.model_validate(orjson.loads(row["json"]))
        lists = item.lists()
        for field, accepted in item.references(grid).items():
            heading = heading_of(field)
            if (holder := field.partition("[")[0]) in lists:
                shapes[holder] = "rows"
            shapes.setdefault(heading, "value" if heading == field else "column")
            if isinstance(accepted, tuple) and accepted and len(references[heading]) < _REFERENCES_READ:
                references[heading].append(FieldScorer(untyped, item, field, accepted))
    found = []
    for name, shape in shapes.items():
        inferred = snapshot.board.inferred.get(name)
        types = (
            {inferred.type}
            if inferred
            else {each.type for one in references[name] for each in one.comparers[:1]}
        )
        example = next((text for one in references[name] for text in one.references), None)
        reads_as = str(types.pop()) if len(types) == 1 else None
        found.append(FoundField(name, shape, example, reads_as, inferred.labels if inferred else ()))
    return found
