"""This module detects unfinished replies. A missing full stop alone is no proof: lists have none."""

import re

from scoring.text.languages import ANY_LANGUAGE
from scoring.text.reasoning import REASONING_TAG

_CLOSERS = "\"'”’»」』)）]】*_`~ \u00a0\u202f"
_STOPS = ".!?…。！？．"
_LIST_ITEM = re.compile(r"\s*(?:[-*+•·▪●○–]\s|[・①-⑳]|\(?\d{1,2}[.)]\s)")
_HEADING = re.compile(r"\s*(?:#{1,6}\s.*|\*\*[^*]+\*\*|[-=*_]{3,})$")
_LABELLED_VALUE = re.compile(r"[^.:：]{1,40}[:：][^.]{1,60}(?:\.\d[^.]{0,30})?$")
_LINK_OR_TAG = re.compile(r"(?:https?://\S{1,300}|#\w{1,50}|</?\w{1,30}>)$")
_INNER_STOP = re.compile(r"\w{3}[.!?] +[A-ZÀ-Ý]|[다요]\. |。")
_DANGLING = re.compile(rf"(?:{ANY_LANGUAGE.unfinished_ending}|[,，、(（\[「“$€£¥₩])$")
_CLOSING_WORD = re.compile(f"(?:{ANY_LANGUAGE.finished_ending})$")

_TAIL_LENGTH = 320
_PROSE_LENGTH = 40
_LONG_PROSE_LENGTH = 120


def looks_cut_off(reply: str) -> bool:
    """Return whether the reply seems to stop in the middle of a sentence, table row or code block."""
    lines = [line.rstrip() for line in REASONING_TAG.sub("", reply).splitlines() if line.strip()]
    if not lines:
        return False
    *earlier, last = lines
    if sum(line.lstrip().startswith("```") for line in lines) % 2:
        return True
    if last.lstrip().startswith("|"):
        above = earlier[-1] if earlier else ""
        return above.endswith("|") and not last.endswith("|") and last.count("|") < above.count("|")
    if _is_finished(last):
        return False
    return _breaks_off(last) or _lacks_its_stop(last, earlier)


def _has_stop(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith(tuple(_STOPS))


def _is_finished(line: str) -> bool:
    tail = line[-_TAIL_LENGTH:]
    if _DANGLING.search(tail):
        return False
    is_symbol = not line[-1].isalnum() and line[-1] not in "%％:：;-–—*"  # a bracket, a quote, an emoji
    return bool(
        _has_stop(line)
        or is_symbol
        or _HEADING.match(line)
        or _LINK_OR_TAG.search(tail)
        or _CLOSING_WORD.search(tail.rstrip(_CLOSERS))
    )


def _breaks_off(line: str) -> bool:
    """Return whether the line ends on a linking word or a colon, or leaves a bracket or bold text open."""
    return bool(
        _DANGLING.search(line[-_TAIL_LENGTH:])
        or line.endswith((":", "："))
        or line.count("(") > line.count(")")
        or line.count("**") % 2
        or _LIST_ITEM.fullmatch(line + " ")
    )


def _lacks_its_stop(last: str, earlier: list[str]) -> bool:
    """Return whether the writer ends lines like the last one with a full stop, which it lacks."""
    if _LIST_ITEM.match(last):
        siblings = [line for line in earlier if _LIST_ITEM.match(line)]
        return len(siblings) >= 2 and all(map(_has_stop, siblings))
    if _LABELLED_VALUE.match(last):
        return False
    if _INNER_STOP.search(last) or len(last) >= _LONG_PROSE_LENGTH:
        return True
    return len(last) >= _PROSE_LENGTH and any(map(_has_stop, earlier))
