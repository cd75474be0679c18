"""Sorting the replies to one item: find the answer, read it, compare it."""

from typing import NamedTuple

from scoring.answers.compare.comparer import Finding
from scoring.answers.field import FieldScorer, field_scorers
from scoring.answers.finding import Found, Place, Reply
from scoring.answers.finding.dressing import stripped
from scoring.answers.finding.markers import grid_marker
from scoring.answers.rules import Rule
from scoring.grid import Grid
from scoring.item import Item
from scoring.outcome import Defect, Outcome, Sorted
from scoring.values.dates import serial_day

SCORER_VERSION = "4"
"""Raise it with any change that can alter an outcome: cached outcomes are keyed by it."""

_DEFECTS = {
    Rule.CUT_OFF: Defect.CUT_OFF,
    Rule.CUT_OFF_LATER: Defect.CUT_OFF,
    Rule.BROKEN_JSON: Defect.UNREADABLE,
    Rule.NO_ANSWER_FOUND: Defect.UNREADABLE,
}
_HALLUCINATIONS = (Rule.UNFOUNDED_VALUE, Rule.INVENTED_VALUE)


class Steps(NamedTuple):
    """How one field came to be sorted."""

    place: str
    """Where the answer was found."""
    types: list[str]
    keys: list[str]
    """The references as they were read."""
    locale: str | None
    result: Sorted


class ItemScorer:
    """Made once for an item, and used for all the replies to it."""

    def __init__(self, grid: Grid, item: Item) -> None:
        self._marker = grid_marker(grid.answer_marker)
        self._fields = field_scorers(grid, item)

    def sort(self, reply: str, cut_off: bool = False) -> list[Sorted]:
        """A row for each field of the item. `cut_off`: the harness says that the reply was truncated."""
        parsed = Reply(reply, self._marker)
        return [self._sort_field(field, parsed, cut_off)[1] for field in self._fields]

    def explain(self, reply: str, cut_off: bool = False) -> list[Steps]:
        """What `sort` gives, with the steps that led there."""
        parsed, steps = Reply(reply, self._marker), []
        for field in self._fields:
            place, result = self._sort_field(field, parsed, cut_off)
            types = [comparer.type.value for comparer in field.comparers] or [field.setting.spec.type.value]
            keys = [key for comparer in field.comparers for key in comparer.read_keys()]
            steps.append(Steps(place.value, types, keys, field.setting.locale, result))
        return steps

    def _sort_field(self, field: FieldScorer, reply: Reply, cut_off: bool) -> tuple[Place, Sorted]:
        try:
            found = self._find(field, reply, cut_off)
            is_empty = found.place is Place.NOWHERE and not found.doubt and field.has_key
            finding = Finding(Rule.EMPTY_REPLY) if is_empty else field.judge(found)
        except Exception as error:  # A fault of the scorer must never count against a model.
            found = Found(Place.NOWHERE)
            finding = Finding(Rule.SCORER_ERROR, f"The scorer failed: {type(error).__name__}: {error}"[:200])
        return found.place, _as_row(field, reply, found, finding)

    def _find(self, field: FieldScorer, reply: Reply, cut_off: bool) -> Found:
        text = reply.text.strip()
        if not text:
            found = Found(Place.NOWHERE)
        elif text in field.references and not reply.whole:
            # A key may itself hold a marker, a brace or a tag.
            found = Found(Place.PROSE, *stripped(reply.text, 0, len(reply.text)), text)
        else:
            found = reply.find(field.names, only_field=len(self._fields) == 1)
        if reply.text[found.end : found.end + 1] == "." and found.text + "." in field.references:
            found = found._replace(end=found.end + 1, text=found.text + ".")
        # A well-formed object has nothing missing, whatever the harness says.
        if not cut_off or reply.whole or found.doubt is Rule.CUT_OFF_LATER:
            return found
        is_complete = found.text and not found.doubt and "\n" in reply.text[found.end :].rstrip()
        return found._replace(doubt=Rule.CUT_OFF_LATER if is_complete else Rule.CUT_OFF)


def _as_row(field: FieldScorer, reply: Reply, found: Found, finding: Finding) -> Sorted:
    rule, start, end = finding.rule, found.start, found.end
    if finding.span:
        start, end = stripped(reply.text, start + finding.span.start, min(end, start + finding.span.end))
    answer = reply.text[start:end]
    defect = _DEFECTS.get(found.doubt) if found.doubt else Defect.CUT_OFF if rule is Rule.CUT_OFF else None
    return Sorted(
        field.name,
        reply.identity(field.names),
        rule.outcome,
        rule.label,
        finding.detail or rule.meaning,
        answer,
        start if answer else None,
        end if answer else None,
        rule in _HALLUCINATIONS,
        rule.outcome is Outcome.CORRECT and not field.is_verbatim(answer, found),
        finding.value,
        finding.likeness,
        defect or (None if answer or reply.text.strip() else Defect.EMPTY),
    )


def key_warnings(grid: Grid, item: Item) -> list[str]:
    """What an owner should know about how this item's references are read."""
    warnings = []
    for name, key in item.keys(grid).items():
        # Most keys are whole numbers or words, which can be read in only one way.
        is_plain = isinstance(key, tuple) and len(key) == 1 and key[0].isalnum() and not serial_day(key[0])
        if isinstance(key, tuple) and (name in grid.fields or not is_plain):
            field = FieldScorer(grid, item, name, key, {})
            doubt = field.serial_doubt()
            causes = [doubt] if doubt else [cause for each in field.comparers for cause in each.warnings()]
            if not field.references:
                causes.append("is blank; write null where the model should abstain")
            warnings += [f"{name}: the reference {cause}" for cause in causes]
    return warnings
