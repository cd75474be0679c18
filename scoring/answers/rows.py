"""This module judges a list of rows, in which each cell is a field."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from scoring.answers.assignment import best_pairs
from scoring.answers.comparer import Finding
from scoring.answers.field import FieldScorer
from scoring.answers.finding import Found, Place, Reply
from scoring.answers.finding.nested import ABSENT, Address, ReplyRow, ReplyRows, RowFinder, is_given
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.graded import FieldRole
from scoring.grid import FieldType, Grid
from scoring.identity import cell_identity, digest, loose_key
from scoring.item import NO_REFERENCE, Item, ParsedReference, parsed_reference
from scoring.nesting import FURTHER_ROWS, Route, Row, leaves
from scoring.outcome import Outcome

_RIGHT = 2
_NOT_QUOTED = (FieldType.BOOLEAN, FieldType.CHOICE)


class Judged(NamedTuple):
    """This is one field of a reply, with the answer that was found and the finding on it."""

    field: str
    identity: str
    scorer: FieldScorer
    found: Found
    finding: Finding


class AlignedRows(NamedTuple):
    """These are the two rows that a reviewer sees for a cell. They reveal nothing of the outcome."""

    columns: list[str]
    column: str
    """The column that the case is about."""
    reference: list[ParsedReference] | None
    """The reference's cells, with NO_REFERENCE for one that the row lacks, or None for an extra row."""
    reply: list[str | None] | None
    """The reply's cells, with None for one that the row lacks, or None if it lacks the whole row."""


class _Pair(NamedTuple):
    name: str
    """The row's name, such as `lines[2]` or `lines[+1]`."""
    ours: dict[str, ParsedReference] | None
    theirs: ReplyRow | None


