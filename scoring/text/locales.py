"""What a locale says about writing numbers and dates, taken from CLDR."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from babel import Locale

ENGLISH_SCALES = {
    **dict.fromkeys(["thousand", "thousands"], 3),
    **dict.fromkeys(["lakh", "lakhs", "lac", "lacs"], 5),
    **dict.fromkeys(["million", "millions", "mn", "mln", "mio"], 6),
    **dict.fromkeys(["crore", "crores", "cr"], 7),
    **dict.fromkeys(["billion", "billions", "bn", "bln", "milliard", "milliards"], 9),
    **dict.fromkeys(["trillion", "trillions", "tn", "trn"], 12),
    "quadrillion": 15,
}
_MONTH_LANGUAGES = ("nl", "pt", "it", "es", "de", "fr")
# In common use, and not in CLDR.
_FURTHER_MONTHS = {"mrz": 3, "jänner": 1, "setiembre": 9}
_LATIN_MARKS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


class Separators(NamedTuple):
    decimal: str
    group: str


def without_accents(text: str) -> str:
    """Latin accents only: in other scripts a mark makes another letter."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", unicodedata.normalize("NFD", text)))


@cache
def cldr(locale: str | None) -> Locale:
    return Locale.parse(locale or "en")


@cache
def separators(locale: str | None) -> Separators | None:
    if locale is None:
        return None
    symbols = cldr(locale).number_symbols["latn"]
    return Separators(symbols["decimal"], " " if symbols["group"].isspace() else symbols["group"])


@cache
def scale_words(locale: str | None) -> dict[str, int]:
    """Powers of ten by lower-case name. The locale's meaning wins: a French `billion` is 10^12."""
    words = dict(ENGLISH_SCALES)
    if cldr(locale).language in ("en", "ja", "ko", "zh"):
        return words
    for width in ("short", "long"):
        for patterns in cldr(locale).compact_decimal_formats.get(width, {}).values():
            for magnitude, pattern in patterns.items():
                zeros = pattern.pattern.count("0")
                word = " ".join(pattern.pattern.replace("0", "").replace("'", "").split()).rstrip(".")
                if zeros and len(word) > 1:
                    words[word.lower()] = len(magnitude) - zeros
    return words


@cache
def date_order(locale: str | None) -> str | None:
    """`dmy`, `mdy` or `ymd`."""
    if locale is None:
        return None
    pattern = re.sub("'[^']*'", "", cldr(locale).date_formats["short"].pattern).lower()
    return "".join(sorted("dmy", key=pattern.find))


@cache
def month_names(locale: str | None) -> dict[str, int]:
    """Months by lower-case name: English, and the locale's or else those of a few common languages."""
    names = dict(_FURTHER_MONTHS)
    if locale is None:
        for language in _MONTH_LANGUAGES:
            names |= {name.lower(): month for month, name in cldr(language).months["format"]["wide"].items()}
    names |= _months_of("en") | _months_of(locale)
    return {without_accents(name): month for name, month in names.items()} | names


def _months_of(locale: str | None) -> dict[str, int]:
    names = {
        name.lower().rstrip("."): month
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for month, name in cldr(locale).months[context][width].items()
        if not name[0].isdigit()
    }
    shortened: dict[str, set[int]] = {}
    for name, month in names.items():
        for length in (3, 4):
            shortened.setdefault(name[:length], set()).add(month)
    return {name: min(months) for name, months in shortened.items() if len(months) == 1} | names


@cache
def unit_names(locale: str | None, unit: str) -> tuple[str, ...]:
    """The locale's spelled-out names of a CLDR unit, such as `length-kilometer`."""
    # Babel's public functions give one plural form at a time.
    patterns = cldr(locale)._data["unit_patterns"].get(unit, {}).get("long", {})
    return tuple(" ".join(pattern.replace("{0}", "").split()).lower() for pattern in patterns.values())


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first."""
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
