"""This module reads digits with their separators, exponents and fraction bars."""

import re
import unicodedata
from decimal import Decimal

from scoring.text.locales import Separators
from scoring.text.plain import GROUP_SPACE
from scoring.values.number import BOUNDED, EXACT, ONE, ZERO, Form, Number

VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
NUMERAL = rf"\d++(?:[.,]\d++|['_{GROUP_SPACE}]\d{{3}}(?!\d))*+|(?<![\w.)\]%])\.\d++"
SPACED_NUMERAL = r"[1-9]\d{0,2}(?: \d{3}(?![\d/]))++(?:[.,]\d++)?"

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*+|[1-9]\d?(?:,\d\d(?=,))++,\d{3}")
_DROP_GROUP_SPACES = str.maketrans("", "", f" '_{GROUP_SPACE}")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")

_POWER = r"(?:\^|\*\*) ?\(?(?P<caret>[-+]?\d{1,9})(?!\.?\d)\)?|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]{1,9})"
_EXPONENT = re.compile(rf"[eE](?P<e>[-+]?\d{{1,9}})(?!\d)| ?[x×*·⋅X] ?10(?:{_POWER}|(?P<flat>-\d{{1,3}}))")
_POWER_OF_TEN = re.compile(_POWER)
_DENOMINATOR = r"(?P<bottom>[1-9]\d{0,39}+)(?![/.,]?\d)"
_FRACTION = re.compile(rf"(?:/| / | over ){_DENOMINATOR}")
_MIXED = re.compile(rf"(?: |-| and )(?P<top>\d{{1,9}})/{_DENOMINATOR}| ?(?P<vulgar>[{VULGAR_FRACTIONS}])")


def read_numeral(numeral: str, start: int, separators: Separators | None) -> Number:
    """Return the number for digits and separators. Only `1,250` and `1.250` depend on the locale."""
    end = start + len(numeral)
    compact = numeral.translate(_DROP_GROUP_SPACES)
    mark_at = max(compact.rfind("."), compact.rfind(","))
    if mark_at < 0:
        return Number(start, end, Decimal(compact))
    whole, mark, decimals = compact[:mark_at], compact[mark_at], compact[mark_at + 1 :]
    digits = whole.replace(",", "").replace(".", "")
    as_decimal = Number(start, end, Decimal(f"{digits}.{decimals}"), EXACT.scaleb(ONE, -len(decimals)))
    as_whole = Number(start, end, Decimal(digits + decimals))
    if mark in whole:
        return as_whole if _THOUSANDS.fullmatch(compact) else as_whole._replace(form=Form.MALFORMED)
    if digits != whole:
        return as_decimal if _THOUSANDS.fullmatch(whole) else as_decimal._replace(form=Form.MALFORMED)
    if compact != numeral:
        return as_decimal
    if _THOUSANDS.fullmatch(compact):
        return _by_locale(mark, as_decimal, as_whole, separators)
    if mark == "," and separators and separators.group == ",":
        return as_decimal._replace(form=Form.MALFORMED, others=(as_whole._replace(form=Form.MALFORMED),))
    return as_decimal


def _by_locale(mark: str, as_decimal: Number, as_whole: Number, separators: Separators | None) -> Number:
    if separators and mark in separators:
        return as_decimal if mark == separators.decimal else as_whole
    if mark == "," and as_whole.value % 1000 == 0:
        return as_whole  # Nobody writes 25 as 25,000.
    likely, other = (as_decimal, as_whole) if mark == "." else (as_whole, as_decimal)
    return likely._replace(others=(other,))


def with_exponent(number: Number, text: str) -> Number | None:
    """Return the whole number if it goes on as in `8.1e-3`, `9.2 × 10⁴` or `10^6`, or else None."""
    if match := _EXPONENT.match(text, number.end):
        base = number
    elif number.value == 10 and (match := _POWER_OF_TEN.match(text, number.end)):
        base = number._replace(value=ONE)
    else:
        return None
    if number.form is Form.MALFORMED:
        return None
    power = int(next(filter(None, match.groups())).translate(_SUPERSCRIPTS))
    return base.shifted(power)._replace(end=match.end(), form=Form.SCIENTIFIC, others=())


def with_fraction(number: Number, text: str) -> Number | None:
    """Return the whole number if it goes on as in `7/9`, `4 3/4` or `4¾`, or else None."""
    if number.step != ONE or text[number.start - 1 : number.start] == "/":
        return None
    if match := _FRACTION.match(text, number.end):
        value = BOUNDED.divide(number.value, Decimal(match["bottom"]))
    elif match := _MIXED.match(text, number.end):
        part = vulgar_value(match["vulgar"]) if match["vulgar"] else _quotient(match["top"], match["bottom"])
        if part >= 1:
            return None
        value = BOUNDED.add(number.value, part)
    else:
        return None
    return Number(number.start, match.end(), value, ZERO, Form.FRACTION)


def vulgar_value(character: str) -> Decimal:
    """Return the value of a fraction that is one character, such as `¾`."""
    return _quotient(*unicodedata.normalize("NFKC", character).split("⁄"))


def _quotient(top: str, bottom: str) -> Decimal:
    return BOUNDED.divide(Decimal(top), Decimal(bottom))
