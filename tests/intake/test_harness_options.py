"""Logs of a harness's less usual options, and the warnings for those that no reader has met."""

import base64
import io

import pytest
from PIL import Image

from review_app import limits
from tests.intake import logs
from tests.intake.saving import as_json, as_jsonl

TIME = "2030-01-02T03-04-05.678"
SAMPLES = f"samples_t_{TIME}.jsonl"


def png(colour):
    Image.new("RGB", (4, 4), colour).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def inspect_log(*samples, plan=None, **spec):
    return as_json(
        logs.INSPECT_HEADER | {"eval": logs.INSPECT_HEADER["eval"] | spec, "plan": plan, "samples": samples}
    )


def choice(reply, choices, target, picked):
    scores = {"choice": {"value": "C", "answer": picked}}
    return logs.inspect_sample(1, reply, choices=choices, target=target, scores=scores)


def test_inspect_wants_every_correct_choice(files):
    read = files.read("a.json", inspect_log(choice("ANSWER: A", ["2", "4", "5"], ["C", "A"], "A")))
    assert read.items["sums/1"].reference == "A, C"


def test_inspect_takes_the_answer_that_an_agent_submitted(files):
    sample = logs.inspect_sample(1, "Perhaps 9")
    sample["output"]["completion"] = "4"
    assert files.read("a.json", inspect_log(sample)).column("reply") == ["4"]


def test_inspect_runs_with_shuffled_choices_share_their_items(bench, files):
    runs = {
        "ash": choice("ANSWER: B", ["3", "4", "5"], "B", "B"),
        "elm": choice("Vitamin B is beside the point.\nANSWER: C", ["5", "3", "4"], "C", "C"),
        "oak": choice("(b)", ["4", "5", "3"], "A", ""),
    }
    for model, sample in runs.items():
        bench.desk.add(files.write(f"{model}.json", inspect_log(sample, model=model)))
    assert [row["reply"] for row in bench.desk.export("answers")] == ["ANSWER: B", "ANSWER: B", "(C)"]
    assert [bench.model(model).score_max for model in runs] == [1, 1, 0]


def test_inspect_counts_a_retried_task_once_whatever_its_logs_are_called(files):
    lost = logs.inspect_sample(2, error={"message": "429"}, output={})
    files.write("b.json", inspect_log(logs.inspect_sample(1), lost, task_id="t", created="2030-01-01"))
    files.write("a.json", inspect_log(*map(logs.inspect_sample, (1, 2)), task_id="t", created="2030-01-02"))
    files.write("logs.json", as_json({"a.json": logs.INSPECT_HEADER}))
    files.write("summary.json", as_json([{"id": 1, "output": "4"}]))
    read = files.read_all()
    assert read.column("item", "repeat", "error") == [("sums/1", 1, None), ("sums/2", 1, None)]
    assert "'logs.json', 'summary.json'" in read.notes


def test_inspect_ranks_each_reasoning_effort(files):
    for effort in ("high", "low"):
        plan = {"config": {"reasoning_effort": effort}}
        files.write(f"{effort}.json", inspect_log(logs.inspect_sample(1), plan=plan))
    assert files.read_all().column("model") == [f"lab/ash (reasoning_effort={e})" for e in ("high", "low")]


def test_inspect_says_what_it_left_out_and_whose_failure_it_was(files):
    grading, broke = {"event": "span_begin", "type": "scorers"}, {"event": "error"}
    samples = [
        logs.inspect_sample(1, error={"message": "Judge"}, events=[grading, broke], scores={}),
        logs.inspect_sample(2, error={"message": "Tool"}, events=[broke, grading], scores={}),
        logs.inspect_sample(3, invalidation={"reason": "bad"}),
        logs.inspect_sample(4, scores={"s": {"value": {"style": 0, "accuracy": 1}}}),
    ]
    read = files.read("a.json", inspect_log(*samples))
    assert read.column("error", "harness_score") == [(None, None), ("Tool", None), (None, 1)]
    assert all(said in read.notes for said in ("grader failed", "invalid", "the key 'accuracy'"))


