"""Invented files in the shapes that Parquet's users and further harnesses write."""

import datetime
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from review_app import limits
from tests.intake.saving import as_json, as_jsonl, read_items
from tests.intake.test_harness_options import png


def as_parquet(table, features=None):
    table = pa.Table.from_pylist(table) if isinstance(table, list) else table
    described = {"huggingface": json.dumps({"info": {"features": features}})} if features else None
    pq.write_table(table.replace_schema_metadata(described), content := io.BytesIO())
    return content.getvalue()


def test_parquet_cells_are_as_they_would_be_typed(files):
    replies = {"id": [1.0, 2.0], "model": ["ash"] * 2, "reply": pa.array([0.1, None], pa.float32())}
    read = files.read(
        "a",
        as_parquet(pa.table(replies | {"gold": [datetime.datetime(2020, 3, 4, tzinfo=datetime.UTC), None]})),
    )
    assert read.column("item", "reply", "error") == [("1", "0.1", None), ("2", "", "The reply is null.")]
    assert read.items["1"].reference == "2020-03-04"
    assert "2" not in read.items  # A null reference is a gap, and not "the model should abstain".


@pytest.mark.parametrize(
    ("columns", "features", "question", "reference"),
    [
        (
            {"choices": ["3", "4"], "answer": 1},
            {"answer": {"_type": "ClassLabel", "names": [*"AB"]}},
            "\n\nA) 3\nB) 4",
            "B",
        ),
        ({"choices": {"text": ["3", "4"], "label": [*"12"]}, "answerKey": "2"}, None, "\n\n1) 3\n2) 4", "2"),
        ({"answer": "Add them.\n#### 4"}, None, "", "4"),
        ({"answers": {"text": ["4", "four"], "answer_start": [0, 9]}}, None, "", ["4", "four"]),
        (
            {"answer": {"value": "4", "aliases": ["four"], "normalized_aliases": ["four"]}},
            None,
            "",
            ["4", "four"],
        ),
    ],
)
def test_a_hugging_face_data_set_as_items(files, columns, features, question, reference):
    [read] = read_items(files.write("test.parquet", as_parquet([{"question": "Sum?"} | columns], features)))
    assert (read.item.question, read.item.reference) == (f"Sum?{question}", reference)


def test_an_image_in_parquet_is_the_items_document(bench, files):
    rows = [
        {"question": "Colour?", "image": {"bytes": png(c), "path": None}, "answer": c}
        for c in ("red", "blue")
    ]
    assert bench.desk.add(items=files.write("test.parquet", as_parquet(rows))).new_items == 2
    assert {path.read_bytes() for path in (bench.folder / "documents").iterdir()} == {png("red"), png("blue")}


ROW = {"item": "q1", "model": "ash", "reply": "4"}


