"""A run records what the model really got, and which system answered."""

import base64
import io
import re

import pytest
from PIL import Image

from review_app import BadInput
from tests.calling.provider import KEY, Provider, Says, rightly
from tests.support import parse_jsonl


def recorded_calls(bench):
    [file] = (bench.root / "runs").glob("*/*/imported/calls.jsonl")
    return parse_jsonl(file.read_text())


def test_an_edited_question_alone_is_asked_again(bench, questions, run, provider):
    questions(3)
    run()
    bench.edit_item("q2", question="Question 2, after the recount?")
    assert (bench.model("ash").failed_items, bench.model("ash").calls) == (1, 2)
    provider.behave = lambda request: Says("ANSWER: 7")
    run()
    assert provider.numbers_since(3) == [2]
    assert bench.model("ash").score == pytest.approx(2 / 3)


def test_one_name_on_two_servers_is_not_one_system(bench, questions, run):
    questions(2)
    run(limit=1)
    other = Provider()
    try:
        with pytest.raises(BadInput, match="may be another system"):
            bench.desk.run("ash", base_url=other.url)
        assert not other.requests
        bench.desk.run("ash", base_url=other.url, name="ash-tuned")
    finally:
        other.close()
    assert {model.model: model.calls for model in bench.desk.rank().models} == {"ash": 1, "ash-tuned": 2}


def test_gaps_are_filled_under_another_prompt_only_if_the_owner_says_so(bench, questions, run):
    questions(2)
    run(limit=1)
    bench.set_grid('[prompt]\nsystem = "Be brief."')
    with pytest.raises(BadInput, match="another prompt"):
        run()
    assert run(treat_as="retry").calls == 1
    assert run().calls == 0


def test_a_finish_reason_that_means_failure_is_a_failed_call(bench, questions, run, provider):
    reasons = {2: "error", 3: "abort", 4: "insufficient_system_resource"}
    questions(4)
    provider.behave = lambda r: Says("ANSWER: 10", reason=reasons[r.number]) if r.number > 1 else rightly(r)
    run()
    assert (bench.model("ash").score, bench.model("ash").failed_calls) == (1, 3)


def test_a_finish_reason_that_means_a_limit_is_not_sorted_wrong(bench, questions, run, provider):
    replies = [Says(text, reason=why) for text in ("ANSWER: 10", "") for why in ("length", "model_length")]
    questions(len(replies))
    provider.behave = lambda request: replies[request.number - 1]
    run()
    assert [row["machine"] for row in bench.desk.export("outcomes")] == ["needs-review"] * len(replies)


@pytest.mark.parametrize(("window", "failed"), [(2048, 1), (10**6, 0)])
def test_a_prompt_that_the_server_cut_is_a_failed_call(bench, questions, run, provider, window, failed):
    questions([{"reference": "1001"}, {"reference": "1002", "context": "a word " * 3000}])
    provider.behave = lambda r: Says(rightly(r).text, prompt_tokens=min(window, len(r.text) // 4))
    run()
    assert (bench.model("ash").score, bench.model("ash").failed_calls) == (1, failed)


@pytest.mark.filterwarnings("ignore:.*not supported")
def test_a_setting_that_the_model_lacks_is_not_recorded_as_sent(bench, questions, provider):
    questions(1, "[prompt]\nseed = 3\ntemperature = 0.5")
    called = bench.desk.run("openai:gpt-4o")
    assert recorded_calls(bench)[0]["prompt"]["sampling"] == {"temperature": 0.5}
    assert "does not take seed" in called.warnings[0]
    assert provider.requests[0].body["store"] is False


def test_openais_key_and_account_go_to_no_other_server(questions, run, provider, monkeypatch):
    monkeypatch.setenv("ARBITER_API_KEY", "key-for-this-server")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-invented")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}")
    questions(1)
    run()
    headers = provider.requests[0].headers
    assert "Bearer key-for-this-server" in headers and KEY not in headers and "org-invented" not in headers


def test_a_phone_photo_is_sent_upright_and_small(bench, questions, run, provider):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (4000, 3000), "white").save(bench.scratch / "photo.jpg", exif=exif)
    questions([{"reference": "1001", "document": "photo.jpg"}])
    run()
    sent = Image.open(
        io.BytesIO(base64.b64decode(re.search(r"base64,([^\"]+)", provider.requests[0].text)[1]))
    )
    assert (sent.size, dict(sent.getexif())) == ((1500, 2000), {})
