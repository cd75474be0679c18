"""Answers that the reply points at: after a marker, in tags, in a box, or after "the answer is"."""

import re
from collections import deque
from functools import cache
from typing import NamedTuple

from scoring.answers.finding.dressing import closing_brace, stripped, undressed
from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.second_thoughts import is_corrected, with_second_thoughts
from scoring.answers.rules import Rule
from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import Cues

_LAST = r"(?s:.*)"
_DRESS = r"(?:[*_`}$]{0,4}|</\w{1,6}>)"
_TAG = re.compile(r"<(?:final[_ ]?)?answer>|<\|begin_of_box\|>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(?:final[_ ]?)?answer>|<\|end_of_box\|>", re.IGNORECASE)
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BOX_TAIL = re.compile(
    r"(?:\$|\\[)\]])? ?(?:\\?%|\\(?:sqrt|pi|times|cdot)[^$\n]{0,40}|(?:thousand|million|billion"
    r"|trillion|lakh|crore)\b)"
)
# The box is only a part of a formula.
_BOX_INSIDE = re.compile(r"(?:[\d^/]|\^\{|\\(?:sqrt|d?frac|log|ln|sin|cos|tan)[{(]?|\}\{)\Z")
_BOX_GOES_ON = re.compile(r"\^(?!\{?\\circ)|/\d| ?[+*] ?\d")
_BOX_QUALIFIER = re.compile(
    r"(?:\b(?:not|or|than|maybe|perhaps|least|most)|n't(?: be)?)[ $\\(\[]{1,5}\Z", re.IGNORECASE
)
# Japanese and Chinese put no space before a word.
_WORD_START = r"(?:(?<![^\W_])|(?=[\u3040-\u9fff]))"
_NOT_OWN = re.compile(rf"\b(?:{ANY_LANGUAGE.not_own}) \Z", re.IGNORECASE)
# What stands for the answer where a reply repeats the format that it was given.
_PLACEHOLDER = re.compile(
    rf"[<\[{{$(]?(?i:{ANY_LANGUAGE.placeholder})[>\]}})]?(?:,? where .*)?|\(?X+\)?|\.\.\.|…|\?|_+"
)
_CITING = re.compile(rf"\b(?:{ANY_LANGUAGE.citing})\W{{1,4}}\Z|\w [\"“]\Z", re.IGNORECASE)
_FIRST_CLAUSE = re.compile(r"[^\n]{1,80}?(?=[.。](?:\s|\Z)|\n|\Z)")
_MOST_ANSWERS = 8
_LONGEST_BARE = 3
"""Words."""
_MOST_PASSED_OVER = 5
_LONGEST_LEAD = 30
_MOST_BOXES = 50
_LONGEST_GAP = 400


class Marker(NamedTuple):
    """Words that point at an answer."""

    pattern: re.Pattern[str]
    """It matches up to their last occurrence, with the group `marker`."""
    cues: Cues
    sign: str = ""
    """In lower case, what shows that a text has another of them."""

    def last(self, reply: str, lower: str, start: int, end: int) -> re.Match[str] | None:
        """The last that is not part of "a wrong answer:" or "explanation of the answer:"."""
        if (first := self.cues.first_in(lower, end)) < 0:
            return None
        start = max(start, first - _LONGEST_LEAD)
        for _ in range(_MOST_PASSED_OVER):
            marked = self.pattern.match(reply, start, end)
            end = marked.start("marker") if marked else 0
            if not end or reply[end - 1] != " " or not _NOT_OWN.search(reply, max(0, end - 12), end):
                return marked
        return None


def _marker(pattern: str, *cues: str) -> Marker:
    return Marker(re.compile(_LAST + pattern, re.IGNORECASE), Cues(*cues))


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
    rf"(?P<marker>(?:{ANY_LANGUAGE.answer_phrase}) ?:?)",
    *listed(ANY_LANGUAGE.answer_markers),
    *listed(ANY_LANGUAGE.phrase_cues),
)
_ANY_CUE = Cues(*_PHRASE.cues.words, "####", "\\box", "\\fbox", "_box|")
_LEAD_IN = re.compile(r"(?:[\s}]|</\w{1,6}>|```\w*+\n|\$\$\s*\n|\\\[\s*\n|\\(?:quad|[ ,;])|[>#]++ )*+")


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
    cue = cue if cue.isascii() else ""
    sign = f"{cue}:" if len(stem) <= 2 and stem != marker else cue
    return Marker(re.compile(rf"{_LAST}(?P<marker>{left}{words}{right})"), Cues(cue), sign)


def find_marked(reply: str, start: int, end: int, marker: Marker, question: str) -> Found | None:
    """The last answer that the reply points at, with the earlier ones that it has not withdrawn as rivals."""
    lower = reply.replace("İ", "I").lower()  # No other letter changes its length.
    found, at = _last_marked(reply, lower, start, end, marker)
    if not found or at == start:
        return found
    before, later, first_at = lower[start:at], found, at
    has_more = _ANY_CUE.any_in(before) or marker.sign in before
    for _ in range(_MOST_ANSWERS if has_more else 0):
        earlier, earlier_at = _last_marked(reply, lower, start, at, marker, anywhere=True)
        if earlier is None:
            break
        is_example = _is_example(earlier, reply, earlier_at, question)
        said = _FIRST_CLAUSE.match(earlier.text)
        if said and not is_example and is_corrected(reply[earlier.start + said.end() : later.start]):
            break
        if found is later and earlier.text and _is_example(found, reply, at, question):
            found = earlier = earlier._replace(doubt=None if earlier.doubt is Rule.UNREAD else earlier.doubt)
        elif said and not is_example:
            # One kind of marker may only lead up to another: "The answer is <answer>…".
            is_lead = earlier.place is not later.place and (
                len(said[0].split()) > _LONGEST_BARE or not reply[earlier.start + said.end() : at].strip(" ")
            )
            if not is_lead:
                found = found._replace(rivals=(*found.rivals, said[0]))
        later, at = earlier, earlier_at
    if _is_cited(reply, first_at, question):
        return found._replace(doubt=Rule.NO_ANSWER_FOUND) if found.start >= first_at else found
    return found


