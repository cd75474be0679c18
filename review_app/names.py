"""The one rule for when two spellings name the same item, task, model, benchmark or person."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))


def name_key(name: str) -> str:
    """Return a form shared by names that differ only in case, spacing, Unicode form or a final stop."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(INVISIBLE).casefold().split()).rstrip(".")


def known_spelling(name: str, known: Iterable[str]) -> str:
    """Return the one `known` name that `name` is a spelling of, or `name` if there are none or several."""
    key = name_key(name)
    alike = {other for other in known if name_key(other) == key}
    return alike.pop() if len(alike) == 1 else name


def usual_spellings(names: Iterable[str] | Mapping[str, int]) -> dict[str, str]:
    """Map each name to its most frequent spelling among these. In a tie, the first spelling wins."""
    usual: dict[str, str] = {}
    return {name: usual.setdefault(name_key(name), name) for name, _ in Counter(names).most_common()}


def taken_to_be(what: str, spellings: Mapping[str, str]) -> list[str]:
    """Return a sentence for each name that `spellings` changes. `what` is a noun, such as "model"."""
    return [f"The {what} {a!r} was taken to be {b!r}." for a, b in spellings.items() if a != b]


def text_hash(text: str) -> str:
    """Return the SHA-256 of a text, in hexadecimal. Stored hashes depend on it: never change it."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def any_of(texts: Iterable[str]) -> str:
    """Return a pattern that matches any of these texts, longest first, or nothing if there are none."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
