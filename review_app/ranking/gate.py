"""The gate of `diff --max-drop`, which passes or fails only on what is known.

Every undecided, failed or missing answer could be right or wrong, which gives a range for the gap. Once
people have judged a random sample of the undecided items, that narrows the range. No prior or advice does.
"""

import math
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from review_app.board.snapshot import Snapshot
from review_app.ranking.estimate.estimated_scores import harmonic_mean
from review_app.ranking.estimate.evidence import SAME, Codes

SMALLEST_SAMPLE = 20
_Z = 2.58
"""For 99%, since the gate is run again as review goes on."""


class Gate(BaseModel):
    """Whether B is lower than A by more than `max_drop`."""

    max_drop: float
    outcome: Literal["pass", "fail", "undecided"]
    gap_low: float
    gap_high: float
    """The least and the most that the gap can reasonably be, over the items that either was asked."""
    cases_to_judge: int
    """How many to take from `queue --between` before trying again. 0 where review cannot decide it."""
    missing_items: int
    """The items on which one of the two has failed or has no call."""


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
        terms: The rows of the query `versions.terms`.
        lacking: The rows of the query `versions.lacking`.
        between: The cases that could set the two apart, in serving order.
        unjudged: Those of them that have no verdict.
        max_drop: The drop that is allowed, as a share.
    """
    rows = _weighted(terms, lacking, by_tasks=snapshot.grid.average == "tasks")
    undecided = rows["final"] == "undecided"
    rows["open"] = undecided & (rows["case_no"].isin(between) | ~rows["paired"])
    # A case that both share and nobody has decided moves both alike.
    rows["known"] = (rows["final"] == "correct") + 0.5 * (undecided & ~rows["open"])
    missing, of_b = rows["final"] == "missing", rows["side"] == 1
    unknown = missing | rows["open"]
    low, high = (_gap(rows, rows["known"] + (unknown & own)) for own in (~of_b, of_b))

    items = _doubtful_items(rows, between)
    sampled = int(items["is_decided"].cummin().sum())
    if sampled >= SMALLEST_SAMPLE and not rows["measure"].any():
        low, high = _narrowed(low, high, items, sampled)
    outcome = "pass" if low >= -max_drop - SAME else "fail" if high < -max_drop - SAME else "undecided"

    could_pass = _gap(rows, rows["known"] + (rows["open"] & of_b) + (missing & ~of_b)) >= -max_drop - SAME
    could_fail = _gap(rows, rows["known"] + (rows["open"] & ~of_b) + (missing & of_b)) < -max_drop - SAME
    next_items = items.index[: max(SMALLEST_SAMPLE, 2 * sampled)]
    wanted = np.flatnonzero(
        np.isin(unjudged, rows["case_no"][rows["open"] & rows["item_no"].isin(next_items)])
    )
    to_judge = (
        wanted[-1] + 1
        if len(wanted)
        else len(unjudged) * np.isin(unjudged, rows["case_no"][rows["open"]]).any()
    )
    return Gate(
        max_drop=max_drop,
        outcome=outcome,
        gap_low=round(low, 12),
        gap_high=round(high, 12),
        cases_to_judge=to_judge if outcome == "undecided" and (could_pass or could_fail) else 0,
        missing_items=lacking["item_no"].nunique(),
    )


def _weighted(terms: pd.DataFrame, lacking: pd.DataFrame, *, by_tasks: bool) -> pd.DataFrame:
    """Add a row for each missing answer, and weigh every row as a share of all the items."""
    measures = pd.DataFrame({"measure": sorted({0, *terms["measure"]})})
    gaps = lacking.merge(measures, how="cross").assign(final="missing", share=1.0, case_no=-1, paired=False)
    rows = pd.concat([terms, gaps], ignore_index=True).astype({"paired": bool})
    series, part = [rows["side"], rows["measure"]], rows["task"].where(np.full(len(rows), by_tasks), "")
    of_item = rows["share"] / rows["share"].groupby([*series, rows["item_no"]]).transform("sum")
    items = rows["item_no"].groupby([*series, part]).transform("nunique")
    return rows.assign(share=of_item / items / part.groupby(series).transform("nunique"))


def _gap(rows: pd.DataFrame, credit: pd.Series) -> float:
    sums = np.bincount(rows["side"] + 2 * rows["measure"], rows["share"] * credit, 4).astype(float)
    scores = harmonic_mean(sums[:2], sums[2:]) if rows["measure"].any() else sums[:2]
    return float(scores[1] - scores[0])


def _doubtful_items(rows: pd.DataFrame, between: Codes) -> pd.DataFrame:
    """Return the items on which the scorer left a difference undecided, in their random serving order.

    `gain` is what those differences are known to add to the gap. `least` and `most` bound what they could.
    """
    rows = rows[(rows["machine"] == "needs-review") & rows["case_no"].isin(between)]
    signed = rows["share"] * (2 * rows["side"] - 1)
    parts = rows.assign(
        place=pd.Index(between).get_indexer(rows["case_no"]),
        gain=signed * rows["known"],
        least=signed.clip(upper=0),
        most=signed.clip(lower=0),
        open_least=signed.clip(upper=0) * rows["open"],
        open_most=signed.clip(lower=0) * rows["open"],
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
