"""Sorting the replies to one item."""

import re
from decimal import Decimal
from typing import Literal

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from scoring.grid import Grid
from scoring.identity import identity_of, whole_object
from scoring.item import NO_KEY, Item, Key
from scoring.outcome import Defect, Outcome, Sorted, Span

SCORER_VERSION = "0"
RULES = {
    "no-key": "The item has no reference.",
    "empty-reply": "The reply is empty.",
    "exact": "The answer is the key.",
    "equal-value": "The answer has the key's value.",
    "different-value": "The answer has another value.",
    "abstained": "The answer abstains, as it should.",
    "false-abstention": "The answer abstains although there is a key.",
    "unfounded-value": "A value is given where none is stated.",
    "unclear": "The scorer cannot tell.",
}
_NUMBER = re.compile(r"-?\d{1,30}(?:,\d{3})*(?:\.\d+)?")


class ItemScorer:
    def __init__(self, grid: Grid, item: Item) -> None:
        self._grid, self._keys = grid, item.keys(grid)

    def sort(self, reply: str, cut_off: bool = False) -> list[Sorted]:
        whole, rows = whole_object(reply), []
        for field, key in self._keys.items():
            names = (field, *self._grid.spec_of(field).aliases)
            marker = reply.rfind(self._grid.answer_marker)
            start, end = (marker + len(self._grid.answer_marker) if marker >= 0 else 0), len(reply)
            if whole:
                start, end = next((whole.spans[n] for n in names if n in whole.spans), (0, 0))
            answer = reply[start:end].strip(' \n"*')
            start = reply.find(answer, start)
            outcome, rule = _compare(answer, key) if reply.strip() else (Outcome.WRONG, "empty-reply")
            rows.append(
                Sorted(
                    field,
                    identity_of(reply, whole, names),
                    Outcome.NEEDS_REVIEW if cut_off else outcome,
                    rule,
                    RULES[rule],
                    answer,
                    start,
                    start + len(answer),
                    hallucination=rule == "unfounded-value",
                    reworded=rule == "equal-value",
                    value=answer.casefold()[:80],
                    defect=Defect.CUT_OFF if cut_off else None,
                )
            )
        return rows


def _compare(answer: str, key: Key) -> tuple[Outcome, str]:
    abstains = answer in ("", "null", "CANNOT BE DETERMINED")
    if key is NO_KEY:
        return Outcome.NEEDS_REVIEW, "no-key"
    if key is None:
        if abstains:
            return Outcome.CORRECT, "abstained"
        return (
            (Outcome.WRONG, "unfounded-value")
            if re.search(r"\d", answer)
            else (Outcome.NEEDS_REVIEW, "unclear")
        )
    if answer in map(str.strip, key):
        return Outcome.CORRECT, "exact"
    if abstains:
        return Outcome.WRONG, "false-abstention"
    if _NUMBER.fullmatch(answer) and all(map(_NUMBER.fullmatch, key)):
        same = Decimal(answer.replace(",", "")) in [Decimal(text.replace(",", "")) for text in key]
        return (Outcome.CORRECT, "equal-value") if same else (Outcome.WRONG, "different-value")
    if answer.casefold() in map(str.casefold, key):
        return Outcome.CORRECT, "equal-value"
    return Outcome.NEEDS_REVIEW, "unclear"


def key_warnings(grid: Grid, item: Item) -> list[str]:
    return [f"{field}: the reference is blank" for field, key in item.keys(grid).items() if key == ("",)]


def _near(needle: str, text: str) -> list[Span]:
    found = fuzz.partial_ratio_alignment(needle[:200], text, score_cutoff=85) if needle else None
    return [Span(found.dest_start, found.dest_end)] if found else []


def key_mentions(grid: Grid, item: Item, field: str, reply: str) -> list[Span]:
    key = item.keys(grid).get(field)
    return [span for text in key for span in _near(text, reply)] if isinstance(key, tuple) else []


def source_matches(
    grid: Grid, item: Item, field: str, answer: str
) -> list[tuple[Span, Literal["key", "answer"]]]:
    found: list[tuple[Span, Literal["key", "answer"]]]
    found = [(span, "key") for span in key_mentions(grid, item, field, item.context or "")]
    found.extend((span, "answer") for span in _near(answer, item.context or ""))
    return found


def differences(answer: str, reference: str) -> tuple[list[Span], list[Span]]:
    edits = Indel.opcodes(answer[:2000], reference[:2000])
    return (
        [Span(edit.src_start, edit.src_end) for edit in edits if edit.tag == "delete"],
        [Span(edit.dest_start, edit.dest_end) for edit in edits if edit.tag == "insert"],
    )
