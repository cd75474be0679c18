"""This module finds where the model's own turn starts and ends, and recognises error messages."""

import re

from rapidfuzz import fuzz

from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE, listed
from scoring.text.locales import any_of
from scoring.text.reasoning import has_tags, outside_reasoning, reasoning_spans

_HEADINGS = any_of(listed(ANY_LANGUAGE.question_headings))
_HEADING = rf"[#*\[ ]{{0,6}}+(?i:{_HEADINGS}) ?\d{{0,3}}(?:\]|\**(?: ?[:：]|(?<=\d)\.|(?=\n)))"
_OPENING_HEADING = re.compile(rf"\s*{_HEADING}")
_LATER_HEADING = re.compile(rf"\n{_HEADING}")
_INLINE_HEADING = re.compile(r" Question: [^\n?]{1,300}\?")
_NEW_TURN = re.compile(
    r"<[|｜](?:im_start\|>user|start_header_id\|>user|start\|>user|[Uu]ser[|｜]>|endoftext\|>)"
    r"|<start_of_turn>user|\[INST\]|(?<=>)(?:Human|User):"
)
_ANSWERED = re.compile(rf"(?i:{ANY_LANGUAGE.answer_markers})|####|\\boxed|\nA:")
_FINAL = re.compile("final answer", re.IGNORECASE)
_LONGEST_QUESTION = 300
_SAME_QUESTION = 90
_SHORTEST_ECHO = 20
_MOST_HEADINGS = 5

_ERROR_TEXT = re.compile(
    r"""\s* (?: \W{0,2} (?:[A-Z]+_|API\ )?(?:ERROR|FAILED|TIMEOUT)(?:_[A-Z]+)? (?:\W{0,2}\s*\Z | [\]>:])
      | \W{0,2} (?:[\w.]+\.)? (?-i:[A-Z]\w*(?:Error|Exception|Timeout|Exhausted)) (?:[:(]|\Z)
      | [\[<(](?:no|empty)\ (?:response|output)\b
      | Traceback\ \(most | \{\s*["'](?:type["']:\s*["'])?error["']\s*[:,]\s*[{"'] | <!DOCTYPE\ html | <html
      | (?:[\w.]+\ ){0,2}? (?: (?:error|status)(?:\ code)?:?\ \(?[45]\d\d\)?\ ?[-:–]
                             | error\ code:?\ [45]\d\d | HTTP(?:/[\d.]+|\ error)?\ [45]\d\d\b )
      | (?:error\W{1,3})? (?:[45]\d\d\W{1,3})? (?:(?:the|an?|your)\ )?
        (?: too\ many\ requests | internal\ server\ error | bad\ gateway | gateway\ time-?\ ?out
          | service\ (?:is\ )?(?:temporarily\ )?unavailable | rate[- ]limit\ (?:exceeded|reached)
          | (?:request|connection|read|operation|call)\ (?:has\ )?(?:timed\ out|failed|reset|refused|error)
          | (?:model|server|engine)\ is\ (?:currently\ )?overloaded | (?:unexpected\ )?error\ occurred
          | (?:sorry,\ )?something\ went\ wrong
          | quota\ exceeded | you\ exceeded\ your | context\ length\ exceeded | invalid\ api\ key
          | upstream\ connect\ error | this\ model's\ maximum\ context ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_ERRORS = re.compile(
    r"\b(?:error|exception|status|HTTP|raise[sd]?|throws?|logs?|output)\b", re.IGNORECASE
)
_LONGEST_ERROR = 2000


def own_turn(reply: str, question: str) -> tuple[Span | None, bool]:
    """Return the span of the model's answer, and whether it goes on to a turn that it made up.

    The span leaves out reasoning and an echo of the question. It is None if the reasoning never ends.
    """
    end = _next_turn(reply, question)
    reply = reply[:end]
    span = outside_reasoning(reply)
    if span and len(question) >= _SHORTEST_ECHO:
        echo = reply.find(question.strip(), span.start, span.start + len(question) + _SHORTEST_ECHO)
        echo_end = echo + len(question.strip())
        if echo >= 0 and reply[echo_end : span.end].strip():
            span = Span(echo_end, span.end)
    return span, end is not None


def _next_turn(reply: str, question: str) -> int | None:
    start, end = 0, None
    if has_tags(reply):
        turns = (turn.start() for turn in _NEW_TURN.finditer(reply, 1))
        end = next((at for at in turns if not _is_echo(reply, at, question)), None)
        spans = reasoning_spans(reply[:end])
        start = spans[0].end if spans else 0
    inline = _INLINE_HEADING.search(reply, start, end or len(reply))
    if inline and _ANSWERED.search(reply, start, inline.start()):
        end = inline.start()
    opening = _OPENING_HEADING.match(reply, start)
    if opening and question and not _is_echo(reply, opening.end(), question):
        return end  # It puts questions to itself, as a way of working.
    at = opening.end() if opening else start
    for _ in range(_MOST_HEADINGS):
        if not (heading := _LATER_HEADING.search(reply, at, end or len(reply))):
            break
        at, before = heading.end(), reply[start : heading.start()].rstrip()
        asked = reply[at : at + _LONGEST_QUESTION]
        if not before or before.endswith(":") or _is_echo(reply, at, question):
            continue
        # A line of a form may be named "User" or "Problem" too.
        is_question = "?" in asked or "？" in asked or _ANSWERED.search(reply, at)
        if is_question and (_ANSWERED.search(before) or not _FINAL.search(reply, at)):
            return heading.start()
    return end


def _is_echo(reply: str, at: int, question: str) -> bool:
    """Return whether the item's own question is repeated at `at`, with all of its figures."""
    wanted, given = question[:_LONGEST_QUESTION], reply[at : at + min(len(question), _LONGEST_QUESTION) + 40]
    same_figures = set(re.findall(r"\d+", wanted)) <= set(re.findall(r"\d+", given))
    return bool(wanted) and same_figures and fuzz.partial_ratio(wanted, given) >= _SAME_QUESTION


def is_error_text(reply: str, question: str) -> bool:
    """Return whether the reply is what a client or a harness writes when a call fails."""
    if len(reply) >= _LONGEST_ERROR or not _ERROR_TEXT.match(reply):
        return False
    return not _ABOUT_ERRORS.search(question) or "$ERROR$" in reply or "Error code:" in reply
