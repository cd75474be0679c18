import json

import pytest

from review_app import AnswerFilter, BadInput, Desk
from tests.support import NO_CONTROLS, Item, files_in

FAILED = {"reply": "", "error": "timeout"}
GRID = """
[fields.total]
type = "amount"
weight = 3
critical = true
aliases = ["gross"]
[fields.date]
type = "date"
"""
INVOICES = [
    Item(reference={"total": "1250.00", "date": "2020-03-04"}, locale="en_US"),
    Item(reference={"total": "80.50", "date": "2020-04-03"}, locale="fr_FR"),
]


def reply(**fields):
    return json.dumps(fields)


def test_weights_aliases_locales_and_straight_through(bench):
    replies = {
        "ash": [reply(gross="$1,250.00", date="03/05/2020"), reply(total="80,50 €", date="03/04/2020")],
        "elm": [reply(total="1205.00", date="03/04/2020"), reply(total="80.50", date="2020-04-03")],
    }
    bench.add(replies, INVOICES, GRID + NO_CONTROLS)
    figures = [(m.model, m.score, m.straight_through) for m in bench.desk.rank().models]
    assert figures == [("ash", (3 / 4 + 1) / 2, 1), ("elm", (1 / 4 + 1) / 2, 0.5)]
    dropped = bench.desk.answers(AnswerFilter(drops_out=True)).rows
    assert dropped[["model", "item", "field"]].values.tolist() == [["elm", "q1", "total"]]


def test_changing_the_grid_rescores_and_touches_no_run(bench):
    bench.add({"ash": [reply(total="1250.00", date="2021-01-01")]}, INVOICES[:1], GRID)
    runs = files_in(bench.root / "runs")
    assert bench.model("ash").score == 0.75
    bench.set_grid(GRID.replace("weight = 3", "weight = 1"))
    assert bench.model("ash").score == 0.5
    assert files_in(bench.root / "runs") == runs


def test_undecided_fields_open_a_range(bench):
    bench.add({"ash": ["1", "The tall one"]}, ["1", "Mount Ibo"], NO_CONTROLS)
    ash = bench.model("ash")
    assert (ash.score, ash.score_max, ash.straight_through) == (0.5, 1, 0.5)
    assert bench.desk.rank().status == "provisional"


def test_repeats_are_averaged_within_an_item_and_their_disagreement_is_told(bench):
    bench.add({"ash": ["1", "2"]}, ["1", "2"], NO_CONTROLS)
    bench.add({"ash": ["5", "ANSWER: 2"]}, treat_as="repeat")
    bench.add({"ash": ["6"]}, treat_as="repeat")
    ash = bench.model("ash")
    assert ash.score == pytest.approx((1 / 3 + 1) / 2)
    assert ash.repeat_disagreement == 0.5


@pytest.mark.parametrize(("average", "score"), [("items", 0.75), ("tasks", 0.5)])
def test_the_mean_is_over_items_or_tasks(bench, average, score):
    keys = [Item(reference="1", task=task) for task in ("easy", "easy", "easy", "hard")]
    bench.add({"ash": ["1", "1", "1", "2"]}, keys, f'average = "{average}"')
    assert bench.model("ash").score == score


def test_a_gate_fails_only_when_even_the_best_case_misses_it(bench):
    keys = [Item(reference="71", task="gated"), "2", "3"]
    replies = {"ash": ["9", "2", "3"], "elm": ["Either 71 or 4", "8", "8"]}
    bench.add(replies, keys, "[tasks.gated]\ngate = 1.0\n" + NO_CONTROLS)
    assert [(m.model, m.failed_gates) for m in bench.desk.rank().models] == [("elm", []), ("ash", ["gated"])]
    bench.judge("q1", "elm", "wrong")
    assert bench.order() == ["ash", "elm"]


def test_ties_go_to_fewer_hallucinations_then_to_the_cheaper_and_an_unknown_cost_is_last(bench):
    def calls(cost):
        return [{"reply": text} | ({"cost_usd": cost} if cost else {}) for text in ("1", "9")]

    inventing = [{"reply": text, "cost_usd": 0.01} for text in ("1", "8")]
    replies = {"a-invents": inventing, "b-unpriced": calls(None), "c-dear": calls(5), "d-cheap": calls(1)}
    bench.add(replies, ["1", "2"], NO_CONTROLS)
    bench.judge("q2", "a-invents", "hallucination")
    assert bench.order() == ["d-cheap", "c-dear", "b-unpriced", "a-invents"]
    assert (bench.model("b-unpriced").cost_usd, bench.model("c-dear").cost_per_correct_item) == (None, 10)


