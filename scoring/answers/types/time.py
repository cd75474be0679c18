"""Times of day. `3:25` alone may be a duration, a score or a verse, so it is never called wrong."""

import re

from scoring.answers.compare.comparer import Answer, Claim, Finding, Sort
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.open import OpenComparer
from scoring.grid import FieldType
from scoring.values.clock import ClockTime, read_times
from scoring.values.passage import Passage

_SECONDS = re.compile(r":\d\d:(?!00)\d\d")
_BARE = re.compile(r"\d\d?:\d\d")
_ZONE = re.compile(r" ?\(?(?:[A-Z]{1,4}T|UTC|Z)\b")
_LONGEST_KEY = 24


def _read_key(reference: str) -> ClockTime | None:
    times = read_times(reference) if len(reference) <= _LONGEST_KEY and not _SECONDS.search(reference) else []
    return times[0] if times and not times[0].start and times[0].end >= len(reference.rstrip(".")) else None


class TimeComparer(OpenComparer):
    type = FieldType.TIME

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        return reference[:1].isdigit() and _read_key(reference) is not None

    @staticmethod
    def can_read(reference: str) -> bool:
        return _read_key(reference) is not None

    def compare(self, answer: Answer) -> Finding:
        passage = Passage(answer.text, self.setting.locale)
        times = read_times(passage.text)
        if len(times) != 1 or _SECONDS.search(passage.text) or _ZONE.match(passage.text, times[0].end):
            in_words = super().compare(answer)
            if in_words.rule is Rule.SAME_WORDS or not times:
                return in_words
            return Finding(Rule.COMPETING_VALUES if times[1:] else Rule.UNREAD, likeness=in_words.likeness)
        (time,) = times
        keys = [key.readings for key in map(_read_key, self.references) if key]
        claims = (Claim(passage, time.start, time.end, Sort.QUANTITY),)
        written = passage.text[time.start : time.end]
        if time.readings in keys or written in self.references:
            return Finding(Rule.EQUAL_VALUE, value=time.readings[0], likeness=Likeness.SAME, claims=claims)
        if any(set(time.readings) & set(key) for key in keys):
            return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
        is_clock = self.setting.typed or not all(map(_BARE.fullmatch, (written, *self.references)))
        if is_clock or self.setting.question.asks("@asks_time"):
            return Finding(Rule.DIFFERENT_VALUE, value=time.readings[0], claims=claims)
        return super().compare(answer)
