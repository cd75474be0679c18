import json

import pytest

from review_app import AnswerFilter, AuditFilter
from review_app.review.counting import ReviewCounts
from tests.support import NO_CONTROLS, Item, parse_jsonl


def warning_about(bench, words):
    [warning] = (warning for warning in bench.desk.health().warnings if words in warning.message)
    return warning.signs[0]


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
    found = bench.desk.answers(AnswerFilter(**warning_about(bench, "empty").answers)).rows
    assert found[["model", "item"]].values.tolist() == [["elm", "q1"], ["elm", "q2"]]


def test_a_model_or_task_at_zero_while_others_do_well(bench):
    keys = [
        Item(reference="1", task="sums"),
        Item(reference="2", task="sums"),
        Item(reference="3", task="odd"),
    ]
    bench.add({"ash": ["1", "2", "9"], "elm": ["7", "8", "9"]}, keys, NO_CONTROLS)
    assert warning_about(bench, "others do well").answers == {"model": "elm"}
    assert warning_about(bench, "Every model").answers == {"task": "odd"}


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


def test_sixteen_models_with_one_fault_get_one_warning_and_the_gravest_comes_first(bench):
    calls = [{"reply": "", "error": "timeout"}, "2", "3"]
    bench.add({f"model-{n:02}": calls for n in range(16)}, ["1", "2", "3"], "[tasks.sums]\ngate = 0.5")
    bench.edit_item("q3", question="Another question?")
    ranking = bench.desk.rank()
    changed, failed, unused = ranking.warnings
    assert "has changed" in changed and "arbiter run" in changed and "the task 'sums'" in unused
    assert "model-00 (1 of 2); " in failed and "and 11 more. To retry them" in failed
    assert len(bench.desk.health().warnings[1].signs) == len(bench.desk.blockers()) - 1 == 16
    assert (
        str(ranking.blocked).count("a tenth") == bench.command("publish", code=1).stderr.count("a tenth") == 1
    )
    assert json.loads(bench.command("health", "--format", "json").stdout)["warnings"][1]["message"] == failed


def test_the_ranking_health_and_the_audit_log_count_overturned_and_stale_alike(bench):
    numbers = [str(n) for n in range(100, 160)]
    bench.add({"ash": numbers, "elm": numbers}, numbers, "[review]\ncontrol_min = 6\nwiden = false")
    queue = list(bench.desk.queue())
    for reviewer in ("reviewer-a", "reviewer-b"):
        bench.desk.judge({"case": row["case"], "verdict": "wrong", "reviewer": reviewer} for row in queue[:4])
    picked = [row["item"] for row in bench.desk.export("outcomes") if not row["reason"]][::2][:2]
    for item in (queue[5]["item"], *picked):
        bench.judge(item, "ash", "wrong")
    for item in (queue[0]["item"], picked[0]):
        bench.edit_item(item, reference="7")
    bench.judge(picked[0], "ash", "wrong")
    counts, health = bench.desk.rank().review, bench.desk.health()
    assert counts == health.review == bench.desk.review_counts() == ReviewCounts(5, 3, 3, 1)
    for grouping in ("rule", "field", "reason"):
        rows = [row for row in health.overturned if row.by == grouping]
        assert (sum(r.overturned for r in rows), sum(r.overturned_unblind for r in rows)) == (3, 2)
    assert len({event["case"] for event in bench.desk.audit(AuditFilter(overturned=True))}) == 5
    assert len(bench.desk.audit(AuditFilter(state="stale"))) == 3
    assert any(counts.on_stale in warning for warning in bench.desk.rank().warnings)
