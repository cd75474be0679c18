"""What is said before there is evidence, and what more review would buy."""

import pytest

from review_app.errors import BadInput
from tests.estimate.invented import Known, mixture, width


@pytest.fixture
def known(bench):
    rates = {"ash": 190, "elm": 100, "oak": 10}
    return Known(bench, {model: mixture(right, doubtful=(200, right)) for model, right in rates.items()})


def test_an_undecided_model_has_no_estimate_until_the_verdicts_that_it_names_are_in(known):
    before = known.desk.rank().models
    assert [(model.estimate, model.shown_rank) for model in before] == [(None, "–")] * 3
    assert "not enough verdicts yet" in known.bench.command("rank").stdout
    assert "not enough verdicts yet" in (known.desk.publish(provisional=True) / "index.html").read_text()
    known.review(max(model.verdicts_needed for model in before) - 1)
    assert [model.estimate for model in known.desk.rank().models] == [None] * 3
    known.review(1)
    assert all(model.estimate for model in known.desk.rank().models)


def test_models_that_differ_widely_are_not_pulled_together(known):
    known.review(90)
    assert all(map(known.covers, ("ash", "elm", "oak")))
    assert known.bench.model("ash").estimate - known.bench.model("oak").estimate > 0.75


def test_the_forecast_comes_true_and_the_three_goals_agree(known):
    known.review(90)
    plan = known.desk.plan(verdicts=200)
    assert (plan.verdicts, plan.minutes, plan.is_own_pace) == (200, 50, False)
    assert known.desk.plan(minutes=50) == plan
    assert known.desk.plan(within=plan.half_width).verdicts == 200
    assert "takes about" in known.bench.command("plan", "--within", 0.02).stdout
    known.review(200)
    came_to = sum(map(width, known.desk.rank().models)) / 6
    assert came_to == pytest.approx(plan.half_width, rel=0.25) and came_to < 0.6 * plan.half_width_now
    with pytest.raises(BadInput, match="only one"):
        known.desk.plan(verdicts=1, minutes=1)
