"""Text as words. Only the punctuation of prose is left out, so `C#` is not `C`, and `.env` is not `env`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import without_accents, word_set

FUNCTION_WORDS = listed(ANY_LANGUAGE.function_words)
_OFF_TOPIC = FUNCTION_WORDS | word_set("""
    about after also before both into more over said some than them then there while will would
    thousand million billion percent dollars
""")

_UNSPACED = "\u3041-\u30fa\u30fc\u3400-\u9fff가-힣"
# Said by exclusion, since `\w` leaves out the vowel signs of Indic scripts.
_LETTER = rf"[^\s\x00-@\[-`{{-\xa9\xab-\xb4\xb6-\xb9\xbb-\xbf×÷\u2000-\u2bff\u3000-\u303f・।{_UNSPACED}]"
_WORD = re.compile(
    rf"""(?m: ^\ * (?: \d\d?[.)] | [-*•] | \#+ ) \ (?=[^\W\d]) )     # The mark of a list's entry.
    | [,;:"()«»「」、。—…✅✓✔] | \.(?![\w/]) | (?<=\w)\. | (?<!\d)!(?!=)
    | (?<=\w)-(?=[^\W\d]) | (?<=[^\W\d])-(?=\w) | (?<!\d)\ -\ (?!\d)
    | (?P<word> (?:[A-Z]\.){{1,8}}[A-Z]\b | n't\b | (?<=\w)'s\b | \b[dl]'(?=\w)
              | (?: (?!n't\b){_LETTER} | \d(?:[.,:](?=\d))? | (?<=\w)'(?!s\b)(?=\w) )++ | \S )""",
    re.VERBOSE,
)
_QUOTED_OR_STRESSED = re.compile(r"(?<![\w'*])(['*])(?=\S)([^\n*]{1,200}?)(?<=\S)\1(?![\w'*])")
_TOPIC_WORD = re.compile(r"[A-Za-zÀ-ÿ]{4,}|[가-힣]{2,}|[一-龥]{2}")
_TOPIC_LENGTH = 6


class Word(NamedTuple):
    """A word, a numeral, a sign, or one character of a script that has no spaces."""

    folded: str
    """The word in lower case."""
    stem: str
    """The same without accents and plural. It shows resemblance, and never decides an outcome."""
    start: int
    end: int


def read_words(text: str) -> list[Word]:
    """Return the words of plain text (see `plain_text`)."""
    text = _QUOTED_OR_STRESSED.sub(r'"\2"', text)
    return [Word(*_forms(match[0]), *match.span()) for match in _WORD.finditer(text) if match["word"]]


def fold(text: str) -> str:
    """Return the text in lower case, with ligatures and wide characters in their ordinary form."""
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, str]:
    folded = "and" if word == "&" else fold(word.replace(".", "") if word[0].isupper() else word)
    return folded, singular(without_accents(folded))


def singular(word: str) -> str:
    """Return a lower-case word without its plural ending."""
    if len(word) <= 3 or not word.endswith("s") or word.endswith("ss") or word in FUNCTION_WORDS:
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def same_noun(first: str, second: str) -> bool:
    """Return whether two lower-case words differ at most by a plural, irregular in `box` and `pie`."""
    short, long = sorted((first, second), key=len)
    return long in (short + "s", short + "es") or singular(long) == singular(short)


def topic_words(text: str) -> list[str]:
    """Return the openings of the words that say what a text is about."""
    words = (word.lower() for word in _TOPIC_WORD.findall(text))
    return [singular(word)[:_TOPIC_LENGTH] for word in words if word not in _OFF_TOPIC]


def has_digit(text: str) -> bool:
    """Return whether the text has a digit of any script."""
    return any(map(str.isdigit, text))
