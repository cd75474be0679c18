"""This module finds headings that scale the figures under them: `(in thousands)`, `($m)`, `단위: 백만원`."""

import re
from collections.abc import Iterator

from scoring.text.languages import ANY_LANGUAGE
from scoring.text.locales import any_of

_SHORT_FORMS = {"000": 3, "000s": 3, "k": 3, "t": 3, "m": 6, "mm": 6, "b": 9}
_POWERS = {**ANY_LANGUAGE.scales, **_SHORT_FORMS}
# Outside a Spanish heading "miles" is a distance, and "lac" a lake.
_WORDS = ANY_LANGUAGE.scales.keys() - {"miles", "lac", "lacs", "cr", "tn", "md", "mds", "mn"}
_SCALE = f"({any_of(_WORDS)})"
_CODES = "USD|EUR|GBP|CHF|JPY|KRW|INR|CAD|AUD"
_SIGN = rf"(?:US\$|[$€£¥₩₹]|{_CODES}|Rs\.?)"
_NOUN = "dollars|euros|pounds|yen|won|francs|rupees"
_MONEY = rf"(?:{_SIGN}|(?:[\w.]+ )?(?:{_NOUN}|shares|units|(?-i:[A-Z]{{3}})))"
_OPENING = r"(?:\(|\b[ie]n )['’]?"
_FORMS = [
    ANY_LANGUAGE.scale_heading.format(scale=_SCALE, money=_MONEY),
    # What follows tells `$m` from a variable in LaTeX.
    rf"(?<![\d.,]){_SIGN} ?(?:in )?['’]?(?:{_SCALE}|(000s?|mm?|mn|b|k))\b"
    r"(?![.,]?\d|\$| ?[=+^_<>\\]| \$(?!\w))",
    rf"{_OPENING}(?:(?:{_SCALE}|(000s))\.? ?(?:of )?{_MONEY}"
    rf"|([kmt](?!rs)|mds?)\.? ?(?:of )?(?:{_SIGN}|{_NOUN}))",
    rf"\(['’]?(?:{_SCALE}|(000s?))[),]|\bin ['’]?(000s?)\b",
]
# Compiled at its first use, since that is slow and most commands have none.
_HEADING = f"(?i)(?:(?<![a-z])|(?![a-z]))(?:{'|'.join(_FORMS)})"
# Every heading has one of these, in lower case. Looking for them is far quicker than the whole pattern.
_CUES = sorted({*_WORDS, "miles", "000", "rs", *"$€£¥₩₹", *f"{_CODES}|{_NOUN}".lower().split("|")})


def scale_headings(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield the match of each heading, with its power of ten."""
    for heading in re.finditer(_HEADING, text) if any(map(text.lower().__contains__, _CUES)) else ():
        if power := _POWERS.get(heading[heading.lastindex or 0].lower()):
            yield heading, power
