"""References that may be wrong, and the owners' decisions on them."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Literal

from review_app.board.item_table import stored_reference
from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.ledger.payloads import (
    ItemDropped,
    ItemReinstated,
    Payload,
    QuestionReworded,
    ReferenceAmended,
    ReferenceKept,
)
from review_app.rows import Row, grouped
from review_app.wording import did_you_mean
from scoring import NO_REFERENCE, Item, ParsedReference
from scoring.nesting import FURTHER_ROWS

ReferenceAction = Literal["keep", "correct", "accept", "reword", "drop", "reinstate"]
_MOST_FIELDS_LISTED = 40
_TALLY = itemgetter("models", "voters", "answer")


@dataclass
class SuspectReference:
    """A reference, with the reasons for doubting it."""

    item: str
    field: str
    question: str | None
    reference: list[str] | None
    """The accepted answers.

    None where the reference says "not stated", and empty where there is no reference.
    """
    flagged_by: list[str] = dataclasses.field(default_factory=list)
    """Reviewers who said `bad-key`."""
    notes: list[str] = dataclasses.field(default_factory=list)
    other_answer: str | None = None
    models_against: int = 0
    """How many ranked models give `other_answer`, where they are a majority."""
    models: int = 0
    checkers_matching: int = 0
    checkers: int = 0
    """Zero unless too few of the checkers match the reference."""

    @property
    def why(self) -> str:
        """The reasons, in a few words."""
        grounds = [
            self.flagged_by and f"flagged by {', '.join(self.flagged_by)}",
            self.models_against and f"{self.models_against} of {self.models} models agree on another answer",
            self.checkers and f"{self.checkers_matching} of {self.checkers} checkers match it",
        ]
        return "; ".join(ground for ground in grounds if isinstance(ground, str))


@dataclass(frozen=True)
class KeyChange:
    """An owner's decision on a reference."""

    action: ReferenceAction
    item: str
    field: str | None = None
    """Needed where the item has several."""
    answers: Sequence[str] | None = None
    """`correct`: the new accepted answers, None for "not stated". `accept`: the further ones."""
    question: str = ""
    """For `reword`, this is the question's new wording."""


def suspect_references(snapshot: Snapshot) -> list[SuspectReference]:
    """Return the references that are in doubt, with those that reviewers flagged first.

    A reference that an owner has kept returns only if a reviewer flags it again.
    """
    flags = _flags(snapshot)
    outvoted, unconfirmed = _votes(snapshot, "outvoted"), _votes(snapshot, "unconfirmed")
    places = {*flags, *outvoted, *unconfirmed}
    rows = snapshot.rows("references.of_items", items=list({item for item, _ in places}))
    notes = snapshot.notes([seq for flagged in flags.values() for _, _, seq in flagged])
    suspects = []
    for stored in rows:
        place = stored["item"], stored["field"]
        reference = stored_reference(stored["reference"])
        settled = (
            (stored["item"], stored["basis"]) in snapshot.history.kept_references
            or stored["amended"]
            or reference is NO_REFERENCE
        )
        if place not in flags and (settled or place not in places):
            continue
        suspect = SuspectReference(*place, stored["question"], accepted_answers(reference))
        suspect.flagged_by = sorted({author for _, author, _ in flags.get(place, ())})
        suspect.notes = [notes[seq] for _, _, seq in flags.get(place, ()) if notes[seq]]
        if vote := unconfirmed.get(place):
            suspect.checkers_matching, suspect.checkers, suspect.other_answer = _TALLY(vote)
        if vote := outvoted.get(place):
            suspect.models_against, suspect.models, suspect.other_answer = _TALLY(vote)
        suspects.append(suspect)
    return sorted(suspects, key=lambda s: (not s.flagged_by, not s.checkers, -s.models_against))


def _votes(snapshot: Snapshot, query: str) -> dict[tuple[str, str], Any]:
    """Return the votes against references that this query finds, by item and field."""
    rows = snapshot.rows(f"references.{query}") if snapshot.grader.compares_with_references else []
    return {(row["item"], row["field"]): row for row in rows}


def references_of(snapshot: Snapshot, item: str) -> list[SuspectReference]:
    """Return the item's references as they now stand, without any reasons for doubt."""
    return [
        SuspectReference(
            item, stored["field"], stored["question"], accepted_answers(stored_reference(stored["reference"]))
        )
        for stored in snapshot.rows("references.of_items", items=[item])
    ]


