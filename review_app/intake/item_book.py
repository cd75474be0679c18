"""The items that the files of one `add` describe, each id once."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from review_app.errors import BadInput
from review_app.intake.records import ReadItem
from review_app.intake.same_item import IDENTIFYING, TEXTS, comparable, content_id, differences
from review_app.intake.tables.cells import brief
from review_app.names import name_key
from scoring.item import Item


class ItemClash(BadInput):
    """One id is given to two different items."""


def new_item(item_id: str, attributes: Mapping[str, Any], file: object, row: int) -> Item:
    try:
        return Item(id=item_id, **attributes)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise BadInput.at(file, row, f"{problem['loc'][0]}: {cause}") from None


class ItemBook:
    def __init__(self, known: Mapping[str, Item]) -> None:
        self.known = known
        self.read: dict[str, ReadItem] = {}
        self._spellings: dict[str, str] = {}

    def get(self, item_id: str) -> Item | None:
        return self.read[item_id].item if item_id in self.read else self.known.get(item_id)

    def id_for(self, attributes: Mapping[str, Any], file: object, row: int) -> str:
        """The benchmark's item that says the same, or else an id made from the content."""
        made = content_id(attributes)
        if made in self.known:
            return made
        lead = next(name for name in IDENTIFYING if name in attributes)
        alike = [
            item.id
            for item in self._by_text.get((lead, str(comparable(attributes[lead]))), ())
            if not differences(item.as_row(), attributes)
        ]
        if alike[1:]:
            cause = f"it has no id, and could be the item {alike[0]!r} or {alike[1]!r}. Add an `item` column."
            raise BadInput.at(file, row, cause)
        return alike[0] if alike else made

    def describe(self, item_id: str, attributes: Mapping[str, Any], file: Path, row: int) -> list[str]:
        """Fills in what the item lacks. Returns the attributes that differ, which stay as they were."""
        earlier = self.read.get(item_id)
        if earlier is None:
            self.read[item_id] = ReadItem(new_item(item_id, attributes, file, row), file, row)
            self._refuse_respelling(self.read[item_id])
            return []
        had = earlier.item.as_row()
        differing = differences(had, attributes)
        if "reference" in differing:
            raise self.clash(item_id, "reference", attributes, file, row)
        if not attributes.keys() <= had.keys():
            del had["id"]
            self.read[item_id] = earlier._replace(item=new_item(item_id, {**attributes, **had}, file, row))
        return differing

    def clash(self, item_id: str, name: str, attributes: Mapping[str, Any], file: Path, row: int) -> BadInput:
        earlier = self.read[item_id]
        place = f"row {earlier.row}" + ("" if earlier.file == file else f" of {earlier.file}")
        new, old = brief(attributes[name]), brief(getattr(earlier.item, name))
        return ItemClash.at(file, row, f"item {item_id!r} has the {name} {new} here, but {old} in {place}.")

    def _refuse_respelling(self, new: ReadItem) -> None:
        """A spreadsheet turns the id 007 into 7, which would count one item as two."""
        if new.item.id in self.known:
            return
        loose = _loosely(new.item.id)
        other = self._known_spellings.get(loose) or self._spellings.setdefault(loose, new.item.id)
        if other in self.known and name_key(other) == name_key(new.item.id):
            return  # It will be taken as that item.
        twin = self.get(other)
        if twin and other != new.item.id and not differences(twin.as_row(), new.item.as_row()):
            cause = f"the item {new.item.id!r} is the item {other!r} written another way. Use one spelling."
            raise BadInput.at(new.file, new.row, cause)

    @cached_property
    def _known_spellings(self) -> dict[str, str]:
        return {_loosely(item_id): item_id for item_id in self.known}

    @cached_property
    def _by_text(self) -> dict[tuple[str, str], list[Item]]:
        index = defaultdict(list)
        for item in self.known.values():
            for name in TEXTS:
                if text := getattr(item, name):
                    index[name, comparable(text)].append(item)
        return index


def _loosely(item_id: str) -> str:
    return re.sub(r"^0+(?=\d)|\.0*$", "", name_key(item_id))
