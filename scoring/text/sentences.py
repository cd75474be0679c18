"""This module finds where sentences begin and end."""

import re
from bisect import bisect_right

from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE, listed

_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in ("[A-Z]", *sorted(listed(ANY_LANGUAGE.abbreviations))))
_SENTENCE_END = re.compile(
    rf"""[\n。！？.!?](?:(?<![.!?])|(?=["'”’)]?\s){_ABBREVIATED}["'”’)]?\s++(?![a-z\d]))"""
)
# A text with no stops at all must not make a review card of its whole length.
_REACH = 400


class Sentences:
    """These are the sentences of one text. A line end closes one, so a table row is a sentence."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text) + 1]

    def at(self, offset: int) -> Span:
        """Return the span of the sentence that holds this position."""
        index = bisect_right(self._starts, offset)
        return Span(self._starts[index - 1], min(self._starts[index], len(self._text)))

    def around(self, span: Span) -> Span:
        """Return the sentence that holds `span`, without its outer white space and cut short if very long."""
        start = max(self.at(span.start).start, span.start - _REACH)
        end = min(self.at(max(span.start, span.end - 1)).end, span.end + _REACH)
        text = self._text[start:end]
        return Span(min(end - len(text.lstrip()), span.start), max(start + len(text.rstrip()), span.end))
