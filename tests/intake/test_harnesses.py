import json

import pytest

from review_app.intake.answers import read_answers
from scoring import Item
from tests.intake import logs
from tests.intake.saving import as_json, as_jsonl

TIME = "2030-01-02T03-04-05.678"
SAMPLES = f"samples_two_sums_{TIME}.jsonl"
DETAILS = (
    "model",
    "model_version",
    "cost_usd",
    "latency_s",
    "input_tokens",
    "output_tokens",
    "harness_score",
)


def inspect_json(samples):
    return as_json(logs.INSPECT_HEADER | {"samples": samples})


@pytest.mark.parametrize(
    "pack", [inspect_json, logs.inspect_archive, lambda s: logs.inspect_archive(s, zstd=True)]
)
def test_inspect(files, pack):
    parts = [{"type": "reasoning", "reasoning": "5?"}, {"type": "text", "text": "attachment://a"}]
    samples = [
        logs.inspect_sample(1),
        logs.inspect_sample(1, parts, epoch=2, attachments={"a": "Four"}),
        logs.inspect_sample("cut", "", stop="max_tokens", choices=["3", "4"], target=["B", "4"]),
        logs.inspect_sample("lost", error={"message": "No route"}, output={"choices": []}, scores={}),
    ]
    read = files.read("log", pack(samples))
    assert read.column("item", "repeat", "reply", "cut_off", "error") == [
        ("sums/1", 1, "4", False, None),
        ("sums/1", 2, "Four", False, None),
        ("sums/cut", 1, "", True, None),
        ("sums/lost", 1, "", False, "No route"),
    ]
    assert read.column(*DETAILS)[0] == ("lab/ash", "ash-0301", 0.25, 1.5, 15, 2, 1)
    assert read.items["sums/1"] == Item(id="sums/1", question="Sum 1?", task="sums", reference="4")
    assert read.items["sums/cut"].question == "Sum cut?\n\nA) 3\nB) 4"
    assert read.items["sums/cut"].reference == ["B", "4"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_crashed_inspect_log_is_read_and_a_retried_sample_counts_once(files):
    samples = [logs.inspect_sample(1, "first"), logs.inspect_sample(1, "retried")]
    assert files.read("a.eval", logs.inspect_archive(samples, "_journal/start.json")).column("reply") == [
        "retried"
    ]


def test_an_empty_target_is_no_reference_and_a_known_bare_id_is_used(files):
    read = files.read(
        "a.json", inspect_json([logs.inspect_sample(1, target="")]), known_items={"1": Item(id="1")}
    )
    assert not read.items["1"].has_reference


def test_the_harness_score_stands_beside_the_arbitrated_one(bench, files):
    failed = {"match": {"value": "I"}}
    samples = [logs.inspect_sample(1), logs.inspect_sample(2, "**4.0**", scores=failed)]
    bench.desk.add(files.write("a.eval", logs.inspect_archive(samples)))
    assert (bench.model("lab/ash").harness_score, bench.model("lab/ash").score) == (0.5, 1)


def test_lm_eval_reads_each_reply_once_and_takes_the_model_from_the_results(files):
    config = {"model": "hf", "model_args": "pretrained=lab/ash,revision=step9", "model_sha": "abc"}
    files.write(f"results_{TIME}.json", as_json({"results": {}, "configs": {}, "config": config}))
    files.write(SAMPLES, as_jsonl([logs.lm_generated(), logs.lm_generated("loose", 1.0)]))
    read = files.read_all()
    assert read.column("item", "model", "model_version", "reply", "repeat", "harness_score") == [
        ("two_sums/0", "lab/ash@step9", "abc", " 4", 1, 0),
        ("two_sums/0", "lab/ash@step9", "abc", " 5", 2, None),
    ]
    assert (read.items["two_sums/0"].question, read.items["two_sums/0"].reference) == ("Sum?", "4")
    assert len(read.files) == 2
    assert "filter loose (100.0%)" in read.notes and "Passed over" not in read.notes


def test_lm_eval_without_results(files):
    content = as_jsonl([logs.lm_generated(target="['4', 'four']")])
    assert "--model NAME" in files.refusal(SAMPLES, content)
    read = files.read(f"lab__ash/{SAMPLES}", content)
    assert read.calls[0]["model"] == "lab/ash"
    assert read.items["two_sums/0"].reference == ["4", "four"]


@pytest.mark.parametrize(
    ("sample", "key"),
    [
        (logs.lm_choice("1"), "B"),
        (logs.lm_choice("red", acc=0.0), "A"),
        (logs.lm_choice("0", choices=(" 1", " 0")), "B"),
    ],
)
def test_lm_eval_multiple_choice_answers_with_the_likeliest_letter(files, sample, key):
    read = files.read(SAMPLES, as_jsonl([sample]), model="ash")
    assert read.column("reply") == ["B"]
    assert read.items["two_sums/0"].reference == key
    assert read.items["two_sums/0"].question.startswith("Sky?\n\nA) ")


def test_promptfoo_tells_failed_assertions_from_failed_calls(files):
    results = [
        logs.promptfoo_result(2, None, success=False, error="No route", failureReason=2),
        logs.promptfoo_result(0),
        logs.promptfoo_result(1, {"sum": 5}, success=False, error="Expected 4"),
    ]
    read = files.read("out.json", as_json(logs.promptfoo_file(*results)))
    assert read.column("repeat", "reply", "error", "harness_score") == [
        (1, "4", None, 1),
        (2, '{"sum": 5}', None, 0),
        (3, "", "No route", None),
    ]
    assert read.column(*DETAILS)[0] == ("lab:ash", None, 0.5, 0.25, 9, 1, 1)
    assert [(item.question, item.reference) for item in read.items.values()] == [("Sum?", "4")]


def test_promptfoo_ranks_each_prompt_and_takes_no_reference_from_a_pattern(files):
    checks = [{"type": "regex", "value": r"\b4\b"}]
    results = [logs.promptfoo_result(prompt=prompt, checks=checks) for prompt in ("short", "long")]
    read = files.read("out.jsonl", as_jsonl(results))
    assert read.column("model") == ["lab:ash (short)", "lab:ash (long)"]
    assert [item.has_reference for item in read.items.values()] == [False]


def test_kaggle(files):
    turns = [logs.kaggle_request("Sum?", "5"), logs.kaggle_request("Sure?", json.dumps('{"sum": 4}'))]
    result = {"item_id": "s1", "gold_answer": 4.0, "is_correct": False}
    assertion = {"expectation": "Expected: '6' | Got: '6'", "status": "ASSERTION_STATUS_PASSED"}
    run = logs.kaggle_run(
        logs.kaggle_subrun(1, *turns, logs.kaggle_request("Grade it", "Bad", "lab/judge"), result=result),
        logs.kaggle_subrun(2, logs.kaggle_request("Rest?", "6"), assertions=[assertion]),
        logs.kaggle_subrun(3),
        logs.kaggle_subrun(4, conversations=[]),
    )
    read = files.read("a.run.json", as_json(run))
    assert read.column("reply", "harness_score") == [('{"sum": 4}', 0), ("6", 1), ("", None)]
    assert read.column(*DETAILS)[0] == ("lab/ash", None, 0.5, 1.0, 14, 2, 0)
    assert [item.reference for item in read.items.values()] == ["4", "6", None]
    assert read.calls[2]["error"]


def test_kaggle_failures_that_name_no_item_do_not_fail_other_models(bench, files):
    def answered(number, model):
        return logs.kaggle_subrun(number, logs.kaggle_request(f"Sum {number}?", "4", model))

    files.write("a.json", as_json(logs.kaggle_run(answered(1, "ash"), logs.kaggle_subrun(2), model="ash")))
    files.write("b.json", as_json(logs.kaggle_run(answered(2, "elm"), answered(1, "elm"), model="elm")))
    assert bench.desk.add(files.folder).new_items == 2
    assert (bench.model("ash").failed_items, bench.model("elm").failed_items) == (1, 0)


def test_openai_batch_joins_its_own_requests_and_its_error_file(files):
    rejected = {"status_code": 400, "body": {"error": {"message": "Too long"}}}
    files.write("a_input.jsonl", as_jsonl(logs.openai_request(n, f"Sum {n}?") for n in "1234"))
    files.write("b_input.jsonl", as_jsonl(logs.openai_request(n, "Other?") for n in "1234"))
    files.write(
        "a_output.jsonl",
        as_jsonl([logs.openai_line("2", "", "length"), logs.openai_line("1", None, refusal="No")]),
    )
    expired = {"custom_id": "4", "response": None, "error": {"message": "Late"}}
    files.write(
        "a_errors.jsonl", as_jsonl([{"custom_id": "3", "response": rejected, "error": None}, expired])
    )
    read = files.read_all()
    assert sorted(read.column("item", "model", "model_version", "reply", "cut_off", "error")) == [
        ("1", "ash", "ash-0301", "No", False, None),
        ("2", "ash", "ash-0301", "", True, None),
        ("3", "ash", None, "", False, "Too long"),
        ("4", "ash", None, "", False, "Late"),
    ]
    assert read.items["2"] == Item(id="2", question="Sum 2?", context="Be brief.")


def test_the_requests_of_another_model_are_not_joined(files):
    files.write("other.jsonl", as_jsonl([logs.openai_request("1", "Other?", model="oak")]))
    read = files.read("batch_9f.jsonl", as_jsonl([logs.openai_line("1")]))
    assert read.items["1"].question is None
    assert "request file was not found" in read.notes


def test_openai_responses_leave_out_reasoning(files):
    output = [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "4"}]}]
    body = {"model": "ash", "output": output, "incomplete_details": {"reason": "max_output_tokens"}}
    line = {"custom_id": "1", "response": {"status_code": 200, "body": body | {"usage": {"input_tokens": 8}}}}
    assert files.read("a.jsonl", as_jsonl([line])).column("reply", "cut_off", "input_tokens") == [
        ("4", True, 8)
    ]


