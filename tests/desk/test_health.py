import pytest

from tests.support import NO_CONTROLS, Item, parse_jsonl


def warning_about(bench, words):
    [warning] = (warning for warning in bench.desk.health().warnings if words in warning.message)
    return warning


def test_none_overturned_in_thirty_does_not_mean_none(bench):
    numbers = [str(n) for n in range(30)]
    bench.add({"ash": numbers}, numbers, "[review]\ncontrol_rate = 1")
    bench.desk.judge([{"case": row["case"], "verdict": "correct"} for row in bench.desk.queue()])
    rows = bench.desk.health().overturned
    assert [row.by for row in rows] == ["rule", "field", "reason", "model"]
    assert {(row.judged, row.overturned, row.low) for row in rows} == {(30, 0, 0)}
    assert rows[0].high == pytest.approx(0.1135, abs=1e-4)


def test_a_model_whose_replies_are_mostly_empty_leads_to_those_replies(bench):
    bench.add({"ash": ["1", "2", "3"], "elm": ["", " ", "3"]}, ["1", "2", "3"])
    found = bench.desk.answers(warning_about(bench, "empty").answers).rows
    assert found[["model", "item"]].values.tolist() == [["elm", "q1"], ["elm", "q2"]]


def test_a_model_or_task_at_zero_while_others_do_well(bench):
    keys = [
        Item(reference="1", task="sums"),
        Item(reference="2", task="sums"),
        Item(reference="3", task="odd"),
    ]
    bench.add({"ash": ["1", "2", "9"], "elm": ["7", "8", "9"]}, keys, NO_CONTROLS)
    assert warning_about(bench, "elm scores nothing").answers.model == "elm"
    assert warning_about(bench, "Every model").answers.task == "odd"


def test_overturned_controls_offer_to_queue_all_that_their_rule_decided(bench):
    bench.add({"ash": ["ANSWER: 999"] * 40}, [str(n) for n in range(40)], "[review]\ncontrol_min = 5")
    controls = list(bench.desk.queue())
    assert len(controls) < 20
    bench.desk.judge([{"case": row["case"], "verdict": "correct"} for row in controls])
    bench.desk.queue_rule(warning_about(bench, "controls").rule_to_queue)
    assert len(list(bench.desk.queue())) == 40 - len(controls)
    assert warning_about(bench, "controls").rule_to_queue is None


def test_each_overturned_outcome_becomes_a_regression_case_that_check_runs(bench):
    bench.add({"ash": ["ANSWER: 8", "ANSWER: 2"]}, ["7", "2"])
    bench.judge("q1", "ash", "correct")
    bench.judge("q2", "ash", "correct")
    cases = bench.scratch / "cases.jsonl"
    bench.command("export", "cases", "-o", cases)
    [result] = parse_jsonl(bench.command("check", cases, "--format", "jsonl", code=1).stdout)
    assert (result["outcome"], result["ok"]) == ("wrong", False)


def test_the_harness_own_score_is_set_against_the_arbitrated_one(bench):
    calls = [{"reply": reply, "harness_score": score} for reply, score in (("**1**", 0), ("2", 1), ("3", 0))]
    bench.add({"ash": calls}, ["1", "2", "3"])
    [gap] = bench.desk.health().harness
    assert (gap.score, gap.failed_right, gap.passed_wrong) == (1, 2, 0)
    assert gap.harness_score == pytest.approx(1 / 3)