def test_failed_calls_enter_no_average_and_more_than_a_tenth_blocks(bench):
    bench.add({"ash": ["1"] * 9 + [FAILED], "elm": ["1"] * 8 + [FAILED, None]}, ["1"] * 10, NO_CONTROLS)
    figures = {m.model: (m.score, m.failed_items, m.failed_calls) for m in bench.desk.rank().models}
    assert figures == {"ash": (1, 1, 1), "elm": (1, 2, 1)}
    [reason] = bench.desk.rank().blocked
    assert "elm" in reason and "withdraw" in reason


def test_a_model_whose_every_call_failed_stays_in_the_ranking_last(bench):
    bench.add({"ash": [FAILED], "elm": ["2"]}, ["1"], NO_CONTROLS)
    assert [(m.model, m.score) for m in bench.desk.rank().models] == [("elm", 0), ("ash", None)]


def test_versions_and_latency(bench):
    calls = [{"reply": "1", "model_version": v, "latency_s": s} for v, s in (("v1", 1), ("v2", 2), ("v2", 9))]
    with pytest.raises(BadInput, match="'v2' on some items and another version on the rest"):
        bench.add({"ash": calls}, ["1"] * 3)
    bench.add({"ash": calls}, ["1"] * 3, treat_as="retry")
    assert (bench.model("ash").versions, bench.model("ash").median_latency_s) == (["v1", "v2"], 2)
    assert any("covers several versions" in warning for warning in bench.desk.rank().warnings)


def test_answers_are_sorted_before_they_are_cut_into_pages(bench):
    bench.add({"ash": ["100", "20", "none"]}, ["8", "10", "7"])
    bench.judge("q2", "ash", "wrong")

    def items(sort):
        pages = [bench.desk.answers(limit=2, offset=start, sort=sort).rows for start in (0, 2)]
        return "".join(item[1] for rows in pages for item in rows["item"])

    wanted = {
        "": "123",
        "answer": "213",
        "-answer": "123",
        "reference": "312",
        "-item": "321",
        "-verdict": "213",
    }
    assert {sort: items(sort) for sort in wanted} == wanted


def test_answers_are_found_by_outcome_task_and_text_which_stays_text(bench):
    keys = [Item(reference="1", task="sums"), Item(reference="2", task="dates")]
    bench.add({"ash": ["1", "'; DROP TABLE calls; -- 100% ANSWER: 3"], "elm": ["4", "2"]}, keys)

    def found(**wanted):
        return bench.desk.answers(AnswerFilter(**wanted)).rows[["item", "model"]].values.tolist()

    assert found(task="sums", final="wrong") == [["q1", "elm"]]
    assert found(text="'; drop table") == found(text="%") == [["q2", "ash"]]


def test_with_no_verdict_no_model_has_changed_place(bench):
    keys = [Item(reference="71", task="gated"), "52", "63"]
    bench.add({"ash": ["9", "52", "63"], "elm": ["71", "8", "8"]}, keys, "[tasks.gated]\ngate = 1.0")
    assert [(m.model, m.machine_rank) for m in bench.desk.rank().models] == [("elm", 1), ("ash", 2)]
    bench.judge("q1", "ash", "correct")
    with Desk(bench.root) as reopened:
        assert [(m.model, m.machine_rank) for m in reopened.rank().models] == [("ash", 2), ("elm", 1)]


def test_models_that_give_the_references_own_answer_do_not_outvote_it(bench):
    bench.add({"ash": ["1005"], "elm": ["1005"]}, ["1005"])
    bench.judge("q1", "ash", "wrong")
    assert bench.desk.suspect_keys() == []


def test_the_flagged_share_is_shown_as_a_lower_bound_until_people_have_looked(bench):
    bench.add(
        {"ash": ["ANSWER: 5", "ANSWER: 8", "3", "4"], "elm": ["N/A", "9", "3", "4"]}, [None, "2", "3", "4"]
    )
    assert "at least 25.0%" in (printed := bench.command("rank").stdout) and "none found yet" in printed
    bench.judge("q2", "ash", "hallucination")
    bench.judge("q2", "elm", "wrong")
    assert "at least" not in (printed := bench.command("rank").stdout) and "none found" not in printed
    assert bench.model("ash").hallucination_rate == 0.5
