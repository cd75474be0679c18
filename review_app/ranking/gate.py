"""The gate of `diff --max-drop` passes or fails only on what is known.

Every undecided, failed or missing answer could be right or wrong, which gives a range for the gap. Once
people have judged a random sample of the undecided items, that narrows the range. No prior or advice does.
"""

import math

import numpy as np
import pandas as pd

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.arrays import TOLERANCE, Codes
from review_app.ranking.estimate.gap import gap_of, reweighted, series_sums
from review_app.ranking.results import Gate

SMALLEST_SAMPLE = 20
_Z = 2.58
"""This is for 99% confidence, since the gate is run again as review goes on."""
_A, _B = 0, 1


def gate(
    snapshot: Snapshot,
    terms: pd.DataFrame,
    lacking: pd.DataFrame,
    between: Codes,
    unjudged: Codes,
    max_drop: float,
) -> Gate:
    """Decide the gate.

    Args:
        snapshot: The benchmark as it is now.
        terms: The rows of the query `versions.terms`, with the columns `open` and `known` of `diff`.
        lacking: The rows of the query `versions.lacking`.
        between: The cases that could set the two apart, in serving order.
        unjudged: Those of them that have no verdict.
        max_drop: The drop that is allowed, as a share.
    """
    measures = pd.DataFrame({"measure": sorted({0, *terms["measure"]})})
    missing = lacking.merge(measures, how="cross").assign(
        final="missing", share=1.0, forfeit=0.0, case_no=-1, open=False, known=0.0
    )
    rows = reweighted(pd.concat([terms, missing], ignore_index=True), snapshot.grid)

    def gap_if_credited(open_side: int, missing_side: int) -> float:
        """Return the gap if just one side's open cases are right, and just one side's missing answers."""
        credited = rows["open"] & (rows["side"] == open_side) | (rows["final"] == "missing") & (
            rows["side"] == missing_side
        )
        return float(gap_of(rows, series_sums(rows, rows["known"] + credited)))

    low, high = gap_if_credited(_A, _A), gap_if_credited(_B, _B)
    items = _doubtful_items(rows, between)
    sampled = int(items["is_decided"].cummin().sum())
    if sampled >= SMALLEST_SAMPLE and not rows["measure"].any():
        low, high = _narrowed(low, high, items, sampled)
    limit = -max_drop - TOLERANCE
    outcome = "pass" if low >= limit else "fail" if high < limit else "undecided"

    review_can_decide = gap_if_credited(_B, _A) >= limit or gap_if_credited(_A, _B) < limit
    still_open = rows[rows["open"]]
    next_items = still_open["item_no"].isin(items.index[: max(SMALLEST_SAMPLE, 2 * sampled)])
    wanted = np.flatnonzero(np.isin(unjudged, still_open["case_no"][next_items]))
    to_judge = (
        wanted[-1] + 1 if len(wanted) else len(unjudged) * np.isin(unjudged, still_open["case_no"]).any()
    )
    return Gate(
        max_drop=max_drop,
        outcome=outcome,
        gap_low=round(low, 12),
        gap_high=round(high, 12),
        cases_to_judge=to_judge if outcome == "undecided" and review_can_decide else 0,
        missing_items=lacking["item_no"].nunique(),
    )


def _doubtful_items(rows: pd.DataFrame, between: Codes) -> pd.DataFrame:
    """Return the items on which the scorer left a difference undecided, in their random serving order.

    `gain` is what those differences are known to add to the gap. `least` and `most` bound what they could.
    """
    rows = rows[(rows["machine"] == "needs-review") & rows["case_no"].isin(between)]
    signed = rows["share"] * (2 * rows["side"] - 1)
    least, most = signed.clip(upper=0), signed.clip(lower=0)
    parts = rows.assign(
        place=pd.Index(between).get_indexer(rows["case_no"]),
        gain=signed * rows["known"],
        least=least,
        most=most,
        open_least=least * rows["open"],
        open_most=most * rows["open"],
        is_decided=~rows["open"],
    )
    sums = dict.fromkeys(["gain", "least", "most", "open_least", "open_most"], "sum")
    return parts.groupby("item_no").agg(sums | {"place": "min", "is_decided": "all"}).sort_values("place")


def _narrowed(low: float, high: float, items: pd.DataFrame, sampled: int) -> tuple[float, float]:
    """Narrow the range by what the first `sampled` items say of the others."""
    rest = items[sampled:]
    # Two invented extremes keep a sample in which all are alike from claiming certainty.
    gains = np.append(items["gain"][:sampled], [items["least"].min(), items["most"].max()])
    margin = _Z * gains.std(ddof=1) * math.sqrt(len(rest) + len(rest) ** 2 / sampled)
    unknown = len(rest) * gains.mean() - rest["gain"].sum()
    least, most = rest["open_least"].sum(), rest["open_most"].sum()
    at_least, at_most = np.clip([unknown - margin, unknown + margin], least, most)
    return float(low - least + at_least), float(high - most + at_most)