def reference_events(snapshot: Snapshot, changes: Sequence[KeyChange], reason: str) -> list[Payload]:
    """Check an owner's decisions on references, and return their events."""
    stored = snapshot.rows("references.of_items", items=[change.item for change in changes])
    by_item = grouped(stored, itemgetter("item"))
    return [_decision(snapshot, change, by_item[change.item], reason) for change in changes]


def _decision(snapshot: Snapshot, change: KeyChange, references: list[Row], reason: str) -> Payload:
    if change.item in snapshot.decisions.dropped:
        if change.action != "reinstate":
            raise BadInput(f"The item {change.item!r} was dropped. Reinstate it first.")
        return ItemReinstated(item=change.item, note=reason)
    if not references:
        known = snapshot.names("item")
        raise BadInput(f"There is no item {change.item!r}.{did_you_mean(change.item, known)}")
    if change.action == "reinstate":
        raise BadInput(f"The item {change.item!r} has not been dropped.")
    if change.action == "drop":
        return ItemDropped(item=change.item, question=references[0]["question"], note=reason)
    if change.action == "reword":
        return _rewording(snapshot, snapshot.board.item(references[0]["item_no"]), change.question, reason)
    stored = _chosen(change, references)
    was = accepted_answers(stored_reference(stored["reference"]))
    about = {"item": change.item, "field": stored["field"], "question": stored["question"], "note": reason}
    if change.action == "keep":
        flagged = _flags(snapshot).get((change.item, stored["field"]), ())
        reopens = sorted({case for case, _, _ in flagged})
        return ReferenceKept(**about, reference=was, key_basis=stored["basis"], reopens=reopens)
    if (
        stored["field"].endswith(FURTHER_ROWS)
        or stored["field"] in snapshot.board.item(stored["item_no"]).lists()
    ):
        raise BadInput(f"{stored['field']} is a list of rows. Add a row to it in items.jsonl.")
    is_criterion = stored["field"] in snapshot.board.item(stored["item_no"]).criteria_in(snapshot.grid)
    if is_criterion and (change.action != "correct" or not change.answers):
        raise BadInput(f"{stored['field']} is a criterion. To reword it, correct it with its new text.")
    if was == [] and len(references) > 1:
        raise BadInput(f"The item {change.item!r} has no reference to amend. Give it one in items.jsonl.")
    return ReferenceAmended(**about, over=stored["in_file"], was=was, reference=_new_reference(change, was))


def _rewording(snapshot: Snapshot, item: Item, question: str, reason: str) -> QuestionReworded:
    if item.messages or not item.question:
        raise BadInput(f"The item {item.id!r} has no single question to reword. Edit it in items.jsonl.")
    if question.strip() in ("", item.question.strip()):
        raise BadInput("Give the question's new wording.")
    earlier = snapshot.decisions.rewordings.get(item.id)
    in_file = earlier.over if earlier and earlier.question == item.question else item.question
    return QuestionReworded(item=item.id, over=in_file, question=question.strip(), note=reason)


def _chosen(change: KeyChange, references: list[Row]) -> Row:
    matching = [stored for stored in references if change.field in (None, stored["field"])]
    if len(matching) != 1:
        fields = [stored["field"] for stored in references]
        listed = ", ".join(fields[:_MOST_FIELDS_LISTED]) + ", ..." * (len(fields) > _MOST_FIELDS_LISTED)
        raise BadInput(f"Name one field of the item {change.item!r}: {listed}.")
    return matching[0]


def _new_reference(change: KeyChange, was: list[str] | None) -> list[str] | None:
    if change.action not in ("correct", "accept"):
        raise BadInput(f"{change.action!r} is not one of keep, correct, accept, reword, drop and reinstate.")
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


def accepted_answers(reference: ParsedReference) -> list[str] | None:
    """Return the accepted answers: None for "not stated", and an empty list where there is no reference."""
    return [] if reference is NO_REFERENCE else None if reference is None else list(reference)


def _flags(snapshot: Snapshot) -> dict[tuple[str, str], list[tuple[str, str, int]]]:
    """Return the case, author and event of each standing `bad-key` verdict, by item and field."""
    numbers = [number for number, consensus in snapshot.consensus.items() if consensus.verdict == "bad-key"]
    flags = defaultdict(list)
    for row in snapshot.rows("references.of_cases", numbers=numbers):
        for opinion in snapshot.consensus[row["case_no"]].opinions:
            if opinion.verdict == "bad-key":
                flags[row["item"], row["field"]].append((row["case"], opinion.author, opinion.seq))
    return flags
