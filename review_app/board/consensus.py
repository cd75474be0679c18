"""Where a case stands, given what people have said of it."""

from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from review_app.ledger.history import VIA_QUEUE, History, Judgement

CORRECT, WRONG, UNDECIDED = "correct", "wrong", "undecided"
DISPUTED = "disputed"
BLIND = ("queue", "between", "file")
"""The ways of judging that show nothing of the model or the outcome: any queue, as a page or a file."""

ON_A_CRITERION = {"met": CORRECT, "not-met": WRONG}
SIDE = {"correct": CORRECT, "wrong": WRONG, "hallucination": WRONG, "bad-key": UNDECIDED, "unsure": UNDECIDED}
SIDE |= ON_A_CRITERION
"""What each verdict means for the score, except on a penalty. See `side_of`."""
OPPOSITE = {CORRECT: WRONG, WRONG: CORRECT}
"""The scorer's outcome that each side overturns."""


def side_of(verdict: str, is_penalty: bool) -> str:
    """Return what a verdict means for the score. A reply that meets a penalty is wrong on it."""
    side = SIDE.get(verdict, UNDECIDED)
    return OPPOSITE[side] if is_penalty and verdict in ON_A_CRITERION else side


def sides_table() -> pa.Table:
    """Return `side_of` as a table for queries. `says` is 1 for correct, 0 for wrong and -1 for neither."""
    says = {CORRECT: 1, WRONG: 0, UNDECIDED: -1}
    pairs = ((verdict, penalty) for verdict in SIDE for penalty in (False, True))
    return pa.Table.from_pylist([{"verdict": v, "penalty": p, "says": says[side_of(v, p)]} for v, p in pairs])


def overturns(machine: str | None, final: str | None) -> bool:
    """Return whether people's `final` word is the opposite of the scorer's outcome, `machine`."""
    return final in OPPOSITE and OPPOSITE[final] == machine


class Consensus(NamedTuple):
    """What people have said of one case, and what that comes to."""

    opinions: tuple[Judgement, ...]
    """Each reviewer's latest verdict that counts."""
    ruling: Judgement | None
    has_stale: bool
    in_order: bool
    verdict: str | None
    """What people say, in a word. None where every verdict is stale."""
    is_penalty: bool = False

    @property
    def final(self) -> str | None:
        """What the verdict means for the score: `correct`, `wrong` or `undecided`."""
        return self.verdict and side_of(self.verdict, self.is_penalty)

    @property
    def flagged(self) -> bool | None:
        """Whether people call it a hallucination. None leaves the machine's flag."""
        if self.final == UNDECIDED:
            return any(opinion.verdict == "hallucination" for opinion in self.opinions) or None
        return None if self.verdict is None else self.verdict == "hallucination"

    @property
    def blind_opinions(self) -> list[Judgement]:
        """The opinions that were given without seeing the model or the outcome."""
        return [opinion for opinion in self.opinions if opinion.via in BLIND]


NOTHING_SAID = Consensus((), None, False, False, None)


def consensus_on(history: History, case: str, basis: str, is_penalty: bool) -> Consensus | None:
    """Return the consensus on a case with this basis, or None if it has no verdict, not even a stale one."""
    latest: dict[str, Judgement] = {}
    ruling, has_stale, in_order = None, False, False
    for judgement in history.by_case.get(case, ()):
        if judgement.id in history.undone or (
            judgement.author in history.set_aside and not judgement.is_ruling
        ):
            continue
        if judgement.basis != basis:
            has_stale = True
            continue
        if judgement.is_ruling:
            ruling = judgement
        else:
            latest[judgement.author] = judgement
            in_order = in_order or judgement.via == VIA_QUEUE
    if not (latest or ruling or has_stale):
        return None
    opinions = tuple(latest.values())
    verdict = ruling.verdict if ruling else _in_a_word(opinion.verdict for opinion in opinions)
    return Consensus(opinions, ruling, has_stale, in_order, verdict, is_penalty)


def _in_a_word(verdicts: Iterable[str]) -> str | None:
    said = set(verdicts)
    if len(said) <= 1:
        return next(iter(said), None)
    if said == {"wrong", "hallucination"}:
        return "hallucination"
    return "bad-key" if "bad-key" in said else DISPUTED


def own_verdict(
    history: History, case: str, basis: str, author: str, *, ruling: bool = False
) -> Judgement | None:
    """Return the author's standing verdict on this basis, or the standing ruling if that is theirs."""
    kept = (judgement for judgement in history.by_case.get(case, ()) if judgement.id not in history.undone)
    standing = standing_among(kept, basis, author, ruling=ruling)
    return standing if standing and standing.author == author else None


def standing_among(
    judgements: Iterable[Judgement], basis: str, author: str, *, ruling: bool
) -> Judgement | None:
    """Return the author's last verdict on this basis or, with `ruling`, anyone's last ruling."""
    rivals = [
        j for j in judgements if (j.basis, j.is_ruling) == (basis, ruling) and (ruling or j.author == author)
    ]
    return rivals[-1] if rivals else None
