import hashlib
from collections import Counter
from itertools import groupby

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


def visits(rows):
    return [item for item, _ in groupby(row["item"] for row in rows)]


def test_the_whole_queue_is_served_once_and_no_item_more_than_twice(bench):
    sizes = {"verbatim": (60, 60), "reworded": (70, 70), "doubtful": (70, 30)}
    Known(bench, {model: mixture(seed, **sizes) for seed, model in enumerate(("ash", "elm", "oak", "yew"))})
    rows = list(bench.desk.queue())
    assert sorted(row["case"] for row in rows) == sorted(c for c, reason in reasons(bench).items() if reason)
    assert max(Counter(visits(rows)).values()) == 2
    assert len(visits(rows)) < 0.6 * len(rows)


def test_items_that_are_alike_come_in_the_order_of_their_draws(bench):
    Known(bench, {model: mixture(1, doubtful=(50, 20)) for model in ("ash", "elm")})
    assert visits(bench.desk.queue()) == sorted((f"q{n}" for n in range(1, 51)), key=draw)


def test_reasons_are_interleaved_and_the_doubtful_come_faster(bench, mixed):
    counts = Counter(mixed[case] for case in queue(bench.desk, 160))
    assert min(counts["reworded"], counts["control"]) >= 10
    assert counts["needs-review"] > 2.5 * counts["reworded"]


def test_hallucinations_come_early_but_not_alone(bench):
    items = [Item(reference=None if n < 30 else f"Mount {'a' * n}") for n in range(330)]
    bench.add({"ash": ["Harbour Lee"] * 330}, items)
    reason = reasons(bench)
    places = [n for n, case in enumerate(queue(bench.desk)) if reason[case] == "hallucination"]
    assert len(places) == 30 and 20 < places[15] < 100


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
