"""A sheet holds the adjacent open cases of one item, or the open criteria of one reply."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from review_app.board.board import Board
from review_app.ledger.identity import fingerprint
from scoring import FieldType, Grid
from scoring.graded import CRITERION, Asks
from scoring.text.words import fold

MOST_ROWS = 100
"""In one hand. The rest of a longer sheet follows as another."""
_FEWEST_SHEETS = 3
_LONGEST_SHARED = 200
_BRACKETED_LETTER = re.compile(r"\A\(([a-z])\)\Z")
_PAUSE = re.compile(r"(?<!\d)[,;]|[,;.](?!\d)|(?<=[a-z])\.")
_IDLE_ZEROS = re.compile(r"\.00?\Z|(?<=\.[1-9])0\Z")
_DIGITS = re.compile(r"(\d+)")


def section_of(field: str, asks: Asks) -> str:
    """Return the heading that a row stands under: its field, or what is asked of a reply or its figures."""
    return field if asks == "answer" else asks


def answer_group(grid: Grid, section: str, answer: str) -> str | None:
    """Return a hash that is equal for rows which give the same answer, or None for an answer too long to
    show.
    """
    if len(answer) > _LONGEST_SHARED:
        return None
    said = " ".join(_PAUSE.sub(" ", fold(answer)).split()).strip('*"“” ')
    if grid.spec_of(section).type is FieldType.AMOUNT:
        said = _IDLE_ZEROS.sub("", said)
    return fingerprint(section, _BRACKETED_LETTER.sub(r"\1", said))[:12] if said else None


def whole_sheets(board: Board, grid: Grid, offered: Sequence[int], size: int) -> list[int]:
    """Return the first few sheets of these cases, with at least `size` rows in all.

    Within a section the order comes from hashes, so a row's place says nothing of its model or its outcome.
    """
    numbers = offered[:MOST_ROWS]
    brief = dict(zip(numbers, board.briefs(numbers), strict=True))
    listed = {name: place for place, name in enumerate(grid.fields)}

    @cache
    def rubric_of(item_no: int) -> list[str]:
        return list(board.item(item_no).criteria_in(grid))

    def place(number: int) -> tuple[object, ...]:
        item_no, item, _, field, asks, answer = brief[number]
        if asks == CRITERION:
            return (rubric_of(item_no).index(field),)
        section, case = section_of(field, asks), board.id_of(number)
        group = fingerprint(item, answer_group(grid, section, answer) or case)
        return (
            listed.get(section, listed.get(section.partition("[")[0], len(listed))),
            _naturally(section),
            group,
            case,
        )

    hand: list[int] = []
    for dealt, (_, run) in enumerate(groupby(numbers, lambda n: (brief[n].item, brief[n].sheet))):
        if dealt >= _FEWEST_SHEETS and len(hand) >= size:
            break
        hand += sorted(run, key=place)
    return hand


def _naturally(name: str) -> list[str]:
    """Return a sort key that puts `lines[2]` before `lines[10]`."""
    return [part.zfill(9) if part.isdigit() else part for part in _DIGITS.split(name)]
