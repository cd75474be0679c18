"""Where sentences begin and end, and what they are about."""

import re
from bisect import bisect_right

from scoring.outcome import Span
from scoring.text.locales import word_set

_ABBREVIATIONS = "Mr Mrs Ms Dr St No vs Inc Corp Co Ltd approx Jan Feb Aug Sep Sept Oct Nov Dec"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split()) + r"(?<!\b[A-Z]\.)"
_LATIN_STOP = rf"[.!?]{_NOT_ABBREVIATED}[\"'”’)]?(?= +[^a-z ])"
_SENTENCE_END = re.compile(rf"{_LATIN_STOP}|[。！？\n]")
# A text with no stops at all must not make a review card of its whole length.
_REACH = 400

_WORD = re.compile(r"[A-Za-zÀ-ÿ]{4,}|[가-힣]{2,}|[一-龥]{2}")
_STEM = 6
_EMPTY_WORDS = word_set("""
    about after also been before both from have into more over said some than that their them then there these
    they this were what when which while will with would thousand million billion percent dollars
""")


class Sentences:
    """The sentences of one text. A line end closes one, so a table row is a sentence."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text) + 1]

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def around(self, span: Span) -> Span:
        """The sentence that holds `span`, without its outer white space."""
        last = self.number_at(max(span.start, span.end - 1))
        start = max(self._starts[self.number_at(span.start)], span.start - _REACH)
        end = min(self._starts[last + 1], span.end + _REACH, len(self._text))
        text = self._text[start:end]
        return Span(min(end - len(text.lstrip()), span.start), max(start + len(text.rstrip()), span.end))


def stems(text: str) -> list[str]:
    """The openings of the words that say what a text is about."""
    words = (word.lower() for word in _WORD.findall(text))
    return [word.rstrip("s")[:_STEM] for word in words if word not in _EMPTY_WORDS]
