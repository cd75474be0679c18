"""Nothing that a reviewer is shown depends on whether they agreed with the scorer."""

import uuid

from review_app import DealRequest, Desk, Submission
from tests.support import Bench

CONTROLS = "[review]\ncontrol_rate = 0.2\ncontrol_min = 0\n"


def submit(desk, case, basis, verdict, **more):
    desk.submit([Submission(id=uuid.uuid4().hex, case=case, basis=basis, verdict=verdict, **more)])


def counts_while_judging(folder, verdict):
    with Desk(folder / "workspace", author="reviewer-a") as desk:
        references = list(map(str, range(100, 200)))
        Bench(desk, folder).add({"ash": references}, references, CONTROLS)
        desk.invite("reviewer-b")
        seen = []
        while (hand := desk.deal(DealRequest(size=1))).cases and not hand.counts.further:
            seen.append((hand.cases, hand.counts))
            submit(desk, hand.cases[0], hand.bases[0], verdict, via="queue")
        return seen, hand


def test_the_counters_are_the_same_for_one_who_overturns_every_control(tmp_path):
    agreeing, done = counts_while_judging(tmp_path / "a", "correct")
    overturning, further = counts_while_judging(tmp_path / "b", "wrong")
    assert agreeing == overturning and len(agreeing) > 10
    assert (done.cases, len(further.cases), further.counts.for_you) == ([], 1, 1)


def test_a_note_or_a_change_from_the_history_stays_in_the_agreement_figures(bench):
    bench.add_doubtful(1, "[review]\nreviewers_per_case = 2")
    [row] = bench.desk.queue()
    first, second = (bench.desk.using(author=name) for name in ("reviewer-a", "reviewer-b"))
    for desk in (first, second):
        submit(desk, row["case"], row["basis"], "wrong", via="queue")
    submit(first, row["case"], row["basis"], "wrong", note="Another harbour.")
    submit(second, row["case"], row["basis"], "hallucination", via="history")
    assert bench.desk.reviewers().shared_cases == 1
    submit(second, row["case"], row["basis"], "correct", via="pick")
    assert bench.desk.reviewers().shared_cases == 0
