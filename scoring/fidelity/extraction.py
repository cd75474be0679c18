"""This module extracts every figure from a reply or a source."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from scoring.fidelity.bare_hours import with_bare_hours
from scoring.fidelity.figure import Figure, Kind, year_figure
from scoring.fidelity.headings import Headings
from scoring.fidelity.ignored import numbering_and_markup, remarks
from scoring.fidelity.implied import implied_numbers
from scoring.fidelity.periods import dates, named_months, periods, seasons, split_year
from scoring.fidelity.quantities import quantities
from scoring.outcome import Span
from scoring.text.sentences import Sentences
from scoring.values.clock import every_time

_MOST_REPEATS = 2
"""The same sentence may stand under two headings, and mean something else under each."""
# In a source that is JSON, `\n12` would be a name like B12.
_ESCAPE = re.compile(r"\\[nrt]|\\u[0-9a-fA-F]{4}")
_HEADING_ZEROS = re.compile(r"[^\d]{0,4}000")


def reply_figures(reply: str, locale: str | None) -> list[Figure]:
    """Return the figures that the reply claims, in order. A model that loops makes no further claims."""
    figures = _figures(reply, locale, remarks(reply))
    sentences, times_said, claimed = Sentences(reply), Counter[tuple[str, int]](), []
    for figure in figures:
        start, end = sentences.around(figure.span)
        times_said[claim := (reply[start:end], figure.start - start)] += 1
        if not figure.incidental and times_said[claim] <= _MOST_REPEATS:
            claimed.append(figure)
    return claimed


def source_figures(source: str, locale: str | None) -> list[Figure]:
    """Return the figures that the source states, in order, and then those that it only implies."""
    source = _ESCAPE.sub(lambda escape: " " * (len(escape[0]) - 1) + "\n", source)
    figures = _figures(source, locale)
    for place, (date, time) in enumerate(pairwise(figures), 1):
        # The time in `2025-03-04 19:18:59` is part of that one figure.
        has_seconds = time.kind is Kind.TIME and time.text.count(":") == 2
        if date.kind is Kind.DATE and has_seconds and source[date.end : time.start] in (" ", "T"):
            figures[place] = time._replace(incidental=True)
    years = filter(None, map(year_of, figures))
    return [*figures, *years, *named_months(source, locale), *implied_numbers(source)]


def year_of(date: Figure) -> Figure | None:
    """Return the year of a date as an incidental figure, or None if the figure gives no year."""
    years = [split_year(name)[0] for name in date.names] if date.kind is Kind.DATE else []
    if not any(years):
        return None
    return year_figure(date.start, date.end, date.text, *filter(None, years))._replace(incidental=True)


def _figures(text: str, locale: str | None, left_out: Iterable[Span] = ()) -> list[Figure]:
    numbers = [figure for figure in quantities(text, locale) if not _HEADING_ZEROS.fullmatch(figure.text)]
    # "In March 25% of them" has no date, so a figure with a sign of its own comes first.
    signed = [figure for figure in numbers if figure.is_percent or figure.scaled or figure.currency]
    taken = bytearray(len(text))
    for start, end in (*numbering_and_markup(text), *left_out):
        taken[start:end] = b"\1" * (end - start)
    times = (
        Figure(start, end, text[start:end], Kind.TIME, names=names) for start, end, names in every_time(text)
    )
    figures = []
    for figure in (
        *signed,
        *seasons(text),
        *dates(text, locale),
        *times,
        *periods(text),
        *numbers,
    ):
        if taken.find(1, figure.start, figure.end) < 0:
            taken[figure.start : figure.end] = b"\1" * (figure.end - figure.start)
            figures.append(figure)
    headings = Headings(text)
    return [with_bare_hours(headings.applied(figure), text) for figure in sorted(figures)]
