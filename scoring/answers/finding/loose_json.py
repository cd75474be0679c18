"""This module reads JSON as models write it: in prose, as a Python literal, damaged or cut off.

Unlike a repairing parser, it reports what was damaged and never completes a value.
"""

import json
import re
from collections.abc import Sequence

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.markup import stripped
from scoring.answers.finding.structure import Node, Structure, answer_of
from scoring.answers.rules import Rule

_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|“[^“”\n]*+”"""
_KEY = r"""["'“][^"'“”\n]{1,80}["'”]|[A-Za-z_][\w-]{0,80}"""
_OPENING = re.compile(rf"(?:\[\s*+)?\{{(?<![\w\\^]\{{)(?=\s*+(?://[^\n]{{0,200}}\s++)?(?:{_KEY})\s*+:)")
# A bare value keeps its commas, so that 1,250.40 is not read as 1.
_TOKEN = re.compile(
    rf"\s*+(?:(?://|#)[^\n]*+\s*+)*+(?:(?P<string>{_STRING})|(?P<mark>[\[\]{{}}:,])"
    r"""|(?P<bare>(?:[^\s"'“\[\]{}:,]|(?<=\d),(?=\d))++))""",
    re.DOTALL,
)
NUMBER = re.compile(r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?")
_DAMAGED_VALUE = r"""["']? ?:\s*+(?:"(?P<quoted>[^"\n]*+)|(?P<bare>(?:[^,}\n]|,(?=\d))*+))"""
_COMMA = re.compile(r"""\s*+,[\s"']""")
_ESCAPE_OR_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\?.", re.DOTALL)


def read_json(reply: str, start: int, end: int) -> Structure | None:
    """Return every object, or list of objects, between `start` and `end`, or None if there is none."""
    roots: list[Node] = []
    at = start
    while opening := _OPENING.search(reply, at, end):
        root, at = read_node(reply, opening.start(), end)
        roots.append(root)
        if not root.closed:
            damage = Rule.BROKEN_JSON if reply.find("}", at, end) >= 0 else Rule.CUT_OFF
            return Structure("JSON", roots, end, damage)
    return Structure("JSON", roots, at) if roots else None


def read_node(reply: str, at: int, end: int) -> tuple[Node, int]:
    """Return the object or list that opens at `at`, and the position up to which it could be read."""
    roots: list[Node] = []
    stack = [Node(at, end, entries=roots)]
    key, expected = "", "value"
    while token := _TOKEN.match(reply, at, end):
        mark, in_list = token["mark"], stack[-1].entries is not None
        start, at = token.start(token.lastgroup or 0), token.end()
        if mark in ("}", "]") and (expected in (",", "key") or in_list) and in_list == (mark == "]"):
            node = stack.pop()
            node.end, node.closed, expected = at, True, ","
            if len(stack) == 1:
                break
        elif expected == "key" and not mark:
            key, expected = unquoted(reply[start:at]), ":"
        elif mark == expected:
            expected = "value" if mark == ":" or in_list else "key"
        elif expected == "value" and mark in ("{", "["):
            node = Node(start, end, closed=False)
            node.members, node.entries, expected = ([], None, "key") if mark == "{" else (None, [], "value")
            stack[-1].add(key, node)
            stack.append(node)
        elif expected == "value" and not mark:
            stack[-1].add(key, Node(start, at, value_at(reply, start, at)))
            expected = ","
        else:
            return roots[0], start
    return roots[0], at


def decoded(reply: str, node: Node) -> Node:
    """Return the object or list that a string node holds as JSON, or else the node itself.

    The positions of the result are positions in the reply.
    """
    if not (node.scalar and node.scalar.text[:1] in ("[", "{")):
        return node
    text, start = node.scalar.text, stripped(reply, node.scalar.start, node.scalar.end).start
    inner, read_to = read_node(text, 0, len(text))
    if not inner.closed or read_to < len(text):
        return node
    written = _ESCAPE_OR_CHARACTER.finditer(reply, start, node.scalar.end)
    places = [*(character.start() for character in written), *[node.scalar.end] * (len(text) + 1)]
    waiting = [inner]
    while waiting:
        part = waiting.pop()
        part.start, part.end = places[part.start], places[part.end]
        if part.scalar:
            part.scalar = part.scalar._replace(start=places[part.scalar.start], end=places[part.scalar.end])
        waiting += part.entries or [member for _, member in part.pairs]
    return inner


def unquoted(raw: str) -> str:
    """Return a JSON or Python string without its quotes and escapes. Other text is unchanged."""
    if raw[:1] not in ('"', "'", "“"):
        return raw
    try:
        return str(json.loads('"' + raw[1:-1].replace("\\'", "'") + '"', strict=False))
    except ValueError:
        return raw[1:-1]


def value_at(reply: str, start: int, end: int) -> Found:
    """Return the JSON string, number or null between these positions as an answer."""
    raw = reply[start:end]
    if raw[0] in "\"'“":
        return Found(Place.JSON_TEXT, start + 1, end - 1, unquoted(raw).strip())
    if raw in ("null", "None"):
        return Found(Place.JSON_NULL, start, end, raw)
    return Found(Place.JSON_NUMBER if NUMBER.fullmatch(raw) else Place.JSON_TEXT, start, end, raw)


def find_damaged(reply: str, structure: Structure, names: Sequence[str]) -> Found:
    """Return a field's value from damaged JSON, marked with a doubt.

    A top-level value that was finished, and followed by a comma, before the reply was cut off gets
    `CUT_OFF_LATER`. Any other text after the name is only shown to a reviewer.
    """
    top = [member.node for member in structure.named(names) if member.depth == 1 and member.node.closed]
    if structure.damage is Rule.CUT_OFF and len(top) == 1 and _COMMA.match(reply, top[0].end):
        found = answer_of(reply, top[0])
        return found._replace(doubt=found.doubt or Rule.CUT_OFF_LATER)
    for name in names:
        pattern = re.compile(rf"(?<!\w){re.escape(name)}{_DAMAGED_VALUE}", re.IGNORECASE)
        if match := pattern.search(reply, 0, structure.end):
            return Found.between(Place.JSON_TEXT, reply, *match.span(match.lastgroup or 0), structure.damage)
    return Found(Place.NOWHERE, doubt=structure.damage)
