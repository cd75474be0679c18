"""This module finds every number in a text, with its sign, scale, currency and unit."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from scoring.text.languages import ANY_LANGUAGE, ENGLISH, listed
from scoring.text.locales import any_of, scale_words, separators, unit_names, word_set
from scoring.text.plain import plain_text
from scoring.values import myriads, numerals
from scoring.values.currencies import currency_names, currency_signs
from scoring.values.number import BOUNDED, EXACT, ONE, ZERO, Form, Number
from scoring.values.number_words import NumberWords, with_added_share
from scoring.values.units import simple_unit

_LETTER = r"[A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ]"
_WORD_END = rf"(?!{_LETTER})"
_SCALE_LETTERS = {"k": 3, "K": 3, "m": 6, "M": 6, "MM": 6, "mm": 6, "mil": 6, "b": 9, "B": 9, "T": 12}
_SCALE_LETTER = re.compile(rf"(?P<gap> ?)(?P<letter>{any_of(_SCALE_LETTERS)})(?![^\W_]|[/^²³]|-\w)")
_LAKH_LETTER = re.compile(r" ?L\b")
_COUNT_WORD = re.compile(r" (hundred|dozen)s?\b", re.IGNORECASE)
_ORDINAL = re.compile(rf"(?:st|nd|rd|th|er|ème|º|ª){_WORD_END}", re.IGNORECASE)
_LABEL = re.compile(rf"(?:{_LETTER}[-_]?)\Z")
_SPELLED_MINUS = re.compile(rf"(?:{ANY_LANGUAGE.minus})\Z", re.IGNORECASE)
_TRAILING_MINUS = re.compile(r"-[ \t]*(?:\n|\Z)")
_CLOSING_BRACKET = re.compile(r" ?\)")
_STATES_A_FIGURE = re.compile(r"\b(?:is|was|were|of) \Z")
_SCALE_IN_BRACKETS = re.compile(r" \((?:in )?(thousand|million|billion)s?\)")
# In Chinese 三万五 is 35,000, and in Japanese 30,005.
_CLIPPED_MYRIAD = re.compile(r"[百千万萬億亿][1-9一二三四五六七八九]")
_CENTS = re.compile(r"€\d\d(?![\d.,]?\d)")
_LOOK_BACK = 16

_UNIT_WORD = r"(?:° ?[CFK]\b|[°℃℉¢‰]|[^\W\d_¹²³⁴]{1,30}+)(?:\^?-?\d(?![\d.,]?\d)|⁻?[¹²³⁴])?"
_UNIT = re.compile(rf"(?: {{1,3}}|-)?((?:(?:square|sq\.?|cubic|degrees(?= [CcFf])) )?{_UNIT_WORD})")
_MORE_UNIT = re.compile(rf"(?P<joiner> ?[/·⋅*] ?\(?| per | ){_UNIT_WORD}")
_NOT_UNITS = listed(f"{ANY_LANGUAGE.conjunction}|{ANY_LANGUAGE.alternative}") | word_set("""
    a an but to of in on at for from by with as is are was were be has have had the that which this it
    per each if so because since when than then not no out total exactly approximately only more de o
