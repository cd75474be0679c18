"""Holding one number against one key: currency, scale, unit, then precision."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from scoring.answers.compare.comparer import FieldSetting, Finding, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.outcome import Outcome
from scoring.values.currencies import names_money
from scoring.values.number import BOUNDED, ONE, Form, Number, distance, plain_form, rounds_to, step_of
from scoring.values.units import convert, read_unit, same_label

CENT = Decimal("0.01")
NEAR = Decimal("0.02")
"""The share by which people let an answer differ from a measured key."""
_ROUNDING_ERROR = Decimal("0.005")
_FLOAT_NOISE = Decimal("1e-12")
_FAR_ROUNDED = 0.15
"""The likeness of a value that is about a ninth off."""
_LONGEST_SHOWN = 60
_SHORT_SYMBOL = 3
_SMALLER_SHARES = {"‰": -1, "bp": -2, "bps": -2, "basis": -2}
"""Powers of ten that make them percentages."""


class _InKeyTerms(NamedTuple):
    number: Number
    certain: bool = True
    converted: bool = False


class NumericKey:
    def __init__(self, key: Number, setting: FieldSetting, is_amount: bool) -> None:
        if (
            key.currency
            and key.step == CENT
            and key.value == key.value.to_integral_value()
            and setting.question.scale
        ):
            # "$382.00" in millions shows cents that it does not have.
            key = key._replace(step=ONE)
        self.key = key
        self._described = describe(key)
        self._setting = setting
        self._question = setting.question
        self._is_amount = is_amount

    def judge(self, answer: Number) -> Finding:
        """Only the likeliest reading can be correct, unless the key's unit picks another."""
        likely = answer
        if answer.others and self.key.unit and answer.unit != self.key.unit:
            likely = next((each for each in answer.others if each.unit == self.key.unit), answer)
        rule, likeness = self._relate(likely)
        if likely.form is Form.MALFORMED:
            rule = Rule.AMBIGUOUS
        elif rule.outcome is Outcome.WRONG and any(
            self._relate(other)[0].outcome is Outcome.CORRECT for other in answer.others
        ):
            rule, likeness = Rule.AMBIGUOUS, Likeness.DOUBTED
        value = plain_form(likely.value) + "%" * likely.percent
        read = value[:_LONGEST_SHOWN] if _is_bare(likely) else describe(likely)
        return Finding(
            rule, f"{rule.meaning} Read as {read}; the reference is {self._described}.", value, likeness
        )

    def _relate(self, answer: Number) -> tuple[Rule, float]:
        if _is_bare(answer) and _is_bare(self.key) and not self._question.scale:
            rule = self._closeness(answer)
            if rule is Rule.DIFFERENT_VALUE:
                return rule, self._likeness(answer.value)
        nearest = best([self._judge_expressed(expressed) for expressed in self._in_key_terms(answer)])
        if nearest.rule.outcome is Outcome.WRONG:
            return nearest.rule, nearest.likeness
        clash = self._currency_clash(answer)
        return (clash, Likeness.REMOTE) if clash else (nearest.rule, nearest.likeness)

    def _currency_clash(self, answer: Number) -> Rule | None:
        given = answer.currency
        if (
            given
            and not answer.unit
            and not self.key.currency
            and read_unit(self.key.unit, self._setting.locale)
        ):
            return Rule.DIFFERENT_UNIT
        if self.key.currency and not given and names_money(answer.unit):
            return Rule.UNCLEAR_UNIT
        wanted = given and (self.key.currency or self._question.currency)
        if not given or not wanted or given.likely == wanted.likely:
            return None
        return (
            Rule.UNCLEAR_UNIT
            if given.possible & wanted.possible or not self.key.currency
            else Rule.DIFFERENT_UNIT
        )

    def _judge_expressed(self, expressed: _InKeyTerms) -> Finding:
        rule = self._closeness(expressed.number)
        if rule.outcome is Outcome.WRONG:
            return Finding(rule, likeness=self._likeness(expressed.number.value) * expressed.certain)
        if not expressed.certain:
            return Finding(
                Rule.UNCLEAR_UNIT,
                likeness=Likeness.WEAKENED if rule.outcome is Outcome.CORRECT else Likeness.OPEN,
            )
        in_whole_units = self.key.step == ONE and (self.key.unit or self._question.unit)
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
        if value == self.key.value:
            return Likeness.SAME
        margin = BOUNDED.multiply(self.key.value.copy_abs() or ONE, NEAR)
        return float(BOUNDED.divide(margin, BOUNDED.add(margin, distance(value, self.key.value))))

    def _in_key_terms(self, answer: Number) -> Iterator[_InKeyTerms]:
        if answer.percent or self.key.percent:
            yield from self._as_share(answer)
        elif answer.unit and (in_unit := self._in_key_unit(answer)):
            yield from in_unit
        else:
            yield from self._at_key_scale(answer)

    def _as_share(self, answer: Number) -> Iterator[_InKeyTerms]:
        question = self._question
        if answer.percent and self.key.percent:
            yield _InKeyTerms(answer, certain=answer.unit == self.key.unit)
        elif answer.percent:
            if not question.asks("@asks_proportion"):
                yield _InKeyTerms(answer, certain=question.asks_percent)
            is_share = not question.asks_percent or (self.key.value < 1 and not question.demands_percent)
            yield _InKeyTerms(answer.shifted(-2), is_share and not self.key.currency, converted=True)
        elif power := _SMALLER_SHARES.get(answer.unit):
            yield _InKeyTerms(answer.shifted(power), converted=True)
        else:
            plain = not answer.currency and not read_unit(answer.unit, self._setting.locale)
            yield _InKeyTerms(answer, certain=plain and not question.asks("@asks_proportion"))
            yield _InKeyTerms(answer.shifted(2), plain and not question.asks_percent, converted=True)

    def _in_key_unit(self, answer: Number) -> list[_InKeyTerms]:
        """Nothing where the answer's unit changes nothing."""
        locale = self._setting.locale
        given = read_unit(answer.unit, locale)
        wanted_name = self.key.unit or (self._question.unit if given else "")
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
                else [_InKeyTerms(answer._replace(value=value, step=step), converted=True)]
            )
        if given and given == read_unit("cent", None):
            is_money = self._is_amount or bool(self._question.currency)
            return [
                _InKeyTerms(answer.shifted(-2), is_money, converted=True),
                _InKeyTerms(answer, certain=False),
            ]
        if wanted_name:
            return [] if same_label(answer.unit, wanted_name) else self._in_unknown_unit(answer)
        if not given and self._question.unit and not self._question.counts(answer.unit):
            return [_InKeyTerms(answer, certain=False)]
        if self._question.counts_something_else(answer.unit):
            return [_InKeyTerms(answer, certain=False)]
        return []

    def _in_unknown_unit(self, answer: Number) -> list[_InKeyTerms]:
        """The two units may convert by a factor that the scorer lacks, so even another value may be right."""
        locale = self._setting.locale
        may_convert = self.key.unit and (
            any(len(unit) <= _SHORT_SYMBOL or not unit.isalpha() for unit in (answer.unit, self.key.unit))
            or (read_unit(self.key.unit, locale) and not read_unit(answer.unit, locale))
        )
        return [_InKeyTerms(self.key if may_convert else answer, certain=False)]

    def _at_key_scale(self, answer: Number) -> Iterator[_InKeyTerms]:
        key, asked = self.key, self._question.scale
        yield _InKeyTerms(answer)
        if key.scale:
            if not answer.scale:
                yield _InKeyTerms(answer.shifted(key.scale), certain=asked == key.scale, converted=True)
        elif asked:
            yield _InKeyTerms(answer.shifted(-asked)._replace(scale=asked), converted=True)
            if not answer.scale:
                yield _InKeyTerms(answer.shifted(asked), certain=False)
        elif answer.scale and (heading := self._question.source_scale):
            # The key is the source's own figure, so it stands under the source's heading.
            is_quoted = self._question.source_states(key.value)
            yield _InKeyTerms(answer.shifted(-heading), certain=is_quoted, converted=True)
        if answer.unit and not read_unit(answer.unit, self._setting.locale) and answer.value and key.value:
            # The word that is not known may be a scale, as "miljoen" is.
            power = key.value.adjusted() - answer.value.adjusted()
            if (
                power > 1
                and answer.shifted(power).value == key.value
                and not self._question.counts(answer.unit)
            ):
                yield _InKeyTerms(answer.shifted(power), certain=False)
        if key.unit and not answer.unit and not self._setting.typed and not self._question.unit:
            # A bare answer may be in another multiple of the key's unit.
            yield from (_InKeyTerms(answer.shifted(power), certain=False) for power in (-3, 3))

    def _closeness(self, answer: Number) -> Rule:
        key, spec = self.key, self._setting.spec
        if answer.value == key.value:
            return Rule.EQUAL_VALUE
        gap, size = distance(answer.value, key.value), key.value.copy_abs()
        if spec.tolerance is not None or spec.relative_tolerance is not None:
            allowed = max(spec.tolerance or 0, BOUNDED.multiply(size, spec.relative_tolerance or 0))
            return Rule.WITHIN_TOLERANCE if gap <= allowed else Rule.DIFFERENT_VALUE
        if answer.step < key.step and gap < BOUNDED.multiply(min(size, key.step), _FLOAT_NOISE):
            return Rule.MORE_PRECISE
        if self._is_amount and not (key.scale or answer.scale or self._question.scale):
            to_the_cent = rounds_to(answer.value, key.value, min(CENT, key.step or CENT))
            if to_the_cent:
                return Rule.EQUAL_VALUE
            return Rule.NEAR_VALUE if self._may_be_rounding_error(gap) else Rule.DIFFERENT_VALUE
        return self._by_precision(answer) or (Rule.NEAR_VALUE if self._is_near(gap) else Rule.DIFFERENT_VALUE)

    def _by_precision(self, answer: Number) -> Rule | None:
        key = self.key
        if answer.step < key.step and rounds_to(answer.value, key.value, key.step):
            # Where the grid does not say what it is, a whole number may be a count, which 6.4 is not.
            is_measured = key.percent or key.scale or read_unit(key.unit, self._setting.locale)
            is_rounded = (
                key.step != ONE
                or is_measured
                or self._question.scale
                or self._question.asks("@asks_rounding")
                or (self._setting.typed and answer.form is not Form.FRACTION)
            )
            if is_rounded and key.value:
                return Rule.MORE_PRECISE
            return None if answer.form is Form.FRACTION else Rule.ROUNDED
        if answer.step > key.step and answer.value and rounds_to(key.value, answer.value, answer.step):
            return Rule.ROUNDED
        # "$0.40" in billions may be 0.4, written with cents.
        significant = min(ONE, step_of(BOUNDED.normalize(key.value)))
        if self._question.scale and rounds_to(answer.value, key.value, significant):
            return Rule.ROUNDED
        return None

    def _may_be_rounding_error(self, gap: Decimal) -> bool:
        """An amount worked out from a rate depends on where the working was rounded."""
        if self._setting.typed or self._question.has_source or "%" not in self._question.text:
            return False
        return gap <= BOUNDED.multiply(self.key.value.copy_abs(), _ROUNDING_ERROR)

    def _is_near(self, gap: Decimal) -> bool:
        key = self.key
        if self._setting.typed or gap > BOUNDED.multiply(key.value.copy_abs(), NEAR):
            return False
        return key.step != ONE or bool(key.unit) or key.percent


def _is_bare(number: Number) -> bool:
    return not (number.unit or number.percent or number.scale or number.currency)


def describe(number: Number) -> str:
    amount = plain_form(number.value)[:_LONGEST_SHOWN] + "%" * number.percent
    return " ".join(filter(None, [amount, number.currency.likely if number.currency else number.unit]))
