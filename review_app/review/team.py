"""The reviewers' work: who judged what, and how well they agree."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, permutations

from pydantic import BaseModel

from review_app.board.consensus import BLIND, SIDE, UNDECIDED
from review_app.board.snapshot import Snapshot
from review_app.formats import FORMAT_VERSION
from review_app.ledger.history import History, Judgement
from review_app.review.past_verdicts import latest_verdicts

_TIMED = 300
"""Each reviewer's pace is taken from this many of their latest verdicts."""


class ReviewerWork(BaseModel):
    """One reviewer's count of verdicts, pace and agreement with colleagues."""

    name: str
    verdicts: int
    median_seconds: float | None
    compared: int
    """Pairs of their verdict and a colleague's on one case: blind, not stale, and right or wrong."""
    agreement: float | None
    set_aside: bool


class Team(BaseModel):
    """The work of all the reviewers, and how well they agree."""

    format: int = FORMAT_VERSION
    reviewers: list[ReviewerWork]
    shared_cases: int
    alpha: float | None
    """Krippendorff's, on right or wrong, over the shared cases. Reviewers set aside are left out."""


def team_report(snapshot: Snapshot) -> Team:
    """Return each reviewer's count, pace and agreement."""
    history, board, aside = snapshot.history, snapshot.board, snapshot.history.set_aside
    latest = {name: latest_verdicts(history, name) for name in sorted(history.by_author)}
    bases = {case: board.basis_of(number) for case, number in board.numbered(list(history.by_case)).items()}
    sides: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for given in chain.from_iterable(latest.values()):
        if given.basis == bases.get(given.case) and given.via in BLIND and SIDE[given.verdict] != UNDECIDED:
            sides[given.case][given.author] = SIDE[given.verdict]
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
            median_seconds=_median_seconds(history, verdicts),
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
    """Return Krippendorff's alpha for nominal values, or None where it is undefined. A unit is one case's
    values.
    """
    totals: Counter[str] = Counter()
    disagreement = 0.0
    for unit in units:
        if len(unit) > 1:
            totals.update(unit)
            disagreement += _unlike_pairs(Counter(unit)) / (len(unit) - 1)
    by_chance = _unlike_pairs(totals)
    return 1 - disagreement * (totals.total() - 1) / by_chance if by_chance else None


def _median_seconds(history: History, verdicts: list[Judgement]) -> float | None:
    events = history.chain.events_at([judgement.seq for judgement in verdicts[-_TIMED:]])
    times = [event["ms"] / 1000 for event in events if event.get("ms")]
    return statistics.median(times) if times else None


def _unlike_pairs(counts: Counter[str]) -> int:
    return counts.total() ** 2 - sum(number**2 for number in counts.values())