class ListScorer:
    """A list scorer judges one of an item's lists, for all the replies to that item."""

    def __init__(self, grid: Grid, item: Item, route: Route, rows: list[Row]) -> None:
        self.name = name = ".".join(route)
        self._rows = [{".".join(to): parsed_reference(cell) for to, cell in leaves(row)} for row in rows]
        routes = [to for row in rows for to, _ in leaves(row)] or [
            tuple(field.removeprefix(f"{name}.").split("."))
            for field in grid.fields
            if field.startswith(f"{name}.")
        ]
        self._columns = {".".join(to): Address.of(grid, to, route) for to in dict.fromkeys(routes)}
        others = {loose_key(to[-1]) for to, _ in leaves(item.reference_by_field) if to != route}
        other_columns = [
            frozenset(loose_key(key) for row in others_rows for key in row)
            for other, others_rows in item.lists().items()
            if other != name
        ]
        self._finder = RowFinder(Address.of(grid, route), self._columns, frozenset(others), other_columns)
        self._whole = FieldScorer(grid, item, name, None)
        self._scorer = cache(lambda column, reference: FieldScorer(grid, item, f"{name}.{column}", reference))
        self._matched: dict[str, list[_Pair]] = {}

    def judge(self, reply: Reply, cut_off: bool) -> list[Judged]:
        """Return a finding for each cell of the reference's rows, and of the reply's extra rows."""
        listed = self._finder.find(reply)
        if isinstance(listed, Found):
            return self.without_rows(reply, *self._in_place_of_rows(reply, listed, cut_off))
        found = listed.found._replace(doubt=listed.found.doubt or self._whole.doubt_from(listed.found.rest))
        if cut_off and not (reply.whole or found.doubt):
            goes_on = "\n" in reply.text[found.end :].rstrip().rpartition("\n")[0]
            found = found._replace(doubt=Rule.CUT_OFF_LATER if goes_on else Rule.CUT_OFF)
        if not (listed.rows or self._rows):
            empty = found._replace(place=Place.JSON_NULL, text="null")
            return self.without_rows(reply, empty, self._whole.judge(empty))
        # Only in one well-formed object does a row stand for itself; and a lone row is judged by the others.
        in_reply = "" if reply.whole else digest(reply.text.strip())
        in_list = in_reply or digest(reply.text[found.start : found.end])
        judged = []
        for pair in self._pairs(listed):
            context = in_reply if pair.ours and pair.theirs else in_list
            row = pair.theirs.written if pair.theirs else ""
            for column, cell, finding in self._cells(pair):
                written = None if cell.place is Place.ABSENT else reply.text[cell.start : cell.end]
                identity = cell_identity(context, row, written)
                scorer = self._scorer(column, pair.ours[column] if pair.ours else None)
                cell, finding = _doubted(cell, finding, found.doubt, pair)
                judged.append(Judged(f"{pair.name}.{column}", identity, scorer, cell, finding))
        return judged

    def without_rows(self, reply: Reply, found: Found, finding: Finding) -> list[Judged]:
        """Return the same finding for all of the reference's cells, for a reply with no readable rows."""
        identity = reply.text.strip()
        if not self._rows:
            if reply.whole and found.place is Place.JSON_NULL:
                identity = cell_identity("", "", reply.text[found.start : found.end])
            return [Judged(self.name, identity, self._whole, found, finding)]
        found = Found(found.place, doubt=found.doubt)
        return [
            Judged(
                f"{self.name}[{number}].{column}", identity, self._scorer(column, reference), found, finding
            )
            for number, row in enumerate(self._rows, 1)
            for column, reference in row.items()
        ]

    def roles(self, judged: list[Judged]) -> dict[str, FieldRole]:
        """Return the role of each judged cell, which shares the list's weight with the others."""
        further = self.name + FURTHER_ROWS
        return {
            field: FieldRole(
                "answer",
                further if field.startswith(further[:-1]) else field,
                scorer.name,
                self.name,
                len(judged),
            )
            for field, _, scorer, _, _ in judged
        }

    def aligned(self, reply: Reply, field: str) -> AlignedRows | None:
        """Return the two rows that a cell belongs to, or None. Each reply's rows are paired only once."""
        if reply.text not in self._matched:
            listed = self._finder.find(reply)
            self._matched[reply.text] = self._pairs(
                ReplyRows([], listed) if isinstance(listed, Found) else listed
            )
        for name, ours, theirs in self._matched[reply.text]:
            if field.startswith(f"{name}."):
                columns = list(theirs.cells if theirs else self._columns)
                return AlignedRows(
                    columns,
                    field.removeprefix(f"{name}."),
                    [ours.get(column, NO_REFERENCE) for column in columns] if ours else None,
                    [None if cell.place is Place.ABSENT else cell.text for cell in theirs.cells.values()]
                    if theirs
                    else None,
                )
        return None

    def _in_place_of_rows(self, reply: Reply, found: Found, cut_off: bool) -> tuple[Found, Finding]:
        if cut_off and not reply.whole:
            return found._replace(doubt=Rule.CUT_OFF), Finding(Rule.CUT_OFF)
        if not reply.text.strip():
            return Found(Place.NOWHERE), Finding(Rule.EMPTY_REPLY)
        if found.place is not Place.ABSENT:
            found = found._replace(doubt=found.doubt or Rule.NO_ANSWER_FOUND)
        finding = self._whole.judge(found)
        if self._rows and finding.rule is Rule.ABSTAINED:
            return found, Finding(
                Rule.MISSING_FIELD if found.place is Place.ABSENT else Rule.FALSE_ABSTENTION
            )
        return found, finding

    def _pairs(self, listed: ReplyRows) -> list[_Pair]:
        ours, theirs = self._rows, listed.rows

        # Equal cells are judged once, wherever they stand in the reply.
        judge = cache(lambda column, reference, cell: self._scorer(column, reference).judge(cell))

        def worth(our: int, their: int) -> int:
            cells = theirs[their].cells
            return sum(
                _worth(judge(column, reference, cells[column]._replace(start=0, end=0)))
                for column, reference in ours[our].items()
            )

        our_texts = [tuple(_first(row.get(column)) for column in self._columns) for row in ours]
        their_texts = [
            tuple(cell.text if is_given(cell) else None for cell in row.cells.values()) for row in theirs
        ]
        partners = best_pairs(our_texts, their_texts, worth, [_RIGHT * len(row) for row in ours])
        extra = sorted(set(range(len(theirs))) - set(partners.values()))
        return [
            _Pair(f"{self.name}[{n + 1}]", row, theirs[partners[n]] if n in partners else None)
            for n, row in enumerate(ours)
        ] + [_Pair(f"{self.name}[+{n}]", None, theirs[their]) for n, their in enumerate(extra, 1)]

    def _cells(self, pair: _Pair) -> Iterator[tuple[str, Found, Finding]]:
        _, ours, theirs = pair
        if theirs is None:
            yield from ((column, ABSENT, Finding(Rule.MISSING_ROW)) for column in ours or ())
        elif ours is None:
            yield from ((column, cell, self._as_extra(column, cell)) for column, cell in theirs.cells.items())
        else:
            cells = [(column, *self._in_row(column, reference, theirs)) for column, reference in ours.items()]
            # A row with nothing right stands in for a missing one, and may be as invented as an extra one.
            stands_in = not any(_worth(finding) for _, cell, finding in cells if is_given(cell))
            for column, cell, finding in cells:
                invented = (
                    stands_in and finding.rule is Rule.DIFFERENT_TEXT and self._source_lacks(column, cell)
                )
                yield column, cell, finding._replace(rule=Rule.INVENTED_VALUE) if invented else finding

    def _in_row(self, column: str, reference: ParsedReference, row: ReplyRow) -> tuple[Found, Finding]:
        scorer, cell = self._scorer(column, reference), row.cells[column]
        if cell.place is Place.ABSENT and reference is not None:
            for spare in row.spare:
                if _worth(scorer.judge(spare)):
                    detail = (
                        f"The row has no {column}, but another column fits. If it is the same, add an alias."
                    )
                    return spare, Finding(Rule.AMBIGUOUS, detail, likeness=Likeness.STATED)
        return cell, scorer.judge(cell)

    def _as_extra(self, column: str, cell: Found) -> Finding:
        if not is_given(cell) or self._scorer(column, None).judge(cell).rule is Rule.ABSTAINED:
            return Finding(Rule.EXTRA_ROW)
        value = cell.text.casefold()
        if not self._rows:
            return Finding(Rule.UNFOUNDED_VALUE, "The reference says that there is no row.", value)
        if self._source_lacks(column, cell):
            return Finding(
                Rule.INVENTED_VALUE, "The row is an extra one, and the source lacks this value.", value
            )
        return Finding(Rule.EXTRA_ROW, value=value)

    def _source_lacks(self, column: str, cell: Found) -> bool:
        own = self._scorer(column, (cell.text,))
        source = own.setting.question.source
        if not source or any(_first(row.get(column)) == cell.text for row in self._rows):
            return False
        quoted = [comparer for comparer in own.comparers if comparer.type not in _NOT_QUOTED]
        return bool(quoted) and not any(comparer.mentions(source) for comparer in quoted)


