"""Comparing one number with one reference: its currency, scale and unit, and then its precision."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from scoring.answers.comparer import FieldSetting, Finding, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Outcome
from scoring.values.currencies import names_money
from scoring.values.number import BOUNDED, ONE, Form, Number, distance, plain_form, rounds_to, step_of
from scoring.values.units import convert, read_unit, same_label

CENT = Decimal("0.01")
NEAR = Decimal("0.02")
"""The share by which people let an answer differ from a measured reference."""
_ROUNDING_ERROR = Decimal("0.005")
_FLOAT_NOISE = Decimal("1e-12")
_FAR_ROUNDED = 0.16
"""The likeness of a value that is about a tenth off."""
_LONGEST_SHOWN = 60
_SHORT_SYMBOL = 3
_SMALLER_SHARES = {"‰": -1, "bp": -2, "bps": -2, "basis": -2}
"""Powers of ten that make them percentages."""


class _Expressed(NamedTuple):
    """An answer in the reference's unit and scale."""

    number: Number
    certain: bool = True
    converted: bool = False


class Quantity:
    """A reference that is one number, perhaps with a unit, a scale or a currency."""

    def __init__(self, reference: Number, setting: FieldSetting, is_amount: bool) -> None:
        if (
            reference.currency
            and reference.step == CENT
            and reference.value == reference.value.to_integral_value()
            and setting.question.scale
        ):
            # "$382.00" in millions shows cents that it does not have.
            reference = reference._replace(step=ONE)
        self.reference = reference
        self.described = describe(reference)
        self._setting = setting
        self._question = setting.question
        self._is_amount = is_amount

    def judge(self, answer: Number) -> Finding:
        """Compare a number. Only its likeliest reading can be correct, unless the unit picks another."""
        likely = answer
        if answer.others and self.reference.unit and answer.unit != self.reference.unit:
            likely = next((each for each in answer.others if each.unit == self.reference.unit), answer)
        rule, likeness = self._relate(likely)
        if likely.form is Form.MALFORMED:
            rule = Rule.AMBIGUOUS
        elif rule.outcome is Outcome.WRONG and any(
            self._relate(other)[0].outcome is Outcome.CORRECT for other in answer.others
        ):
            rule, likeness = Rule.AMBIGUOUS, Likeness.DOUBTED
        value = plain_form(likely.value) + "%" * likely.percent
        read = value[:_LONGEST_SHOWN] if is_bare(likely) else describe(likely)
        return Finding(
            rule, f"{rule.meaning} Read as {read}; the reference is {self.described}.", value, likeness
        )

    def _relate(self, answer: Number) -> tuple[Rule, float]:
        if is_bare(answer) and is_bare(self.reference) and not self._question.scale:
            rule = self._closeness(answer)
            if rule is Rule.EQUAL_VALUE:
                return rule, self._likeness(answer.value)
            if rule is Rule.DIFFERENT_VALUE and self.reference.value != answer.value.copy_negate():
                return rule, self._likeness(answer.value)
        nearest = best([self._judge_expressed(expressed) for expressed in self._in_reference_terms(answer)])
        if nearest.rule.outcome is Outcome.WRONG:
            # "By how much did it fall?" may be answered with either sign.
            is_opposite = self.reference.value == answer.value.copy_negate() and self._question.asks(
                "@asks_loss"
            )
            return (Rule.AMBIGUOUS, Likeness.EVEN) if is_opposite else (nearest.rule, nearest.likeness)
        clash = self._currency_clash(answer)
        return (clash, Likeness.REMOTE) if clash else (nearest.rule, nearest.likeness)

    def _currency_clash(self, answer: Number) -> Rule | None:
        given = answer.currency
        if (
            given
            and not answer.unit
            and not self.reference.currency
            and read_unit(self.reference.unit, self._setting.locale)
        ):
            return Rule.DIFFERENT_UNIT
        if self.reference.currency and not given and names_money(answer.unit):
            return Rule.UNCLEAR_UNIT
        wanted = given and (self.reference.currency or self._question.currency)
        if not given or not wanted or given.likely == wanted.likely:
            return None
        return (
            Rule.UNCLEAR_UNIT
            if given.possible & wanted.possible or not self.reference.currency
            else Rule.DIFFERENT_UNIT
        )

    def _judge_expressed(self, expressed: _Expressed) -> Finding:
        rule = self._closeness(expressed.number)
        if rule.outcome is Outcome.WRONG:
            return Finding(rule, likeness=self._likeness(expressed.number.value) * expressed.certain)
        if not expressed.certain:
            return Finding(
                Rule.UNCLEAR_UNIT,
                likeness=Likeness.WEAKENED if rule.outcome is Outcome.CORRECT else Likeness.OPEN,
            )
        in_whole_units = self.reference.step == ONE and (self.reference.unit or self._question.unit)
        if rule is Rule.MORE_PRECISE and expressed.converted and in_whole_units:
            rule = Rule.ROUNDED  # 2 hours 15 minutes is not plainly 2 hours.
        is_far = rule is Rule.MORE_PRECISE and self._likeness(expressed.number.value) < _FAR_ROUNDED
        if is_far and not self._question.asks("@asks_rounding"):
            rule = Rule.ROUNDED  # 6.35% is not plainly 0.1.
        if rule is Rule.EQUAL_VALUE and expressed.converted:
            rule = Rule.CONVERTED
        return Finding(rule, likeness=max(Likeness.EVEN, self._likeness(expressed.number.value)))

    def _likeness(self, value: Decimal) -> float:
        """1 when equal, a half at 2% off, and near 0 far away."""
        if value == self.reference.value:
            return Likeness.SAME
        margin = BOUNDED.multiply(self.reference.value.copy_abs() or ONE, NEAR)
        return float(BOUNDED.divide(margin, BOUNDED.add(margin, distance(value, self.reference.value))))

    def _in_reference_terms(self, answer: Number) -> Iterator[_Expressed]:
        if answer.percent or self.reference.percent:
            yield from self._as_share(answer)
        elif answer.unit and (in_unit := self._in_reference_unit(answer)):
            yield from in_unit
        else:
            yield from self._at_reference_scale(answer)

    def _as_share(self, answer: Number) -> Iterator[_Expressed]:
        question = self._question
        if answer.percent and self.reference.percent:
            yield _Expressed(answer, certain=answer.unit == self.reference.unit)
        elif answer.percent:
            if not question.asks("@asks_proportion"):
                yield _Expressed(answer, certain=question.asks_percent)
            is_share = not question.asks_percent or (
                self.reference.value < 1 and not question.demands_percent
            )
            yield _Expressed(answer.shifted(-2), is_share and not self.reference.currency, converted=True)
        elif power := _SMALLER_SHARES.get(answer.unit):
            yield _Expressed(answer.shifted(power), converted=True)
        else:
            plain = not answer.currency and not read_unit(answer.unit, self._setting.locale)
            yield _Expressed(answer, certain=plain and not question.asks("@asks_proportion"))
            yield _Expressed(answer.shifted(2), plain and not question.asks_percent, converted=True)

    def _in_reference_unit(self, answer: Number) -> list[_Expressed]:
        """Nothing where the answer's unit changes nothing."""
        locale = self._setting.locale
        given = read_unit(answer.unit, locale)
        wanted_name = self.reference.unit or (self._question.unit if given else "")
        wanted = read_unit(wanted_name, locale)
        if given and wanted:
            if given.dimension != wanted.dimension:
                return self._in_unknown_unit(answer)
            value, step = (
                convert(answer.value, given, wanted),
                convert(answer.step, given._replace(zero=wanted.zero), wanted),
            )
            return (
                []
                if given == wanted
                else [_Expressed(answer._replace(value=value, step=step), converted=True)]
            )
        if given and given == read_unit("cent", None):
            is_money = self._is_amount or bool(self._question.currency)
            return [
                _Expressed(answer.shifted(-2), is_money, converted=True),
                _Expressed(answer, certain=False),
            ]
        if wanted_name:
            return [] if same_label(answer.unit, wanted_name) else self._in_unknown_unit(answer)
        if not given and self._question.unit and not self._question.counts(answer.unit):
            return [_Expressed(answer, certain=False)]
        if self._question.counts_something_else(answer.unit):
            return [_Expressed(answer, certain=False)]
        return []

    def _in_unknown_unit(self, answer: Number) -> list[_Expressed]:
        """The two units may convert by a factor that the scorer lacks, so even another value may be right."""
        locale = self._setting.locale
        may_convert = self.reference.unit and (
            any(
                len(unit) <= _SHORT_SYMBOL or not unit.isalpha()
                for unit in (answer.unit, self.reference.unit)
            )
            or (read_unit(self.reference.unit, locale) and not read_unit(answer.unit, locale))
        )
        return [_Expressed(self.reference if may_convert else answer, certain=False)]

    def _at_reference_scale(self, answer: Number) -> Iterator[_Expressed]:
        reference, asked = self.reference, self._question.scale
        yield _Expressed(answer)
        if reference.scale:
            if not answer.scale:
                yield _Expressed(
                    answer.shifted(reference.scale), certain=asked == reference.scale, converted=True
                )
        elif asked:
            yield _Expressed(answer.shifted(-asked)._replace(scale=asked), converted=True)
            if not answer.scale:
                yield _Expressed(answer.shifted(asked), certain=False)
        elif answer.scale and (heading := self._question.source_scale):
            # The reference is the source's own figure, so it stands under the source's heading.
            is_quoted = self._question.source_states(reference.value)
            yield _Expressed(answer.shifted(-heading), certain=is_quoted, converted=True)
        if (
            answer.unit
            and not read_unit(answer.unit, self._setting.locale)
            and answer.value
            and reference.value
        ):
            # The word that is not known may be a scale, as "miljoen" is.
            power = reference.value.adjusted() - answer.value.adjusted()
            if (
                power > 1
                and answer.shifted(power).value == reference.value
                and not self._question.counts(answer.unit)
            ):
                yield _Expressed(answer.shifted(power), certain=False)
        if reference.unit and not answer.unit and not self._setting.typed and not self._question.unit:
            # A bare answer may be in another multiple of the reference's unit.
            yield from (_Expressed(answer.shifted(power), certain=False) for power in (-3, 3))

    def _closeness(self, answer: Number) -> Rule:
        reference, spec = self.reference, self._setting.spec
        if answer.value == reference.value:
            return Rule.EQUAL_VALUE
        gap, size = distance(answer.value, reference.value), reference.value.copy_abs()
        if spec.tolerance is not None or spec.relative_tolerance is not None:
            allowed = max(spec.tolerance or 0, BOUNDED.multiply(size, spec.relative_tolerance or 0))
            return Rule.WITHIN_TOLERANCE if gap <= allowed else Rule.DIFFERENT_VALUE
        if answer.step < reference.step and gap < BOUNDED.multiply(min(size, reference.step), _FLOAT_NOISE):
            return Rule.MORE_PRECISE
        if self._is_amount and not (reference.scale or answer.scale or self._question.scale):
            to_the_cent = rounds_to(answer.value, reference.value, min(CENT, reference.step or CENT))
            if to_the_cent:
                return Rule.EQUAL_VALUE
            return Rule.NEAR_VALUE if self._may_be_rounding_error(gap) else Rule.DIFFERENT_VALUE
        return self._by_precision(answer) or (Rule.NEAR_VALUE if self._is_near(gap) else Rule.DIFFERENT_VALUE)

    def _by_precision(self, answer: Number) -> Rule | None:
        reference = self.reference
        if answer.step < reference.step and rounds_to(answer.value, reference.value, reference.step):
            # Where the grid does not say what it is, a whole number may be a count, which 6.4 is not.
            is_measured = (
                reference.percent or reference.scale or read_unit(reference.unit, self._setting.locale)
            )
            is_rounded = (
                reference.step != ONE
                or is_measured
                or self._question.scale
                or self._question.asks("@asks_rounding")
                or (self._setting.spec.type is FieldType.NUMBER and answer.form is not Form.FRACTION)
            )
            if is_rounded and reference.value:
                return Rule.MORE_PRECISE
            return None if answer.form is Form.FRACTION else Rule.ROUNDED
        if (
            answer.step > reference.step
            and answer.value
            and rounds_to(reference.value, answer.value, answer.step)
        ):
            return Rule.ROUNDED
        # "$0.40" in billions may be 0.4, written with cents.
        significant = min(ONE, step_of(BOUNDED.normalize(reference.value)))
        if self._question.scale and rounds_to(answer.value, reference.value, significant):
            return Rule.ROUNDED
        return None

    def _may_be_rounding_error(self, gap: Decimal) -> bool:
        """An amount worked out from a rate depends on where the working was rounded."""
        if self._setting.typed or self._question.source or "%" not in self._question.text:
            return False
        return gap <= BOUNDED.multiply(self.reference.value.copy_abs(), _ROUNDING_ERROR)

    def _is_near(self, gap: Decimal) -> bool:
        reference = self.reference
        if self._setting.typed or gap > BOUNDED.multiply(reference.value.copy_abs(), NEAR):
            return False
        return reference.step != ONE or bool(reference.unit) or reference.percent


def is_bare(number: Number) -> bool:
    """Return whether the number has no unit, scale or currency."""
    return not (number.unit or number.percent or number.scale or number.currency)


def describe(number: Number) -> str:
    """Return the number as an explanation shows it, such as `1250.5 EUR`."""
    amount = plain_form(number.value)[:_LONGEST_SHOWN] + "%" * number.percent
    return " ".join(filter(None, [amount, number.currency.likely if number.currency else number.unit]))
