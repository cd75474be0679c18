"""This module reads quantities in compact notations, such as `5'9"`, `PT2H45M`, `8分の3` and `2割7分`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from scoring.values.dates import ERAS
from scoring.values.myriads import read_spelled
from scoring.values.number import BOUNDED, ONE, ZERO, Form, Number

_N = r"(\d{1,9}(?:\.\d{1,9})?)"
_HAN = r"(\d{1,9}|[一二三四五六七八九十百千]{1,6})"
# The pattern, the unit of the whole, and what one of each part is worth in it.
_SUMS = [
    (rf"{_N} ?['′] ?{_N}(?: ?(?:\"|″|''|′′))?", "inches", (12, 1)),
    (rf"{_N} ?(?:ft\.?|feet|foot) (\d\d?)(?![\w/]|[.,]\d| \w)", "inches", (12, 1)),
    (rf"P(?=T?\d)(?:{_N}D)?(?:T(?:{_N}H)?(?:{_N}M)?(?:{_N}S)?)?\b", "seconds", (86400, 3600, 60, 1)),
    (rf"{_N} ?h ?([0-5]?\d) ?m(?:in)?(?: ?([0-5]?\d) ?s)?\b", "seconds", (3600, 60, 1)),
    (rf"{_N} ?h ?([0-5]\d)(?![\w.,]| \w)", "minutes", (60, 1)),
    (rf"{_N} ?m(?:in)? ?([0-5]?\d) ?s\b", "seconds", (60, 1)),
    (rf"{_N}(?:時間|小时|시간) ?(\d\d?)(?:分钟?|분)", "minutes", (60, 1)),
    (r"(\d\d?)割(?:(\d)分)?(?:(\d)厘)?(?!\d|引|増)", "%", (10, 1, Decimal("0.1"))),
]
_START = r"(?<![A-Za-z\d.,°])"
_PARTS_OF = re.compile(rf"{_HAN}(?:分の|分之|분의 ?){_HAN}")
_ERA_YEAR = re.compile(rf"({'|'.join(ERAS)})(\d\d?)年")


def read_notations(text: str) -> Iterator[Number]:
    """Yield each such quantity as one number. They come in no order, and some may overlap."""
    for pattern, unit, sizes in _SUMS:
        for match in re.finditer(_START + pattern, text):
            parts = [(Decimal(part), size) for part, size in zip(match.groups(), sizes, strict=True) if part]
            if parts and (unit != "inches" or parts[1][0] < 12):
                value = sum((part * size for part, size in parts), ZERO)
                number = Number(*match.span(), value, ONE * parts[-1][1])
                yield number._replace(percent=True) if unit == "%" else number._replace(unit=unit)
    for match in _ERA_YEAR.finditer(text):
        yield Number(*match.span(), Decimal(ERAS[match[1]] + int(match[2])))
    for match in _PARTS_OF.finditer(text):
        whole, part = (
            Decimal(match[at]) if match[at].isascii() else read_spelled(text, *match.span(at)).value
            for at in (1, 2)
        )
        if match[1] == "百":
            yield Number(*match.span(), part, percent=True)
        elif whole:
            yield Number(*match.span(), BOUNDED.divide(part, whole), ZERO, Form.FRACTION)
