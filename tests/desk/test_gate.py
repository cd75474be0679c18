"""`diff --max-drop` passes or fails only on what is known."""

import re

import pytest

from tests.support import NO_CONTROLS, word

FAILED = {"reply": "", "error": "context too long"}


def gate(bench, code, max_drop=0.02):
    return bench.command("diff", "ash", "elm", "--max-drop", max_drop, code=code).output


def judge_between(bench, verdict_on, limit=None):
    cases = bench.desk.queue(limit, between=("ash", "elm"))
    bench.desk.judge([{"case": row["case"], "verdict": verdict_on(row)} for row in cases])


def add_prose(bench, items):
    references = [f"Mount {word(n)}" for n in range(items)]
    bench.add({"ash": references, "elm": ["Perhaps the one by the harbour"] * items}, references, NO_CONTROLS)


@pytest.mark.parametrize("gap", [FAILED, None], ids=["failed", "missing"])
@pytest.mark.parametrize("answered", [4, 38])
def test_a_model_without_replies_does_not_pass(bench, gap, answered):
    references = list(map(str, range(100, 140)))
    bench.add({"ash": references, "elm": references[:answered] + [gap] * (40 - answered)}, references)
    said = gate(bench, 3)
    assert f"no reply to {40 - answered} items" in said and "Judge" not in said


def test_a_model_with_no_reply_at_all_does_not_fail_as_if_it_were_measured(bench):
    bench.add({"ash": ["1", "2"], "elm": [FAILED, FAILED]}, ["1", "2"])
    assert "no graded item in common" in gate(bench, 3)


def test_failed_calls_that_cannot_change_the_result_do_not_hold_it_up(bench):
    references = list(map(str, range(100, 110)))
    bench.add({"ash": references, "elm": [*references[:5], *["7"] * 4, FAILED]}, references)
    assert "between -50.0 and -40.0" in gate(bench, 1)
    assert "passes" in gate(bench, 0, max_drop=0.5)


@pytest.mark.parametrize(("verdict", "code"), [("correct", 0), ("wrong", 1)])
def test_undecided_replies_hold_the_gate_until_they_are_judged(bench, verdict, code):
    add_prose(bench, 10)
    assert re.search(r"Judge 20 cases.*arbiter queue --between ash elm", gate(bench, 3))
    judge_between(bench, lambda row: verdict if "Perhaps" in row["reply"] else "correct")
    gate(bench, code)


def test_a_sample_is_enough_to_show_a_clear_drop(bench):
    add_prose(bench, 200)
    wanted = bench.desk.diff("ash", "elm", max_drop=0.2).gate.cases_to_judge
    judge_between(bench, lambda row: "wrong" if "Perhaps" in row["reply"] else "correct", wanted)
    # The 20 verdicts alone prove a drop of only 10 points.
    assert wanted <= 40 and bench.desk.diff("ash", "elm", max_drop=0.2).gate.outcome == "fail"


def test_a_small_clean_sample_is_not_enough_to_pass(bench):
    add_prose(bench, 200)
    judge_between(bench, lambda row: "correct", 40)
    gate(bench, 3)


def test_an_undecided_reply_that_both_gave_changes_nothing(bench):
    bench.add({name: ["Perhaps the harbour", "2"] for name in ("ash", "elm")}, ["Mount Ibo", "2"])
    gate(bench, 0)


def test_the_markdown_cannot_steer_a_terminal(bench):
    bench.add({"ash": ["1"], "elm": ["\x1b]0;title\x07ANSWER: \x1b[2J2"]}, ["1"])
    text = bench.command("diff", "ash", "elm", "--format", "markdown").stdout_bytes
    assert b"2J2" in text and b"\x1b" not in text and b"\x07" not in text
