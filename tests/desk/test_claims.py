"""The ranking claims only what people have borne out."""

import json
import uuid

import pytest

from review_app import Submission
from tests.estimate.invented import queue
from tests.support import NO_CONTROLS, Item

SIZE = 200
KEYS = [str(1000 + n) for n in range(SIZE)]


def replies(wrong=(), offset=5000):
    return [str(offset + n) if n in wrong else key for n, key in enumerate(KEYS)]


def give(bench, verdict_of, reviewer="reviewer-a", limit=None):
    cases = [row["case"] for row in bench.desk.queue(limit, reviewer=reviewer)]
    bench.desk.judge({"case": case, "verdict": verdict_of(case), "reviewer": reviewer} for case in cases)
    return len(cases)


def finish(bench, verdict_of):
    judged = 0
    while more := give(bench, verdict_of):
        judged += more
    return judged


def truth(bench, misjudged=lambda row: False):
    flip = {"correct": "wrong", "wrong": "correct"}
    rows = bench.desk.export("outcomes")
    return {r["case"]: flip[r["machine"]] if misjudged(r) else r["machine"] for r in rows}.get


def add_blind_spot(bench, grid=""):
    """Truly 85 against 75, and the scorer calls 44 of the better model's right answers wrong."""
    bench.add({"better": replies({*range(30), *range(100, 144)}), "worse": replies(range(50))}, KEYS, grid)
    return truth(bench, lambda row: row["machine"] == "wrong" and int(row["item"][1:]) > 100)


def test_a_failed_control_sample_widens_until_the_order_is_right(bench):
    verdict_of = add_blind_spot(bench)
    first = give(bench, verdict_of)
    ranking = bench.desk.rank()
    assert ranking.status == "provisional"
    assert (ranking.widened[0].by, ranking.widened[0].name, ranking.widened[0].machine) == (
        "model",
        "better",
        "wrong",
    )
    assert "control sample failed" in bench.command("queue").stderr
    assert {row["reason"] for row in bench.desk.export("outcomes")} == {None, "control", "widened"}
    assert first + finish(bench, verdict_of) < 160
    ranking = bench.desk.rank()
    assert (ranking.status, bench.order()) == ("final", ["better", "worse"])
    assert ranking.models[0].score == pytest.approx(0.85, abs=0.01)
    assert all(model.settled for model in ranking.models)


def test_setting_the_verdicts_aside_takes_the_widening_back(bench):
    verdict_of = add_blind_spot(bench)
    controls = queue(bench.desk)
    give(bench, verdict_of)
    bench.desk.set_aside("reviewer-a", "a trial")
    assert queue(bench.desk) == controls


def test_without_widening_the_doubt_is_printed_with_the_ranking_in_every_form(bench):
    assert finish(bench, add_blind_spot(bench, "[review]\nwiden = false")) < 70
    for form in ("json", "csv", "markdown"):
        printed = bench.command("rank", "--format", form).stdout
        assert "outside its own estimate" in printed and "overturn the controls among one model" in printed
    assert "outside its own estimate" in bench.command("rank").stderr
    assert "outside its own estimate" in (bench.desk.publish() / "index.html").read_text(encoding="utf-8")


def test_label_noise_does_not_queue_everything(bench):
    bench.add({"ash": replies(range(100))}, KEYS)
    assert finish(bench, truth(bench, lambda row: int(row["item"][1:]) % 25 == 0)) <= 60


def test_nothing_is_claimed_before_a_verdict(bench):
    bench.add({"ash": replies(), "elm": replies(range(150))}, KEYS)
    ranking = bench.desk.rank()
    assert not (ranking.checked or bench.desk.health().checked or any(m.settled for m in ranking.models))
    assert ranking.verdicts_to_settle is None
    printed = bench.command("rank")
    assert "not checked yet" in printed.stderr and "not checked" in printed.stdout
    assert "What arbitration changed" not in (bench.desk.publish(provisional=True) / "index.html").read_text()


