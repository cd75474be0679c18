"""When two descriptions are of the same item."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import orjson
from rapidfuzz.fuzz import token_set_ratio
from rapidfuzz.utils import default_process

from review_app.intake.files.json_text import NotJson, parse
from review_app.names import name_key
from scoring.nesting import leaves

TEXTS = ("question", "context", "document")
IDENTIFYING = (*TEXTS, "reference")
_LEAST_LIKENESS = 60
_ROWS = re.compile(r"\[\s*[{\]]")


def comparable(value: Any) -> Any:
    """Spacing, composed accents and the order of accepted answers differ between copies of one item."""
    if isinstance(value, str):
        return " ".join(unicodedata.normalize("NFC", value).split())
    if isinstance(value, dict):
        return {name: comparable(value[name]) for name in sorted(value)}
    if not isinstance(value, list):
        return value
    if not all(isinstance(member, str) for member in value):
        return list(map(comparable, value))
    accepted = sorted(set(map(comparable, value)))
    return accepted[0] if len(accepted) == 1 else accepted


def differences(
    had: Mapping[str, Any], given: Mapping[str, Any], among: Iterable[str] = IDENTIFYING
) -> list[str]:
    """The attributes that both have, and that really differ."""
    return [
        name
        for name in among
        if name in had and name in given and had[name] != given[name]
        if _plain(name, had[name]) != _plain(name, given[name])
    ]


def is_another_question(one: str, other: str) -> bool:
    """Return whether two prompts share too few words to be one question under two templates."""
    return token_set_ratio(one, other, processor=default_process) < _LEAST_LIKENESS


def content_id(attributes: Mapping[str, Any]) -> str:
    """The id of an item that was given none. Stored verdicts depend on it: never change it."""
    content = {name: attributes[name] for name in IDENTIFYING if name in attributes}
    return "q" + hashlib.sha256(orjson.dumps(comparable(content))).hexdigest()[:12]


def as_rows(text: str) -> Any:
    """The rows that the text lists in JSON, or else the text."""
    with suppress(NotJson):
        if _ROWS.match(text):
            return parse(text)
    return text


def _plain(attribute: str, value: Any) -> Any:
    if attribute == "reference" and isinstance(value, dict):
        # Workspaces of format 1 hold a sheet's nested fields under flat names, and its rows as text.
        value = {
            ".".join(route): as_rows(key) if isinstance(key, str) else key for route, key in leaves(value)
        }
    return name_key(value) if attribute == "task" else comparable(value)
