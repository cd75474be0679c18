"""Which of the numbers in an answer is the answer. The key's value plays no part in the choice."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from scoring.answers.compare.compounds import is_restated, joined, without_restatements
from scoring.answers.compare.question import Question
from scoring.outcome import Span
from scoring.values.number import BOUNDED, ONE, Form, Number
from scoring.values.number_reader import unit_end
from scoring.values.passage import Passage
from scoring.values.units import same_label

_LIST_MARKER = re.compile(r"(?m)^[ \t]{0,8}(?:Step )?(\d\d?)[.):] +(?=\S)")
_RESULT = r"[=≈] ?(?:@about |~)?\Z"
_ASIDE = r" ?\(|[,.;:]? ?\b@explaining\b|\.?\s*\n|\. (?-i:[A-Z])|。|[, ]+@negation| [—-] [a-z]|, ?[^\W\d]{2}"
_REOPENS = r"\b(?:@alternative|@contrast|@reopening)\b|\n[-* ]*\d[\d.,]*\s*(?:\n|\Z)"
_TIMES = r"\b@frequency\b[^.]{0,30}\d{4}"
_DESCRIBES = re.compile(r"-[A-Za-z]")
_GLOSS = r"\s*@gloss"
_WORKED_OUT = r"[=≈]|\b@working\b"
_GOES_ON = r",? ?(?:-|@alternative|@range_words|plus|minus|times|,) ?\W?\d"
_REVISES = r"\b@revising"
_OR = r",? @alternative (?:@hedge )?"
_MOST_ALTERNATIVES = 10
_ECHO = 0.4
"""The share of the question's words that makes a sentence a direct answer to it."""


def candidates(passage: Passage, key: Number, question: Question, is_part: bool = False) -> list[Number]:
    """The numbers that could be the answer. Labels, years and the like count only for want of others.

    A part of a reply cannot tell that there are no others, so there they never count.
    """
    text, speech = passage.text, passage.speech
    numbers = [number for number in joined(passage) if not _is_pronoun(passage, number)]
    if not is_year(key) and speech[_TIMES].search(text):
        numbers = [number for number in numbers if not is_year(number)]
    if len(numbers) < 2 and not is_part:
        return numbers
    numbers = without_restatements(passage, numbers, key)
    list_markers = {marker.start(1) for marker in _LIST_MARKER.finditer(text)}
    wants_year = is_year(key)
    filters: list[Callable[[Number], bool]] = [
        lambda number: number.form is not Form.LABEL and number.start not in list_markers,
        lambda number: not speech["[ -]@precision"].match(text, number.end),
        lambda number: text[max(0, number.start - 1)] + text[number.end : number.end + 1] != "[]",
        lambda number: is_year(number) if wants_year else not passage.is_in_date(number),
        lambda number: number.form is not Form.ORDINAL or key.form is Form.ORDINAL,
        lambda number: not is_year(number) or number.value not in question.values,
        lambda number: not _is_pointer(passage, number, question),
        lambda number: wants_year or not is_year(number) or not _tells_when(passage, number),
        lambda number: not (is_year(number) and number.unit == "s"),
        lambda number: not _DESCRIBES.match(text, number.end) or _is_same_kind(number, key),
    ]
    for keep in filters:
        numbers = [number for number in numbers if keep(number)] or ([] if is_part else numbers)
    return numbers


def _is_pronoun(passage: Passage, number: Number) -> bool:
    """ "A hard one", "one of the pages"."""
    text, speech, start = passage.text, passage.speech, number.start
    return text[start : number.end].lower() == "one" and bool(
        speech[r" @pronoun_after\b"].match(text, number.end)
        or (speech[r"\b@pronoun_before \Z"].search(text, max(0, start - 20), start) and not number.unit)
    )


def _tells_when(passage: Passage, number: Number) -> bool:
    before = passage.speech[r"\b@time_preposition \Z"]
    return bool(before.search(passage.text, max(0, number.start - 8), number.start))


def _is_pointer(passage: Passage, number: Number, question: Question) -> bool:
    """ "Page 15", unless the question asks which page."""
    pointer = passage.speech[r"\b(@pointer) \Z"].search(passage.text, max(0, number.start - 12), number.start)
    return pointer is not None and (
        pointer[1].lower() not in question.passage.stems or number.value in question.values
    )


