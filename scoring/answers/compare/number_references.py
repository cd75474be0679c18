"""References that are one number."""

import re
from decimal import Decimal
from functools import lru_cache

from scoring.answers.compare.candidates import is_year
from scoring.answers.compare.compounds import joined
from scoring.values.number import Form, Number, step_of
from scoring.values.number_reader import unit_end
from scoring.values.passage import Passage
from scoring.values.units import read_unit

MACHINE_FORM = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,9})?", re.ASCII)
_DIGIT = re.compile(r"\d")
VARIABLE = re.compile("[a-zπ]|pi")
# Its letter is more likely a variable than tonnes or seconds.
TERM = re.compile(r"-?[\d.]+(?:[a-ln-z]|[ *]?[a-ln-z](?:\^\{?\d\}?|[²³]))")
LONGEST_KEY = 80


def machine_number(text: str) -> Number:
    value = Decimal(text)
    if text.isdigit():
        return Number(0, len(text), value)
    return Number(0, len(text), value, step_of(value))


@lru_cache(maxsize=4096)
def read_key(reference: str, locale: str | None) -> Number | None:
    """The reference as one number, with nothing around it but its unit."""
    reference = reference.strip()
    if MACHINE_FORM.fullmatch(reference):
        return machine_number(reference)
    passage = Passage(reference, locale)
    numbers = joined(passage)
    if len(numbers) != 1:
        return None
    number, text = numbers[0], passage.text
    if number.form is Form.LABEL or (VARIABLE.fullmatch(number.unit) and not read_unit(number.unit, locale)):
        return None
    if text[: number.start].strip(" +~≈") or text[unit_end(number, text) :].strip(" .)"):
        return None
    return number


def guessed_key(reference: str, locale: str | None) -> Number | None:
    if len(reference) > LONGEST_KEY or not _DIGIT.search(reference) or re.match(r"0\d", reference):
        return None
    key = read_key(reference, locale)
    if key is None or key.form in (Form.MALFORMED, Form.ORDINAL):
        return None
    if TERM.fullmatch(reference) and not reference[-1].isalpha():
        return None
    # "12 Monkeys" is a name and "1990s" a decade, while "36 brens" is a count.
    is_name = key.unit[:1].isupper() and key.unit[1:].islower()
    is_code = reference[key.end : key.end + 1].isalpha()
    is_label = key.unit and (is_name or is_code or is_year(key)) and not read_unit(key.unit, locale)
    return None if is_label or re.fullmatch(r"\d+0s", reference) else key
