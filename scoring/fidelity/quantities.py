"""This module turns the numbers in a text into the quantities and years that it states."""

import re
from decimal import Decimal
from itertools import pairwise

from scoring.fidelity.figure import Figure, Hedge, Kind, Magnitude
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.words import has_digit
from scoring.values.number import ONE, Form, Number
from scoring.values.number_reader import scan_numbers
from scoring.values.units import simple_unit

_HEDGE_BEFORE = re.compile(
    rf"(?:(?P<over>{ANY_LANGUAGE.over})|(?P<under>{ANY_LANGUAGE.under})|(?P<about>{ANY_LANGUAGE.about}|[~≈]))"
    r" ?\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(
    rf"(?P<over>\+|{ANY_LANGUAGE.over_after})|(?P<under>{ANY_LANGUAGE.under_after})"
    rf"|(?P<about>{ANY_LANGUAGE.about_after})"
)
_CENTS = re.compile(rf"[ -]?(?:¢|{ANY_LANGUAGE.cents})", re.IGNORECASE)
_BASIS_POINTS = re.compile(rf"[ -]?(?:{ANY_LANGUAGE.basis_points})(?![a-z])")
_RANGE = re.compile(rf" ?(?:[-–—~〜]|{ANY_LANGUAGE.range_words}) ?")
_PREFIX_WORD = re.compile(r"\b[a-z]{3,}-\Z|\b(?:Mid|Top|Under|Over|Pre|Post)-\Z")
_YEAR = re.compile(r"(?:1[5-9]|20|21)\d\d")
_SHORT_YEAR_AFTER = re.compile(r"(19|20)\d\d[-–/]\Z")
_SHARE_OF = re.compile(r" (?:of|the)\b")
_BY = re.compile(r"\b(?:by|up|down|rose|fell|grew) \Z")
_RATING = re.compile(r"([0-5])/5|(\d|10)/10")
_DECIMAL_MARK = re.compile(r"\d([.,])\d\d?(?![.,]?\d)")
_DOTTED_THOUSANDS = re.compile(r"\d\.\d{3}(?!\d)")
_LOOK_BACK = 20
_SHARE_STEP = Decimal(2)


def quantities(text: str, locale: str | None) -> list[Figure]:
    """Return a figure for each number in the text, including the parts of dates and clock times."""
    numbers = scan_numbers(text, locale or _guessed_locale(text))
    figures = [_quantity(number, text, locale) for number in numbers]
    for place, (low, high) in enumerate(pairwise(numbers)):
        if _RANGE.fullmatch(text, low.end, high.start):
            figures[place] = _as_low_end(figures[place], figures[place + 1], high.scale)
    return figures


def _guessed_locale(text: str) -> str:
    """Return a locale with the text's decimal mark. With none, `37,536` would also match 37.536."""
    marks = _DECIMAL_MARK.findall(text)
    if marks.count(",") <= marks.count("."):
        return "en"
    return "de" if _DOTTED_THOUSANDS.search(text) else "fr"


def _quantity(number: Number, text: str, locale: str | None) -> Figure:
    bracketed = text[number.start] in "(（" and text[number.end - 1] in ")）"
    start, end = number.start + bracketed, number.end - (bracketed or text[number.end - 1] == ".")
    readings = [Magnitude(each.value.copy_abs(), each.step, each.percent) for each in number.readings]
    first, written = readings[0], text[start:end]
    is_bare = not (number.percent or number.currency or number.scale)
    if cents := is_bare and _CENTS.match(text, end):
        readings, end = [first.shifted(-2), first], cents.end()
    elif points := is_bare and _BASIS_POINTS.match(text, end):
        readings, end = [first.shifted(-2)._replace(percent=True)], points.end()
    elif rating := _RATING.fullmatch(written):
        readings.insert(0, Magnitude(Decimal(rating[1] or rating[2]), ONE))
    elif is_bare and 0 < first.value < 1:
        share = first.shifted(2)
        readings.append(share._replace(percent=True, step=share.step or _SHARE_STEP))
    is_year = is_bare and end == start + 4 and bool(_YEAR.fullmatch(written))
    if len(written) == 2 and written.isdecimal() and (year := _short_year(text, start, written)):
        readings, is_year = [Magnitude(year, ONE), first], True
    figure = Figure(
        start,
        end,
        text[start:end],
        Kind.YEAR if is_year else Kind.QUANTITY,
        tuple(dict.fromkeys(readings)),
        currency=number.currency,
        unit=number.unit if end <= number.end else "",
        hedge=_hedge(text, start, end),
        scaled=bool(number.scale),
        spelled=not has_digit(written) and number.form is not Form.FRACTION,
    )
    return figure._replace(incidental=_is_incidental(number, figure, text, locale))


def _short_year(text: str, start: int, digits: str) -> Decimal | None:
    """Return the full year for the 15 of `2014-15` or the 25 of `'25`, or None."""
    if earlier := _SHORT_YEAR_AFTER.search(text, max(0, start - 5), start):
        return Decimal(earlier[1] + digits) if digits > earlier[0][2:4] else None
    if text[max(0, start - 2) : start] in (" '", " ’") and text[start + 2 : start + 3] not in ("'", "’"):
        return Decimal(("20" if digits < "50" else "19") + digits)
    return None


def _hedge(text: str, start: int, end: int) -> Hedge | None:
    match = _HEDGE_BEFORE.search(text, max(0, start - _LOOK_BACK), start) or _HEDGE_AFTER.match(text, end)
    return Hedge(match.lastgroup) if match and match.lastgroup else None


def _is_incidental(number: Number, figure: Figure, text: str, locale: str | None) -> bool:
    before = max(0, number.start - _LOOK_BACK), number.start
    if number.form is Form.LABEL:
        return not _PREFIX_WORD.search(text, *before)
    if not figure.spelled or number.percent or number.currency or number.scale:
        return False
    if 0 < number.value < 1 and not number.step:
        # "A quarter earlier" and "a third customer" are no fractions.
        return not (figure.hedge or _SHARE_OF.match(text, number.end) or _BY.search(text, *before))
    # "One" is mostly a pronoun or an article.
    return number.value <= 1 and simple_unit(number.unit, locale) is None


def _as_low_end(low: Figure, high: Figure, scale: int) -> Figure:
    """Return the low end of `5 to 7%` or `$38-40 million` with the percent or scale of the high end."""
    if not low.is_quantity or low.scaled or low.is_percent:
        return low
    if high.is_percent and not low.currency:
        borrowed = low.likeliest._replace(percent=True)
    elif scale:
        borrowed = low.likeliest.shifted(scale)
    else:
        return low
    rises = borrowed.value < high.value
    readings = (borrowed, *low.readings) if rises else (*low.readings, borrowed)
    return low._replace(
        readings=readings, scaled=rises and bool(scale), currency=low.currency or high.currency
    )
