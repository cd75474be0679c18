"""This module reads an item's source once, for all the replies to it."""

import re
from collections import Counter, defaultdict
from functools import cache, cached_property

from scoring.fidelity.conversion import Conversions
from scoring.fidelity.derivation import Derivations
from scoring.fidelity.direction import Direction, direction_of
from scoring.fidelity.extraction import source_figures
from scoring.fidelity.figure import Figure, Kind
from scoring.fidelity.index import FigureIndex, Support
from scoring.fidelity.periods import month_name
from scoring.text.sentences import Sentences
from scoring.text.words import topic_words
from scoring.values.number import BOUNDED, ONE, ZERO

_LARGEST_COUNT = 10
_CALENDAR_IDIOM = re.compile(
    r"(?:[1-7]|five|six|seven)[ -]days?[ -](?:a|per|of the)[ -]week|24/7|24[ -]hours?\b|twenty-four hours",
    re.IGNORECASE,
)
_WHAT_IS_COUNTED = re.compile(r"(?: [^\W\d]{1,30}){1,3}| ?[가-힣]{1,2}")
_MOST_CANDIDATES = 5


class SourceText:
    """This is a source with its figures, and the indexes that are built from them on first use."""

    def __init__(self, text: str, locale: str | None) -> None:
        self.text = text
        self._locale = locale
        self.figures = source_figures(text, locale)
        self.index = FigureIndex(self.figures)
        self._topics = cache(lambda span: frozenset(topic_words(text[slice(*self._sentences.around(span))])))

    @cached_property
    def derivations(self) -> Derivations:
        """Return the index of sums, differences, growth rates and shares."""
        return Derivations(self.text, self.figures, self._sentences)

    @cached_property
    def conversions(self) -> Conversions:
        """Return the index of measures by unit."""
        return Conversions(self.figures, self._locale)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self.text)

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(topic_words(self.text))

    @cached_property
    def _directions(self) -> dict[str, set[Direction]]:
        found = defaultdict(set)
        for figure in self.figures:
            if figure.is_quantity:
                found[figure.plain].add(direction_of(figure, self.text))
        return found

    def contradicts(self, figure: Figure, claimed: Direction) -> bool:
        """Return whether every place that gives this quantity conflicts with the `claimed` direction."""
        stated = self._directions.get(figure.plain) if figure.is_quantity else None
        return stated is not None and all(map(claimed.conflicts_with, stated))

    def subject(self, figure: Figure) -> frozenset[str]:
        """Return the topic words of the figure's sentence or table row."""
        return self._topics(figure.span)

    def approximated(self, figure: Figure, words: frozenset[str]) -> Support | None:
        """Return a match such as `212 people` for `over 200 guests`, if its sentence shares `words`."""
        if not (figure.is_count_or_measure and figure.hedge):
            return None
        needed = 1 if figure.value >= 100 else 2
        matches = self.index.approximated(figure)
        return next((match for match in matches if len(self.subject(match.figure) & words) >= needed), None)

    def might_count(self, figure: Figure, reply: str) -> bool:
        """Return whether a small number may come from counting, as `three reviews` may."""
        if _CALENDAR_IDIOM.match(reply, figure.start):
            return True
        if not figure.is_count_or_measure or figure.hedge:
            return False
        value, step = figure.likeliest[:2]
        counted = _WHAT_IS_COUNTED.match(reply, figure.end)
        if step != ONE or not 1 < value <= _LARGEST_COUNT or not counted:
            return False
        return figure.spelled or any(self._mentions[stem] >= value for stem in topic_words(counted[0]))

    def closing_date(self, period: Figure) -> Figure | None:
        """Return a date of the source in the last month of this calendar quarter or half, or None."""
        months = {"Q": 3, "H": 6}.get(period.plain[0]) if period.kind is Kind.PERIOD else None
        if months is None:
            return None
        last_month = month_name(months * int(period.plain[1]))
        found = self.index.matches(period._replace(names=(last_month,)))
        return next((match.figure for match in found if match.figure.kind is Kind.DATE), None)

    def places(self, found: Figure, words: frozenset[str]) -> list[Figure]:
        """Return the places where the source gives this figure, those that share most of `words` first."""
        same = [figure for figure in self.figures if figure.plain == found.plain]
        same.sort(key=lambda figure: (figure.incidental, -len(self.subject(figure) & words)))
        return same[:_MOST_CANDIDATES]

    def nearest(self, figure: Figure, words: frozenset[str]) -> list[Figure]:
        """Return what an absent figure may have been meant for: those of like digits, size or subject."""
        kinds = (Kind.YEAR, Kind.DATE) if figure.kind in (Kind.YEAR, Kind.DATE) else (figure.kind,)
        alike = [
            other
            for other in self.figures
            if other.kind in kinds and other.is_percent == figure.is_percent and not other.incidental
        ]

        def likeness(other: Figure) -> tuple[object, ...]:
            shared = len(self.subject(other) & words)
            if not (figure.readings and other.readings):
                agreeing = sum(
                    ours == theirs for ours, theirs in zip(figure.plain, other.plain, strict=False)
                )
                return False, False, shared, agreeing
            ours, theirs = figure.likeliest, other.likeliest
            small, large = sorted((ours.value, theirs.value))
            ratio = BOUNDED.divide(small, large) if large else ZERO
            return len(ours.digits) > 2 and ours.digits == theirs.digits, ratio * 3 > 1, shared, ratio

        return sorted(alike, key=likeness, reverse=True)[:_MOST_CANDIDATES]
