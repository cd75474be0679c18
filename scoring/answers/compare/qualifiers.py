"""Words around a value that stop it from being the reply's answer: negations, hedges and bounds."""

import re

from scoring.values.passage import Passage

_NEGATION = (
    r"\b(?:not|never|neither|nor|cannot|except|excluding|anything but|other than|rather than|instead of"
    r"|no longer|unlike|doubt(?<!no doubt)(?<!a doubt)|unlikely|rule[sd]? out|eliminate|pas|nicht"
    r"|kein\w{0,2})\b|n't\b"
)
_HEDGE = (
    r"\b(?:maybe|perhaps|possibly|probably|either|might|could be|may be|guess|unsure|not sure|not certain"
    r"|peut-être|vielleicht|quizás)\b"
)
# The value is somebody else's, or one that the reply has left behind.
_DISOWNED = (
    r"\b(?:(?:wrong|incorrect) (?:answer|option|choice|value|figure)|you (?:said|suggested|mentioned|claim)"
    r"|(?:many|some|most)(?: people)? (?:say|think|believe|assume)|I (?:first |initially )?thought|at first"
    r"|mistaken(?:ly)?|wrongly|misconception|tempt(?:ed|ing))\b"
)
_BOUND = (
    r"\b(?:(?:more|less|fewer|greater|higher|lower) than|at (?:least|most)|up to|over|under|above|below"
    r"|between|before|after|(?:days?|weeks?|months?) (?:from|of)|exceeds?|half of|twice|plus or minus)"
    r"|[<>≤≥≠±]=?|\+/?-"
)
# A negation reaches to the end of its clause.
_NEGATED = re.compile(
    rf"(?P<word>{_NEGATION})(?! only)(?:(?!\bbut\b)[^,;:()\n—]){{0,40}}\Z|\b(?:no|non|without|partially"
    r"|partly|formerly|moved from|changed from|km from|miles from)[- ]\Z",
    re.IGNORECASE,
)
_HEDGED = re.compile(rf"(?P<word>{_HEDGE}|{_DISOWNED})(?:(?!\bbut\b)[^;\n]){{0,40}}\Z", re.IGNORECASE)
_TITLE_WORD = re.compile(r"[A-Z][a-z]*(?:'t)?(?: [A-Z]|[?!,.]?\")")
_BOUNDED = re.compile(rf"(?:{_BOUND}) ?\Z", re.IGNORECASE)
_DENIED_AFTER = re.compile(
    r"""["')]?(?:[.,]? (?:(?:[Tt]h(?:is|at)(?: one)?|which) )?(?:is|was|are|would be) """
    r"""(?:not (?:the|it|correct|right|chosen|selected)|wrong|incorrect|false)\b| isn't\b| no longer\b"""
    r"""| (?:can be|is) (?:ruled out|eliminated|excluded)| (?:looks|seems|is) tempting"""
    rf"""| ?\?|[,( ]{{1,3}}(?:(?:{_HEDGE})(?! \w)|I think\b(?! \w))|[^.\n]{{0,30}}\b(?:wait|I mean|no),"""
    r"""|,? (?:but|though|although) I(?:'m| am| cannot| can't| could| may| might| do not| don't)\b"""
    r"""|[^.\n]{0,30}(?:[,(—-] ?|\bbut )(?:wait|actually|I mean)\b|ではな|じゃな|[이가] 아니)""",
    re.IGNORECASE,
)
_OVERRULED = re.compile(
    r"\b(?:(?:correct|right|real|actual|true|final) answer is|is actually|was actually"
    r"|[Ii]t is now(?: in| at| called)?|but it(?:'s| is| was)"
    r")(?= ?(?:,|the )? ?(?-i:[A-Z\d]))"
    r"|[.!?\n] *(?:wait|actually|no),"
    r"|\b(?:on second thoughts?|on reflection|I was wrong|my mistake|scratch that|correction:)",
    re.IGNORECASE,
)
_ALTERNATIVE_BEFORE = re.compile(r"""\b(?:or|ou|oder) (?:the |an? )?["'(]?\Z""", re.IGNORECASE)
_ALTERNATIVE_AFTER = re.compile(r"""["')]?,? \(?(?:or|ou|oder)\b| ?/ ?[^\W\d]""", re.IGNORECASE)
_OVERRULING_REACH = 400
_BOUNDED_AFTER = re.compile(
    r"(?: \w{1,20})? (?:or (?:more|less|fewer|so|above|below|later|earlier)|at (?:least|most))\b|\+(?! ?\w)"
    r"|.? ?(?:이상|이하|以上|以下)",
    re.IGNORECASE,
)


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