@pytest.mark.parametrize(
    ("content", "limit", "message"),
    [
        (as_parquet([ROW])[:-20], {}, "damaged, cut off"),
        (as_parquet([ROW] * 3), {"MAX_PARQUET_ROWS": 2}, "row 3: it has more than 2 rows"),
        (as_parquet([ROW, ROW | {"reply": "a" * 999}]), {"MAX_LINE_BYTES": 500}, "row 2: the row unpacks"),
        (as_parquet([ROW | {"reply": "a" * 999}] * 99), {"MAX_FILE_BYTES": 50_000}, "row 33: it unpacks"),
        (
            as_parquet([ROW | {"question": "Q", "choices": ["a", "b"], "gold": 1}]),
            {},
            "row 1: the reference 1 may",
        ),
        (b'[\n{"a": 1},\n' + b"[" * 200 + b"]" * 201, {}, "row 3: its JSON is nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_row(files, monkeypatch, content, limit, message):
    for name, value in limit.items():
        monkeypatch.setattr(limits, name, value)
    assert message in files.refusal("a", content)


def test_a_line_with_too_many_values_is_not_told_to_be_jsonl(files, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_VALUES", 20)
    assert files.refusal("a.jsonl", as_jsonl([ROW | {"x": [0] * 30}])).endswith(
        "row 1: it holds more than 20 JSON values, the limit"
    )


@pytest.mark.parametrize("path", ["turns.1.text", "turns[-1].text"])
def test_a_column_can_index_a_list(files, path):
    row = {"item": "q1", "model": "ash", "turns": [{"text": "Sum?"}, {"text": "4"}]}
    assert files.read("a.jsonl", as_jsonl([row]), columns={"reply": path}).column("reply") == ["4"]


def test_a_sheets_reference_columns_nest_and_agree_with_the_flat_ones_of_the_first_release(bench, files):
    sheet = files.write(
        "i.csv", 'id,reference.vendor.vat,reference.lines\nq1,X9,"[{""qty"": 1.10}]"\nq2,X8,[]\n'
    )
    assert [read.item.reference for read in read_items(sheet)] == [
        {"vendor": {"vat": "X9"}, "lines": [{"qty": "1.10"}]},
        {"vendor": {"vat": "X8"}, "lines": []},
    ]
    bench.desk.add(
        items=bench.file([{"id": "q1", "reference": {"vendor.vat": "X9", "lines": '[{"qty": 1.10}]'}}])
    )
    assert bench.desk.add(items=sheet).new_items == 1


def gemini(*parts, finish="STOP"):
    usage = {"promptTokenCount": 9, "candidatesTokenCount": 1, "thoughtsTokenCount": 5}
    candidate = {"content": {"parts": parts}, "finishReason": finish}
    return {"candidates": [candidate], "modelVersion": "ash-1", "usageMetadata": usage}


def asking(question):
    return {
        "contents": [{"parts": [{"text": question}]}],
        "system_instruction": {"parts": [{"text": "Be brief."}]},
    }


def test_a_gemini_batch(files):
    files.write("a.input.jsonl", as_jsonl({"key": key, "request": asking(f"Sum {key}?")} for key in "1234"))
    lines = [
        {"key": "4", "error": {"code": 8, "message": "Quota"}},
        {"key": "1", "response": gemini({"text": "5?", "thought": True}, {"text": "4"}, finish="MAX_TOKENS")},
        {"key": "2", "response": gemini({"functionCall": {"args": {"sum": 4}}})},
        {"key": "3", "response": {"promptFeedback": {"blockReason": "SAFETY"}}},
    ]
    files.write("a.output.jsonl", as_jsonl(lines))
    read = files.read_all()
    assert read.column("model", "reply", "cut_off", "output_tokens", "error") == [
        ("ash-1", "", False, None, "Quota"),
        ("ash-1", "4", True, 6, None),
        ("ash-1", '{"sum": 4}', False, 6, None),
        ("ash-1", "", False, None, None),
    ]
    assert (read.items["2"].question, read.items["2"].context) == ("Sum 2?", "Be brief.")


def test_a_vertex_batch_has_its_requests_and_may_have_no_ids(files):
    lines = [
        {"status": "Bad Request", "request": asking("Rest?"), "response": {}},
        {"status": "", "request": asking("Sum?"), "response": gemini({"text": "4"})},
    ]
    read = files.read("predictions.jsonl", as_jsonl(lines))
    assert [(read.items[call["item"]].question, call["reply"], call["error"]) for call in read.calls] == [
        ("Rest?", "", "Bad Request"),
        ("Sum?", "4", None),
    ]


def test_deepeval(files):
    case = {"input": "Sum?", "actualOutput": "4", "expectedOutput": "4", "retrievalContext": ["A"]}
    cases = [
        case | {"success": True, "metricsData": [{"name": "Close"}]},
        case | {"success": False, "metricsData": [{"error": "The judge failed"}], "retrievalContext": ["B"]},
    ]
    run = {"testCases": cases, "conversationalTestCases": [{}], "hyperparameters": {"Model": "ash"}}
    files.write(".latest_test_run.json", as_json({"testRunData": run}))
    read = files.read_all()
    assert read.column("model", "repeat", "harness_score") == [("ash", 1, 1), ("ash", 2, None)]
    assert "1 conversational" in read.notes


def helm_state(id, reply=" B", **more):
    references = [{"output": {"text": "3"}, "tags": []}, {"output": {"text": "4"}, "tags": ["correct"]}]
    instance = {"id": id, "input": {"text": "Sum?"}, "references": references} | more
    completions = [{"text": reply, "finish_reason": {"reason": "length"}}, {"text": " A"}]
    result = {"success": reply is not None, "completions": completions, "error": "Late"}
    return {"instance": instance, "train_trial_index": 0, "result": result}


@pytest.mark.parametrize(("method", "reply"), [("joint", " B"), ("separate_original", "B")])
def test_helm(files, method, reply):
    states = [helm_state("id1")] * (1 if method == "joint" else 2)
    states += [helm_state("id1", perturbation={"name": "typos"}), helm_state("id2", None)]
    adapter = {"method": f"multiple_choice_{method}", "model": "lab/ash"}
    stats = [{"name": {"name": name}, "mean": 1.0} for name in ("exact_match", "predicted_index")]
    files.write("scenario_state.json", as_json({"adapter_spec": adapter, "request_states": states}))
    files.write(
        "run_spec.json",
        as_json({"name": "sums:level=1,model=lab_ash", "scenario_spec": {}, "adapter_spec": {}}),
    )
    files.write(
        "per_instance_stats.json", as_json([{"instance_id": "id1", "train_trial_index": 0, "stats": stats}])
    )
    files.write("stats.json", as_json(stats))
    read = files.read_all()
    assert read.column("item", "reply", "harness_score", "error") == [
        ("sums:level=1/id1", reply, 1, None),
        ("sums:level=1/id2", "", None, "Late"),
    ]
    assert not any(read.column("cut_off"))
    assert {(item.question, item.reference) for item in read.items.values()} == {("Sum?\n\nA) 3\nB) 4", "B")}


@pytest.mark.parametrize(
    ("kind", "events", "reference"),
    [
        ("basic.match:Match", [("match", {"correct": True, "expected": ["4", "four"]})], ["4", "four"]),
        (
            "modelgraded.classify:X",
            [("sampling", {"prompt": "Grade", "sampled": ["Y"]}), ("metrics", {"score": 1})],
            None,
        ),
    ],
)
def test_openai_evals(files, kind, events, reference):
    spec = {"eval_name": "sums.dev", "base_eval": "sums", "completion_fns": ["ash"], "run_id": "r"}
    lines = [{"spec": spec | {"run_config": {"eval_spec": {"cls": kind}}}}, {"final_report": {}}]
    events = [("sampling", {"prompt": [{"role": "user", "content": "Sum?"}], "sampled": ["4"]}), *events]
    lines += [{"run_id": "r", "sample_id": "sums.dev.7", "type": type, "data": data} for type, data in events]
    read = files.read("a.jsonl", as_jsonl(lines))
    assert read.column("item", "model", "reply", "harness_score") == [("sums/dev.7", "ash", "4", 1)]
    assert (read.items["sums/dev.7"].question, read.items["sums/dev.7"].reference) == ("Sum?", reference)


def test_opencompass_joins_its_shards_and_their_scores(files):
    for n in (0, 1):
        prompt = [{"role": "HUMAN", "prompt": f"Sum {n}?"}, {"role": "BOT", "prompt": ""}]
        entry = {"origin_prompt": prompt, "prediction": "1", "gold": f"Add.\n#### {n}"}
        files.write(f"predictions/ash/sums_{n}.json", as_json({"0": entry}))
    details = [{"pred": "1", "answer": str(n), "correct": bool(n)} for n in (0, 1)]
    files.write("results/ash/sums.json", as_json({"accuracy": 50, "details": details}))
    files.write("summary/summary.csv", "dataset,version,metric,mode,ash\nsums,1,accuracy,gen,50\n")
    read = files.read_all()
    assert read.column("item", "model", "harness_score") == [("sums/0", "ash", 0), ("sums/1", "ash", 1)]
    assert (read.items["sums/1"].question, read.items["sums/1"].reference) == ("Sum 1?", "1")


@pytest.mark.parametrize(
    ("response", "reply", "reference"),
    [
        ({"text": ["Ibo"], "logprobs": []}, "Ibo", "the long ridge"),
        ({"text": [], "logprobs": [-2.0, -4.0]}, "B", "B"),
    ],
)
def test_lighteval(files, response, reply, reference):
    doc = {"id": "7", "query": "Which?", "choices": [" Al", " the long ridge"], "gold_index": 1}
    rows = [{"doc": doc | {"task_name": "suite|hills|0"}, "model_response": response, "metric": {"acc": 1}}]
    read = files.read("details/lab/ash/2030/details_hills_2030-01-02T03-04-05.6.parquet", as_parquet(rows))
    assert read.column("item", "model", "reply", "harness_score") == [("hills/7", "lab/ash", reply, 1)]
    assert read.items["hills/7"].reference == reference
