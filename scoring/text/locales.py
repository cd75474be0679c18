"""What a locale says about writing numbers and dates, taken from CLDR."""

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
    """`dmy`, `mdy` or `ymd`."""
    if locale is None:
        return None
    pattern = re.sub("'[^']*'", "", cldr(locale).date_formats["short"].pattern).lower()
    return "".join(sorted("dmy", key=pattern.find))


@cache
def month_names(locale: str | None) -> dict[str, int]:
    """Months by lower-case name: English, and the locale's or else those of a few common languages."""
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
    """In lower case, what may stand beside a date: months, days of the week, the `г.` of a Russian year."""
    # Short names can be other words: the Polish "nie" is Sunday, and "not".
    names = ((locale, "wide"), ("en", "wide"), ("en", "abbreviated"))
    weekdays = (day for each, width in names for day in cldr(each).days["format"][width].values())
    literals = (pattern.pattern for pattern in cldr(locale).date_formats.values())
    return frozenset(
        re.findall(r"[^\W\d]+", " ".join((*weekdays, *month_names(locale), *literals, "am pm")).lower())
    )


@cache
def unit_names(locale: str | None, unit: str) -> tuple[str, ...]:
    """The locale's spelled-out names of a CLDR unit, such as `length-kilometer`."""
    counts = {cldr(locale).plural_form(count): count for count in _PLURAL_SAMPLES}.values()
    try:
        written = [format_unit(count, unit, "long", "0", cldr(locale)) for count in counts]
    except UnknownUnitError:
        return ()
    return tuple(" ".join(re.sub(r"\d", "", each).split()).lower() for each in written)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of these words, the longest first."""
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


class Cues:
    """Lower-case words of which every match of some pattern has one. Finding them is far quicker."""

    def __init__(self, *words: str) -> None:
        self.words = sorted(
            word for word in {*words} if not any(other in word for other in {*words} - {word})
        )
        self._ascii = list(filter(str.isascii, self.words))

    def any_in(self, lower: str) -> bool:
        return any(map(lower.__contains__, self._ascii if lower.isascii() else self.words))

    def first_in(self, lower: str, end: int) -> int:
        """-1 if there is none."""
        first = -1
        for word in self._ascii if lower.isascii() else self.words:
            if (at := lower.find(word, 0, end)) >= 0:
                first = at if first < 0 else min(first, at)
        return first


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
