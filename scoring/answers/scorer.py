"""Sorting the replies to one item: find the answer, read it, compare it."""

import json
import re
from contextlib import suppress

from scoring.answers.comparer import Finding, best
from scoring.answers.date_serials import serial_doubt
from scoring.answers.field import FieldScorer
from scoring.answers.finding import Found, Place, Reply
from scoring.answers.finding.closing_numeral import find_closing_numeral
from scoring.answers.finding.markers import grid_marker
from scoring.answers.finding.markup import stripped
from scoring.answers.finding.nested import Address, find_nested
from scoring.answers.finding.turns import is_error_text
from scoring.answers.likeness import Likeness
from scoring.answers.rows import AlignedRows, Judged, ListScorer
from scoring.answers.rules import Rule
from scoring.graded import FieldRole, GradedReply
from scoring.grid import Grid
from scoring.identity import nested_identity
from scoring.item import PLAIN_FIELD, Item, parsed_reference
from scoring.nesting import heading_of, is_rows, leaves
from scoring.outcome import SEVERITY, Defect, Outcome, Sorted, Steps
from scoring.values.dates import serial_day

_DEFECTS = {
    Rule.CUT_OFF: Defect.CUT_OFF,
    Rule.CUT_OFF_LATER: Defect.CUT_OFF,
    Rule.ERROR_TEXT: Defect.ERROR_TEXT,
    Rule.BROKEN_JSON: Defect.UNREADABLE,
    Rule.NO_ANSWER_FOUND: Defect.UNREADABLE,
}
_BOOLEAN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(true|false)')
_FAILED = Found(Place.NOWHERE, doubt=Rule.ERROR_TEXT)
_HALLUCINATIONS = (Rule.UNFOUNDED_VALUE, Rule.INVENTED_VALUE)


