"""Numbers."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from scoring.answers.compare.accounting import stands_free
from scoring.answers.compare.candidates import (
    candidates,
    concluded,
    has_rival,
    is_incidental,
    is_repeated,
    is_year,
    opens_with,
    settled_on,
)
from scoring.answers.compare.comparer import (
    Answer,
    Claim,
    Comparer,
    FieldSetting,
    Finding,
    Sort,
    best,
    undecided_among,
)
from scoring.answers.compare.compounds import is_restated
from scoring.answers.compare.number_references import (
    LONGEST_KEY,
    MACHINE_FORM,
    TERM,
    VARIABLE,
    guessed_key,
    machine_number,
    read_key,
)
from scoring.answers.compare.numeric_key import NEAR, NumericKey, describe
from scoring.answers.compare.source_numbers import is_stated_in, sizes
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.formula import by_value
from scoring.grid import FieldType
from scoring.outcome import Outcome, Span
from scoring.text.locales import separators
from scoring.text.speech import WORD, root
from scoring.values.formulas import looks_like_formula
from scoring.values.number import EXACT, ONE, Form, Number, plain_form, rounds_to, step_of
from scoring.values.number_reader import unit_end
from scoring.values.numerals import read_numeral
from scoring.values.passage import Passage
from scoring.values.units import read_unit, same_label

# A numeral alone, which needs no scanning for scales, units and the rest.
_SIMPLE = re.compile(r"(-?)(\d[\d,]*(?:\.\d+)?)", re.ASCII)
_LOSS_BEFORE = r"\b@loss_before \Z|\A- \Z"
_LOSS_AFTER = r"(?: \w{1,12})? \(?@loss_after\b"
_APPROXIMATE = r"(?:@about|\bnearly|\balmost|[~≈]) ?\Z"
# Between two numbers that may be one: "3 in 4".
_JOINT = r" (?!(?:@alternative|@conjunction|@range_words|@stating) )(?:chances? )?\w{1,3} "
_TUPLE = re.compile(r"[(\[].*\d, .*[)\]]")
_UNSPACED = re.compile("[\u3040-\ud7a3]")
_MOST_CLAIMS = 10


class NumberComparer(Comparer):
    type = FieldType.NUMBER
    checks_source = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        keys = (read_key(reference, setting.locale) for reference in references)
        self._keys = [NumericKey(key, setting, self.type is FieldType.AMOUNT) for key in keys if key]

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        key = guessed_key(reference, locale)
        return key is not None and bool(key.currency and not key.unit) == (cls.type is FieldType.AMOUNT)

    def read_keys(self) -> list[str]:
        return [describe(quantity.key) for quantity in self._keys]

    def warnings(self) -> list[str]:
        return list(filter(None, map(self._warning, self.references)))

    def _warning(self, reference: str) -> str | None:
        locale = self.setting.locale
        key = read_key(reference, locale)
        if key is None or key.form is Form.MALFORMED:
            kind = "an amount" if self.type is FieldType.AMOUNT else "a number"
            return f"{reference!r} cannot be read as {kind}"
        if locale and "." in reference and MACHINE_FORM.fullmatch(reference.strip()):
            local = Passage(reference, locale).numbers[0]
            if local.value != key.value:
                return (
                    f"{reference!r} is read as {describe(key)}, but in {locale} it would be {describe(local)}"
                )
        return None

    def compare(self, answer: Answer) -> Finding:
        if not self._keys:
            return Finding(Rule.UNREADABLE_KEY)
        if alone := self._read_alone(answer):
            finding = self._judge(alone)
        else:
            finding = self._by_conclusion(answer) if answer.is_ending else self._compare_whole(answer)
            if _is_notation(finding, answer) and not (self._keys[0].key.unit and TERM.fullmatch(answer.text)):
                finding = self._by_value(answer, finding)
        if finding.rule.outcome is Outcome.WRONG and self._is_free_year(answer):
            return Finding(
                Rule.OTHER_DATE, value=finding.value, likeness=finding.likeness * Likeness.IF_OTHER_YEAR
            )
        return finding

    def _is_free_year(self, answer: Answer) -> bool:
        """ "When did it open?" has a year for its key, and often more than one defensible answer."""
        if answer.marked or self.setting.typed or not is_year(self._keys[0].key):
            return False
        return self.setting.question.asks("@asks_year")

    def _by_value(self, answer: Answer, as_number: Finding) -> Finding:
        keys = [each.key for each in self._keys]
        references = [f"{plain_form(key.value)}{'%' * key.percent} {key.unit}".strip() for key in keys]
        finding = by_value(references, answer, self.setting)
        if finding.rule is not Rule.EXPRESSION:
            return finding
        if as_number.rule.outcome is Outcome.NEEDS_REVIEW:
            return as_number
        return finding._replace(likeness=min(as_number.likeness, Likeness.EVEN))

    def _read_alone(self, answer: Answer) -> Number | None:
        if answer.machine_form:
            return machine_number(answer.text) if MACHINE_FORM.fullmatch(answer.text) else None
        if not (simple := _SIMPLE.fullmatch(answer.text)) or simple[2].endswith(",") or ",," in simple[2]:
            return None
        number = read_numeral(simple[2], 0, separators(self.setting.locale))
        if simple[1]:
            return number.negated()._replace(others=tuple(other.negated() for other in number.others))
        return number

    def _judge(self, number: Number) -> Finding:
        return best([quantity.judge(number) for quantity in self._keys])

    def _by_conclusion(self, answer: Answer) -> Finding:
        """Working ends on its result, so the steps before it need not be read."""
        key, question = self._keys[0].key, self.setting.question
        passage = Passage(answer.text, self.setting.locale)
        numbers = candidates(passage, key, question, is_part=True)
        if not numbers:
            return Finding(Rule.UNSETTLED)
        if chosen := concluded(passage, numbers, key, question):
            since, end = passage.sentence_at(chosen.start)
            finding = self._among_others(self._judge_chosen(passage, chosen), passage, numbers, False, since)
            return finding._replace(span=passage.original(since, max(end, chosen.end)))
        undecided = undecided_among(self._judge_distinct(passage, numbers))
        return undecided._replace(rule=Rule.UNSETTLED) if undecided.rule is Rule.KEY_ABSENT else undecided

    def _compare_whole(self, answer: Answer) -> Finding:
        passage, marked = Passage(answer.text, self.setting.locale), answer.marked
        key, question = self._keys[0].key, self.setting.question
        numbers = candidates(passage, key, question)
        if not numbers:
            return Finding(Rule.NO_ANSWER_FOUND)
        chosen = settled_on(passage, numbers, key, question, marked)
        if chosen is None and not marked and not self.setting.typed:
            first = next((number for number in numbers if number.value not in question.values), numbers[0])
            opens = opens_with(passage, Span(first.start, first.end), numbers[-1].start, question)
            if opens and not has_rival(first, numbers):
                chosen = first if self._judge(first).rule.outcome is Outcome.CORRECT else None
        if chosen is None:
            undecided = undecided_among(self._judge_distinct(passage, numbers))
            gaps = (passage.text[one.end : other.start] for one, other in pairwise(numbers[-2:]))
            if undecided.rule is Rule.KEY_ABSENT and any(map(passage.speech[_JOINT].fullmatch, gaps)):
                return undecided._replace(rule=Rule.UNREAD)
            read = [
                each
                for each in numbers[-_MOST_CLAIMS if marked else -1 :]
                if marked or each.form is not Form.LABEL
            ]
            return undecided._replace(claims=tuple(self._claim(passage, number) for number in read))
        finding = self._judge_chosen(passage, chosen, marked)
        if any(number.value != chosen.value for number in numbers):
            since = passage.sentence_at(chosen.start).start
            finding = self._among_others(finding, passage, numbers, marked, since)
        if not marked:
            sentence = passage.sentence_at(chosen.start)
            return finding._replace(span=passage.original(sentence.start, max(sentence.end, chosen.end)))
        return finding

    def _among_others(
        self, chosen: Finding, passage: Passage, numbers: list[Number], marked: bool, since: int
    ) -> Finding:
        """A reply is not called wrong while the key stands beside or after the value it settles on."""
        if chosen.rule.outcome is Outcome.CORRECT:
            return chosen._replace(rule=Rule.CONCLUDED, detail="")
        if chosen.rule.outcome is Outcome.WRONG and not marked and len(numbers) > 1:
            beside = self._judge_distinct(passage, [number for number in numbers if number.start >= since])
            if best(beside).rule.outcome is Outcome.CORRECT:
                return undecided_among(beside)
        return chosen

    def _judge_distinct(self, passage: Passage, numbers: list[Number]) -> list[Finding]:
        distinct = {passage.text[number.start : number.end] + number.unit: number for number in numbers}
        return [self._judge_among(passage, number) for number in distinct.values()]

    def _judge_among(self, passage: Passage, number: Number) -> Finding:
        """One of many numbers matters only if it has the key's size."""
        finding = self._judge(number)
        same_sign = all((quantity.key.value < 0) == (number.value < 0) for quantity in self._keys)
        if finding.rule.outcome is Outcome.WRONG and (
            same_sign or self._judge(number.negated()).rule.outcome is Outcome.WRONG
        ):
            return finding
        if not stands_free(passage.text, number.start, unit_end(number, passage.text)):
            return Finding(Rule.EXPRESSION, likeness=Likeness.EVEN)
        return self._judge_in_place(passage, number)

    def _judge_chosen(self, passage: Passage, number: Number, marked: bool = False) -> Finding:
        finding, question = self._judge_in_place(passage, number), self.setting.question
        is_label = number.form is Form.LABEL and not marked and len(passage.text) > LONGEST_KEY
        if (number.start == 0 and number.end == len(passage.text)) or (
            is_label and finding.rule.outcome is Outcome.WRONG
        ):
            return finding
        if finding.rule.outcome is Outcome.CORRECT and (
            is_incidental(passage, number, question)
            or (not marked and is_repeated(passage, number, question))
        ):
            return Finding(Rule.KEY_IN_PASSING, value=finding.value, likeness=Likeness.WEAKENED)
        return finding._replace(claims=(self._claim(passage, number),))

    def _claim(self, passage: Passage, number: Number) -> Claim:
        end, unit = unit_end(number, passage.text), number.unit
        if _UNSPACED.search(unit):
            end = number.end  # Where a counter ends and the verb begins is not known.
        is_key_unit = any(same_label(unit, each.key.unit) for each in self._keys)
        is_known = end == number.end or is_key_unit or read_unit(unit, passage.locale) or "/" in unit
        return Claim(
            *(passage, number.start, end, Sort.QUANTITY),
            noun="" if is_known else unit,
            has_unit=bool(unit and self._keys[0].key.unit),
            is_restated=is_restated(passage, number),
            roots=self._roots,
        )

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(map(root, WORD.findall(" ".join(self.references).lower())))

    def _judge_in_place(self, passage: Passage, number: Number) -> Finding:
        """The number's finding, given the words that make it negative or approximate."""
        finding, rule = self._judge(number), None
        text, speech, start = passage.text, passage.speech, number.start
        near = max(0, start - 20)
        if speech[_LOSS_BEFORE].search(text, near, start) or speech[_LOSS_AFTER].match(text, number.end):
            rule = self._if_negative(number, finding)
        is_wrong = rule is None and finding.rule.outcome is Outcome.WRONG
        if is_wrong and speech[_APPROXIMATE].search(text, near, start) and self._is_round_for_key(number):
            rule = Rule.ROUNDED
        return Finding(rule, value=finding.value, likeness=Likeness.EVEN) if rule else finding

    def _if_negative(self, number: Number, finding: Finding) -> Rule | None:
        """ "A loss of 630" may be -630, unless the question asks how large the loss was."""
        if finding.rule.outcome is Outcome.CORRECT:
            return None if self.setting.question.asks("@asks_loss") or number.value < 0 else Rule.AMBIGUOUS
        return Rule.AMBIGUOUS if self._judge(number.negated()).rule.outcome is Outcome.CORRECT else None

    def _is_round_for_key(self, number: Number) -> bool:
        step = step_of(EXACT.normalize(number.value))
        keys = [quantity.key for quantity in self._keys]
        return any(
            rounds_to(key.value, number.value, step if is_year(key) else max(step, abs(key.value) * NEAR))
            for key in keys
        )

    def mentions(self, passage: Passage) -> list[Span]:
        keys = {size for quantity in self._keys for size in sizes(quantity.key)}
        return [
            Span(number.start, number.end)
            for number in passage.numbers
            if number.form is not Form.LABEL and (keys & sizes(number) or self._converts_to_key(number))
        ]

    def _converts_to_key(self, number: Number) -> bool:
        converts = number.scale or number.percent or number.unit or number.step < ONE
        return bool(converts and self._keys) and self._judge(number).rule in (
            Rule.CONVERTED,
            Rule.MORE_PRECISE,
        )

    def is_in_source(self, answer: Answer, source: Passage) -> bool:
        alone = self._read_alone(answer)
        numbers = [alone] if alone else Passage(answer.text, self.setting.locale).numbers
        asked = self.setting.question.values
        numbers = [number for number in numbers if number.value not in asked] or numbers
        return any(is_stated_in(source, number) for number in numbers)


def _is_notation(finding: Finding, answer: Answer) -> bool:
    """Whether the answer seems to be a formula, of which a number would be only a piece."""
    if TERM.fullmatch(answer.text) and (answer.is_boxed or not answer.text[-1].isalpha()):
        return True
    if not looks_like_formula(answer.text[-200:]):
        return False
    if _TUPLE.fullmatch(answer.text):
        return True
    if answer.text.endswith("!") and (answer.is_boxed or finding.rule.outcome is Outcome.WRONG):
        return answer.text[:-1].isdigit() or answer.is_boxed
    if finding.claims:
        return any(
            not stands_free(each.passage.text, each.start, each.end)
            or VARIABLE.fullmatch(each.noun)
            or (answer.marked and re.search(r"\\[a-z]|\b(?:sin|cos|tan|log|ln)\b", each.passage.text))
            for each in finding.claims
        )
    return finding.rule in (Rule.NO_ANSWER_FOUND, Rule.UNCLEAR_UNIT) and answer.marked
