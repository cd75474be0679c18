"""One reply, and the order in which an answer is looked for in it."""

import re
from collections.abc import Sequence
from functools import cache

from scoring.answers.finding.dressing import stripped, undressed
from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.loose_json import Objects, find_member, read_objects, value_at
from scoring.answers.finding.markers import Marker, after_marker, find_marked
from scoring.answers.finding.second_thoughts import with_second_thoughts
from scoring.answers.rules import Rule
from scoring.identity import identity_of, whole_object
from scoring.item import PLAIN_FIELD
from scoring.text.reasoning import outside_reasoning

_PLAIN_NAMES = ("final_answer", "result", "value")
_NOT_ANSWERS = ("confidence", "error", "explanation", "reasoning", "id")


class Reply:
    def __init__(self, text: str, marker: Marker) -> None:
        self.text = text
        self._marker = marker
        self.whole = whole_object(text)
        self._outside_reasoning = (0, len(text)) if self.whole else outside_reasoning(text)
        self._objects: Objects | None = None

    def identity(self, names: Sequence[str]) -> str:
        return identity_of(self.text, self.whole, names)

    def find(self, names: Sequence[str], only_field: bool) -> Found:
        """The answer for the field with this name and these aliases."""
        if self.whole:
            for name in names:
                if span := self.whole.spans.get(name):
                    return value_at(self.text, *span)
        if self._outside_reasoning is None:
            return Found(Place.NOWHERE, doubt=Rule.CUT_OFF)
        start, end = self._outside_reasoning
        if "{" in self.text and (member := self._in_objects(names, start, end, only_field)):
            return member
        marked = find_marked(self.text, start, end, self._marker) if only_field else None
        if marked is None and (names[0] != PLAIN_FIELD or not only_field):
            marked = self._on_named_line(names, start, end)
        return marked or self._as_prose(start, end, only_field)

    def _in_objects(self, names: Sequence[str], start: int, end: int, only_field: bool) -> Found | None:
        objects = self._objects = self._objects or read_objects(self.text, start, end)
        plain = names[0] == PLAIN_FIELD
        if objects is None:
            return Found(Place.ABSENT) if self.whole and not plain else None
        if only_field and self._marker.pattern.match(self.text, objects.end, end):
            return None
        found = find_member(self.text, objects, (*names, *_PLAIN_NAMES) if plain and self.whole else names)
        if found and objects.end < end:
            found = with_second_thoughts(found, self.text, objects.end, end)
        if not plain:
            return found or Found(
                Place.ABSENT, doubt=None if self.whole or not only_field else Rule.NO_ANSWER_FOUND
            )
        if found is None and self.whole and len(self.whole.spans) == 1:
            ((key, span),) = self.whole.spans.items()
            doubt = Rule.NO_ANSWER_FOUND if key.lower() in _NOT_ANSWERS else None
            return value_at(self.text, *span)._replace(doubt=doubt)
        return found if found and found.place is not Place.NOWHERE else None

    def _on_named_line(self, names: Sequence[str], start: int, end: int) -> Found | None:
        named = _line_pattern(tuple(names)).match(self.text, start, end)
        if not named:
            return None
        line_end = self.text.find("\n", named.end(), end)
        found = after_marker(self.text, named, end if line_end < 0 else line_end, Place.LINE)
        if not found.text:
            return found._replace(doubt=Rule.NO_ANSWER_FOUND)
        if earlier := _line_pattern(tuple(names)).match(self.text, start, named.start("marker")):
            rival = after_marker(self.text, earlier, self.text.find("\n", earlier.end()), Place.LINE)
            return found._replace(rivals=(rival.text,))
        return found

    def _as_prose(self, start: int, end: int, only_field: bool) -> Found:
        first, last = stripped(self.text, start, end)
        if first < last and self.text[first] in "*_`$\\":
            first, last = undressed(self.text, first, last)
        # Prose cannot say which of several fields a value is meant for.
        return Found(
            Place.PROSE, first, last, self.text[first:last], None if only_field else Rule.NO_ANSWER_FOUND
        )


@cache
def _line_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    """The last line such as `- **Due date:** 3 May`."""
    spelled = "|".join("[_ -]?".join(map(re.escape, re.split("[_ -]", name))) for name in names)
    return re.compile(
        rf"(?s:.*)(?m:^)[-•*_#` \t]{{0,12}}(?P<marker>(?:{spelled})[*_`]{{0,3}} ?[:：=])", re.IGNORECASE
    )
