"""Keys that may be wrong, and the owners' decisions on them."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from review_app.board.item_table import parse_key
from review_app.errors import BadInput
from review_app.ledger.events import Draft
from review_app.ledger.payloads import ItemDropped, ItemReinstated, KeyAmended, KeyKept, Payload
from review_app.review.snapshot import Snapshot
from review_app.wording import did_you_mean
from scoring import NO_KEY, Key
from scoring.nesting import FURTHER_ROWS

KeyAction = Literal["keep", "correct", "accept", "drop", "reinstate"]
_MOST_FIELDS_LISTED = 40


@dataclass
class SuspectKey:
    item: str
    field: str
    question: str | None
    reference: list[str] | None
    """The accepted answers. None where the key says "not stated", and empty where there is no key."""
    flagged_by: list[str] = dataclasses.field(default_factory=list)
    """Reviewers who said `bad-key`."""
    notes: list[str] = dataclasses.field(default_factory=list)
    other_answer: str | None = None
    models_against: int = 0
    """How many ranked models give `other_answer`, where they are a majority."""
    models: int = 0
    checkers_matching: int = 0
    checkers: int = 0
    """Zero unless too few of the checkers match the key."""

    @property
    def why(self) -> str:
        grounds = [
            self.flagged_by and f"flagged by {', '.join(self.flagged_by)}",
            self.models_against and f"{self.models_against} of {self.models} models agree on another answer",
            self.checkers and f"{self.checkers_matching} of {self.checkers} checkers match it",
        ]
        return "; ".join(ground for ground in grounds if isinstance(ground, str))


@dataclass(frozen=True)
class KeyChange:
    """An owner's decision on a key."""

    action: KeyAction
    item: str
    field: str | None = None
    """Needed where the item has several."""
    answers: Sequence[str] | None = None
    """`correct`: the new accepted answers, None for "not stated". `accept`: the further ones."""


def suspect_keys(snapshot: Snapshot) -> list[SuspectKey]:
    """Flagged keys first. A key that an owner has kept returns only if a reviewer flags it again."""
    flags = _flags(snapshot)
    answers = snapshot.grader.compares_with_references
    outvoted = {(row["item"], row["field"]): row for row in snapshot.rows("keys.outvoted")} if answers else {}
    unconfirmed = (
        {(row["item"], row["field"]): row for row in snapshot.rows("keys.unconfirmed")} if answers else {}
    )
    places = {*flags, *outvoted, *unconfirmed}
    stored = snapshot.rows("keys.of_items", items=list({item for item, _ in places}))
    notes = snapshot.notes([seq for flagged in flags.values() for _, _, seq in flagged])
    suspects = []
    for key in stored:
        place = key["item"], key["field"]
        reference = parse_key(key["reference"])
        settled = (key["item"], key["basis"]) in snapshot.kept_keys or key["amended"] or reference is NO_KEY
        if place not in flags and (settled or place not in places):
            continue
        suspect = SuspectKey(*place, key["question"], accepted_answers(reference))
        suspect.flagged_by = sorted({author for _, author, _ in flags.get(place, ())})
        suspect.notes = [notes[seq] for _, _, seq in flags.get(place, ()) if notes[seq]]
        if vote := unconfirmed.get(place):
            suspect.checkers_matching, suspect.checkers, suspect.other_answer = (
                vote["models"],
                vote["voters"],
                vote["answer"],
            )
        if vote := outvoted.get(place):
            suspect.models_against, suspect.models, suspect.other_answer = (
                vote["models"],
                vote["voters"],
                vote["answer"],
            )
        suspects.append(suspect)
    return sorted(suspects, key=lambda s: (not s.flagged_by, not s.checkers, -s.models_against))


def keys_of(snapshot: Snapshot, item: str) -> list[SuspectKey]:
    """The item's keys as they now stand, in doubt or not, and so with no grounds."""
    return [
        SuspectKey(item, key["field"], key["question"], accepted_answers(parse_key(key["reference"])))
        for key in snapshot.rows("keys.of_items", items=[item])
    ]


