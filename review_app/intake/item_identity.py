"""Which item a row is about. Every rule on when two descriptions are of one item is here."""

import hashlib
import re
import unicodedata
from collections import UserDict, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import orjson
from pydantic import ValidationError

from review_app.intake.files.source import Source
from review_app.intake.records import ReadItem
from review_app.intake.tables.cells import BadValue, brief
from review_app.migrations.old_items import with_flat_names
from review_app.names import name_key
from review_app.rows import Row, grouped
from scoring import Grid
from scoring.item import Item

TEXTS = ("question", "context", "document")
IDENTIFYING = (*TEXTS, "reference", "messages")
_LEAST_LIKENESS = 60

ItemRow = Mapping[str, Any]
"""An item's attributes, as `items.jsonl` holds them."""


class ItemClash(BadValue):
    """One id is given to two different items."""


def comparable(value: Any) -> Any:
    """Return a value in a form that ignores spacing, composed accents and the order of accepted answers."""
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFC", value).split())
    if isinstance(value, dict):
        return {name: comparable(value[name]) for name in sorted(value)}
    if not isinstance(value, list):
        return value
    if not all(isinstance(member, str) for member in value):
        return list(map(comparable, value))
    accepted = sorted(set(map(comparable, value)))
    return accepted[0] if len(accepted) == 1 else accepted


def differences(had: ItemRow, given: ItemRow, among: Iterable[str] = IDENTIFYING) -> list[str]:
    """Return the attributes that both have, and that really differ."""
    return [
        name
        for name in among
        if name in had and name in given and had[name] != given[name]
        if _plain(name, had[name]) != _plain(name, given[name])
    ]


def is_another_question(one: str, other: str) -> bool:
    """Return whether two prompts share too few words to be one question under two templates."""
    from rapidfuzz.fuzz import token_set_ratio
    from rapidfuzz.utils import default_process

    return token_set_ratio(one, other, processor=default_process) < _LEAST_LIKENESS


def content_id(attributes: ItemRow) -> str:
    """Return the id of an item that was given none. Stored verdicts depend on it, so it never changes."""
    content = {name: attributes[name] for name in IDENTIFYING if name in attributes}
    return "q" + hashlib.sha256(orjson.dumps(comparable(content))).hexdigest()[:12]


def new_item(item_id: str, attributes: ItemRow, source: Source) -> ReadItem:
    """Return the item that the row being read describes, or raise an error that names the row."""
    try:
        return ReadItem(Item(**{**attributes, "id": item_id}), source.path, source.row or 0)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        raise source.error(": ".join([*map(str, problem["loc"][:1]), cause])) from None


class KnownItems(UserDict[str, Item]):
    """A benchmark's items by id. Each stays JSON until it is asked for, since a file needs few of many."""

    def __init__(self, items: Mapping[str, Item] | None = None) -> None:
        super().__init__(items)
        self.corrected: dict[str, Item] = {}
        """The items whose references an owner has corrected in the ledger, as they are after that."""
        self.replaceable: dict[str, set[str]] = {}
        """By item, the attributes from a withdrawn run that stay only until a new file gives them."""

    def __getitem__(self, item_id: str) -> Item:
        if isinstance(held := self.data[item_id], bytes):
            held = self.data[item_id] = Item.model_validate(orjson.loads(held))
        return held

    def row(self, item_id: str) -> Row:
        """Return an item as JSON data, which is quicker than making an `Item` of it."""
        held = self.data[item_id]
        return dict(orjson.loads(held)) if isinstance(held, bytes) else held.as_row()

    def settled(self, item_id: str) -> ItemRow:
        """Return the attributes of an item that a new file may not change."""
        row = self.corrected.get(item_id, self[item_id]).as_row()
        return {name: row[name] for name in row.keys() - self.replaceable.get(item_id, set())}

    def conflicts(self, item_id: str, given: ItemRow, among: Iterable[str] = IDENTIFYING) -> list[str]:
        """Return the attributes in which a row contradicts an item.

        After a correction, each field may have its old reference, or some of its new accepted answers.
        A reworded question may have either wording.
        """
        found = differences(self.settled(item_id), given, among)
        if "question" in found and not differences(self.row(item_id), given, ["question"]):
            found.remove("question")
        if "reference" in found and item_id in self.corrected:
            items = self[item_id], self.corrected[item_id], Item(id=item_id, reference=given["reference"])
            old, new, stated = map(_accepted_by_field, items)
            if stated.keys() == new.keys() and all(
                stated[f] == old.get(f, stated[f]) or stated[f] <= new[f] for f in new
            ):
                found.remove("reference")
        return found


