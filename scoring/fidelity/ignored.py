"""This module finds the parts of a text whose digits are no claim about the subject."""

import re
from collections.abc import Iterator

from scoring.outcome import Span
from scoring.text.languages import ANY_LANGUAGE
from scoring.text.reasoning import reasoning_spans

_LINE_LEAD = r"^[ \t>#*_•-]{0,12}"
_NUMBERED_LINE = r"(?:\d{1,2}\.(?:\d{1,2}\.)?(?=[\s*]|[^\W\d])|[(（]?\d{1,2}[)）．、](?!\d))"
_NUMBERED_HEADING = r"^#{1,6} \d{1,2}(?:\.\d{1,2}){1,2}(?= [A-Z가-힣])"
_NAMED_STEP = r"(?:step|point|part|section|étape|partie) \d{1,2}(?= ?[:.)])"
_LIST_MARKER = re.compile(
    rf"{_LINE_LEAD}(?:{_NUMBERED_LINE}|(?i:{_NAMED_STEP}))|{_NUMBERED_HEADING}", re.MULTILINE
)
_INLINE_MARKER = re.compile(r"(?<!\S)\(?(\d{1,2})[).](?= [^\W\d])")
_FOOTNOTE = r"\[\^?\d{1,2}\]|(?<=[A-Za-z])\(\d\)"
_ADDRESS = r"(?:https?://|www\.)[!-(*-~]{1,500}"
_MARKUP = r"</?[a-z][a-z1-6]{0,9}(?: [a-z-]{1,20}=[^<>]{1,300})?>|&#\w{1,6};|\\u[0-9a-fA-F]{4}"
_NUMBERED_SOURCE = r"\b(?:Review(?:er)?|Customer|Passage|Paragraph|Source|Option) #?\d\b(?![.,/]\d|[ -]star)"
_MARKS_AND_ADDRESSES = re.compile(f"{_FOOTNOTE}|{_ADDRESS}|{_MARKUP}|{_NUMBERED_SOURCE}")

_COUNT = r"(?:\d{1,5}(?:[-–~]\d{1,5})?|\b(?:two|three|four|five|six|ten|deux|trois|quatre|cinq))"
_QUALIFIER = "(?:(?:key|main|short|brief|major|concise) )?"
_OWN_LENGTH = rf"{_COUNT}[ -]?{_QUALIFIER}(?:{ANY_LANGUAGE.parts_of_a_text})"
_ABOUT_ITSELF = re.compile(ANY_LANGUAGE.summary_words, re.IGNORECASE)
_LENGTH = re.compile(_OWN_LENGTH, re.IGNORECASE)
_LENGTH_NOTE = re.compile(
    rf"(?:word|character) count\W{{1,5}}\d{{1,5}}|(?:글자|단어) ?수\W{{1,5}}\d{{1,5}}"
    r"|\d{1,5}[ -]words? (?:limit|count|long|or (?:less|fewer))\b|(?:with)?in \d{1,5} words(?= ?:)"
    rf"|(?:^|[(\[（])(?:about |approx\. |exactly |약 |約)?{_OWN_LENGTH}(?:[)\]）]|\.?$)",
    re.IGNORECASE | re.MULTILINE,
)
_RATING_SCALE = re.compile(
    r"(?:\d|stars?|rating|score)\)? (?:out of (?:a possible )?|sur )(?P<of>5(?:\.0)?|five|10|ten)\b(?![.,]\d)"
    r"(?! (?!stars?|points?|étoiles|on|in|from|by|for|and|with|based|according)[a-z]{3,}(?:s|le|en)\b)"
    r"|\d\.\d ?/ ?(?P<over>5(?:\.0)?|10)\b|scale of (?P<range>[01] ?(?:to|-) ?(?:5|10))\b"
    r"|(?P<points>5|five|10|ten)[ -](?:point|star) (?:rating )?scale\b"
    r"|(?P<full>5|10|100)점? ?(?:만점|点満点)"
)
_TO_PERCENT = re.compile(r"(?:(?<=[\d)\]]) ?[*×x]|\\times|multipl\w{1,4} by) ?100%?(?![.,]?\d)")
_CLAUSE = re.compile(r"[^.:。：\n]+")


def numbering_and_markup(text: str) -> list[Span]:
    """Return the spans of list markers, footnote marks, web addresses and markup."""
    return [*_spans(_LIST_MARKER, text), *_spans(_MARKS_AND_ADDRESSES, text), *_inline_markers(text)]


def remarks(reply: str) -> list[Span]:
    """Return the spans where a reply reasons aloud, speaks of its own length or multiplies by 100.

    The top of a rating scale is among them: no source states the 5 of `4.5 out of 5 stars`.
    """
    spans = reasoning_spans(reply) + _spans(_LENGTH_NOTE, reply) + _spans(_TO_PERCENT, reply)
    for clause in _CLAUSE.finditer(reply):
        if _ABOUT_ITSELF.search(clause[0]):
            spans += _spans(_LENGTH, reply, *clause.span())
    return spans + _spans(_RATING_SCALE, reply)


def _spans(pattern: re.Pattern[str], text: str, *window: int) -> list[Span]:
    """Return the span of each match, or that of its named group if it has one."""
    return [Span(*match.span(match.lastgroup or 0)) for match in pattern.finditer(text, *window)]


def _inline_markers(text: str) -> Iterator[Span]:
    """Yield the markers of `(1) ... (2) ...` in a line. Only counting from 1 tells them from figures."""
    run: list[re.Match[str]] = []
    for marker in _INLINE_MARKER.finditer(text):
        if int(marker[1]) == 1:
            run = [marker]
        elif run and int(marker[1]) == len(run) + 1 and _follows(run[-1], marker):
            run.append(marker)
            yield from (Span(*step.span()) for step in run[-2:])


def _follows(earlier: re.Match[str], later: re.Match[str]) -> bool:
    return earlier[0][-1] == later[0][-1] and later.start() - earlier.end() < 300
