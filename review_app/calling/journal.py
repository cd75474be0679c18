"""The replies of a round that is not stored yet. Each is on disk before the next call begins.

It lies hidden among the runs and not in the cache, which anyone may delete: these replies were paid for.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from filelock import Timeout

from review_app.errors import Refused
from review_app.ledger.identity import fingerprint
from review_app.store import atomic
from review_app.store.layout import BenchmarkPaths

SETTINGS = "settings.json"
Entry = dict[str, Any]


class Journal:
    def __init__(self, paths: BenchmarkPaths, model: str, key_names: tuple[str, str]) -> None:
        self._paths, self.model, self.key_names = paths, model, key_names
        self._name = f"asking-{fingerprint(model, key_names)[:16]}"
        self._folder = paths.runs / f".{self._name}"
        self.files = self._calls, self._settings = self._folder / "calls.jsonl", self._folder / SETTINGS

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            claim = self._paths.lock(self._name).acquire(blocking=False)
        except Timeout:
            raise Refused(f"{self.model} is being asked already. Wait for that to end, or stop it.") from None
        with claim:
            yield

    @property
    def settings(self) -> dict[str, Any] | None:
        """What its calls were made with. None where there is no such round."""
        return orjson.loads(self._settings.read_bytes()) if self._settings.is_file() else None

    @property
    def identity(self) -> str:
        return fingerprint(*map(atomic.file_hash, self.files))

    def entries(self) -> dict[tuple[str, int | str], Entry]:
        """The latest on each task, less its prompt."""
        latest = {}
        if self._calls.is_file():
            with self._calls.open("rb") as file:
                for row, line in enumerate(file, 1):
                    try:
                        entry = orjson.loads(line)
                    except orjson.JSONDecodeError:
                        continue  # What a kill cut short.
                    latest[entry[self.key_names[0]], entry[self.key_names[1]]] = entry | {
                        "prompt": None,
                        "row": row,
                    }
        return latest

    def begin(self, settings: dict[str, Any]) -> None:
        atomic.write_file(self._settings, orjson.dumps(settings, option=orjson.OPT_INDENT_2))
        with self._calls.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read() not in (b"", b"\n"):
                file.write(b"\n")

    def append(self, key: tuple[str, int | str], entry: Entry) -> None:
        line = dict(zip(self.key_names, key, strict=True)) | {"model": self.model} | entry
        with self._calls.open("ab") as file:
            file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
            file.flush()
            os.fsync(file.fileno())

    def discard(self) -> None:
        self._calls.unlink(missing_ok=True)
        atomic.remove(self._folder)
