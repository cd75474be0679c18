"""Adding incoming items to those that a benchmark has, in memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sized
from functools import cached_property
from itertools import islice
from pathlib import Path, PureWindowsPath

from review_app.errors import BadInput
from review_app.intake.amended import Amendments
from review_app.intake.files.attachments import Attachments
from review_app.intake.item_file import write_items
from review_app.intake.provenance import Given, Row, counting_items
from review_app.intake.records import ReadItem
from review_app.intake.same_item import TEXTS, content_id, differences, is_another_question
from review_app.intake.store import atomic
from review_app.intake.store.documents import file_within, limit_passed, path_within, stored_name
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.slots import stored_document
from review_app.intake.tables.cells import brief
from review_app.ledger.history import Decisions
from review_app.names import name_key
from review_app.wording import count
from scoring import Grid, Item


class Contradiction(BadInput):
    """An incoming item differs from the stored one of its id."""


class ItemMerge:
    """New ids are added, and what a stored item lacks is filled in. Nothing that counts is replaced."""

    def __init__(
        self, paths: BenchmarkPaths, grid: Grid, decisions: Decisions, documents: Iterable[Path]
    ) -> None:
        self._paths = paths
        self._loose = {name_key(path.name): path.resolve() for path in documents}
        self._asked_as: dict[Path, str] = {}
        self._amendments = Amendments(decisions, grid)
        self.items, self._on_loan = counting_items(paths, decisions.withdrawn)
        self._stored_count = len(self.items)
        self._dropped = decisions.dropped
        self.tables: Collection[Path] = ()
        """The answer files whose questions are as they were asked, and not wrapped by a harness."""
        self.given: dict[str, Given] = {}
        self.changed: dict[str, ReadItem] = {}
        self.respelt: dict[str, str] = {}
        """The benchmark's id for each that the files write another way."""
        self.warnings: list[str] = []
        self.attachments = Attachments()
        self._documents: dict[str, Path] = {}
        self._without_document: list[ReadItem] = []
        self.late_documents: dict[str, Path] = {}
        """For stored items that named a document which was not there."""

    @property
    def new_count(self) -> int:
        return len(self.items) - self._stored_count

    def take(self, incoming: Iterable[ReadItem], binding: tuple[str, ...], ids: Collection[str] = ()) -> None:
        """A difference in a `binding` attribute is an error; in another, the known item wins.

        `ids` are those that the files use without describing them.
        """
        described = {read.item.id: read._replace(item=self._with_document(read)) for read in incoming}
        self._match({item_id: read.item for item_id, read in described.items()}, ids)
        for item_id, read in described.items():
            self._merge(self.respelt.get(item_id, item_id), read, binding)

    def document_of(self, item: Item) -> Path | None:
        """Return the file that is, or once this is stored will be, the item's document."""
        return self._documents.get(item.document or "") or stored_document(self._paths.folder, item)

    def summed_up(self) -> list[str]:
        """One warning for each fault that many items tend to share."""
        warnings = []
        if self._without_document:
            (item, file, row), *others = self._without_document
            warnings.append(
                f"{file}, row {row}: the document {item.document!r} is missing, or lies outside that file's "
                f"folder. {_likewise(others)}The cases can be judged without."
            )
        if twins := self._asked_twice():
            (new, old), *rest = twins
            warnings.append(f"The new item {new!r} asks the same as {old!r}. {_likewise(rest)}Both count.")
        return warnings

    def refuse_corrected_copies(self) -> None:
        """Refuse a row with no id that asks what a stored item asks, since both references would count."""
        for new, old in self._asked_twice():
            item, file, row = self.changed[new]
            if new == content_id(item.as_row()):
                cause = (
                    f"it asks the same as the item {old!r}, with another reference. "
                    f"If this corrects the run that "
                    "brought it, add --replaces RUN. If both are meant, give the rows an `item` column."
                )
                raise Contradiction.at(file, row, cause)

    def unmatched_documents(self) -> list[str]:
        """Return the names of the loose documents that no item has asked for."""
        return [path.name for path in self._loose.values() if path not in self._asked_as]

    def _asked_twice(self) -> list[tuple[str, str]]:
        """Return each new item that asks what a stored one does, with that one."""
        if not self.new_count:
            return []
        items = iter(self.items.values())
        stored = {
            (i.question, i.context, i.document): i
            for i in islice(items, self._stored_count)
            if i.id not in self._dropped
        }
        return [
            (item.id, twin.id)
            for item in items
            if item.question and (twin := stored.get((item.question, item.context, item.document)))
        ]

    def find_late_documents(self) -> None:
        folder = self._paths.folder
        for item in islice(self.items.values(), self._stored_count if self._loose else 0):
            name = (item.document or "").replace("\\", "/")
            lacking = name and path_within(folder, name) and not file_within(folder, name)
            if (
                lacking
                and name not in self._documents
                and (source := self._loose_document(name, self._paths.items, None))
            ):
                self.late_documents[name] = source

    def store(self) -> None:
        for name, source in self.late_documents.items():
            atomic.write_file(self._paths.folder / name, source.read_bytes())
        in_use = {self.items[item_id].document for item_id in self.given}
        for name, source in self._documents.items():
            if name in in_use and not (self._paths.folder / name).exists():
                atomic.write_file(self._paths.folder / name, source.read_bytes())
        if self.changed:
            gifts = (self.given[item_id] for item_id in self.changed)
            write_items(self._paths, {row["id"]: {n: row[n] for n in names or ()} for row, names in gifts})

    def _match(self, described: dict[str, Item], ids: Collection[str]) -> None:
        """Ids that the files themselves tell apart stay apart, and so do items that differ."""
        used = dict.fromkeys([*described, *ids])
        claims = defaultdict(list)
        for item_id in used if self.items else ():
            if item_id not in self.items and item_id not in self.respelt:
                item = described.get(item_id) or Item(id=item_id)
                twins = [known for known in self._candidates(item) if not self._differences(known, item)]
                if len(twins) == 1 and twins[0].id not in used:
                    claims[twins[0].id].append(item_id)
        self.respelt |= {claim[0]: known for known, claim in claims.items() if len(claim) == 1}

    def _candidates(self, item: Item) -> list[Item]:
        row = item.as_row()
        if self._amendments.by_item and item.id == content_id(row):
            # An id made from the content changes with a corrected reference.
            return self._amended_by_text.get(content_id(row | {"reference": None}), [])
        return [self.items[known] for known in self._ids_by_key.get(name_key(item.id), ())]

    @cached_property
    def _ids_by_key(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for item_id in self.items:
            index[name_key(item_id)].append(item_id)
        return index

    @cached_property
    def _amended_by_text(self) -> dict[str, list[Item]]:
        index = defaultdict(list)
        for item in (self.items[item_id] for item_id in self._amendments.by_item if item_id in self.items):
            index[content_id(item.as_row() | {"reference": None})].append(item)
        return index

    def _binding_row(self, known: Item) -> Row:
        on_loan = self._on_loan.get(known.id, ())
        return {n: v for n, v in self._amendments.applied(known).as_row().items() if n not in on_loan}

    def _differences(self, known: Item, item: Item, further: tuple[str, ...] = ()) -> list[str]:
        key = () if self._amendments.allow(known, item) else ("reference",)
        return differences(self._binding_row(known), item.as_row(), (*key, *TEXTS, *further))

    def _merge(self, item_id: str, read: ReadItem, binding: tuple[str, ...]) -> None:
        known, row = self.items.get(item_id), read.item.as_row() | {"id": item_id}
        had = self._binding_row(known) if known else {}
        for name in self._differences(known, read.item, ("task", "locale")) if known else ():
            clash = (
                f"item {item_id!r} has the {name} {brief(row[name])}, but is known with {brief(had[name])}"
            )
            if name in binding:
                advice = (
                    "If this corrects the run that brought it, add --replaces RUN. Else give it another id."
                )
                raise Contradiction.at(read.file, read.row, f"{clash}. {advice}")
            if name == "question" and (_reworded if read.file in self.tables else is_another_question)(
                row[name], had[name]
            ):
                advice = (
                    "A reply counts only for the question that it was asked. "
                    "If this corrects the run that brought "
                    "it, add --replaces RUN. If only the wording differs, "
                    "leave it out with --column question=-."
                )
                raise Contradiction.at(read.file, read.row, f"{clash}. {advice}")
            self.warnings.append(f"{read.file}, row {read.row}: {clash}, which stays.")
        new = {name: value for name, value in row.items() if name not in had}
        earlier = self.given.get(item_id, Given({}, []))
        self.given[item_id] = Given(row | earlier.row, [*(earlier.brought or ()), *new])
        if new:
            whole = read.item if not known else Item(**known.as_row() | new)
            self.items[item_id], self.changed[item_id] = whole, read._replace(item=whole)
            self._on_loan.get(item_id, set()).difference_update(new)

    def _loose_document(self, named: str, file: Path, row: int | None) -> Path | None:
        found = self._loose.get(name_key(PureWindowsPath(named).name))
        named = named.replace("\\", "/")
        if found and (other := self._asked_as.setdefault(found, named)) != named:
            cause = f"the document {found.name!r} could be {named!r} or {other!r}. Give them different names."
            raise BadInput.at(file, row, cause)
        return found

    def _with_document(self, read: ReadItem) -> Item:
        if not read.item.document:
            return read.item
        attached = self.attachments.paths.get(read.item.document)
        beside = attached or file_within(read.file.parent, read.item.document)
        source = beside or self._loose_document(read.item.document, read.file, read.row)
        if source is None:
            self._without_document.append(read)
            return read.item
        folder = read.file.parent if beside else source.parent
        name = read.item.document if attached else stored_name(self._paths, source, folder)
        if name not in self._documents and (limit := limit_passed(source)):
            self.warnings.append(
                f"{read.file}, row {read.row}: the document {name!r} is past the limit of {limit}, and "
                "will not be shown. Its cases can be judged without it."
            )
        self._documents[name] = source
        return read.item.model_copy(update={"document": name})


def _reworded(*questions: str) -> bool:
    """Return whether they differ by more than a prompt around one of them."""
    shorter, longer = sorted((name_key(question) for question in questions), key=len)
    return shorter not in longer


def _likewise(others: Sized) -> str:
    return f"The same goes for {count(len(others), 'more item')}. " if len(others) else ""
