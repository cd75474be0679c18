import json
import random

import pytest

from review_app import BadInput, Refused
from tests.estimate.invented import DOUBTFUL, answer, key
from tests.support import Item

KEYS = [str(100 + n) for n in range(20)]


def version(label, wrong=(), **more):
    return [
        {"reply": str(900 + n) if n in wrong else k, "model_version": label} | more
        for n, k in enumerate(KEYS)
    ]


@pytest.fixture
def two(bench):
    keys = [Item(reference=k, task="low" if n < 3 else "high") for n, k in enumerate(KEYS)]
    bench.add({"ash": version("1", {0}, cost_usd=0.01), "elm": version("1")}, keys)
    bench.add({"ash": version("2", {1, 2, 3}, cost_usd=0.02)})
    return bench


def changed(diff):
    return [[change.item for change in changes] for changes in (diff.broken, diff.fixed, diff.undecided)]


def test_a_diff_lists_what_broke_with_both_replies_by_task_and_the_cost(two):
    diff = two.desk.diff("ash@1", "ash")
    assert changed(diff) == [["q2", "q3", "q4"], ["q1"], []]
    assert (diff.broken[0].reply_a, diff.broken[0].reply_b) == ("101", "901")
    assert [(c.name, c.broken, c.fixed) for c in diff.counts if c.by == "task"] == [
        ("high", 1, 0),
        ("low", 2, 1),
    ]
    assert (diff.gap, diff.cost_a, diff.cost_b) == pytest.approx((-0.1, 0.01, 0.02))
    assert diff.gap_low < -0.2 and diff.gap_high > 0


def test_the_verdict_prevails_on_an_older_version_too(two):
    between = {
        (row["item"], row["answer"]): row["case"] for row in two.desk.queue(between=("ash@1", "ash@2"))
    }
    assert {item for item, _ in between} == {"q1", "q2", "q3", "q4"}
    two.desk.judge(
        [
            {"case": between["q1", "900"], "verdict": "correct"},
            {"case": between["q2", "901"], "verdict": "unsure"},
        ]
    )
    diff = two.desk.diff("ash@1", "ash@2")
    assert changed(diff) == [["q3", "q4"], [], ["q2"]]
    assert (diff.gap_min, diff.gap_max, diff.open_cases) == pytest.approx((-0.15, -0.1, 6))
    assert [(v.name, v.score, v.score_max) for v in two.desk.versions()] == [
        ("ash@1", 1, 1),
        ("ash@2", 0.85, 0.9),
    ]


def test_the_gate_and_the_markdown(two):
    failed = two.command("diff", "ash@1", "ash", "--max-drop", "0.02", "--format", "markdown", code=1)
    assert "is -10.0 points" in failed.stderr and "| q2 | answer | 101 | 901 |" in failed.stdout
    assert "Broken: 3" in two.command("diff", "ash@1", "ash", "--max-drop", "0.1").stdout
    assert (
        json.loads(two.command("diff", "ash", "elm", "--max-drop", "0", "--format", "json").stdout)["gap"]
        == 0.15
    )


@pytest.mark.parametrize(
    ("name", "message"), [("ash@3", "versions are 1, 2"), ("asj", "'ash'"), ("ash@2", "same")]
)
def test_a_name_that_is_no_other_version_is_refused_with_help(two, name, message):
    with pytest.raises(BadInput, match=message):
        two.desk.diff("ash", name)


def test_items_that_only_one_has_answered_are_left_out_and_counted(bench):
    failed = {"reply": "", "error": "timeout"}
    bench.add({"ash": ["1", "9", "3"], "elm": ["9", "2", failed], "oak": [None, None, "3"]}, ["1", "2", "3"])
    diff = bench.desk.diff("ash", "elm")
    assert (diff.items, diff.unpaired_items, diff.gap) == (2, 1, 0)
    with pytest.raises(Refused, match="in common"):
        bench.desk.diff("elm", "oak")


def test_reviewing_the_differences_narrows_the_gap_and_leaves_the_estimate_valid(bench):
    shared = [answer(DOUBTFUL, n) for n in range(300)]
    own = {model: [answer(DOUBTFUL, n, w) for n in range(300, 500)] for w, model in enumerate(("ash", "elm"))}
    bench.add({model: shared + replies for model, replies in own.items()}, [key(n) for n in range(500)])
    rates = {"ash": 2, "elm": 8}
    right = {r["case"]: int(r["item"][1:]) % 10 < rates[r["model"]] for r in bench.desk.export("outcomes")}
    before = bench.desk.diff("ash", "elm")
    assert before.open_cases == 400 and before.gap_low < 0 < before.gap_high
    head = bench.desk.queue(100, between=("ash", "elm"))
    bench.desk.judge(row | {"verdict": "correct" if right[row["case"]] else "wrong"} for row in head)
    after, ash = bench.desk.diff("ash", "elm"), bench.model("ash")
    assert 0 < after.gap_low < 0.24 < after.gap_high
    # Those verdicts are no sample of the model's other answers.
    assert ash.estimate is None and ash.verdicts_needed


def test_a_fidelity_diff_is_by_presence_and_recall(bench):
    source = [Item(context="The hall has 412 seats and 37 doors.", reference="412 seats, 37 doors")]
    bench.add(
        {"ash": ["It has 412 seats and 37 doors."], "elm": ["It has 412 seats and 950 doors."]},
        source,
        'kind = "fidelity"',
    )
    diff = bench.desk.diff("ash", "elm")
    assert [change.field for change in diff.broken] == ["presence", "recall"]
    assert diff.broken[0].answer_b == "950"
    assert diff.gap == pytest.approx(bench.model("elm").score - bench.model("ash").score)


@pytest.mark.parametrize("seed", range(3))
def test_the_summary_the_range_and_the_lists_equal_a_count_by_hand(bench, seed):
    rng, names = random.Random(seed), [key(n) for n in range(40)]

    def reply(n):
        return rng.choice([names[n], names[n], "", answer(DOUBTFUL, n), answer(DOUBTFUL, n, 1), None])

    bench.add({model: [reply(n) for n in range(40)] for model in ("ash", "elm")}, names)
    cases = sorted({row["case"] for row in bench.desk.export("outcomes")})
    bench.desk.judge({"case": c, "verdict": rng.choice(["correct", "wrong", "unsure"])} for c in cases[:15])
    rows = {(row["item"], row["model"]): row for row in bench.desk.export("outcomes")}
    pairs = [
        (a, rows[item, "elm"])
        for (item, model), a in rows.items()
        if model == "ash" and (item, "elm") in rows
    ]
    differing = [(a["final"], b["final"]) for a, b in pairs if a["case"] != b["case"]]
    broken, fixed = differing.count(("correct", "wrong")), differing.count(("wrong", "correct"))
    undecided = [pair for pair in differing if "undecided" in pair]
    least = fixed - broken + sum((b == "correct") - (a != "wrong") for a, b in undecided)
    most = fixed - broken + sum((b != "wrong") - (a == "correct") for a, b in undecided)
    diff = bench.desk.diff("ash", "elm")
    assert list(map(len, changed(diff))) == [broken, fixed, len(undecided)]
    assert diff.unchanged == len(pairs) - broken - fixed - len(undecided)
    assert (diff.gap_min * len(pairs), diff.gap_max * len(pairs)) == pytest.approx((least, most))
    assert f"epending on the {len(undecided)} undecided" in bench.command("diff", "ash", "elm").stdout