@pytest.mark.parametrize(("colours", "suffix"), [(["red"], ".png"), (["red", "blue"], ".pdf")])
def test_images_in_a_prompt_become_the_document(bench, files, monkeypatch, colours, suffix):
    urls = {colour: f"data:image/png;base64,{base64.b64encode(png(colour)).decode()}" for colour in colours}
    parts = [{"type": "image", "image": f"attachment://{colour}"} for colour in colours]
    sample = logs.inspect_sample(1, "Some", input=[{"role": "user", "content": parts}], attachments=urls)
    log = files.write("a.json", inspect_log(sample))
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_DOCUMENT_BYTES", 10)
        assert "will not be shown" in bench.desk.add(log, dry_run=True).warnings[0]
    bench.desk.add(log)
    assert [path.suffix for path in (bench.folder / "documents").iterdir()] == [suffix]
    page, _ = bench.desk.document_page(bench.outcome("sums/1", "lab/ash")["case"], len(colours) - 1)
    shown = Image.open(io.BytesIO(page)).convert("RGB").getpixel((1, 1))
    assert shown.index(max(shown)) == {"red": 0, "blue": 2}[colours[-1]]


def lm_eval(files, samples, **config):
    results = {"results": {}, "configs": {"t": config}, "config": {"model_args": "pretrained=ash"}}
    files.write(f"run1_{TIME}.json", as_json(results))
    return files.read(SAMPLES, as_jsonl(samples))


@pytest.mark.parametrize(
    ("target", "doc", "config", "reference"),
    [
        ("1", {}, {"doc_to_choice": [" no", " yes"]}, "yes"),
        ("1", {"o": {"text": ["no", "yes"]}}, {"doc_to_choice": "{{o.text}}"}, "yes"),
        ("1", {}, {"doc_to_choice": "def choices(doc): ..."}, None),
        ("a,b", {"answer": {"a": "", "b": ""}, "answers": [["Ibo", "Vell"]]}, {}, "Ibo, Vell"),
        (" ", {"correct_answers": ["Ibo", "Vell"]}, {}, ["Ibo", "Vell"]),
        ("0", {}, {"doc_to_target": 0, "process_results": "def grade(): ..."}, None),
        ("0", {"answer": 0}, {"doc_to_target": "answer"}, "0"),
        ("So \\boxed{7}.", {"answer": "7"}, {}, "7"),
    ],
)
def test_lm_eval_finds_the_reference_behind_the_target_or_leaves_it_empty(
    files, target, doc, config, reference
):
    sample = logs.lm_generated(target=target)
    read = lm_eval(files, [sample | {"doc": sample["doc"] | doc}], **config)
    assert (read.calls[0]["model"], read.items["t/0"].reference) == ("ash", reference)


def test_lm_eval_weighs_choices_as_its_metric_does_and_keeps_the_story(files):
    doc = {"story": "The lamp was still warm.", "question": "Who?", "gold": "the cook from the inn"}
    prompt = f"Who?\nA: {doc['gold']}\n\n{doc['story']}\nWho?\nA:"
    sample = {"doc_id": 0, "doc": doc, "target": doc["gold"], "metrics": ["acc_norm"], "acc_norm": 1}
    sample |= {"arguments": [[prompt, " Al"], [prompt, f" {doc['gold']}"]], "resps": [[[-2, 0]], [[-4, 0]]]}
    read = lm_eval(files, [sample])
    assert (read.column("reply"), read.items["t/0"].reference) == (["B"], "B")
    assert read.items["t/0"].question == "The lamp was still warm.\n\nWho?\n\nA) Al\nB) the cook from the inn"


