"""A file that someone brought, and what its first bytes say that it is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TextIO

from review_app import limits
from review_app.errors import BadInput, Remedy
from review_app.intake.files.attachments import Attachments
from review_app.intake.files.encodings import Encoding, encoding_of
from review_app.progress import Progress, silent
from scoring.grid import BlankReferences

HEAD_CHARACTERS = 2**20
_LINES_A_REPORT = 20_000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV",
    b"\x1f\x8b": "packed with gzip. Unpack it first",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it first",
    b"\xfd7zXZ": "packed with xz. Unpack it first",
    b"ARROW1": "an Arrow file. Save it as Parquet",
    b"%PDF-": "a PDF. Name it in an item's `document`",
    b"\x89PNG": "an image. Name it in an item's `document`",
    b"\xff\xd8\xff": "an image. Name it in an item's `document`",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the file with `git lfs pull`",
    b"```": "wrapped in a Markdown code fence. Remove the lines with ```",
}


class NothingToRead(BadInput):
    """The file is sound, and holds nothing of the kind wanted. In a folder it is passed over."""


class Source:
    def __init__(
        self,
        path: Path,
        progress: Progress = silent,
        encoding: str | None = None,
        attachments: Attachments | None = None,
        blank_references: BlankReferences | None = "not-scored",
    ) -> None:
        self.blank_references = blank_references
        """What a blank among an item's references means. None where the owner has yet to say."""
        self.attachments = attachments or Attachments()
        self.path, self.progress, self._given_encoding = path, progress, encoding
        self.notes: list[str] = []
        try:
            if not path.is_file():
                raise self.error("it is not a regular file" if path.exists() else "there is no such file")
            self.size = path.stat().st_size
            with path.open("rb") as file:
                start = file.read(32)
        except OSError as error:
            raise self.error(f"it cannot be read: {error.strerror}") from None
        self.require_size(limits.MAX_FILE_BYTES, "a file", "Split it.")
        for magic, what in _UNREAD.items():
            if start.startswith(magic):
                raise self.error(f"it is {what}.")
        self.is_parquet = start.startswith(b"PAR1\x15") or (
            start.startswith(b"PAR1") and path.suffix == ".parquet"
        )
        self.is_archive = start.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def error(self, cause: str, row: int | None = None, *remedies: Remedy) -> BadInput:
        return BadInput.at(self.path, row, cause, *remedies)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def require_size(self, limit: int, what: str, advice: str) -> None:
        if self.size > limit:
            raise self.error(f"it is larger than {limits.in_words(limit)}, the limit for {what}. {advice}")

    def report(self, done: int, total: int | None = None) -> None:
        self.progress(f"Reading {self.path.name}", done, total)

    @cached_property
    def head(self) -> str:
        with self.text() as text:
            head = text.read(HEAD_CHARACTERS)
        if "\0" in head[:200] and head[:200].count("\0") > 4:
            raise self.error("it is not text, nor a workbook or an Inspect log")
        return head

    @property
    def is_json(self) -> bool:
        if self.is_archive or self.is_parquet:
            return False
        named_so = self.path.suffix.lower() in _JSON_SUFFIXES
        return bool(_JSON_START.match(self.head)) or (
            named_so and self.head.lstrip().startswith(("{", "[", "/", "#"))
        )

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Line ends stay as they are."""
        try:
            with self.path.open(
                encoding=self._encoding.name, errors=self._encoding.errors, newline=""
            ) as text:
                yield text
        except UnicodeError:
            raise self.error("its text is damaged or cut off. Save it again as UTF-8.") from None
        except OSError as error:
            raise self.error(f"it cannot be read: {error.strerror}") from None

    def lines(self) -> Iterator[str]:
        longest = limits.MAX_LINE_BYTES
        with self.text() as text:
            number = 0
            while line := text.readline(longest + 1):
                number += 1
                if len(line) > longest:
                    raise self.error(f"the line is longer than the limit, {limits.in_words(longest)}", number)
                if not number % _LINES_A_REPORT:
                    self.report(number, max(number, number * self.size // text.buffer.tell()))
                yield line

    @cached_property
    def _encoding(self) -> Encoding:
        encoding = encoding_of(self.path, self._given_encoding)
        if encoding.note:
            self.notes.append(encoding.note)
        return encoding


class Records(Protocol):
    """A file of JSON values or of Parquet rows."""

    source: Source

    @property
    def first(self) -> Any: ...

    def records(self) -> Iterator[tuple[int, Any]]:
        """Each with its row number."""
