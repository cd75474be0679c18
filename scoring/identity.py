"""This module defines what makes two answers the same case.

Stored verdicts are keyed by these strings, so they must never change. For that reason this module
shares no code with the rest of the scorer, whose reading of a reply is free to improve.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.item import PLAIN_FIELD

# A stripped reply never starts with white space, so these can never equal one.
_VALUE_PREFIX = "\tjson:"
_ABSENT = "\tabsent"
_CELL_PREFIX = "\tcell:"

MAX_DEPTH = 64

_FENCED = re.compile(r"```[A-Za-z0-9]*\s*(?=\{)")
_BLANK = re.compile(r"[ \t\n\r]*")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_STRING_OR_BLANK = re.compile(r'("(?:[^"\\]++|\\.)*+"?|\\.)|[ \t\n\r]++', re.DOTALL)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class WholeObject(NamedTuple):
    """This describes a reply that is one well-formed JSON object."""

    spans: dict[str, tuple[int, int]]
    """Where each top-level value stands in the reply."""
    keys: list[str]
    """Every key, at any depth."""


def identity_of(reply: str, whole: WholeObject | None, names: Sequence[str]) -> str:
    """Return the identity of one field's answer. `names` is the field's name, then its aliases."""
    if whole is None:
        return reply.strip()
    for name in names:
        if span := whole.spans.get(name):
            return _VALUE_PREFIX + reply[span[0] : span[1]]
    # Where the answer may stand under another key, "absent" would merge different answers.
    if names[0] == PLAIN_FIELD or {*map(loose_key, names)} & {*map(loose_key, whole.keys)}:
        return reply.strip()
    return _ABSENT


def nested_identity(reply: str, value: tuple[int, int] | None) -> str:
    """Return the identity of a nested field's answer.

    `value` is its span, if the reply is one JSON object that has the field exactly once.
    """
    return _VALUE_PREFIX + reply[value[0] : value[1]] if value else reply.strip()


def cell_identity(around: str, row: str, cell: str | None) -> str:
    """Return the identity of a cell, which includes its row so that no verdict moves to another row.

    `around` is the digest of whatever else the verdict rests on. `cell` is None if the row lacks it.
    """
    compact = _STRING_OR_BLANK.sub(lambda token: token[1] or "", row)
    return f"{_CELL_PREFIX}{around}:{digest(compact)}:{_ABSENT if cell is None else _VALUE_PREFIX + cell}"


def digest(text: str) -> str:
    """Return the SHA-256 of the text, in hexadecimal."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def shown_answer(identity: str) -> str:
    """Return what a reviewer sees as the answer of the case with this identity."""
    if identity.startswith(_CELL_PREFIX):
        identity = identity.split(":", 3)[3]
    return "(not in the reply)" if identity == _ABSENT else identity.removeprefix(_VALUE_PREFIX)


def loose_key(key: str) -> str:
    """Return a form of a JSON key that is equal for `due_date`, `Due Date` and `dueDate`."""
    return _NOT_ALPHANUMERIC.sub("", key).casefold()


def whole_object(reply: str) -> WholeObject | None:
    """Return the reply as one JSON object, bare or fenced, with no repeated key, or else None."""
    text = reply.strip()
    if not text.startswith(("{", "```")):
        return None
    start = len(reply) - len(reply.lstrip())
    end = start + len(text)
    if fence := _FENCED.match(reply, start):
        if not text.endswith("```"):
            return None
        start, end = fence.end(), end - 3
    if reply[start] != "{" or _too_deep(text):
        return None
    try:
        whole, closed_at = _read_members(reply, start)
    except (ValueError, IndexError):
        return None
    return None if reply[closed_at:end].strip() else whole


def _too_deep(text: str) -> bool:
    """Return whether the nesting passes a fixed limit. The interpreter's own depends on the caller."""
    if text.count("{") + text.count("[") <= MAX_DEPTH:
        return False
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += (token in "[{") - (token in "]}")
        if depth > MAX_DEPTH:
            return True
    return False


def _read_members(reply: str, start: int) -> tuple[WholeObject, int]:
    whole = WholeObject({}, [])

    def note_keys(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            raise ValueError("a repeated key")
        whole.keys.extend(key for key, _ in pairs)

    decode = json.JSONDecoder(object_pairs_hook=note_keys, parse_int=len, parse_constant=_refuse).raw_decode
    at = _skip_blank(reply, start + 1)
    more = reply[at] != "}"
    while more:
        key, after_key = decode(reply, at)
        colon = _skip_blank(reply, after_key)
        if not isinstance(key, str) or key in whole.spans or reply[colon] != ":":
            raise ValueError("not a new member")
        value_start = _skip_blank(reply, colon + 1)
        value_end = decode(reply, value_start)[1]
        whole.spans[key] = (value_start, value_end)
        at = _skip_blank(reply, value_end)
        if more := reply[at] == ",":
            at = _skip_blank(reply, at + 1)
    if reply[at] != "}":
        raise ValueError("not closed")
    whole.keys.extend(whole.spans)
    return whole, at + 1


def _skip_blank(reply: str, at: int) -> int:
    blank = _BLANK.match(reply, at)
    return blank.end() if blank else at


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")
