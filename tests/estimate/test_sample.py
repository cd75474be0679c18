"""Which verdicts speak for the unjudged rest, and which only for themselves."""

import uuid

import pytest

from review_app.review.dealing import DealRequest
from review_app.review.judging import Submission
from tests.estimate.invented import Known, interval, mixture, queue, width


@pytest.fixture
def known(bench):
    return Known(bench, {"ash": mixture(1, verbatim=(200, 200), doubtful=(600, 420))})


def errors(known):
    return sorted(case for case, accepted in known.accepted.items() if not accepted)


def send(known, cases, via):
    basis = {row["case"]: row["basis"] for row in known.desk.queue()}
    verdicts = {case: "correct" if known.accepted[case] else "wrong" for case in cases}
    known.desk.submit(
        [
            Submission(id=uuid.uuid4().hex, case=case, basis=basis[case], verdict=verdict, via=via)
            for case, verdict in verdicts.items()
        ]
    )


@pytest.mark.parametrize("on_the_page", [False, True])
def test_an_owner_who_picks_only_errors_does_not_bias_the_estimate(bench, known, on_the_page):
    known.review(150)
    before = bench.model("ash")
    still_open = set(queue(known.desk))
    picks = [case for case in errors(known) if case in still_open][:80]
    send(known, picks, "pick") if on_the_page else known.judge(picks)
    after = bench.model("ash")
    assert after.score_max == pytest.approx(before.score_max - 0.1)
    assert after.estimate == pytest.approx(before.estimate, abs=0.005)
    assert known.covers("ash")


def test_errors_picked_before_review_join_the_sample_as_the_queue_passes_them(bench, known):
    known.judge(errors(known))
    # All that is left of the queue is correct: alone, it would suggest a perfect model.
    known.review(150)
    ash = bench.model("ash")
    assert ash.estimate == pytest.approx(known.truth("ash"), abs=0.04)
    assert known.covers("ash") and ash.estimate_low < known.truth("ash") - 0.02


def test_picks_that_contradict_the_prediction_move_it_and_leave_it_in_doubt(bench):
    known = Known(bench, {"ash": mixture(1, verbatim=(400, 200))})
    known.judge(errors(known)[:160])
    ash = bench.model("ash")
    assert ash.estimate == ash.estimate_high == pytest.approx(ash.score) == 0.6
    assert width(ash) > 0.01


def test_picks_that_cover_one_model_close_its_interval_alone(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(100, 90)), "elm": mixture(2, doubtful=(100, 20))})
    known.judge(row["case"] for row in known.outcomes if row["model"] == "ash")
    assert interval(bench.model("ash")) == pytest.approx((0.9,) * 3)
    assert bench.model("elm").estimate is None


def test_a_file_with_small_gaps_is_a_sample_in_any_row_order(bench, known):
    known.judge(sorted(case for n, case in enumerate(queue(known.desk, 200)) if n % 15 != 7))
    assert width(bench.model("ash")) < 0.15 and known.covers("ash")


def test_a_file_from_the_middle_of_the_queue_is_not_a_sample(bench, known):
    known.review(5)
    before = width(bench.model("ash"))
    known.judge(queue(known.desk)[200:260])
    assert width(bench.model("ash")) > 0.8 * before


def test_verdicts_on_dealt_cases_are_a_sample_whatever_was_skipped(bench, known):
    skipped = queue(known.desk, 40)
    for _ in range(3):
        send(known, known.desk.deal(DealRequest(size=50, skip=skipped)).cases, "queue")
    assert queue(known.desk, 40) == skipped
    assert width(bench.model("ash")) < 0.17 and known.covers("ash")


def test_a_reviewer_set_aside_leaves_the_sample(bench, known):
    known.review(10)
    before = interval(bench.model("ash"))
    bench.desk.judge(
        {"case": case, "verdict": "wrong", "reviewer": "hasty"} for case in queue(known.desk, 80)
    )
    assert bench.model("ash").estimate < before[0]
    bench.desk.set_aside("hasty", "Pressed one key throughout.")
    assert interval(bench.model("ash")) == before
