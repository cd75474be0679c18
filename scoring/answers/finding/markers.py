"""Answers that the reply points at: after a marker, in tags, in a box, or after "the answer is"."""

import re
from functools import cache
from typing import NamedTuple

from scoring.answers.finding.dressing import closing_brace, stripped, undressed
from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.second_thoughts import with_second_thoughts
from scoring.answers.rules import Rule
from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE, listed

_LAST = r"(?s:.*)"
_DRESS = r"(?:[*_`}$]{0,4}|</\w{1,6}>)"
_LAST_TAG = re.compile(rf"{_LAST}<(?P<name>(?:final[_ ]?)?answer)>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(?:final[_ ]?)?answer>", re.IGNORECASE)
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BOX_TAIL = re.compile(
    r"(?:\$|\\[)\]])? ?(?:\\?%|\\(?:sqrt|pi|times|cdot)[^$\n]{0,40}|(?:thousand|million|billion"
    r"|trillion|lakh|crore)\b)"
)
_BOX_QUALIFIER = re.compile(
    r"(?:\b(?:not|or|than|maybe|perhaps|least|most)|n't(?: be)?)[ $\\(\[]{1,5}\Z", re.IGNORECASE
)
# Japanese and Chinese put no space before a word.
_WORD_START = r"(?:(?<![^\W_])|(?=[\u3040-\u9fff]))"
_NOT_OWN = re.compile(r"\b(?:wrong|incorrect|of the|for the|your|previous|earlier|example) \Z", re.IGNORECASE)
_MOST_PASSED_OVER = 5
_LONGEST_LEAD = 30


class Marker(NamedTuple):
    """Words that point at an answer."""

    pattern: re.Pattern[str]
    """It matches up to their last occurrence, with the group `marker`."""
    cues: tuple[str, ...]
    """One of these is in every occurrence, in lower case. Finding them is far quicker than the pattern."""

    def last(self, reply: str, lower: str, start: int, end: int) -> re.Match[str] | None:
        """The last that is not part of "a wrong answer:" or "explanation of the answer:"."""
        places = [lower.find(cue) for cue in self.cues if cue in lower]
        if not places:
            return None
        start = max(start, min(places) - _LONGEST_LEAD)
        for _ in range(_MOST_PASSED_OVER):
            marked = self.pattern.match(reply, start, end)
            end = marked.start("marker") if marked else 0
            if not end or reply[end - 1] != " " or not _NOT_OWN.search(reply, max(0, end - 12), end):
                return marked
        return None


def _marker(pattern: str, *cues: str) -> Marker:
    return Marker(re.compile(_LAST + pattern, re.IGNORECASE), cues)


_ALSO_MARKERS = (
    _marker(
        rf"(?P<marker>{_WORD_START}(?:{ANY_LANGUAGE.answer_markers}){_DRESS} ?[:：])",
        *listed(ANY_LANGUAGE.answer_markers),
    ),
    # Not a Markdown heading: it ends the reply, or a number follows.
    _marker(r"(?P<marker>(?<!#)####)(?!#)(?=[^\n#]{1,80}\s*+\Z| ?[-$]?[\d,.]{1,40}(?<!\.) *+\n)", "####"),
    _marker(r"(?P<marker>(?m:^)[#* ]{0,8}(?:final )?answer\**+ *+)(?=\n)", "answer"),
)
_PHRASE = _marker(
    r"(?P<marker>\b(?:the|my)(?: final| correct| right| best)? answer (?:is|would be|must be)\b:?"
    r"|\bthe (?:correct|right|best) (?:option|choice) is\b:?)",
    *("answer ", "option is", "choice is"),
)
_LEAD_IN = re.compile(r"(?:[\s}]|</\w{1,6}>|```\w*+\n|\$\$\s*\n|\\\[\s*\n|\\(?:quad|[ ,;])|[>#]++ )*+")
_MOST_BOXES = 50


@cache
def grid_marker(marker: str) -> Marker:
    """The grid's own marker, however it is dressed."""
    marker = marker.strip() or marker
    stem = marker.rstrip(":： ") or marker
    words = r"\s".join(map(re.escape, stem.split())) or re.escape(stem)
    # "A:" in any case would also be the end of "Option a:".
    words = f"(?i:{words})" if len(stem) > 2 else words
    left = r"(?<![A-Za-z])" if stem[0].isalpha() else ""
    right = rf"{_DRESS} ?[:：]" if stem != marker else r"(?![A-Za-z])(?: ?:)?" if stem[-1].isalpha() else ""
    cue = (stem.split() or [stem])[0].lower()
    return Marker(re.compile(rf"{_LAST}(?P<marker>{left}{words}{right})"), (cue if cue.isascii() else "",))


def find_marked(reply: str, start: int, end: int, marker: Marker) -> Found | None:
    """The last answer that the reply points at between `start` and `end`."""
    lower = reply.replace("İ", "I").lower()  # No other letter changes its length.
    marked = marker.last(reply, lower, start, end)
    if "<" in reply and "answer>" in lower and (tagged := _in_tags(reply, start, end, marked)):
        return tagged
    if marked is None:
        marked = next(filter(None, (other.last(reply, lower, start, end) for other in _ALSO_MARKERS)), None)
    found = after_marker(reply, marked, end, Place.MARKER) if marked else None
    if (
        "\\" in reply
        and "box" in reply
        and (boxed := _in_box(reply, found.start if found else start, end, found))
    ):
        return boxed
    return found or _after_phrase(reply, _PHRASE.last(reply, lower, start, end), start, end)