def _is_example(found: Found, reply: str, at: int, question: str) -> bool:
    written = reply[at : found.end]
    is_quoted = found.text and written in question and re.search(rf"{re.escape(written)}(?!\w)", question)
    return bool(is_quoted or _PLACEHOLDER.fullmatch(found.text)) or _is_cited(reply, at, question)


def _is_cited(reply: str, at: int, question: str) -> bool:
    """Whether the marker at `at` is spoken of: after "such as", or amid the question's own words."""
    lead = reply[max(0, at - _LONGEST_LEAD) : at].rpartition("\n")[2]
    return bool(lead) and bool(
        _CITING.search(lead) or (lead.count(" ") > 2 and lead + reply[at : at + 6] in question)
    )


def _last_marked(
    reply: str, lower: str, start: int, end: int, marker: Marker, anywhere: bool = False
) -> tuple[Found | None, int]:
    """The last answer between `start` and `end`, and where that which points at it begins."""
    marked = marker.last(reply, lower, start, end)
    if (
        "<" in reply
        and ("answer>" in lower or "_box|>" in lower)
        and (tagged := _in_tags(reply, start, end, marked))
    ):
        return tagged
    if marked is None:
        marked = next(filter(None, (other.last(reply, lower, start, end) for other in _ALSO_MARKERS)), None)
    found = after_marker(reply, marked, end, Place.MARKER) if marked else None
    at = marked.start("marker") if marked else start
    if (
        "\\" in reply
        and "box" in reply
        and (boxed := _in_box(reply, found.start if found else start, end, found))
    ):
        return boxed, at
    # "Sorry. The correct answer is…" replaces the marked answer that it takes back.
    is_open = not found or found.doubt is Rule.RETRACTED
    if not is_open or not (phrase := _PHRASE.last(reply, lower, found.end if found else start, end)):
        return found, at
    if found and (
        "\n" in reply[phrase.end() : end].rstrip() or not is_corrected(reply[found.end : phrase.end()], True)
    ):
        return found, at
    found = after_marker(reply, phrase, end, Place.PHRASE)
    # On neither the first line nor the last, the phrase is a step of the reasoning.
    is_step = "\n" in reply[start : phrase.end()].lstrip() and "\n" in reply[found.end : end].rstrip()
    return None if is_step and not anywhere else found, phrase.start("marker")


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


def _in_tags(reply: str, start: int, end: int, marked: re.Match[str] | None) -> tuple[Found, int] | None:
    opened = next(iter(deque(_TAG.finditer(reply, start, end), maxlen=1)), None)
    if not opened:
        return None
    closed = _CLOSING_TAG.search(reply, opened.end(), end)
    if marked and closed and marked.start("marker") >= closed.end():
        return None
    inner_start = max(opened.end(), marked.end() if marked else 0)
    first, last = undressed(reply, inner_start, closed.start() if closed else end)
    if not closed:
        return Found(Place.TAG, first, last, reply[first:last], Rule.CUT_OFF), opened.start()
    found = Found(Place.TAG, first, last, reply[first:last], None if last > first else Rule.NO_ANSWER_FOUND)
    return with_second_thoughts(found, reply, closed.end(), end), opened.start()


def _is_blank(reply: str, box: Span) -> bool:
    """ "I will put it in \\boxed{}."""
    return box.start == box.end or bool(_PLACEHOLDER.fullmatch(reply, *box))


def _in_box(reply: str, start: int, end: int, marked: Found | None) -> Found | None:
    boxes: list[Span] = []
    at = start
    while opened := _BOX.search(reply, at, end):
        closed = closing_brace(reply, opened.end(), end)
        if closed is None:
            return Found(Place.BOX, opened.end(), end, reply[opened.end() : end], Rule.CUT_OFF)
        tail = _BOX_TAIL.match(reply, closed + 1, end)
        negative = reply.endswith("-", 0, opened.start())
        if boxes and (
            _is_blank(reply, boxes[-1]) or is_corrected(reply[at : opened.start()][-_LONGEST_GAP:])
        ):
            boxes.pop()
        boxes.append(
            Span(opened.start() - negative, tail.end() if tail else closed + 1)
            if tail or negative
            else undressed(reply, opened.end(), closed)
        )
        at, last_opened = closed + 1, opened.start()
    if not boxes:
        return None
    if len(boxes) > 1 and _is_blank(reply, boxes[-1]):
        boxes.pop()
    *rivals, text = (reply[box.start : box.end] for box in boxes)
    if marked and marked.end <= last_opened:
        rivals.append(marked.text)
    doubt = None if text else Rule.NO_ANSWER_FOUND
    if len(boxes) > _MOST_BOXES or _BOX_QUALIFIER.search(reply, max(0, last_opened - 20), last_opened):
        doubt = Rule.COMPETING_VALUES if rivals else Rule.QUALIFIED
    elif _BOX_INSIDE.search(reply, max(0, last_opened - 12), last_opened) or _BOX_GOES_ON.match(reply, at):
        doubt = Rule.UNREAD
    found = Found(Place.BOX, *boxes[-1], text, doubt, tuple(dict.fromkeys(rivals)))
    return with_second_thoughts(found, reply, at + (reply[at : at + 1] == "$"), end)
