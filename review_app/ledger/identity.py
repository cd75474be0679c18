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
    return hashlib.sha256(orjson.dumps(parts, default=str)).hexdigest()


def case_id(benchmark: str, item: str, field: str, identity: str) -> str:
    return "c" + fingerprint(benchmark, item, field, identity)[:31]


def basis_of(item: Item, document_hash: str | None, key: ParsedReference) -> str:
    return "b" + fingerprint(item.question, item.context, document_hash, _hashable(key))[:15]


def reference_fingerprint(key: ParsedReference) -> str:
    return fingerprint(_hashable(key))[:16]


def _hashable(key: ParsedReference) -> object:
    return False if key is NO_REFERENCE else key
