"""Dates."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scoring.answers.compare.candidates import opens_with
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
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Outcome, Span
from scoring.values.dates import DateMention, Day
from scoring.values.passage import Passage

_DIGITS = re.compile(r"\d\d")
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_RANGE_BEFORE = re.compile(r"(?<![\d:])\d\d?(?:st|nd|rd|th)? ?(?:-|to|or|and|/) ?\Z")
_RANGE_OR_ORDER_AFTER = re.compile(r"(?: ?- ?| to )\d\d?, \d{4}| \((?:dd|mm)[-/.]", re.IGNORECASE)
_LOOKS_CUT = re.compile(r"(?:\d{4}-0\d-[1-3]|[a-z] \d\d?, (?:19|20))\Z")
_LONGEST_KEY = 60


@lru_cache(maxsize=4096)
def _read_key(reference: str, locale: str | None) -> DateMention | None:
    dates = Passage(reference.strip(), locale).dates
    return dates[0] if len(dates) == 1 and dates[0].readings else None


class DateComparer(Comparer):
    type = FieldType.DATE
    checks_source = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._keys = list(filter(None, (_read_key(reference, setting.locale) for reference in references)))

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        if len(reference) > _LONGEST_KEY or not _DIGITS.search(reference):
            return False
        key = _read_key(reference, locale)
        return key is not None and key.start == 0 and key.end >= len(reference.rstrip("."))

    def read_keys(self) -> list[str]:
        return list(map(_describe, self._keys))

    def warnings(self) -> list[str]:
        return list(filter(None, map(self._warning, self.references)))

    def _warning(self, reference: str) -> str | None:
        key = _read_key(reference, self.setting.locale)
        if key is None:
            return f"{reference!r} cannot be read as a date"
        if len(key.readings) > 1:
            return f"{reference!r} may be {_describe(key)}; write it year first, or declare a locale"
        if key.against_locale:
            return f"{reference!r} is no date in {self.setting.locale}, and is read as {_describe(key)}"
        return None

    def compare(self, answer: Answer) -> Finding:
        if not self._keys:
            return Finding(Rule.UNREADABLE_KEY)
        passage = Passage(answer.text, self.setting.locale)
        dates = self._candidates(passage)
        if not dates:
            finding = self._by_year_alone(passage)
        elif len({date.readings for date in dates}) == 1:
            finding = self._judge_in_place(passage, dates[-1])
        elif opening := self._opening_answer(passage, dates, answer):
            finding = opening
        else:
            finding = undecided_among([self._judge(date) for date in {d.readings: d for d in dates}.values()])
        if finding.rule.outcome is Outcome.WRONG and self._is_free(answer):
            return Finding(Rule.OTHER_DATE, value=finding.value, likeness=finding.likeness)
        return finding

    def _is_free(self, answer: Answer) -> bool:
        """A question of general knowledge, as opposed to a date that a document states."""
        question = self.setting.question
        if answer.marked or self.setting.typed or question.has_source or not question.text:
            return False
        return any(map(str.isalpha, "".join(self.references))) and not question.asks("@asks_exact_date")

    def _opening_answer(self, passage: Passage, dates: list[DateMention], answer: Answer) -> Finding | None:
        """A free reply may open with the key, and go on to other days."""
        first = Span(dates[0].start, dates[0].end)
        if (
            answer.marked
            or self.setting.typed
            or not opens_with(passage, first, dates[-1].start, self.setting.question)
        ):
            return None
        finding = self._judge_in_place(passage, dates[0])
        is_correct = finding.rule.outcome is Outcome.CORRECT
        return finding._replace(rule=Rule.CONCLUDED, detail="") if is_correct else None

    def _candidates(self, passage: Passage) -> list[DateMention]:
        """The dates that do not merely repeat the question."""
        if len(passage.dates) < 2:
            return passage.dates
        asked = {date.readings for date in self.setting.question.passage.dates}
        return [date for date in passage.dates if date.readings not in asked] or passage.dates

    def _by_year_alone(self, passage: Passage) -> Finding:
        stated = list(_YEAR.finditer(passage.text))
        years = {int(year[0]) for year in stated}
        key_years = {day.year for key in self._keys for day in key.readings}
        if years & key_years:
            return Finding(Rule.INCOMPLETE_DATE, likeness=Likeness.WEAKENED)
        if years and all(year and year >= 100 for year in key_years):
            claims = (Claim(passage, *stated[-1].span(), Sort.DATE),)
            return Finding(
                Rule.DIFFERENT_VALUE, "The answer names another year than the reference.", claims=claims
            )
        return Finding(Rule.NO_ANSWER_FOUND)

    def _judge_in_place(self, passage: Passage, date: DateMention) -> Finding:
        finding, span = self._judge(date), (date.start, date.end)
        if finding.rule.outcome is Outcome.CORRECT and _LOOKS_CUT.search(passage.text, date.start):
            return Finding(Rule.CUT_OFF, value=finding.value, likeness=Likeness.WEAKENED)
        if finding.rule.outcome is Outcome.CORRECT and (
            _RANGE_BEFORE.search(passage.text, max(0, date.start - 12), date.start)
            or _RANGE_OR_ORDER_AFTER.match(passage.text, date.end)
        ):
            return Finding(Rule.QUALIFIED, value=finding.value, likeness=Likeness.WEAKENED)
        return finding._replace(claims=(Claim(passage, *span, Sort.DATE),))

    def _judge(self, date: DateMention) -> Finding:
        if not date.readings:
            return Finding(Rule.DIFFERENT_VALUE, "The answer names a day that does not exist.")
        return best([_relate(date, key) for key in self._keys])

    def mentions(self, passage: Passage) -> list[Span]:
        keys = [day for key in self._keys for day in key.readings]
        return [
            Span(date.start, date.end)
            for date in passage.dates
            if any(day.covers(key) for day in date.readings for key in keys)
        ]

    def is_in_source(self, answer: Answer, source: Passage) -> bool:
        given = {day for date in Passage(answer.text, self.setting.locale).dates for day in date.readings}
        # A swap of day and month, or of day and year, is a misreading rather than an invention.
        stated = {day for date in source.dates for day in date.readings}
        shuffled = {_parts(day) for day in stated}
        return not given or any(_parts(day) in shuffled or any(map(day.agrees_with, stated)) for day in given)


def _relate(date: DateMention, key: DateMention) -> Finding:
    pairs = [(day, wanted) for day in date.readings for wanted in key.readings]
    day, wanted = next((pair for pair in pairs if pair[0].agrees_with(pair[1])), pairs[0])
    if not day.agrees_with(wanted):
        rule, likeness = Rule.DIFFERENT_VALUE, Likeness.SAME_YEAR * (day.year == wanted.year)
        likeness += Likeness.SAME_MONTH * (day.month == wanted.month)
    elif len(pairs) > 1 or (date.against_locale and not key.against_locale):
        rule, likeness = Rule.AMBIGUOUS, Likeness.NEARLY
    elif not day.covers(wanted):
        rule, likeness = Rule.INCOMPLETE_DATE, Likeness.DOUBTED
    else:
        rule, likeness = Rule.EQUAL_VALUE if wanted.covers(day) else Rule.MORE_PRECISE, Likeness.SAME
    detail = f"{rule.meaning} Read as {_describe(date)}; the reference is {_describe(key)}."
    return Finding(rule, detail, str(_in_century_of(day, wanted)), likeness)


def _in_century_of(day: Day, other: Day) -> Day:
    if day.year is None or day.year >= 100:
        return day
    return day._replace(year=day.year + ((other.year or 0) // 100 * 100 or 2000))


def _parts(day: Day) -> tuple[int, ...]:
    return tuple(sorted(((day.year or 0) % 100, day.month, day.day or 0)))


def _describe(date: DateMention) -> str:
    return " or ".join(map(str, date.readings))
