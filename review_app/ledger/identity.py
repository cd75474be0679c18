"""The hashes that tie a verdict to what was judged. Ledgers depend on them: never change one.

Each begins with a letter so that a spreadsheet does not take it for a number.
"""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

import orjson

from scoring import NO_KEY, Item, Key

CASE_ID = re.compile(r"c[0-9a-f]{31}")
BASIS = re.compile(r"[bf][0-9a-f]{15}")


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts, default=str)).hexdigest()


def case_id(benchmark: str, item: str, field: str, identity: str) -> str:
    return "c" + fingerprint(benchmark, item, field, identity)[:31]


def basis_of(item: Item, document_hash: str | None, key: Key) -> str:
    return "b" + fingerprint(item.question, item.context, document_hash, _hashable(key))[:15]


def figure_basis(key_basis: str, figure: str) -> str:
    """A figure's case is named by its offset, and another locale may read another figure there."""
    return "f" + hashlib.sha256(f"{key_basis}:{figure}".encode()).hexdigest()[:15]


def judged_basis(verdict: Mapping[str, Any]) -> str:
    """A figure's verdict of format 1 has the figure's text beside its basis, and not in it."""
    basis = str(verdict["basis"])
    if basis.startswith("b") and str(verdict.get("field")).startswith("figure@"):
        return figure_basis(basis, verdict.get("answer", ""))
    return basis


def key_fingerprint(key: Key) -> str:
    return fingerprint(_hashable(key))[:16]


def _hashable(key: Key) -> object:
    return False if key is NO_KEY else key
