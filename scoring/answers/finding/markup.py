"""This module trims the Markdown and LaTeX from around an answer."""

import re

from scoring.outcome import Span

_PAIRS = {"*": "*", "_": "_", "`": "`", "$": "$", "\\(": "\\)", "\\[": "\\]", '"': '"', "“": "”", "「": "」"}
_OPENER = re.compile(
    r"""\*{1,3}|_{1,3}|`{1,3}|\$\$?|\\[(\[]|["“「]|\\(?:boxed|text|textbf|mathrm|mathbf) ?\{"""
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_MOST_LAYERS = 8


def stripped(text: str, start: int, end: int) -> Span:
    """Return the span without the white space at its ends."""
    inner = text[start:end].lstrip()
    start = end - len(inner)
    return Span(start, start + len(inner.rstrip()))


def without_markup(text: str, start: int, end: int, left_open: str = "") -> Span:
    """Return the span without the markup around it, so that `**$42$**.` becomes `42`.

    `left_open` lists marks that opened before `start`, and so may close here without a partner.
    """
    for _ in range(_MOST_LAYERS):
        start, end = stripped(text, start, end)
        if start == end or text[end - 1].isalnum():
            break
        if inner := _inside_pair(text, start, end):
            start, end = inner
        elif _is_stray(text, start, end, left_open):
            end -= 1
        else:
            break
    return Span(start, end)


def _is_stray(text: str, start: int, end: int, left_open: str) -> bool:
    last = text[end - 1]
    if last in ".。,;":
        return end - start > 1 and text[end - 2] != "."
    if last in "})":
        # An interval may open with one bracket and close with the other.
        opened = sum(text.count(opener, start, end) for opener in ("{" if last == "}" else "(["))
        return text.count(last, start, end) > opened
    return last in left_open


def _inside_pair(text: str, start: int, end: int) -> Span | None:
    opener = _OPENER.match(text, start, end)
    if not opener:
        return None
    if opener[0].endswith("{"):
        return Span(opener.end(), end - 1) if closing_brace(text, opener.end(), end) == end - 1 else None
    closer = _PAIRS.get(opener[0], opener[0])
    closes_at = text.find(closer, opener.end(), end)
    return Span(opener.end(), closes_at) if closes_at == end - len(closer) and closes_at >= 0 else None


def closing_brace(text: str, start: int, end: int) -> int | None:
    """Return where the brace that opened just before `start` closes, or None if it never does."""
    depth = 1
    for brace in _BRACE.finditer(text, start, end):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.start()
    return None
