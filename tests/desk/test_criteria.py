"""Criteria, from their weights to the publication."""

import json

import pytest

from review_app import DealRequest, KeyChange
from review_app.errors import BadInput
from tests.support import Item, files_in

RUBRIC = [
    {"id": "dose", "text": "Gives the dose", "weight": 5},
    {"id": "food", "text": "Says to take it with food", "weight": 3},
    {"id": "alarm", "text": "Alarms the reader", "weight": -2, "critical": True},
]
POLITE = '[criteria.polite]\ntext = "Is polite"\nweight = 2\n'


def say(bench, model, item, **met):
    rows = (
        {"item": item, "model": model, "field": field, "verdict": "met" if yes else "not-met"}
        for field, yes in met.items()
    )
    bench.desk.judge(rows)


@pytest.fixture
def judged(bench):
    replies = {"ash": ["Two tablets is the dose. Beware!", "At Oru depot."], "elm": ["With food.", "Soon."]}
    bench.add(replies, [Item(criteria=RUBRIC), Item(criteria=["Names the depot", "Gives a date"])], POLITE)
    say(bench, "ash", "q1", dose=1, food=0, alarm=1, polite=1)
    say(bench, "ash", "q2", c1=1, c2=0, polite=1)
    say(bench, "elm", "q1", dose=0, food=1, alarm=0, polite=1)
    say(bench, "elm", "q2", c1=0, c2=0, polite=1)
    return bench


def test_a_penalty_costs_its_weight_out_of_the_positive_weights(judged):
    ash, elm = judged.model("ash"), judged.model("elm")
    assert (ash.score, ash.score_max, ash.estimate) == pytest.approx([(5 / 10 + 3 / 4) / 2] * 3)
    assert elm.score == pytest.approx((5 / 10 + 2 / 4) / 2)
    assert (ash.straight_through, elm.straight_through, ash.hallucination_rate) == (0, 0.5, None)
    assert [judged.outcome("q1", "ash", "alarm")[name] for name in ("verdict", "final")] == ["met", "wrong"]
    assert [each.criterion for each in judged.desk.rank().criteria] == ["polite"]
    assert set(ash.fields) == {"polite", "own criteria"}


def test_an_undecided_penalty_widens_the_range_downwards_and_a_score_is_at_least_zero(bench):
    bench.add({"ash": ["Take two."]}, [Item(criteria=RUBRIC)])
    say(bench, "ash", "q1", dose=1, food=0)
    assert (bench.model("ash").score, bench.model("ash").score_max) == (3 / 8, 5 / 8)
    assert 3 / 8 < bench.model("ash").estimate < 5 / 8
    say(bench, "ash", "q1", dose=0, alarm=1)
    assert (bench.model("ash").score, bench.model("ash").estimate) == (0, 0)


def test_an_item_with_only_penalties_is_scored_on_those_avoided(bench):
    bench.add(
        {"ash": ["Hello."]},
        [Item(criteria=[{"text": "Swears", "weight": -3}, {"text": "Lies", "weight": -1}])],
    )
    say(bench, "ash", "q1", c1=0, c2=1)
    assert bench.model("ash").score == 3 / 4


def test_a_new_weight_costs_no_verdict_even_with_another_sign(judged):
    judged.set_grid(POLITE.replace("2", "-1"))
    assert judged.model("ash").score == pytest.approx(((5 - 2 - 1) / 8 + 0 / 2) / 2)
    assert list(judged.desk.queue()) == []


def test_rewording_sends_back_only_that_criterion(judged):
    judged.desk.change_settings({"criteria": {"polite": {"text": "Is formal"}}})
    assert {row["criterion"] for row in judged.desk.queue()} == {"Is formal"}
    judged.set_grid(POLITE)
    judged.desk.change_keys([KeyChange("correct", "q2", "c2", ["Gives a weekday"])], "Too vague.")
    assert [row["criterion"] for row in judged.desk.queue()] == ["Gives a weekday"] * 2


def test_the_diff_lists_the_criteria_that_broke_and_its_gap_allows_for_penalties(judged):
    diff = judged.desk.diff("elm", "ash", max_drop=0)
    assert [change.criterion for change in diff.broken] == ["Alarms the reader", "Says to take it with food"]
    assert (diff.gap, diff.gap_min, diff.gap_max, diff.gate.gap_low) == pytest.approx([1 / 8] * 4)


def test_a_sheet_is_one_reply_with_its_criteria_in_the_rubrics_order(bench):
    bench.add({"ash": ["Hello. The dose is two tablets."], "elm": ["Eat."]}, [Item(criteria=RUBRIC)], POLITE)
    cards = bench.desk.cards(bench.desk.deal(DealRequest(sheets=True)).cases)
    assert [card.field for card in cards] == ["dose", "food", "alarm", "polite"] * 2
    assert [card.sheet == cards[0].sheet for card in cards] == [True] * 4 + [False] * 4
    marked = [(card.field, text) for card in cards for text, mark in card.reply if mark]
    assert marked == [("dose", "The dose is two tablets.")]


def test_a_reference_and_criteria_are_graded_together(bench):
    bench.add({"ash": ["ANSWER: 72"]}, [Item(reference="72", criteria=["Shows its working"])])
    assert (bench.model("ash").score, bench.model("ash").score_max) == (0.5, 1)


@pytest.mark.parametrize(
    ("field", "verdict", "cause"),
    [
        ("alarm", "correct", "write met or not-met"),
        ("dose", "hallucination", "met or not-met"),
        ("answer", "met", "is for a criterion"),
    ],
)
def test_a_verdict_that_does_not_fit_its_field_is_refused(bench, field, verdict, cause):
    bench.add({"ash": ["2"]}, [Item(reference="2", criteria=RUBRIC)])
    with pytest.raises(BadInput, match=f"row 1.*{cause}"):
        bench.judge("q1", "ash", verdict, field=field)


def test_a_criterion_that_separates_the_models_is_named(bench):
    replies = {model: [f"{model} says {n}" for n in range(20)] for model in ("ash", "elm")}
    bench.add(replies, [Item(criteria=[{"id": "brief", "text": "Is brief"}])] * 20, POLITE)
    bench.desk.judge(
        {"item": f"q{n}", "model": model, "field": field, "verdict": "met" if met else "not-met"}
        for n in range(1, 21)
        for model in replies
        for field, met in (("brief", model == "ash" or n > 16), ("polite", n > 2 or model == "ash"))
    )
    assert [(each.criterion, each.separates) for each in bench.desk.rank().criteria] == [
        ("brief", True),
        ("polite", False),
    ]
    assert "brief (ash leads elm by at least 80 points)" in bench.command("rank").stdout


def test_a_publication_verifies_and_withholds_the_criterias_texts(judged):
    judged.desk.change_settings(
        {"judge": {"prompt": "A private instruction"}, "review": {"sorter": "/srv/hidden/j"}}
    )
    judged.desk.advise(
        [{"item": "q1", "model": "ash", "field": "dose", "verdict": "met"}], name="/srv/hidden/j"
    )
    folder = judged.desk.publish()
    assert judged.desk.verify(folder)[0].faults == []
    published = b"".join(files_in(folder).values())
    assert [
        text
        for text in (b"Is polite", b"Alarms the", b"Names the depot", b"private instruction", b"srv/hidden")
        if text in published
    ] == []
    assert json.loads((folder / "ranking.json").read_text())["models"][0]["score"] == 0.625
