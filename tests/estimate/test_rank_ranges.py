"""A range of ranks allows for the open cases and for the number of items, for all models at once."""

import random

import pytest

from tests.estimate.invented import Known, judge_all, mixture
from tests.support import Item


def add_numbers(bench, right, grid=None, context=lambda n: None):
    """`right` gives each model whether it is right on each item. People then judge every answer."""
    size = len(next(iter(right.values())))
    items = [Item(reference=str(n), context=context(n)) for n in range(size)]
    bench.add(
        {name: [str(n if ok else -1) for n, ok in enumerate(own)] for name, own in right.items()}, items, grid
    )
    judge_all(bench.desk, lambda row: row["machine"] == "correct")


def ranges(bench):
    return {model.model: model.shown_rank for model in bench.desk.rank().models}


def right_on(numbers, size=100):
    return [n in numbers for n in range(size)]


@pytest.mark.parametrize("rank_by", ["score", "straight_through"])
def test_close_models_share_a_range_and_a_distant_one_has_its_rank(bench, rank_by):
    right = {"ash": right_on(range(80)), "elm": right_on(range(22, 100)), "oak": right_on(range(30))}
    add_numbers(bench, right, f'rank_by = "{rank_by}"')
    assert ranges(bench) == {"ash": "1st or 2nd", "elm": "1st or 2nd", "oak": "3rd"}
    printed = bench.command("rank").stdout
    assert printed.startswith("First place is too close to call between ash and elm.")
    assert "too close to call needs more than 100 items" in printed and "settled" not in printed


def test_three_items_that_all_favour_one_model_do_not_make_it_the_best(bench):
    add_numbers(bench, {"ash": [True] * 3, "elm": [False] * 3})
    assert set(ranges(bench).values()) == {"1st or 2nd"}


def test_a_missed_gate_puts_a_model_behind_whatever_the_number_of_items(bench):
    items = [Item(reference="1", task="sums"), Item(reference="2", task="other")]
    bench.add({"ash": ["1", "9"], "elm": ["9", "2"]}, items, "[tasks.sums]\ngate = 1")
    judge_all(bench.desk, lambda row: row["machine"] == "correct")
    assert ranges(bench) == {"ash": "1st", "elm": "2nd"}


def test_open_cases_widen_the_ranges_until_they_are_judged(bench):
    known = Known(bench, {"ash": mixture(1, doubtful=(200, 130)), "elm": mixture(2, doubtful=(200, 90))})
    assert set(ranges(bench).values()) == {"–"}
    known.review(24)
    assert set(ranges(bench).values()) == {"1st or 2nd"}
    known.review()
    assert ranges(bench) == {"ash": "1st", "elm": "2nd"}


@pytest.mark.parametrize(("sources", "of_ash"), [(200, "1st"), (10, "1st or 2nd"), (1, "1st")])
def test_questions_on_one_source_are_not_counted_as_independent(bench, sources, of_ash):
    right = {"ash": right_on(range(140), 200), "elm": right_on(range(120, 200), 200)}
    add_numbers(bench, right, context=lambda n: f"The memo {'x' * (n * sources // 200)}")
    assert ranges(bench)["ash"] == of_ash
    assert (bench.desk.diff("elm", "ash").gap_low > 0) is (of_ash == "1st")


def test_among_many_equal_models_chance_does_not_make_one_the_best(bench):
    rng = random.Random(3)
    add_numbers(bench, {f"model-{n}": [rng.random() < 0.5 for _ in range(60)] for n in range(16)})
    models = bench.desk.rank().models
    assert models[-1].model not in models[0].tied_with
    assert {model.shown_rank for model in models} == {"1st to 16th"}
