"""The commonest reply ends on a numeral, and has nothing else that could be an answer. It needs no search."""

import re
from functools import cache

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.markers import BOX_GOVERNED, grid_marker, may_mark_an_answer
from scoring.answers.finding.reply import SIGNS_OF_DATA
from scoring.answers.finding.turns import is_error_text, own_turn

_NUMERAL = r"-?[0-9]+(?:[.,][0-9]+)*"


def find_closing_numeral(reply: str, marker: str, question: str) -> Found | None:
    """Return what `Reply.find` would for such a reply, or None if the reply must be searched."""
    end = len(reply.rstrip())
    last = _last_line(marker).fullmatch(reply, reply.rfind("\n", 0, end) + 1, end)
    if not last:
        return None
    if last["bare"]:
        return None if last.start() else Found(Place.PROSE, 0, end, last["bare"])
    group, place = ("marked", Place.MARKER) if last["marked"] else ("boxed", Place.BOX)
    working = reply[: last.start() if last["marked"] else last.end("words")]
    if working and (
        any(map(working.__contains__, ("{", *SIGNS_OF_DATA)))
        or may_mark_an_answer(working, grid_marker(marker))
        or (place is Place.BOX and BOX_GOVERNED.search(working[-20:]))
        or is_error_text(reply.strip(), question)
        or own_turn(reply, question) != ((0, len(reply)), False)
    ):
        return None
    return Found(place, *last.span(group), last[group])


@cache
def _last_line(marker: str) -> re.Pattern[str]:
    marked = rf"(?P<bold>\*\*)?{re.escape(marker)} (?P<marked>{_NUMERAL}(?: [a-z]+s)?)(?(bold)\*\*)"
    boxed = rf"(?P<words>(?:[A-Za-z]++ )*+)\\boxed\{{(?P<boxed>{_NUMERAL})\}}\.?"
    return re.compile(rf"{marked}|(?P<bare>{_NUMERAL})|{boxed}")
