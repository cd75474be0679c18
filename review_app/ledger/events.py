"""Ledger events, and the hashing that chains them."""

import hashlib
import re
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic, TypeVar

import orjson

from review_app.errors import BadInput
from review_app.ledger.identity import fingerprint
from review_app.ledger.payloads import Payload, RulingGiven, VerdictGiven
from review_app.names import any_of
from review_app.rows import Row, without

GENESIS = "0" * 64
SYSTEM_AUTHOR = "arbiter"
MAX_NAME_LENGTH = 120
PEOPLE = ("author", "subject")
"""The members of an event that name a person."""

WITHHELD = "(withheld)"
NAMES_A_PERSON = "(withheld: it names a person)"

_SALTED = (*PEOPLE, "note")
SALT_KEYS = {f"{key}_{part}" for key in _SALTED for part in ("salt", "digest")}
_UNHASHED = {"hash", "reviewer", *_SALTED, *(f"{key}_salt" for key in _SALTED)}
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")

Event = Row
"""A stored event, flat, exactly as the audit log shows it."""


class Verdict(StrEnum):
    """What a person can say of a case."""

    CORRECT = "correct"
    WRONG = "wrong"
    HALLUCINATION = "hallucination"
    BAD_KEY = "bad-key"
    UNSURE = "unsure"
    MET = "met"
    NOT_MET = "not-met"


JUDGEMENTS = (VerdictGiven.kind, RulingGiven.kind)

_Payload = TypeVar("_Payload", bound=Payload, covariant=True)


@dataclass(frozen=True, slots=True)
class Draft(Generic[_Payload]):
    """An event before the ledger has given it a time and a place in the chain."""

    author: str
    payload: _Payload
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def derived_id(*parts: object) -> str:
    """Return an id that every sender of the same event arrives at, so that a race stores it once."""
    return fingerprint(*parts)[:32]


def parse_object(text: str | bytes) -> Row:
    """Return the JSON object in a text. It is empty if the text holds anything else."""
    try:
        found = orjson.loads(text)
    except orjson.JSONDecodeError:
        return {}
    return found if isinstance(found, dict) else {}


def event_hash(event: Event) -> str:
    """Return an event's hash. It covers names and notes by their digests, so that they can be withheld."""
    sealed = without(event, _UNHASHED)
    return hashlib.sha256(orjson.dumps(sealed, option=orjson.OPT_SORT_KEYS)).hexdigest()


def salted(key: str, text: str, salt: str) -> dict[str, str]:
    """Return the members that hold a text which a publication may withhold: itself, its salt and digest."""
    digest = hashlib.sha256(f"{salt}:{text}".encode()).hexdigest()[:32]
    return {key: text, f"{key}_salt": salt, f"{key}_digest": digest}


def pseudonym(digest: str) -> str:
    """Return the name under which a publication shows the person whose name has this digest."""
    return f"reviewer-{digest[:8]}"


def mentions_of(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that finds any of these people in a note, by their whole name or by a word of it."""
    words = {word for name in names if name != SYSTEM_AUTHOR for word in (name, *_NAME_WORD.findall(name))}
    return re.compile(rf"(?<![a-z])(?:{any_of(words)})(?![a-z])", re.IGNORECASE)


def with_pseudonyms(event: Event, mentions: re.Pattern[str], roles: Iterable[str] = PEOPLE) -> Event:
    """Return the event with pseudonyms in these `roles`, and without a note that `mentions` someone.

    Its hash stays the same.
    """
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
    """Return whether any of these members, by default the names and the note, has been withheld."""
    return any(f"{key}_digest" in event and f"{key}_salt" not in event for key in keys)


def altered_member(event: Event) -> str | None:
    """Return the member whose name or note does not match its digest, if there is one."""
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


def person_name(name: str, noun: str = "a person") -> str:
    """Return a name with its spaces tidied, or refuse it as unfit to name `noun` in the ledger."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise BadInput(f"{name[:40]!r} cannot name {noun}: use 1 to {MAX_NAME_LENGTH} printable characters.")
    return name
