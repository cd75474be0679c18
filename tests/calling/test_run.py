"""What `run` asks for, and what it stores."""

import json
import threading

import pytest

from review_app import BadInput, Refused
from review_app.calling.calls import Options
from review_app.calling.client import Client
from tests.calling.provider import Fails, Says, rightly
from tests.support import files_in

PRICE = (10, 100)
A_CALL = 0.002


def test_a_run_keeps_the_replies_with_the_prompt_the_settings_and_the_version(bench, provider, questions):
    questions(3, "[prompt]\ntemperature = 0.5\nmax_tokens = 64\n")
    provider.behave = lambda r: Says("ANSWER: 10", cut_off=True) if r.number == 3 else rightly(r)
    said = bench.command("run", "--model", "olm", "--base-url", provider.url, "--price", *PRICE).stderr
    assert "olm: 3 replies, 1 cut off, costing $0.0060" in said
    assert (provider.requests[0].body["temperature"], provider.requests[0].body["max_tokens"]) == (0.5, 64)
    first, _, last = bench.desk.export("answers")
    facts = [first[name] for name in ("reply", "model_version", "input_tokens", "output_tokens", "cost_usd")]
    assert facts == ["ANSWER: 1001", "ash-0601", 100, 10, A_CALL]
    assert first["latency_s"] > 0 and last["cut_off"] and not first["cut_off"]
    kept = bench.root / "runs" / "main" / bench.desk.runs()[0].run / "imported"
    assert json.loads((kept / "settings.json").read_text())["asked_with"]["prompt"]["temperature"] == 0.5
    assert "Question 2?" in (kept / "calls.jsonl").read_text()
    assert bench.desk.verify()[0].ok and bench.events("run-added")[0]["author"] != "arbiter"


@pytest.mark.parametrize("name", ["openai", "anthropic", "google"])
def test_each_provider_is_asked_in_its_own_protocol(bench, provider, questions, name):
    assert Client(f"{name}:ash", Options()).model.base_url.startswith(provider.root)
    questions(2, "[prompt]\nmax_tokens = 64\n")
    provider.behave = lambda r: Fails(429) if r.attempt == 1 else Says("ANSWER: 1001", cut_off=r.number == 2)
    assert bench.desk.run(f"{name}:ash").complete
    rows = [
        (r["reply"], r["cut_off"], r["model_version"], r["output_tokens"])
        for r in bench.desk.export("answers")
    ]
    assert rows == [("ANSWER: 1001", cut_off, "ash-0601", 10) for cut_off in (False, True)]


def test_a_dry_run_shows_a_prompt_and_the_cost_and_calls_nobody(bench, provider, questions):
    questions(4)
    before = files_in(bench.root)
    shown = bench.command(
        "run", "--model", "ash", "--base-url", provider.url, "--repeats", 2, "--price", 0, 100, "--dry-run"
    )
    assert "Question 1?" in shown.stdout and shown.stdout.split()[-4::3] == ["8", "$0.2400"]
    assert not provider.requests and files_in(bench.root) == before


def test_a_listed_model_has_a_price_and_a_local_one_has_none(bench, questions, run):
    questions(1)
    assert bench.desk.run("openai:gpt-4o-mini", dry_run=True).likely_cost_usd > 0
    assert run("llama3.1:8b", dry_run=True).likely_cost_usd is None
    with pytest.raises(BadInput, match="--price"):
        run(budget=1)


def test_only_what_is_missing_is_asked_for(bench, provider, questions, run):
    questions(4)
    run(limit=2)
    run()
    assert provider.numbers_since(0) == [1, 2, 3, 4]
    assert run().calls == 0 and len(bench.desk.runs()) == 2
    run(repeats=2)
    assert provider.numbers_since(4) == [1, 2, 3, 4]
    assert (bench.model("ash").calls, bench.model("ash").score) == (8, 1)


def test_imported_answers_are_not_asked_for_again(bench, provider, run):
    bench.add({"ash": ["1001", {"error": "timeout"}, None]}, ["1001", "1002", "1003"])
    with pytest.raises(BadInput, match="imported from a file"):
        run()
    run(treat_as="retry")
    assert provider.numbers_since(0) == [2, 3]
    assert bench.model("ash").failed_items == 0 and run().calls == 0


