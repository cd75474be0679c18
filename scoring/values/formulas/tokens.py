"""This module cuts a formula into tokens and a unit. It refuses text that has two common meanings."""

import re
from typing import NamedTuple

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.notation import FUNCTIONS, GREEK, PROSE

_UNITS = {
    "mm": "millimet(?:er|re)s?", "cm": "centimet(?:er|re)s?", "dm": "decimet(?:er|re)s?",
    "m": "met(?:er|re)s?", "km": "kilomet(?:er|re)s?", "in": "inch(?:es)?", "ft": "feet|foot",
    "yd": "yards?", "mi": "miles?", "mg": "milligrams?", "g": "grams?", "kg": "kilograms?",
    "ml": "mL", "L": "lit(?:er|re)s?", "s": "seconds?", "min": "minutes?", "h": "hours?",
    "rad": "radians?", "units": "unit",
}  # fmt: skip
_UNIT_NAME = "|".join(f"{symbol}|{names}" for symbol, names in _UNITS.items())
_UNIT = re.compile(
    rf"(?<![A-Za-z])(?P<prose>{PROSE})?(?P<power>square |sq\.? |cubic )?"
    rf"(?P<name>(?:{_UNIT_NAME})(?:/[sh])?) ?(?:\^\{{?(?P<exponent>[23])\}}?)?$"
)
_NAMES = {
    **{name: name for name in (*FUNCTIONS, "or", "and")},
    **GREEK,
    "pi": "π",
    "Pi": "π",
    "inf": "∞",
    "infinity": "∞",
    "oo": "∞",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
}
_TOKEN = re.compile(
    r"(?P<repeating>\d*\.\d*‾\d+‾)"
    r"|(?P<scientific>\d*\.\d+[eE][-+]?\d+|\d+(?:E[-+]?|e)\d+)"
    r"|(?P<decimal>\d*\.\d+)|(?P<integer>\d+)|(?P<word>[A-Za-z]+)|(?P<letter>[α-ορ-ω])|(?P<sign>\S)",
    re.ASCII,
)
_AMBIGUOUS = {
    r"^\d+(?:-\d+)+$": "a dash that may mark a range or a date",
    r"(?<![\d.])0\d": "a number that opens with a zero",
    r"(?<![\d.])\d+e[-+]\d": "an e that may be an exponent or the constant",
    r"\d,\d.*(?:, |;)|(?:, |;).*\d,\d": "a comma that may be part of a number",
    r"[\d)] [a-zμ][A-Z][a-z]?\b": "letters that may be a unit, such as kJ",
    r"!=": "a sign that may be a factorial or an inequality",
}


class Token(NamedTuple):
    """A token is a number, a letter, a function's name or a sign."""

    kind: str
    """The kind of a sign or a keyword is its own text."""
    text: str


def split_unit(text: str) -> tuple[str, str]:
    """Return the formula and the unit at its end, if any: `5 square cm` gives `5` and `cm^2`."""
    found = _UNIT.search(text)
    # A lone letter is a variable, unless it is set as text.
    if not found or (len(found["name"].split("/")[0]) == 1 and not found["prose"]):
        return text, ""
    name = next((unit for unit, names in _UNITS.items() if re.fullmatch(names, found["name"])), found["name"])
    exponent = found["exponent"] or {"": "", "c": "3", "s": "2"}[(found["power"] or "")[:1]]
    return text[: found.start()].strip(), f"{name}^{exponent}" if exponent else name


def tokenise(text: str) -> list[Token]:
    """Return the tokens of a formula in its plain spelling, or raise `Undecidable`."""
    if PROSE in text:
        raise Undecidable("words")
    _check_commas(text)
    tokens = []
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "word":
            tokens += _read_word(found[0])
        else:
            kind = found[0].replace(";", ",") if found.lastgroup == "sign" else str(found.lastgroup)
            tokens.append(Token(kind, found[0]))
    return tokens


def _check_commas(text: str) -> None:
    # Between two tuples, as in (1,2), (3,4), a comma can be nothing but a separator.
    text = re.sub(r"(?<=[)\]]), ", ",", text)
    for pattern, doubt in _AMBIGUOUS.items():
        if re.search(pattern, re.sub(r"(?<=\d)[eE][-+]?0", "e", text) if "zero" in doubt else text):
            raise Undecidable(doubt)
    outside = re.sub(r"[(\[{⦃⟨][^()\[\]{}⦃⦄⟨⟩]*[)\]}⦄⟩]", "()", text)
    bare = not re.match(r"[^,]*[(\[{⦃⟨](?!\))", outside)
    if bare and re.search(r"\d,\d{3}(?!\d)|^[^,]*\d,\d[^,]*$", outside):
        raise Undecidable("a comma that may be part of a number")


def _read_word(word: str) -> list[Token]:
    if name := _NAMES.get(word):
        return [
            Token("function" if name in FUNCTIONS else "letter" if name in GREEK.values() else name, name)
        ]
    if word[:-1] in FUNCTIONS and word[-1] in "xyz":
        return _read_word(word[:-1]) + _read_word(word[-1])
    if word.isupper() and len(word) <= 3:
        # A segment or an angle, such as AB, is one quantity.
        return [Token("letter", word)]
    is_product = len(word) == 1 or (
        len(word) <= 4
        and not re.search(r"^[ei]+$|[ou]|(?=...).*[eiA-Z]", word)
        and (len(word) == 2 or list(word) == sorted(word))
    )
    if not is_product:
        raise Undecidable(f"the word “{word[:20]}”")
    return [Token("letter", letter) for letter in word]
