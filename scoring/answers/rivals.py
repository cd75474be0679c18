"""Whether the rest of a reply takes its answer back, or offers another."""

from scoring.answers.comparer import Finding
from scoring.answers.reading import Reading
from scoring.answers.rules import Rule
from scoring.outcome import Outcome
from scoring.text.language_patterns import languages_of

_SAMPLE = 600
_SHORT_SENTENCE = 2
"""With no more unread words than this beside a name, a sentence may be offering that name."""


def doubt_after(reading: Reading, start: int, finding: Finding) -> Rule | None:
    """Return why the text from `start` on may change the `finding`, or None if it cannot."""
    if doubt := retraction_after(reading, start):
        return doubt
    has_rival = _has_other_value(reading, start, finding) or has_other_name(reading, start, len(reading.text))
    return Rule.COMPETING_VALUES if has_rival else None


def retraction_after(reading: Reading, start: int) -> Rule | None:
    """Return a rule if the text from `start` on may take back what came before."""
    rest = reading.patterns["@harmless"].sub("", reading.text[start:])
    if reading.patterns["@retraction"].search(rest):
        return Rule.RETRACTED
    return Rule.UNREAD if _is_foreign(reading, start) else None


def has_other_name(reading: Reading, start: int, end: int) -> bool:
    """Return whether a short sentence in this stretch may give another name, as "It is now Orsk" does."""
    wants_name = not all(map(str.islower, reading.comparer.references))
    while start < end and not reading.comparer.finds_every_value:
        stop = min(end, reading.passage.sentence_at(start).end)
        unread = reading.unread(start, stop)
        names = sum(map(reading.is_name, unread))
        is_short = (names if wants_name else unread) and len(unread) - names <= _SHORT_SENTENCE
        if is_short and not any(start <= value.start < stop for value in reading.values):
            return True
        start = stop
    return False


def _has_other_value(reading: Reading, start: int, finding: Finding) -> bool:
    if not (later := [value for value in reading.own_values if value.start >= start]):
        return False
    # "Not 42" and "42 +" do not repeat the answer 42.
    before, after = reading.neighbours(later[-1])
    if any(word.folded in reading.patterns.relations for word in before) or any(
        word.folded in "+-*×/" for word in after
    ):
        return True
    # An explanation of a right answer may pass through other values, provided that it ends on that one.
    decisive = later[-1:] if finding.rule.outcome is Outcome.CORRECT else later
    return not all(reading.agrees(value, finding) for value in decisive)


def _is_foreign(reading: Reading, start: int) -> bool:
    """Return whether the text goes on in a language in which a retraction would not be noticed."""
    if languages_of(reading.text[start : start + _SAMPLE]):
        return False
    # The end of a sentence is too short to show its language, and is taken to be in the question's.
    if languages_of(reading.question.text):
        start = reading.passage.sentence_at(start).end
    unread = [word for word in reading.unread(start, len(reading.text)) if word.folded.isalpha()]
    return len(unread) > 1 and not all(map(reading.is_name, unread))