def test_a_failure_in_a_later_round_is_retried_in_that_round(bench, provider, questions, run):
    questions(3)
    run()
    provider.behave = lambda r: Fails(400) if r.number == 2 else rightly(r)
    assert "further repeat" in run(again=True).taken_as[0]
    provider.behave = rightly
    run()
    assert provider.numbers_since(6) == [2]
    assert sorted(row["repeat"] for row in bench.desk.export("outcomes")) == [1, 1, 1, 2, 2, 2]
    assert run().calls == 0


@pytest.mark.parametrize("change", ["version", "prompt", "said"])
def test_a_new_version_replaces_the_old(bench, provider, questions, run, change):
    questions(3)
    run()
    provider.behave = lambda r: Says("ANSWER: 5")
    if change == "version":
        provider.version = "ash-0901"
    elif change == "prompt":
        bench.set_grid('[prompt]\nsystem = "Be brief."\n')
    assert "new version" in run(again=True, treat_as="version" if change == "said" else None).taken_as[0]
    assert (bench.model("ash").calls, bench.model("ash").score) == (3, 0)


def test_the_budget_is_kept_and_leaves_the_models_level(bench, provider, questions, run):
    questions(20, "[prompt]\nmax_tokens = 10\n")
    called = run("ash", "elm", budget=10.5 * A_CALL, price=PRICE)
    assert (called.stopped, len(provider.requests)) == ("budget", 9)
    assert abs(bench.model("ash").calls - bench.model("elm").calls) <= 2
    assert run("ash", "elm").calls == 31


def test_a_stop_waits_for_the_calls_in_flight_and_stores_them(bench, provider, questions, run):
    questions(30)
    stop, seen = threading.Event(), []
    provider.behave = lambda r: (r.number == 5 and stop.set()) or rightly(r)
    called = run(concurrency=2, stop=stop, progress=lambda *step: seen.append(step))
    assert called.stopped == "asked" and 5 <= bench.model("ash").calls == len(provider.requests) < 30
    assert seen[-1] == ("Asking ash", len(provider.requests), 30)


def test_a_round_asked_anew_is_resumed_and_counts_only_when_whole(bench, provider, questions, run):
    questions(6, "[prompt]\nmax_tokens = 10\n")
    run()
    provider.version = "ash-0901"
    assert not run(again=True, budget=3.5 * A_CALL, price=PRICE).runs
    assert bench.model("ash").versions == ["ash-0601"]
    run(again=True)
    assert provider.numbers_since(6) == [1, 2, 3, 4, 5, 6]
    assert (bench.model("ash").versions, bench.model("ash").calls) == (["ash-0901"], 6)


def test_checkers_vote_on_the_references_and_are_not_ranked(bench, provider, run):
    bench.add({"ash": ["1001", "7"]}, ["1001", "7"])
    run("owl", "jay", checkers=True)
    assert bench.order() == ["ash"]
    assert [suspect.item for suspect in bench.desk.suspect_keys()] == ["q2"]
    assert run("owl", "jay", checkers=True).calls == 0


def test_one_model_is_asked_by_one_command_at_a_time(provider, questions, run):
    questions(1)
    refusals = []

    def meanwhile(*_):
        with pytest.raises(Refused, match="being asked already") as refusal:
            run()
        refusals.append(refusal)

    run(progress=meanwhile)
    assert refusals and len(provider.requests) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--model", "ash"], "PROVIDER:MODEL"),
        (["--model", "ash:8b"], "say --base-url"),
        (["--model", "ash", "--base-url", "localhost:11434"], "--base-url: write it like"),
        (["--model", "ash", "--base-url", "http://me:secret@127.0.0.1/v1"], "give no key in it"),
        (["--model", "openai:ash", "--concurrency", "0"], "--concurrency: it should be"),
        (["--model", "anthropic:ash"], "needs the environment variable ANTHROPIC_API_KEY"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(unanswered, monkeypatch, arguments, cause):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    before = files_in(unanswered.root)
    assert cause in unanswered.command("run", *arguments, code=2).stderr
    assert files_in(unanswered.root) == before
