"""Advice is stored like a run, and decides nothing."""

import json

import pytest

from review_app import AnswerFilter, BadInput
from review_app.ranking.stats import Cell, Stratum, agreement_over_all, mantel_haenszel
from review_app.review.advice import advice_of
from tests.support import files_in, overwrite, word


def opinions(model, *verdicts):
    return [{"item": f"q{n}", "model": model, "verdict": v} for n, v in enumerate(verdicts, 1) if v]


def says(bench, adviser, model="ash"):
    """What the adviser says of each of the model's answers."""
    snapshot = bench.desk._live.snapshot()
    cases = [row["case"] for row in bench.desk.export("outcomes") if row["model"] == model]
    return advice_of(snapshot)[adviser][[*snapshot.board.numbered(cases).values()]].tolist()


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


def test_health_holds_an_adviser_against_people(three):
    three.desk.advise(
        opinions("ash", "correct", "correct", "correct") + opinions("elm", None, "wrong"), name="owl"
    )
    [owl] = three.desk.health().advisers
    assert (owl.opinions, owl.against_scorer, owl.agreement, owl.judged_agreement) == (4, 2, None, None)
    assert "not known" in owl.findings[1]
    alone = [(m.model, m.rank_alone, round(m.score_alone, 2), m.rank) for m in owl.models]
    assert alone == [("ash", 1, 1, 1), ("elm", 2, 0.33, 1)]

    three.desk.judge(opinions("ash", "correct", "wrong", "wrong") + opinions("elm", None, "correct"))
    [owl] = three.desk.health().advisers
    assert (owl.agreement_low, owl.agreement, owl.agreement_high) == (0.25, 0.25, 0.25)
    errors = [(m.model, m.false_credits, m.false_blames, m.score_alone > 0.9) for m in owl.models]
    assert errors == [("ash", 2, 0, True), ("elm", 0, 1, False)]
    assert "agree on 25.0%" in three.command("health").stdout
    assert json.loads(three.command("health", "--format", "json").stdout)["advisers"][0]["false_credits"] == 2

    def against(whom):
        rows = three.desk.answers(AnswerFilter(adviser="owl", contradicts=whom)).rows
        return sorted(rows["model"] + " " + rows["item"])

    assert against("scorer") == ["ash q2", "elm q2"]
    assert against("people") == against(None) == ["ash q2", "ash q3", "elm q2"]
    method = (three.desk.publish(provisional=True) / "methodology.html").read_text(encoding="utf-8")
    assert "owl has an opinion on 4 cases" in method and "advice of owl" in method


def test_agreement_is_not_taken_from_a_queue_that_leans_to_the_doubtful(bench):
    """It is right on all 200 plain answers, and wrong on all 20 doubtful ones."""
    replies = [str(n) for n in range(200)] + [f"Perhaps the harbour of {word(n)}" for n in range(20)]
    keys = [str(n) for n in range(200)] + [f"Mount {word(n + 1000)}" for n in range(20)]
    bench.add({"ash": replies}, keys)
    bench.desk.advise(opinions("ash", *["correct"] * 220), name="owl")
    bench.desk.judge(
        [
            {"case": row["case"], "verdict": "wrong" if "harbour" in row["reply"] else "correct"}
            for row in bench.desk.queue()
        ]
    )
    [owl] = bench.desk.health().advisers
    assert owl.judged_high < 0.8 < owl.agreement_low < owl.agreement == pytest.approx(200 / 220)


def test_errors_that_cluster_by_item_widen_the_interval():
    hits = [0] * 20 + [1] * 80
    apart, together = (
        agreement_over_all([Cell(5000, 100, 80, [(n // size, hit) for n, hit in enumerate(hits)])])
        for size in (1, 4)
    )
    assert apart[0] == together[0] == pytest.approx(0.8)
    assert together[2] - together[1] == pytest.approx(2 * (apart[2] - apart[1]), rel=0.05)


def test_favour_is_told_from_errors_that_fall_evenly(bench):
    """A weak model has more wrong answers to be passed, which is no favour."""
    wrong = {"ash": 60, "elm": 15, "oak": 15}
    bench.add(
        {
            m: [str(n if n >= k else 1000 * k + 100 * ord(m[0]) + n) for n in range(60)]
            for m, k in wrong.items()
        },
        [str(n) for n in range(60)],
    )

    def said(passes):
        return [
            row
            for m, k in wrong.items()
            for row in opinions(m, *("correct" if n >= k or passes(m, n) else "wrong" for n in range(60)))
        ]

    bench.desk.judge(said(lambda model, n: False))
    bench.desk.advise(said(lambda model, n: n % 3 == 0), name="even")
    bench.desk.advise(said(lambda model, n: model == "elm"), name="partial")
    even, partial = ({m.model: m.leaning for m in a.models} for a in bench.desk.health().advisers)
    assert set(even.values()) == {None} and partial["elm"] == "favoured"


def test_the_test_of_leaning_is_fishers_in_one_stratum():
    """The lady tasting tea: all four cups of eight, by chance once in 70."""
    assert mantel_haenszel([Stratum(8, 4, 4, 4)]) == pytest.approx((2, 2 / 70))
    assert mantel_haenszel([Stratum(8, 4, 4, 4), Stratum(2, 1, 1, 1), Stratum(5, 5, 2, 2)]) == pytest.approx(
        (2.5, 1 / 70)
    )
    assert mantel_haenszel([]) == (0, 1)
