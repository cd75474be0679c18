"""A file that someone brought: what it is, its text, and the place in it that is being read."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from review_app import limits
from review_app.errors import BadInput, Message, Remedy
from review_app.intake.files.attachments import Attachments
from review_app.progress import Progress, silent
from review_app.wording import count
from scoring.grid import BlankReferences

Numbered = Iterable[tuple[int, Any]]
"""Records, each with its row number."""

_HEAD_CHARACTERS = 2**20
_LINES_A_REPORT = 20_000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
# In a few words, no detector can tell Western text from Central European (Tromsø, Tromsř), Greek or Mac.
_DETECTED = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
)
_BEYOND_ASCII = re.compile(r"[!-~]{0,20}+[^\0-\x7f]\S{0,20}")
_WORDS_COMPARED = 100
_OTHER_ENCODING = Remedy("If it has another encoding", "--encoding", "NAME")
_UNREADABLE = {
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
    """The file is sound, but holds nothing of the kind wanted. In a folder it is passed over."""


@dataclass
class Source:
    """A file that is being read. Its errors name the sheet and the row that the reader has reached."""

    path: Path
    progress: Progress = silent
    encoding: str | None = None
    """The encoding to use if the file is not Unicode. Without one, it is detected."""
    given_attachments: Attachments | None = None
    """Where to keep the images and PDFs that the file embeds."""
    blank_references: BlankReferences | None = "not-scored"
    """What a blank among an item's references means, or None if the owner has yet to say."""
    sheet: str | None = None
    """The sheet that is being read, where a workbook gives several."""
    row: int | None = None
    """The row that is being read. `track` sets it."""

    def __post_init__(self) -> None:
        self.attachments = self.given_attachments or Attachments()
        self.notes: list[str] = []
        self._tallies = defaultdict[tuple[str, ...], list[int | None]](list)
        with self._reporting_errors():
            if not self.path.is_file():
                exists = self.path.exists()
                raise self.error("it is not a regular file" if exists else "there is no such file")
            self.size = self.path.stat().st_size
            with self.path.open("rb") as file:
                start = file.read(32)
        self.require_size(limits.MAX_FILE_BYTES, "a file", "Split it.")
        for magic, what in _UNREADABLE.items():
            if start.startswith(magic):
                raise self.error(f"it is {what}.")
        self.is_parquet = start.startswith(b"PAR1" if self.path.suffix == ".parquet" else b"PAR1\x15")
        self.is_archive = start.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @property
    def name(self) -> str:
        """Return the file's path as messages give it, with the sheet that is being read."""
        return f"{self.path}, sheet {self.sheet!r}" if self.sheet else str(self.path)

    def track(self, records: Numbered) -> Iterator[Any]:
        """Yield each record, and keep its number in `row` for as long as the caller works on it."""
        for self.row, record in records:
            yield record
            self.row = None

    def error(
        self, cause: str, row: int | None = None, *remedies: Remedy, kind: type[BadInput] = BadInput
    ) -> BadInput:
        """Return an error that names this file and `row`, which defaults to the row that is being read."""
        return kind.at(self.name, row or self.row, cause, *remedies)

    def past_limit(self, what: str, limit: str, row: int | None = None) -> BadInput:
        """Return an error such as "it has more than 16,384 columns, the limit"."""
        return self.error(f"{what} more than {limit}, the limit", row)

    def require_size(self, limit: int, what: str, advice: str) -> None:
        """Refuse the file if it has more than `limit` bytes, the limit for `what` it is."""
        if self.size > limit:
            raise self.error(f"it is larger than {limits.in_words(limit)}, the limit for {what}. {advice}")

    def note(self, text: str) -> None:
        """Tell the user something about how the file was read, once."""
        if text not in self.notes:
            self.notes.append(text)

    def tally(self, *wording: str) -> None:
        """Count the current row towards a note, which `note_tallies` writes.

        `wording` is a template with the slots `{count}` and `{row}`, then a noun, and its plural.
        """
        self._tallies[wording].append(self.row)

    def note_tallies(self) -> None:
        """Write a note for each thing that `tally` has counted."""
        for (template, *nouns), rows in self._tallies.items():
            self.note(template.format(count=count(rows, *nouns), row=rows[0]))

    def report(self, done: int, total: int | None = None) -> None:
        """Report how many rows have been read."""
        self.progress(f"Reading {self.path.name}", done, total)

    @cached_property
    def head(self) -> str:
        """Return the first million or so characters."""
        with self.text() as text:
            head = text.read(_HEAD_CHARACTERS)
        if head[:200].count("\0") > 4:
            raise self.error("it is not text, nor a workbook or an Inspect log")
        return head

    @property
    def is_json(self) -> bool:
        """Return whether the file is JSON or JSONL. One that is named so may start with a mistake."""
        if self.is_archive or self.is_parquet:
            return False
        if self.path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
            return self.head.lstrip().startswith(("{", "[", "/", "#"))
        return bool(_JSON_START.match(self.head))

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Open the file as text, with its line ends as they are."""
        with self._reporting_errors(), self.path.open(newline="", **self._decoding) as text:
            yield text

    def lines(self) -> Iterator[str]:
        """Yield each line, and report progress."""
        longest = limits.MAX_LINE_BYTES
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise self.error(f"the line is longer than the limit, {limits.in_words(longest)}", number)
                if not number % _LINES_A_REPORT:
                    self.report(number, number * self.size // text.buffer.tell())
                yield line

    @cached_property
    def _decoding(self) -> dict[str, Any]:
        """Return how to open the file. Only where it is not Unicode are undecodable bytes replaced."""
        import chardet

        with self.path.open("rb") as file:
            sample = file.read(limits.MAX_LINE_BYTES)
        found = chardet.detect(sample, max_bytes=limits.MAX_LINE_BYTES, include_encodings=_DETECTED)
        codec = found["encoding"] or "ascii"  # It names none for text with many control characters.
        if codec.lower().startswith(("utf", "ascii")):
            return {"encoding": codec.replace("ascii", "utf-8")}
        codec = self.encoding or codec
        # A wrong encoding shows best in the word with the most foreign letters. A lone ’ can look right.
        words = islice(_BEYOND_ASCII.finditer(sample.decode(codec, "replace")), _WORDS_COMPARED)
        example = max(
            (word[0] for word in words), key=lambda word: len(word.encode()) - len(word), default=""
        )
        shown = example and f", as in {example!r}"
        self.note(Message(f"It is not UTF-8, and was read as {codec}{shown}.", _OTHER_ENCODING))
        return {"encoding": codec, "errors": "replace"}

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise self.error("it is not text, or its text is damaged. Save it again as UTF-8.") from None
        except OSError as error:
            raise self.error(f"it cannot be read: {error.strerror}") from None


@dataclass
class Records(ABC):
    """A file of JSON values or of Parquet rows."""

    source: Source

    @abstractmethod
    def records(self) -> Iterator[tuple[int, Any]]:
        """Yield each record with its row number."""

    @cached_property
    def first(self) -> Any:
        """Return the first record, or None if there is none."""
        return next((record for _, record in self.records()), None)
