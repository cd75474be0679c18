"""The options that a question lists, by letter or by number, and answers that pick one."""

import re
from collections.abc import Sequence

from scoring.answers.compare.comparer import Finding
from scoring.answers.likeness import Likeness
from scoring.answers.rules import Rule
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.plain import plain_text
from scoring.text.words import fold
from scoring.values.formulas import Equality, compare_formulas, looks_like_formula

_LABEL = r"[(\[]?([A-Ja-j]|\d\d?)[)\].:] +"
_OPTION = re.compile(rf"(?<!\S){_LABEL}")
_SECOND_OPTION = re.compile(r"[Bb2][)\].:] ")
_PICK = re.compile(
    rf"(?:(?P<named>(?i:{ANY_LANGUAGE.option})) ?#?)?(?P<open>[(\[])?(?P<label>[A-Ja-j]|\d\d?)"
    r"(?:(?P<close>[)\].:番번])?\.?|(?:[)\].:]| [-—]) +(?P<text>.+)| \((?P<aside>.+)\))"
)
_ORDERS = ("ABCDEFGHIJ", "abcdefghij", [str(number) for number in range(1, 21)])


def listed_options(question: str) -> dict[str, str]:
    """Each option's text by its label, in capitals. Labels count only in their order, from the first."""
    marks = list(_OPTION.finditer(question)) if _SECOND_OPTION.search(question) else []
    for order in _ORDERS if len(marks) > 1 else ():
        run: list[re.Match[str]] = []
        for mark in marks:
            if mark[1] == order[0] and len(run) < 2:
                run = [mark]
            elif 0 < len(run) < len(order) and mark[1] == order[len(run)]:
                run.append(mark)
        if len(run) > 1:
            ends = [*(mark.start() for mark in run[1:]), len(question)]
            return {
                mark[1].upper(): question[mark.end() : end].partition("\n")[0].strip()
                for mark, end in zip(run, ends, strict=True)
            }
    return {}


def _spelling(text: str) -> str:
    return "".join(fold(plain_text(text).text).split()).strip(".,;—").removeprefix("(").removesuffix(")")


def labels_of(text: str, options: dict[str, str]) -> set[str]:
    """The options that have this text, or else this value."""
    spelled = _spelling(text)
    same = {label for label, option in options.items() if _spelling(option) == spelled}
    if same or not looks_like_formula(text):
        return same
    return {
        label
        for label, option in options.items()
        if compare_formulas(option, text).equality is Equality.EQUAL
    }


def judge_pick(
    answer: str, references: Sequence[str], options: dict[str, str], by_label: bool
) -> Finding | None:
    """For a key that is an option's number or text. `by_label`: the field is declared a choice."""
    keys = []
    for reference in references:
        label = {reference.strip("(). ")} & options.keys()
        keys.append(label if label and by_label else label | labels_of(reference, options))
    pick = _PICK.fullmatch(answer)
    if pick and pick["label"].upper() in options:
        picked, text = {pick["label"].upper()}, pick["text"] or pick["aside"]
        if text and not picked <= (named := labels_of(text, options)):
            return Finding(Rule.COMPETING_VALUES, likeness=Likeness.OPEN) if named else None
        if not (text or pick["named"] or pick["open"] or pick["close"] or by_label):
            picked |= labels_of(answer, options)
    else:
        picked = labels_of(answer, options)
    if not picked or not any(keys):
        return None
    if not any(picked & key for key in keys):
        return Finding(Rule.DIFFERENT_VALUE, f"The answer chooses option {min(picked)}.", min(picked))
    if len(picked) == 1 and picked in keys:
        return Finding(Rule.EQUAL_VALUE, value=min(picked), likeness=Likeness.SAME)
    return Finding(Rule.AMBIGUOUS, likeness=Likeness.DOUBTED)
