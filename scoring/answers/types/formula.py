"""Mathematics, compared by value."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from scoring.answers.comparer import Answer, Comparer, FieldSetting, Finding, Value, best
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.grid import FieldType
from scoring.values.formulas import Equality, compare_formulas, is_formula, looks_like_formula
from scoring.values.passage import Passage

_NUMBERS = re.compile(r"-?\d+(?:\.\d+)?(?:, -?\d+(?:\.\d+)?)+")
_SET_APART = r"\$\$?([^$]{1,500})\$\$?|\\[(\[]([\s\S]{1,500}?)\\[)\]]"
_STATED = r"(?:\b@stating|:) ((?:(?!\b@stating\b)[^$\n]){1,500}?)\.?\Z"
_MOST_FORMULAS = 20


class FormulaComparer(Comparer):
    """Compares expressions, equations, intervals, sets and matrices, in LaTeX or plain text."""

    type = FieldType.FORMULA

    @classmethod
    def recognises(cls, reference: str, setting: FieldSetting) -> bool:
        # A leading dash may be a minus, or the mark of a list.
        is_maths = looks_like_formula(reference) and not reference.startswith("- ") and is_formula(reference)
        return is_maths or bool(_NUMBERS.fullmatch(reference))

    def warnings(self) -> list[str]:
        return [f"{text!r} cannot be read as a formula" for text in self.references if not is_formula(text)]

    def compare_bare(self, answer: Answer) -> Finding | None:
        if answer.is_boxed or is_formula(answer.text):
            return compare_as_formula(self.references, answer.text, self.setting, answer.is_boxed)
        return None

    def values(self, passage: Passage) -> list[Value]:
        """Return what is set as mathematics or, failing that, a formula that the text ends by stating."""

        def plain_position(given: int) -> int:
            return bisect_left(range(len(passage.text)), given, key=lambda at: passage.original(at, at).start)

        matches = [*re.finditer(_SET_APART, passage.given)] or passage.patterns[_STATED].finditer(
            passage.given
        )
        formulas = ((match[match.lastindex or 0], match.span(match.lastindex or 0)) for match in matches)
        # The `$x$` of "the value of $x$ is" only names what was asked for.
        return [
            Value(plain_position(span[0]), plain_position(span[1]), text)
            for text, span in list(formulas)[-_MOST_FORMULAS:]
            if not (text.isalpha() or text in self.setting.question.text) or text in self.references
        ]

    def compare(self, value: Value) -> Finding:
        return compare_as_formula(self.references, value.content, self.setting, is_maths=False)

    def without_value(self, passage: Passage, answer: Answer) -> Finding:
        return Finding(Rule.EXPRESSION if answer.marked else Rule.NO_ANSWER_FOUND, likeness=Likeness.OPEN)


def compare_as_formula(
    references: Sequence[str], text: str, setting: FieldSetting, is_maths: bool
) -> Finding:
    """Compare the whole `text` with the `references`. With `is_maths`, a closing `!` is a factorial."""
    return best([_compare(reference.strip(), text, setting, is_maths) for reference in references])


def _compare(reference: str, text: str, setting: FieldSetting, is_maths: bool) -> Finding:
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
