"""Deciding on a value that stands among other words. This is the same for every type of field.

A value decides the outcome only in a plain statement: every word there is the value, comes from the question,
or is a linking word. The rest of the reply must offer no rival. Anything else goes to review.
"""

import re
from itertools import pairwise

from scoring.answers.comparer import Answer, Comparer, Finding, Value, best
from scoring.answers.likeness import Likeness
from scoring.answers.reading import Reading
from scoring.answers.rivals import doubt_after, has_other_name
from scoring.answers.rules import Rule
from scoring.outcome import Outcome, Span
from scoring.text.words import FUNCTION_WORDS, Word

_COMMA = re.compile(r"[,;](?!\d)|、")
_LONG, _END = 1500, 600
"""Reading every figure of a longer text is slow, so this many characters at each end are tried first."""
_MOST_VALUES = 10
_ECHO = 0.5
"""The share of the question's words that shows a sentence to be about the question."""


def judge_statement(comparer: Comparer, answer: Answer) -> Finding:
    """Sort an answer by its first or its last sentence with a value, if that is a plain statement."""
    if len(answer.text) > _LONG and comparer.finds_every_value and (at_ends := _judge_ends(comparer, answer)):
        return at_ends
    reading = Reading(comparer, answer.text)
    if not reading.values:
        return comparer.without_value(reading.passage, answer)
    if not reading.own_values:
        return Finding(
            Rule.KEY_IN_PASSING, likeness=Likeness.EVEN * comparer.compare(reading.values[0]).likeness
        )
    ends = dict.fromkeys(reading.passage.sentence_at(reading.own_values[at].start) for at in (-1, 0))
    findings = [_Statement(reading, sentence, answer.marked).judge() for sentence in ends]
    return next((each for each in findings if each.rule.outcome is not Outcome.NEEDS_REVIEW), best(findings))


def _judge_ends(comparer: Comparer, answer: Answer) -> Finding | None:
    """Sort long working by its conclusion. Return None if it opens with a statement, so that all is read."""
    ending, offset = Reading(comparer, answer.text[-_END:]), len(answer.text) - _END
    likeness = 0.0
    if ending.own_values:
        last = _Statement(ending, ending.passage.sentence_at(ending.own_values[-1].start), answer.marked)
        finding = last.judge()
        if finding.span and finding.span.start and last.concludes():
            rule = Rule.CONCLUDED if finding.rule.outcome is Outcome.CORRECT else finding.rule
            return finding._replace(rule=rule, span=Span(*(offset + at for at in finding.span)))
        likeness = Likeness.IF_RIVALLED * finding.likeness
    opening = judge_statement(comparer, answer._replace(text=answer.text[:_END].partition("\n")[0]))
    if opening.rule.outcome is Outcome.NEEDS_REVIEW:
        return Finding(Rule.UNSETTLED, likeness=max(likeness, Likeness.IF_RIVALLED * opening.likeness))
    return None