def test_anthropic_batch(files):
    params = {"model": "elm", "messages": [{"role": "user", "content": [{"type": "text", "text": "Sum?"}]}]}
    requests = files.write(
        "sent/asked.json", as_json({"requests": [{"custom_id": n, "params": params} for n in "12"]})
    )
    lines = [{"custom_id": "2", "result": {"type": "expired"}}, logs.anthropic_line("1", "max_tokens")]
    reading = read_answers([requests, files.write("got/results.jsonl", as_jsonl(lines))])
    calls = reading.calls.select(["model", "reply", "input_tokens", "cut_off", "error"]).to_pylist()
    assert [tuple(call.values()) for call in calls] == [
        ("elm", "", None, False, "The request is expired."),
        ("elm", "It is 4", 29, True, None),
    ]
    assert reading.items[0].item.question == "Sum?"


def test_a_batch_takes_its_references_from_the_items_and_refuses_other_ids(bench, files):
    items = files.write("references.csv", "id,question,reference\n1,Sum?,4\n")
    files.write("a.input.jsonl", as_jsonl([logs.openai_request("1", "Tell me: Sum?")]))
    added = bench.desk.add(files.write("a.output.jsonl", as_jsonl([logs.openai_line("1")])), items=items)
    assert (added.outcomes, added.warnings) == ({"correct": 1}, [])
    stray = files.write("b.jsonl", as_jsonl([logs.openai_line("9")]))
    assert "has no item '9'" in bench.command("add", stray, code=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_json(logs.INSPECT_HEADER), "the log has no samples"),
        (as_json(logs.INSPECT_HEADER | {"version": 3}), "version 3 log"),
        (inspect_json([logs.inspect_sample(1), {"id": 2}]), "row 2: it lacks 'input', which Inspect writes"),
        (as_json({"results": {}, "configs": {}}), "--log_samples"),
        (as_jsonl([logs.lm_choice("x") | {"resps": [[["-1", "True"]]]}]), "measures likelihoods"),
        (as_jsonl([logs.openai_request("1", "Sum?")]), "a batch's requests"),
        (as_jsonl([{"custom_id": "1", "result": {"type": "expired"}}]), "--model NAME"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_log_with_no_usable_answers_says_why(files, content, message):
    assert message in files.refusal("log.json", content)
