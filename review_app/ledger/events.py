"""Ledger events, and the hashing that chains them."""

import hashlib
import re
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, TypeVar

import orjson

from review_app.errors import BadInput
from review_app.ledger.payloads import Payload, RulingGiven, VerdictGiven

GENESIS = "0" * 64
SYSTEM_AUTHOR = "arbiter"
MAX_NAME_LENGTH = 120
PEOPLE = ("author", "subject")
"""The keys of an event that name a person."""

WITHHELD = "(withheld)"
NAMES_A_PERSON = "(withheld: it names a person)"

_SALTED = (*PEOPLE, "note")
SALT_KEYS = {f"{key}_{part}" for key in _SALTED for part in ("salt", "digest")}
_UNHASHED = {"hash", "reviewer", *_SALTED, *(f"{key}_salt" for key in _SALTED)}
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")

Event = dict[str, Any]
"""A stored event, flat, exactly as the audit log shows it."""


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    HALLUCINATION = "hallucination"
    BAD_KEY = "bad-key"
    UNSURE = "unsure"


JUDGEMENTS = (VerdictGiven.kind, RulingGiven.kind)

Said = TypeVar("Said", bound=Payload, covariant=True)


@dataclass(frozen=True, slots=True)
class Draft(Generic[Said]):
    """An event before the ledger has given it a time and a place in the chain."""

    author: str
    payload: Said
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def derived_id(*parts: object) -> str:
    """An id that every sender of the same event arrives at, so that a race stores it once."""
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()[:32]


def event_hash(event: Event) -> str:
    """Names and notes are hashed through salted digests, so a publication can withhold them."""
    sealed = {key: value for key, value in event.items() if key not in _UNHASHED}
    return hashlib.sha256(orjson.dumps(sealed, option=orjson.OPT_SORT_KEYS)).hexdigest()


def salted(key: str, text: str, salt: str) -> dict[str, str]:
    """The keys under which an event holds a text that a publication may withhold."""
    digest = hashlib.sha256(f"{salt}:{text}".encode()).hexdigest()[:32]
    return {key: text, f"{key}_salt": salt, f"{key}_digest": digest}


def pseudonym(digest: str) -> str:
    return f"reviewer-{digest[:8]}"


def mentions_of(names: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these people in a note, by their whole name or by a word of it."""
    words = {word for name in names if name != SYSTEM_AUTHOR for word in (name, *_NAME_WORD.findall(name))}
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, words)) or '(?!)'})(?![a-z])", re.IGNORECASE)


def with_pseudonyms(event: Event, mentions: re.Pattern[str], roles: Iterable[str] = PEOPLE) -> Event:
    """Return the event, with the same hash, naming nobody in these `roles`."""
    masked = dict(event)
    for role in roles:
        if role in masked and masked[role] != SYSTEM_AUTHOR:
            masked[role] = pseudonym(masked[f"{role}_digest"])
            del masked[f"{role}_salt"]
    if "reviewer" in masked:
        masked["reviewer"] = masked["author"]
    if mentions.search(masked.get("note", "")):
        masked["note"] = NAMES_A_PERSON
        del masked["note_salt"]
    return masked


def is_masked(event: Event, keys: Iterable[str] = _SALTED) -> bool:
    """Whether a name or the note has been withheld."""
    return any(f"{key}_digest" in event and f"{key}_salt" not in event for key in keys)


def unmatched_text(event: Event) -> str | None:
    """The key of a name or note that is not the one that its digest commits to."""
    for key in _SALTED:
        text, salt, digest = event.get(key), event.get(f"{key}_salt"), event.get(f"{key}_digest")
        if digest is None:
            holds = key != "author" and text is None and salt is None
        elif salt is None:
            holds = text in ((WITHHELD, NAMES_A_PERSON) if key == "note" else (pseudonym(str(digest)),))
        else:
            holds = isinstance(text, str) and salted(key, text, str(salt))[f"{key}_digest"] == digest
        if not holds:
            return key
    signed = event["author"] if event.get("kind") in JUDGEMENTS else None
    return None if event.get("reviewer") == signed else "reviewer"


def person_name(name: str) -> str:
    """A name fit to sign events with."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(f"{name[:40]!r} cannot name a person: use 1 to {MAX_NAME_LENGTH} printable characters")
    return name
