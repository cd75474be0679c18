"""What people have said of a case, and the cases that they left for an owner to rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from review_app.ledger.history import Judgement
from review_app.review.consensus import own_verdict
from review_app.review.keys import accepted_answers
from review_app.review.live import Live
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


@dataclass(frozen=True)
class Given(Opinion):
    id: str


@dataclass(frozen=True)
class Standing:
    """Where a case stands with people. For owners: it would unblind a reviewer."""

    case: str
    basis: str
    verdict: str | None
    final: str | None
    """None leaves the case to the scorer."""
    opinions: list[Given]
    ruling: Given | None
    own: Given | None
    """The asker's own verdict, counted or not."""


def standings(live: Live, asker: str, cases: Sequence[str]) -> list[Standing]:
    """Of each of these cases that is on the board."""
    with live.current(tolerant=True):
        board, found = live.board, []
        for case, number in zip(cases, board.numbers_of(cases), strict=True):
            if number >= 0:
                basis = board.basis_of(number)
                found.append(
                    (case, basis, live.tally.of.get(number), own_verdict(live.history, case, basis, asker))
                )
    quoted = [j for _, _, said, own in found if said for j in (*said.opinions, said.ruling, own) if j]
    notes = {event["seq"]: event.get("note") for event in live.chain.events_at([j.seq for j in quoted])}

    def given(judgement: Judgement) -> Given:
        return Given(judgement.author, judgement.verdict, notes.get(judgement.seq) or "", judgement.id)

    return [
        Standing(
            case,
            basis,
            said.verdict if said else None,
            said.final if said else None,
            [given(opinion) for opinion in said.opinions] if said else [],
            given(said.ruling) if said and said.ruling else None,
            given(own) if own else None,
        )
        for case, basis, said, own in found
    ]
