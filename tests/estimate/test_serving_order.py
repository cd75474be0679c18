import hashlib
from collections import Counter

import pytest

from tests.estimate.invented import Known, mixture, queue
from tests.support import Item


def reasons(bench):
    return {row["case"]: row["reason"] for row in bench.desk.export("outcomes")}


def controls(bench):
    return {case for case, reason in reasons(bench).items() if reason == "control"}


def draw(case, seed=1):
    return int(hashlib.md5(f"{seed}:{case}".encode()).hexdigest()[:13], 16) / 2**52


def add_numbers(bench, model, size, grid=None, offset=5000):
    """Every other answer is the key."""
    replies = [str(n + offset * (n % 2)) for n in range(size)]
    bench.add({model: replies}, [str(n) for n in range(size)], grid)


@pytest.fixture
def mixed(bench):
    Known(bench, {"ash": mixture(1, verbatim=(400, 400), reworded=(400, 400), doubtful=(400, 200))})
    return reasons(bench)


def test_the_whole_queue_is_served_once_in_hash_order_within_each_reason(bench, mixed):
    served = queue(bench.desk)
    assert sorted(served) == sorted(case for case, reason in mixed.items() if reason)
    for reason in ("needs-review", "reworded", "control"):
        draws = [draw(case) for case in served if mixed[case] == reason]
        assert draws and draws == sorted(draws)


def test_reasons_are_interleaved_and_the_doubtful_come_faster(bench, mixed):
    served = [mixed[case] for case in queue(bench.desk, 120)]
    for start in range(0, 120, 20):
        assert set(served[start : start + 20]) == {"needs-review", "reworded", "control"}
    counts = Counter(served)
    assert counts["needs-review"] > 3 * counts["reworded"]


def test_hallucinations_come_early_but_not_alone(bench):
    items = [Item(reference=None if n < 30 else f"Mount {'a' * n}") for n in range(330)]
    bench.add({"ash": ["Harbour Lee"] * 330}, items)
    reason = reasons(bench)
    places = [n for n, case in enumerate(queue(bench.desk)) if reason[case] == "hallucination"]
    assert len(places) == 30 and 40 < places[-1] < 100


def test_judging_leaves_the_order_of_the_rest(bench, mixed):
    before = queue(bench.desk)
    bench.desk.judge({"case": case, "verdict": "correct"} for case in before[::3])
    assert queue(bench.desk) == [case for n, case in enumerate(before) if n % 3]


def test_a_control_is_drawn_by_its_hash_against_the_rate(bench):
    add_numbers(bench, "ash", 600, "[review]\ncontrol_rate = 0.2\ncontrol_min = 0\nseed = 7\n")
    assert controls(bench) == {case for case in reasons(bench) if draw(case, 7) < 0.2}


def test_a_new_run_adds_controls_and_reshuffles_nothing(bench):
    add_numbers(bench, "ash", 400, "[review]\ncontrol_min = 0\n")
    drawn, served = controls(bench), queue(bench.desk)
    add_numbers(bench, "elm", 600, offset=7000)
    assert drawn < controls(bench)
    assert [case for case in queue(bench.desk) if case in drawn] == served


def test_the_next_lowest_hashes_top_up_each_model_on_each_side(bench):
    add_numbers(bench, "ash", 100, "[review]\ncontrol_rate = 0.02\ncontrol_min = 12\n")
    add_numbers(bench, "elm", 16, offset=7000)
    rows, expected = list(bench.desk.export("outcomes")), set()
    for model in ("ash", "elm"):
        for side in ("correct", "wrong"):
            cases = [row["case"] for row in rows if (row["model"], row["machine"]) == (model, side)]
            expected |= set(sorted(cases, key=draw)[:12])
    assert controls(bench) == expected


def test_another_seed_draws_other_controls(bench):
    add_numbers(bench, "ash", 400)
    first = controls(bench)
    bench.set_grid("[review]\nseed = 2\n")
    assert len(first & controls(bench)) < len(first) / 2
