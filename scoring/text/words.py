"""Text as words. Folding drops only what cannot change a name: C# stays apart from C++, and -10 from 10."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scoring.text.locales import without_accents, word_set
from scoring.values.number_words import ENGLISH, ORDINALS

ARTICLES = word_set("a an the")
FUNCTION_WORDS = ARTICLES | word_set("""
    of in on at to for from by with as and or is are was were be been it its this that these those
    s he she they his her their which who what when where how do does did has have had
""")

_IDEOGRAPH = "\u3041-\u30fa\u30fc\u3400-\u9fff"
# Said by exclusion, since `\w` leaves out the vowel signs of Indic scripts, and emoji.
_LETTER = rf"[^\s\x00-@\[-`{{-\xa9\xab-\xb1\xb4-\xbb\xbf×÷\u2000-\u206f\u3000-\u303f・।{_IDEOGRAPH}]"
_WORD = re.compile(
    rf"""(?:[A-Z]\.){{1,8}}[A-Z](?![a-zA-Z])
    | \b(?:in|on|at|by|of|is|was|are|the|and|from|called)(?=[A-Z][a-z]|[A-Z]{{2}})  # A lost space.
    | (?:(?<![\w.,)-])[-.])? \d++ (?:,\d{{3}}(?!\d))*+ (?:\.\d++)*+ (?:(?:st|nd|rd|th)\b)?
    | (?:(?<!\S)\.)? {_LETTER}++
      (?:[+\#]{{1,2}}(?!\w) | (?:(?<=\b[A-Z])|(?<=\b[A-Z]{{2}}))[-*](?![\w*]) | (?<=n)'t\b)?
    | [{_IDEOGRAPH}][\u3099\u309a]?
    | [%&+=<>$£¥¢°×÷]""",
    re.VERBOSE,
)
_SYNONYMS = {word: str(value) for word, value in (ENGLISH | ORDINALS).items()} | {
    "percent": "%",
    "st": "saint",
}


class Word(NamedTuple):
    folded: str
    stem: str
    """Folded further, for free answers: no accents, no plural, and numbers in digits."""
    start: int
    end: int


def read_words(text: str) -> list[Word]:
    """The words of plain text (see `plain_text`)."""
    return [Word(*_forms(match[0]), *match.span()) for match in _WORD.finditer(text)]


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, str]:
    if word[0].isupper():
        word = word.replace(".", "")
    folded = "and" if word == "&" else fold(word).replace(",", "")
    stem = without_accents(folded)
    if stem[:1].isdigit():
        stem = stem.rstrip("stndrh")
    elif len(stem) > 3 and stem.endswith("s") and not stem.endswith("ss") and stem not in FUNCTION_WORDS:
        stem = stem[:-3] + "y" if stem.endswith("ies") else stem[:-1]
    return folded, _SYNONYMS.get(without_accents(folded), stem)
