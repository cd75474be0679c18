"""This module holds a reply's data as a tree, whatever its notation, and reads answers from it."""

from collections import deque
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
    """A node is a scalar, an object or a list, with its position in the reply."""

    start: int
    end: int
    scalar: Found | None = None
    members: "list[tuple[str, Node]] | None" = None
    """An object's members, each key in its `loose_key` form. A key may be repeated."""
    entries: "list[Node] | None" = None
    closed: bool = True

    @classmethod
    def of(cls, scalar: Found) -> "Node":
        """Return a node for this scalar."""
        return cls(scalar.start, scalar.end, scalar)

    @property
    def pairs(self) -> "list[tuple[str, Node]]":
        """Return an object's keys and values. Any other node has none."""
        return self.members or []

    @property
    def is_null(self) -> bool:
        """Return whether this is a null, or its equivalent in another notation."""
        return self.scalar is not None and self.scalar.place is Place.JSON_NULL

    @property
    def unit(self) -> str:
        """Return the unit or currency that an object names beside its values, or an empty string."""
        members = (node for key, node in self.pairs if key in _UNIT_KEYS and not node.is_null)
        return " ".join(node.scalar.text for node in members if node.scalar)

    def add(self, key: str, node: "Node") -> None:
        """Add a member to an object, or an entry to a list. A list ignores the key."""
        if self.members is not None:
            self.members.append((loose_key(key), node))
        elif self.entries is not None:
            self.entries.append(node)

    def named(self, names: Sequence[str]) -> "list[Node]":
        """Return the members under the first of these loose keys that the object has."""
        for name in names:
            if nodes := [node for key, node in self.pairs if key == name]:
                return nodes
        return []


class Member(NamedTuple):
    """A member is a key and its value, at any depth of a structure."""

    key: str
    node: Node
    depth: int
    listed: bool
    """It belongs to an entry of a list, such as a line of an invoice."""


@dataclass(frozen=True)
class Structure:
    """A structure holds everything that a reply writes in one notation, such as JSON or YAML."""

    notation: str
    roots: list[Node]
    end: int
    damage: Rule | None = None
    complete: bool = True
    """It is plainly the reply's data, so a field that it lacks is missing."""

    @cached_property
    def members(self) -> list[Member]:
        """Return the members at every depth, the shallowest first. An outermost list adds no depth."""
        tops = (
            top for root in self.roots for top in ([root] if root.members is not None else root.entries or ())
        )
        members, waiting = [], deque((top, 1, False) for top in tops)
        while waiting:
            node, depth, listed = waiting.popleft()
            for key, inner in node.pairs:
                members.append(Member(key, inner, depth, listed))
                waiting.append((inner, depth + 1, listed))
            # <field name="total">. Not in JSON, where all objects that lack a key share one case.
            if self.notation in ("YAML", "XML") and node.named([VALUE]):
                labels = (label.scalar.text for label in node.named(_NAME_KEYS) if label.scalar)
                members += (Member(loose_key(label), node, depth, False) for label in labels)
            waiting.extend((entry, depth + 1, True) for entry in node.entries or ())
        return members

    def named(self, names: Sequence[str]) -> list[Member]:
        """Return the shallowest members under the first of these names that the structure has."""
        for key in map(loose_key, names):
            if matching := [member for member in self.members if member.key == key]:
                return [member for member in matching if member.depth == matching[0].depth]
        return []

    def lacks(self, reply: str, names: Sequence[str]) -> bool:
        """Return whether a field that was not found is really missing.

        Other notations than JSON may be mere markup around an answer, so they need more evidence.
        """
        if self.damage or self.notation == "JSON":
            return not self.damage
        keys, written = {member.key for member in self.members if member.node.scalar}, loose_key(reply)
        return self.complete and len(keys) > 1 and not any(loose_key(name) in written for name in names)

    def find(self, reply: str, names: Sequence[str]) -> Found | None:
        """Return the answer under this name or these aliases, or None if there is no such member."""
        if not (members := self.named(names)):
            return None
        nodes = [member.node for member in members]
        found = last_answer(reply, nodes)
        is_one_of_many = members[-1].listed or self.repeats(nodes)
        return found._replace(doubt=Rule.COMPETING_VALUES) if is_one_of_many else found

    def with_damage(self, found: Found, is_finished: bool) -> Found:
        """Return the answer with a doubt if the structure is damaged.

        `is_finished` says that the value itself was complete, so that a cut came only after it.
        """
        if not self.damage:
            return found
        return found._replace(
            doubt=Rule.CUT_OFF_LATER if is_finished and self.damage is Rule.CUT_OFF else self.damage
        )

    def repeats(self, nodes: Sequence[Node]) -> bool:
        """Return whether the nodes stand in several JSON objects, as when a tool is called twice."""
        tops = [top for root in self.roots for top in root.entries or [root]]
        holders = [
            top for top in tops if any(top.start <= node.start < top.end for node in (nodes[0], nodes[-1]))
        ]
        return self.notation == "JSON" and len(holders) > 1


def last_answer(reply: str, nodes: Sequence[Node]) -> Found:
    """Return the answer of the last node, with those of the others as its rivals."""
    found = answer_of(reply, nodes[-1])
    rivals = tuple(dict.fromkeys(answer_of(reply, other).text for other in nodes[:-1]))
    return found._replace(
        rivals=rivals, doubt=Rule.COMPETING_VALUES if len(rivals) > _MOST_RIVALS else found.doubt
    )


def answer_of(reply: str, node: Node) -> Found:
    """Return the answer that a node gives: its scalar, its wrapped value, or else its text."""
    if node.scalar:
        return node.scalar
    if wrapped := unwrapped(reply, node):
        return wrapped
    found = Found.between(Place.JSON_TEXT, reply, node.start, node.end)
    if found.text[:1] in "[{":
        return found
    # Without its brackets a structure is no value, unless it lists plain ones.
    parts = node.entries or [inner for key, inner in node.pairs if key == node.pairs[0][0]]
    values = [part.scalar.text for part in parts if part.scalar]
    if len(values) == len(node.entries or node.pairs) and (node.entries or len(values) > 1):
        return found._replace(text=", ".join(values))
    return found._replace(doubt=Rule.AMBIGUOUS)


def unwrapped(reply: str, node: Node) -> Found | None:
    """Return the value of a wrapper such as `{"value": 7.5, "unit": "kg"}`, or None for other nodes.

    An unknown member beside the value may change its meaning, so it raises a doubt.
    """
    if node.entries and len(node.entries) == 1 and node.members is None:
        node = node.entries[0]
    members = dict(node.pairs)
    key = next((key for key in _VALUE_KEYS if key in members), None)
    if key is None or len(members) < len(node.pairs) or members[key].members is not None:
        return None
    inner = members.pop(key)
    found = inner.scalar or Found.between(Place.JSON_TEXT, reply, inner.start, inner.end)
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
        found = with_unit(found, node.unit)
    return found._replace(doubt=Rule.AMBIGUOUS) if unread else found


def with_unit(found: Found, unit: str) -> Found:
    """Return the answer with this unit appended, if the answer ends in a digit."""
    if not unit or not found.text[-1:].isdigit():
        return found
    # Beside a unit it is text, and some locales would take the point of 1.250 for a separator.
    padding = "0" * (found.place is Place.JSON_NUMBER and found.text[-4:-3] == ".")
    return found._replace(text=f"{found.text}{padding} {unit}")
