"""This module scans a text for each kind of value at most once, and only when asked."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from scoring.outcome import Span
from scoring.text.language_patterns import LanguagePatterns, patterns_for
from scoring.text.plain import plain_text
from scoring.text.sentences import Sentences
from scoring.text.words import Word, read_words
from scoring.values.dates import DateMention, read_dates
from scoring.values.number import Number
from scoring.values.number_reader import number_reader

_END = 200


class Passage:
    """A passage is a text without its markup, with the values and words that it holds.

    All positions are in `text`, the plain form. `original` maps them back to `given`.
    """

    def __init__(self, text: str, locale: str | None, *, spaced_groups: bool = True) -> None:
        plain = plain_text(text)
        self.given = text
        self.text = plain.text
        self.original = plain.original
        self.locale = locale
        self._spaced_groups = spaced_groups

    @cached_property
    def numbers(self) -> list[Number]:
        """Return every number, in order, including the parts of dates."""
        return list(number_reader(self.locale, self._spaced_groups).scan(self.text))

    @cached_property
    def patterns(self) -> LanguagePatterns:
        """Return the patterns of the languages in which the text begins and ends."""
        text = self.text
        return patterns_for(text if len(text) < 2 * _END else f"{text[:_END]} {text[-_END:]}", self.locale)

    @cached_property
    def dates(self) -> list[DateMention]:
        """Return every date, in order."""
        return list(read_dates(self.text, self.locale))

    def is_in_date(self, number: Number) -> bool:
        """Return whether the number is a part of a date."""
        at = bisect_right(self.dates, number.start, key=lambda date: date.start)
        return at > 0 and number.start < self.dates[at - 1].end

    @cached_property
    def words(self) -> list[Word]:
        """Return every word, in order."""
        return read_words(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        """Return the distinct stems of the words."""
        return frozenset(word.stem for word in self.words)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self.text)

    def sentence_at(self, position: int) -> Span:
        """Return the sentence that holds this position."""
        return self._sentences.at(position)

    def words_in(self, *span: int) -> list[Word]:
        """Return the words that start between two positions."""
        first, last = (bisect_left(self.words, at, key=lambda word: word.start) for at in span)
        return self.words[first:last]
