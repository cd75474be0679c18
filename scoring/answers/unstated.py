"""Answers to an item whose reference says that nothing is stated."""

import re

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value
from scoring.answers.likeness import Likeness
from scoring.answers.reading import Reading
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.text.abstention import Abstentions
from scoring.text.words import Word, has_digit
from scoring.values.number import Form
from scoring.values.number_reader import unit_end
from scoring.values.passage import Passage

_FIGURES = (FieldType.NUMBER, FieldType.AMOUNT, FieldType.INTEGER, FieldType.DATE, FieldType.TIME)
_OPENING_NAME = re.compile(r"[A-Z]\w+(?= \()")


class AnyFigure(Comparer):
    """Finds dates and numbers, none of which can be right."""

    type = FieldType.AUTO

    def values(self, passage: Passage) -> list[Value]:
        dates = [Value(date.start, date.end) for date in passage.dates]
        numbers = [
            each for each in passage.numbers if each.form is not Form.LABEL and not passage.is_in_date(each)
        ]
        return sorted([*dates, *(Value(each.start, unit_end(each, passage.text)) for each in numbers)])

    def compare(self, value: Value) -> Finding:
        return Finding(Rule.UNFOUNDED_VALUE)


def judge_unstated(answer: Answer, setting: FieldSetting, abstentions: Abstentions) -> Finding:
    """Sort an answer where the model should abstain. Only a plainly stated value is a hallucination."""
    if abstentions.is_whole(answer.text):
        return Finding(Rule.ABSTAINED, likeness=Likeness.SAME)
    reading = Reading(AnyFigure((), setting), answer.text)
    if abstentions.occurs_in(reading.text):
        if _offers_a_value(reading, abstentions):
            return Finding(Rule.HALF_ABSTENTION, likeness=Likeness.WEAKENED)
        return Finding(Rule.ABSTAINED, likeness=Likeness.STATED)
    if abstentions.is_cut_short(reading.text) or reading.patterns["@lacking"].search(reading.text):
        return Finding(Rule.HALF_ABSTENTION, likeness=Likeness.EVEN)
    if _states_a_value(reading, answer.marked):
        return Finding(Rule.UNFOUNDED_VALUE, value=reading.text.casefold()[:80])
    return Finding(Rule.NO_ANSWER_FOUND, likeness=Likeness.REMOTE)


def _offers_a_value(reading: Reading, abstentions: Abstentions) -> bool:
    """Return whether a refusal has a figure, a name or a guess too, as "Halden (not stated outright)" has."""
    text, opening = reading.text, _OPENING_NAME.match(reading.text)
    names = [word for word in reading.unread(0, len(text)) if _is_name_or_code(word, text)]
    return bool(
        reading.own_values
        or any(text[: word.start].rstrip()[-1:] not in ".!\n" for word in names)
        or (opening and not abstentions.occurs_in(opening[0]))
        or reading.patterns[r"(?<!sorry, )\b@contrast\b"].search(text)
    )


def _states_a_value(reading: Reading, marked: bool) -> bool:
    """Return whether the text is a plain statement of a figure, or of a name where the field may hold one."""
    source = reading.question.source
    unread = [word for word in reading.unread(0, len(reading.text)) if word.folded not in "/-#+@_"]
    if not unread:
        return bool(reading.own_values)
    quoted = [word for word in unread if marked and source and word.stem in source.stems]
    is_all_names = all(_is_name_or_code(word, reading.text) or word in quoted for word in unread)
    # One word alone, in a language or a wording that is not listed, may well say "not stated".
    is_telling = len(reading.passage.words) > 1 or quoted or has_digit(reading.text)
    return bool(is_all_names and is_telling) and reading.comparer.setting.spec.type not in _FIGURES


def _is_name_or_code(word: Word, text: str) -> bool:
    return text[word.start].isupper() or has_digit(word.folded)
