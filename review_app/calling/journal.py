"""The replies of a round that is not stored yet. Each is on disk before the next call begins.

A journal is hidden among the runs. The cache would not do: anyone may delete it, and replies are paid for.
"""

import os
from contextlib import AbstractContextManager
from typing import Any

import orjson
from filelock import Timeout

from review_app.errors import Refused
from review_app.ledger.events import parse_object
from review_app.ledger.identity import fingerprint
from review_app.rows import Row
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths

SETTINGS = "settings.json"
Entry = Row
"""One finished call: its task's key, the members of its `Reply`, and the prompt that was sent."""


class Journal:
    """The files in which one model's finished calls wait until they are stored as a run.

    Args:
        key_names: The names under which the two parts of a task's key are recorded.
    """

    def __init__(self, paths: BenchmarkPaths, model: str, key_names: tuple[str, str]) -> None:
        self._model, self._key_names = model, key_names
        self._paths, self._name = paths, f"asking-{fingerprint(model, key_names)[:16]}"
        self._folder = paths.runs / f".{self._name}"
        self.files = self._calls, self._settings = self._folder / "calls.jsonl", self._folder / SETTINGS

    def lock(self) -> AbstractContextManager[object]:
        """Claim the journal for a `with` block, or refuse if another round has it."""
        try:
            return self._paths.lock(self._name).acquire(blocking=False)
        except Timeout:
            raise Refused(
                f"{self._model} is being asked already. Wait for that to end, or stop it."
            ) from None

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that the calls were made with. They are empty if no round has begun."""
        return orjson.loads(self._settings.read_bytes()) if self._settings.is_file() else {}

    @property
    def identity(self) -> str:
        """A hash of the files, by which a run shows that it holds this journal already."""
        return fingerprint(*map(atomic.file_hash, self.files))

    def entries(self) -> dict[tuple[str, int | str], Entry]:
        """Return the latest entry for each task, by its key. The prompts are left out, to save memory."""
        if not self._calls.is_file():
            return {}
        first, second = self._key_names
        with self._calls.open("rb") as file:
            # A line that a kill cut short parses as empty.
            return {
                (entry[first], entry[second]): entry | {"prompt": None, "row": row}
                for row, entry in enumerate(map(parse_object, file), 1)
                if entry
            }

    def begin(self, settings: dict[str, Any]) -> None:
        """Record the settings of a round, and end any line that a kill cut short."""
        atomic.write_file(self._settings, orjson.dumps(settings, option=orjson.OPT_INDENT_2))
        with self._calls.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read() not in (b"", b"\n"):
                file.write(b"\n")

    def append(self, key: tuple[str, int | str], entry: Entry) -> None:
        """Add the entry for a task, and return once it is on disk."""
        line = dict(zip(self._key_names, key, strict=True), model=self._model) | entry
        with self._calls.open("ab") as file:
            file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
            file.flush()
            os.fsync(file.fileno())

    def discard(self) -> None:
        """Delete the journal. The calls go first, so that a kill never leaves them without settings."""
        self._calls.unlink(missing_ok=True)
        atomic.remove(self._folder)
