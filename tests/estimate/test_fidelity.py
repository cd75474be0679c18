"""The estimate of a fidelity score: the harmonic mean of presence and recall."""

import pytest

from tests.estimate.invented import interval, judge_all, queue, width
from tests.support import Item

GRID = 'kind = "fidelity"\n'


def add_summaries(bench, size, grid=GRID):
    """Each source has two figures. `full` gives both, and `loose` gives one and invents one."""
    items = [
        Item(context=f"The yard built {n + 310} boats and employs {n + 4200} people.") for n in range(size)
    ]
    replies = {
        "full": [f"It built {n + 310} boats with {n + 4200} people." for n in range(size)],
        "loose": [f"It built {n + 310} boats with {n + 87000} people." for n in range(size)],
        "silent": ["It built boats."] * size,
    }
    bench.add(replies, items, grid)


def test_with_every_figure_judged_it_closes_on_the_score(bench):
    add_summaries(bench, 8)
    judge_all(bench.desk, lambda row: row["machine"] == "correct" and row["item"] != "q1")
    for name, score in {"full": 7 / 8, "loose": 7 / 16, "silent": 0}.items():
        assert bench.model(name).score == pytest.approx(score)
        assert interval(bench.model(name)) == pytest.approx((score,) * 3)


def test_overturned_controls_lower_presence_and_recall_alike(bench):
    add_summaries(bench, 150, GRID + "[review]\ncontrol_rate = 0.3\nreading_sample = 0\n")
    rows = list(bench.desk.export("outcomes"))
    misplaced = {row["case"] for row in rows if row["hallucination"] or int(row["item"][1:]) % 4 == 0}
    bench.desk.judge(
        {"case": case, "verdict": "wrong" if case in misplaced else "correct"} for case in queue(bench.desk)
    )
    full = bench.model("full")
    assert full.estimate_low < 113 / 150 < full.estimate_high < full.score
    assert width(full) < 0.2


def test_reading_whole_replies_leaves_the_estimate_alone(bench):
    add_summaries(bench, 20)
    before = {model.model: interval(model) for model in bench.desk.rank().models}
    readings = [row["case"] for row in bench.desk.queue() if row["field"] == "reading"]
    bench.desk.judge({"case": case, "verdict": "wrong"} for case in readings)
    assert readings and {model.model: interval(model) for model in bench.desk.rank().models} == before


def test_replies_without_any_figure_are_estimated_at_zero(bench):
    bench.add({"silent": ["It built boats."]}, [Item(context="The yard built 310 boats.")], GRID)
    assert interval(bench.model("silent")) == (0, 0, 0)
