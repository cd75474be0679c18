"""Which of the known languages a text is in, and patterns made of those languages' words.

A word means different things in different languages (`no` denies in Spanish and is "in the" in Portuguese),
so a text is read only with the words of its own, and with English.
"""

import re
from collections import Counter
from functools import cache

from scoring.text.languages import ANY_LANGUAGE, ENGLISH, LANGUAGES, together

WORD = re.compile(r"[^\W\d_\u3040-\u9fff가-힣]+(?:'[^\W\d_]+)?")
"""In a script that has spaces and no particles."""
_FIELD = re.compile(r"@([a-z_]+)")
_EDGE = r"(?:\b|(?<=[\u3040-\ud7a3])|(?=[\u3040-\ud7a3]))"
_TELLING_LENGTH = 5


def _words(entries: str) -> frozenset[str]:
    return frozenset(entries.replace("|", " ").split())


PLAIN_WORDS = _words(f"{ANY_LANGUAGE.plain}|{ANY_LANGUAGE.conjunction}|{ANY_LANGUAGE.alternative}")
LINKS = _words(ANY_LANGUAGE.links)


def _telltales() -> dict[str, list[str]]:
    """The languages that each word speaks for. A long plain word does, if only one language has it."""
    shared = Counter(word for language in LANGUAGES.values() for word in _words(language.plain))
    told: dict[str, list[str]] = {}
    for code, language in LANGUAGES.items():
        own = {word for word in _words(language.plain) if len(word) >= _TELLING_LENGTH and shared[word] == 1}
        for word in own | _words(language.telltale):
            told.setdefault(word, []).append(code)
    return told


_TELLTALES = _telltales()
_SHAPES = {code: re.compile(language.shape) for code, language in LANGUAGES.items() if language.shape}


class Speech(dict[str, re.Pattern[str]]):
    """`speech[r"\\b@hedge\\b"]` is that pattern, in any case, with each `@field` filled in."""

    def __init__(self, codes: frozenset[str]) -> None:
        self._words = together(sorted(codes))
        self._is_spaced = codes.isdisjoint(("zh", "ja", "ko"))

    def __missing__(self, template: str) -> re.Pattern[str]:
        edged = template if self._is_spaced else template.replace(r"\b", _EDGE)
        filled = _FIELD.sub(lambda field: f"(?:{getattr(self._words, field[1]) or '(?!)'})", edged)
        self[template] = re.compile(filled, re.IGNORECASE)
        return self[template]

    def without_harmless(self, text: str) -> str:
        """The text with phrases such as "no doubt" blanked out, and nothing moved."""
        return self["@harmless"].sub(lambda phrase: " " * len(phrase[0]), text)


_speech = cache(Speech)
ENGLISH_SPEECH = _speech(frozenset(["en"]))


def languages_of(text: str) -> set[str]:
    """The known languages of which the text shows a sign. A stray word among many of another is none."""
    lower = text.lower()
    signs = [code for word in _TELLTALES.keys() & WORD.findall(lower) for code in _TELLTALES[word]]
    most = max(map(signs.count, set(signs)), default=0)
    codes = {code for code in set(signs) if 3 * signs.count(code) > most}
    if not lower.isascii():
        codes.update(code for code, shape in _SHAPES.items() if code != "en" and shape.search(lower))
        if "ja" in codes:
            codes.discard("zh")
        elif "zh" in codes:
            codes.add("ja")
    return codes or ({"en"} if _SHAPES["en"].search(lower) else set())


def declared_language(locale: str | None) -> set[str]:
    """The locale's language if it has a file. English says nothing: it is most often just the default."""
    code = (locale or "en").partition("_")[0]
    return {code} if code in LANGUAGES and code != "en" else set()


def speech_of(text: str, locale: str | None = None) -> Speech:
    return _speech(frozenset({"en"} | languages_of(text) | declared_language(locale)))


def root(word: str) -> str:
    """What the inflected forms of a lower-case word have in common, near enough."""
    return word[:4] if len(word) > 4 else word.removesuffix("s")


def unknown_words(text: str, roots: frozenset[str] = frozenset()) -> list[str]:
    """As written: the words that are neither plain nor of these roots."""
    return [
        word
        for word in WORD.findall(text)
        if (len(word) > 1 or not word.isascii())
        and (lower := word.lower()) not in PLAIN_WORDS
        and lower not in LINKS
        and lower not in ENGLISH.numbers
        and root(lower) not in roots
    ]


def is_foreign(text: str, roots: frozenset[str] = frozenset()) -> bool:
    """Whether the text says something, and in no known language. Names and a lone label say nothing."""
    unknown = unknown_words(text, roots)
    running = [word for word in unknown if not word[0].isupper()]
    return len(unknown) > 1 and bool(running) and not languages_of(text)
