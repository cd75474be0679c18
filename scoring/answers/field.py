"""Judging what was found for one field against that field's key."""

import re
from functools import cached_property

from scoring.answers.compare.accounting import accounted
from scoring.answers.compare.comparer import Answer, Comparer, FieldSetting, Finding, best
from scoring.answers.compare.long_reply import LONG_REPLY, ends_of, judge_by_ends
from scoring.answers.compare.options import judge_pick, listed_options
from scoring.answers.compare.question import Question
from scoring.answers.compare.unstated import judge_unstated
from scoring.answers.date_serials import serial_doubt
from scoring.answers.finding import Found, Place
from scoring.answers.finding.second_thoughts import ends_mid_sentence, trails_off
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types import comparers_for
from scoring.grid import FieldType, Grid
from scoring.item import NO_REFERENCE, Item, ParsedReference
from scoring.outcome import Outcome
from scoring.text.abstention import STANDARD_PHRASE, abstentions

# With these the key is not in the answer, so a reply that says it cannot answer means it.
_KEY_NOT_STATED = (
    Rule.NO_ANSWER_FOUND,
    Rule.NO_WORDS_SHARED,
    Rule.KEY_ABSENT,
    Rule.DIFFERENT_TEXT,
    Rule.DIFFERENT_VALUE,
    Rule.UNSETTLED,
)
_OTHER_VALUE = (Rule.DIFFERENT_VALUE, Rule.KEY_ABSENT, Rule.UNREAD)
_ABSTAINING = (Rule.REFUSAL, Rule.FALSE_ABSTENTION, Rule.ABSTAINED)
_WHOLE_NUMBER = re.compile("[1-9][0-9]{0,28}")
_BRACKETED = re.compile(r"\((\w\w?)\)|\[(\w\w?)\]")
_OBJECT = re.compile(r"""\{\s*["'][^"']{1,80}["']\s*:""")
_SHORT_ANSWER = 40
_MOST_REMEMBERED = 100
_NO_RIVAL = (Rule.NO_ANSWER_FOUND, Rule.NO_WORDS_IN_LONG_REPLY)
_IN_JSON = (Place.JSON_TEXT, Place.JSON_NUMBER, Place.JSON_NULL)
# These do not depend on how the reply would have gone on.
_SETTLED_EARLY = (
    Rule.ABSTAINED,
    Rule.FALSE_ABSTENTION,
    Rule.EXACT,
    Rule.SAME_WORDS,
    Rule.KEY_IN_LONG_REPLY,
    Rule.KEY_IN_LATER_SENTENCE,
)