class ItemScorer:
    """Sorts the replies to one item. Make one for the item, and use it for all its replies.

    Args:
        grid: The benchmark's settings.
        item: The item, with its question and references.
    """

    def __init__(self, grid: Grid, item: Item) -> None:
        self._grid, self._item = grid, item
        self._marker = grid_marker(grid.answer_marker)
        self._question = item.question or ""
        self._parts: list[FieldScorer | ListScorer] = []
        self._nested: dict[str, Address] = {}
        if not item.has_reference:
            self._parts += (FieldScorer(grid, item, *each) for each in item.references(grid).items())
            return
        for route, reference in leaves(item.reference_by_field):
            if is_rows(reference):
                self._parts.append(ListScorer(grid, item, route, reference))
                continue
            self._parts.append(FieldScorer(grid, item, ".".join(route), parsed_reference(reference)))
            if len(route) > 1:
                self._nested[".".join(route)] = Address.of(grid, route)

    def sort(self, reply: str, cut_off: bool = False) -> list[Sorted]:
        """Return an outcome for each field. With `cut_off`, the harness has truncated the `reply`."""
        return self.grade(reply, cut_off).fields

    def grade(self, reply: str, cut_off: bool = False) -> GradedReply:
        """Return what `sort` does, with the share that each cell of a list has in its weight."""
        if not cut_off and len(self._parts) == 1 and (bare := self._closing_numeral(reply)):
            return GradedReply([bare])
        parsed, fields, roles = Reply(reply, self._marker, self._question), [], dict[str, FieldRole]()
        for part in self._parts:
            judged = self._judge(part, parsed, cut_off)
            fields += [_as_row(reply, each, parsed.runs_on) for each in judged]
            if isinstance(part, ListScorer):
                roles |= part.roles(judged)
        return GradedReply(fields, roles=roles)

    def explain(self, reply: str, cut_off: bool = False) -> list[Steps]:
        """Return what `sort` does, with the steps that led to each outcome."""
        parsed, steps = Reply(reply, self._marker, self._question), []
        for part in self._parts:
            for judged in self._judge(part, parsed, cut_off):
                field, place = judged.scorer, judged.found.place.value.replace("JSON", parsed.notation)
                types = [comparer.type.value for comparer in field.comparers] or [
                    field.setting.spec.type.value
                ]
                references = [
                    reference for comparer in field.comparers for reference in comparer.read_references()
                ]
                steps.append(
                    Steps(
                        place, types, references, field.setting.locale, _as_row(reply, judged, parsed.runs_on)
                    )
                )
        return steps

    def aligned(self, field: str, reply: str) -> AlignedRows | None:
        """Return the reference's row and the reply's that a cell belongs to, or None for any other field."""
        lists = (part for part in self._parts if isinstance(part, ListScorer))
        own = next((each for each in lists if field.startswith(f"{each.name}[")), None)
        return own.aligned(Reply(reply, self._marker, self._question), field) if own else None

    def _closing_numeral(self, reply: str) -> Sorted | None:
        """Sort a reply that simply ends on a numeral, without searching it. Return None for any other."""
        field = self._parts[0]
        if not (isinstance(field, FieldScorer) and field.name == PLAIN_FIELD):
            return None
        found = find_closing_numeral(reply, self._grid.answer_marker, self._question)
        # A reference may itself hold a marker or a box.
        if not found or (found.start and reply.strip() in field.references):
            return None
        with suppress(Exception):  # The usual way meets the same fault, and reports it.
            return _as_row(reply, Judged(field.name, reply.strip(), field, found, field.judge(found)))
        return None

    def _judge(self, part: FieldScorer | ListScorer, reply: Reply, cut_off: bool) -> list[Judged]:
        try:
            if isinstance(part, ListScorer):
                cells = part.judge(reply, cut_off)
                if not is_error_text(reply.text, self._question):
                    return cells
                return [each._replace(found=_FAILED, finding=Finding(Rule.ERROR_TEXT)) for each in cells]
            found = self._find(part, reply, cut_off)
            written = part.as_written(found, reply)
            is_empty = found.place is Place.NOWHERE and not found.doubt and part.has_reference
            finding = Finding(Rule.EMPTY_REPLY) if is_empty else part.judge(written)
            if reply.runs_on and found.place is Place.PROSE and found.text.count(" ") > 2:
                # With no marker before it, the question that it went on to may have been its own.
                is_wrong = finding.rule.outcome is Outcome.WRONG
                finding = finding._replace(rule=Rule.COMPETING_VALUES, detail="") if is_wrong else finding
            if finding.rule is not Rule.EXACT and part.references and part.references[0][0] in "[{":
                finding = self._as_structure(part, reply, cut_off, finding)
        except Exception as error:  # A fault of the scorer must never count against a model.
            found = written = Found(Place.NOWHERE)
            finding = Finding(Rule.SCORER_ERROR, f"The scorer failed: {type(error).__name__}: {error}"[:200])
            if isinstance(part, ListScorer):
                return part.without_rows(reply, found, finding)
        if part.name in self._nested:
            is_one_value = reply.whole and found.start < found.end and not (found.doubt or found.rivals)
            is_as_written = reply.text[found.start : found.end].strip() == found.text
            identity = nested_identity(reply.text, found[1:3] if is_one_value and is_as_written else None)
        else:
            identity = reply.identity(part.names)
        return [Judged(part.name, identity, part, written, finding)]

    def _as_structure(self, field: FieldScorer, reply: Reply, cut_off: bool, as_text: Finding) -> Finding:
        """A reference that is JSON in a string stays one field, but each value must be in its own place."""
        items = [_unpacked(self._item, field.name, reference) for reference in field.references]
        if not all(items) or as_text.rule in (Rule.MISSING_FIELD, Rule.EMPTY_REPLY):
            return as_text
        findings = []
        for item in filter(None, items):
            inner = ItemScorer(self._grid, item)
            judged = [each for part in inner._parts for each in inner._judge(part, reply, cut_off)]
            worst = min(judged, key=lambda each: SEVERITY[each.finding.rule.outcome])
            rule = worst.finding.rule
            if rule.outcome is not Outcome.CORRECT:
                findings.append(Finding(rule, f"{worst.field}: {worst.finding.detail or rule.meaning}"))
            elif isinstance(inner._parts[0], ListScorer) and len(inner._parts) == 1:
                findings.append(
                    Finding(Rule.EQUAL_VALUE, "The answer has the reference's rows.", likeness=Likeness.SAME)
                )
            else:
                # The object may also hold what the reference does not.
                is_wrong = as_text.rule.outcome is Outcome.WRONG
                findings.append(Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED) if is_wrong else as_text)
        return best(findings)

    def _find(self, field: FieldScorer, reply: Reply, cut_off: bool) -> Found:
        text = reply.text.strip()
        if not text:
            found = Found(Place.NOWHERE)
        elif (text in field.references or text in field.setting.spec.labels) and not reply.whole:
            # A reference may itself hold a marker, a brace or a tag.
            found = Found(Place.PROSE, *stripped(reply.text, 0, len(reply.text)), text)
        elif is_error_text(text, self._question):
            return _FAILED
        elif address := self._nested.get(field.name):
            found = find_nested(reply, address, field.name)
        else:
            found = reply.find(field.names, only_field=len(self._parts) == 1)
        # A well-formed object has nothing missing, whatever the harness says.
        if not cut_off or reply.whole or reply.runs_on or found.doubt is Rule.CUT_OFF_LATER:
            return found
        is_complete = found.text and not found.doubt and "\n" in reply.text[found.end :].rstrip()
        return found._replace(doubt=Rule.CUT_OFF_LATER if is_complete else Rule.CUT_OFF)


