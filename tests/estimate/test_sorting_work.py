"""Sorting does no more work than a change calls for."""

import gc
import shutil

import pytest

from review_app import Desk
from review_app.review.dealing import DealRequest
from scoring.answers import scorer
from tests.estimate.invented import queue


@pytest.fixture
def scored(monkeypatch):
    """The item of each reply that reaches the scorer."""
    seen = []

    class Watched(scorer.ItemScorer):
        def __init__(self, grid, item):
            super().__init__(grid, item)
            self.item = item.id

        def grade(self, reply, cut_off=False):
            seen.append(self.item)
            return super().grade(reply, cut_off)

    monkeypatch.setattr(scorer, "ItemScorer", Watched)
    return seen


def outcomes_afresh(bench):
    shutil.rmtree(bench.root / ".cache")
    with Desk(bench.root) as desk:
        return list(desk.export("outcomes"))


def test_adding_a_run_sorts_only_that_run(bench, scored):
    bench.add({"ash": ["1", "2", "9"]}, ["1", "2", "3"])
    bench.add({"elm": ["1", "8"]})
    assert scored == ["q1", "q2", "q3", "q1", "q2"]
    assert gc.isenabled()


def test_an_edited_key_sorts_only_its_item_again(bench, scored):
    bench.add({"ash": ["1", "2", "9"]}, ["1", "2", "3"])
    bench.edit_item("q3", reference="9")
    outcomes = list(bench.desk.export("outcomes"))
    assert scored == ["q1", "q2", "q3", "q3"]
    assert bench.model("ash").score == 1 and outcomes == outcomes_afresh(bench)


def test_a_new_weight_or_seed_sorts_nothing(bench, scored):
    bench.add({"ash": ["1", "9"]}, ["1", "2"], "[fields.answer]\nweight = 1\n")
    bench.set_grid("[fields.answer]\nweight = 3\n[review]\nseed = 5\n")
    assert bench.desk.rank().seed == 5 and scored == ["q1", "q2"]


def test_several_processes_sort_as_one_does(bench, scored, monkeypatch):
    # Three calls an item, so that some items straddle two row groups, and so two processes.
    replies = {
        model: [f"ANSWER: {n + n * step % 3}" for n in range(1500)] for step, model in enumerate("abc")
    }
    with monkeypatch.context() as patch:
        patch.setattr("review_app.board.run_outcomes._GROUPS_A_PART", 1)
        patch.setattr("review_app.board.run_outcomes._SECONDS_A_PROCESS", 1e-6)
        patch.setattr("loky.cpu_count", lambda: 2)
        bench.add(replies, [str(n) for n in range(1500)])
    outcomes = list(bench.desk.export("outcomes"))
    assert 0 < len(set(scored)) < 1500 and len(outcomes) == 4500
    assert outcomes == outcomes_afresh(bench) and len(set(scored)) == 1500


def test_dealing_looks_past_a_long_judged_stretch(bench):
    bench.add_doubtful(40)
    cases = queue(bench.desk)
    bench.desk.judge({"case": case, "verdict": "wrong"} for case in cases[1:30])
    assert bench.desk.deal(DealRequest(size=5)).cases == [cases[0], *cases[30:34]]
