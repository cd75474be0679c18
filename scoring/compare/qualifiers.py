"""Words around a value that stop it from being the reply's answer: negations, hedges and bounds."""

import re

from scoring.values.passage import Passage

_NEGATION = (
    r"\b(?:not|never|neither|nor|cannot|except|excluding|anything but|other than|rather than|instead of"
    r"|no longer|unlike|pas|nicht|kein\w{0,2})\b|n't\b"
)
_HEDGE = (
    r"\b(?:maybe|perhaps|possibly|probably|either|might|could be|may be|guess|unsure|not sure|not certain"
    r"|peut-être|vielleicht|quizás)\b"
)
_BOUND = (
    r"\b(?:(?:more|less|fewer|greater|higher|lower) than|at (?:least|most)|up to|over|under|above|below"
    r"|between|before|after|exceeds?|half of|twice|plus or minus)|[<>≤≥≠±]=?|\+/?-"
)
# A negation reaches to the end of its clause.
_NEGATED = re.compile(
    rf"(?:{_NEGATION})(?! only)(?:(?!\bbut\b)[^,;:()\n—]){{0,40}}\Z|\b(?:no|non)[- ]\Z", re.IGNORECASE
)
_HEDGED = re.compile(rf"(?:{_HEDGE})[^;\n]{{0,40}}\Z|\b(?:or|ou|oder) (?:the |an? )?[\"']?\Z", re.IGNORECASE)
_BOUNDED = re.compile(rf"(?:{_BOUND}) ?\Z", re.IGNORECASE)
_DENIED_AFTER = re.compile(
    r"""["')]?(?: (?:is|was|are|would be) (?:not (?:the|it|correct|right)|wrong|incorrect|false)\b| isn't\b"""
    rf"""| ?\?|[,( ]{{1,3}}(?:{_HEDGE}|I think)|[^.\n]{{0,30}}\b(?:wait|actually|I mean|no,)"""
    r"""|ではな|じゃな|[이가] 아니)""",
    re.IGNORECASE,
)
_ALTERNATIVE_AFTER = re.compile(r"""["')]?,? \(?(?:or|ou|oder)\b| ?/ ?[^\W\d]""", re.IGNORECASE)
_BOUNDED_AFTER = re.compile(
    r"(?: \w{1,20})? (?:or (?:more|less|fewer|so|above|below|later|earlier)|at (?:least|most))\b|\+(?! ?\w)"
    r"|.? ?(?:이상|이하|以上|以下)",
    re.IGNORECASE,
)


def is_denied(passage: Passage, start: int, end: int) -> bool:
    """Whether the stretch is negated, hedged or taken back."""
    before, _ = passage.around(start, end, reach=60)
    return bool(_NEGATED.search(before) or _HEDGED.search(before) or _DENIED_AFTER.match(passage.text, end))


def has_alternative(passage: Passage, end: int) -> bool:
    return bool(_ALTERNATIVE_AFTER.match(passage.text, end))


def is_bounded(passage: Passage, start: int, end: int) -> bool:
    """Whether a number or date is given as a limit: "more than 40", "40 or so", "before 3 May"."""
    return bool(
        _BOUNDED.search(passage.text, max(0, start - 20), start) or _BOUNDED_AFTER.match(passage.text, end)
    )
