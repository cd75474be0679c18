"""One item's source, read once for all the replies to it."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from scoring.fidelity.conversion import Conversions
from scoring.fidelity.derivation import Derivations
from scoring.fidelity.direction import Direction, direction_of
from scoring.fidelity.figure import Figure, Kind
from scoring.fidelity.index import FigureIndex, Support
from scoring.fidelity.periods import month_name
from scoring.fidelity.reading import source_figures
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
    def __init__(self, text: str, locale: str | None) -> None:
        self.text = text
        self._locale = locale
        self.figures = source_figures(text, locale)
        self.index = FigureIndex(self.figures)
        self._subjects: dict[int, frozenset[str]] = {}

    @cached_property
    def derivations(self) -> Derivations:
        return Derivations(self.text, self.figures, self._sentences)

    @cached_property
    def conversions(self) -> Conversions:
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
            if figure.kind is Kind.QUANTITY:
                found[figure.plain].add(direction_of(figure, self.text))
        return found

    def contradicts(self, figure: Figure, claimed: Direction) -> bool:
        """Return whether every place that gives this quantity conflicts with the `claimed` direction."""
        stated = self._directions.get(figure.plain) if figure.kind is Kind.QUANTITY else None
        return bool(stated) and all(map(claimed.conflicts_with, stated or ()))

    def subject(self, figure: Figure) -> frozenset[str]:
        """The words of the figure's sentence or row."""
        if figure.start not in self._subjects:
            start, end = self._sentences.around(figure.span)
            self._subjects[figure.start] = frozenset(topic_words(self.text[start:end]))
        return self._subjects[figure.start]

    def approximated(self, figure: Figure, words: frozenset[str]) -> Support | None:
        """`over 200 guests` for `212 people`, where the two sentences are about the same thing."""
        if figure.kind is not Kind.QUANTITY or not figure.hedge or figure.currency or figure.is_percent:
            return None
        needed = 1 if figure.readings[0].value >= 100 else 2
        matches = self.index.approximated(figure)
        return next((match for match in matches if len(self.subject(match.figure) & words) >= needed), None)

    def might_count(self, figure: Figure, reply: str) -> bool:
        """Whether a small number could come of counting: `three reviews`, where the source has three."""
        if _CALENDAR_IDIOM.match(reply, figure.start):
            return True
        if figure.kind is not Kind.QUANTITY or figure.currency or figure.is_percent or figure.hedge:
            return False
        value, step = figure.readings[0][:2]
        counted = _WHAT_IS_COUNTED.match(reply, figure.end)
        if step != ONE or not 1 < value <= _LARGEST_COUNT or not counted:
            return False
        return figure.spelled or any(self._mentions[stem] >= value for stem in topic_words(counted[0]))

    def closing_date(self, period: Figure) -> Figure | None:
        """A date in the last month of a calendar quarter or half."""
        months = {"Q": 3, "H": 6}.get(period.plain[0]) if period.kind is Kind.PERIOD else None
        if months is None:
            return None
        last_month = month_name(months * int(period.plain[1]))
        found = self.index.matches(period._replace(names=(last_month,)))
        return next((match.figure for match in found if match.figure.kind is Kind.DATE), None)

    def places(self, found: Figure, words: frozenset[str]) -> list[Figure]:
        """Everywhere the source gives this figure, the places that share most of `words` first."""
        same = [figure for figure in self.figures if figure.plain == found.plain]
        same.sort(key=lambda figure: (figure.incidental, -len(self.subject(figure) & words)))
        return same[:_MOST_CANDIDATES]

    def nearest(self, figure: Figure, words: frozenset[str]) -> list[Figure]:
        """What an absent figure may have been meant for: the same digits, subject or size."""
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
            ours, theirs = figure.readings[0], other.readings[0]
            small, large = sorted((ours.value, theirs.value))
            ratio = BOUNDED.divide(small, large) if large else ZERO
            return len(ours.digits) > 2 and ours.digits == theirs.digits, ratio * 3 > 1, shared, ratio

        return sorted(alike, key=likeness, reverse=True)[:_MOST_CANDIDATES]
