"""A quick way to sort the commonest reply of all: a whole number after the marker, against a whole key.

It gives exactly what the three steps give, or nothing. A property test holds the two together.
"""

import re

from scoring.field import FieldScorer
from scoring.grid import FieldType
from scoring.item import PLAIN_FIELD
from scoring.outcome import Sorted
from scoring.rules import Rule

_WHOLE = re.compile(r"[1-9][0-9]{0,17}")
_TAG = re.compile(r"<[A-Za-z/|]")
_EXACT, _DIFFERENT = Rule.EXACT, Rule.DIFFERENT_VALUE


class WholeNumberShortcut:
    def __init__(self, field: FieldScorer, marker: str) -> None:
        self._key = field.references[0]
        self._question = field.setting.question
        self._marker = marker + " "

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
        before, marker, answer = reply.rstrip().rpartition(self._marker)
        if not marker or not _WHOLE.fullmatch(answer) or before[-1:] not in ("", "\n"):
            return None
        if "{" in before or "[" in before or "◁" in before or ("<" in before and _TAG.search(before)):
            return None
        if answer == self._key:
            rule, explanation, likeness = _EXACT, _EXACT.meaning, 1.0
        elif self._question.scale:
            return None
        else:
            key = int(self._key)
            rule, likeness = _DIFFERENT, key / (key + 50 * abs(int(answer) - key))
            explanation = f"{rule.meaning} Read as {answer}; the key is {key}."
        start = len(before) + len(marker)
        end = start + len(answer)
        found = (PLAIN_FIELD, reply.strip(), rule.outcome, rule.label, explanation, answer, start, end)
        return Sorted(*found, False, False, answer, likeness)
