"""Numbers, amounts of money, and whole numbers."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.source_numbers import is_stated_in, sizes
from scoring.answers.types.formula import compare_as_formula
from scoring.answers.types.quantity import NEAR, Quantity, describe, is_bare
from scoring.grid import FieldType
from scoring.outcome import Outcome, Span
from scoring.text.locales import separators
from scoring.values.compounds import joined
from scoring.values.formulas import is_formula, looks_like_formula
from scoring.values.number import EXACT, ONE, Form, Number, plain_form, rounds_to, step_of
from scoring.values.number_reader import unit_end
from scoring.values.numerals import read_numeral
from scoring.values.passage import Passage
from scoring.values.units import read_unit

_MACHINE_FORM = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,9})?", re.ASCII)
_NUMERAL = re.compile(r"\d+(?:,\d+)*(?:\.\d+)?", re.ASCII)
# Its letter is more likely a variable than tonnes or seconds.
_TERM = re.compile(r"-?[\d.]+(?:[a-ln-z]|[ *]?[a-ln-z](?:\^\{?\d\}?|[²³]))")
_NO_CENTS = re.compile(r"[.,/]-(?: ?€)?")
_OUT_OF = re.compile(r"(\d+(?:\.\d+)?)(?: ?/ ?| out of )(\d+)")
_TOP_OF_SCALE = r"(?i)\b(?:[01] ?(?:to|-|and)|out of) ?{}\b"
_USUAL_SCALES = ("5", "10", "100")
_LONGEST_REFERENCE = 80


class NumberComparer(Comparer):
    """Compares numbers by value, with their units, scales and currencies."""

    type = FieldType.NUMBER
    checks_source = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._numbers = list(filter(None, (read_reference(each, setting.locale) for each in references)))
        self._quantities = [Quantity(each, setting, self.type is FieldType.AMOUNT) for each in self._numbers]

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        number = _guessed(reference, setting.locale)
        is_money = bool(number and number.currency and not number.unit)
        return number is not None and is_money == (cls.type is FieldType.AMOUNT)

    def read_references(self) -> list[str]:
        return [each.described for each in self._quantities]

    def warnings(self) -> list[str]:
        return list(filter(None, map(self._warning, self.references)))

    def _warning(self, reference: str) -> str | None:
        locale = self.setting.locale
        number = read_reference(reference, locale)
        if number is None or number.form is Form.MALFORMED:
            kind = "an amount" if self.type is FieldType.AMOUNT else "a number"
            return f"{reference!r} cannot be read as {kind}"
        if locale and "." in reference and _MACHINE_FORM.fullmatch(reference):
            local = Passage(reference, locale).numbers[0]
            if local.value != number.value:
                read, other = describe(number), describe(local)
                return f"{reference!r} is read as {read}, but in {locale} it would be {other}"
        return None

    def compare_bare(self, answer: Answer) -> Finding | None:
        text = answer.text
        if answer.machine_form and _MACHINE_FORM.fullmatch(text):
            return self._judge(_machine_number(text), answer.marked)
        numeral, _, noun = text.partition(" ")
        if _NUMERAL.fullmatch(numeral) and (not noun or self._is_only_counted(noun)):
            return self._judge(read_numeral(numeral, 0, separators(self.setting.locale)), answer.marked)
        is_term = _TERM.fullmatch(text) and not (
            self._numbers[0].unit or self.setting.question.unit or text[-1] == "k"
        )
        if is_term or self._is_formula(text):
            references = [
                f"{plain_form(each.value)}{'%' * each.percent} {each.unit}" for each in self._numbers
            ]
            finding = compare_as_formula(references, text, self.setting, answer.is_boxed)
            return None if finding.rule is Rule.EXPRESSION and not (is_term or answer.is_boxed) else finding
        return None

    def _is_formula(self, text: str) -> bool:
        """Return whether the text is a formula, and not a number with a unit or a remark."""
        is_readable = looks_like_formula(text) and is_formula(text)
        return is_readable and not read_reference(text.partition(" (")[0], self.setting.locale)

    def _is_only_counted(self, noun: str) -> bool:
        """Return whether the noun is just what the question asks how many of, and no unit or scale."""
        question = self.setting.question
        return (
            noun == question.counted
            and not self._numbers[0].unit
            and _is_plain_noun(noun, self.setting.locale)
        )

    def values(self, passage: Passage) -> list[Value]:
        """Return the numbers, less those in names. Years and dates count only where a year is wanted."""
        text, numbers = passage.text, [each for each in joined(passage) if each.form is not Form.LABEL]
        if self._wants_year and (years := list(filter(is_year, numbers))):
            dates = {date.end: date for date in passage.dates}
            return [Value(dates.get(year.end, year).start, year.end, (year, "")) for year in years]
        tells_when = passage.patterns[r"\b@time_preposition \Z"]
        return [
            Value(*self._span(number, text), (number, text[max(0, number.start - 20) : number.end]))
            for number in numbers
            if not (is_year(number) and tells_when.search(text, max(0, number.start - 8), number.start))
            and not passage.is_in_date(number)
            and (number.form is not Form.ORDINAL or len(numbers) == 1)
            and (text[number.start : number.end] != "one" or len(numbers) == 1)
        ]

    def _span(self, number: Number, text: str) -> Span:
        """A noun after the number belongs to it only if it is a known unit, or the reference has one too."""
        is_unit = read_unit(number.unit, self.setting.locale) or any(each.unit for each in self._numbers)
        no_cents = _NO_CENTS.match(text, number.end)
        end = no_cents.end() if no_cents else unit_end(number, text) if is_unit else number.end
        return Span(0 if text[: number.start] == "+" else number.start, end)

    def compare(self, value: Value) -> Finding:
        number, written = value.content
        if (rating := _OUT_OF.search(written)) and re.search(
            _TOP_OF_SCALE.format(rating[2]), self.setting.question.text
        ):
            return self._judge(_machine_number(rating[1]), marked=False)
        if rating and rating[2] in _USUAL_SCALES:
            number = number._replace(others=(*number.others, _machine_number(rating[1])))
        finding, noun = self._judge(number, marked=False), number.unit
        # Straight after a number, even a linking word may be a unit or a variable: "two score", `5 a`.
        if (
            noun.isascii()
            and self.setting.question.passage.patterns["@linking"].fullmatch(noun)
            and not (read_unit(noun, None) or self.setting.question.counts(noun))
        ):
            return finding._replace(rule=Rule.UNREAD, detail="")
        is_approximate = self.setting.question.passage.patterns[r"@about\b|[~≈]"].search(written)
        if finding.rule.outcome is Outcome.WRONG and is_approximate and self._is_round_for_reference(number):
            return Finding(Rule.ROUNDED, value=finding.value, likeness=Likeness.EVEN)
        return finding

    def _judge(self, number: Number, marked: bool) -> Finding:
        finding = best([quantity.judge(number) for quantity in self._quantities])
        if self.setting.typed or finding.rule is Rule.WITHIN_TOLERANCE:
            return finding
        if finding.rule.outcome is Outcome.CORRECT and self._may_be_other_text(number):
            return Finding(Rule.AMBIGUOUS, value=finding.value, likeness=Likeness.STATED)
        # "When did it open?" often has more than one defensible year.
        is_free_year = finding.rule.outcome is Outcome.WRONG and not marked and self._wants_year
        if is_free_year and self.setting.question.asks("@asks_year"):
            return Finding(Rule.OTHER_DATE, "", finding.value, finding.likeness * Likeness.IF_OTHER_YEAR)
        return finding

    def _may_be_other_text(self, number: Number) -> bool:
        """Return whether the digits may matter. As a version 3.1 is not 3.10, nor is 4 the output `4.0`."""
        reference, question = self._numbers[0], self.setting.question
        is_written_alike = number.step in (each.step for each in self._numbers)
        if (
            is_written_alike
            or number.form is not Form.DIGITS
            or not is_bare(number)
            or not _MACHINE_FORM.fullmatch(self.references[0])
        ):
            return False
        if ONE in (number.step, reference.step) and reference.step <= ONE:
            return question.asks("@asks_output")
        return not question.passage.patterns["@asks_quantity"].search(
            f"{self.setting.name.replace('_', ' ')} {question.text}"
        )

    @cached_property
    def _wants_year(self) -> bool:
        return any(map(is_year, self._numbers)) and not self.setting.question.asks("@asks_quantity")

    def _is_round_for_reference(self, number: Number) -> bool:
        step = step_of(EXACT.normalize(number.value))
        return any(
            rounds_to(each.value, number.value, max(step, abs(each.value) * NEAR)) for each in self._numbers
        )

    def mentions(self, passage: Passage) -> list[Span]:
        """Return where a reference's digits stand, whatever their sign or scale, and where its value does."""
        wanted = {size for number in self._numbers for size in sizes(number)}
        return [
            Span(number.start, number.end)
            for number in passage.numbers
            if number.form is not Form.LABEL and (wanted & sizes(number) or self._converts(number))
        ]

    def _converts(self, number: Number) -> bool:
        may_convert = self._numbers and (number.scale or number.percent or number.unit or number.step < ONE)
        return bool(may_convert) and self._judge(number, True).rule in (Rule.CONVERTED, Rule.MORE_PRECISE)

    def is_in_source(self, answer: Passage, source: Passage) -> bool:
        own = [number for number in answer.numbers if number.value not in self.setting.question.values]
        return any(is_stated_in(source, number) for number in own or answer.numbers)


