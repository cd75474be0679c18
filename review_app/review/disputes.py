"""The cases on which reviewers did not decide, for an owner to rule."""

from dataclasses import dataclass

from review_app.review.keys import accepted_answers
from review_app.review.snapshot import Snapshot


@dataclass(frozen=True)
class Opinion:
    reviewer: str
    verdict: str
    note: str


@dataclass(frozen=True)
class Dispute:
    case: str
    basis: str
    item: str
    field: str
    answer: str
    opinions: list[Opinion]
    question: str | None
    reference: list[str] | None
    """The accepted answers. None where the key says "not stated", and empty where there is no key."""


def disputes(snapshot: Snapshot) -> list[Dispute]:
    """The cases that only a ruling can decide, oldest first."""
    open_ones = snapshot.undecided()
    numbers = sorted(open_ones, key=lambda number: max(opinion.seq for opinion in open_ones[number].opinions))
    notes = snapshot.notes([opinion.seq for said in open_ones.values() for opinion in said.opinions])
    return [
        Dispute(
            case.id,
            case.basis,
            case.item.id,
            case.field,
            case.answer or case.reply,
            [Opinion(o.author, o.verdict, notes[o.seq]) for o in open_ones[case.number].opinions],
            case.item.question,
            accepted_answers(case.key),
        )
        for case in snapshot.board.cases(numbers)
    ]
