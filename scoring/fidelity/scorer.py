"""This module sorts the figures of a reply against one item's source."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from scoring.fidelity.derivation import from_stated
from scoring.fidelity.direction import direction_of
from scoring.fidelity.extraction import reply_figures
from scoring.fidelity.figure import Figure
from scoring.fidelity.index import Support
from scoring.fidelity.rules import FigureRule
from scoring.fidelity.source import SourceText
from scoring.fidelity.targets import Targets, headline_figures
from scoring.grid import Grid
from scoring.item import Item
from scoring.outcome import Outcome, Sorted, Span
from scoring.text.sentences import Sentences
from scoring.text.words import topic_words

# A sum or a rate explains more than a likeness of digits does.
_WEAKER_THAN_DERIVED = (FigureRule.NEAR, FigureRule.OTHER_UNIT)
# How many figures on either side count as stated together with one.
_NEIGHBOURS = 4


class FigureEvidence(NamedTuple):
    """This is what the review card shows of one figure."""

    sentence: Span
    """The sentence of the reply that holds the figure."""
    candidates: list[Span]
    """The figures of the source that it may stand for, the likeliest first."""
    working: str | None


class _SortedFigure(NamedTuple):
    figure: Figure
    rule: FigureRule
    match: Support | None = None
    operands: tuple[Figure, ...] = ()
    working: str | None = None

    @property
    def explanation(self) -> str:
        """Return the rule's sentence, filled in with the working or the source's figure."""
        support = self.working or (self.match and self.match.figure.quoted)
        return self.rule.meaning.format(support).replace("..", ".")


class FigureScorer:
    """A figure scorer is made once for an item, and used for all the replies to it."""

    def __init__(self, grid: Grid, item: Item) -> None:
        self._item = item
        self._locale = item.locale or grid.locale
        self._reply_locale = grid.reply_locale or self._locale
        # A long reply gives many review cards, so the last one stays sorted.
        self._by_place = lru_cache(maxsize=1)(
            lambda reply: {each.figure.span: each for each in self._findings(reply)}
        )

    @cached_property
    def _source(self) -> SourceText:
        return SourceText(self._item.context or "", self._locale)

    @cached_property
    def _targets(self) -> Targets:
        source = self._source
        return Targets(source.figures, source.index, headline_figures(self._item, self._locale))

    @cached_property
    def targets(self) -> int:
        """Return how many figures there are to recall."""
        try:
            return self._targets.count
        except Exception:  # `sort` meets the same fault, and reports it.
            return 0

    def sort(self, reply: str) -> list[Sorted]:
        """Return one outcome for each figure of the reply, in order."""
        identity, margin = reply.strip(), len(reply) - len(reply.lstrip())
        try:
            return [self._sorted(finding, identity, margin) for finding in self._findings(reply)]
        except Exception as error:  # A fault of ours must go to a person, and never count against a model.
            rule, whole = FigureRule.ERROR, (margin, margin + len(identity))
            cause = rule.meaning.format(f"{type(error).__name__}: {error}")[:200]
            return [Sorted("figure@0", identity, rule.outcome, f"figure-{rule.label}", cause, "", *whole)]

    def evidence(self, reply: str, start: int, end: int) -> FigureEvidence:
        """Return the evidence for the figure that `sort` found between `start` and `end`."""
        sentence = Sentences(reply).around(Span(start, end))
        words = frozenset(topic_words(reply[sentence.start : sentence.end]))
        try:
            finding = self._by_place(reply).get(Span(start, end))
            candidates = self._candidates(finding, words) if finding else []
        except Exception:  # The case can be judged without them.
            return FigureEvidence(sentence, [], None)
        spans = list(dict.fromkeys(figure.span for figure in candidates))
        return FigureEvidence(sentence, spans, finding.working if finding else None)

    def _candidates(self, finding: _SortedFigure, words: frozenset[str]) -> list[Figure]:
        if finding.operands:
            return list(finding.operands)
        if finding.match:
            return self._source.places(finding.match.figure, words)
        return self._source.nearest(finding.figure, words)

    def _findings(self, reply: str) -> Iterator[_SortedFigure]:
        figures = reply_figures(reply, self._reply_locale)
        if not self._source.text.strip():
            yield from (_SortedFigure(figure, FigureRule.NO_SOURCE) for figure in figures)
            return
        sentences = Sentences(reply)
        matches = [self._source.index.find(figure) for figure in figures]
        for place, (figure, match) in enumerate(zip(figures, matches, strict=True)):
            if match and match.rule.outcome is Outcome.CORRECT:
                is_reversed = self._source.contradicts(match.figure, direction_of(figure, reply))
                yield _SortedFigure(figure, FigureRule.REVERSED if is_reversed else match.rule, match)
                continue
            neighbours = matches[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
            stated = [each.figure for each in neighbours if each and each is not match]
            start, end = sentences.around(figure.span)
            yield self._without_plain_match(
                figure, match, stated, frozenset(topic_words(reply[start:end])), reply
            )

    def _without_plain_match(
        self, figure: Figure, match: Support | None, stated: list[Figure], words: frozenset[str], reply: str
    ) -> _SortedFigure:
        """Sort a figure that has no correct match: it may be rounded, converted, counted or derived."""
        match = match or self._source.approximated(figure, words)
        if match and match.rule not in _WEAKER_THAN_DERIVED:
            return _SortedFigure(figure, match.rule, match)
        if converted := self._source.conversions.find(figure, self._reply_locale):
            return _SortedFigure(figure, FigureRule.DERIVED, operands=converted[:1], working=converted[1])
        if not match and self._source.might_count(figure, reply):
            return _SortedFigure(figure, FigureRule.COUNT)
        fallback = _SortedFigure(figure, match.rule if match else FigureRule.ABSENT, match)
        return self._derived(figure, stated, words) or fallback

    def _derived(self, figure: Figure, stated: list[Figure], words: frozenset[str]) -> _SortedFigure | None:
        source = self._source
        if date := source.closing_date(figure):
            working = f"{date.quoted} is in the last month of the calendar's {figure.plain}"
            return _SortedFigure(figure, FigureRule.DERIVED, operands=(date,), working=working)
        if not figure.is_quantity or not figure.is_computable:
            return None
        forms = set(map(self._targets.canonical, stated))

        def links(operand: Figure) -> int:
            return (
                2 if self._targets.canonical(operand) in forms else int(bool(source.subject(operand) & words))
            )

        result = source.derivations.find(figure, links) or from_stated(figure, stated)
        if result is None:
            return None
        working = result.working(figure.likeliest)
        return _SortedFigure(
            figure, FigureRule.DERIVED, operands=(result.first, result.second), working=working
        )

    def _sorted(self, finding: _SortedFigure, identity: str, margin: int) -> Sorted:
        figure, rule = finding.figure, finding.rule
        return Sorted(
            field=f"figure@{figure.start - margin}",
            identity=identity,
            outcome=rule.outcome,
            rule=f"figure-{rule.label}",
            explanation=finding.explanation,
            answer=figure.text,
            start=figure.start,
            end=figure.end,
            hallucination=rule is FigureRule.ABSENT,
            reworded=rule.outcome is Outcome.CORRECT and rule is not FigureRule.VERBATIM,
            value=figure.plain,
            carries=self._targets.carried(figure, finding.match),
        )