class ItemBook:
    """The items that the files of one `add` describe, each once, beside the benchmark's `known` items."""

    def __init__(self, known: KnownItems) -> None:
        self.known = known
        self.read: dict[str, ReadItem] = {}
        self._new_spellings: dict[str, str] = {}

    def get(self, item_id: str) -> Item | None:
        """Return an item as these files describe it, or else as the benchmark has it."""
        return self.read[item_id].item if item_id in self.read else self.known.get(item_id)

    def id_for(self, attributes: ItemRow, source: Source) -> str:
        """Return the id for a row that has none: that of the known item which says the same, or a new one."""
        if (made := content_id(attributes)) in self.known:
            return made
        lead = next((name for name in TEXTS if name in attributes), "")
        candidates = self._known_by_text.get((lead, comparable(attributes.get(lead))), ())
        alike = [known for known in candidates if not self.known.conflicts(known, attributes)]
        if alike[1:]:
            raise source.error(
                f"it has no id, and could be the item {alike[0]!r} or {alike[1]!r}. Add an `item` column."
            )
        return alike[0] if alike else made

    def describe(self, item_id: str, attributes: ItemRow, source: Source) -> list[str]:
        """Fill in what the item lacks, and return the attributes that differ, which stay as they were."""
        if (earlier := self.read.get(item_id)) is None:
            self.read[item_id] = new_item(item_id, attributes, source)
            self._refuse_respelling(self.read[item_id].item, source)
            return []
        had = earlier.item.as_row()
        given = (
            new_item(item_id, attributes, source).item.as_row() if "criteria" in attributes else attributes
        )
        if "reference" in (differing := differences(had, given, ("criteria", *IDENTIFYING))):
            raise self.clash(item_id, "reference", attributes)
        if attributes.keys() - had:
            self.read[item_id] = earlier._replace(item=new_item(item_id, {**attributes, **had}, source).item)
        return differing

    def take_own(self, item_id: str, attributes: Row) -> Row:
        """Remove and return the `context` and `messages` of a row, if they are not those of its item.

        Systems retrieve different passages for one question, and each has its own earlier turns.
        """
        if attributes.keys().isdisjoint(("context", "messages")):
            return {}
        had = self.read[item_id].item.as_row() if item_id in self.read else {}
        had |= self.known.settled(item_id) if item_id in self.known else {}
        own = {name: attributes.pop(name) for name in differences(had, attributes, ["context"])}
        differs = "messages" in attributes and comparable(had.get("messages")) != comparable(
            attributes["messages"]
        )
        if differs and "question" in had and not is_another_question(_opening(had), _opening(attributes)):
            own["messages"] = attributes.pop("messages")
            del attributes["question"]
        return own

    def clash(self, item_id: str, name: str, attributes: ItemRow) -> ItemClash:
        """Return the error for a row that gives an item's attribute `name` otherwise than an earlier row."""
        item, file, row = self.read[item_id]
        new, old = brief(attributes[name]), brief(getattr(item, name))
        return ItemClash(
            f"item {item_id!r} has the {name} {new} here, but {old} in row {row} of {file.name}."
        )

    def respellings(self, used: Iterable[str]) -> dict[str, str]:
        """Return the known id for each that the files write in another case or spacing.

        Ids that the files themselves tell apart stay apart, and so do items that differ.
        """
        claims, ids = defaultdict(list), {*self.read, *used}
        for item_id in sorted(ids.difference(self.known)) if self.known else ():
            given = self.read[item_id].item.as_row() if item_id in self.read else {}
            alike = self._known_by_spelling.get(_loosely(item_id), ())
            twins = [
                other
                for other in alike
                if name_key(other) == name_key(item_id) and not self.known.conflicts(other, given)
            ]
            if len(twins) == 1 and twins[0] not in ids:
                claims[twins[0]].append(item_id)
        return {claim[0]: known for known, claim in claims.items() if len(claim) == 1}

    def _refuse_respelling(self, item: Item, source: Source) -> None:
        """Refuse an id such as 7 for the item 007. A spreadsheet does that, and it would count twice."""
        if item.id in self.known:
            return
        known = self._known_by_spelling.get(loose := _loosely(item.id))
        other = known[0] if known else self._new_spellings.setdefault(loose, item.id)
        is_respelt = other == item.id or (known and name_key(other) == name_key(item.id))
        if not is_respelt and (twin := self.get(other)) and not differences(twin.as_row(), item.as_row()):
            raise source.error(
                f"the item {item.id!r} is the item {other!r} written another way. Use one spelling."
            )

    @cached_property
    def _known_by_spelling(self) -> dict[str, list[str]]:
        return grouped(self.known, _loosely)

    @cached_property
    def _known_by_text(self) -> dict[tuple[str, str], list[str]]:
        index = defaultdict(list)
        for row in map(self.known.row, self.known):
            for name in row.keys() & TEXTS:
                index[name, comparable(row[name])].append(row["id"])
        return index


def _opening(item: ItemRow) -> str:
    """Return what the user said, which is much the same however a conversation went."""
    said = [turn["content"] for turn in item.get("messages", ()) if turn["role"] == "user"]
    return " ".join(said) or item["question"]


def _plain(attribute: str, value: Any) -> Any:
    if attribute == "reference" and isinstance(value, dict):
        value = with_flat_names(value)
    return name_key(value) if attribute == "task" else comparable(value)


def _accepted_by_field(item: Item) -> dict[str, set[object]]:
    references = item.references(Grid()).items()
    return {
        field: set(map(comparable, each)) if isinstance(each, tuple) else {each} for field, each in references
    }


def _loosely(item_id: str) -> str:
    return re.sub(r"^0+(?=\d)|\.0*$", "", name_key(item_id))
