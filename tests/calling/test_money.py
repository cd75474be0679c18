"""A budget is a ceiling, and nothing large is spent unannounced."""

import shutil
import threading

import pytest

from review_app import Refused
from tests.calling.provider import Says, rightly

PRICE = (15, 60)


def spent(provider):
    return sum(PRICE[0] * 100 + PRICE[1] * tokens for tokens in provider.billed) / 1e6


def test_a_budget_holds_when_later_replies_are_far_longer_than_the_first(questions, run, provider):
    questions(40)
    provider.behave = lambda r: Says("ANSWER: 1", tokens=100 if r.number == 1 else r.body["max_tokens"])
    called = run(price=PRICE, budget=5)
    assert called.stopped == "budget"
    assert 4 < spent(provider) <= 5
    assert called.models[0].cost_usd == pytest.approx(spent(provider))


def test_a_reply_that_only_the_budgets_limit_cut_off_is_asked_for_again(bench, questions, run, provider):
    questions(1)

    def needs_room(request):
        limit = request.body["max_tokens"]
        return Says("ANSWER: 1001", tokens=10_000) if limit > 10_000 else Says("So", True, tokens=limit)

    provider.behave = needs_room
    run(price=PRICE, budget=5)
    assert [request.body["max_tokens"] for request in provider.requests] == [4096, 8192, 16384]
    assert bench.model("ash").score == 1


def test_failed_attempts_that_were_billed_count(questions, run, provider):
    questions(20)
    provider.behave = lambda request: Says("ANS", reason="error", tokens=request.body["max_tokens"])
    assert run(price=PRICE, budget=1, concurrency=1).stopped == "budget"
    assert spent(provider) <= 1


def test_an_attempt_whose_cost_is_not_known_counts_at_what_was_reserved(questions, run, provider):
    questions(20, "[prompt]\nmax_tokens = 5000")
    provider.behave = lambda request: rightly(request) if request.number == 1 else None
    assert run(price=PRICE, budget=1, concurrency=1).stopped == "budget"
    assert len(provider.requests) == 1 + 3


def test_reasoning_tokens_that_only_the_total_shows_are_counted(bench, questions, run, provider):
    questions(1)
    provider.behave = lambda request: Says("ANSWER: 1001", reasoning_tokens=990)
    run(price=PRICE)
    assert next(bench.desk.export("answers"))["output_tokens"] == 1000


def test_a_large_spend_needs_agreement(bench, questions, provider):
    questions(3)
    command = "run", "--model", "ash", "--base-url", provider.url, "--price", 1, 10_000
    assert "likely to cost $9.00. To go ahead, say --yes" in bench.command(*command, code=1).output
    assert not provider.requests
    bench.command(*command, "--yes")
    assert len(provider.requests) == 3


def test_a_round_that_costs_far_more_than_was_likely_pauses(questions, run, provider):
    questions(30)
    provider.behave = lambda request: Says("ANSWER: 1", tokens=20_000)
    assert run(price=PRICE, concurrency=1).stopped == "cost"
    assert len(provider.requests) == 2


def test_no_more_calls_are_made_than_were_agreed(bench, questions, run, provider):
    questions(2)
    run()
    plan = run(dry_run=True)
    questions(3)
    with pytest.raises(Refused, match="now needs 1 call"):
        run(agreed=plan)
    assert (plan.calls, len(provider.requests)) == (0, 2)


@pytest.fixture
def hanging(provider):
    """The first call hangs until the test ends."""
    arrived, released = threading.Event(), threading.Event()
    provider.behave = lambda request: (arrived.set(), released.wait(60), rightly(request))[-1]
    yield arrived
    released.set()


def test_a_stop_ends_a_call_that_hangs(questions, run, hanging, monkeypatch):
    monkeypatch.setattr("review_app.calling.session._GRACE_S", 0.1)
    questions(1)
    called = run(stop=hanging)
    assert (called.stopped, called.models[0].replies) == ("asked", 0)


def test_deleting_the_cache_does_not_let_a_second_round_start(bench, questions, run, hanging, monkeypatch):
    monkeypatch.setattr("review_app.calling.session._GRACE_S", 0)
    questions(1)
    stop = threading.Event()
    first = threading.Thread(target=run, kwargs={"stop": stop})
    first.start()
    assert hanging.wait(60)
    shutil.rmtree(bench.root / ".cache")
    with pytest.raises(Refused, match="being asked already"):
        run()
    stop.set()
    first.join()
