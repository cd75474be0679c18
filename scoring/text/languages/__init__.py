"""The words of each language, one file a language. A reply may be in any, whatever the benchmark's locale."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from scoring.text.language import Language

_CODES = ("en", "fr", "de", "es", "it", "pt", "ru", "cs", "ko", "ja", "zh")

LANGUAGES: dict[str, Language] = {code: import_module(f"{__name__}.{code}").WORDS for code in _CODES}
ENGLISH = LANGUAGES["en"]


def together(codes: Iterable[str]) -> Language:
    """Return the words of these languages as if they were one."""
    return Language(*map(_joined, zip(*(LANGUAGES[code] for code in codes), strict=True)))


def _joined(entries: tuple[Any, ...]) -> Any:
    if isinstance(entries[0], str):
        return "|".join(filter(None, entries))
    return {word: value for entry in entries for word, value in entry.items()}


ANY_LANGUAGE = together(_CODES)


def listed(words: str) -> frozenset[str]:
    """Return the entries of a plain field."""
    return frozenset(filter(None, words.split("|")))
