"""These are the files of a publication, and this is how the hash chain covers them.

The manifest holds the hash of every other file, and of the log as far as the ranking read it. The log goes on
to the event that records the manifest's hash. So the log's head stands for the whole folder.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import review_app
from review_app.errors import BadInput
from review_app.formats import PUBLICATION_FORMAT
from review_app.ledger.audit_log import ChainCheck, last_event_of, read_log
from review_app.ledger.events import Event
from review_app.ledger.payloads import Published
from review_app.migrations import old_publications
from review_app.ranking.results import Ranking
from review_app.store.atomic import file_hash
from review_app.store.manifest import MANIFEST, DamagedManifest, altered_files, read_manifest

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
    as_estimate: bool = False
    """The owner ended the review early, and the estimates are the result."""

    def status_of(self, ranking: Ranking) -> str:
        """Return whether the publication of this `ranking` is `final`, `estimated` or `provisional`."""
        return "estimated" if self.as_estimate else ranking.status


def parse(kind: TypeAdapter[Stored], text: bytes, path: Path, line: int | None = None) -> Stored:
    """Return the JSON `text` as this kind of record, or raise `BadInput` that names the file and line."""
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "it is damaged"
        raise BadInput.at(path, line, f"{where}: {problem['msg']}") from None


@cache
def program_fingerprint() -> str:
    """Return a hash of Arbiter's source. Two programs with the same one draw the same pages."""
    digest = hashlib.sha256()
    for path in sorted(Path(review_app.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".html", ".css"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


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


def stated_facts(folder: Path) -> dict[str, Any]:
    """Return the manifest without checking it, or an empty one where it is damaged."""
    try:
        return read_manifest(folder, PUBLICATION_FORMAT)
    except DamagedManifest:
        return {}


def file_faults(folder: Path, chain: ChainCheck) -> list[str]:
    """Return each way in which the files, the log and the manifest do not belong together.

    Args:
        folder: The published folder.
        chain: A new check, which follows the folder's log.
    """
    facts, log = stated_facts(folder), folder / AUDIT_FILE
    if facts.get("format") == 1:
        return old_publications.format_1_faults(log, facts, chain)
    faults = altered_files(folder, PUBLICATION_FORMAT, apart=AFTER_MANIFEST)
    if not log.is_file():
        faults.append(f"{log} was removed")
    elif facts:
        chain.may_withhold = old_publications.may_withhold_events(facts)
        last: Event = {}
        for last in read_log(log, chain):  # noqa: B007
            pass
        faults += chain.faults or _seal_faults(folder, last)
    return faults


def _seal_faults(folder: Path, last: Event) -> Iterator[str]:
    """Check that the log's `last` event records this manifest, and that the manifest records this log."""
    path = folder / MANIFEST
    recorded = (
        last.get("kind") == Published.kind and not last.get("withheld") and last.get("publication_hash")
    )
    if recorded != file_hash(path):
        yield f"{path} is not the one that the log's last event records: it was altered"
        return
    try:
        manifest = read_json(Manifest, path)
    except BadInput as error:
        yield str(error)
        return
    if log_hash(folder / AUDIT_FILE, manifest.ledger_count) != manifest.log_hash:
        yield f"{folder / AUDIT_FILE} was altered"


def read_json(kind: type[Stored], path: Path) -> Stored:
    """Return a JSON file of a publication as this kind of record."""
    return parse(TypeAdapter(kind), path.read_bytes(), path)
