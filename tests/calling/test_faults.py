"""A server that misbehaves, and a command that is cut short."""

import signal
import subprocess
import sys
import threading

import pytest

from review_app import Refused
from tests.calling.provider import KEY, Fails, Says, rightly
from tests.support import REPOSITORY, files_in


def test_passing_faults_are_tried_again(bench, provider, questions, run):
    questions(4)
    faults = {2: Fails(503), 3: None, 4: Fails(429)}
    provider.behave = lambda r: faults[r.number] if r.number in faults and r.attempt < 3 else rightly(r)
    assert run(concurrency=1).complete
    assert (bench.model("ash").score, dict(provider.asked)) == (1, {1: 1, 2: 3, 3: 3, 4: 3})


def test_retry_after_is_honoured(provider, questions, run):
    questions(1)
    provider.behave = lambda r: Fails(429, headers={"Retry-After": "1"}) if r.attempt == 1 else rightly(r)
    run()
    assert provider.requests[1].time - provider.requests[0].time >= 1


def test_a_call_that_keeps_failing_is_a_failed_call_and_alone_is_asked_again(bench, provider, questions):
    faults = dict(enumerate([Fails(400), Fails(403), Fails(500), b"<html>", b'{"choices": []}'], 2))
    questions(7)
    provider.behave = lambda r: faults.get(r.number) or rightly(r)
    command = ("run", "--model", "ash", "--base-url", provider.url, "--concurrency", 1)
    assert "5 calls failed" in bench.command(*command, code=1).stderr
    assert [row["item"] for row in bench.desk.export("answers") if row["error"]] == [f"q{n}" for n in faults]
    before = len(provider.requests)
    bench.command(*command, code=1)
    assert set(provider.numbers_since(before)) == set(faults)
    provider.behave = rightly
    bench.command(*command)
    assert set(provider.numbers_since(before)) == set(faults)
    assert (bench.model("ash").failed_items, len(bench.desk.runs())) == (0, 2)


def test_a_rate_limit_that_never_lifts_has_a_remedy(unanswered, provider):
    provider.behave = lambda r: Fails(429, headers={"Retry-After": "0"})
    with pytest.raises(Refused, match="in a row") as refusal:
        unanswered.desk.run("ash", base_url=provider.url)
    assert [remedy.action for remedy in refusal.value.message.remedies] == ["--concurrency"]


@pytest.mark.parametrize(
    ("fault", "advice", "most"),
    [
        (Fails(401, f"Incorrect key {KEY}"), "Check ARBITER_API_KEY", 2),
        (Fails(404), "Check the model's name", 2),
        (Fails(429, code="insufficient_quota"), "used up", 2),
        (Fails(429, headers={"Retry-After": "7200"}), "120 minutes", 2),
        (None, "within reach", 2),
        (Fails(400, "ash is not served"), "in a row to ash failed .HTTP 400: ash is not served", 9),
    ],
)
def test_what_no_retry_can_mend_stops_it_at_once(unanswered, provider, fault, advice, most):
    before = files_in(unanswered.root)
    provider.behave = lambda r: fault
    with pytest.raises(Refused, match=advice) as refusal:
        unanswered.desk.run("ash", base_url=provider.url, concurrency=2)
    assert len(provider.requests) <= most and files_in(unanswered.root) == before
    assert KEY not in str(refusal.value)


def test_what_came_before_the_credit_ran_out_is_stored(bench, provider, questions, run):
    questions(6)
    provider.behave = lambda r: rightly(r) if r.number < 4 else Fails(402)
    with pytest.raises(Refused, match="Kept: 3 replies"):
        run(concurrency=1)
    assert (bench.model("ash").calls, bench.model("ash").failed_calls) == (3, 0)


def test_a_key_that_the_server_echoes_reaches_no_file_and_no_message(bench, provider, questions):
    questions(2)
    provider.behave = lambda r: Says(f"{KEY} \ud800") if r.number == 1 else Fails(400, "x" * 480 + KEY)
    said = bench.command("run", "--model", "ash", "--base-url", provider.url, code=1).output
    stored = b"".join(files_in(bench.root).values()) + str(list(bench.desk.export("answers"))).encode()
    assert KEY[:8] not in said and KEY[:8].encode() not in stored and b"[key]" in stored


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_only_the_calls_in_flight_are_made_twice(bench, provider, questions, run, how):
    questions(12)
    waiting, release = threading.Barrier(3), threading.Event()

    def hang_after_six(request):
        if request.number > 6:
            waiting.wait(120)
            release.wait(120)
        return rightly(request)

    provider.behave = hang_after_six
    # A shell has its background jobs ignore SIGINT, and their children with them.
    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = [sys.executable, "-c", f"{heeding}; from review_app.commands import main; main()"]
    arguments = ["run", "--model", "ash", "--base-url", provider.url, "--concurrency", "2", "-w", bench.root]
    with subprocess.Popen([*program, *arguments], cwd=REPOSITORY, stderr=subprocess.PIPE, text=True) as first:
        waiting.wait(120)
        first.send_signal(how)
        assert "Traceback" not in first.communicate(timeout=60)[1]
    release.set()
    for journal in bench.root.glob("runs/main/.asking-*/calls.jsonl"):
        journal.write_bytes(journal.read_bytes() + b'{"item": "q7", "re')
    assert bench.desk.verify()[0].ok
    provider.behave = rightly
    run()
    assert provider.numbers_since(8) == [7, 8, 9, 10, 11, 12]
    assert (bench.model("ash").calls, bench.model("ash").score) == (12, 1)


def test_the_libraries_for_calls_and_cards_are_not_loaded_with_the_desk():
    heavy = {"pydantic_ai", "genai_prices", "httpx2", "pypdfium2", "PIL", "latex2mathml"}
    code = f"import sys, review_app.desk; print(*sys.modules.keys() & {heavy})"
    assert not subprocess.check_output([sys.executable, "-c", code], cwd=REPOSITORY).split()


def test_a_provider_that_is_not_installed_names_its_extra(unanswered, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    monkeypatch.delitem(sys.modules, "pydantic_ai.providers.anthropic", raising=False)
    assert "arbiter-desk[anthropic]" in unanswered.command("run", "--model", "anthropic:ash", code=1).stderr


@pytest.mark.parametrize("again", [False, True])
def test_a_stretch_of_refused_items_does_not_block_the_rest(bench, provider, questions, run, again):
    questions(12)
    run(limit=1)
    provider.behave = lambda r: Fails(400) if 2 <= r.number <= 10 else rightly(r)
    with pytest.raises(Refused, match="in a row"):
        run(concurrency=1, again=again)
    run(concurrency=1, again=again)
    assert bench.model("ash").failed_items == 9
