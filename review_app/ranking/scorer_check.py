"""Whether people have checked enough of what the scorer decided for anything to be claimed."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.evidence import Cases
from review_app.wording import count

_FEWEST_SAMPLED = 5
"""Of each model's unqueued answers on each side. How far that settles a place is the estimate's to say."""
_MOST_NAMED = 4


class ScorerCheck(NamedTuple):
    checked: bool
    sentence: str


def scorer_check(snapshot: Snapshot, cases: Cases | None) -> ScorerCheck:
    if cases is None or not snapshot.judged_cases:
        return ScorerCheck(False, "The scorer is not checked yet: no case has a verdict.")
    sampled = pa.table({"case_no": np.flatnonzero(cases.sampled & ~np.isnan(cases.truth))})
    terms = {"fewest": _FEWEST_SAMPLED, "reworded_sampled": snapshot.grid.review.reworded_rate < 1}
    lacking = [row["model"] for row in snapshot.rows("health.unsampled", sampled=sampled, **terms)]
    if lacking:
        named = ", ".join(lacking) if len(lacking) <= _MOST_NAMED else count(len(lacking), "model")
        some = f" on {named}" * (len(lacking) < len(snapshot.names("model")))
        return ScorerCheck(False, f"The scorer is not checked yet{some}: too few controls are judged.")
    rows = snapshot.rows("health.controls", left_out=[])
    judged, overturned = (
        sum(row[name] for row in rows if row["by"] == "rule") for name in ("judged", "overturned")
    )
    if not judged:
        return ScorerCheck(True, "People have checked the scorer, though on no blind control.")
    return ScorerCheck(
        True, f"People overturned the scorer on {overturned:,} of {count(judged, 'blind control')}."
    )
