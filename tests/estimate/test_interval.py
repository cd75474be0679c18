import json
import shutil

import pytest

from review_app import Desk
from tests.estimate.invented import (
    DOUBTFUL,
    Known,
    answer,
    interval,
    judge_all,
    key,
    mixture,
    queue,
    width,
)
from tests.support import NO_CONTROLS, Item


def test_with_no_verdicts_the_interval_spans_most_of_what_is_undecided(bench):
    Known(bench, {"ash": mixture(1, verbatim=(200, 200), doubtful=(200, 100))})
    ash = bench.model("ash")
    assert (ash.score, ash.score_max) == (0.5, 1)
    assert ash.estimate_low < 0.55 and ash.estimate_high > 0.93


def test_verbatim_matches_are_not_taken_on_trust(bench):
    known = Known(bench, {"ash": mixture(1, verbatim=(400, 380))})
    assert bench.model("ash").estimate_low < 0.9
    known.review()
    ash = bench.model("ash")
    assert bench.desk.rank().status == "final"
    assert known.covers("ash") and ash.estimate_low < ash.estimate < ash.score


def test_a_scorer_that_was_never_overturned_may_be_flawless(bench):
    known = Known(bench, {"ash": mixture(1, verbatim=(3000, 3000))})
    known.review(20)
    ash = bench.model("ash")
    assert ash.estimate_low < 0.95 and ash.estimate_high == 1


def test_the_interval_narrows_around_the_truth_as_the_queue_is_worked(bench):
    known = Known(bench, {"ash": mixture(2, verbatim=(200, 198), reworded=(200, 196), doubtful=(400, 320))})
    widths = [width(bench.model("ash"))]
    for more in (30, 120, 300, None):
        known.review(more)
        assert known.covers("ash")
        widths.append(width(bench.model("ash")))
    assert widths == sorted(widths, reverse=True)
    assert widths[2] < 0.12 and widths[-1] < 0.05


def test_the_estimate_never_replaces_the_score(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(300, 300))})
    known.review(60)
    ash = bench.model("ash")
    assert (ash.score, ash.score_max) == (0.2, 1)
    assert ash.estimate > 0.93


def test_controls_correct_the_answers_that_are_never_queued(bench):
    bench.add({"ash": [str(n + 5000) for n in range(500)]}, [str(n) for n in range(500)])
    bench.desk.judge({"case": case, "verdict": "correct"} for case in queue(bench.desk))
    ash = bench.model("ash")
    assert ash.score < 0.15
    assert ash.estimate_low > 0.8


def test_the_provisional_order_follows_the_estimate(bench):
    terse = mixture(1, verbatim=(180, 180), doubtful=(120, 6))
    chatty = mixture(2, verbatim=(30, 30), doubtful=(270, 250))
    Known(bench, {"terse": terse, "chatty": chatty}).review(100)
    assert bench.model("terse").score > bench.model("chatty").score
    assert bench.order() == ["chatty", "terse"]


def test_with_every_answer_judged_it_closes_on_the_score(bench):
    models = {name: mixture(n, verbatim=(60, 57), doubtful=(40, 10 * n)) for n, name in enumerate("abc")}
    known = Known(bench, models)
    known.judge(sorted(known.accepted))
    for model in bench.desk.rank().models:
        assert model.score == pytest.approx(known.truth(model.model))
        assert interval(model) == pytest.approx((model.score,) * 3)


def test_a_disputed_case_stays_in_doubt(bench):
    known = Known(bench, {"ash": mixture(1, verbatim=(10, 10))})
    known.review()
    bench.judge("q1", "ash", "wrong", reviewer="second")
    low, estimate, high = interval(bench.model("ash"))
    assert (low, estimate, high) == pytest.approx((0.9, 0.95, 1))


def test_a_field_counts_by_its_weight(bench):
    keys = [{"heavy": key(n), "light": key(n)} for n in range(60)]
    replies = {
        model: [json.dumps(keys[n] | {field: answer(DOUBTFUL, n)}) for n in range(60)]
        for model, field in (("ash", "heavy"), ("elm", "light"))
    }
    bench.add(replies, keys, "[fields.heavy]\nweight = 3\n[fields.light]\n[review]\ncontrol_rate = 1\n")
    machine = {row["case"]: row["machine"] for row in bench.desk.export("outcomes")}
    verdicts = {case: "correct" if machine[case] == "correct" else "wrong" for case in machine}
    bench.desk.judge({"case": case, "verdict": verdicts[case]} for case in queue(bench.desk, 120))
    assert bench.model("ash").estimate == pytest.approx(0.25, abs=0.03)
    assert bench.model("elm").estimate == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(("average", "expected"), [("items", 0.9), ("tasks", 0.5)])
