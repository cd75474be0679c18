"""Adding incoming items to those that a benchmark has, in memory."""

from collections.abc import Collection, Iterator
from itertools import islice
from operator import attrgetter

from review_app.errors import BadInput, Remedy
from review_app.intake.item_identity import TEXTS, ItemRow, KnownItems, content_id, is_another_question
from review_app.intake.records import Reading, ReadItem
from review_app.intake.tables.cells import brief
from review_app.names import name_key, taken_to_be
from review_app.rows import without
from review_app.store.documents import IncomingDocuments
from review_app.store.items import write_items
from review_app.store.layout import BenchmarkPaths
from review_app.store.provenance import Given
from scoring.item import Item

_REPLACE = Remedy("If this corrects the run that brought it", "--replaces", "RUN")


class Contradiction(BadInput):
    """An incoming item differs from the stored one that it stands for."""


class ItemMerge:
    """Adds new items, and fills in what stored ones lack. Nothing that counts is replaced."""

    def __init__(self, items: KnownItems, documents: IncomingDocuments) -> None:
        self.items, self._documents, self._stored_count = items, documents, len(items)
        self.given: dict[str, Given] = {}
        """Every item as the files give it, for the run's record."""
        self.changed: dict[str, ReadItem] = {}
        self.warnings: list[str] = []

    @property
    def new_count(self) -> int:
        """How many items the benchmark lacked."""
        return len(self.items) - self._stored_count

    def stored(self) -> Iterator[Item]:
        """Yield the items that the benchmark had before."""
        return islice(self.items.values(), self._stored_count)

    def take(self, reading: Reading) -> None:
        """Merge the items that some files describe."""
        tables = {file.path for file in reading.files if not file.is_log}
        self.warnings += taken_to_be("item", reading.respelt)
        for read in reading.items:
            row = read.item.as_row() | {"id": reading.respelt.get(read.item.id, read.item.id)}
            if read.item.document:
                row["document"] = self._documents.find(read)
            if is_known := (item_id := row["id"]) in self.items:
                self._check(read, row, is_items_file=reading.calls is None, is_table=read.file in tables)
            had = self.items.settled(item_id) if is_known else {}
            new = without(row, had)
            earlier = self.given.get(item_id, Given({}, []))
            self.given[item_id] = Given(row | earlier.row, [*(earlier.brought or ()), *new])
            if new:
                self.items[item_id] = self.items.get(item_id, read.item).model_copy(update=new)
                self.changed[item_id] = read._replace(item=self.items[item_id])
                self.items.replaceable.get(item_id, set()).difference_update(new)

    def check_for_copies(self, dropped: Collection[str]) -> None:
        """Refuse a row with no id that asks what a stored item asks, since both references would count."""

        def asking(item: Item) -> object:
            return *attrgetter(*TEXTS)(item), str(item.messages)

        stored = (
            {asking(item): item.id for item in self.stored() if item.id not in dropped}
            if self.new_count
            else {}
        )
        for item, file, row in self.changed.values():
            if (
                item.question
                and (old := stored.get(asking(item), item.id)) != item.id
                and "id" in (self.given[item.id].brought or ())
            ):
                if item.id == content_id(item.as_row()):
                    cause = f"it asks the same as the item {old!r}, with another reference."
                    raise Contradiction.at(
                        file, row, f"{cause} If both are meant, give the rows an `item` column.", _REPLACE
                    )
                self.warnings.append(f"The new item {item.id!r} asks the same as {old!r}. Both count.")

    def store(self, paths: BenchmarkPaths) -> None:
        """Write the documents, and then the items that name them."""
        self._documents.store(self.items.values())
        if gifts := [self.given[item_id] for item_id in self.changed]:
            write_items(paths, {row["id"]: {name: row[name] for name in names or ()} for row, names in gifts})

    def _check(self, read: ReadItem, row: ItemRow, *, is_items_file: bool, is_table: bool) -> None:
        """Refuse another reference or question. In any other difference, the stored item wins."""
        had = self.items.settled(row["id"])
        for name in self.items.conflicts(
            row["id"], row, ("reference", *TEXTS, "messages", "criteria", "task", "locale")
        ):
            clash = (
                f"item {row['id']!r} has the {name} {brief(row[name])}, but is known with {brief(had[name])}"
            )
            if name in ("reference", "messages") or (
                is_items_file and name in ("question", "context", "criteria")
            ):
                raise Contradiction.at(
                    read.file, read.row, f"{clash}. If it is another item, give it another id.", _REPLACE
                )
            # A harness wraps the question in its prompt, so a log is given more room.
            if name == "question" and (_is_reworded if is_table else is_another_question)(
                row[name], had[name]
            ):
                cause = f"{clash}. A reply counts only for the question that it was asked."
                leave_out = Remedy("If only the wording differs", "--column", "question=-")
                raise Contradiction.at(read.file, read.row, cause, _REPLACE, *[leave_out] * is_table)
            self.warnings.append(f"{read.file}, row {read.row}: {clash}, which stays.")


def _is_reworded(*questions: str) -> bool:
    """Return whether two questions differ by more than a prompt around one of them."""
    shorter, longer = sorted(map(name_key, questions), key=len)
    return shorter not in longer