def after_marker(reply: str, marked: re.Match[str], end: int, place: Place) -> Found:
    """The rest of the marker's line, or else the paragraph below it."""
    start, left_open = _past_dressing(reply, marked, end)
    line_end = reply.find("\n", start, end)
    if line_end >= 0 and (
        "\n" in reply[marked.end() : start] or reply[start:line_end].rstrip().endswith(":")
    ):
        line_end = _paragraph_end(reply, start, line_end, end)
    line_end = end if line_end < 0 else line_end
    first, last = undressed(reply, start, line_end, left_open)
    found = Found(place, first, last, reply[first:last], None if last > first else Rule.CUT_OFF)
    return with_second_thoughts(found, reply, line_end, end) if line_end < end else found


def _past_dressing(reply: str, marked: re.Match[str], end: int) -> tuple[int, str]:
    """Where the answer starts, and the marks that opened before the marker and have yet to close."""
    marker_start, start = marked.span("marker")
    before = reply[reply.rfind("\n", 0, marker_start) + 1 : start]
    left_open = ""
    if not before[:-1].isalpha():
        left_open = "".join(mark for mark in "*_`" if len(re.findall(rf"\{mark}+", before)) % 2)
        left_open += "$" * (before.count("$") % 2 == 1 and "\\" in before)
    lead_in = _LEAD_IN.match(reply, start, end)
    after = lead_in.end() if lead_in else start
    if left_open and after < end and reply[after] in left_open:
        closed = end - len(reply[after:end].lstrip(left_open))
        if after == start or reply[closed : closed + 1].isspace():
            lead_in = _LEAD_IN.match(reply, closed, end)
            return (lead_in.end() if lead_in else closed), ""
    return after, left_open


def _paragraph_end(reply: str, start: int, line_end: int, end: int) -> int:
    if reply[start:line_end].rstrip().endswith(":"):
        line_end = stripped(reply, line_end, end).start
    stops = (reply.find(stop, line_end, end) for stop in ("\n\n", "\n\r\n", "\n```", "\n$$", "\n\\]"))
    return min((stop for stop in stops if stop >= 0), default=end)


def _in_tags(reply: str, start: int, end: int, marked: re.Match[str] | None) -> Found | None:
    opened = _LAST_TAG.match(reply, start, end)
    if not opened:
        return None
    closed = _CLOSING_TAG.search(reply, opened.end(), end)
    if marked and closed and marked.start("marker") >= closed.end():
        return None
    inner_start = max(opened.end(), marked.end() if marked else 0)
    first, last = undressed(reply, inner_start, closed.start() if closed else end)
    if not closed:
        return Found(Place.TAG, first, last, reply[first:last], Rule.CUT_OFF)
    found = Found(Place.TAG, first, last, reply[first:last], None if last > first else Rule.NO_ANSWER_FOUND)
    return with_second_thoughts(found, reply, closed.end(), end)


def _in_box(reply: str, start: int, end: int, marked: Found | None) -> Found | None:
    boxes: list[Span] = []
    at = start
    while opened := _BOX.search(reply, at, end):
        closed = closing_brace(reply, opened.end(), end)
        if closed is None:
            return Found(Place.BOX, opened.end(), end, reply[opened.end() : end], Rule.CUT_OFF)
        tail = _BOX_TAIL.match(reply, closed + 1, end)
        negative = reply.endswith("-", 0, opened.start())
        if boxes and boxes[-1].start == boxes[-1].end:
            boxes.pop()  # "I will put it in \boxed{}."
        boxes.append(
            Span(opened.start() - negative, tail.end() if tail else closed + 1)
            if tail or negative
            else undressed(reply, opened.end(), closed)
        )
        at, last_opened = closed + 1, opened.start()
    if not boxes:
        return None
    *rivals, text = (reply[box.start : box.end] for box in boxes)
    if marked and marked.end <= last_opened:
        rivals.append(marked.text)
    doubt = None if text else Rule.NO_ANSWER_FOUND
    if len(boxes) > _MOST_BOXES or _BOX_QUALIFIER.search(reply, max(0, last_opened - 20), last_opened):
        doubt = Rule.COMPETING_VALUES if rivals else Rule.QUALIFIED
    found = Found(Place.BOX, *boxes[-1], text, doubt, tuple(dict.fromkeys(rivals)))
    return with_second_thoughts(found, reply, at + (reply[at : at + 1] == "$"), end)


def _after_phrase(reply: str, phrase: re.Match[str] | None, start: int, end: int) -> Found | None:
    """The phrase counts on the first or last line: in between it is a step of the reasoning."""
    if not phrase:
        return None
    found = after_marker(reply, phrase, end, Place.PHRASE)
    if "\n" in reply[start : phrase.end()].lstrip() and "\n" in reply[found.end : end].rstrip():
        return None
    return found
