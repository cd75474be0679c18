"""Sorting what was found for one field against that field's references."""

import re
from functools import cached_property

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, best
from scoring.answers.date_serials import serial_doubt
from scoring.answers.finding import Found, Place, Reply
from scoring.answers.finding.loose_json import NUMBER, unquoted
from scoring.answers.finding.structure import with_unit
from scoring.answers.likeness import Likeness
from scoring.answers.question import question_of
from scoring.answers.reading import LONGEST_TEXT, Reading
from scoring.answers.rivals import doubt_after, retraction_after
from scoring.answers.rules import Rule
from scoring.answers.statement import judge_statement
from scoring.answers.types import comparers_for
from scoring.answers.types.choice import ChoiceComparer
from scoring.answers.unstated import AnyFigure, judge_unstated
from scoring.grid import FieldType, Grid
from scoring.identity import loose_key
from scoring.item import NO_REFERENCE, NOT_STATED, PLAIN_FIELD, Item, ParsedReference
from scoring.outcome import Outcome
from scoring.text.abstention import STANDARD_PHRASE, abstentions
from scoring.text.words import has_digit
from scoring.values.passage import Passage

_EXACT = Finding(Rule.EXACT, likeness=Likeness.SAME)
_ABSTAINING = (Rule.REFUSAL, Rule.FALSE_ABSTENTION, Rule.ABSTAINED)
_IN_JSON = (Place.JSON_TEXT, Place.JSON_NUMBER, Place.JSON_NULL)
_CODE_AND_LATEX = re.compile(r"```(?s:.*)|\[asy\](?s:.*)|\\(?:begin|end)\{[a-z*]+\}")
_END = 600
"""A reply that declines to answer says so within this many characters of its start or its end."""
_MARKS = ' *_`$.,;"})'
_OBJECT = re.compile(r"""\{\s*["'][^"']{1,80}["']\s*:""")


