"""Times of day. `3:25` alone may be a duration, a score or a verse, so it is never called wrong."""

import re

from scoring.answers.comparer import Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.values.clock import ClockTime, read_times
from scoring.values.passage import Passage

_SECONDS = re.compile(r":\d\d:(?!00)\d\d")
_BARE = re.compile(r"\d\d?:\d\d")
_LONGEST_REFERENCE = 24


class TimeComparer(Comparer):
    """Compares times of day to the minute."""

    type = FieldType.TIME

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        return reference[:1].isdigit() and _read(reference) is not None

    def read_references(self) -> list[str]:
        return list(filter(_read, self.references))

    def values(self, passage: Passage) -> list[Value]:
        written = ((time, passage.text[time.start : time.end]) for time in read_times(passage.text))
        return [Value(time.start, time.end, (time.readings, text)) for time, text in written]

    def compare(self, value: Value) -> Finding:
        readings, written = value.content
        wanted = [time.readings for time in map(_read, self.references) if time]
        if (readings in wanted and not _SECONDS.search(written)) or written in self.references:
            return Finding(Rule.EQUAL_VALUE, value=readings[0], likeness=Likeness.SAME)
        if any(set(readings) & set(each) for each in wanted):
            return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
        is_clock = self.setting.typed or not all(map(_BARE.fullmatch, (written, *self.references)))
        is_wrong = is_clock or self.setting.question.asks("@asks_time")
        return Finding(Rule.DIFFERENT_VALUE if is_wrong else Rule.NO_WORDS_SHARED, value=readings[0])


def _read(reference: str) -> ClockTime | None:
    times = (
        read_times(reference)
        if len(reference) <= _LONGEST_REFERENCE and not _SECONDS.search(reference)
        else []
    )
    return times[0] if times and not times[0].start and times[0].end >= len(reference.rstrip(".")) else None