def is_incidental(passage: Passage, number: Number, question: Question) -> bool:
    """Whether the number names a place in a document or a day, and so is no quantity."""
    if number.form is Form.LABEL or _is_pointer(passage, number, question):
        return True
    return number.value <= 31 and passage.is_in_date(number)


def is_year(number: Number) -> bool:
    plain = number.form is Form.DIGITS and number.end - number.start == 4 and number.step == ONE
    return plain and 1000 <= number.value <= 2100


def concluded(passage: Passage, numbers: Sequence[Number], key: Number, question: Question) -> Number | None:
    """The number that a reply commits to in its last sentence with any, given that working came before."""
    last = numbers[-1]
    sentence = passage.sentence_at(last.start)
    inside = [number for number in numbers if number.start >= sentence.start]
    concludes = _concludes(passage, last)
    if concludes and len(inside) == 1:
        return last
    stated = None
    if "=" not in passage.text[slice(*sentence)] and question.echo(passage.words_in(sentence)) >= _ECHO:
        stated = _stated_in(passage, sentence, numbers, key, question)
    stated = stated or _last_result(passage, numbers, question)
    return stated or (_singled_out(passage, inside, key, question) if concludes else None)


def settled_on(
    passage: Passage, numbers: Sequence[Number], key: Number, question: Question, marked: bool
) -> Number | None:
    """The one number that the answer commits to, if it does."""
    if only := _only(numbers):
        return only
    text, first, last = passage.text, numbers[0], numbers[-1]
    if marked and first.start <= 1:
        end = unit_end(first, text)
        if passage.speech[_ASIDE].match(text, end) and not passage.speech[_REOPENS].search(text, end):
            return first
    if not marked and (stated := _stated_directly(passage, numbers, key, question)):
        return stated
    if gloss := _last_gloss(passage, numbers):
        numbers = [number for number in numbers if number.start < gloss]
        last = numbers[-1]
    if result := _last_result(passage, numbers, question):
        return result
    start = passage.sentence_at(last.start).start
    if start > first.start and not marked:
        if not _concludes(passage, last):
            return None
        numbers = [number for number in numbers if number.start >= start]
    return _singled_out(passage, numbers, key, question)


def _concludes(passage: Passage, number: Number) -> bool:
    """Whether the number follows a word such as "therefore", or is all that is left of the text."""
    rest = passage.text[passage.sentence_at(number.start).start :].strip(" \n.")
    before, _ = passage.around(number.start, number.end)
    return rest == passage.text[number.start : number.end] or bool(
        passage.speech[r"\b@concluding\b"].search(before)
    )


def _last_result(passage: Passage, numbers: Sequence[Number], question: Question) -> Number | None:
    """What the last sum comes to, where only the question's own numbers follow it in that sentence."""
    sentence = passage.sentence_at(numbers[-1].start)
    for number in reversed(numbers):
        if number.start < sentence.start:
            break
        before, after = passage.around(number.start, number.end)
        if passage.speech[_RESULT].search(before):
            if is_restated(passage, number):
                after = after.replace("or ", "", 1)
            return (
                None
                if passage.speech[_REOPENS].search(after)
                or passage.speech[r"\b@alternative\b"].search(before)
                else number
            )
        if number.value not in question.values:
            break
    return None


def _last_gloss(passage: Passage, numbers: Sequence[Number]) -> int | None:
    """Where a closing sentence such as "This means that…" starts, if numbers come before it."""
    start = passage.sentence_at(numbers[-1].start).start
    is_gloss = start > numbers[0].start and passage.speech[_GLOSS].match(passage.text, start)
    return start if is_gloss and not passage.speech[_WORKED_OUT].search(passage.text, start) else None


def _stated_directly(
    passage: Passage, numbers: Sequence[Number], key: Number, question: Question
) -> Number | None:
    """The number of the first or last sentence with any, where that one answers in the question's words."""
    first, last = (passage.sentence_at(number.start) for number in (numbers[0], numbers[-1]))
    if first == last or not question.text or "=" in passage.text[last.start : last.end]:
        return None
    first_echo, last_echo = (question.echo(passage.words_in(sentence)) for sentence in (first, last))
    worked_out = passage.speech[_WORKED_OUT].search(passage.text, first.start)
    if worked_out and last_echo >= _ECHO:
        sentence = last
    elif not worked_out and first_echo >= _ECHO and first_echo > last_echo:
        if passage.speech[_REVISES].search(passage.text, first.start) or has_rival(numbers[0], numbers):
            return None
        sentence = first
    else:
        return None
    return _stated_in(passage, sentence, numbers, key, question)


