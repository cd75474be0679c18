"""A reply's data as a tree, whatever its notation, and the answer that a part of it gives."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scoring.answers.finding.found import Found, Place
from scoring.answers.rules import Rule
from scoring.identity import loose_key
from scoring.text.locales import word_set
from scoring.text.words import has_digit

VALUE = "value"

# The keys of a wrapper such as {"value": 7.5, "currency": "EUR", "confidence": 0.9}.
_VALUE_KEYS = (VALUE, "val", "answer", "finalanswer", "result", "extractedvalue", "amount", "content", "text")
_NAME_KEYS = ("field", "name", "key", "label")
_UNIT_KEYS = word_set("unit units uom currency currencycode ccy")
_REMARK_KEYS = word_set(
    "confidence confidencescore conf score probability certainty logprob page pages pagenumber line bbox box "
    "boundingbox polygon span offset start end location source sources evidence quote citation citations "
    "snippet raw rawtext rawvalue text content reason reasoning explanation rationale justification "
    "type datatype format lang language id key field label name"
)
_MOST_RIVALS = 50


@dataclass(slots=True)
class Node:
    """A scalar, an object or a list, and where it stands in the reply."""

    start: int
    end: int
    scalar: Found | None = None
    members: "list[tuple[str, Node]] | None" = None
    """By `loose_key`. A key may be repeated."""
    entries: "list[Node] | None" = None
    closed: bool = True

    @classmethod
    def of(cls, scalar: Found) -> "Node":
        return cls(scalar.start, scalar.end, scalar)

    @property
    def is_null(self) -> bool:
        return self.scalar is not None and self.scalar.place is Place.JSON_NULL

    def add(self, key: str, node: "Node") -> None:
        if self.members is not None:
            self.members.append((loose_key(key), node))
        elif self.entries is not None:
            self.entries.append(node)

    def named(self, names: Sequence[str]) -> "list[Node]":
        """The members under the first of these loose keys that it has."""
        for name in names:
            if nodes := [node for key, node in self.members or () if key == name]:
                return nodes
        return []


class Member(NamedTuple):
    key: str
    node: Node
    depth: int
    listed: bool
    """It belongs to an entry of a list, such as a line of an invoice."""


@dataclass(frozen=True)
class Structure:
    """All that a reply writes in one notation."""

    notation: str
    roots: list[Node]
    end: int
    damage: Rule | None = None
    complete: bool = True
    """It is plainly the reply's data, so a field that it lacks is missing."""

    @cached_property
    def members(self) -> list[Member]:
        """At any depth, nearest the top first. A list around it all is no depth."""
        tops = (
            top for root in self.roots for top in ([root] if root.members is not None else root.entries or ())
        )
        members, waiting = [], deque((top, 1, False) for top in tops)
        while waiting:
            node, depth, listed = waiting.popleft()
            for key, inner in node.members or ():
                members.append(Member(key, inner, depth, listed))
                waiting.append((inner, depth + 1, listed))
            # <field name="total">. Not in JSON, where all objects that lack a key share one case.
            if self.notation in ("YAML", "XML") and node.named([VALUE]):
                labels = (label.scalar.text for label in node.named(_NAME_KEYS) if label.scalar)
                members += (Member(loose_key(label), node, depth, False) for label in labels)
            waiting.extend((entry, depth + 1, True) for entry in node.entries or ())
        return members

    @cached_property
    def _by_key(self) -> dict[str, list[Member]]:
        by_key = defaultdict(list)
        for member in self.members:
            by_key[member.key].append(member)
        return by_key

    def named(self, names: Sequence[str]) -> list[Member]:
        """Those nearest the top, under the first of these names that it has."""
        matching = next(filter(None, (self._by_key.get(loose_key(name)) for name in names)), [])
        return [member for member in matching if member.depth == matching[0].depth]

    def lacks(self, reply: str, names: Sequence[str]) -> bool:
        """Of a field that was not found. Other notations than JSON may be mere markup around an answer."""
        if self.damage or self.notation == "JSON":
            return not self.damage
        keys, written = {member.key for member in self.members if member.node.scalar}, loose_key(reply)
        return self.complete and len(keys) > 1 and not any(loose_key(name) in written for name in names)

    def find(self, reply: str, names: Sequence[str]) -> Found | None:
        if not (members := self.named(names)):
            return None
        found = last_answer(reply, [member.node for member in members])
        return found._replace(doubt=Rule.COMPETING_VALUES) if members[-1].listed else found


def last_answer(reply: str, nodes: Sequence[Node]) -> Found:
    """The others are its rivals."""
    found = answer_of(reply, nodes[-1])
    if len(nodes) == 1:
        return found
    rivals = tuple(dict.fromkeys(answer_of(reply, other).text for other in nodes[:-1]))
    return found._replace(
        rivals=rivals, doubt=Rule.COMPETING_VALUES if len(rivals) > _MOST_RIVALS else found.doubt
    )


def answer_of(reply: str, node: Node) -> Found:
    if node.scalar:
        return node.scalar
    if wrapped := unwrapped(reply, node):
        return wrapped
    text = reply[node.start : node.end]
    if text[:1] in "[{":
        return Found(Place.JSON_TEXT, node.start, node.end, text)
    # Without its brackets a structure is no value, unless it lists plain ones.
    parts = node.entries or [inner for key, inner in node.members or () if key == (node.members or [])[0][0]]
    values = [part.scalar.text for part in parts if part.scalar]
    if len(values) == len(node.entries or node.members or ()) and (node.entries or len(values) > 1):
        return Found(Place.JSON_TEXT, node.start, node.end, ", ".join(values))
    return Found(Place.JSON_TEXT, node.start, node.end, text, Rule.AMBIGUOUS)


def unwrapped(reply: str, node: Node) -> Found | None:
    """The value of a wrapper, with its unit. Anything else beside it may change what it means: a doubt."""
    if node.entries and len(node.entries) == 1 and node.members is None:
        node = node.entries[0]
    members = dict(node.members or ())
    key = next((key for key in _VALUE_KEYS if key in members), None)
    if key is None or len(members) < len(node.members or ()) or members[key].members is not None:
        return None
    inner = members.pop(key)
    found = inner.scalar or Found(Place.JSON_TEXT, inner.start, inner.end, reply[inner.start : inner.end])
    others = {name: other for name, other in members.items() if not other.is_null}
    if found.place is Place.JSON_NULL:
        # "found": false or "status": "missing" only say so again.
        unread = [
            name
            for name, other in others.items()
            if name not in _REMARK_KEYS and (name in _VALUE_KEYS or has_digit(reply[other.start : other.end]))
        ]
    else:
        unread = [name for name in others if name not in _REMARK_KEYS and name not in _UNIT_KEYS]
        units = [other.scalar.text for name, other in others.items() if name in _UNIT_KEYS and other.scalar]
        found = with_unit(found, " ".join(units))
    return found._replace(doubt=Rule.AMBIGUOUS) if unread else found


def with_unit(found: Found, unit: str) -> Found:
    if not unit or not found.text[-1:].isdigit():
        return found
    # Beside a unit it is text, and some locales would take the point of 1.250 for a separator.
    padding = "0" * (found.place is Place.JSON_NUMBER and found.text[-4:-3] == ".")
    return found._replace(text=f"{found.text}{padding} {unit}")
