"""Whether a source states a number, however it is signed or scaled there."""

import re
from decimal import Decimal
from functools import lru_cache

from scoring.values.number import Number
from scoring.values.passage import Passage

_DIGIT_RUN = re.compile(r"\d+(?:[.,]\d+)?")


def is_stated_in(source: Passage, number: Number) -> bool:
    """Return whether the source has a number of this size."""
    return not sizes(number).isdisjoint(_sizes_in(source))


def sizes(number: Number) -> set[Decimal]:
    """Return the number without its sign, with and without its scale, since a table puts both in headings."""
    readings = (reading.shifted(power) for reading in number.readings for power in {0, -reading.scale})
    return {reading.value.copy_abs() for reading in readings}


@lru_cache(maxsize=16)
def _sizes_in(source: Passage) -> set[Decimal]:
    # Scanned text runs numbers together, or parts them.
    runs = {Decimal(digits.replace(",", ".")) for digits in _DIGIT_RUN.findall(source.text)}
    return runs.union(*map(sizes, source.numbers))
