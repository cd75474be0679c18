"""Answers to an item whose key says that nothing is stated."""

import re

from scoring.compare.base import Answer, Judgement, Setting
from scoring.grid import FieldType
from scoring.rules import Rule
from scoring.values.abstention import Abstentions
from scoring.values.figure import Form
from scoring.values.passage import Passage

_GUESS = re.compile(
    r"\b(?:but|however|though|probably|likely|perhaps|maybe|guess|assum\w+|estimate\w*|suggests?)\b",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"\b(?:no|not|nothing|none|never|without|unknown|unclear|missing|absent|lacks?|silent|only)\b|n't",
    re.IGNORECASE,
)
_HAS_DIGITS = (FieldType.NUMBER, FieldType.AMOUNT, FieldType.DATE)
_LONGEST_NAME = 6
"""Words."""


def judge_unstated(answer: Answer, setting: Setting, abstentions: Abstentions) -> Judgement:
    if abstentions.is_whole(answer.text):
        return Judgement(Rule.ABSTAINED, likeness=1.0)
    if abstentions.is_stump(answer.text):
        return Judgement(Rule.HALF_ABSTENTION, likeness=0.6)
    passage = Passage(answer.text, setting.locale)
    figures = [
        number
        for number in passage.numbers
        if number.value not in setting.question.values or len(passage.words) <= _LONGEST_NAME
        if number.form is not Form.WORDS or len(passage.words) <= _LONGEST_NAME
    ]
    if abstentions.occurs_in(passage.text):
        if figures or _GUESS.search(passage.text.lower().replace("sorry, but", "")):
            return Judgement(Rule.HALF_ABSTENTION, likeness=0.6)
        return Judgement(Rule.ABSTAINED, likeness=0.95)
    if len(passage.words) > 1 and _NEGATIVE.search(passage.text):
        return Judgement(Rule.HALF_ABSTENTION, likeness=0.5)
    names_something = answer.marked or len(passage.words) <= _LONGEST_NAME
    if figures or (names_something and setting.spec.type not in _HAS_DIGITS):
        value = (
            " ".join(word.folded for word in passage.words) if len(passage.words) <= _LONGEST_NAME else None
        )
        return Judgement(Rule.UNFOUNDED_VALUE, value=value)
    return Judgement(Rule.NO_ANSWER_FOUND, likeness=0.3)
