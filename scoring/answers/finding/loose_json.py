"""JSON as models write it: in prose, as a Python literal, with stray commas, damaged or cut off.

Unlike a repairing parser, this one reports what was damaged and never completes a value.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.answers.finding.found import Found, Place
from scoring.answers.rules import Rule
from scoring.identity import loose_key

_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|“[^“”\n]*+”"""
_KEY = r"""["'“][^"'“”\n]{1,80}["'”]|[A-Za-z_][\w-]{0,80}"""
_OPENING = re.compile(rf"\{{(?<![\w\\^]\{{)(?=\s*+(?://[^\n]{{0,200}}\s++)?(?:{_KEY})\s*+:)")
# A bare value keeps its commas, so that 1,250.40 is not read as 1.
_TOKEN = re.compile(
    rf"\s*+(?:(?://|#)[^\n]*+\s*+)*+(?:(?P<string>{_STRING})|(?P<mark>[\[\]{{}}:,])"
    r"""|(?P<bare>(?:[^\s"'“\[\]{}:,]|(?<=\d),(?=\d))++))""",
    re.DOTALL,
)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?")
_COMMA = re.compile(r"""\s*+,[\s"']""")
_MOST_RIVALS = 50


class Member(NamedTuple):
    key: str
    start: int
    end: int
    depth: int
    listed: bool
    """It belongs to an entry of a list, such as a line of an invoice."""


class Objects(NamedTuple):
    members: list[Member]
    end: int
    damage: Rule | None


class _Open(NamedTuple):
    mark: str
    start: int
    key: str
    listed: bool


def read_objects(reply: str, start: int, end: int) -> Objects | None:
    """The members of every object between `start` and `end`, at any depth."""
    members: list[Member] = []
    at, damage = start, None
    while opening := _OPENING.search(reply, at, end):
        at, closed = _read_object(reply, opening.start(), end, members)
        if not closed:
            damage = Rule.BROKEN_JSON if reply.find("}", at, end) >= 0 else Rule.CUT_OFF
            return Objects(members, end, damage)
    return Objects(members, at, None) if at > start else None


def _read_object(reply: str, at: int, end: int, members: list[Member]) -> tuple[int, bool]:
    """Adds the object's members, and says how far it got and whether the object closed there."""
    stack: list[_Open] = []
    key, expected = "", "value"
    while token := _TOKEN.match(reply, at, end):
        mark, in_list = token["mark"], bool(stack) and stack[-1].mark == "["
        start, at = token.start(token.lastgroup or 0), token.end()
        if mark in ("}", "]") and (expected in (",", "key") or in_list) and in_list == (mark == "]"):
            _, start, key, _ = stack.pop()
            if not stack:
                return at, True
        elif expected == "key" and not mark:
            key, expected = unquoted(reply[start:at]), ":"
            continue
        elif mark == expected:
            expected = "value" if mark == ":" or in_list else "key"
            continue
        elif expected == "value" and mark in ("{", "["):
            stack.append(_Open(mark, start, key, in_list or (bool(stack) and stack[-1].listed)))
            expected = "key" if mark == "{" else "value"
            continue
        elif expected != "value" or mark:
            return start, False
        if stack[-1].mark == "{":
            members.append(Member(key, start, at, len(stack), stack[-1].listed))
        expected = ","
    return at, False


def unquoted(raw: str) -> str:
    if raw[:1] not in ('"', "'", "“"):
        return raw
    if "\\" not in raw:
        return raw[1:-1]
    try:
        return str(json.loads('"' + raw[1:-1].replace("\\'", "'") + '"', strict=False))
    except ValueError:
        return raw[1:-1]


def value_at(reply: str, start: int, end: int) -> Found:
    """A JSON value as an answer."""
    raw = reply[start:end]
    if raw[0] in "\"'“":
        return Found(Place.JSON_TEXT, start + 1, end - 1, unquoted(raw).strip())
    if raw in ("null", "None"):
        return Found(Place.JSON_NULL, start, end, raw)
    return Found(Place.JSON_NUMBER if _NUMBER.fullmatch(raw) else Place.JSON_TEXT, start, end, raw)


def find_member(reply: str, objects: Objects, names: Sequence[str]) -> Found | None:
    """The value under the first of these names that the objects have, nearest the top."""
    matching = next(filter(None, (_named(objects, name) for name in names)), None)
    if objects.damage:
        return _complete(reply, objects, matching or []) or _recover(reply, objects, names)
    if not matching:
        return None
    nearest = min(member.depth for member in matching)
    *others, last = (member for member in matching if member.depth == nearest)
    rivals = tuple(dict.fromkeys(value_at(reply, other.start, other.end).text for other in others))
    doubtful = last.listed or len(rivals) > _MOST_RIVALS
    return value_at(reply, last.start, last.end)._replace(
        rivals=rivals, doubt=Rule.COMPETING_VALUES if doubtful else None
    )


def _named(objects: Objects, name: str) -> list[Member]:
    wanted = loose_key(name)
    return [member for member in objects.members if loose_key(member.key) == wanted]


def _complete(reply: str, objects: Objects, matching: list[Member]) -> Found | None:
    """The one top-level value that was finished, and followed by a comma, before the reply was cut off."""
    top = [member for member in matching if member.depth == 1]
    if objects.damage is not Rule.CUT_OFF or len(top) != 1 or not _COMMA.match(reply, top[0].end):
        return None
    return value_at(reply, top[0].start, top[0].end)._replace(doubt=Rule.CUT_OFF_LATER)


def _recover(reply: str, objects: Objects, names: Sequence[str]) -> Found:
    """What stands after the name in damaged JSON. It is shown to a person, never trusted."""
    for match in _mentions(reply, objects.end, names):
        start, end = match.span(match.lastgroup or 0)
        return Found(Place.JSON_TEXT, start, end, reply[start:end], objects.damage)
    return Found(Place.NOWHERE, doubt=objects.damage)


def _mentions(reply: str, end: int, names: Sequence[str]) -> Iterator[re.Match[str]]:
    for name in names:
        value = r"""(?:"(?P<quoted>[^"\n]*+)|(?P<bare>(?:[^,}\n]|,(?=\d))*+))"""
        yield from re.compile(rf"""(?<!\w){re.escape(name)}["']? ?:\s*+{value}""", re.IGNORECASE).finditer(
            reply, 0, end
        )
