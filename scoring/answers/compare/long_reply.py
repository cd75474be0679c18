"""A long reply with no marker is read at its two ends only, where a reply says what it has found."""

import re
from collections.abc import Callable

from scoring.answers.compare.comparer import Answer, Finding, Sort
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.outcome import Outcome, Span
from scoring.text.sentences import sentence_start
from scoring.text.speech import ENGLISH_SPEECH

LONG_REPLY = 1500
"""Characters."""
_OPENING = 150
_ENDING = 400
_UP_TO_LAST_DIGIT = re.compile(r"(?s:.*)\d")
_FIRST_SENTENCE = re.compile(r"[^\n]{1,300}?(?:[.!。](?=\s)|\n)")


def judge_by_ends(answer: Answer, compare: Callable[[Answer], Finding]) -> Finding:
    text = answer.text
    start = _ending_start(text)
    finding = compare(answer._replace(text=text[start:], is_ending=True))
    if _says_nothing(finding):
        if opening := _opening_answer(answer, compare, start):
            return opening
        return Finding(Rule.UNSETTLED, likeness=finding.likeness)
    first, last = finding.span or (0, len(text) - start)
    return finding._replace(span=Span(start + first, start + last))


def _says_nothing(finding: Finding) -> bool:
    """Another name or date in the last sentence may only be a remark. A conclusion or a choice is not."""
    if finding.rule.outcome is Outcome.WRONG:
        return not (finding.span or any(each.sort in (Sort.QUANTITY, Sort.LABEL) for each in finding.claims))
    return (
        finding.rule.outcome is Outcome.NEEDS_REVIEW and not finding.span and finding.likeness < Likeness.EVEN
    )


def _ending_start(text: str) -> int:
    """The last sentence, or the last with a figure if one is near. A comment on the result is passed over."""
    near = len(text) - _ENDING
    figure = _UP_TO_LAST_DIGIT.match(text, near)
    start = sentence_start(text, (figure.end() if figure else len(text)) - 1)
    if start and ENGLISH_SPEECH[r"\s*@gloss"].match(text, start):
        figure = _UP_TO_LAST_DIGIT.match(text, max(0, start - _ENDING), start)
        start = sentence_start(text, figure.end() - 1) if figure else start
    return max(start, near - _ENDING)


def _opening_answer(answer: Answer, compare: Callable[[Answer], Finding], ending: int) -> Finding | None:
    """An essay may open with its answer. Working does not, nor a reply that ends by taking something back."""
    text = answer.text
    first = _FIRST_SENTENCE.match(text)
    if not first or "=" in text or ENGLISH_SPEECH["@overruling|@taking_back"].search(text, ending):
        return None
    finding = compare(answer._replace(text=first[0].strip()))
    return finding._replace(span=Span(0, first.end())) if finding.rule.outcome is Outcome.CORRECT else None


def ends_of(text: str, finding: Finding) -> str:
    """Where a long reply could decline to answer."""
    return text[:_OPENING] + "\n" + text[finding.span.start if finding.span else -_ENDING :]
