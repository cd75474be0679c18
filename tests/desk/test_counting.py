"""Whether a verdict counts now, wherever it is shown."""

import csv
import io

import pytest

from review_app import AuditFilter, BadInput, KeyChange
from tests.support import NO_CONTROLS


def states(bench, **only):
    rows = bench.desk.audit(AuditFilter(**only))
    return [(row["item"], row["state"]) for row in reversed(rows) if row["verdict"]]


def test_correcting_a_reference_says_which_verdicts_stop_counting_and_rewrites_no_event(bench):
    bench.add_doubtful(2)
    for item in ("q1", "q2"):
        bench.judge(item, "ash", "correct")
    recorded = bench.events("verdict")
    said = bench.command(
        "key", "correct", "q1", "--answer", "Mount Oru", "--reason", "a slip", "--yes"
    ).stderr
    assert "1 verdict stops counting" in said and "becomes provisional, with 1 more case" in said
    rows = csv.DictReader(io.StringIO(bench.command("export", "audit", "--format", "csv").stdout))
    assert [(r["stale"], r["state"]) for r in rows if r["verdict"]] == [
        ("true", "stale"),
        ("false", "counts"),
    ]
    assert recorded[0]["id"] in bench.command("export", "audit", "--state", "stale").stdout
    assert bench.events("verdict") == recorded


def test_each_reason_for_not_counting_is_named(bench):
    bench.add_doubtful(5)
    bench.judge("q1", "ash", "wrong")
    bench.judge("q1", "ash", "correct")
    bench.judge("q2", "ash", "wrong")
    bench.judge("q2", "ash", "correct", "owner", ruling=True)
    bench.judge("q3", "ash", "wrong", "reviewer-b")
    bench.desk.set_aside("reviewer-b", "guessed")
    bench.judge("q4", "ash", "bad-key")
    bench.judge("q5", "ash", "wrong")
    bench.desk.change_keys([KeyChange("keep", "q4"), KeyChange("drop", "q5")], "checked")
    expected = ["replaced", "counts", "overruled", "counts", "set-aside", "overruled", "case-gone"]
    assert [state for _, state in states(bench)] == expected


def test_only_verdicts_that_prevail_are_listed_as_overturning_the_scorer(bench):
    bench.add({"ash": ["1", "2", "3", "4"]}, ["9"] * 4, NO_CONTROLS)
    for item in ("q1", "q2", "q3", "q4"):
        bench.judge(item, "ash", "correct")
    bench.judge("q2", "ash", "wrong")
    bench.judge("q3", "ash", "wrong", "owner", ruling=True)
    bench.judge("q4", "ash", "wrong", "reviewer-b")
    assert states(bench, overturned=True) == [("q1", "counts")]
    assert bench.model("ash").score == 0.25


def test_a_models_filter_has_the_verdicts_that_carried_over_to_it(bench):
    bench.add({"ash": ["1", "2"]}, ["9", "9"], NO_CONTROLS)
    for item in ("q1", "q2"):
        bench.judge(item, "ash", "correct")
    bench.add({"elm": ["1", "3"]})
    assert states(bench, model="elm") == [("q1", "counts")]


def test_the_log_is_still_readable_on_a_broken_grid_and_claims_nothing(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "correct")
    bench.set_grid("rank_bye = 'score'")
    assert states(bench) == [("q1", None)]
    with pytest.raises(BadInput, match="rank_by"):
        states(bench, overturned=True)
