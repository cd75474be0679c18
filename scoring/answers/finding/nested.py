"""This module finds a nested field, or a list of rows, in a reply."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.loose_json import decoded
from scoring.answers.finding.reply import Reply
from scoring.answers.finding.structure import VALUE, Node, Structure, answer_of, last_answer
from scoring.answers.rules import Rule
from scoring.grid import Grid
from scoring.identity import loose_key
from scoring.nesting import MOST_ROWS, Route

ABSENT = Found(Place.ABSENT)


class Address(NamedTuple):
    """An address lists the keys under which a reply may give a field, each in its `loose_key` form."""

    steps: tuple[tuple[str, ...], ...]
    """A name and its aliases for each level."""
    joined: tuple[str, ...]
    """The keys for a reply that does not nest the field, such as `vendor_vat`."""

    @classmethod
    def of(cls, grid: Grid, route: Route, within: Route = ()) -> "Address":
        """Return the address of the field at `route`. For a column, `within` is the route of its list."""
        steps = []
        for depth, step in enumerate(route, 1):
            aliases = grid.spec_of(".".join((*within, *route[:depth]))).aliases
            steps.append(tuple(map(loose_key, (step, *aliases))))
        return cls(tuple(steps), (loose_key("".join(route)), *steps[-1][1:]))

    def below(self, reply: str, nodes: list[Node]) -> list[Node]:
        """Return the field's nodes, given the nodes of its first step.

        A null parent stands for its children.
        """
        for names in self.steps[1:]:
            parents = [decoded(reply, node) for node in nodes]
            parents = [inner for node in parents for inner in _wrapped_object(node, names)]
            nodes = [inner for node in parents for inner in ([node] if node.is_null else node.named(names))]
        return nodes

    def in_structure(self, reply: str, structure: Structure) -> list[Node]:
        """Return the nodes that give this field, whether nested or under its joined name."""
        first = [member.node for member in structure.named(self.steps[0]) if not member.listed]
        return self.below(reply, first) or [
            member.node
            for member in structure.named(self.joined)
            if not member.listed and (member.depth == 1 or member.key == self.joined[0])
        ]


def _wrapped_object(node: Node, names: Sequence[str]) -> list[Node]:
    if node.entries and node.members is None:
        return node.entries
    return [node] if node.named(names) else node.named([VALUE]) or [node]


def find_nested(reply: Reply, address: Address, name: str) -> Found:
    """Return the answer for a nested field such as `vendor.vat`, from any notation in the reply."""
    for structure in reply.structures:
        if nodes := address.in_structure(reply.text, structure):
            found = last_answer(reply.text, nodes)
            if structure.repeats(nodes):
                found = found._replace(doubt=Rule.COMPETING_VALUES)
            is_finished = nodes[-1].closed and "," in reply.text[nodes[-1].end :] and not found.doubt
            return reply.with_rest(structure.with_damage(found, is_finished), structure)
    for structure in reply.structures:
        if structure.damage:
            return Found(Place.NOWHERE, doubt=structure.damage)
        parents = [member.node for member in structure.named(address.steps[0])]
        # The value may be there all the same: in place of its object, or outside it.
        if parents:
            loose = [node for node in parents if node.scalar] + address.below(reply.text, parents)
        else:
            loose = [member.node for member in structure.named(address.steps[-1])]
        if loose:
            return answer_of(reply.text, loose[-1])._replace(doubt=Rule.NO_ANSWER_FOUND)
        if structure.lacks(reply.text, address.steps[-1]):
            return ABSENT
    return reply.outside_structures([name])


class ReplyRow(NamedTuple):
    """This is one row of a list, as the reply gives it."""

    written: str
    cells: dict[str, Found]
    """The value in each column."""
    spare: list[Found]
    """Values under keys that name no column."""
    closed: bool


class ReplyRows(NamedTuple):
    """These are all the rows of one list in a reply."""

    rows: list[ReplyRow]
    found: Found
    """The list as a whole, with any doubt about it."""


class RowFinder(NamedTuple):
    """A row finder locates one of the reference's lists in a reply, by its name or its columns."""

    address: Address
    columns: Mapping[str, Address]
    others: frozenset[str]
    """The loose keys of the item's other fields."""
    other_columns: Sequence[frozenset[str]]
    """The loose keys of the columns of each of the item's other lists."""

    def find(self, reply: Reply) -> ReplyRows | Found:
        """Return the rows, or else what the reply has in their place."""
        unread = None
        for structure in reply.structures:
            nodes = [decoded(reply.text, node) for node in self.address.in_structure(reply.text, structure)]
            # XML gives a list by repeating an element.
            if structure.notation == "XML" and nodes and all(map(self._is_row, nodes)):
                nodes = [_as_list(nodes)]
            if nodes and (rows := self._read(reply, structure, nodes)):
                return rows
            if nodes:
                unread = unread or answer_of(reply.text, nodes[-1])._replace(doubt=Rule.NO_ANSWER_FOUND)
        return self._unnamed(reply) or unread or self._lacking(reply)

    def _unnamed(self, reply: Reply) -> ReplyRows | None:
        """Return a table or list that has the columns but not the name. Another name raises a doubt."""
        for structure in reply.structures:
            bare = [root for root in structure.roots if root.entries and self._is_row(root.entries[0])]
            if not (bare or self.others) and all(map(self._is_row, structure.roots)):
                bare = [_as_list(structure.roots)]
            if rows := self._best_fitting(reply, structure, bare):
                return rows
        for structure in reply.structures:
            for key, node, _, listed in structure.members:
                entries = None if listed or key in self.others or self._is_row(node) else self._entries(node)
                if entries and self._is_row(entries[0]):
                    # The list that answers a plain question has no name of its own.
                    rows = self._read(reply, structure, [node])
                    return _in_doubt(rows) if rows and self.others else rows
        return None

    def _best_fitting(self, reply: Reply, structure: Structure, lists: list[Node]) -> ReplyRows | None:
        fits = [self._fit((node.entries or [])[0]) for node in lists]
        own, others = best = max(fits, key=lambda fit: fit[0] - fit[1], default=(0, 1))
        if own < others:
            return None
        rows = self._read(
            reply, structure, [node for node, fit in zip(lists, fits, strict=True) if fit == best]
        )
        is_unsure = self.columns and (own == others or 2 * own < len(self.columns))
        return _in_doubt(rows) if rows and is_unsure else rows

    def _fit(self, row: Node) -> tuple[int, int]:
        """Return how many of this list's columns the row has, and the most that it has of another list's."""
        keys = {key for key, _ in row.pairs}
        own = sum(not keys.isdisjoint((*column.steps[0], *column.joined)) for column in self.columns.values())
        return own, max((len(keys & other) for other in self.other_columns), default=0)

    def _lacking(self, reply: Reply) -> ReplyRows | Found:
        if reply.text[slice(*reply.answering)].strip().removeprefix("```json").strip("`\r\n ") == "[]":
            return ReplyRows([], Found(Place.JSON_NULL, *reply.answering, "[]"))
        for structure in reply.structures:
            if structure.damage:
                return Found(Place.NOWHERE, doubt=structure.damage)
        has_fields = any(each.complete and each.named(sorted(self.others)) for each in reply.structures)
        has_lists = any(root.entries for each in reply.structures for root in each.roots)
        return ABSENT if has_fields and not has_lists else reply.outside_structures(self.address.steps[-1])

    def _is_row(self, node: Node) -> bool:
        if not self.columns:
            return bool(node.members) and all(inner.scalar for _, inner in node.pairs)
        return self._fit(node)[0] > 0

    def _entries(self, node: Node) -> list[Node] | None:
        if node.entries is not None or node.is_null:
            return node.entries or []
        if self._is_row(node):
            return [node]
        # An element around its rows, or a wrapper.
        held = [(key, inner) for key, inner in node.pairs if not inner.scalar]
        if len({key for key, _ in held}) != 1:
            return [] if not held and any(inner.is_null for inner in node.named([VALUE])) else None
        return [row for _, inner in held for row in ([inner] if inner.entries is None else inner.entries)]

    def _read(self, reply: Reply, structure: Structure, lists: list[Node]) -> ReplyRows | None:
        text, node = reply.text, lists[-1]
        entries = self._entries(node)
        if entries is None or len(entries) > MOST_ROWS:
            return None
        entries = [decoded(text, entry) for entry in entries if not entry.is_null]
        if any(entry.members is None for entry in entries):
            return None
        found = Found(Place.JSON_TEXT if entries else Place.JSON_NULL, node.start, node.end, "[]")
        if len({"".join(text[each.start : each.end].split()) for each in lists}) > 1:
            found = found._replace(doubt=Rule.COMPETING_VALUES)
        # A model that has no row to give may leave a blank one.
        read = (self._row(text, entry) for entry in entries)
        rows = [row for row in read if any(map(is_given, [*row.cells.values(), *row.spare]))]
        return ReplyRows(rows, reply.with_rest(structure.with_damage(found, node.closed), structure))

    def _row(self, reply: str, node: Node) -> ReplyRow:
        columns = self.columns or {key: Address(((key,),), ()) for key, _ in node.pairs}
        cells = {}
        for column, address in columns.items():
            nodes = address.below(reply, node.named(address.steps[0])) or node.named(address.joined)
            cells[column] = last_answer(reply, nodes) if nodes else ABSENT
        taken = {(cell.start, cell.end) for cell in cells.values()}
        values = (answer_of(reply, inner) for _, inner in node.pairs)
        spare = [value for value in values if (value.start, value.end) not in taken]
        return ReplyRow(reply[node.start : node.end], cells, spare, node.closed)


def _as_list(rows: list[Node]) -> Node:
    return Node(rows[0].start, rows[-1].end, entries=rows, closed=rows[-1].closed)


def _in_doubt(rows: ReplyRows) -> ReplyRows:
    return rows._replace(found=rows.found._replace(doubt=Rule.AMBIGUOUS))


def is_given(cell: Found) -> bool:
    """Return whether the cell holds a value, and is not null, blank or absent."""
    return bool(cell.text) and cell.place is not Place.JSON_NULL