def test_a_small_task_counts_as_the_grid_says(bench, average, expected):
    items = [Item(reference=key(n), task="small" if n < 20 else "large") for n in range(200)]
    replies = [answer(DOUBTFUL, n) if n < 20 else key(n) for n in range(200)]
    bench.add({"ash": replies}, items, f'average = "{average}"\n[review]\ncontrol_rate = 0.5\n')
    small = {row["case"] for row in bench.desk.export("outcomes") if row["machine"] != "correct"}
    bench.desk.judge(
        {"case": case, "verdict": "wrong" if case in small else "correct"} for case in queue(bench.desk)
    )
    assert bench.model("ash").estimate == pytest.approx(expected, abs=0.015)


def test_repeats_share_their_items_weight(bench):
    bench.add({"ash": [key(0), key(1)]}, [key(0), key(1)])
    for wording in range(3):
        bench.add({"ash": [answer(DOUBTFUL, 0, wording)]}, treat_as="repeat")
    judge_all(bench.desk, lambda row: row["machine"] == "correct")
    assert interval(bench.model("ash")) == pytest.approx(((1 / 4 + 1) / 2,) * 3)


def test_a_shared_case_is_one_observation_however_many_models_gave_it(bench):
    replies = [answer(DOUBTFUL, n) for n in range(200)]
    bench.add(dict.fromkeys("abcdefgh", replies), [key(n) for n in range(200)], NO_CONTROLS)
    cases = queue(bench.desk, 20)
    bench.desk.judge({"case": case, "verdict": ("correct", "wrong")[n % 2]} for n, case in enumerate(cases))
    models = bench.desk.rank().models
    assert len({interval(model) for model in models}) == 1
    # As 20 observations give; 160 would give under 0.16.
    assert 0.3 < width(models[0]) < 0.5


def test_failed_calls_enter_no_estimate(bench):
    failed = {"reply": "", "error": "timeout"}
    bench.add({"ash": [key(0), failed], "elm": [failed, failed]}, [key(0), key(1)])
    judge_all(bench.desk, lambda row: True)
    assert interval(bench.model("ash")) == (1, 1, 1)
    assert interval(bench.model("elm")) == (None, None, None)


def test_the_same_ledger_gives_the_same_figures(bench):
    models = {name: mixture(n, verbatim=(60, 57), doubtful=(90, 40)) for n, name in enumerate("abc")}
    Known(bench, models).review(50)
    ranking = bench.desk.rank()
    shutil.rmtree(bench.root / ".cache")
    with Desk(bench.root) as again:
        assert again.rank() == ranking


def test_a_benchmark_with_very_many_kinds_of_case_is_still_estimated(bench, monkeypatch):
    monkeypatch.setattr("review_app.ranking.estimate.inputs._MOST_PATTERNS", 3)
    models = {
        name: mixture(n, verbatim=(100, 99), doubtful=(200, 50 + 100 * n)) for n, name in enumerate("ab")
    }
    known = Known(bench, models)
    known.review(150)
    assert known.covers("a") and known.covers("b")
    assert bench.model("a").estimate_high < bench.model("b").estimate_low


def test_criteria_of_one_reply_that_go_together_count_for_less(bench):
    def width_after(is_met):
        rubric = Item(criteria=[f"Does thing {n}" for n in range(10)])
        bench.desk = bench.desk.using(is_met.__name__)
        bench.add({"ash": [f"Reply {n}" for n in range(60)]}, [rubric] * 60)
        head = list(bench.desk.queue(200))
        bench.desk.judge(
            {"case": row["case"], "verdict": "met" if is_met(place // 10, place) else "not-met"}
            for place, row in enumerate(head)
        )
        return width(bench.model("ash"))

    def by_reply(reply, _):
        return reply % 2

    def by_case(_, place):
        return place % 2

    assert width_after(by_reply) > 2 * width_after(by_case)
