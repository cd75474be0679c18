"""Brings the items' scans and PDFs into the benchmark's folder, and finds them there."""

import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from review_app import limits
from review_app.errors import BadInput, Message
from review_app.intake.files.attachments import Attachments
from review_app.intake.records import ReadItem
from review_app.names import name_key
from review_app.store import atomic
from review_app.store.atomic import UNFINISHED, file_hash
from review_app.store.layout import BenchmarkPaths
from scoring.item import Item

_FOLDER = "documents"


def path_within(folder: Path, name: str) -> Path | None:
    """Return the path that `name` points to, or None if following links takes it outside the folder."""
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        return path if path.is_relative_to(folder.resolve()) else None
    except (OSError, ValueError, RuntimeError):
        return None


def file_within(folder: Path, name: str) -> Path | None:
    """Return the file that `name` points to, if it exists and is inside the folder."""
    path = path_within(folder, name)
    return path if path and os.path.isfile(path) else None  # noqa: PTH113, since Path's raises on a long name


def stored_name(paths: BenchmarkPaths, source: Path, folder: Path) -> str:
    """Return the name in the benchmark's folder for a document that was found under `folder`."""
    name = PurePosixPath(source.relative_to(folder.resolve()).as_posix())
    if name.parts[0] != _FOLDER:
        name = _FOLDER / name
    taken = paths.folder / name
    if taken.is_file() and file_hash(taken) != (digest := file_hash(source)):
        name = name.with_stem(f"{name.stem}-{digest[:8]}")
    return str(name)


def limit_passed(document: Path) -> str | None:
    """Return in words the limit that keeps a document from being shown, if it passes one."""
    from PIL import Image

    if document.stat().st_size > limits.MAX_DOCUMENT_BYTES:
        return limits.in_words(limits.MAX_DOCUMENT_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(document) as image:
            within = image.width * image.height <= limits.MAX_IMAGE_PIXELS
    except Image.DecompressionBombError:
        within = False
    except (OSError, ValueError):
        within = True
    return None if within else f"{limits.MAX_IMAGE_PIXELS:,} pixels"


def documents_signature(paths: BenchmarkPaths) -> list[tuple[str, int, int]]:
    """Return a value that changes when any document does, since a verdict's basis covers the document."""
    signature = []
    for parent, folders, files in os.walk(paths.folder):
        folders[:] = [name for name in folders if not name.startswith(UNFINISHED)]
        for path in (Path(parent, name) for name in files):
            # An editor's temporary file can be gone a moment after it was listed.
            with suppress(OSError):
                if path not in (paths.grid, paths.items):
                    signature.append((str(path), (facts := path.stat()).st_size, facts.st_mtime_ns))
    return sorted(signature)


class IncomingDocuments:
    """Finds the documents that incoming items name, and copies them into the benchmark's folder.

    A document may lie beside the file that names it, be embedded in that file, or be among the `loose` ones,
    which are matched by file name.
    """

    def __init__(self, paths: BenchmarkPaths, loose: Iterable[Path]) -> None:
        self._paths, self.embedded = paths, Attachments()
        self._loose = {name_key(path.name): path.resolve() for path in loose}
        self._asked_as: dict[Path, str] = {}
        self._sources: dict[str, Path] = {}
        self.missing: list[ReadItem] = []
        self.warnings: list[str] = []

    @property
    def unmatched(self) -> list[str]:
        """The names of the loose documents that no item has asked for."""
        return [path.name for path in self._loose.values() if path not in self._asked_as]

    def find(self, read: ReadItem) -> str:
        """Find an incoming item's document, and return its name in the benchmark's folder."""
        (item, file, row), named = read, str(read.item.document)
        embedded = self.embedded.paths.get(named)
        beside = embedded or file_within(file.parent, named)
        if not (source := beside or self._among_loose(named, file, row)):
            self.missing.append(read)
            return named
        name = (
            named if embedded else stored_name(self._paths, source, file.parent if beside else source.parent)
        )
        if name not in self._sources and (limit := limit_passed(source)):
            cause = (
                f"the document {name!r} of {item.id!r} is past the limit of {limit}, and will not be shown."
            )
            self.warnings.append(Message(f"{cause} Its cases can be judged without it.").at(file, row))
        self._sources[name] = source
        return name

    def find_late(self, stored: Iterable[Item]) -> int:
        """Match loose documents to stored items that lack theirs, and return how many were found."""
        before, folder = len(self._sources), self._paths.folder
        for name in ((item.document or "").replace("\\", "/") for item in (stored if self._loose else ())):
            lacking = (
                name
                and name not in self._sources
                and path_within(folder, name)
                and not file_within(folder, name)
            )
            if lacking and (source := self._among_loose(name, self._paths.items, None)):
                self._sources[name] = source
        return len(self._sources) - before

    def of(self, item: Item) -> Path | None:
        """Return the file that is, or once this is stored will be, the item's document."""
        return self._sources.get(item.document or "") or stored_document(self._paths.folder, item)

    def store(self, items: Iterable[Item]) -> None:
        """Copy those of the documents that these items name."""
        in_use = {(item.document or "").replace("\\", "/") for item in (items if self._sources else ())}
        for name in in_use & self._sources.keys():
            if not (target := self._paths.folder / name).exists():
                atomic.write_file(target, self._sources[name].read_bytes())

    def _among_loose(self, named: str, file: Path, row: int | None) -> Path | None:
        found, named = self._loose.get(name_key(PureWindowsPath(named).name)), named.replace("\\", "/")
        if found and (other := self._asked_as.setdefault(found, named)) != named:
            cause = f"the document {found.name!r} could be {named!r} or {other!r}. Give them different names."
            raise BadInput.at(file, row, cause)
        return found


def stored_document(folder: Path, item: Item) -> Path | None:
    """Return the item's document in the benchmark's folder, if it has one and it is there."""
    return file_within(folder, item.document) if item.document else None
