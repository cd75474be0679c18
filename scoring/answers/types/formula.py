"""Mathematics, compared by value. What cannot be read as a formula is compared as a free answer."""

import re
from collections.abc import Sequence

from scoring.answers.compare.comparer import Answer, Claim, FieldSetting, Finding, Sort, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.answers.types.open import OpenComparer
from scoring.grid import FieldType
from scoring.text.sentences import sentence_start
from scoring.values.formulas import LONGEST, Equality, compare_formulas, is_formula, looks_like_formula
from scoring.values.passage import Passage

_NUMBERS = re.compile(r"-?\d+(?:\.\d+)?(?:, -?\d+(?:\.\d+)?)+")
_SET_APART = re.compile(r"\$\$?([^$]+)\$\$?|\\[(\[](.+?)\\[)\]]", re.DOTALL)
_STATED = r"(?:\b@stating|:) ((?:(?!\b@stating\b).)+?)\.?\Z"
_STAND_IN = "0"


class FormulaComparer(OpenComparer):
    type = FieldType.FORMULA

    @classmethod
    def recognises(cls, reference: str, locale: str | None) -> bool:
        if reference.startswith("- "):
            return False  # A minus, or the dash of a list.
        return bool(_NUMBERS.fullmatch(reference)) or (
            looks_like_formula(reference) and is_formula(reference)
        )

    def warnings(self) -> list[str]:
        return [f"{text!r} cannot be read as a formula" for text in self.references if not is_formula(text)]

    def compare(self, answer: Answer) -> Finding:
        finding = by_value(self.references, answer, self.setting)
        if finding.rule is not Rule.EXPRESSION:
            return finding
        in_words = super().compare(answer)
        if in_words.rule in (Rule.SAME_WORDS, Rule.SAME_ENTRIES):
            return in_words
        return finding._replace(value=in_words.value, likeness=min(in_words.likeness, Likeness.DOUBTED))


def by_value(references: Sequence[str], answer: Answer, setting: FieldSetting) -> Finding:
    """The whole answer as one formula, or else the one formula that its last sentence states."""
    text, claims = answer.text, tuple[Claim, ...]()
    if not is_formula(text):
        start = sentence_start(text, max(0, len(text.rstrip(" .\n$\\]")) - 1))
        sentence = text[start:]
        apart = [match for match in _SET_APART.finditer(sentence[:LONGEST]) if not _is_name(match, setting)]
        stated = apart[0] if len(apart) == 1 else setting.question.passage.speech[_STATED].search(sentence)
        if not stated or len(sentence) > LONGEST or (start and answer.marked):
            return Finding(Rule.EXPRESSION, likeness=Likeness.OPEN)
        first, last = stated.span(0 if len(apart) == 1 else 1)
        text, before = sentence[first:last], Passage(sentence[:first], None).text
        around = Passage(before + _STAND_IN + sentence[last:], setting.locale)
        claims = (Claim(around, len(before), len(before) + len(_STAND_IN), Sort.QUANTITY),)
    return best([_weigh(reference, text, setting, answer.is_boxed) for reference in references])._replace(
        claims=claims
    )


def _is_name(match: re.Match[str], setting: FieldSetting) -> bool:
    """The `$x$` of "the value of $x$ is"."""
    inner = match[1] or match[2]
    return inner.isalpha() or inner in setting.question.text


def _weigh(reference: str, text: str, setting: FieldSetting, is_maths: bool) -> Finding:
    question, spec = setting.question, setting.spec
    any_order = question.asks("@asks_every") and not question.asks("@asks_order")
    equality, reason, value = compare_formulas(reference, text, any_order=any_order, is_maths=is_maths)
    if equality is Equality.UNKNOWN:
        return Finding(Rule.EXPRESSION, f"{Rule.EXPRESSION.meaning} Here, {reason}.", value, Likeness.OPEN)
    if equality is Equality.DIFFERENT:
        if spec.tolerance is not None or spec.relative_tolerance is not None or question.scale:
            return Finding(Rule.EXPRESSION, value=value, likeness=Likeness.REMOTE)
        return Finding(Rule.DIFFERENT_VALUE, f"{Rule.DIFFERENT_VALUE.meaning} {reason}.", value)
    is_reworked = value != compare_formulas(reference, reference).canonical
    is_echo = len(text) > 3 and _squeezed(text) in _squeezed(question.text)
    if is_reworked and (question.asks("@asks_form") or is_echo):
        return Finding(Rule.OTHER_FORM, value=value, likeness=Likeness.DOUBTED)
    return Finding(Rule.EQUAL_VALUE, value=value, likeness=Likeness.SAME)


def _squeezed(text: str) -> str:
    return "".join(Passage(text, None).text.split())
