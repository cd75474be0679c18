"""Settled places, the verdicts still needed, and gaps that the benchmark is too small to show."""

import math

import pytest

from review_app import Submission
from tests.estimate.invented import DOUBTFUL, Known, answer, judge_all, key, mixture
from tests.support import NO_CONTROLS, Item


def settled(bench):
    return {model.model: model.settled for model in bench.desk.rank().models}


def test_a_clear_leader_is_settled_while_a_close_pair_is_not(bench):
    accepted = {"ash": 285, "elm": 92, "oak": 90}
    known = Known(bench, {m: mixture(n, doubtful=(300, n)) for m, n in accepted.items()})
    assert not any(settled(bench).values())
    known.review(150)
    assert settled(bench) == {"ash": True, "elm": False, "oak": False}
    assert bench.desk.rank().verdicts_to_settle > 100
    known.review()
    assert all(settled(bench).values()) and bench.desk.rank().verdicts_to_settle == 0


def test_the_order_can_be_settled_long_before_the_queue_is_done(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(400, 340)), "elm": mixture(2, doubtful=(400, 120))})
    known.review(80)
    ranking = bench.desk.rank()
    assert (ranking.status, ranking.open_cases, ranking.verdicts_to_settle) == ("provisional", 720, 0)
    assert all(settled(bench).values())


def test_the_forecast_of_verdicts_is_what_a_gap_of_that_size_needs(bench):
    replies = {model: [answer(DOUBTFUL, n, w) for n in range(1500)] for w, model in enumerate(("ash", "elm"))}
    bench.add(replies, [key(n) for n in range(1500)], NO_CONTROLS)
    author = {row["case"]: row["model"] for row in bench.desk.export("outcomes")}
    rates, seen = {"ash": 0.55, "elm": 0.45}, {"ash": 0, "elm": 0}

    def review(count):
        """Every stretch of the queue shows each model's rate as nearly as whole numbers can."""
        rows = []
        for row in bench.desk.queue(count):
            model = author[row["case"]]
            seen[model] += 1
            accepted = round(seen[model] * rates[model]) > round((seen[model] - 1) * rates[model])
            rows.append({"case": row["case"], "verdict": "correct" if accepted else "wrong"})
        bench.desk.judge(rows)

    review(100)
    ranking = bench.desk.rank()
    assert not any(settled(bench).values())
    # Two plain samples of n / 2 from 1,500 each: the gap's variance is (1 / n) (1 - n / 3,000).
    gap = ranking.models[0].estimate - ranking.models[1].estimate
    on_paper = 1 / ((gap / 2.5) ** 2 + 1 / 3000) - 100
    assert ranking.verdicts_to_settle == pytest.approx(on_paper, rel=0.3)
    review(ranking.verdicts_to_settle)
    assert all(settled(bench).values())


def test_the_forecast_is_absent_where_it_would_only_restate_the_queue(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(60, 30)), "elm": mixture(1, doubtful=(60, 30))})
    known.review(40)
    ranking = bench.desk.rank()
    assert (ranking.checked, ranking.open_cases, ranking.verdicts_to_settle) == (True, 80, None)


def test_doubt_that_two_models_share_does_not_unsettle_their_order(bench):
    shared = [answer(DOUBTFUL, n) for n in range(200)]
    replies = {"ash": [*shared, *map(key, range(200, 206))], "elm": [*shared, *[""] * 6]}
    bench.add(replies, [key(n) for n in range(206)])
    outcomes = {row["case"]: row["machine"] for row in bench.desk.export("outcomes")}
    decided = [row for row in bench.desk.queue() if outcomes[row["case"]] != "needs-review"]
    bench.desk.submit(
        [
            Submission(
                id=row["case"],
                case=row["case"],
                basis=row["basis"],
                verdict=outcomes[row["case"]],
                via="queue",
            )
            for row in decided
        ]
    )
    ash, elm = bench.desk.rank().models
    assert ash.estimate_low < elm.estimate_high
    assert (ash.model, ash.settled, elm.settled) == ("ash", True, True)


def add_judged(bench, right, size, grid=None, task=lambda n: None):
    """`right` has the numbers of the items that each model gets right."""
    replies = {m: [str(n if n in right[m] else n + 9000) for n in range(size)] for m in right}
    bench.add(replies, [Item(reference=str(n), task=task(n)) for n in range(size)], grid)
    judge_all(bench.desk, lambda row: row["machine"] == "correct")
    return {model.model: model.tied_with for model in bench.desk.rank().models}


def test_items_are_paired(bench):
    # The same ten points ahead: of elm on the same items, of oak on other ones.
    tied = add_judged(bench, {"ash": range(55), "elm": range(45), "oak": range(55, 100)}, 100)
    assert tied == {"ash": ["oak"], "elm": ["oak"], "oak": ["ash", "elm"]}


@pytest.mark.parametrize(("wins", "losses"), [(40, 30), (36, 24), (50, 26), (3, 0), (9, 0)])
def test_ties_agree_with_the_paired_normal_test(bench, wins, losses):
    size = 1500 if wins == 50 else 200
    tied = add_judged(bench, {"ash": range(wins), "elm": range(wins, wins + losses)}, size)
    z = (wins - losses) / math.sqrt(wins + losses - (wins - losses) ** 2 / size)
    assert bool(tied["ash"]) == (z < 1.96)


def test_models_with_the_same_answers_are_tied(bench):
    assert add_judged(bench, {"ash": range(30), "elm": range(30)}, 50) == {"ash": ["elm"], "elm": ["ash"]}


@pytest.mark.parametrize(("average", "tied"), [("items", []), ("tasks", ["elm"])])
def test_a_small_task_adds_doubt_when_tasks_count_equally(bench, average, tied):
    right = {"ash": {0, 1, *range(4, 124)}, "elm": {2, 3, *range(4, 104)}}
    grid = f'average = "{average}"\n'
    assert add_judged(bench, right, 204, grid, lambda n: "small" if n < 4 else "large")["ash"] == tied


def test_unjudged_answers_vary_from_item_to_item_as_judged_ones_do(bench):
    def answers(seed, verbatim):
        return mixture(seed, doubtful=(100, 50)) + mixture(seed, verbatim=(verbatim, verbatim))

    replies = {"ash": answers(1, 7), "elm": answers(1, 0) + [(DOUBTFUL, False)] * 7}
    Known(bench, replies).review(20)
    assert bench.model("ash").tied_with == ["elm"]
