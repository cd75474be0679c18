"""The reviewers' work: who judged what, how well they agree, and where they do not."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from pydantic import BaseModel

from review_app.formats import FORMAT_VERSION
from review_app.ledger.history import History, Judgement
from review_app.review.consensus import SIDE, UNDECIDED
from review_app.review.keys import accepted_answers
from review_app.review.live import Live
from review_app.review.snapshot import Snapshot

_TIMED = 300
"""Each reviewer's pace is taken from this many of their latest verdicts."""


class ReviewerWork(BaseModel):
    name: str
    verdicts: int
    median_seconds: float | None
    compared: int
    """Pairs of their verdict and a colleague's on one case, both saying right or wrong."""
    agreement: float | None
    set_aside: bool


class Team(BaseModel):
    format: int = FORMAT_VERSION
    reviewers: list[ReviewerWork]
    shared_cases: int
    alpha: float | None
    """Krippendorff's, on right or wrong, over the shared cases. Reviewers set aside are left out."""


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


@dataclass(frozen=True)
class PastVerdict:
    """A reviewer's own verdict, with nothing that would unblind them."""

    id: str
    time: str
    case: str
    item: str | None
    question: str | None
    answer: str | None
    verdict: str
    note: str
    stale: bool


def team_report(live: Live) -> Team:
    with live.current():
        history, aside = live.history, set(live.history.set_aside)
        latest = {name: _latest(history, name) for name in sorted(history.by_author)}
        sides: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name, verdicts in latest.items():
        for judgement in verdicts:
            if SIDE[judgement.verdict] != UNDECIDED:
                sides[judgement.case, judgement.basis][name] = SIDE[judgement.verdict]
    agreed = defaultdict(list)
    for said in sides.values():
        for name, colleague in permutations(said, 2):
            if colleague not in aside:
                agreed[name].append(said[name] == said[colleague])
    units = [[side for name, side in said.items() if name not in aside] for said in sides.values()]
    reviewers = [
        ReviewerWork(
            name=name,
            verdicts=len(verdicts),
            median_seconds=_median_seconds(live, verdicts),
            compared=len(agreed[name]),
            agreement=statistics.fmean(agreed[name]) if agreed[name] else None,
            set_aside=name in aside,
        )
        for name, verdicts in latest.items()
        if verdicts
    ]
    return Team(
        reviewers=reviewers,
        shared_cases=sum(len(unit) > 1 for unit in units),
        alpha=krippendorff_alpha(units),
    )


def krippendorff_alpha(units: Iterable[Sequence[str]]) -> float | None:
    """For nominal values, a unit being all the values given to one case. None where it is undefined."""
    totals: Counter[str] = Counter()
    disagreement = 0.0
    for unit in units:
        if len(unit) > 1:
            totals.update(unit)
            disagreement += _unlike_pairs(Counter(unit)) / (len(unit) - 1)
    by_chance = _unlike_pairs(totals)
    return 1 - disagreement * (totals.total() - 1) / by_chance if by_chance else None


def disputes(snapshot: Snapshot) -> list[Dispute]:
    """The cases that only a ruling can decide, oldest first."""
    open_ones = {number: s for number, s in snapshot.consensus.items() if s.final == UNDECIDED}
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


def past_verdicts(live: Live, reviewer: str, limit: int, offset: int) -> list[PastVerdict]:
    """Newest first, one a case."""
    with live.current(tolerant=True):
        board = live.board
        newest = {judgement.case: judgement for judgement in _latest(live.history, reviewer)}
    shown = sorted(newest.values(), reverse=True)[offset : offset + limit]
    numbers = board.numbers_of([judgement.case for judgement in shown])
    events = live.chain.events_at([judgement.seq for judgement in shown])
    return [
        PastVerdict(
            id=event["id"],
            time=event["time"],
            case=event["case"],
            item=event.get("item"),
            question=event.get("question"),
            verdict=event["verdict"],
            answer=event.get("answer") or event.get("reply"),
            note=event.get("note") or "",
            stale=number < 0 or board.basis_of(number) != judgement.basis,
        )
        for judgement, event, number in zip(shown, events, numbers, strict=True)
    ]


def _latest(history: History, reviewer: str) -> list[Judgement]:
    """Their last verdict on each case and basis, oldest first."""
    given = (j for j in history.by_author.get(reviewer, ()) if not j.is_ruling and j.id not in history.undone)
    return sorted({(judgement.case, judgement.basis): judgement for judgement in given}.values())


def _median_seconds(live: Live, verdicts: list[Judgement]) -> float | None:
    events = live.chain.events_at([judgement.seq for judgement in verdicts[-_TIMED:]])
    times = [event["ms"] / 1000 for event in events if event.get("ms")]
    return statistics.median(times) if times else None


def _unlike_pairs(counts: Counter[str]) -> int:
    return counts.total() ** 2 - sum(number**2 for number in counts.values())
