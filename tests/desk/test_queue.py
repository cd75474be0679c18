import json
import shutil

import pytest

from tests.support import NO_CONTROLS, Item


def test_each_case_is_queued_under_the_first_reason_that_fits(bench):
    replies = ["ANSWER: 40", "The tall one", "ANSWER: 1,200.0", "ANSWER: 5", "ANSWER: 6"]
    bench.add({"ash": replies}, [None, "Mount Ibo", "1200", "5", "7"], NO_CONTROLS)
    assert [(row["machine"], row["reason"]) for row in bench.desk.export("outcomes")] == [
        ("wrong", "hallucination"),
        ("needs-review", "needs-review"),
        ("correct", "reworded"),
        ("correct", None),
        ("wrong", None),
    ]
    assert {row["item"] for row in bench.desk.queue()} == {"q1", "q2", "q3"}


def test_the_queue_and_the_cards_are_blind(bench):
    source = Item(reference="12", context="The depot holds 12 crates.")
    bench.add({"secret-model": ["ANSWER: 99", "The tall one"]}, [source, "Mount Ibo"])
    rows = list(bench.desk.queue())
    shown = json.dumps(rows) + repr(bench.desk.cards([row["case"] for row in rows])) + repr(bench.desk.deal())
    assert len(rows) == 2
    for telling in ("secret-model", "hallucination", "needs-review", "control", "wrong"):
        assert telling not in shown


def test_models_that_gave_the_same_answer_share_a_case_and_its_verdict(bench):
    bench.add({"ash": ["The tall one"], "elm": [" The tall one\n"]}, ["Mount Ibo"])
    assert len(list(bench.desk.queue())) == 1
    bench.judge("q1", "ash", "correct")
    bench.add({"oak": ["The tall one"]})
    assert [model.score for model in bench.desk.rank().models] == [1, 1, 1]


def test_cases_are_never_merged_on_normalised_text(bench):
    bench.add({"a": ["-10"], "b": ["10"], "c": ["1.0"], "d": ["1 0"]}, ["10"])
    assert len({row["case"] for row in bench.desk.export("outcomes")}) == 4


def test_in_json_replies_a_case_is_the_fields_raw_value(bench):
    replies = {
        "bare": ['{"total": "5", "city": "Oru"}'],
        "fenced": ['```json\n{"city": "Bex", "total": "5"}\n```'],
        "null": ['{"total": null, "city": "Oru"}'],
        "absent": ['{"city": "Oru"}'],
    }
    bench.add(replies, [{"total": "5", "city": "Oru"}])
    case = {model: bench.outcome("q1", model, "total")["case"] for model in replies}
    assert case["bare"] == case["fenced"]
    assert len(set(case.values())) == 3


def test_verdicts_survive_a_new_grid_and_a_deleted_cache(bench):
    bench.add({"ash": ["ANSWER: 8"]}, ["7"], NO_CONTROLS)
    bench.judge("q1", "ash", "correct")
    bench.set_grid('[fields.answer]\ntype = "identifier"\nweight = 3')
    assert bench.model("ash").score == 1
    bench.set_grid('[fields.total]\ntype = "amount"')
    assert bench.model("ash").score == 1
    shutil.rmtree(bench.root / ".cache")
    assert bench.model("ash").score == 1


def test_a_changed_key_makes_the_verdict_stale_and_the_case_returns(bench):
    bench.add({"ash": ["ANSWER: 8"]}, ["7"], NO_CONTROLS)
    bench.judge("q1", "ash", "correct")
    bench.edit_item("q1", reference="9")
    assert (bench.outcome("q1", "ash")["reason"], bench.model("ash").score) == ("stale", 0)
    assert [past.stale for past in bench.desk.using(author="reviewer-a").my_verdicts()] == [True]
    bench.edit_item("q1", reference="7")
    assert bench.model("ash").score == 1


@pytest.mark.parametrize(
    ("change", "open_cases"), [({"reference": "Mount Ibo"}, 1), ({"question": "Why?"}, 0)]
)
def test_a_file_that_sends_back_an_old_basis_is_told_so(bench, change, open_cases):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    bench.edit_item("q1", **change)
    judged = bench.desk.judge([{"case": row["case"], "basis": row["basis"], "verdict": "correct"}])
    assert (judged.recorded, judged.stale) == (1, [row["case"]])
    assert "stale" in judged.warnings[0]
    assert (bench.desk.audit()[0]["state"], bench.desk.rank().open_cases) == ("stale", open_cases)


def test_the_ledger_records_the_seed_and_any_change_of_it(bench):
    bench.add({"ash": ["1"]}, ["1"], "[review]\nseed = 4")
    bench.set_grid("[review]\nseed = 5")
    bench.desk.rank()
    assert [event["seed"] for event in bench.events("seed-set")] == [4, 5]
