import random
import time

import krippendorff
import numpy as np
import pytest

from review_app import DealRequest
from tests.support import NO_CONTROLS


@pytest.fixture
def first(bench):
    return bench.desk.using(author="reviewer-a")


@pytest.fixture
def second(bench):
    return bench.desk.using(author="reviewer-b")


def test_two_reviewers_get_different_cases_and_honest_counts(bench, first, second):
    bench.add_doubtful(10)
    theirs, mine = first.deal(), second.deal()
    assert theirs.cases + mine.cases == [row["case"] for row in bench.desk.queue()]
    assert (mine.counts.for_you, mine.counts.reserved_by_others) == (2, 8)


def test_a_reservation_lapses_and_the_late_verdict_is_still_kept(bench, first, second, monkeypatch):
    bench.add_doubtful(1)
    [case] = first.deal().cases
    assert second.deal().cases == []
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert second.deal().cases == [case]
    second.judge([{"case": case, "verdict": "wrong"}])
    first.judge([{"case": case, "verdict": "correct"}])
    assert [opinion.reviewer for opinion in bench.desk.disputes()[0].opinions] == ["reviewer-b", "reviewer-a"]
    assert first.deal().counts.awaiting_ruling == 1


def test_a_skipped_case_goes_to_others_and_can_be_brought_back(bench, first, second):
    bench.add_doubtful(1)
    [case] = first.deal().cases
    hand = first.deal(DealRequest(skip=[case]))
    assert (hand.cases, hand.counts.skipped_by_you) == ([], 1)
    assert second.deal().cases == [case]
    second.deal(DealRequest(size=0))
    assert first.deal(DealRequest(unskip_all=True)).cases == [case]


def test_a_case_goes_to_as_many_as_its_opinions_are_wanted_and_none_sees_anothers(bench, first, second):
    bench.add_doubtful(1, NO_CONTROLS + "reviewers_per_case = 2")
    [case] = first.deal().cases
    unjudged = second.cards([case])
    assert (second.deal().cases, bench.desk.deal().cases) == ([case], [])
    first.judge([{"case": case, "verdict": "wrong", "note": "plainly"}])
    assert first.deal().counts.awaiting_others == 1
    assert (second.cards([case]), second.my_verdicts()) == (unjudged, [])


def test_a_random_share_is_double_checked(bench, first):
    bench.add_doubtful(200, NO_CONTROLS + "double_check_rate = 0.25")
    first.judge([{"case": row["case"], "verdict": "wrong"} for row in bench.desk.queue()])
    assert 30 <= len(list(bench.desk.queue())) <= 70


def test_setting_a_reviewer_aside_returns_their_cases_to_the_queue(bench, first):
    bench.add_doubtful(2)
    for item in ("q1", "q2"):
        bench.judge(item, "ash", "correct")
    bench.desk.set_aside("reviewer-a", "pressed one key throughout")
    assert (bench.model("ash").score, bench.desk.rank().open_cases, first.deal().cases) == (0, 2, [])
    bench.desk.set_aside("reviewer-a", "they were right", undo=True)
    assert bench.model("ash").score == 1


@pytest.mark.parametrize("seed", range(3))
def test_alpha_is_that_of_an_independent_implementation(bench, seed):
    chance = random.Random(seed)
    bench.add_doubtful(30)
    truth = [chance.random() < 0.6 for _ in range(30)]
    said = [
        [np.nan if chance.random() < 0.3 else float(right ^ (chance.random() < 0.2)) for right in truth]
        for _ in range(4)
    ]
    cases = list(bench.desk.queue())
    bench.desk.judge(
        case | {"reviewer": f"r{who}", "verdict": "correct" if side else "wrong"}
        for who, row in enumerate(said)
        for case, side in zip(cases, row, strict=True)
        if not np.isnan(side)
    )
    team = bench.desk.reviewers()
    assert team.alpha == pytest.approx(krippendorff.alpha(said, level_of_measurement="nominal"))
    assert [work.verdicts for work in team.reviewers] == (~np.isnan(said)).sum(axis=1).tolist()