def key_drafts(
    snapshot: Snapshot, changes: Sequence[KeyChange], author: str, reason: str
) -> list[Draft[Payload]]:
    by_item = defaultdict(list)
    for key in snapshot.rows("keys.of_items", items=[change.item for change in changes]):
        by_item[key["item"]].append(key)
    return [Draft(author, _decision(snapshot, change, by_item[change.item], reason)) for change in changes]


def _decision(snapshot: Snapshot, change: KeyChange, keys: list[dict[str, Any]], reason: str) -> Payload:
    if change.item in snapshot.decisions.dropped:
        if change.action != "reinstate":
            raise BadInput(f"The item {change.item!r} was dropped. Reinstate it first.")
        return ItemReinstated(item=change.item, note=reason)
    if not keys:
        known = snapshot.names("item")
        raise BadInput(f"There is no item {change.item!r}.{did_you_mean(change.item, known)}")
    if change.action == "reinstate":
        raise BadInput(f"The item {change.item!r} has not been dropped.")
    if change.action == "drop":
        return ItemDropped(item=change.item, question=keys[0]["question"], note=reason)
    key = _chosen(change, keys)
    was = accepted_answers(parse_key(key["reference"]))
    about = {"item": change.item, "field": key["field"], "question": key["question"], "note": reason}
    if change.action == "keep":
        flagged = _flags(snapshot).get((change.item, key["field"]), ())
        reopens = sorted({case for case, _, _ in flagged})
        return KeyKept(**about, reference=was, key_basis=key["basis"], reopens=reopens)
    if key["field"].endswith(FURTHER_ROWS) or key["field"] in snapshot.board.item(key["item_no"]).lists():
        raise BadInput(f"{key['field']} is a list of rows. Add a row to it in items.jsonl.")
    if was == [] and len(keys) > 1:
        raise BadInput(f"The item {change.item!r} has no reference to amend. Give it one in items.jsonl.")
    return KeyAmended(**about, over=key["file_key"], was=was, reference=_new_reference(change, was))


def _chosen(change: KeyChange, keys: list[dict[str, Any]]) -> dict[str, Any]:
    matching = [key for key in keys if change.field in (None, key["field"])]
    if len(matching) != 1:
        fields = [key["field"] for key in keys]
        listed = ", ".join(fields[:_MOST_FIELDS_LISTED]) + ", ..." * (len(fields) > _MOST_FIELDS_LISTED)
        raise BadInput(f"Name one field of the item {change.item!r}: {listed}.")
    return matching[0]


def _new_reference(change: KeyChange, was: list[str] | None) -> list[str] | None:
    if change.action not in ("correct", "accept"):
        raise BadInput(f"{change.action!r} is not one of keep, correct, accept, drop and reinstate.")
    given = [change.answers] if isinstance(change.answers, str) else change.answers
    answers = None if given is None else [answer.strip() for answer in given if answer.strip()]
    if answers == [] or (answers is None and change.action == "accept"):
        raise BadInput("Give the answer that the reference should accept.")
    if change.action == "accept" and answers:
        if was is None:
            raise BadInput(
                'This reference says "not stated", so it cannot also accept an answer. Correct it instead.'
            )
        answers = list(dict.fromkeys(was + answers))
    if answers == was:
        raise BadInput("The reference already says that.")
    return answers


def accepted_answers(key: Key) -> list[str] | None:
    return [] if key is NO_KEY else None if key is None else list(key)


def _flags(snapshot: Snapshot) -> dict[tuple[str, str], list[tuple[str, str, int]]]:
    """The case, author and event of each standing `bad-key` verdict, by item and field."""
    numbers = [number for number, consensus in snapshot.consensus.items() if consensus.verdict == "bad-key"]
    flags = defaultdict(list)
    for row in snapshot.rows("keys.of_cases", numbers=numbers):
        for opinion in snapshot.consensus[row["case_no"]].opinions:
            if opinion.verdict == "bad-key":
                flags[row["item"], row["field"]].append((row["case"], opinion.author, opinion.seq))
    return dict(flags)
