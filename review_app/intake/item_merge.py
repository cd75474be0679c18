"""Adding incoming items to those that a benchmark has, in memory."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from review_app.errors import BadInput
from review_app.intake import read_items
from review_app.intake.records import ReadItem
from review_app.intake.store import atomic
from review_app.intake.store.documents import file_within, stored_name
from review_app.intake.store.layout import BenchmarkPaths
from review_app.intake.store.runs import item_lines
from scoring.item import Item


def stored_items(paths: BenchmarkPaths) -> list[Item]:
    if not paths.items.is_file() or not paths.items.stat().st_size:
        return []
    return [read.item for read in read_items(paths.items)]


class ItemMerge:
    """New ids are added, and what a stored item lacks is filled in. Nothing stored is replaced."""

    def __init__(self, paths: BenchmarkPaths) -> None:
        self._paths = paths
        self.items = {item.id: item for item in stored_items(paths)}
        self._stored_count = len(self.items)
        self.changed: dict[str, ReadItem] = {}
        self.warnings: list[str] = []
        self._documents: dict[str, Path] = {}

    @property
    def new_count(self) -> int:
        return len(self.items) - self._stored_count

    def take(self, incoming: Iterable[ReadItem], binding: tuple[str, ...]) -> None:
        """A difference in a `binding` attribute is an error; in another, the known item wins."""
        for read in incoming:
            item = self._with_document(read) if read.item.document else read.item
            known = self.items.get(item.id)
            if known is not None:
                item = self._merged(known, item, read, binding)
            if item is not known:
                self.items[item.id] = item
                self.changed[item.id] = read._replace(item=item)

    def asked_twice(self) -> list[str]:
        """A corrected sheet with no id column brings its changed rows as new items."""
        items = list(self.items.values())
        stored = {(item.question, item.context, item.document): item for item in items[: self._stored_count]}
        return [
            f"The new item {item.id!r} asks the same as {twin.id!r}, and both count. To keep only the new: "
            f"`arbiter key drop {twin.id} --reason TEXT`."
            for item in items[self._stored_count :]
            if item.question and (twin := stored.get((item.question, item.context, item.document)))
        ]

    def store(self) -> None:
        in_use = {read.item.document for read in self.changed.values()} | {
            item.document for item in self.items.values() if item.document
        }
        for name, source in self._documents.items():
            if name in in_use and not (self._paths.folder / name).exists():
                atomic.write_file(self._paths.folder / name, source.read_bytes())
        if self.changed:
            atomic.write_file(self._paths.items, self._file_content())

    def _file_content(self) -> bytes:
        """Lines that are there stay as they are, with whatever else the owner keeps in them."""
        pending = {item_id: read.item for item_id, read in self.changed.items()}
        kept = self._paths.items.read_bytes() if self._paths.items.is_file() else b""
        try:
            lines = [_updated(line, pending) for line in kept.split(b"\n") if line.strip()]
        except (orjson.JSONDecodeError, KeyError, TypeError):
            return item_lines(self.items.values())
        return b"".join(line + b"\n" for line in lines) + item_lines(pending.values())

    def _merged(self, known: Item, item: Item, read: ReadItem, binding: tuple[str, ...]) -> Item:
        had, given = known.as_row(), item.as_row()
        for name in had.keys() & given.keys():
            if _comparable(had[name]) == _comparable(given[name]):
                continue
            new, old = _brief(given[name]), _brief(had[name])
            clash = f"item {item.id!r} has the {name} {new}, but is known with {old}"
            if name in binding:
                raise BadInput.at(
                    read.file,
                    read.row,
                    f"{clash}. Give it another id, or change the benchmark's items.jsonl.",
                )
            self.warnings.append(f"{read.file}, row {read.row}: {clash}, which stays.")
        return known if given.keys() <= had.keys() else Item(**(given | had))

    def _with_document(self, read: ReadItem) -> Item:
        assert read.item.document
        source = file_within(read.file.parent, read.item.document)
        if source is None:
            self.warnings.append(
                f"{read.file}, row {read.row}: the document {read.item.document!r} is missing, or lies "
                "outside that file's folder. Its cases can be judged without it."
            )
            return read.item
        name = stored_name(self._paths, source, read.file.parent)
        self._documents[name] = source
        return read.item.model_copy(update={"document": name})


def _updated(line: bytes, pending: dict[str, Item]) -> bytes:
    row = orjson.loads(line)
    item = pending.pop(str(row["id"]), None)
    return line if item is None else orjson.dumps(row | item.as_row())


def _comparable(value: object) -> object:
    """Spacing, line ends and the order of accepted answers differ between copies of one file."""
    if isinstance(value, str):
        return {" ".join(value.split())}
    if isinstance(value, list):
        return {" ".join(text.split()) for text in value}
    if isinstance(value, dict):
        return {field: _comparable(key) for field, key in value.items()}
    return value


def _brief(value: object) -> str:
    text = orjson.dumps(value).decode()
    return text if len(text) <= 80 else f"{text[:77]}..."
