"""This module finds answers that follow a marker or "the answer is", or stand in tags or a box."""

import re
from functools import cache
from typing import NamedTuple

from scoring.answers.finding.found import Found, Place
from scoring.answers.finding.markup import closing_brace, stripped, without_markup
from scoring.answers.rules import Rule
from scoring.outcome import Span
from scoring.text.language_patterns import patterns_for
from scoring.text.languages import ANY_LANGUAGE, ENGLISH, listed

_LAST = r"(?s:.*)"
_MARKUP = r"(?:[*_`}$]{0,4}|</\w{1,6}>)"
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
BOX_GOVERNED = re.compile(
    rf"(?:\b(?:{ENGLISH.relations})|n't(?: be)?|[<>≤≥≠]|\\[lgn]eq?)[ $\\(\[]{{1,5}}\Z", re.IGNORECASE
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
_PARAGRAPH_ENDS = ("\n\n", "\n\r\n", "\n```", "\n$$", "\n\\]")
_MOST_ANSWERS = 8
_LONGEST_BARE = 3
"""An earlier answer of more words than this may only be leading up to a later one."""
_MOST_PASSED_OVER = 5
_LONGEST_LEAD = 30
_MOST_BOXES = 50
_LONGEST_GAP = 400


class Marker(NamedTuple):
    """A marker is a phrase that introduces an answer, such as `ANSWER:`."""

    pattern: re.Pattern[str]
    """It matches the text up to the last occurrence, which it captures in the group `marker`."""
    cues: tuple[str, ...]
    """Lower-case words, one of which is in every match. They are far quicker to find than the pattern."""

    def last(self, reply: str, start: int, end: int) -> re.Match[str] | None:
        """Return the last match that is not part of "a wrong answer:" or "explanation of the answer:"."""
        if not _has_any(self.cues, reply[start:end]):
            return None
        for _ in range(_MOST_PASSED_OVER):
            marked = self.pattern.match(reply, start, end)
            end = marked.start("marker") if marked else 0
            if not end or reply[end - 1] != " " or not _NOT_OWN.search(reply, max(0, end - 12), end):
                return marked
        return None


def _has_any(cues: tuple[str, ...], text: str) -> bool:
    return any(map(text.replace("İ", "I").lower().__contains__, _needed(cues, text.isascii())))


@cache
def _needed(cues: tuple[str, ...], is_ascii: bool) -> list[str]:
    """Return the cues that such a text can have, less those that hold another."""
    possible = {cue for cue in cues if cue.isascii() or not is_ascii}
    return [cue for cue in possible if not any(other in cue for other in possible - {cue})]


def _marker(pattern: str, *cues: str) -> Marker:
    return Marker(re.compile(_LAST + pattern, re.IGNORECASE), cues)


_ALSO_MARKERS = (
    _marker(
        rf"(?P<marker>{_WORD_START}(?:{ANY_LANGUAGE.answer_markers}){_MARKUP} ?[:：])",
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
_ANY_CUE = (*_PHRASE.cues, "####", "box")
_LEAD_IN = re.compile(r"(?:[\s}]|</\w{1,6}>|```\w*+\n|\$\$\s*\n|\\\[\s*\n|\\(?:quad|[ ,;])|[>#]++ )*+")


@cache
def grid_marker(marker: str) -> Marker:
    """Return the benchmark's own marker, allowing for markup, case and a space before its colon."""
    marker = marker.strip() or marker
    stem = marker.rstrip(":： ") or marker
    words = r"\s".join(map(re.escape, stem.split())) or re.escape(stem)
    # "A:" in any case would also be the end of "Option a:".
    words = f"(?i:{words})" if len(stem) > 2 else words
    left = r"(?<![A-Za-z])" if stem[0].isalpha() else ""
    right = rf"{_MARKUP} ?[:：]" if stem != marker else r"(?![A-Za-z])(?: ?:)?" if stem[-1].isalpha() else ""
    cue = (stem.split() or [stem])[0].lower()
    return Marker(re.compile(rf"{_LAST}(?P<marker>{left}{words}{right})"), (cue if cue.isascii() else "",))


def may_mark_an_answer(text: str, marker: Marker) -> bool:
    """Return whether the text could have a marked answer of any kind. That is quicker than finding one."""
    return _has_any(_ANY_CUE, text) or marker.last(text, 0, len(text)) is not None


def find_marked(reply: str, start: int, end: int, marker: Marker, question: str) -> Found | None:
    """Return the last marked answer, or None. Earlier ones that were not withdrawn become its rivals."""
    found, at = _last_marked(reply, start, end, marker)
    if not found:
        return None
    later, first_at = found, at
    for _ in range(_MOST_ANSWERS if _has_any(marker.cues + _ANY_CUE, reply[start:at]) else 0):
        earlier, earlier_at = _last_marked(reply, start, at, marker, anywhere=True)
        if earlier is None:
            break
        is_example = _is_example(earlier, reply, earlier_at, question)
        said = _FIRST_CLAUSE.match(earlier.text)
        if said and not is_example and _is_corrected(reply[earlier.start + said.end() : later.start]):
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
    """Return whether the marker at `at` is only quoted: after "such as", or in the question's words."""
    lead = reply[max(0, at - _LONGEST_LEAD) : at].rpartition("\n")[2]
    return bool(lead) and bool(
        _CITING.search(lead) or (lead.count(" ") > 2 and lead + reply[at : at + 6] in question)
    )


def _last_marked(
    reply: str, start: int, end: int, marker: Marker, anywhere: bool = False
) -> tuple[Found | None, int]:
    """Return the last answer between `start` and `end`, and the position where its marker begins."""
    marked = marker.last(reply, start, end)
    if tagged := _in_tags(reply, start, end, marked):
        return tagged
    if marked is None:
        marked = next(filter(None, (other.last(reply, start, end) for other in _ALSO_MARKERS)), None)
    found = after_marker(reply, marked, end, Place.MARKER) if marked else None
    at = marked.start("marker") if marked else start
    if boxed := _in_box(reply, found.start if found else start, end, found):
        return boxed, at
    # "Sorry. The correct answer is…" replaces the marked answer that it takes back.
    phrase = _PHRASE.last(reply, found.end if found else start, end)
    if not phrase or (found and not _is_corrected(reply[found.end : phrase.start("marker")])):
        return found, at
    found = after_marker(reply, phrase, end, Place.PHRASE)
    # On neither the first line nor the last, the phrase is a step of the reasoning.
    is_step = "\n" in reply[start : phrase.end()].lstrip() and "\n" in reply[found.end : end].rstrip()
    return None if is_step and not anywhere else found, phrase.start("marker")


def after_marker(reply: str, marked: re.Match[str], end: int, place: Place) -> Found:
    """Return the answer after a marker: the rest of its line, or else the paragraph below it."""
    start, left_open = _past_markup(reply, marked, end)
    line_end = _first_of(reply, start, end, "\n")
    announces = reply[start:line_end].rstrip().endswith(":")
    if announces or "\n" in reply[marked.end() : start]:
        below = stripped(reply, line_end, end).start if announces else line_end
        line_end = _first_of(reply, below, end, *_PARAGRAPH_ENDS)
    first, last = without_markup(reply, start, line_end, left_open)
    doubt = None if last > first else Rule.CUT_OFF
    return Found(place, first, last, reply[first:last], doubt, rest=reply[line_end:end].rstrip())


def _past_markup(reply: str, marked: re.Match[str], end: int) -> tuple[int, str]:
    """Return where the answer starts, and the marks that opened before the marker and are still open."""
    marker_start, start = marked.span("marker")
    before = reply[reply.rfind("\n", 0, marker_start) + 1 : start]
    left_open = ""
    if not before[:-1].isalpha():
        left_open = "".join(
            mark for mark in "*_`" if mark in before and len(re.findall(rf"\{mark}+", before)) % 2
        )
        left_open += "$" * (before.count("$") % 2 == 1 and "\\" in before)
    lead_in = _LEAD_IN.match(reply, start, end)
    after = lead_in.end() if lead_in else start
    if left_open and after < end and reply[after] in left_open:
        closed = end - len(reply[after:end].lstrip(left_open))
        if after == start or reply[closed : closed + 1].isspace():
            lead_in = _LEAD_IN.match(reply, closed, end)
            return (lead_in.end() if lead_in else closed), ""
    return after, left_open


def _first_of(reply: str, start: int, end: int, *stops: str) -> int:
    """Return where the first of these strings occurs, or `end` if none does."""
    return min((at for stop in stops if (at := reply.find(stop, start, end)) >= 0), default=end)


def _in_tags(reply: str, start: int, end: int, marked: re.Match[str] | None) -> tuple[Found, int] | None:
    if not (openings := list(_TAG.finditer(reply, start, end))):
        return None
    opened = openings[-1]
    closed = _CLOSING_TAG.search(reply, opened.end(), end)
    if marked and closed and marked.start("marker") >= closed.end():
        return None
    inner_start = max(opened.end(), marked.end() if marked else 0)
    inner = without_markup(reply, inner_start, closed.start() if closed else end)
    found = Found.between(Place.TAG, reply, *inner, Rule.CUT_OFF)
    if closed:
        doubt = None if found.text else Rule.NO_ANSWER_FOUND
        found = found._replace(doubt=doubt, rest=reply[closed.end() : end].rstrip())
    return found, opened.start()


def _is_blank(reply: str, box: Span) -> bool:
    """Return whether the box is empty or holds a placeholder, as in "I will put it in a box"."""
    return box.start == box.end or bool(_PLACEHOLDER.fullmatch(reply, *box))


def _in_box(reply: str, start: int, end: int, marked: Found | None) -> Found | None:
    boxes: list[Span] = []
    at = start
    while opened := _BOX.search(reply, at, end):
        closed = closing_brace(reply, opened.end(), end)
        if closed is None:
            return Found.between(Place.BOX, reply, opened.end(), end, Rule.CUT_OFF)
        tail = _BOX_TAIL.match(reply, closed + 1, end)
        negative = reply.endswith("-", 0, opened.start())
        if boxes and (
            _is_blank(reply, boxes[-1]) or _is_corrected(reply[at : opened.start()][-_LONGEST_GAP:])
        ):
            boxes.pop()
        boxes.append(
            Span(opened.start() - negative, tail.end() if tail else closed + 1)
            if tail or negative
            else without_markup(reply, opened.end(), closed)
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
    before = reply[max(0, last_opened - 20) : last_opened]
    is_part = _BOX_INSIDE.search(before) or _BOX_GOES_ON.match(reply, at)
    if is_part or len(boxes) > _MOST_BOXES or BOX_GOVERNED.search(before):
        doubt = Rule.COMPETING_VALUES if rivals else Rule.UNREAD
    rest = reply[at:end].removeprefix("$").rstrip(" \n.$")
    return Found(Place.BOX, *boxes[-1], text, doubt, tuple(dict.fromkeys(rivals)), rest)


def _is_corrected(between: str) -> bool:
    """Return whether what stands between two answers withdraws the first."""
    patterns = patterns_for(between[:_LONGEST_GAP])
    said = patterns["@harmless"].sub("", between)
    return bool(patterns["@correcting"].search(said))
