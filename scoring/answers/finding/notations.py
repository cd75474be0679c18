"""This module reads replies in YAML, XML or a Markdown table.

Only the parsers' events are used: no object is built, no alias or entity is expanded, and every value stays
the text that was written, so `NO` is not false and `1.10` is not 1.1.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from xml.parsers import expat

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.loose_json import NUMBER
from scoring.answers.finding.markup import stripped, without_markup
from scoring.answers.finding.structure import VALUE, Node, Structure, with_unit
from scoring.answers.rules import Rule
from scoring.identity import MAX_DEPTH, loose_key
from scoring.text.scale_headings import scale_headings

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from yaml import ScalarEvent

LONGEST = 300_000
"""A reply of more characters than this is not read in these notations."""

_YAML_FENCE = re.compile(r"```ya?ml[ \t]*\r?\n(?P<body>.*?)(?:(?P<closed>```)|\Z)", re.DOTALL | re.IGNORECASE)
_KEY_LINE = r"""(?:- )?["']?\w[^:\n]{0,60}:(?!\S)[^\n]*+"""
_BARE_YAML = re.compile(rf"^{_KEY_LINE}(?:\n(?:{_KEY_LINE}|[-# \t][^\n]*+|\r?(?=\n)))*+", re.MULTILINE)
_YAML_NULLS = ("", "~", "null", "Null", "NULL")
_NUMBER_SIGN = re.compile(r"[ \t]*+(#[^\s#][^\r\n]*+)")
_ELEMENT = re.compile(r"<[^\W\d][\w:.-]*+(?:\s[^<>]*+)?/?>")
_TAG = re.compile(r"""<(?:[^>"']|"[^"]*+"|'[^']*+')*+>""")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_AMPERSAND_STAND_IN = "\x7f"
_TABLE_RULE = re.compile(r"-[: ]{0,3}\||\|[: ]{0,3}-")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
_HEADING_UNIT = re.compile(r"[(（]([^()（）]{1,30})[)）][*_]{0,2}\Z")


def structures_in(reply: str, start: int, end: int) -> list[Structure]:
    """Return the YAML, the XML and the tables between `start` and `end`, one structure for each."""
    if end - start > LONGEST:
        return []
    return [read for reader in (_yaml, _xml, _tables) if (read := reader(reply, start, end))]


def _null(start: int, end: int) -> Node:
    return Node.of(Found(Place.JSON_NULL, start, end, "null"))


def _yaml(reply: str, start: int, end: int) -> Structure | None:
    fenced = list(_YAML_FENCE.finditer(reply, start, end))
    bare = None if fenced else _BARE_YAML.search(reply, start, end)
    spans = [bare.span()] if bare else [block.span("body") for block in fenced]
    try:
        roots = [root for span in spans for root in _yaml_roots(reply, *span, bare=bool(bare))]
    except ValueError:
        return None
    if not (roots := [root for root in roots if not root.scalar]):
        return None
    return Structure("YAML", roots, spans[-1][1], complete=bool(fenced and fenced[-1]["closed"]))


def _yaml_roots(reply: str, start: int, end: int, bare: bool) -> list[Node]:
    import yaml

    roots: list[Node] = []
    stack, keys = [Node(start, end, entries=roots)], list[Node | None]([None])
    anchors: dict[str | None, Node] = {}
    try:
        for event in yaml.parse(reply[start:end], getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            first, last = (
                start + mark.index if mark else start for mark in (event.start_mark, event.end_mark)
            )
            if isinstance(event, yaml.CollectionStartEvent) and len(stack) < MAX_DEPTH:
                is_list = isinstance(event, yaml.SequenceStartEvent)
                stack.append(Node(first, last, entries=[]) if is_list else Node(first, last, members=[]))
                keys.append(None)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                node, _ = stack.pop(), keys.pop()
                node.end = last if last > first else node.end
            elif isinstance(event, yaml.ScalarEvent):
                node = anchors[event.anchor] = _yaml_scalar(reply, event, first, last, bare)
            elif isinstance(event, yaml.AliasEvent) and event.anchor in anchors:
                node = anchors[event.anchor]
            elif isinstance(event, yaml.NodeEvent):
                raise ValueError("too deep, or an alias of more than a scalar")
            else:
                continue
            parent, key = stack[-1], keys[-1]
            parent.end = max(parent.end, node.end)
            keys[-1] = node if parent.members is not None and key is None else None
            # Unfenced, "Total:" and nothing more may be a heading.
            if not keys[-1] and not (bare and len(stack) == 2 and node.start == node.end):
                if key and node.start == node.end:
                    node = _null(key.start, node.end)
                parent.add(reply[key.start : key.end] if key else "", node)
    except yaml.YAMLError as error:
        raise ValueError("not YAML") from error
    return roots


def _yaml_scalar(reply: str, event: "ScalarEvent", start: int, end: int, bare: bool) -> Node:
    text = event.value.strip()
    if event.tag and not event.tag.endswith(("2002:str", "2002:int", "2002:float")):
        raise ValueError("a tag may mean anything")
    if event.style:
        quoted = reply[start] in "\"'"
        return Node.of(Found(Place.JSON_TEXT, *stripped(reply, start + quoted, end - quoted), text))
    if sign := _NUMBER_SIGN.match(reply, end):  # "Invoice #12" is meant whole.
        start, end = stripped(reply, start, sign.end())
        text = reply[start:end]
    if text in _YAML_NULLS:
        return _null(start, end)
    if not bare:
        return Node.of(
            Found(Place.JSON_NUMBER if NUMBER.fullmatch(text) else Place.JSON_TEXT, start, end, text)
        )
    if text == reply[start:end]:
        return Node.of(Found.between(Place.LINE, reply, *without_markup(reply, start, end)))
    return Node.of(Found(Place.LINE, start, end, text))


class _Elements:
    """This builds the tree of an XML fragment. Inside our own root, the fragment can declare no entity."""

    def __init__(self, reply: str, start: int, end: int) -> None:
        self._reply = reply
        self._bytes = b"<_>" + _BARE_AMPERSAND.sub(_AMPERSAND_STAND_IN, reply[start:end]).encode()
        self._at_byte, self._at = 0, start - len("<_>")
        self._texts: list[list[str]] = [[]]
        self.stack = [Node(start, end, members=[])]
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._open, self._close
        self._parser.CharacterDataHandler = lambda text: self._texts[-1].append(text)
        self._parser.Parse(self._bytes, False)

    def _tag(self) -> tuple[int, int]:
        reached = self._parser.CurrentByteIndex
        self._at += len(self._bytes[self._at_byte : reached].decode())
        self._at_byte = reached
        tag = _TAG.match(self._reply, self._at)
        return tag.span() if tag else (self._at, self._at)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if not self._parser.CurrentByteIndex:
            return
        if len(self.stack) > MAX_DEPTH:
            raise ValueError("too deep")
        node = Node(*self._tag(), members=[], closed=False)
        for key, text in attributes.items():
            if not key.startswith(("xmlns", "xsi:")):
                at = self._reply.find(text, self._reply.find(key, node.start, node.end) + len(key), node.end)
                span = (at, at + len(text)) if at >= 0 and text else (node.start, node.end)
                node.add(key, self._scalar(*span, text))
        self.stack[-1].add(name.rpartition(":")[2], node)
        self.stack.append(node)
        self._texts.append([])

    def _close(self, name: str) -> None:
        if len(self.stack) == 1:
            raise ValueError("it closes our root")
        node, text = self.stack.pop(), "".join(self._texts.pop()).strip()
        opened, node.closed = node.end, True
        closing, node.end = (opened, opened) if self._reply[opened - 2] == "/" else self._tag()
        has_elements = any(inner.start >= opened for _, inner in node.pairs)
        if has_elements and not text:
            return
        if has_elements:
            span = stripped(self._reply, opened, closing)
            value = Node.of(Found.between(Place.JSON_TEXT, self._reply, *span, Rule.AMBIGUOUS))
        else:
            value = self._scalar(
                *(stripped(self._reply, opened, closing) if text else (node.start, node.end)), text
            )
        if not node.members:
            node.scalar, node.members = value.scalar, None
        elif text or not node.named([VALUE]):
            node.add(VALUE, value)

    @staticmethod
    def _scalar(start: int, end: int, text: str) -> Node:
        if text in ("", "null"):
            return _null(start, end)
        return Node.of(Found(Place.JSON_TEXT, start, end, text.replace(_AMPERSAND_STAND_IN, "&")))


def _xml(reply: str, start: int, end: int) -> Structure | None:
    if not (first := _ELEMENT.search(reply, start, end)):
        return None
    end = reply.rfind(">", start, end) + 1
    try:
        root, *unclosed = _Elements(reply, first.start(), end).stack
    except (expat.ExpatError, ValueError):
        return None
    tops = [node for _, node in root.pairs]
    complete = len(tops) == 1 and any(inner.start > first.end() - 1 for _, inner in tops[0].pairs)
    return Structure("XML", [root], end, Rule.CUT_OFF if unclosed else None, complete)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("table").disable("inline")


def _tables(reply: str, start: int, end: int) -> Structure | None:
    if not _TABLE_RULE.search(reply, start, end):
        return None
    roots = [_table(heads, rows) for heads, *rows in _table_cells(reply, start, end)]
    return Structure("table", roots, roots[-1].end, complete=False) if roots else None


def _table_cells(reply: str, start: int, end: int) -> Iterator[list[list[Found]]]:
    lines = list(_LINE.finditer(reply, start, end))
    rows: list[list[Found]] = []
    at = line_end = 0
    for token in _markdown().parse(reply[start:end]):
        if token.type == "table_open":
            rows = []
        elif token.type == "tr_open" and token.map:
            at, line_end = lines[token.map[0]].span()
            # Markdown takes the prose under a table for more rows.
            line_end *= "|" in reply[at:line_end]
            rows += [[]] if line_end else []
        elif token.type == "inline" and line_end:
            written = token.content.replace("|", "\\|")
            at = max(at, reply.find(written, at, line_end))
            first, last = without_markup(reply, at, at + len(written))
            text, at = reply[first:last].replace("\\|", "|"), at + len(written)
            place = Place.JSON_NULL if text in ("", "null") else Place.JSON_TEXT
            rows[-1].append(Found(place, first, last, text or "null"))
        elif token.type == "table_close":
            line_end = 0
            yield rows


def _table(heads: list[Found], rows: list[list[Found]]) -> Node:
    """Return a table as a list of rows that is also an object.

    Its members are named by each row's first cell and, if there is only one row, by the column headings.
    """
    entries: list[Node] = []
    table = Node(heads[0].start, (rows or [heads])[-1][-1].end, members=[], entries=entries)
    names, units = zip(*(_name_and_unit(head) for head in heads), strict=True)
    for row in rows:
        cells = [Node.of(_with_heading_unit(cell, unit)) for cell, unit in zip(row, units, strict=True)]
        members = list(zip(map(loose_key, names), cells, strict=True))
        entries.append(Node(row[0].start, row[-1].end, members=members))
        if len(rows) == 1:
            table.members = list(members)
        name, unit = _name_and_unit(row[0])
        if len(cells) == 2 and cells[1].scalar:
            table.add(name, Node.of(_with_heading_unit(cells[1].scalar, unit)))
        elif len(cells) > 2:
            table.add(name, Node(row[0].end, row[-1].end, members=members[1:]))
    return table


def _name_and_unit(heading: Found) -> tuple[str, str | None]:
    """Split a heading such as `Total (EUR)`. The unit is None for a scale that is not in brackets."""
    if unit := _HEADING_UNIT.search(heading.text):
        return heading.text[: unit.start()], unit[1]
    return heading.text, None if any(scale_headings(heading.text)) else ""


def _with_heading_unit(cell: Found, unit: str | None) -> Found:
    return cell._replace(doubt=Rule.UNCLEAR_UNIT) if unit is None else with_unit(cell, unit)