class _Statement:
    """A sentence with a value, less any closing clause such as "because it is the largest"."""

    def __init__(self, reading: Reading, sentence: Span, marked: bool) -> None:
        self._reading, self._words_in = reading, reading.passage.words_in
        start, end = sentence
        inside = [value for value in reading.own_values if start <= value.start < end]
        is_complete = marked or reading.patterns[r"(?:\b@stating\b|=)[^,]*\Z"].search(
            reading.text, start, inside[0].start
        )
        aside = reading.patterns[r"\b@aside\b"].search(reading.text, inside[0].end, end)
        self._span = Span(start, aside.start() if aside and is_complete else max(end, inside[0].end))
        self._values: list[Value] = [value for value in inside if value.start < self._span.end]

    def judge(self) -> Finding:
        """Return the finding of the statement's value, or else the reason why it goes to review."""
        reading, (start, end) = self._reading, self._span
        finding = best([reading.comparer.compare(value) for value in self._values[:_MOST_VALUES]])
        finding, outcome = finding._replace(span=reading.passage.original(start, end)), finding.rule.outcome
        if unread := self._unread(outcome):
            # A reference in the opening sentence is more often the answer than one further down.
            rule = Rule.KEY_IN_PASSING if start and outcome is Outcome.CORRECT else Rule.UNREAD
            shown = " ".join(reading.text[word.start : word.end] for word in unread[:5])
            detail = f"{rule.meaning} Not read: «{shown[:80]}»."
            return finding._replace(rule=rule, detail=detail, likeness=finding.likeness * Likeness.IF_UNREAD)
        if outcome is Outcome.NEEDS_REVIEW:
            return finding
        if doubt := self._doubt_up_to_here(finding) or doubt_after(reading, end, finding):
            return finding._replace(rule=doubt, detail="", likeness=finding.likeness * Likeness.IF_RIVALLED)
        rule = self._rule_by_place(finding.rule)
        return finding if rule is finding.rule else finding._replace(rule=rule, detail="")

    def _unread(self, outcome: Outcome) -> list[Word]:
        """Return the words that keep this from being a plain statement of its values."""
        reading, values, (start, end) = self._reading, self._values, self._span
        # Two right values may stand side by side. Two wrong ones may be parts of one, unless "or" parts them.
        joint = reading.patterns["@alternative" if outcome is Outcome.WRONG else "@alternative|@conjunction"]
        gaps = [self._words_in(one.end, other.start) for one, other in pairwise(values)]
        joints = {gap[0] for gap in gaps if len(gap) == 1 and joint.fullmatch(gap[0].folded)}
        if outcome is Outcome.WRONG and len(joints) < len(gaps):
            return self._words_in(start, end)
        if unread := [word for word in reading.unread(start, end) if word not in joints]:
            return unread
        own_words = reading.comparer.own_words
        before, after = (
            [
                word
                for word in self._words_in(*side)
                if word.start not in reading.working and word.folded not in own_words
            ]
            for side in ((start, values[0].start), (values[-1].end, end))
        )
        is_name = not reading.comparer.finds_every_value
        return self._other_entries(before, after, is_name) or list(
            reading.question.words.misplaced(before, after, is_name)
        )

    def _other_entries(self, before: list[Word], after: list[Word], is_name: bool) -> list[Word]:
        """Return the words beside the value that make a list with it, and no sentence: "oak, moss"."""
        text, start, end = self._reading.text, self._values[0].start, self._values[-1].end
        if before and _COMMA.search(text, before[-1].end, start):
            is_conclusion = self._reading.patterns[r"\b@concluding\W*\Z"].search(text, 0, start)
            return [] if is_conclusion else before[-1:]
        is_pair = is_name and len(before + after) == 1 and ":" not in text[self._span.start : start]
        others = (
            before + after if is_pair else after if after and _COMMA.search(text, end, after[0].start) else []
        )
        return [] if any(word.folded in FUNCTION_WORDS for word in others) else others

    def _doubt_up_to_here(self, finding: Finding) -> Rule | None:
        """Return why the statement, or the text before it, leaves open what the answer is."""
        reading, (start, end) = self._reading, self._span
        others = [
            value for value in reading.own_values if value.start < end and not reading.agrees(value, finding)
        ]
        if others:
            return None if others[-1].start < start and self.concludes() else Rule.COMPETING_VALUES
        if self.concludes() or not any(word.folded.isalnum() for word in reading.unread(0, start)):
            return None
        is_about_question = reading.question.words.echo(self._words_in(start, end)) >= _ECHO
        return None if is_about_question and not has_other_name(reading, 0, start) else Rule.KEY_IN_PASSING

    def concludes(self) -> bool:
        """Return whether working ends here: with "therefore", a last sum, or a paragraph of its own."""
        text, (start, end) = self._reading.text, self._span
        is_last = not self._words_in(end, len(text))
        if self._reading.patterns[r"\b@concluding\b"].search(text, start, end):
            return is_last or text.rstrip("\"')* \n")[-1] in ".!。"
        return is_last and (text.endswith(".\n\n", 0, start) or not {*"=≈"}.isdisjoint(text[start:end]))

    def _rule_by_place(self, rule: Rule) -> Rule:
        """People bear out a bare value more often than a conclusion, so each has a rule of its own."""
        words, value = self._reading.passage.words, self._values[0]
        if rule.outcome is Outcome.CORRECT and value != self._reading.own_values[0]:
            return Rule.CONCLUDED
        if rule is not Rule.SAME_WORDS or words == self._words_in(value.start, value.end):
            return rule
        return Rule.KEY_IN_LONG_REPLY if words[-1].start >= self._span.end else Rule.KEY_IN_SHORT_REPLY
