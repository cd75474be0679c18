"""A quick way to sort the commonest reply of all: a whole number, marked as the answer, against a whole key.

It gives exactly what the three steps give, or nothing. A property test holds the two together.
"""

import re

from scoring.field import FieldScorer
from scoring.finding import Place
from scoring.finding.markers import marker_pattern
from scoring.finding.reply import Reply
from scoring.grid import FieldType
from scoring.item import PLAIN_FIELD
from scoring.outcome import Sorted
from scoring.rules import Rule

_WHOLE = re.compile(r"[1-9][0-9]{0,17}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}")
_TAG = re.compile(r"<[A-Za-z/|]")


class WholeNumberShortcut:
    def __init__(self, field: FieldScorer, marker: str) -> None:
        self._key = field.references[0]
        self._question = field.setting.question
        self._marker = marker
        # Against a smaller key, 1,250 might be meant as a decimal.
        self._reads_commas = field.setting.locale in (None, "en_US", "en_GB") and int(self._key) > 1000

    @staticmethod
    def fits(field: FieldScorer, marker: str) -> bool:
        spec = field.setting.spec
        return (
            field.names == (PLAIN_FIELD,)
            and len(field.references) == 1
            and _WHOLE.fullmatch(field.references[0]) is not None
            and spec.type in (FieldType.AUTO, FieldType.NUMBER)
            and spec.tolerance is None
            and spec.relative_tolerance is None
            and not field.setting.question.has_source
            and marker[-1] == ":"
            and marker[:-1].isalpha()
        )

    def sort(self, reply: str) -> Sorted | None:
        if "\\boxed" in reply:
            parsed = Reply(reply, marker_pattern(self._marker))
            found = parsed.find((PLAIN_FIELD,), only_field=True)
            is_plain = found.place is Place.BOX and not (found.doubt or found.rivals or parsed.whole)
            return self._judge(reply, found.start, found.text) if is_plain else None
        before, marker, answer = reply.rstrip().rpartition(self._marker + " ")
        start = len(before) + len(marker)
        if answer.endswith("**") and before.endswith("**"):
            before, answer = before[:-2], answer[:-2]
        if not marker or before[-1:] not in ("", "\n"):
            return None
        if "{" in before or "[" in before or "◁" in before or ("<" in before and _TAG.search(before)):
            return None
        return self._judge(reply, start, answer)

    def _judge(self, reply: str, start: int, answer: str) -> Sorted | None:
        if _WHOLE.fullmatch(answer):
            value = answer
        elif self._reads_commas and _GROUPED.fullmatch(answer):
            value = answer.replace(",", "")
        else:
            return None
        if answer == self._key:
            rule, explanation, likeness = Rule.EXACT, Rule.EXACT.meaning, 1.0
        elif self._question.scale:
            return None
        else:
            key = int(self._key)
            rule = Rule.EQUAL_VALUE if value == self._key else Rule.DIFFERENT_VALUE
            likeness = key / (key + 50 * abs(int(value) - key))
            explanation = f"{rule.meaning} Read as {value}; the key is {key}."
        found = (PLAIN_FIELD, reply.strip(), rule.outcome, rule.label, explanation, answer)
        return Sorted(*found, start, start + len(answer), False, rule is Rule.EQUAL_VALUE, value, likeness)
