"""Whether a source states a number, however it is signed or scaled there."""

import re
from decimal import Decimal
from functools import lru_cache

from scoring.values.number import Number
from scoring.values.passage import Passage

_NOT_TELLING = re.compile("[^1-9]+")
# A fraction, a power, or a script that has numerals of its own.
_HIDES_DIGITS = re.compile(r"[/^\u0600-\U0001ffff](?<![\u2000-\u20cf])")
_TELLING_DIGITS = 3
_DIGIT_RUN = re.compile(r"\d+(?:[.,]\d+)?")


def is_stated_in(source: Passage, number: Number) -> bool:
    return any(sizes(number) & _sizes_in(part) for part in _may_state(source, number))


def sizes(number: Number) -> set[Decimal]:
    """Without sign, and with and without scale: a table puts both in its headings."""
    readings = (reading.shifted(power) for reading in number.readings for power in {0, -reading.scale})
    return {reading.value.copy_abs() for reading in readings}


def _may_state(source: Passage, number: Number) -> list[Passage]:
    """Reading every number of a source is slow, and a long one has its digits on its line or is in words."""
    wanted = {_NOT_TELLING.sub("", f"{size:f}") for size in sizes(number)}
    if min(map(len, wanted)) < _TELLING_DIGITS:
        return [source]
    in_words, lines = _by_line(source)
    kept = (line for line, digits in lines if digits is None or any(each in digits for each in wanted))
    return [in_words, Passage("\n".join(kept), source.locale, spaced_groups=False)]


@lru_cache(maxsize=1)
def _by_line(source: Passage) -> tuple[Passage, list[tuple[str, str | None]]]:
    """The source without its digits; and each line with them, or None where they may not show its values."""
    lines = [
        (line, None if _HIDES_DIGITS.search(line) else _NOT_TELLING.sub("", line))
        for line in source.text.splitlines()
    ]
    return Passage(_DIGIT_RUN.sub(" ", source.text), source.locale), lines


@lru_cache(maxsize=8)
def _sizes_in(source: Passage) -> set[Decimal]:
    """The fields of an item share its source."""
    # Scanned text runs numbers together, or parts them.
    runs = {Decimal(digits.replace(",", ".")) for digits in _DIGIT_RUN.findall(source.text)}
    return runs.union(*map(sizes, source.numbers))
