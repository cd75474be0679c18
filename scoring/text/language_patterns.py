"""Which of the known languages a text is in, and patterns made of those languages' words.

A word means different things in different languages (`no` denies in Spanish and is "in the" in Portuguese),
so a text is read only with the words of its own, and with English.
"""

import re
from functools import cache, lru_cache

from scoring.text.languages import ENGLISH, LANGUAGES, listed, together
from scoring.text.locales import any_of

_WORD = re.compile(r"[^\W\d_\u3040-\ud7a3]+(?:'[^\W\d_]+)?")
_FIELD = re.compile(r"@([a-z_]+)")
_EDGE = r"(?:\b|(?<=[\u3040-\ud7a3])|(?=[\u3040-\ud7a3]))"
_TELLTALES = {code: frozenset(language.telltale.split()) for code, language in LANGUAGES.items()}
_INFINITIVES = {form: verb.split()[0] for verb in listed(ENGLISH.irregular_verbs) for form in verb.split()}


class LanguagePatterns(dict[str, re.Pattern[str]]):
    """The patterns of some languages together. Each is compiled at its first use.

    `patterns[r"\\b@refusal"]` is that pattern, in any letter case, with the languages' `refusal` filled in.
    """

    def __init__(self, codes: frozenset[str]) -> None:
        words = together(sorted(codes))
        self._words = words._replace(linking=any_of(listed(words.linking)))
        self._is_spaced = codes.isdisjoint(("zh", "ja", "ko"))
        self.relations = listed(words.relations)
        self.root = lru_cache(maxsize=50_000)(self._root)

    def __missing__(self, template: str) -> re.Pattern[str]:
        edged = template if self._is_spaced else template.replace(r"\b", _EDGE)
        filled = _FIELD.sub(lambda field: f"(?:{getattr(self._words, field[1]) or '(?!)'})", edged)
        self[template] = re.compile(filled, re.IGNORECASE)
        return self[template]

    def _root(self, word: str) -> str:
        """Return what the forms of a lower-case word have in common: `writ` for "wrote" and "writes"."""
        return self[r"(?<=[^\W\d]{3})@inflection\Z"].sub("", _INFINITIVES.get(word, word))


_patterns = cache(LanguagePatterns)


def languages_of(text: str) -> set[str]:
    """Return the known languages of which the text shows a sign. A stray word among many others is none."""
    lower = text.lower()
    words = set(_WORD.findall(lower))
    signs = {code: len(words & telltales) for code, telltales in _TELLTALES.items()}
    codes = {code for code, count in signs.items() if 3 * count > max(signs.values())}
    if not (codes and lower.isascii()):
        codes.update(code for code, each in LANGUAGES.items() if each.shape and re.search(each.shape, lower))
    return codes - {"zh"} if "ja" in codes else codes


def patterns_for(text: str, locale: str | None = None) -> LanguagePatterns:
    """Return the patterns of the text's languages, of the locale's and of English."""
    return _patterns(
        frozenset({"en", (locale or "").partition("_")[0], *languages_of(text)} & LANGUAGES.keys())
    )
