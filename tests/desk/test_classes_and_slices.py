"""A classification's report, and the ranking on a part of the items."""

import json

import pytest

from review_app import AnswerFilter
from review_app.errors import BadInput
from tests.support import Item

GOLD = ["billing"] * 6 + ["late_parcel"] * 4
SAID = ["billing"] * 4 + ["Late parcel"] * 5 + ["billing or late_parcel"]
LABELS = '[fields.answer]\ntype = "label"\n[tasks.b]\ngate = 0.5\n'


@pytest.fixture
def tickets(bench):
    items = [
        Item(reference=label, Customer="north" if n < 5 else "south", task="ab"[n > 4])
        for n, label in enumerate(GOLD)
    ]
    bench.add({"ash": SAID}, items, LABELS)
    return bench


def figures(bench):
    [model] = json.loads(bench.command("classes", "--format", "json").stdout)["models"]
    return model, {
        row["label"]: (row["precision"], row["recall"], row["undecided"]) for row in model["classes"]
    }


def test_undecided_replies_stand_apart_until_a_verdict_places_them(tickets):
    model, by_label = figures(tickets)
    assert by_label == {"billing": (1, 4 / 6, 0), "late_parcel": (3 / 5, 1, 1)}
    assert model["macro_f1"] == pytest.approx((8 / 10 + 6 / 8) / 2)
    tickets.judge("q10", "ash", "correct")
    tickets.judge("q1", "ash", "wrong")
    assert figures(tickets)[0]["confusion"] == {
        "billing": {"billing": 3, "late_parcel": 2, "(no label)": 1},
        "late_parcel": {"late_parcel": 4},
    }
    assert "macro F1 73.3%" in tickets.command("classes").stdout


def test_a_benchmark_without_labels_has_no_classes(bench):
    bench.add({"ash": ["1"]}, ["1"])
    with pytest.raises(BadInput, match="closed set of labels"):
        bench.desk.classes()


def test_a_slice_has_its_own_items_and_only_their_gates(tickets):
    ranking = tickets.desk.rank(where={"customer": "North"})
    assert (ranking.items, ranking.models[0].score, ranking.models[0].failed_gates) == (5, 0.8, [])
    assert "on the 5 items with task = b" in tickets.command("rank", "--where", "task=b").stdout
    assert (tickets.desk.rank().items, tickets.events("item-dropped"), tickets.events("item-edited")) == (
        10,
        [],
        [],
    )


@pytest.mark.parametrize(
    ("where", "cause"),
    [("custmer=north", "Did you mean"), ("customer=east", "include north, south"), ("north", "COLUMN=VALUE")],
)
def test_a_slice_that_there_is_not_is_refused(tickets, where, cause):
    assert cause in tickets.command("rank", "--where", where, code=2).stderr


def test_a_single_sheet_keeps_the_columns_that_describe_its_items_for_answers_and_diff(bench):
    rows = [
        {"item": f"q{n}", "reference": "1", "model": model, "reply": "2" if (model, n) == ("elm", 0) else "1"}
        | {"Language": "de" if n < 2 else "en", "request": f"{model}-{n}"}
        for model in ("ash", "elm")
        for n in range(5)
    ]
    rows[-1]["Language"] = "EN"
    bench.desk.add(bench.file(rows))
    assert bench.desk.slices() == {"language": ["de", "en"]}
    found = bench.desk.answers(AnswerFilter(where={"language": "de"}))
    assert (found.total, set(found.rows["item"])) == (4, {"q0", "q1"})
    assert "-50.0 points on 2 items" in bench.command("diff", "ash", "elm", "--where", "language=de").stdout
    assert bench.desk.diff("ash", "elm", where={"language": "en"}).broken == []