class FieldScorer:
    """Sorts the answers for one field of one item.

    Args:
        grid: The benchmark's settings.
        item: The item, for its question, source and locale.
        name: The field's name.
        reference: The accepted answers, or None where the model should abstain.
    """

    def __init__(self, grid: Grid, item: Item, name: str, reference: ParsedReference) -> None:
        spec = grid.spec_of(name)
        locale = spec.locale or item.locale or grid.locale
        accepted = reference if isinstance(reference, tuple) else ()
        self.name = name
        self.names = (name, *spec.aliases)
        self.has_reference = reference is not NO_REFERENCE
        self.may_abstain = reference is None or NOT_STATED in accepted
        self._is_literal = spec.type is FieldType.LITERAL
        stated = (each for each in accepted if each.strip() not in ("", NOT_STATED))
        self.references = tuple(stated if self._is_literal else map(str.strip, stated))
        self.setting = FieldSetting(name, spec, locale, question_of(item.question, item.context, locale))
        self._abstentions = abstentions(grid.abstentions)

    @cached_property
    def comparers(self) -> list[Comparer]:
        """One comparer for each type among the references."""
        return comparers_for(self.references, self.setting)

    def is_verbatim(self, found: Found) -> bool:
        """Return whether the answer is a reference's very text, but for the brackets around an option."""
        if self.may_abstain and (
            found.place in (Place.JSON_NULL, Place.ABSENT) or found.text == STANDARD_PHRASE
        ):
            return True
        if found.text in self.references:
            return True
        is_option = re.fullmatch(r"\(\w\)|\[\w\]", found.text) and (found.text[1].isalpha() or self._choice)
        return bool(is_option) and found.text[1] in self.references

    def as_written(self, found: Found, reply: Reply) -> Found:
        """Return the answer with what finding it left out, where the reference shows that to matter."""
        text, (start, end) = reply.text, found[1:3]
        if (
            found.place is Place.JSON_NUMBER
            and reply.json
            and not all(map(NUMBER.fullmatch, self.references))
        ):
            return with_unit(found, reply.json.roots[-1].unit)
        if found.place is Place.JSON_TEXT and self._is_literal and text[start - 1] == '"':
            return found._replace(text=unquoted(text[start - 1 : end + 1]))
        # What was taken for markup or a closing stop may belong to the reference, as in `__init__`.
        for reference in self.references if found.text and found.place not in _IN_JSON else ():
            opening, shared, closing = reference.partition(found.text)
            first, marks = start - len(opening), opening + closing
            if shared and marks and not marks.strip(_MARKS) and text.startswith(reference, first):
                return found._replace(start=first, end=first + len(reference), text=reference)
        return found

    def judge(self, found: Found) -> Finding:
        """Sort what was `found` in a reply, in the light of what else the reply says."""
        if not self.has_reference:
            return Finding(Rule.NO_KEY)
        if found.doubt:
            return self._doubted(found, found.doubt)
        if found.place is Place.ABSENT or (found.place is Place.JSON_NULL and not found.rivals):
            return self._judge_absence(found)
        is_marked = found.place is not Place.PROSE
        answer = Answer(found.text, is_marked, found.place is Place.JSON_NUMBER, found.place is Place.BOX)
        finding = self._judge_answer(answer)
        if finding.rule.outcome is not Outcome.NEEDS_REVIEW and (found.rivals or found.rest):
            has_rival = self._has_rival(found, answer, finding)
            if doubt := Rule.COMPETING_VALUES if has_rival else self.doubt_from(found.rest, finding):
                return Finding(
                    doubt, likeness=Likeness.UNSEEN_RIVAL + Likeness.IF_RIVALLED * finding.likeness
                )
        if finding.rule in (Rule.DIFFERENT_VALUE, Rule.UNREAD, Rule.NO_ANSWER_FOUND):
            if doubt_of_reference := serial_doubt(self.references, self.setting, answer.text):
                return Finding(
                    Rule.UNREADABLE_KEY, f"The reference {doubt_of_reference}.", likeness=Likeness.EVEN
                )
            if finding.rule is Rule.DIFFERENT_VALUE and (cause := self._cause_in_source(answer, finding)):
                return finding._replace(rule=cause, detail="")
        return finding

    def _judge_absence(self, found: Found) -> Finding:
        if self.may_abstain:
            return Finding(Rule.ABSTAINED, likeness=Likeness.SAME)
        if found.text in self.references:
            return Finding(Rule.AMBIGUOUS)
        return Finding(Rule.MISSING_FIELD if found.place is Place.ABSENT else Rule.FALSE_ABSTENTION)

    def _doubted(self, found: Found, doubt: Rule) -> Finding:
        if not found.text:
            return Finding(doubt)
        finding = self.judge(found._replace(doubt=None))
        # No ending could put a finished value right, and a refusal needs no field's name.
        if doubt is Rule.CUT_OFF_LATER and found.place in _IN_JSON and finding.rule.outcome is Outcome.WRONG:
            return finding
        if doubt is Rule.NO_ANSWER_FOUND and finding.rule in _ABSTAINING:
            return finding
        return Finding(doubt, likeness=Likeness.IF_UNFINISHED * finding.likeness)

    def _has_rival(self, found: Found, answer: Answer, finding: Finding) -> bool:
        """Return whether the reply points at another answer too, which would be sorted otherwise."""
        rules = {self._judge_answer(answer._replace(text=rival)).rule for rival in found.rivals}
        if found.place not in _IN_JSON:
            rules.discard(Rule.NO_ANSWER_FOUND)
        return any(rule.outcome is not finding.rule.outcome for rule in rules)

    def doubt_from(self, rest: str, finding: Finding | None = None) -> Rule | None:
        """Return why the `rest` of a reply may change a `finding`. Without one, only a retraction counts."""
        if len(rest) > LONGEST_TEXT:
            return Rule.UNSETTLED
        if not (rest := _CODE_AND_LATEX.sub("", rest).rstrip()):
            return None
        readings = [Reading(each, rest) for each in self.comparers or [AnyFigure((), self.setting)]]
        # Of several fields, a value in the rest is a rival only to one that is named there.
        is_named = any(loose_key(name.rpartition(".")[2]) in loose_key(rest) for name in self.names)
        if finding and (is_named or self.name == PLAIN_FIELD):
            return next(filter(None, (doubt_after(each, 0, finding) for each in readings)), None)
        return retraction_after(readings[0], 0)

    def _judge_answer(self, answer: Answer) -> Finding:
        if answer.text in self.references:
            return _EXACT
        if answer.marked and _OBJECT.match(answer.text):
            return Finding(Rule.UNREAD, "No member of this object is known to be the value.")
        if len(answer.text) > LONGEST_TEXT:
            return Finding(Rule.UNSETTLED, likeness=Likeness.OPEN)
        if not self.references:
            return self._judge_unstated(answer) if self.may_abstain else Finding(Rule.UNREADABLE_KEY)
        picked = self._choice and _compare(self._choice, answer)
        if picked and picked.rule.outcome is not Outcome.NEEDS_REVIEW:
            return picked
        finding = best([_compare(comparer, answer) for comparer in self.comparers])
        # A label such as "unknown" is no abstention.
        is_label = finding.rule is Rule.DIFFERENT_TEXT and self.comparers[0].type is FieldType.LABEL
        is_figure = answer.marked and finding.rule is Rule.DIFFERENT_VALUE and has_digit(answer.text)
        if finding.rule.outcome is Outcome.CORRECT or is_label or is_figure:
            return finding
        return self._as_abstention(answer, finding) or finding

    def _judge_unstated(self, answer: Answer) -> Finding:
        return judge_unstated(answer, self.setting, self._abstentions)

    @cached_property
    def _choice(self) -> Comparer | None:
        """Where the reference is the number or text of one of the question's options, a label may pick it."""
        if not self.setting.question.options or self.comparers[0].type is FieldType.CHOICE:
            return None
        choice = ChoiceComparer(self.references, self.setting)
        return choice if choice.read_references() else None

    def _as_abstention(self, answer: Answer, finding: Finding) -> Finding | None:
        """Return the finding for an answer that is not the reference, if it declines to answer."""
        phrases, text = self._abstentions, answer.text
        is_whole = phrases.is_whole(text)
        if not (
            is_whole or phrases.occurs_in(text if len(text) < 2 * _END else f"{text[:_END]}\n{text[-_END:]}")
        ):
            return None
        if self.may_abstain:
            return self._judge_unstated(answer)
        read = [each for comparer in self.comparers for each in comparer.read_references()]
        # "None" and "No returns were reported" may be how the reply says zero, or no.
        says_none = re.match(r"(?i)(?:there \w+ )?(?:none|nil|no)\b(?! information| data)", text)
        may_be_zero = says_none and any(each.split()[0] in ("0", "no") for each in read)
        if may_be_zero or any(map(phrases.occurs_in, self.references)):
            return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
        if is_whole:
            return Finding(Rule.FALSE_ABSTENTION)
        passage = Passage(text, self.setting.locale)
        if self.comparers[0].type is FieldType.BOOLEAN or any(
            each.mentions(passage) for each in self.comparers
        ):
            return None
        # Other words may be the reference in another wording, so there the reply must do nothing but refuse.
        if all(each.finds_every_value for each in self.comparers):
            is_refusal = finding.likeness < Likeness.EVEN
        else:
            is_refusal = finding.likeness < Likeness.REMOTE and phrases.only_refuses(text)
        return Finding(Rule.REFUSAL) if is_refusal else None

    @cached_property
    def _in_source(self) -> list[Comparer]:
        """The comparers whose reference the source states."""
        source = self.setting.question.source
        checking = [each for each in self.comparers if each.checks_source]
        return [
            each
            for each in checking
            if source
            and (
                each.is_in_source(Passage(each.references[0], source.locale), source) or each.mentions(source)
            )
        ]

    def _cause_in_source(self, answer: Answer, finding: Finding) -> Rule | None:
        """Return the rule for a wrong answer where the source has just one of it and the reference."""
        if not (source := self.setting.question.source):
            return None
        stated = Passage(
            answer.text[slice(*finding.span or (None,))], None if answer.machine_form else source.locale
        )
        checking = self._in_source or [each for each in self.comparers if each.checks_source]
        has_answer = any(each.is_in_source(stated, source) for each in checking)
        if self._in_source:
            return None if has_answer else Rule.INVENTED_VALUE
        return Rule.MISLED if has_answer else None


def _compare(comparer: Comparer, answer: Answer) -> Finding:
    """Apply the three tiers: a bare value, a plain statement, and else review."""
    if not comparer.read_references():
        return Finding(Rule.UNREADABLE_KEY)
    return comparer.compare_bare(answer) or judge_statement(comparer, answer)
