"""A text that is scanned for each kind of value at most once, and only when asked."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from scoring.outcome import Span
from scoring.text.plain import plain_text
from scoring.text.sentences import Sentences
from scoring.text.speech import Speech, speech_of
from scoring.text.words import Word, read_words
from scoring.values.dates import DateMention, read_dates
from scoring.values.number import Number
from scoring.values.number_reader import number_reader

_END = 200


class Passage:
    """All positions are in `text`, the plain form; `original` leads back to what was given."""

    def __init__(self, text: str, locale: str | None, *, spaced_groups: bool = True) -> None:
        plain = plain_text(text)
        self.text = plain.text
        self.original = plain.original
        self.locale = locale
        self._spaced_groups = spaced_groups

    @cached_property
    def numbers(self) -> list[Number]:
        return list(number_reader(self.locale, self._spaced_groups).scan(self.text))

    @cached_property
    def speech(self) -> Speech:
        """The languages of its two ends."""
        text = self.text
        return speech_of(text if len(text) < 2 * _END else f"{text[:_END]} {text[-_END:]}", self.locale)

    @cached_property
    def dates(self) -> list[DateMention]:
        return list(read_dates(self.text, self.locale))

    def is_in_date(self, number: Number) -> bool:
        at = bisect_right(self.dates, number.start, key=lambda date: date.start)
        return at > 0 and number.start < self.dates[at - 1].end

    @cached_property
    def words(self) -> list[Word]:
        return read_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self.text)

    def sentence_at(self, position: int) -> Span:
        return self._sentences.at(position)

    def words_in(self, span: Span) -> list[Word]:
        first, last = (bisect_left(self.words, at, key=lambda word: word.start) for at in span)
        return self.words[first:last]

    def around(self, start: int, end: int, reach: int = 120) -> tuple[str, str]:
        """What stands before and after a stretch, within its sentence."""
        first, last = self.sentence_at(start).start, self.sentence_at(max(start, end - 1)).end
        return self.text[max(first, start - reach) : start], self.text[end : min(last, end + reach)]
