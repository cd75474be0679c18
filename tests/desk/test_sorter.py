"""An adviser that the owner has named as the sorter."""

from collections import Counter

import pytest

from review_app import AnswerFilter, DealRequest
from tests.support import NO_CONTROLS, Item

SORTER = '[review]\nsorter = "judge"\ncontrol_rate = 0\ncontrol_min = 5\n'
ITEMS = range(1, 61)


def opinions(passes):
    return [
        {
            "item": f"q{n}",
            "model": model,
            "verdict": "met" if passes(model, n) else "not-met",
            "note": f"Reason {n}.",
        }
        for model in ("ash", "elm")
        for n in ITEMS
    ]


def truth(model, n):
    return n % (3 if model == "ash" else 2) > 0


def finish(bench):
    of_case = {row["case"]: row for row in bench.desk.export("outcomes")}
    while rows := [of_case[row["case"]] for row in bench.desk.queue()]:
        bench.desk.judge(
            {
                "case": row["case"],
                "verdict": "met" if truth(row["model"], int(row["item"][1:])) else "not-met",
            }
            for row in rows
        )
    return bench.desk.rank().judged_cases


@pytest.fixture
def replies(bench):
    texts = {model: [f"{model} says {n}" for n in ITEMS] for model in ("ash", "elm")}
    bench.add(texts, [Item(criteria=[{"id": "kind", "text": "Is kind"}])] * len(ITEMS), SORTER)
    return bench


def test_a_good_judge_leaves_only_controls_of_both_sides_of_every_model(replies):
    assert "has no advice" in " ".join(replies.desk.rank().warnings)
    run = replies.desk.advise(opinions(truth), name="judge").runs[0]
    queued = Counter(
        (r["model"], r["machine"], r["rule"], r["reason"])
        for r in replies.desk.export("outcomes")
        if r["reason"]
    )
    assert queued == {
        (m, side, "judge", "control"): 5 for m in ("ash", "elm") for side in ("correct", "wrong")
    }
    assert "Reason" not in repr(replies.desk.cards(replies.desk.deal(DealRequest()).cases))
    assert finish(replies) == 20
    assert [model.score for model in replies.desk.rank().models] == pytest.approx([2 / 3, 1 / 2])
    assert replies.desk.verify(replies.desk.publish())[0].faults == []
    replies.desk.withdraw(run, "Not trusted.")
    assert replies.desk.rank().open_cases == 100


def test_a_judge_that_favours_one_model_is_caught(replies):
    replies.desk.advise(opinions(lambda model, n: model == "elm" or truth(model, n)), name="judge")
    finish(replies)
    assert replies.desk.rank().widened[0].name == "elm"
    assert replies.order() == ["ash", "elm"] and replies.model("elm").score < 0.56
    [report] = replies.desk.health().advisers
    assert "It is too lenient" in " ".join(report.findings)
    assert report.criteria[0].false_credits == report.false_credits > 20


def test_it_sorts_only_what_the_rules_leave_and_a_contradiction_goes_to_people(bench):
    doubtful = "Perhaps the harbour of Oru"
    bench.add(
        {"ash": ["7", "7", doubtful, doubtful, doubtful]},
        ["7", "7", *["Mount Ibo"] * 3],
        NO_CONTROLS + 'sorter = "judge"',
    )
    said = {"q1": "correct", "q2": "wrong", "q3": "correct", "q4": "unsure"}
    bench.desk.advise(
        [{"item": item, "model": "ash", "verdict": verdict} for item, verdict in said.items()], name="judge"
    )
    bench.desk.advise([{"item": "q5", "model": "ash", "verdict": "correct"}], name="another")
    outcomes = [bench.outcome(f"q{n}", "ash") for n in range(1, 6)]
    assert [row["machine"] for row in outcomes] == [
        "correct",
        "needs-review",
        "correct",
        "needs-review",
        "needs-review",
    ]
    assert [row["rule"] for row in outcomes[:3]] == ["exact", "judge-disagrees", "judge"]
    bench.edit_item("q3", reference="Mount Tarn")
    assert bench.outcome("q3", "ash")["machine"] == "needs-review"


def test_a_count_of_mistakes_leads_to_its_cases_with_the_judges_reason(replies):
    replies.set_grid("")
    replies.desk.advise(opinions(lambda model, n: truth(model, n) or (model, n) == ("elm", 2)), name="judge")
    replies.desk.advise(opinions(lambda model, n: truth(model, n) and n > 1), name="second")
    finish(replies)
    wanted = AnswerFilter(adviser="judge", contradicts="people", field="kind", final="wrong")
    [case] = replies.desk.answers(wanted).rows["case"]
    assert [
        (each.reviewer, each.verdict, each.note) for each in replies.desk.standings([case])[0].advice
    ] == [
        ("judge", "met", "Reason 2."),
        ("second", "not-met", "Reason 2."),
    ]

    def compared():
        return [
            (each.judged, each.false_credits, each.false_blames)
            for each in replies.desk.health().side_by_side
        ]

    assert compared() == [(120, 1, 0), (120, 0, 2)]
    replies.desk.change_settings({"judge": {"examples": [case]}})
    assert compared() == [(119, 0, 0), (119, 0, 2)]
