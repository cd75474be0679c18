"""The hashes that tie a verdict to what was judged. Ledgers depend on them: never change one.

Each begins with a letter so that a spreadsheet does not take it for a number.
"""

import hashlib
import re

import orjson

from scoring import NO_REFERENCE, Item, ParsedReference

CASE_ID = re.compile(r"c[0-9a-f]{31}")
BASIS = re.compile(r"[bf][0-9a-f]{15}")


def fingerprint(*parts: object) -> str:
    """Return the SHA-256 of these values, written as a JSON list."""
    return hashlib.sha256(orjson.dumps(parts, default=str)).hexdigest()


def case_id(benchmark: str, item: str, field: str, identity: str) -> str:
    """Return the id of a case. `identity` is the whole reply, or the field's raw value in a JSON object."""
    return "c" + fingerprint(benchmark, item, field, identity)[:31]


def basis_of(item: Item, document_hash: str | None, reference: ParsedReference) -> str:
    """Return the hash of what a reviewer sees beside the answer. If it changes, a verdict is stale."""
    seen = item.question, item.context, document_hash, _hashable(reference), *(item.messages or ())
    return "b" + fingerprint(*seen)[:15]


def reference_fingerprint(reference: ParsedReference) -> str:
    """Return the hash by which a correction names the reference that it replaces."""
    return fingerprint(_hashable(reference))[:16]


def _hashable(reference: ParsedReference) -> object:
    return False if reference is NO_REFERENCE else reference