def test_lm_eval_choices_that_are_contexts_or_have_labels(files):
    contexts = logs.lm_choice("won.", acc=0.0) | {"arguments": [["Al", " won."], ["Bo", " won."]]}
    labelled = logs.lm_choice("0", acc=0.6) | {"doc_id": 1}
    labelled["doc"] = labelled["doc"] | {"targets": {"choices": ["red", "blue"], "labels": [0, 1]}}
    assert [item.reference for item in lm_eval(files, [contexts, labelled]).items.values()] == ["A", "B"]


def test_lm_eval_takes_one_metric_for_all_rows(files):
    rows = [{"doc_id": n, "metrics": ["bleu", "own"], "bleu": 80 * n, "own": 1 - n} for n in (0, 1)]
    read = lm_eval(files, [logs.lm_generated() | row | {"resps": [["4"]]} for row in rows])
    assert read.column("harness_score") == [1, 0]


def test_kaggle_reads_past_other_messages_and_counts_a_subrun_once(files):
    def sent(part):
        return {"role": "CONTENT_ROLE_USER", "parts": [part]}

    def subrun(number, colour):
        request = logs.kaggle_request("Which colour?", colour)
        image = {"inlineData": {"data": base64.b64encode(png(colour)).decode()}}
        request["contents"][:0] = [sent({"text": "Be brief."}), sent(image)]
        return logs.kaggle_subrun(number, request, {"contents": [sent({"text": "Thanks"})]}, startTime="9:00")

    files.write("all.run.json", as_json(logs.kaggle_run(subrun(1, "red"), subrun(2, "blue"))))
    files.write("one.run.json", as_json(subrun(1, "red") | {"modelVersion": {"slug": "lab/ash"}}))
    read = files.read_all()
    assert sorted(read.column("reply", "error")) == [("blue", None), ("red", None)]
    assert [(item.question, item.context) for item in read.items.values()] == [
        ("Which colour?", "Be brief.")
    ] * 2


def test_a_tool_call_is_the_reply(files):
    chat = logs.openai_line("1", None)
    chat["response"]["body"]["choices"][0]["message"]["tool_calls"] = [{"function": {"arguments": '{"a":4}'}}]
    body = {"model": "ash", "output": [{"type": "function_call", "arguments": '{"a":5}'}]}
    lines = [chat, {"custom_id": "2", "response": {"body": body}}]
    assert files.read("a.jsonl", as_jsonl(lines)).column("reply") == ['{"a":4}', '{"a":5}']


@pytest.mark.parametrize(
    ("kind", "prompt"), [("equals", "short"), ("icontains", "Say {{text}} in {{target}}")]
)
def test_promptfoo_takes_no_reference_from_a_variable_that_is_part_of_the_question(files, kind, prompt):
    case = {"vars": {"text": "Hello", "target": "French"}, "assert": [{"type": kind, "value": "Bonjour"}]}
    [item] = files.read(
        "a.jsonl", as_jsonl([logs.promptfoo_result(prompt=prompt, testCase=case)])
    ).items.values()
    assert (item.question, item.reference) == ("target: French\ntext: Hello", "Bonjour")


@pytest.mark.parametrize(
    ("targets", "replies", "value", "warning"),
    [
        (
            "1234",
            "5678",
            "C",
            "differ on 4 of 4 answers tried. In row 1, the harness passed '5', which is wrong",
        ),
        ("1234", "1234", "I", "unless the harness's match is too strict"),
        ("0000", "5678", "I", "all its 4 references are the same"),
        (" 234", "1234", "C", "no reference was found for 1 item"),
        ("1234", "1235", "C", None),
        ("0000", "0000", "C", None),
    ],
)
def test_add_says_when_a_log_was_probably_misread(bench, files, targets, replies, value, warning):
    samples = [
        logs.inspect_sample(n, reply, target=target, scores={"match": {"value": value}})
        for n, (target, reply) in enumerate(zip(targets, replies, strict=True))
    ]
    warnings = bench.desk.add(files.write("a.json", inspect_log(*samples)), dry_run=True).warnings
    assert [warning in said for said in warnings] == ([True] if warning else [])