def _doubted(cell: Found, finding: Finding, doubt: Rule | None, pair: _Pair) -> tuple[Found, Finding]:
    """Apply a doubt about the list to a cell. A wrong cell stays wrong if the cut came after the list."""
    if doubt is None:
        return cell, finding
    outcome, detail = finding.rule.outcome, ""
    if doubt is Rule.CUT_OFF and outcome is Outcome.CORRECT and pair.theirs and pair.theirs.closed:
        doubt = Rule.CUT_OFF_LATER
    elif doubt is Rule.CUT_OFF_LATER and outcome is Outcome.WRONG:
        return cell._replace(doubt=doubt), finding
    elif doubt is Rule.AMBIGUOUS:
        detail = "These rows may be another list. If they are this one under another name, add an alias."
    return cell._replace(doubt=doubt), Finding(
        doubt, detail, likeness=Likeness.IF_UNFINISHED * finding.likeness
    )


def _worth(finding: Finding) -> int:
    """Return what a cell adds to a pairing of rows. One that may well be right counts half."""
    if finding.rule.outcome is Outcome.NEEDS_REVIEW:
        return int(finding.likeness >= Likeness.EVEN)
    return _RIGHT * (finding.rule.outcome is Outcome.CORRECT)


def _first(reference: ParsedReference) -> str | None:
    return reference[0] if isinstance(reference, tuple) and reference else None
