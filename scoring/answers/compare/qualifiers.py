"""Words around a value that stop it from being the reply's answer: negations, hedges and bounds."""

import re

from scoring.values.passage import Passage

# A negation reaches to the end of its clause.
_NEGATED = (
    r"(?P<word>@negation)(?:(?!\b@contrast\b)[^,;:()\n—、]){0,40}\Z"
    r"|\b(?:no|non|without|partially|partly|formerly|(?:moved|changed|km|miles) from)[- ]\Z"
)
_HEDGED = r"\b(?P<word>@hedge|@disowning)\b(?:(?!\b@contrast\b)[^;\n]){0,40}\Z"
_TITLE_WORD = re.compile(r"[A-Z][a-z]*(?:'t)?(?: [A-Z]|[?!,.]?\")")
_DENIED_AFTER = r"""["')]?(?:@denial_after| ?\?|[,( ]{1,3}\b@hedge\b(?! \w))"""
_REACH = 400
_ALTERNATIVE_BEFORE = r"""\b@alternative ?(?:(?<= )(?:the |an? )?|(?<![a-z]))["'(]?\Z"""
_ALTERNATIVE_AFTER = r"""["')]?,?(?: \(?|(?![a-z]))@alternative\b| ?/ ?[^\W\d]"""
_BOUNDED = r"(?:\b@bound|[<>≤≥≠±](?<![-=>]>)=?|\+/?-) ?\Z"
_BOUNDED_AFTER = r"@bound_after|\+(?! ?\w)"


def is_denied(passage: Passage, start: int, end: int, question: str) -> bool:
    """Whether the stretch is negated, hedged or taken back, other than by a title or the question's words."""
    speech = passage.speech
    before = speech.without_harmless(passage.around(start, end, reach=60)[0])
    for pattern in (speech[_NEGATED], speech[_HEDGED]) if before else ():
        at = 0
        while match := pattern.search(before, at):
            if not match["word"] or not _is_quoted(match, question):
                return True
            at = match.end("word")
    return bool(speech[_DENIED_AFTER].match(speech.without_harmless(passage.text[end : end + 80])))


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
    rest, speech = passage.text[end : end + _REACH], passage.speech
    return len(rest) > 3 and bool(speech["@overruling|@retraction"].search(speech.without_harmless(rest)))


def has_alternative(passage: Passage, start: int, end: int) -> bool:
    text, speech = passage.text, passage.speech
    return bool(
        speech[_ALTERNATIVE_AFTER].match(text, end)
        or speech[_ALTERNATIVE_BEFORE].search(text, max(0, start - 12), start)
    )


def is_bounded(passage: Passage, start: int, end: int, noun: int) -> bool:
    """Whether a value is given as a limit: "more than 40", "40 or so". `noun` of its letters are a word."""
    text, speech = passage.text, passage.speech
    after = speech[_BOUNDED_AFTER]
    return bool(
        speech[_BOUNDED].search(text, max(0, start - 24), start)
        or any(after.match(text, at) for at in {end, end - noun, max(start, end - noun - 1)})
    )