class FieldScorer:
    def __init__(
        self, grid: Grid, item: Item, name: str, key: ParsedReference, questions: dict[str | None, Question]
    ) -> None:
        """`questions` is shared by the item's fields, so that its source is scanned once a locale."""
        spec = grid.spec_of(name)
        locale = spec.locale or item.locale or grid.locale
        if locale not in questions:
            questions[locale] = Question(item.question, item.context, locale)
        self.name = name
        self.names = (name, *spec.aliases)
        self.key = key
        self.has_key = key is not NO_REFERENCE
        self.references = tuple(filter(None, map(str.strip, key))) if isinstance(key, tuple) else ()
        self.setting = FieldSetting(spec, locale, questions[locale])
        self._abstentions = abstentions(grid.abstentions)
        self._judged: dict[Answer, Finding] = {}

    @cached_property
    def comparers(self) -> list[Comparer]:
        return comparers_for(self.references, self.setting) if self.references else []

    def is_verbatim(self, answer: str, found: Found) -> bool:
        if self.key is None:
            return found.place in (Place.JSON_NULL, Place.ABSENT) or answer.strip() == STANDARD_PHRASE
        answer = answer.strip()
        if answer in self.references:
            return True
        option = _BRACKETED.fullmatch(answer)
        return (
            bool(option) and answer[1:-1] in self.references and (answer[1].isalpha() or bool(self._options))
        )

    @cached_property
    def _options(self) -> dict[str, str]:
        """Those that the question lists, unless the key is a letter, which is a type of its own."""
        is_letter = self.comparers[0].type is FieldType.CHOICE
        return {} if is_letter else listed_options(self.setting.question.text)

    def judge(self, found: Found) -> Finding:
        if not self.has_key:
            return Finding(Rule.NO_KEY)
        if found.doubt is Rule.CUT_OFF_LATER and found.place in _IN_JSON:
            # No ending could have put a finished value right.
            finished = self.judge(found._replace(doubt=None))
            if finished.rule.outcome is Outcome.WRONG:
                return finished
        if found.doubt:
            return self._doubted(found, found.doubt)
        if found.place is Place.JSON_NULL and self.key is not None and not found.rivals:
            return Finding(Rule.AMBIGUOUS if found.text in self.references else Rule.FALSE_ABSTENTION)
        if found.place is Place.ABSENT:
            return (
                Finding(Rule.ABSTAINED, likeness=Likeness.SAME)
                if self.key is None
                else Finding(Rule.MISSING_FIELD)
            )
        answer = Answer(
            found.text,
            found.place is not Place.PROSE,
            found.place is Place.JSON_NUMBER,
            found.place is Place.BOX,
        )
        finding = self._judge_answer(answer)
        for rival in found.rivals:
            other = self._judge_answer(answer._replace(text=rival))
            is_aside = other.rule in _NO_RIVAL and found.place not in _IN_JSON
            if other.rule.outcome is not finding.rule.outcome and not is_aside:
                likeness = Likeness.UNSEEN_RIVAL + Likeness.IF_RIVALLED * finding.likeness
                return Finding(Rule.COMPETING_VALUES, likeness=likeness)
        if _is_unfinished(found, finding):
            return Finding(Rule.CUT_OFF, likeness=Likeness.IF_UNFINISHED * finding.likeness)
        if finding.rule in _OTHER_VALUE and (doubt := self.serial_doubt(answer.text)):
            return Finding(Rule.UNREADABLE_KEY, f"The reference {doubt}.", likeness=Likeness.EVEN)
        if finding.rule is Rule.DIFFERENT_VALUE and self._is_hallucinated(answer, finding):
            return finding._replace(rule=Rule.INVENTED_VALUE, detail="")
        return finding

    def serial_doubt(self, answer: str = "") -> str | None:
        return serial_doubt(self.name, self.references, self.setting, answer)

    def _doubted(self, found: Found, doubt: Rule) -> Finding:
        if not found.text:
            return Finding(doubt)
        finding = self._judge_answer(Answer(found.text, found.place is not Place.PROSE))
        if doubt is Rule.NO_ANSWER_FOUND and finding.rule in _ABSTAINING:
            return finding
        return Finding(doubt, likeness=Likeness.IF_UNFINISHED * finding.likeness)

    def _judge_answer(self, answer: Answer) -> Finding:
        """Different replies often come to the same short answer."""
        finding = self._judged.get(answer) or self._judge_anew(answer)
        if len(answer.text) <= _SHORT_ANSWER and len(self._judged) < _MOST_REMEMBERED:
            self._judged[answer] = finding._replace(claims=()) if finding.claims else finding
        return finding

    def _judge_anew(self, answer: Answer) -> Finding:
        if answer.marked and _OBJECT.match(answer.text) and answer.text not in self.references:
            return Finding(Rule.UNREAD, "No member of this object is known to be the value.")
        if self.key is None:
            return judge_unstated(answer, self.setting, self._abstentions)
        if answer.text in self.references:
            return Finding(Rule.EXACT, value=self._key_value(answer), likeness=Likeness.SAME)
        if not self.references:
            return Finding(Rule.UNREADABLE_KEY)
        question = self.setting.question
        if len(answer.text) >= LONG_REPLY and not answer.marked:
            finding = judge_by_ends(answer, self._compare)
            answer = answer._replace(text=ends_of(answer.text, finding))
        else:
            finding = self._compare(answer)
        if finding.rule.outcome is Outcome.CORRECT:
            if finding.rule is Rule.KEY_IN_LATER_SENTENCE and self._declines_after(finding):
                return Finding(Rule.KEY_IN_PASSING, value=finding.value, likeness=Likeness.WEAKENED)
        elif not (answer.text[-1:].isdigit() and answer.marked):
            finding = self._as_abstention(answer, finding) or finding
        return accounted(finding, question) if finding.claims else finding

    def _declines_after(self, finding: Finding) -> bool:
        return any(self._abstentions.occurs_in(each.passage.text[each.end :]) for each in finding.claims)

    def _compare(self, answer: Answer) -> Finding:
        if self._options:
            is_choice = self.setting.spec.type is FieldType.CHOICE
            if picked := judge_pick(answer.text, self.references, self._options, is_choice):
                return picked
        return self._by_type(answer)

    def _by_type(self, answer: Answer) -> Finding:
        return best([comparer.compare(answer) for comparer in self.comparers])

    def _key_value(self, answer: Answer) -> str | None:
        return answer.text if _WHOLE_NUMBER.fullmatch(answer.text) else self._by_type(answer).value

    def _as_abstention(self, answer: Answer, finding: Finding) -> Finding | None:
        phrases = self._abstentions
        if phrases.is_whole(answer.text):
            # "None" may well mean zero, or no.
            may_be_key = answer.text.lower().rstrip(".") in ("none", "nil") and self._key_is_nothing()
            if may_be_key or any(map(phrases.occurs_in, self.references)):
                return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
            return Finding(Rule.FALSE_ABSTENTION)
        if finding.rule is Rule.NO_WORDS_IN_LONG_REPLY and phrases.only_refuses(answer.text):
            return Finding(Rule.REFUSAL)
        if finding.rule not in _KEY_NOT_STATED and not _is_empty_formula(finding, answer):
            return None
        if finding.rule is Rule.NO_ANSWER_FOUND and phrases.is_cut_short(answer.text):
            return Finding(Rule.HALF_ABSTENTION)
        if phrases.occurs_in(answer.text) and not any(map(phrases.occurs_in, self.references)):
            if self.comparers[0].type is FieldType.BOOLEAN:
                return None
            # "No returns were reported" may be how the reply says zero.
            says_none = self._key_is_nothing() and re.match(
                r"(?:There \w+ )?[Nn]o (?!information|data)", answer.text
            )
            return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED) if says_none else Finding(Rule.REFUSAL)
        return None

    def _key_is_nothing(self) -> bool:
        keys = (key for comparer in self.comparers for key in comparer.read_keys())
        return any(key in ("0", "no") or key.startswith("0 ") for key in keys)

    @cached_property
    def _key_in_source(self) -> list[Comparer]:
        source = self.setting.question.source
        checking = [each for each in self.comparers if each.checks_source]
        if not (source and checking):
            return []
        tokens = set(source.text.split())
        return [each for each in checking if not tokens.isdisjoint(each.references) or each.mentions(source)]

    def _is_hallucinated(self, answer: Answer, finding: Finding) -> bool:
        if not (self._key_in_source and (source := self.setting.question.source)):
            return False
        if finding.span:
            answer = answer._replace(text=answer.text[finding.span.start : finding.span.end])
        return not any(each.is_in_source(answer, source) for each in self._key_in_source)


def _is_unfinished(found: Found, finding: Finding) -> bool:
    if finding.rule in _SETTLED_EARLY or found.place in _IN_JSON:
        return False
    # A number picked out of prose may be only a step on the way.
    return trails_off(found.text) or (finding.span is not None and ends_mid_sentence(found.text))


def _is_empty_formula(finding: Finding, answer: Answer) -> bool:
    """Prose that ends on a formula in which the key has no part, as when a model only explains the method."""
    return finding.rule is Rule.EXPRESSION and not answer.marked and finding.likeness < Likeness.EVEN
