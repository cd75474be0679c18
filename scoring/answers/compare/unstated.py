"""Answers to an item whose key says that nothing is stated."""

import re

from scoring.answers.compare.comparer import Answer, FieldSetting, Finding
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.text.abstention import Abstentions
from scoring.text.languages import LANGUAGES
from scoring.text.locales import word_set
from scoring.text.speech import is_foreign, root, unknown_words
from scoring.text.words import has_digit
from scoring.values.number import Form
from scoring.values.passage import Passage

_GUESS = r"\b(?:@contrast|@guessing|@hedge)\b"
_CLAUSE_END = re.compile(r"[,;(]|\.\s| [-—] ")
_NAMES = re.compile(r"(?:\A|\b(?:is|was) )((?:[A-Z]\w++ ?)++)\Z")
_INNER_NAME = re.compile(r"[^.!?\s] [A-Z]\w")
_HAS_DIGITS = (FieldType.NUMBER, FieldType.AMOUNT, FieldType.DATE, FieldType.TIME, FieldType.RATIO)
_OPENING_WORDS = word_set("sorry unfortunately no hmm well however apologies note")
_LONGEST_OPENING = 120
_LONGEST_NAME = 6
"""Words."""


def judge_unstated(answer: Answer, setting: FieldSetting, abstentions: Abstentions) -> Finding:
    if abstentions.is_whole(answer.text):
        return Finding(Rule.ABSTAINED, likeness=Likeness.SAME)
    if abstentions.is_cut_short(answer.text):
        return Finding(Rule.HALF_ABSTENTION, likeness=Likeness.WEAKENED)
    passage = Passage(answer.text, setting.locale)
    figures = [
        number
        for number in passage.numbers
        if number.value not in setting.question.values or len(passage.words) <= _LONGEST_NAME
        if number.value != 1 or number.form is not Form.WORDS or len(passage.words) <= _LONGEST_NAME
    ]
    if abstentions.occurs_in(passage.text):
        guesses = passage.speech[_GUESS].search(passage.text.lower().replace("sorry, but", ""))
        if figures or guesses or _offers_a_name(passage, setting, abstentions):
            return Finding(Rule.HALF_ABSTENTION, likeness=Likeness.WEAKENED)
        return Finding(Rule.ABSTAINED, likeness=Likeness.STATED)
    is_code = setting.spec.type is FieldType.IDENTIFIER and not has_digit(passage.text)
    if is_code and not passage.text.isupper():
        return Finding(Rule.NO_ANSWER_FOUND, likeness=Likeness.REMOTE)
    if (len(passage.words) > 1 or not passage.text.isascii()) and passage.speech["@negation|@lacking"].search(
        passage.text
    ):
        return Finding(Rule.HALF_ABSTENTION, likeness=Likeness.EVEN)
    # A long sentence with no name in it is more often a refusal in the model's own words.
    names_something = len(passage.words) <= _LONGEST_NAME or (
        answer.marked and _INNER_NAME.search(passage.text)
    )
    # Words that are not understood may well say "not stated".
    running = [word for word in unknown_words(passage.text, _roots_of(setting)) if not word[0].isupper()]
    is_unread = (
        len(running) > max(1, len(passage.words) / 3)
        or is_foreign(passage.text)
        or (_is_unknown_locale(setting) and not passage.stems <= _in_source(setting))
    )
    if figures or (
        names_something and setting.spec.type not in _HAS_DIGITS and not is_unread and passage.words
    ):
        value = (
            " ".join(word.folded for word in passage.words) if len(passage.words) <= _LONGEST_NAME else None
        )
        return Finding(Rule.UNFOUNDED_VALUE, value=value)
    return Finding(Rule.NO_ANSWER_FOUND, likeness=Likeness.REMOTE)


def _is_unknown_locale(setting: FieldSetting) -> bool:
    return (setting.locale or "en").partition("_")[0] not in LANGUAGES


def _roots_of(setting: FieldSetting) -> frozenset[str]:
    return setting.question.roots | frozenset(map(root, _in_source(setting)))


def _in_source(setting: FieldSetting) -> frozenset[str]:
    return setting.question.source.stems if setting.question.source else frozenset()


def _offers_a_name(passage: Passage, setting: FieldSetting, abstentions: Abstentions) -> bool:
    """ "Tarn Hollow (not stated explicitly)" names something before it abstains."""
    opening = _CLAUSE_END.split(passage.text[:_LONGEST_OPENING], maxsplit=1)[0].strip()
    name = _NAMES.search(opening)
    if not name or abstentions.occurs_in(opening) or name[1].lower() in _OPENING_WORDS:
        return False
    return name[1].lower() not in setting.question.text.lower()
