"""Words around a value that stop it from being the reply's answer: negations, hedges and bounds."""

import re

from scoring.text.languages import ANY_LANGUAGE
from scoring.values.passage import Passage

_HEDGE = rf"\b(?:{ANY_LANGUAGE.hedge})\b"
_OR = ANY_LANGUAGE.alternative
# A negation reaches to the end of its clause.
_NEGATED = re.compile(
    rf"(?P<word>{ANY_LANGUAGE.negation})(?! only)(?:(?!\bbut\b)[^,;:()\n—]){{0,40}}\Z"
    r"|\b(?:no|non|without|partially|partly|formerly|(?:moved|changed|km|miles) from)[- ]\Z",
    re.IGNORECASE,
)
_HEDGED = re.compile(
    rf"\b(?P<word>{ANY_LANGUAGE.hedge}|{ANY_LANGUAGE.disowning})\b(?:(?!\bbut\b)[^;\n]){{0,40}}\Z",
    re.IGNORECASE,
)
_TITLE_WORD = re.compile(r"[A-Z][a-z]*(?:'t)?(?: [A-Z]|[?!,.]?\")")
_DENIED_AFTER = re.compile(
    rf"""["')]?(?:{ANY_LANGUAGE.denial_after}| ?\?|[,( ]{{1,3}}{_HEDGE}(?! \w))""", re.IGNORECASE
)
_OVERRULED = re.compile(ANY_LANGUAGE.overruling, re.IGNORECASE)
_OVERRULING_REACH = 400
_ALTERNATIVE_BEFORE = re.compile(rf"""\b(?:{_OR}) (?:the |an? )?["'(]?\Z""", re.IGNORECASE)
_ALTERNATIVE_AFTER = re.compile(rf"""["')]?,? \(?(?:{_OR})\b| ?/ ?[^\W\d]""", re.IGNORECASE)
_BOUNDED = re.compile(rf"(?:\b(?:{ANY_LANGUAGE.bound})|[<>≤≥≠±]=?|\+/?-) ?\Z", re.IGNORECASE)
_BOUNDED_AFTER = re.compile(rf"{ANY_LANGUAGE.bound_after}|\+(?! ?\w)", re.IGNORECASE)


def is_denied(passage: Passage, start: int, end: int, question: str = "") -> bool:
    """Whether the stretch is negated, hedged or taken back, other than by a title or the question's words."""
    before, _ = passage.around(start, end, reach=60)
    for pattern in (_NEGATED, _HEDGED):
        at = 0
        while match := pattern.search(before, at):
            if not match["word"] or not _is_quoted(match, question):
                return True
            at = match.end("word")
    return bool(_DENIED_AFTER.match(passage.text, end))


def _is_quoted(match: re.Match[str], question: str) -> bool:
    text, (start, end) = match.string, match.span("word")
    start = max(text.rfind(" ", 0, start), text.rfind('"', 0, start)) + 1
    if start > 0 and _TITLE_WORD.match(text, start):
        return True
    following = text[end:].split()
    pair = f"{text[start:end]} {following[0]}" if following else ""
    return len(following) > 2 and pair.lower() in question.lower().replace("’", "'")


def is_overruled(passage: Passage, end: int) -> bool:
    """Whether the reply goes on to put something else in the place of what ends here."""
    return bool(_OVERRULED.search(passage.text, end, end + _OVERRULING_REACH))


def has_alternative(passage: Passage, start: int, end: int) -> bool:
    text = passage.text
    return bool(
        _ALTERNATIVE_AFTER.match(text, end) or _ALTERNATIVE_BEFORE.search(text, max(0, start - 12), start)
    )


def is_bounded(passage: Passage, start: int, end: int) -> bool:
    """Whether a number or date is given as a limit: "more than 40", "40 or so", "before 3 May"."""
    return bool(
        _BOUNDED.search(passage.text, max(0, start - 20), start) or _BOUNDED_AFTER.match(passage.text, end)
    )
