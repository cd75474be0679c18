"""This module looks up how a locale writes numbers and dates, in CLDR."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.units import UnknownUnitError, format_unit

from scoring.text.languages import ANY_LANGUAGE, ENGLISH

_MONTH_LANGUAGES = ("nl", "pt", "it", "es", "de", "fr")
# Between them these take every plural form of any language.
_PLURAL_SAMPLES = (0, 1, 2, 3, 5, 6, 11, 20, 100, 10**6, 1.5)
_LATIN_MARKS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")


class Separators(NamedTuple):
    """These are a locale's decimal mark and thousands separator."""

    decimal: str
    group: str


def without_accents(text: str) -> str:
    """Return the text without Latin accents. In other scripts a mark makes another letter."""
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", unicodedata.normalize("NFD", text)))


@cache
def cldr(locale: str | None) -> Locale:
    """Return Babel's data for the locale, or for English if there is none."""
    return Locale.parse(locale or "en")


@cache
def separators(locale: str | None) -> Separators | None:
    """Return the locale's separators, or None if no locale is given."""
    if locale is None:
        return None
    symbols = cldr(locale).number_symbols["latn"]
    return Separators(symbols["decimal"], " " if symbols["group"].isspace() else symbols["group"])


@cache
def scale_words(locale: str | None) -> dict[str, int]:
    """Return the power of ten of each lower-case scale word, in English and the locale's language.

    The locale's meaning wins: a French `billion` is 10^12.
    """
    words = dict(ENGLISH.scales)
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
    """Return the order of the locale's dates as `dmy`, `mdy` or `ymd`, or None if no locale is given."""
    if locale is None:
        return None
    pattern = re.sub("'[^']*'", "", cldr(locale).date_formats["short"].pattern).lower()
    return "".join(sorted("dmy", key=pattern.find))


@cache
def month_names(locale: str | None) -> dict[str, int]:
    """Return the month of each lower-case name, in English and the locale's language.

    Without a locale, a few common languages are included.
    """
    names = dict(ANY_LANGUAGE.months)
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
def date_words(locale: str | None) -> frozenset[str]:
    """Return the lower-case words that belong to dates: months, weekdays, the `г.` of a Russian year."""
    # Short names can be other words: the Polish "nie" is Sunday, and "not".
    names = ((locale, "wide"), ("en", "wide"), ("en", "abbreviated"))
    weekdays = (day for each, width in names for day in cldr(each).days["format"][width].values())
    literals = (pattern.pattern for pattern in cldr(locale).date_formats.values())
    return frozenset(
        re.findall(
            r"[\u3040-\ud7a3]|[^\s\d.,'/\u3040-\ud7a3-]+",
            " ".join((*weekdays, *month_names(locale), *literals, "am pm")).lower(),
        )
    )


@cache
def unit_names(locale: str | None, unit: str) -> tuple[str, ...]:
    """Return the locale's spelled-out names of a CLDR unit, such as `length-kilometer`."""
    counts = {cldr(locale).plural_form(count): count for count in _PLURAL_SAMPLES}.values()
    try:
        written = [format_unit(count, unit, "long", "0", cldr(locale)) for count in counts]
    except UnknownUnitError:
        return ()
    return tuple(" ".join(re.sub(r"\d", "", each).split()).lower() for each in written)


def any_of(words: Iterable[str]) -> str:
    """Return a pattern that matches any of these words, trying the longest first."""
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


def word_set(words: str) -> frozenset[str]:
    """Return the set of the words in a text, split at white space."""
    return frozenset(words.split())