def _stated_in(
    passage: Passage, sentence: Span, numbers: Sequence[Number], key: Number, question: Question
) -> Number | None:
    inside = [number for number in numbers if sentence.start <= number.start < sentence.end]
    stated = _singled_out(passage, inside, key, question)
    return stated if stated and stated.value not in question.values else None


def opens_with(passage: Passage, first: Span, last_start: int, question: Question) -> bool:
    """Whether the value at `first` answers a question of fact, and the others only add to it."""
    if question.source or len([value for value in question.values if value < 1000]) > 1:
        return False
    opening, closing = passage.sentence_at(first.start), passage.sentence_at(last_start)
    echo = question.echo(passage.words_in(opening))
    if echo < _ECHO or (opening != closing and question.echo(passage.words_in(closing)) >= echo):
        return False
    text = passage.text
    goes_on = passage.speech[_GOES_ON].match(text, first.end) or passage.speech[_WORKED_OUT].search(
        text, first.end, closing.end
    )
    return not (goes_on or passage.speech[_REVISES].search(text, opening.start, closing.end))


def has_rival(number: Number, numbers: Sequence[Number]) -> bool:
    """Whether another of the numbers is of the same size and kind, so that it could be a second try."""
    size = number.value.copy_abs()
    return not is_year(number) and any(
        other.value != number.value
        and other.percent == number.percent
        and (not other.unit or same_label(other.unit, number.unit))
        and BOUNDED.divide(size, 2) < other.value.copy_abs() < BOUNDED.multiply(size, 2)
        for other in numbers
    )


def _only(numbers: Sequence[Number]) -> Number | None:
    same = len({(number.value, number.percent) for number in numbers}) == 1
    return numbers[-1] if same else None


def _singled_out(
    passage: Passage, numbers: Sequence[Number], key: Number, question: Question
) -> Number | None:
    """The number left when those that repeat the question, or are of another kind, are set aside."""
    spread = passage.speech[r"\b(?:@alternative|@range_words|between)\s[$€£]?\d|\d ?- ?[$€£]?\d"]
    if spread.search(passage.text, numbers[0].start, numbers[-1].end) and not any(
        number.value in question.values for number in numbers
    ):
        return None
    fresh = [number for number in numbers if number.value not in question.values] or numbers
    # In "1 or 4" the 1 is an alternative, even where the question has it too.
    if any(
        (one in fresh) != (other in fresh)
        and passage.speech[_OR].fullmatch(passage.text, one.end, other.start)
        for one, other in pairwise(numbers[-_MOST_ALTERNATIVES:])
    ):
        return None
    if only := _only(fresh):
        last = numbers[-1]
        return (
            only
            if only is last or not passage.speech[_RESULT].search(passage.around(last.start, last.end)[0])
            else None
        )
    same_kind = [number for number in fresh if _is_same_kind(number, key)]
    return _only(same_kind)


def _is_same_kind(number: Number, key: Number) -> bool:
    if key.currency or key.percent:
        return bool(number.currency) == bool(key.currency) and number.percent == key.percent
    return bool(key.unit) and same_label(number.unit, key.unit)


def is_repeated(passage: Passage, number: Number, question: Question) -> bool:
    """Whether the number is the question's own, and nothing says that it is also the result."""
    if number.value not in question.values:
        return False
    before, after = passage.around(number.start, unit_end(number, passage.text))
    beside = " ".join([*before.split()[-1:], passage.text[number.start : unit_end(number, passage.text)]])
    if before.strip() and " ".join([beside, *after.split()[:1]]).lower() in question.passage.text.lower():
        return True
    speech = passage.speech
    is_result = speech[r"(?:[=≈:]|\b@stating) ?(?:@about )?\W?\Z|\b@concluding\b"].search(before)
    is_all = passage.sentence_at(number.start) == (0, len(passage.text)) and "," not in before + after
    return not (is_result or (is_all and not speech[r"\b@mentioning"].search(before)))