def _unpacked(item: Item, name: str, reference: str) -> Item | None:
    """Return the item that has this text as its nested reference, if it is an object or a list of them."""
    try:
        value = json.loads(_BOOLEAN.sub(_quoted, reference), parse_int=str, parse_float=str)
        if not value or not (isinstance(value, dict) or is_rows(value)):
            return None
        return Item(**item.as_row() | {"reference": value if name == PLAIN_FIELD else {name: value}})
    except (ValueError, RecursionError):
        return None


def _quoted(token: re.Match[str]) -> str:
    return f'"{token[1]}"' if token[1] else token[0]


def _as_row(reply: str, judged: Judged, runs_on: bool = False) -> Sorted:
    name, identity, field, found, finding = judged
    rule, start, end = finding.rule, found.start, found.end
    if finding.span:
        start, end = stripped(reply, start + finding.span.start, min(end, start + finding.span.end))
    answer = reply[start:end]
    defect = _DEFECTS.get(found.doubt) if found.doubt else Defect.CUT_OFF if rule is Rule.CUT_OFF else None
    if runs_on:
        defect = Defect.RUNS_ON
    return Sorted(
        name,
        identity,
        rule.outcome,
        rule.label,
        finding.detail or rule.meaning,
        answer,
        start if answer else None,
        end if answer else None,
        rule in _HALLUCINATIONS,
        rule.outcome is Outcome.CORRECT and not field.is_verbatim(found),
        finding.value,
        finding.likeness,
        defect or (None if answer or reply.strip() else Defect.EMPTY),
    )


def reference_warnings(grid: Grid, item: Item) -> list[str]:
    """Return what an owner should know about how this item's references are read."""
    warnings = []
    for name, reference in item.references(grid).items():
        # Most references are whole numbers or words, which can be read in only one way.
        is_plain = (
            isinstance(reference, tuple)
            and len(reference) == 1
            and reference[0].isalnum()
            and not serial_day(reference[0])
        )
        if isinstance(reference, tuple) and (heading_of(name) in grid.fields or not is_plain):
            field = FieldScorer(grid, item, name, reference)
            doubt = serial_doubt(field.references, field.setting)
            causes = [doubt] if doubt else [cause for each in field.comparers for cause in each.warnings()]
            if (
                field.references
                and field.references[0][0] in "[{"
                and _unpacked(item, name, field.references[0])
            ):
                causes = [
                    "is JSON in a string, and counts as one field. Write it unquoted to grade each value"
                ]
            if not (field.references or field.may_abstain):
                causes.append("is blank; write null where the model should abstain")
            warnings += [f"{name}: the reference {cause}" for cause in causes]
    return warnings