def test_no_place_is_settled_while_one_side_of_a_model_is_unsampled(bench):
    bench.add({"ash": replies(), "elm": replies(range(150))}, KEYS)
    verdict_of, basis = truth(bench), {row["case"]: row["basis"] for row in bench.desk.queue()}
    for side, settled in (("correct", False), ("wrong", True)):
        chosen = [case for case in basis if verdict_of(case) == side]
        bench.desk.submit(
            [
                Submission(id=uuid.uuid4().hex, case=c, basis=basis[c], verdict=side, via="queue")
                for c in chosen
            ]
        )
        assert [model.settled for model in bench.desk.rank().models] == [settled] * 2


def test_a_done_queue_without_controls_settles_nothing(bench):
    bench.add({"ash": replies(), "elm": replies(range(150))}, KEYS, NO_CONTROLS)
    ranking = bench.desk.rank()
    assert (ranking.status, ranking.checked, ranking.models[0].settled) == ("final", False, False)


@pytest.mark.parametrize("figure", ["straight_through", "hallucination_rate"])
def test_other_figures_settle_where_their_gap_is_wide_and_not_where_it_is_narrow(bench, figure):
    keys = [{"total": key, "order": None} for key in KEYS]

    def inventing(count, mark):
        return [
            json.dumps({"total": k, "order": f"{mark}-{k}" if n < count else None})
            for n, k in enumerate(KEYS)
        ]

    models = {"ash": inventing(0, "A"), "elm": inventing(150, "B"), "oak": inventing(151, "C")}
    bench.add(models, keys, f'rank_by = "{figure}"\n[review]\ncontrol_rate = 0.3')
    flagged = {row["case"] for row in bench.desk.export("outcomes") if row["hallucination"]}
    give(bench, lambda case: "hallucination" if case in flagged else "correct", limit=150)
    assert [model.settled for model in bench.desk.rank().models] == [True, False, False]


def test_a_gate_that_unqueued_answers_could_fail_leaves_the_place_open(bench):
    keys = [Item(reference=key, task="gated" if n < 100 else "other") for n, key in enumerate(KEYS)]
    bench.add({"ash": replies(range(100, 170)), "elm": replies(range(5), 7000)}, keys)
    finish(bench, truth(bench))
    for gate, leader, settled in ((1.0, "ash", False), (0.6, "elm", True)):
        bench.set_grid(f"[tasks.gated]\ngate = {gate}")
        assert (bench.order()[0], bench.model(leader).settled) == (leader, settled)


def test_models_with_nothing_open_keep_their_order_and_exact_ties_share_a_rank(bench):
    def priced(cost, form):
        return [{"reply": form.format(int(key)), "cost_usd": cost} for key in KEYS[:40]]

    bench.add(
        {"cheap": priced(0.001, "{}"), "dear": priced(0.04, "{:,}"), "twin": priced(0.04, "{}")}, KEYS[:40]
    )
    finish(bench, lambda _: "correct")
    bench.add({"third": [f"{key} or 3" for key in KEYS[:40]]})
    ranks = [(model.model, model.rank, model.open_cases) for model in bench.desk.rank().models]
    assert ranks == [("cheap", 1, 0), ("dear", 2, 0), ("twin", 2, 0), ("third", 4, 40)]


def test_failed_calls_are_marked_on_the_row_although_every_item_has_an_answer(bench):
    calls = [{"reply": "1"}, *[{"reply": "", "error": "timeout"}] * 4]
    bench.desk.add(
        bench.file(
            {"item": "q", "reference": "1", "model": "ash", "repeat": n} | c for n, c in enumerate(calls, 1)
        )
    )
    assert "4 of 5 calls failed" in bench.command("rank").stdout
    assert any("calls failed: ash (4 of 5)" in warning for warning in bench.desk.rank().warnings)