class AmountComparer(NumberComparer):
    """Compares amounts of money to the cent."""

    type = FieldType.AMOUNT


class IntegerComparer(NumberComparer):
    """Compares whole numbers, of which `047` is 47 and 6.4 is not 6."""

    type = FieldType.INTEGER


def is_year(number: Number) -> bool:
    """Return whether the number is written as a year would be."""
    plain = number.form is Form.DIGITS and number.end - number.start == 4 and number.step == ONE
    return plain and 1000 <= number.value <= 2100


@lru_cache(maxsize=1024)
def _is_plain_noun(noun: str, locale: str | None) -> bool:
    [number, *_] = Passage(f"2 {noun}", locale).numbers
    return number.value == 2 and number.unit == noun and not read_unit(noun, locale)


def _machine_number(text: str) -> Number:
    value = Decimal(text)
    return Number(0, len(text), value, ONE if text.isdigit() else step_of(value))


@lru_cache(maxsize=4096)
def read_reference(reference: str, locale: str | None) -> Number | None:
    """Return the reference as one number, or None if anything but its unit stands around it."""
    if _MACHINE_FORM.fullmatch(reference):
        return _machine_number(reference)
    passage = Passage(reference, locale)
    numbers = joined(passage)
    if len(numbers) != 1:
        return None
    number, text = numbers[0], passage.text
    is_variable = re.fullmatch("[a-zπ]|pi", number.unit) and not read_unit(number.unit, locale)
    around = text[: number.start].strip(" +~≈") + text[unit_end(number, text) :].strip(" .)")
    return None if number.form is Form.LABEL or is_variable or around else number


def _guessed(reference: str, locale: str | None) -> Number | None:
    if (
        len(reference) > _LONGEST_REFERENCE
        or not re.search(r"\d", reference)
        or re.match(r"0\d|\d+0s\Z", reference)
    ):
        return None
    number = read_reference(reference, locale)
    if number is None or number.form in (Form.MALFORMED, Form.ORDINAL):
        return None
    if _TERM.fullmatch(reference) and not reference[-1].isalpha():
        return None
    # "12 Monkeys" is a name and "4B" a code, while "36 brens" is a count.
    is_name = number.unit.istitle() or reference[number.end : number.end + 1].isalpha() or is_year(number)
    return None if number.unit and is_name and not read_unit(number.unit, locale) else number