""")


def scan_numbers(text: str, locale: str | None) -> list[Number]:
    """Return every number in any text, in order, including the parts of dates and clock times.

    An ordinary space groups thousands only where the locale says so.
    """
    plain = plain_text(text)
    found = number_reader(locale, False).scan(plain.text)
    return [number._replace(**plain.original(number.start, number.end)._asdict()) for number in found]


class NumberReader:
    """A number reader reads plain text (see `plain_text`) by one locale's conventions.

    With `spaced_groups`, `12 000` is one number in any locale.
    """

    def __init__(self, locale: str | None, spaced_groups: bool) -> None:
        self._locale = locale
        self._is_japanese = (locale or "").startswith("ja")
        self._separators = separators(locale)
        self._words = NumberWords(locale)
        self._scales = scale_words(locale)
        self._signs, self._names = currency_signs(locale), currency_names(locale)
        numeral = numerals.NUMERAL
        if spaced_groups or (self._separators and self._separators.group == " "):
            numeral = f"{numerals.SPACED_NUMERAL}|{numeral}"
        self._start = re.compile(
            rf"(?P<digits>{numeral})|(?P<words>{self._words.pattern})"
            rf"|(?P<vulgar>[{numerals.VULGAR_FRACTIONS}])|{myriads.SPELLED}"
        )
        self._scale = re.compile(
            rf"[ -]?(?i:({any_of(self._scales)})){_WORD_END}(?:\.(?= ?[€$A-Z]{{1,3}}\B))?"
        )
        self._lower_part = re.compile(rf" (?:and )?({numeral})")
        # Codes go by their shape, since an alternative for each of them would be slow.
        sign = "|".join(
            ["[A-Z]{3}", any_of(sign for sign in self._signs if not re.fullmatch("[A-Z]{3}", sign))]
        )
        self._before = re.compile(
            rf"(?P<bracket>\( ?)?(?:(?<![\w)%-])(?P<minus>[-△▲]|\A—))?"
            rf"(?:(?:(?<!{_LETTER})|(?!{_LETTER}))(?P<sign>{sign}) ?\$?(?P<inner>[-(])?)?\Z"
        )
        percent = any_of(
            {"%", "percent", "per cent", "pct", "퍼센트", *unit_names(locale, "concentr-percent")}
        )
        self._percent = re.compile(
            rf" ?(?:(?P<points>(?i:percentage points?|pp|%p|%포인트))|(?i:{percent})){_WORD_END}"
        )
        self._after = re.compile(
            rf"(?: de | d'| ?)(?:(?P<name>(?i:{any_of(self._names)}))|(?P<sign>{sign})){_WORD_END}"
        )

    def scan(self, text: str) -> Iterator[Number]:
        """Yield every number in the text, in order."""
        at = 0
        while match := self._start.search(text, at):
            number = self._read_digits(match) if match["digits"] else self._read_spelled(match)
            if number:
                if (
                    number.scale
                    and not self._is_japanese
                    and _CLIPPED_MYRIAD.fullmatch(text, number.end - 2, number.end)
                ):
                    number = number._replace(form=Form.MALFORMED)
                number = self._with_affixes(number, text, at)
                yield number
                # The 2 of m^2 is no number of its own.
                at = unit_end(number, text) if "^" in number.unit or "-" in number.unit else number.end
            else:
                at = match.end()

    def _read_digits(self, match: re.Match[str]) -> Number:
        text = match.string
        number = numerals.read_numeral(match[0], match.start(), self._separators)
        if _ORDINAL.match(text, number.end):
            return number._replace(form=Form.ORDINAL)
        return (
            numerals.with_exponent(number, text)
            or numerals.with_fraction(number, text)
            or myriads.with_myriads(number, text)
            or with_added_share(number, text)
            or number
        )

    def _read_spelled(self, match: re.Match[str]) -> Number | None:
        if match["words"]:
            return self._words.read(match.string, *match.span())
        if match["vulgar"]:
            return Number(*match.span(), numerals.vulgar_value(match[0]), ZERO, Form.FRACTION)
        return myriads.read_spelled(match.string, *match.span())

    def _with_affixes(self, bare: Number, text: str, floor: int) -> Number:
        """Return the number with its sign, currency, scale and unit. No text before `floor` is used."""
        floor = max(floor, bare.start - _LOOK_BACK)
        before = self._before.search(text, floor, bare.start)
        assert before, "every part of the pattern is optional"
        currency = self._signs.get(before["sign"])
        if not currency and text[bare.start].isdigit() and _LABEL.search(text, floor, bare.start):
            return bare._replace(form=Form.LABEL, others=())
        readings = [
            signed
            for reading in bare.readings
            for scaled in self._scaled(reading._replace(currency=currency, others=()), text)
            for signed in self._signed(
                scaled, text, before if currency or not before["sign"] else None, floor
            )
        ]
        likely, *others = (self._with_unit(reading, text) for reading in readings)
        return likely._replace(others=tuple(others))

    def _scaled(self, number: Number, text: str) -> list[Number]:
        if count := _COUNT_WORD.match(text, number.end):
            value = EXACT.multiply(number.value, 100 if count[1].lower() == "hundred" else 12)
            number = number._replace(end=count.end(), value=value)
        if word := self._scale.match(text, number.end):
            name = word[1].lower()
            powers = dict.fromkeys(
                [self._scales.get(name, 0), ENGLISH.scales.get(name, self._scales.get(name, 0))]
            )
            scaled = [self._with_lower_parts(_times(number, power, word.end()), text) for power in powers]
            # After an amount, CR may be a ledger's mark for credit.
            return [number, *scaled] if word[1] == "CR" else scaled
        if not number.scale and (word := _SCALE_IN_BRACKETS.match(text, number.end)):
            return [_times(number, ENGLISH.scales[word[1]], word.end())]
        in_rupees = number.currency and number.currency.likely == "INR"
        if in_rupees and (word := _LAKH_LETTER.match(text, number.end)):
            return [_times(number, ENGLISH.scales["lakh"], word.end())]
        if letter := _SCALE_LETTER.match(text, number.end):
            scaled_up = _times(number, _SCALE_LETTERS[letter["letter"]], letter.end())
            if self._with_suffix(scaled_up, text).currency:
                return [scaled_up]
            is_scale = letter["letter"] == "k" or (letter["letter"].isupper() and not letter["gap"])
            return [scaled_up, number] if is_scale else [number, scaled_up]
        return [number]

    def _with_lower_parts(self, number: Number, text: str) -> Number:
        """Return the number extended over further scales, as in `2 crore 40 lakh` or `1 lakh crore`."""
        if (word := self._scale.match(text, number.end)) and self._scales.get(
            word[1].lower(), 0
        ) > number.scale:
            return _times(number, self._scales[word[1].lower()], word.end())
        lowest = number.scale
        while (part := self._lower_part.match(text, number.end)) and (
            word := self._scale.match(text, part.end())
        ):
            power = self._scales.get(word[1].lower(), lowest)
            lower = numerals.read_numeral(part[1], part.start(1), self._separators).shifted(power)
            if power >= lowest or lower.value >= 10**lowest or "and" in part[0]:
                break
            number = number._replace(
                end=word.end(), value=BOUNDED.add(number.value, lower.value), step=lower.step
            )
            lowest = power
        ends_figure = part and (lowest < number.scale or part.end() == len(text))
        if part and ends_figure and part[1].isdigit() and Decimal(part[1]) < 10**lowest:
            return number._replace(
                end=part.end(), value=BOUNDED.add(number.value, Decimal(part[1])), step=ONE
            )
        return number

    def _signed(self, number: Number, text: str, before: re.Match[str] | None, floor: int) -> list[Number]:
        number = self._with_suffix(number, text)
        if before is None:
            return [number]
        start = before.end("bracket") if before["bracket"] else before.start()
        number = number._replace(start=start)
        if before["minus"] or before["inner"] == "-":
            # In some Korean and Chinese reports a triangle marks a rise.
            unsure = before["minus"] in ("△", "▲", "—") and not self._is_japanese
            return [number.negated(), number] if unsure else [number.negated()]
        if spelled := _SPELLED_MINUS.search(text, floor, start):
            number = number._replace(start=spelled.start())
            return [number, number.negated()] if floor and text[floor - 1].isdigit() else [number.negated()]
        if (before["bracket"] or before["inner"]) and (closed := _CLOSING_BRACKET.match(text, number.end)):
            return self._bracketed(number._replace(start=before.start(), end=closed.end()), text, before)
        if _TRAILING_MINUS.match(text, number.end):
            number = number._replace(end=number.end + 1)
            return [number.negated(), number]
        return [number]

    def _bracketed(self, number: Number, text: str, before: re.Match[str]) -> list[Number]:
        """Return both signs of a number in brackets, which mean a negative in accounts but not in prose."""
        number = self._with_suffix(self._scaled(number, text)[0], text)
        alone = number.start == 0 and number.end >= len(text) - 1
        stated = _STATES_A_FIGURE.search(text, max(0, number.start - 8), number.start)
        return (
            [number.negated(), number] if alone or stated or before["inner"] else [number, number.negated()]
        )

    def _with_suffix(self, number: Number, text: str) -> Number:
        if percent := self._percent.match(text, number.end):
            return number._replace(
                end=percent.end(), percent=True, unit="points" if percent["points"] else ""
            )
        after = self._after.match(text, number.end)
        if not after or (
            text[after.end() : after.end() + 1].isdigit() and not _CENTS.match(text, number.end)
        ):
            return number
        currency = self._names.get(after["name"].lower()) if after["name"] else self._signs.get(after["sign"])
        if currency is None or (number.currency and not currency.possible < number.currency.possible):
            return number._replace(end=after.end()) if currency and currency == number.currency else number
        # Pounds may be a weight.
        unit = after["name"] if after["name"] and simple_unit(after["name"], self._locale) else ""
        return number._replace(end=after.end(), currency=currency, unit=unit)

    def _with_unit(self, number: Number, text: str) -> Number:
        if number.form is Form.ORDINAL and (suffix := _ORDINAL.match(text, number.end)):
            return number._replace(end=suffix.end())
        first = None if number.percent or number.currency else _UNIT.match(text, number.end)
        if not first or (first[1] in _NOT_UNITS and text[first.end() : first.end() + 1] == " "):
            return number
        end = first.end()
        for _ in range(4):
            more = _MORE_UNIT.match(text, end)
            name = more[0].strip().rstrip("^-0123456789⁻¹²³⁴") if more else ""
            is_symbol = name not in _NOT_UNITS and simple_unit(name, self._locale)
            if not more or (more["joiner"] == " " and not is_symbol):
                break
            end = more.end()
        return number._replace(unit=text[first.start(1) : end])


number_reader = cache(NumberReader)


def unit_end(number: Number, text: str) -> int:
    """Return where the number's unit ends, in the plain text that it was read from."""
    at = text.find(number.unit, number.end, number.end + len(number.unit) + 3)
    return number.end if at < 0 else at + len(number.unit)


def _times(number: Number, power: int, end: int) -> Number:
    return number.shifted(power)._replace(end=end, scale=number.scale + power)
