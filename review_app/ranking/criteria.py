"""This module says which criteria separate the models."""

from math import comb, hypot, sqrt
from operator import itemgetter
from statistics import NormalDist

from review_app.board.snapshot import Snapshot
from review_app.ranking.results import CriterionGap
from review_app.rows import Row, grouped

_SIGNIFICANT = 0.05


def criterion_gaps(snapshot: Snapshot) -> list[CriterionGap]:
    """Return the gap on each criterion that items have in common, the widest first."""
    rows = snapshot.rows("scores.by_criterion") if snapshot.board.is_criterion.any() else []
    gaps = map(_gap, grouped(rows, itemgetter("criterion")).values())
    return sorted(gaps, key=lambda gap: (not gap.separates, -gap.gap))


def _gap(models: list[Row]) -> CriterionGap:
    best, worst = max(models, key=itemgetter("sure")), min(models, key=itemgetter("possible"))
    found = CriterionGap(criterion=best["criterion"], is_penalty=best["is_penalty"])
    if (gap := best["sure"] - worst["possible"]) > 0:
        # The two were picked from among all pairs, so Bonferroni's correction applies.
        z = NormalDist().inv_cdf(1 - _SIGNIFICANT / 2 / comb(len(models), 2))
        pooled = (best["sure"] + worst["possible"]) / 2
        error = hypot(*(sqrt(pooled * (1 - pooled) / model["items"]) for model in (best, worst)))
        found.best, found.worst, found.gap = best["model"], worst["model"], round(gap, 12)
        # Yates's correction keeps a handful of items from showing a difference.
        found.separates = gap - sum(0.5 / model["items"] for model in (best, worst)) > z * error
    return found
