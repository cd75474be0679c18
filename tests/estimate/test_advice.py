"""Advice counts in the estimate as far as sampled verdicts bear it out."""

import random

import pytest

from tests.estimate.invented import Known, mixture, width


@pytest.mark.parametrize(("right", "least", "most"), [(1.0, 0, 0.65), (0.5, 0.9, 1.2)])
def test_a_good_adviser_narrows_the_interval_and_a_coin_leaves_it(bench, right, least, most):
    known, chance = Known(bench, {"ash": mixture(1, doubtful=(600, 300))}), random.Random(1)
    known.review(100)
    alone = bench.model("ash")
    said = {case: accepted == (chance.random() < right) for case, accepted in known.accepted.items()}
    bench.desk.advise(
        [{"case": c, "verdict": "correct" if ok else "wrong"} for c, ok in said.items()], name="judge"
    )
    advised = bench.model("ash")
    assert least < width(advised) / width(alone) < most and known.covers("ash")
    assert (advised.score, advised.score_max) == (alone.score, alone.score_max)


def test_advice_that_no_verdict_bears_out_moves_nothing(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(200, 40)), "elm": mixture(2, doubtful=(200, 160))})
    known.review(10)
    unjudged = (row for row in bench.desk.export("outcomes") if not row["verdict"])
    rows = [{"case": r["case"], "verdict": "correct" if r["model"] == "ash" else "wrong"} for r in unjudged]
    before = bench.model("ash").estimate - bench.model("elm").estimate
    bench.desk.advise(rows, name="partial")
    assert bench.model("ash").estimate - bench.model("elm").estimate == before
