"""What people have said of a case, and the cases that they left for an owner to rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from review_app.board.consensus import NOTHING_SAID, own_verdict
from review_app.board.snapshot import Snapshot
from review_app.ledger.history import Judgement
from review_app.review.advice import advice_on
from review_app.review.references import accepted_answers


@dataclass(frozen=True)
class Opinion:
    """One reviewer's verdict on a case, with their note."""

    reviewer: str
    verdict: str
    note: str


@dataclass(frozen=True)
class Dispute:
    """A case that waits for an owner's ruling."""

    case: str
    basis: str
    item: str
    field: str
    answer: str
    opinions: list[Opinion]
    question: str | None
    reference: list[str] | None
    """The accepted answers. None where the reference is "not stated", and empty where there is none."""


def disputes(snapshot: Snapshot) -> list[Dispute]:
    """Return the cases that only a ruling can decide, oldest first."""
    open_ones = {number: snapshot.consensus[number] for number in np.flatnonzero(snapshot.undecided).tolist()}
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
            accepted_answers(case.reference),
        )
        for case in snapshot.board.cases(numbers)
    ]


@dataclass(frozen=True)
class Given(Opinion):
    """An opinion with the id of its event, by which it can be undone."""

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
    advice: list[Opinion]
    """What each adviser says, with its reason as the note."""


def standings(snapshot: Snapshot, asker: str, cases: Sequence[str]) -> list[Standing]:
    """Return where each of these cases stands, if it is on the board."""
    history, found, advice = snapshot.history, [], advice_on(snapshot, cases)
    notes = snapshot.notes([judgement.seq for case in cases for judgement in history.by_case.get(case, ())])

    def given(judgement: Judgement) -> Given:
        return Given(judgement.author, judgement.verdict, notes.get(judgement.seq, ""), judgement.id)

    for case, number in snapshot.board.numbered(cases).items():
        basis, said = snapshot.board.basis_of(number), snapshot.consensus.get(number, NOTHING_SAID)
        ruling, own = (
            each and given(each) for each in (said.ruling, own_verdict(history, case, basis, asker))
        )
        advised = [
            Opinion(name, str(each.verdict), _with_rating(each.rating, each.note or ""))
            for name, each in advice[case].items()
        ]
        opinions = list(map(given, said.opinions))
        found.append(Standing(case, basis, said.verdict, said.final, opinions, ruling, own, advised))
    return found


def _with_rating(rating: float | None, reason: str) -> str:
    return reason if rating is None else f"Rated {rating:g}. {reason}".rstrip()
