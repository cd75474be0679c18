"""Text as words. Folding drops only what cannot change a name: C# stays apart from C++, and -10 from 10."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scoring.text.languages import ANY_LANGUAGE, ENGLISH, listed
from scoring.text.locales import without_accents, word_set

ARTICLES = word_set("a an the")
FUNCTION_WORDS = listed(ANY_LANGUAGE.function_words)
_OFF_TOPIC = FUNCTION_WORDS | word_set("""
    about after also before both into more over said some than them then there while will would
    thousand million billion percent dollars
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
_SYNONYMS = {word: str(value) for word, value in {**ENGLISH.numbers, **ENGLISH.ordinals}.items()}
_SYNONYMS |= {"percent": "%", "st": "saint"}
_TOPIC_WORD = re.compile(r"[A-Za-zÀ-ÿ]{4,}|[가-힣]{2,}|[一-龥]{2}")
_TOPIC_LENGTH = 6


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
    plain = without_accents(folded)
    return folded, _SYNONYMS.get(plain) or (
        plain.rstrip("stndrh") if plain[:1].isdigit() else singular(plain)
    )


def singular(word: str) -> str:
    """A lower-case word without its plural ending."""
    if len(word) <= 3 or not word.endswith("s") or word.endswith("ss") or word in FUNCTION_WORDS:
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def same_noun(first: str, second: str) -> bool:
    """Whether two lower-case words differ at most by a plural, irregular in `box` and `pie`."""
    short, long = sorted((first, second), key=len)
    return long in (short + "s", short + "es") or singular(long) == singular(short)


def topic_words(text: str) -> list[str]:
    """The openings of the words that say what a text is about."""
    words = (word.lower() for word in _TOPIC_WORD.findall(text))
    return [singular(word)[:_TOPIC_LENGTH] for word in words if word not in _OFF_TOPIC]


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
