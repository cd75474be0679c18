"""Every figure in a text."""

import re
from collections.abc import Iterable

from scoring.fidelity.asides import numbering_and_markup, rating_scales, remarks_on_itself
from scoring.fidelity.clock import clock_times, with_bare_hours
from scoring.fidelity.figure import Figure, Kind, year_figure
from scoring.fidelity.headings import Headings
from scoring.fidelity.implied import implied_numbers
from scoring.fidelity.periods import dates, named_months, periods, seasons, split_year
from scoring.fidelity.quantities import quantities
from scoring.outcome import Span

_TIMESTAMP_GAP = re.compile("[ T]")
# In a source that is JSON, `\n12` would be a name like B12.
_ESCAPE = re.compile(r"\\[nrt]|\\u[0-9a-fA-F]{4}")
_HEADING_ZEROS = re.compile(r"[^\d]{0,4}000")


def reply_figures(reply: str, locale: str | None) -> list[Figure]:
    """What the reply claims, in order."""
    figures = _figures(
        reply, locale, [*numbering_and_markup(reply), *remarks_on_itself(reply), *rating_scales(reply)]
    )
    return [figure for figure in figures if not figure.incidental]


def source_figures(source: str, locale: str | None) -> list[Figure]:
    """What the source states, in order, and after that what it only implies."""
    source = _ESCAPE.sub(lambda escape: " " * (len(escape[0]) - 1) + "\n", source)
    figures = _figures(source, locale, numbering_and_markup(source))
    for place in range(1, len(figures)):
        if _is_timestamp(source, figures[place - 1], figures[place]):
            figures[place] = figures[place]._replace(incidental=True)
    years = [year for figure in figures if (year := year_of(figure))]
    return [*figures, *years, *named_months(source, locale), *implied_numbers(source)]


def year_of(date: Figure) -> Figure | None:
    years = [split_year(name)[0] for name in date.names] if date.kind is Kind.DATE else []
    if not any(years):
        return None
    return year_figure(date.start, date.end, date.text, *filter(None, years))._replace(incidental=True)


def _is_timestamp(source: str, date: Figure, time: Figure) -> bool:
    """The time in `2025-03-04 19:18:59` is part of that one figure."""
    kinds = (date.kind, time.kind) == (Kind.DATE, Kind.TIME)
    return (
        kinds and time.text.count(":") == 2 and bool(_TIMESTAMP_GAP.fullmatch(source, date.end, time.start))
    )


def _figures(text: str, locale: str | None, left_out: Iterable[Span]) -> list[Figure]:
    numbers = [figure for figure in quantities(text, locale) if not _HEADING_ZEROS.fullmatch(figure.text)]
    # "In March 25% of them" has no date, so a figure with a sign of its own comes first.
    signed = [figure for figure in numbers if figure.is_percent or figure.scaled or figure.currency]
    taken = bytearray(len(text))
    for start, end in left_out:
        taken[start:end] = b"\1" * (end - start)
    figures = []
    for figure in (
        *signed,
        *seasons(text),
        *dates(text, locale),
        *clock_times(text),
        *periods(text),
        *numbers,
    ):
        if taken.find(1, figure.start, figure.end) < 0:
            taken[figure.start : figure.end] = b"\1" * (figure.end - figure.start)
            figures.append(figure)
    headings = Headings(text)
    figures.sort(key=lambda figure: figure.start)
    return [with_bare_hours(headings.applied(figure), text) for figure in figures]
