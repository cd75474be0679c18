"""Ledger events, and the hashing that chains them."""

import hashlib
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import orjson

from review_app.errors import BadInput

GENESIS = "0" * 64
SYSTEM_AUTHOR = "arbiter"
MAX_NAME_LENGTH = 120
PEOPLE = ("author", "subject")
"""The keys of an event that name a person."""

_UNHASHED = {"hash", "reviewer", *PEOPLE, *(f"{role}_salt" for role in PEOPLE)}

Event = dict[str, Any]
"""A stored event, flat, exactly as the audit log shows it."""


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    HALLUCINATION = "hallucination"
    BAD_KEY = "bad-key"
    UNSURE = "unsure"


class Kind(StrEnum):
    VERDICT = "verdict"
    RULING = "ruling"
    UNDO = "undo"
    SEED_SET = "seed-set"
    RUN_ADDED = "run-added"
    RUN_WITHDRAWN = "run-withdrawn"
    RUN_REINSTATED = "run-reinstated"
    KEY_KEPT = "key-kept"
    KEY_AMENDED = "key-amended"
    ITEM_DROPPED = "item-dropped"
    ITEM_REINSTATED = "item-reinstated"
    RULE_QUEUED = "rule-queued"
    PUBLISHED = "published"
    REVIEWER_SET_ASIDE = "reviewer-set-aside"
    REVIEWER_REINSTATED = "reviewer-reinstated"


JUDGEMENTS = (Kind.VERDICT, Kind.RULING)


@dataclass(frozen=True, slots=True)
class Draft:
    """An event before the ledger has given it a time and a place in the chain."""

    kind: Kind
    author: str
    fields: Mapping[str, Any]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    subject: str | None = None


def derived_id(*parts: object) -> str:
    """An id that every sender of the same event arrives at, so that a race stores it once."""
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()[:32]


def event_hash(event: Event) -> str:
    """Names are hashed through their salted digests, so a publication can withhold them."""
    sealed = {key: value for key, value in event.items() if key not in _UNHASHED}
    return hashlib.sha256(orjson.dumps(sealed, option=orjson.OPT_SORT_KEYS)).hexdigest()


def name_digest(name: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}:{name}".encode()).hexdigest()[:32]


def pseudonym(digest: str) -> str:
    return f"reviewer-{digest[:8]}"


def with_pseudonyms(event: Event) -> Event:
    """The same event, with the same hash, naming nobody."""
    masked = dict(event)
    for role in PEOPLE:
        if role in masked and masked[role] != SYSTEM_AUTHOR:
            masked[role] = pseudonym(masked[f"{role}_digest"])
            masked.pop(f"{role}_salt", None)
    if "reviewer" in masked:
        masked["reviewer"] = masked["author"]
    return masked


def names_hold(event: Event) -> bool:
    """Whether each name in the event is the one that its digest commits to."""
    for role in PEOPLE:
        name, salt, digest = event.get(role), event.get(f"{role}_salt"), event.get(f"{role}_digest")
        if digest is None:
            if role == "author" or name is not None:
                return False
        elif salt is None:
            if name != pseudonym(str(digest)):
                return False
        elif name_digest(str(name), str(salt)) != digest:
            return False
    return event.get("reviewer") == (event["author"] if event.get("kind") in JUDGEMENTS else None)


def person_name(name: str) -> str:
    """A name fit to sign events with."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(f"a name needs 1 to {MAX_NAME_LENGTH} printable characters, and {name[:40]!r} has not")
    return name
