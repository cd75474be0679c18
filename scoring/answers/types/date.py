"""Dates. A part that is missing is never filled in."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.outcome import Outcome, Span
from scoring.text.locales import date_words
from scoring.values.dates import DateMention, Day
from scoring.values.passage import Passage

_YEAR = re.compile(r"(?<![\w,.])[12]\d{3}(?!\w|[.,]\d)")
_TIME_AFTER = re.compile(
    r"(?:(?:T|,? (?:at |à |um )?)\d\d?[:.h]\d\d(?:[:.]\d+){0,2}"
    r"(?: ?(?i:[ap]m|uhr|gmt|utc|z)|[-+]\d\d:\d\d)?)?"
)
_LOOKS_CUT = re.compile(r"(?:\d{4}-0\d-[1-3]|[a-z] \d\d?, (?:19|20))\Z")
_LONGEST_REFERENCE = 60


class DateComparer(Comparer):
    """Compares dates, in any order of day, month and year that the locale allows."""

    type = FieldType.DATE
    checks_source = True

    def __init__(self, references: Sequence[str], setting: FieldSetting) -> None:
        super().__init__(references, setting)
        self._dates = list(filter(None, (_read(reference, setting.locale) for reference in references)))
        self.own_words = date_words(setting.locale)

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        may_be_date = len(reference) <= _LONGEST_REFERENCE and re.search(r"\d\d", reference)
        date = _read(reference, setting.locale) if may_be_date else None
        return date is not None and date.start == 0 and date.end >= len(reference.rstrip("."))

    def read_references(self) -> list[str]:
        return list(map(_describe, self._dates))

    def warnings(self) -> list[str]:
        return list(filter(None, map(self._warning, self.references)))

    def _warning(self, reference: str) -> str | None:
        date = _read(reference, self.setting.locale)
        if date is None:
            return f"{reference!r} cannot be read as a date"
        if len(date.readings) > 1:
            return f"{reference!r} may be {_describe(date)}; write it year first, or declare a locale"
        if date.against_locale:
            return f"{reference!r} is no date in {self.setting.locale}, and is read as {_describe(date)}"
        return None

    def compare_bare(self, answer: Answer) -> Finding | None:
        passage = Passage(answer.text, self.setting.locale) if answer.marked else None
        if not passage or [value[:2] for value in self.values(passage)] != [(0, len(passage.text))]:
            return None
        finding = self._judge(self.values(passage)[0].content)
        is_cut = finding.rule.outcome is Outcome.CORRECT and _LOOKS_CUT.search(passage.text)
        return Finding(Rule.CUT_OFF, "", finding.value, Likeness.WEAKENED) if is_cut else finding

    def values(self, passage: Passage) -> list[Value]:
        """Return the dates, each with any time after it. A text with none gives its years."""
        times = (_TIME_AFTER.match(passage.text, date.end) for date in passage.dates)
        dates = [
            Value(date.start, time.end(), date)
            for date, time in zip(passage.dates, times, strict=True)
            if time
        ]
        return dates or [Value(*year.span(), int(year[0])) for year in _YEAR.finditer(passage.text)]

    def compare(self, value: Value) -> Finding:
        finding, question = self._judge(value.content), self.setting.question
        # General knowledge may have several defensible dates, unlike what a document states.
        is_free = question.text and not (
            self.setting.typed or question.source or question.asks("@asks_exact_date")
        )
        if (
            finding.rule.outcome is Outcome.WRONG
            and is_free
            and any(map(str.isalpha, "".join(self.references)))
        ):
            return finding._replace(rule=Rule.OTHER_DATE, detail="")
        return finding

    def _judge(self, date: DateMention | int) -> Finding:
        if isinstance(date, int):
            years = [day.year or 0 for each in self._dates for day in each.readings]
            if date in years or min(years) < 100:
                return Finding(Rule.INCOMPLETE_DATE, likeness=Likeness.WEAKENED)
            return Finding(Rule.DIFFERENT_VALUE, "The answer names another year than the reference.")
        if not date.readings:
            return Finding(Rule.DIFFERENT_VALUE, "The answer names a day that does not exist.")
        return best([_relate(date, each) for each in self._dates])

    def mentions(self, passage: Passage) -> list[Span]:
        wanted = [day for date in self._dates for day in date.readings]
        return [
            Span(date.start, date.end)
            for date in passage.dates
            if any(day.covers(each) for day in date.readings for each in wanted)
        ]

    def is_in_source(self, answer: Passage, source: Passage) -> bool:
        given = {day for date in answer.dates for day in date.readings}
        # A swap of day and month, or of day and year, is a misreading rather than an invention.
        stated = {day for date in source.dates for day in date.readings}
        shuffled = {_parts(day) for day in stated}
        return not given or any(_parts(day) in shuffled or any(map(day.agrees_with, stated)) for day in given)


@lru_cache(maxsize=4096)
def _read(reference: str, locale: str | None) -> DateMention | None:
    dates = Passage(reference, locale).dates
    return dates[0] if len(dates) == 1 and dates[0].readings else None


def _relate(date: DateMention, reference: DateMention) -> Finding:
    pairs = [(day, wanted) for day in date.readings for wanted in reference.readings]
    day, wanted = next((pair for pair in pairs if pair[0].agrees_with(pair[1])), pairs[0])
    if not day.agrees_with(wanted):
        rule, likeness = Rule.DIFFERENT_VALUE, Likeness.SAME_YEAR * (day.year == wanted.year)
        likeness += Likeness.SAME_MONTH * (day.month == wanted.month)
    elif len(pairs) > 1 or (date.against_locale and not reference.against_locale):
        rule, likeness = Rule.AMBIGUOUS, Likeness.NEARLY
    elif not day.covers(wanted):
        rule, likeness = Rule.INCOMPLETE_DATE, Likeness.DOUBTED
    else:
        rule, likeness = Rule.EQUAL_VALUE if wanted.covers(day) else Rule.MORE_PRECISE, Likeness.SAME
    detail = f"{rule.meaning} Read as {_describe(date)}; the reference is {_describe(reference)}."
    return Finding(rule, detail, str(_in_century_of(day, wanted)), likeness)


def _in_century_of(day: Day, other: Day) -> Day:
    if day.year is None or day.year >= 100:
        return day
    return day._replace(year=day.year + ((other.year or 0) // 100 * 100 or 2000))


def _parts(day: Day) -> tuple[int, ...]:
    return tuple(sorted(((day.year or 0) % 100, day.month, day.day or 0)))


def _describe(date: DateMention) -> str:
    return " or ".join(map(str, date.readings))
