"""The files of a publication, and how the chain covers them.

The manifest holds the hash of every other file, and of the log as far as the ranking read it. The log goes on
to the event that records the manifest's hash. So the log's head stands for the whole folder.
"""

import hashlib
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from review_app.errors import BadInput
from review_app.ledger.audit_log import last_event_of

AUDIT_FILE = "audit.jsonl"
EVIDENCE_FILE = "evidence.jsonl"
GRID_FILE = "benchmark.toml"
METHOD_FILE = "method.json"
RANKING_FILE = "ranking.json"
SIGNATURE_FILE = "manifest.json.sig"
AFTER_MANIFEST = (AUDIT_FILE, SIGNATURE_FILE)

Stored = TypeVar("Stored")


class Manifest(BaseModel):
    """The facts in `manifest.json`, which also holds the hash of each file."""

    format: int
    benchmark: str
    time: str
    status: str
    inputs: str
    ledger_count: int = Field(ge=0, lt=2**31)
    ledger_head: str
    log_hash: str
    """This hashes the log's first `ledger_count` lines, and so binds the events with withheld texts too."""
    withheld: bool


class RunUse(BaseModel):
    """How the ranking used one run."""

    failed_calls: int
    checkers: bool
    left_out: int
    """This many calls were replaced by a retry or a newer version, or their item no longer counts."""


class Method(BaseModel):
    """The facts in `method.json`: what the pages say that neither the evidence nor the log can show."""

    time: str
    arbiter_version: str
    drawn_by: str
    """This is the fingerprint of the program that drew the pages."""
    pseudonyms: bool
    withheld: bool
    items_hash: str | None
    amended_items: int
    alpha: float | None
    shared_cases: int
    runs: dict[str, RunUse]
    advisers: list[str] = []
    """Each adviser gets one paragraph."""


def parse(kind: TypeAdapter[Stored], text: bytes, path: Path, line: int | None = None) -> Stored:
    """Return the JSON `text` as this kind of record, or raise `BadInput` that names the file and line."""
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "it is damaged"
        raise BadInput.at(path, line, f"{where}: {problem['msg']}") from None


def log_hash(log: Path, events: int) -> str:
    """Return the SHA-256 of the log's first `events` lines."""
    digest = hashlib.sha256()
    with log.open("rb") as file:
        for line in islice(file, events):
            digest.update(line)
    return digest.hexdigest()


def closing_head(folder: Path) -> str | None:
    """Return the head that the folder's log claims to end at, without checking it."""
    log = folder / AUDIT_FILE
    return last.hash if log.is_file() and (last := last_event_of(log)) else None
