"""The short texts that a row shows beside its answer."""

import re
from dataclasses import dataclass

from review_app.review.cards.formulas import widened
from review_app.review.cards.marked_text import Piece, marked
from scoring import NO_REFERENCE, Span
from scoring.answers.rows import AlignedRows
from scoring.text.sentences import Sentences

_REACH = 160
_CLOSING = 220
_ELLIPSIS: Piece = ("… ", "")
_WORD = re.compile(r"(?<![\\\w])[^\W_]")
_LISTED_OPTION = re.compile(r"(?:\A|(?<=\s))\(?([A-Z])[).:] +(.+?)(?=\s+\(?[A-Z][).:] |\n|\Z)")
_OPTION_LINE = re.compile(r"^ *\(?([A-Z])[).:] +(.+)", re.MULTILINE)
_LEAD_IN = r"(?i:(?:(?:the )?(?:\w+ )?answer(?: is|:) )?(?:option |choice )?)"
_CHOSEN = re.compile(rf"\W*{_LEAD_IN}\(?((?:[A-Z]\b(?:\W|and|or)*)+)|\W*([a-z])\W*")


@dataclass(frozen=True)
class LineItem:
    """The reference's row and the reply's row that a cell stands in. A missing row or cell is None."""

    columns: list[str]
    judged: int
    """The index of the column that is being judged."""
    reference: list[str | None] | None
    reply: list[str | None] | None

    @classmethod
    def of(cls, rows: AlignedRows) -> "LineItem":
        """Return the line item for two rows that the scorer has paired."""
        cells = [
            None if cell is NO_REFERENCE else "not stated" if cell is None else cell[0]
            for cell in rows.reference or ()
        ]
        return cls(rows.columns, rows.columns.index(rows.column), cells or None, rows.reply)


def sentence_of(reply: str, answer: Span) -> list[Piece]:
    """Return the sentence that the answer came from, or nothing if it has no other words."""
    if answer.end - answer.start > _REACH:
        return []
    sentence = Sentences(reply).around(answer)
    near = Span(max(sentence.start, answer.start - _REACH), min(sentence.end, answer.end + _REACH))
    start, end = widened(reply, near)
    if not _WORD.search(f"{reply[start : answer.start]} {reply[answer.end : end]}"):
        return []
    pieces = marked(reply[start:end], [(Span(answer.start - start, answer.end - start), "answer")])
    return [_ELLIPSIS] * (start > sentence.start) + pieces + [(" …", "")] * (end < sentence.end)


def closing_words(reply: str) -> list[Piece]:
    """Return the end of a reply, which tells it from the others where it has no short answer."""
    text = reply.strip()
    if len(text) <= _CLOSING:
        return marked(text)
    start = widened(text, Span(text.find(" ", -_CLOSING) + 1 or len(text) - _CLOSING, len(text))).start
    return [_ELLIPSIS, *marked(text[start:])]


def option_text(question: str | None, choice: str) -> str | None:
    """Return the options that a question lists under the letters of `choice`, if that is only letters."""
    chosen = _CHOSEN.fullmatch(choice)
    if not (question and chosen):
        return None
    lines = _OPTION_LINE.findall(question)
    options = dict(lines if len(lines) > 1 else _LISTED_OPTION.findall(question))
    letters = re.findall(r"\b[A-Z]\b", chosen[1] or chosen[2].upper())
    if not options.keys() >= {"A", "B", *letters}:
        return None
    return " · ".join(options[letter].strip() for letter in letters)
