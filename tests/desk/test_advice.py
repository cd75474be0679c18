"""Advice is stored like a run, and decides nothing."""

import pytest

from review_app import BadInput
from review_app.review.advice import advice_of
from tests.support import files_in, overwrite


def opinions(model, *verdicts):
    return [{"item": f"q{n}", "model": model, "verdict": v} for n, v in enumerate(verdicts, 1) if v]


def says(bench, adviser, model="ash"):
    """What the adviser says of each of the model's answers."""
    snapshot = bench.desk._live.snapshot()
    cases = [row["case"] for row in bench.desk.export("outcomes") if row["model"] == model]
    return advice_of(snapshot)[adviser][snapshot.board.numbers_of(cases)].tolist()


@pytest.fixture
def three(bench):
    bench.add({"ash": ["1", "7", "3"], "elm": ["1", "2", "9"]}, ["1", "2", "3"])
    return bench


def test_advice_changes_no_score_and_nothing_that_is_queued(three):
    queue, scores = list(three.desk.queue()), [(m.score, m.score_max) for m in three.desk.rank().models]
    three.command("advise", three.file(opinions("ash", "wrong", "correct", "unsure")), "--name", "owl")
    assert says(three, "owl") == [0, 1, -1]
    assert says(three, "owl", "elm") == [0, -1, -1]
    assert sorted(map(str, three.desk.queue())) == sorted(map(str, queue))
    assert [(m.score, m.score_max) for m in three.desk.rank().models] == scores
    assert not three.desk.rank().blocked


def test_advice_is_listed_recorded_verified_and_withdrawn_like_a_run(three):
    run = three.desk.advise(opinions("ash", "wrong"), name="owl").runs[0]
    assert [r.state for r in three.desk.runs()] == ["ranked", "advice of owl"]
    assert three.events("run-added")[-1]["adviser"] == "owl"
    assert three.desk.verify()[0].ok
    three.desk.withdraw(run, "A mistake")
    assert advice_of(three.desk._live.snapshot()) == {}
    three.desk.withdraw(run, "It was not", undo=True)
    assert says(three, "owl") == [0, -1, -1]
    overwrite(three.root / "runs" / "main" / run / "advice.parquet", b"")
    assert "advice.parquet was altered" in three.desk.verify()[0].faults[0]


def test_the_same_advice_again_changes_nothing_and_later_advice_replaces_it(three):
    first = three.desk.advise(opinions("ash", "wrong", "wrong"), name="owl")
    again = three.desk.advise(opinions("ash", "wrong", "wrong"), name="owl")
    assert (again.runs, again.already_stored) == (first.runs, True)
    three.desk.advise(opinions("ash", None, "correct"), name="owl")
    assert says(three, "owl") == [0, 1, -1]


def test_advice_goes_stale_with_its_basis(three):
    three.desk.advise(opinions("ash", "correct", "wrong"), name="owl")
    three.edit_item("q2", reference="7")
    assert says(three, "owl") == [1, -1, -1]


def test_an_answer_judged_both_ways_gets_no_opinion(three):
    advised = three.desk.advise(opinions("ash", "correct") + opinions("elm", "wrong"), name="owl")
    assert "rows 1 and 2" in advised.warnings[0]
    assert says(three, "owl") == [-1, -1, -1]


@pytest.mark.parametrize(
    ("rows", "name", "cause"),
    [
        (opinions("oak", "wrong"), "owl", "row 1: there is no model 'oak'"),
        (opinions("ash", "wrong", "so-so"), "owl", "row 2: 'so-so' is not a verdict"),
        (opinions("ash", "wrong"), "harness", "Choose another"),
        (opinions("ash", "wrong"), " ", "cannot name an adviser"),
    ],
)
def test_bad_advice_changes_nothing(three, rows, name, cause):
    before = files_in(three.root / "runs")
    with pytest.raises(BadInput, match=cause):
        three.desk.advise(rows, name=name)
    assert files_in(three.root / "runs") == before


def test_a_harness_is_an_adviser_until_the_reference_changes(bench):
    scored = [{"reply": "1", "harness_score": 0}, {"reply": "7", "harness_score": 1}, "3"]
    bench.add({"ash": scored}, ["1", "2", "3"])
    assert says(bench, "harness") == [0, 1, -1]
    bench.edit_item("q1", reference="5")
    bench.edit_item("q2", task="sums")
    assert says(bench, "harness") == [-1, 1, -1]


def test_a_harness_speaks_of_several_fields_only_with_full_marks(bench):
    replies = [{"reply": '{"a": 1, "b": 2}', "harness_score": score} for score in (1, 0.5, 0)]
    bench.add({"ash": replies}, [{"a": "1", "b": "2"}] * 3)
    assert says(bench, "harness") == [1, 1, -1, -1, -1, -1]
