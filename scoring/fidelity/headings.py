"""This module applies scale headings: under "in thousands", the cell `$37,536` is 37,536,000."""

import re
from bisect import bisect_right
from typing import NamedTuple

from scoring.fidelity.figure import Figure
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.scale_headings import scale_headings

_NEVER_SCALED = re.compile(ANY_LANGUAGE.never_scaled, re.IGNORECASE)
_REST_OF_A_ROW = re.compile(r"[^\S\n]*+(?:[|\t]|</td|(?:[\W\d](?<!\n)){0,120}?(?:\n|\Z))")
_FULL_STOP = re.compile(r"[.。](?:\s|\Z)")
_ROW_VALUES = re.compile(r"[^\n]{0,60}?(?<![\w.,])(?!(?:19|20)\d\d\b)\d[\d.,]*+[^\w\n]*+(?:\d|\n|\Z)")
# Not after a year: "Results for 2025 (in thousands)" heads a table.
_BEFORE_A_NOTE = re.compile(r"(?:(?<=\d[,.]\d{3})|(?<=\$\d{3})|(?<=\$\d\d)|(?<=\d\.\d)) ?\(\Z")
_LONGEST_LABEL = 80


class _Heading(NamedTuple):
    start: int
    line_end: int
    powers: tuple[int, ...]
    for_one_row: bool


def _as_cell(figure: Figure, powers: tuple[int, ...]) -> Figure:
    scaled = (reading.shifted(power) for power in powers for reading in figure.readings)
    bare = (reading._replace(unscaled=True) for reading in figure.readings)
    return figure._replace(readings=(*scaled, *bare), headed=True)


class Headings:
    """These are the scale headings of one text.

    A heading applies until the next one, or only to its own line if that is a row: `Sales ($m) 37.5`.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_ends = [*(match.start() for match in re.finditer("\n", text)), len(text)]
        self._all: list[_Heading] = []
        self._notes: dict[int, int] = {}
        for match, power in scale_headings(text):
            self._add(match, power)
        self._lasting = [heading for heading in self._all if not heading.for_one_row]

    def _add(self, match: re.Match[str], power: int) -> None:
        # In `$1,425 (in thousands)` the note applies to that one figure.
        opening = match.start() + match[0].startswith("(")
        if note := _BEFORE_A_NOTE.search(self._text, max(0, opening - 3), opening):
            self._notes[note.start()] = power
            return
        line_end = self._line_ends[bisect_right(self._line_ends, match.start())]
        if self._all and self._all[-1].line_end == line_end:
            earlier = self._all[-1]
            self._all[-1] = earlier._replace(powers=tuple(dict.fromkeys((*earlier.powers, power))))
            return
        is_labelled = any(map(str.isalpha, self._label(match.start())))
        is_row = is_labelled and bool(_ROW_VALUES.match(self._text, match.end()))
        self._all.append(_Heading(match.start(), line_end, (power,), is_row))

    def applied(self, figure: Figure) -> Figure:
        """Return the figure with the readings that its heading gives it."""
        if not figure.is_quantity or figure.is_percent:
            return figure
        if figure.scaled or figure.spelled or figure.incidental:
            return figure
        if power := self._notes.get(figure.end):
            return _as_cell(figure, (power,))
        heading, label = self._over(figure.start), self._label(figure.start)
        is_cell = self._is_cell(figure)
        if heading is None and is_cell and self._lasting:
            heading = self._lasting[0]  # A note under a table may give its scale.
        if heading is None or (is_cell and _NEVER_SCALED.search(label) and not any(scale_headings(label))):
            return figure
        plain = figure.readings
        scaled = tuple(reading.shifted(power) for power in heading.powers for reading in plain)
        has_cents = plain[0].step.adjusted() == -2
        if is_cell and heading.start < figure.start and not has_cents:
            return _as_cell(figure, heading.powers)
        # Tables often lose their line ends on the way from a PDF.
        might_be_cell = is_cell or figure.currency or not figure.text.isdigit()
        return figure._replace(readings=(*plain, *scaled)) if might_be_cell else figure

    def _over(self, offset: int) -> _Heading | None:
        latest = bisect_right(self._all, offset, key=lambda heading: heading.start)
        if latest and offset <= self._all[latest - 1].line_end:
            return self._all[latest - 1]
        latest = bisect_right(self._lasting, offset, key=lambda heading: heading.start)
        return self._lasting[latest - 1] if latest else None

    def _label(self, offset: int) -> str:
        return self._text[max(0, offset - _LONGEST_LABEL) : offset].rpartition("\n")[2]

    def _is_cell(self, figure: Figure) -> bool:
        """Return whether no word follows the figure on its line, and it does not end a sentence."""
        text = self._text
        return bool(_REST_OF_A_ROW.match(text, figure.end)) and not _FULL_STOP.match(text, figure.end)
