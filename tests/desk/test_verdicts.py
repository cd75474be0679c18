import uuid

import pytest

from review_app import BadInput, Submission
from tests.support import NO_CONTROLS


def submission(row, **fields):
    return Submission(id=uuid.uuid4().hex, case=row["case"], basis=row["basis"], **fields)


def test_a_verdict_overrides_the_machine_on_a_case_that_is_not_queued(bench):
    bench.add({"ash": ["1", "2", "0"], "elm": ["1", "9", "8"]}, ["1", "2", "3"], NO_CONTROLS)
    for item in ("q2", "q3"):
        bench.judge(item, "elm", "correct")
    elm = bench.model("elm")
    assert (elm.rank, elm.machine_rank, elm.score) == (1, 2, 1)
    assert elm.machine_score == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("verdicts", "final", "flagged"),
    [
        (["correct", "correct"], "correct", 0),
        (["wrong", "hallucination"], "wrong", 1),
        (["correct", "correct", "wrong"], "undecided", 0),
        (["unsure"], "undecided", 0),
        (["correct", "bad-key"], "undecided", 0),
    ],
)
def test_what_several_verdicts_come_to(bench, verdicts, final, flagged):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    for number, verdict in enumerate(verdicts):
        bench.judge("q1", "ash", verdict, f"reviewer-{number}")
    assert (bench.outcome("q1", "ash")["final"], bench.model("ash").hallucination_rate) == (final, flagged)
    assert len(bench.desk.disputes()) == bench.desk.rank().open_cases == (final == "undecided")


def test_a_reviewers_latest_verdict_replaces_their_earlier_one_and_both_are_kept(bench):
    bench.add_doubtful(1)
    for verdict in ("correct", "wrong", "correct"):
        bench.judge("q1", "ash", verdict)
        assert bench.outcome("q1", "ash")["final"] == verdict
    assert [event["verdict"] for event in bench.events("verdict")] == ["correct", "wrong", "correct"]


def test_only_a_later_ruling_replaces_a_ruling(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "correct", "owner", ruling=True)
    bench.judge("q1", "ash", "wrong")
    assert bench.model("ash").score == 1
    bench.judge("q1", "ash", "wrong", "other-owner", ruling=True)
    assert bench.model("ash").score_max == 0
    with pytest.raises(BadInput, match="a ruling is"):
        bench.judge("q1", "ash", "unsure", ruling=True)


def test_a_first_verdict_counts_at_once_while_the_case_waits_for_a_second(bench):
    bench.add_doubtful(1, NO_CONTROLS + "reviewers_per_case = 2")
    bench.judge("q1", "ash", "correct")
    assert (bench.model("ash").score, bench.desk.rank().status) == (1, "provisional")
    assert [len(list(bench.desk.queue(reviewer=name))) for name in ("reviewer-a", "reviewer-b")] == [0, 1]
    bench.judge("q1", "ash", "correct", "reviewer-b")
    assert bench.desk.rank().status == "final"


@pytest.mark.parametrize(
    "bad",
    [
        {"item": "q2", "model": "ash", "verdict": "maybe"},
        {"item": "q9", "model": "ash", "verdict": "wrong"},
        {"item": "q2", "model": "oak", "verdict": "wrong"},
        {"case": "c" + "0" * 31, "verdict": "wrong"},
    ],
)
def test_a_verdict_file_is_recorded_whole_or_not_at_all(bench, bad):
    bench.add_doubtful(2)
    file = bench.file([{"item": "q1", "model": "ash", "verdict": "correct"}, bad])
    with pytest.raises(BadInput, match=rf"{file.name}, row 2"):
        bench.desk.judge(file)
    assert bench.events("verdict") == []


def test_the_same_verdict_file_again_is_not_recorded(bench):
    bench.add_doubtful(1)
    file = bench.file([{"item": "q1", "model": "ash", "verdict": "correct"}])
    assert [bench.desk.judge(file).recorded for _ in range(2)] == [1, 0]


def test_a_retry_is_harmless_and_an_undo_brings_back_the_earlier_verdict(bench):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    first, second = submission(row, verdict="correct"), submission(row, verdict="wrong")
    assert bench.desk.submit([first, second]).recorded == 2
    assert bench.desk.submit([first]).repeated == 1
    assert bench.outcome("q1", "ash")["final"] == "wrong"
    bench.desk.submit([submission(row, undoes=second.id)])
    assert bench.outcome("q1", "ash")["final"] == "correct"
    bench.desk.submit([submission(row, undoes=first.id)])
    assert list(bench.desk.queue()) == [row]


def test_nobody_undoes_anothers_verdict(bench):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    given = submission(row, verdict="correct")
    bench.desk.submit([given])
    bench.desk.using(author="reviewer-b").submit([submission(row, undoes=given.id)])
    assert bench.model("ash").score == 1


def test_a_verdict_is_kept_while_an_owner_has_broken_the_grid(bench):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    bench.set_grid("weight = = 3")
    assert bench.desk.submit([submission(row, verdict="correct")]).recorded == 1
    bench.set_grid(NO_CONTROLS)
    assert bench.model("ash").score == 1


def test_a_row_is_recorded_with_how_it_was_judged(bench):
    bench.add_doubtful(40)
    first, second, *_, last = bench.desk.queue()
    bench.judge(first["item"], "ash", "correct")
    bench.desk.judge([{"case": second["case"], "verdict": "correct"}])
    bench.desk.judge([{"case": last["case"], "basis": last["basis"], "verdict": "correct"}])
    assert [event["via"] for event in bench.events("verdict")] == ["pick", "queue", "file"]


def test_a_submission_that_says_what_it_replaces_is_declined_where_another_stands(bench):
    bench.add_doubtful(1)
    [row] = bench.desk.queue()
    first, blind = (submission(row, verdict=verdict, replaces="") for verdict in ("correct", "wrong"))
    assert [(d.id, d.verdict) for d in bench.desk.submit([first, blind]).declined] == [(blind.id, "correct")]
    knowing = submission(row, verdict="unsure", replaces=first.id)
    assert bench.desk.submit([knowing]).recorded == 1
    undoings = [submission(row, undoes=given.id) for given in (knowing, first)]
    judged = bench.desk.submit([first, *undoings, blind])
    assert (judged.repeated, judged.declined, bench.outcome("q1", "ash")["final"]) == (1, [], "wrong")
