"""Text cut into marked and unmarked pieces, so that no page ever parses it or counts its characters."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from scoring import Span

Piece = tuple[str, str]
"""A stretch of text, with the name of its mark or the empty string."""
Mark = tuple[Span, str]
"""A place in a text, with the name of the mark to put there."""

GAP = "gap"
_LONGEST_WHOLE = 16_000
_AROUND = 1_500
_MOST_WINDOWS = 5
_MOST_MARKS = 300


def marked(text: str, marks: Iterable[Mark] = (), *, whole: bool = True) -> list[Piece]:
    """Return a text cut into pieces at its marks. Where marks overlap, the one that is listed first wins.

    Unless `whole` is true, a long text keeps only the surroundings of its marks.
    """
    inside = [(span, name) for span, name in marks if 0 <= span.start < span.end <= len(text)][:_MOST_MARKS]
    windows = [Span(0, len(text))] if whole or len(text) <= _LONGEST_WHOLE else _windows(len(text), inside)
    pieces: list[Piece] = []
    shown = 0
    for window in windows:
        pieces += _gap(window.start - shown)
        edges = {edge for span, _ in inside for edge in span if window.start < edge < window.end}
        for start, end in pairwise(sorted({*window, *edges})):
            name = next((name for span, name in inside if span.start <= start < span.end), "")
            pieces.append((text[start:end], name))
        shown = window.end
    return pieces + _gap(len(text) - shown)


def _gap(length: int) -> list[Piece]:
    return [(f"{length:,} more characters", GAP)] if length else []


def _windows(length: int, marks: Sequence[Mark]) -> list[Span]:
    """Return the parts of a long text to show: its beginning, its end, and what surrounds its first marks."""
    centres = [span.start for span, _ in marks[:_MOST_WINDOWS]]
    wanted = [(0, _AROUND), (length - _AROUND, length), *((at - _AROUND, at + _AROUND) for at in centres)]
    windows: list[Span] = []
    for start, end in sorted((max(start, 0), min(end, length)) for start, end in wanted):
        if windows and start <= windows[-1].end:
            windows[-1] = Span(windows[-1].start, max(end, windows[-1].end))
        else:
            windows.append(Span(start, end))
    return windows
