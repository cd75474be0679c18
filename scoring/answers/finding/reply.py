"""This module sets the order in which an answer is looked for in a reply."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.loose_json import find_damaged, read_json, read_node, value_at
from scoring.answers.finding.markers import Marker, after_marker, find_marked
from scoring.answers.finding.markup import stripped, without_markup
from scoring.answers.finding.notations import structures_in
from scoring.answers.finding.structure import Structure, answer_of, unwrapped
from scoring.answers.finding.turns import own_turn
from scoring.answers.rules import Rule
from scoring.identity import identity_of, whole_object
from scoring.item import PLAIN_FIELD
from scoring.outcome import Span

_PLAIN_NAMES = ("final_answer", "result", "value")
_NOT_ANSWERS = ("confidence", "error", "explanation", "reasoning", "id")
# Most replies to a plain question are prose, and are spared the parsers.
SIGNS_OF_DATA = ("```y", "```Y", "</", "|", "alue:", "result:")
_COMMENT = re.compile(r"""(?:["']|</[\w:.-]+>)?[ \t]*+(?:#|<!--)([^\n]*+)""")
_MORE_DATA = re.compile(r"```\w*|</?[\w:.-]+>|(?m:^[ -]*(?:[a-z_]+:|\|).*)")
_FIGURE = re.compile(r"\d|\\boxed")


class Reply:
    """A reply is parsed once here, and then searched for each field of its item."""

    def __init__(self, text: str, marker: Marker, question: str = "") -> None:
        self.text = text
        self._marker = marker
        self.whole = whole_object(text)
        self._question = question
        turn = (Span(0, len(text)), False) if self.whole else own_turn(text, question)
        self._outside_reasoning, self.runs_on = turn
        self.notation = "JSON"
        """The notation of the structure in which an answer was last found."""

    def identity(self, names: Sequence[str]) -> str:
        """Return the text that identifies the case of the field with this name and these aliases."""
        return identity_of(self.text, self.whole, names)

    @property
    def answering(self) -> tuple[int, int]:
        """Return the span in which answers are looked for, which leaves out reasoning and invented turns."""
        return self._outside_reasoning or (0, 0)

    @cached_property
    def json(self) -> Structure | None:
        """Return the reply's JSON, or None if it has none."""
        if self.whole:
            root, end = read_node(self.text, self.text.index("{"), len(self.text))
            return Structure("JSON", [root], end)
        return read_json(self.text, *self.answering) if "{" in self.text else None

    @cached_property
    def other_structures(self) -> list[Structure]:
        """Return the reply's YAML, XML and Markdown tables."""
        return [] if self.whole else structures_in(self.text, *self.answering)

    @property
    def structures(self) -> list[Structure]:
        """Return all of the reply's structured data, JSON first."""
        return [*filter(None, [self.json]), *self.other_structures]

    def find(self, names: Sequence[str], only_field: bool) -> Found:
        """Return the answer for the field with this name and these aliases.

        Structured data is tried first, then markers, then a line that names the field, then the whole text.
        Markers count only if this is the item's `only_field`.
        """
        if self.whole:
            for name in names:
                if span := self.whole.spans.get(name):
                    return self._value_at(*span)
        if self._outside_reasoning is None:
            return Found(Place.NOWHERE, doubt=Rule.CUT_OFF)
        start, end = self._outside_reasoning
        if member := self._in_structures(names, only_field):
            return member
        marked = find_marked(self.text, start, end, self._marker, self._question) if only_field else None
        if marked is None and (names[0] != PLAIN_FIELD or not only_field):
            marked = self._on_named_line(names, start, end)
        return marked or self._as_prose(start, end, only_field)

    def outside_structures(self, names: Sequence[str]) -> Found:
        """Return the answer for one of several fields from a line that names it, or else the prose."""
        if self._outside_reasoning is None:
            return Found(Place.NOWHERE, doubt=Rule.CUT_OFF)
        return self._on_named_line(names, *self.answering) or self._as_prose(*self.answering, False)

    def with_rest(self, found: Found, structure: Structure) -> Found:
        """Return the answer with what the reply says of it in a comment, and after its structure."""
        self.notation, end = structure.notation, self.answering[1]
        comment = _COMMENT.match(self.text, found.end, end)
        # The other values of a record say nothing of this one. Loose lines or tags may be its own words.
        after = structure.end if structure.complete or structure.notation == "table" else found.end
        rest = f"{comment[1] if comment else ''}\n{_MORE_DATA.sub('', self.text[after:end])}"
        return found._replace(rest=rest.rstrip())

    def _value_at(self, start: int, end: int) -> Found:
        if self.text[start] in "[{":
            return answer_of(self.text, read_node(self.text, start, end)[0])
        return value_at(self.text, start, end)

    def _in_structures(self, names: Sequence[str], only_field: bool) -> Found | None:
        plain = names[0] == PLAIN_FIELD
        found = self._in_json(self.json, names, only_field) if self.json else None
        if found and found.place is not Place.ABSENT:
            return found
        if plain and only_field and not any(map(self.text.__contains__, SIGNS_OF_DATA)):
            return found
        for structure in self.other_structures:
            inside = self._as_plain(structure, names) if plain else self._as_named(structure, names)
            if inside and not (only_field and self._goes_on(structure, inside)):
                return self.with_rest(inside, structure)
        if found or plain or only_field:
            return found
        return (
            Found(Place.ABSENT)
            if any(each.lacks(self.text, names) for each in self.other_structures)
            else None
        )

    def _in_json(self, json: Structure, names: Sequence[str], only_field: bool) -> Found | None:
        plain = names[0] == PLAIN_FIELD
        if only_field and self._marker.pattern.match(self.text, json.end, self.answering[1]):
            return None
        if json.damage:
            found: Found | None = find_damaged(self.text, json, names)
        else:
            found = json.find(self.text, names) or (self._as_wrapper(json) if plain and only_field else None)
            if not found and plain and self.whole:
                found = json.find(self.text, _PLAIN_NAMES)
        found = found and self.with_rest(found, json)
        if not plain:
            return found or Found(
                Place.ABSENT, doubt=None if self.whole or not only_field else Rule.NO_ANSWER_FOUND
            )
        if found is None and self.whole and len(self.whole.spans) == 1:
            ((key, span),) = self.whole.spans.items()
            found = self._value_at(*span)
            return found._replace(doubt=Rule.NO_ANSWER_FOUND) if key.lower() in _NOT_ANSWERS else found
        return found if found and found.place is not Place.NOWHERE else None

    def _as_wrapper(self, structure: Structure) -> Found | None:
        """Return the value of a structure such as `{"value": 7, "confidence": 0.9}`, or None."""
        if len(structure.roots) > 1 or not structure.named(_PLAIN_NAMES):
            return None
        root = structure.roots[0]
        if structure.notation == "XML" and root.members and len(root.members) == 1:
            root = root.members[0][1] if root.members[0][1].members else root
        found = unwrapped(self.text, root)
        return None if not found or found.doubt or self._goes_on(structure, found) else found

    def _as_plain(self, structure: Structure, names: Sequence[str]) -> Found | None:
        """Return the answer to a plain question. A bare `answer:` line or tag is left to the markers."""
        members = structure.named(names)
        is_marker = structure.notation == "XML" or (structure.notation == "YAML" and not structure.complete)
        if members and is_marker and not unwrapped(self.text, members[-1].node):
            return None
        return self._as_named(structure, names) if members else self._as_wrapper(structure)

    def _as_named(self, structure: Structure, names: Sequence[str]) -> Found | None:
        found = structure.find(self.text, names)
        if found and structure.damage:
            is_finished = structure.named(names)[-1].node.closed and not found.doubt
            return structure.with_damage(found, is_finished)
        for outside in ((self.answering[0], structure.roots[0].start), (structure.end, self.answering[1])):
            if found and (line := self._on_named_line(names, *outside)) and line.text:
                found = found._replace(rivals=(*found.rivals, line.text))
        return found

    def _goes_on(self, structure: Structure, found: Found) -> bool:
        """Return whether a marker or figure follows, so that the structure may be only the working."""
        end = self.answering[1]
        marked = self._marker.pattern.match(self.text, found.end, end)
        return bool(marked or (not self.whole and _FIGURE.search(self.text, structure.end, end)))

    def _on_named_line(self, names: Sequence[str], start: int, end: int) -> Found | None:
        pattern = _line_pattern(tuple(names))
        named = pattern.match(self.text, start, end)
        if not named:
            return None
        line_end = self.text.find("\n", named.end(), end)
        found = after_marker(self.text, named, end if line_end < 0 else line_end, Place.LINE)
        if not found.text:
            return found._replace(doubt=Rule.NO_ANSWER_FOUND)
        if earlier := pattern.match(self.text, start, named.start("marker")):
            rival = after_marker(self.text, earlier, self.text.find("\n", earlier.end()), Place.LINE)
            return found._replace(rivals=(rival.text,))
        return found

    def _as_prose(self, start: int, end: int, only_field: bool) -> Found:
        first, last = stripped(self.text, start, end)
        if first < last and self.text[first] in "*_`$\\":
            first, last = without_markup(self.text, first, last)
        # Prose cannot say which of several fields a value is meant for.
        return Found.between(
            Place.PROSE, self.text, first, last, None if only_field else Rule.NO_ANSWER_FOUND
        )


@cache
def _line_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for the last line that names the field, such as `- **Due date:** 3 May`."""
    spelled = "|".join("[_ .-]?".join(map(re.escape, re.split("[_ .-]", name))) for name in names)
    return re.compile(
        rf"(?s:.*)(?m:^)[-•*_#` \t]{{0,12}}(?P<marker>(?:{spelled})[*_`]{{0,3}} ?[:：=])", re.IGNORECASE
    )
