"""Sorts the figures of a reply against one item's source."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from scoring.grid import Grid
from scoring.item import Item
from scoring.outcome import Outcome, Sorted, Span

_UNITS = {"": 1, "천": 10**3, "만": 10**4, "억": 10**8, "조": 10**12}
_GROUP = re.compile(r"(\d{1,30}(?:,\d{3}){0,9}(?:\.\d+)?)(?: ?([천만억조]))?")
_NUMBER = re.compile(rf"{_GROUP.pattern}(?:(?<=[천만억조]) ?{_GROUP.pattern})*")


class Evidence(NamedTuple):
    """What the review card shows of one figure."""

    sentence: Span
    candidates: list[Span]
    working: str | None


def _numbers(text: str) -> Iterator[tuple[Span, Decimal]]:
    for match in _NUMBER.finditer(text):
        groups = _GROUP.findall(match[0])
        yield (
            Span(*match.span()),
            sum((Decimal(d.replace(",", "")) * _UNITS[u] for d, u in groups), Decimal()),
        )


class FigureScorer:
    def __init__(self, grid: Grid, item: Item) -> None:
        self._source = item.context or ""
        self._places: dict[Decimal, list[Span]] = {}
        for span, value in _numbers(self._source):
            scaled = "in thousands" in self._source and self._source[span.start - 1] == "$"
            self._places.setdefault(value * 1000 if scaled else value, []).append(span)
        self._target_of = {value: index for index, value in enumerate(self._places)}
        self.targets = len(self._places)

    def sort(self, reply: str) -> list[Sorted]:
        return [self._sort_figure(reply, span, value) for span, value in _numbers(reply)]

    def _sort_figure(self, reply: str, span: Span, value: Decimal) -> Sorted:
        field = f"figure@{span.start - (len(reply) - len(reply.lstrip()))}"
        answer, found = reply[span.start : span.end], value in self._places
        verbatim = answer in self._source
        rule = "figure-absent" if not found else "figure-verbatim" if verbatim else "figure-same-value"
        return Sorted(
            field,
            reply.strip(),
            Outcome.CORRECT if found else Outcome.WRONG,
            rule,
            "In the source." if found else "Not in the source.",
            answer,
            *span,
            hallucination=not found,
            reworded=found and not verbatim,
            value=str(value),
            carries=(self._target_of[value],) if found else (),
        )

    def evidence(self, reply: str, start: int, end: int) -> Evidence:
        line = Span(reply.rfind("\n", 0, start) + 1, (reply + "\n").find("\n", end))
        places = [span for _, value in _numbers(reply[start:end]) for span in self._places.get(value, [])]
        return Evidence(line, places[:5], None)
