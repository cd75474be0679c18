"""The files of a publication, and how the chain covers them.

The manifest holds the hash of every other file, and of the log as far as the ranking read it. The log goes on
to the event that records the manifest's hash. So the log's head stands for the whole folder.
"""

import hashlib
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, Field

from review_app.ledger.audit_log import last_event_of

AUDIT_FILE = "audit.jsonl"
EVIDENCE_FILE = "evidence.jsonl"
GRID_FILE = "benchmark.toml"
METHOD_FILE = "method.json"
RANKING_FILE = "ranking.json"
SIGNATURE_FILE = "manifest.json.sig"
AFTER_MANIFEST = (AUDIT_FILE, SIGNATURE_FILE)


class Manifest(BaseModel):
    format: int
    benchmark: str
    time: str
    status: str
    inputs: str
    ledger_count: int = Field(ge=0, lt=2**31)
    ledger_head: str
    log_hash: str
    """Of the log's first `ledger_count` lines, which binds what they withhold too."""
    withheld: bool


class RunUse(BaseModel):
    failed_calls: int
    checkers: bool
    left_out: int
    """Calls that a retry or a newer version replaced, or whose item is no longer counted."""


class Method(BaseModel):
    """What the pages say that neither the evidence nor the log can show."""

    time: str
    arbiter_version: str
    drawn_by: str
    """A fingerprint of the program that drew the pages."""
    pseudonyms: bool
    withheld: bool
    items_hash: str | None
    amended_items: int
    alpha: float | None
    shared_cases: int
    runs: dict[str, RunUse]
    advisers: list[str] = []
    """A paragraph on each."""


def log_hash(log: Path, events: int) -> str:
    digest = hashlib.sha256()
    with log.open("rb") as file:
        for line in islice(file, events):
            digest.update(line)
    return digest.hexdigest()


def closing_head(folder: Path) -> str | None:
    """The head that the folder's log claims, unchecked."""
    log = folder / AUDIT_FILE
    return last.hash if log.is_file() and (last := last_event_of(log)) else None
