"""The words of each language, one file a language. A reply may be in any, whatever the grid's locale."""

from importlib import import_module
from typing import Any

from scoring.text.language import Language

_CODES = ("en", "fr", "de", "es", "it", "pt", "ru", "ko", "ja", "zh")

LANGUAGES: dict[str, Language] = {code: import_module(f"{__name__}.{code}").WORDS for code in _CODES}
ENGLISH = LANGUAGES["en"]


def _together(entries: tuple[Any, ...]) -> Any:
    if isinstance(entries[0], str):
        return "|".join(filter(None, entries))
    return {word: value for entry in entries for word, value in entry.items()}


ANY_LANGUAGE = Language(*map(_together, zip(*LANGUAGES.values(), strict=True)))


def listed(words: str) -> frozenset[str]:
    """The entries of a plain field."""
    return frozenset(filter(None, words.split("|")))