def test_a_reviewer_who_accepts_everything_is_suspected_and_the_scorer_is_not(bench):
    bench.add({"ash": replies(range(60)), "elm": replies(range(90), 7000)}, KEYS)
    finish(bench, lambda _: "correct")
    [warning] = (w for w in bench.desk.health().warnings if "control" in w.message)
    assert "in doubt: reviewer-a" in warning.message
    assert "across all models and rules" in warning.message and "the one verdict correct" in warning.message
    assert warning.message in bench.desk.rank().warnings


def test_a_truthful_reviewer_who_finds_a_blind_spot_is_not_suspected(bench):
    finish(bench, add_blind_spot(bench))
    assert "reviewer-a" not in str(bench.desk.rank().warnings)


@pytest.mark.parametrize(("ms", "suspected"), [(150, True), (900, False)])
def test_a_reviewer_who_is_faster_than_reading_is_suspected(bench, ms, suspected):
    bench.add({"ash": replies(range(100))}, KEYS)
    verdict_of = truth(bench)
    bench.desk.submit(
        [
            Submission(
                id=uuid.uuid4().hex,
                verdict=verdict_of(r["case"]),
                via="queue",
                ms=ms,
                case=r["case"],
                basis=r["basis"],
            )
            for r in bench.desk.queue()
        ]
    )
    assert any("faster than" in warning for warning in bench.desk.rank().warnings) is suspected


def test_an_overturned_control_goes_to_a_second_reviewer_where_there_is_one(bench):
    bench.add({"ash": replies(range(100))}, KEYS)
    verdict_of, [odd_one] = truth(bench), queue(bench.desk, 1)
    other = {"correct": "wrong", "wrong": "correct"}[verdict_of(odd_one)]
    give(bench, lambda case: other if case == odd_one else verdict_of(case), limit=10)
    assert odd_one not in queue(bench.desk)
    assert next(bench.desk.queue(reviewer="reviewer-b"))["case"] == odd_one
    bench.desk.judge(
        [{"case": (case := queue(bench.desk)[0]), "verdict": verdict_of(case), "reviewer": "reviewer-b"}]
    )
    assert queue(bench.desk, 1) == [odd_one]
    assert odd_one not in [row["case"] for row in bench.desk.queue(reviewer="reviewer-a")]
    give(bench, verdict_of, "reviewer-b")
    assert [dispute.case for dispute in bench.desk.disputes()] == [odd_one]


def test_controls_that_an_owner_picked_out_are_no_control_figure(bench):
    bench.add({"ash": replies(range(100))}, KEYS)
    picked = [r for r in bench.desk.export("outcomes") if (r["reason"], r["machine"]) == ("control", "wrong")]
    for row in picked[:3]:
        bench.judge(row["item"], "ash", "correct")
    assert [row.overturned for row in bench.desk.health().overturned if row.name == "control"] == [0]
    assert [row.overturned for row in bench.desk.rank().queue if row.reason == "control"] == [0]


def test_stale_verdicts_are_no_shared_cases(bench):
    bench.add_doubtful(4, "[review]\nreviewers_per_case = 2")
    for _ in range(2):
        for reviewer in ("reviewer-a", "reviewer-b"):
            give(bench, lambda _: "wrong", reviewer)
        assert bench.desk.reviewers().shared_cases == 4
        bench.edit_item("q1", reference="Mount Other")


def test_the_ranking_says_when_verdicts_have_gone_stale(bench):
    bench.add_doubtful(2)
    finish(bench, lambda _: "wrong")
    bench.edit_item("q1", reference="Mount Other")
    assert any("1 verdict is stale, and 1 case waits" in warning for warning in bench.desk.rank().warnings)


@pytest.mark.parametrize(("rate", "least", "most"), [(1, SIZE, SIZE), (0.25, 30, 70), (0, 0, 0)])
def test_reworded_answers_can_be_sampled(bench, rate, least, most):
    bench.add({"ash": [f"{int(key):,}" for key in KEYS]}, KEYS, f"[review]\nreworded_rate = {rate}")
    queued = {row.reason: row.queued for row in bench.desk.rank().queue}
    assert least <= queued.get("reworded", 0) <= most
    assert ("control" in queued) == (rate == 0)
