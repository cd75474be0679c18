"""Criteria, ratings and conversations, as sheets and other harnesses write them. All are invented."""

import json

import pytest

from review_app.errors import BadInput
from tests.support import Item, parse_jsonl

RUBRIC = [
    {"id": "c1", "text": "Gives the dose", "weight": 2.5, "critical": True},
    {"id": "c2", "text": "Alarms", "weight": -2},
]
TURNS = [
    {"role": "user", "content": "My tyre is flat."},
    {"role": "assistant", "content": "Is it tubed?"},
    {"role": "user", "content": "Yes."},
]


def saved(bench, content, name="file.csv"):
    (path := bench.scratch / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def stored(bench, key):
    return [item.get(key) for item in parse_jsonl((bench.folder / "items.jsonl").read_text())]


def advice(bench):
    cases = [row["case"] for row in bench.desk.export("outcomes")]
    return [
        (said.reviewer, said.verdict, said.note)
        for each in bench.desk.standings(cases)
        for said in each.advice
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        "id,question,criterion,weight,critical\nq1,How?,Gives the dose,2.5,yes\nq1,How?,Alarms,-2,no\n",
        "Our rubric\n\nID;Question;Criterion;Points;Critical\nq1;How?;Gives the dose;2,5;x\n;;Alarms;−2;\n",
        "question,criterion,weight,critical\nHow?,Gives the dose,+2.5,TRUE\nHow?,Alarms,-2,FALSE\n",
        "id,question,Criterion 1,Weight 1,Critical 1,criterion_2,weight_2,criterion 3\n"
        "q1,How?,Gives the dose,2.5,1,Alarms,-2,\n",
        'id,question,rubric\nq1,How?,"{}"\n'.format(json.dumps(RUBRIC).replace('"', '""')),
    ],
    ids=["rows", "merged-cells", "no-ids", "columns", "json"],
)
def test_a_rubric_is_the_same_in_every_layout(bench, sheet):
    bench.desk.add(items=saved(bench, sheet))
    assert stored(bench, "criteria") == [RUBRIC]


def test_a_line_break_does_not_split_the_one_criterion_of_a_row(bench):
    bench.desk.add(items=saved(bench, 'id,criterion\nq1,"Is kind,\nand brief"\n'))
    assert stored(bench, "criteria") == [[{"id": "c1", "text": "Is kind,\nand brief"}]]


def test_a_cell_may_list_a_criterion_on_each_line(bench):
    bench.desk.add(saved(bench, 'question,model,reply,criteria\nHow?,ash,So.,"- Is kind\n2. Is brief"\n'))
    assert stored(bench, "criteria") == [[{"id": "c1", "text": "Is kind"}, {"id": "c2", "text": "Is brief"}]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("q1,How?,a,Is kind,0", "row 2.*cannot be 0"),
        ("q1,How?,a,Is kind,high", "row 2.*'high' is not a number"),
        ("q1,How?,a,Is kind,nan", "row 2.*criteria"),
        ("q1,How?,answer,Is kind,1", "row 2.*cannot be a criterion's id"),
        ("q1,How?,a,Is kind,1\nq1,How?,a,Is brief,1", "row 3.*two criteria have the id 'a'"),
        ("q1,How?,a,Is kind,1\nq1,Why?,b,Is brief,1", "row 3.*already in row 2"),
    ],
)
def test_a_faulty_rubric_is_refused_by_its_row(bench, rows, cause):
    with pytest.raises(BadInput, match=cause):
        bench.desk.add(items=saved(bench, f"id,question,criterion_id,criterion,weight\n{rows}\n"))
    assert not bench.folder.exists()


def test_ratings_need_a_pass_mark_and_are_kept(bench):
    bench.add(
        {"ash": ["So."]}, [Item()], '[criteria.tone]\ntext = "Is kind"\n[criteria.length]\ntext = "Is brief"'
    )
    wide = saved(bench, "item,tone_score,tone_reason,Length\nq1,4,Warm.,3\n")
    with pytest.raises(BadInput, match=r"row 2.*--pass-mark"):
        bench.desk.advise(wide, name="judge")
    bench.desk.advise(wide, name="judge", pass_mark=4)
    assert advice(bench) == [("judge", "not-met", "Rated 3."), ("judge", "met", "Rated 4. Warm.")]
    bench.desk.judge(saved(bench, "item;model;criterion;rating\nq1;ash;tone;3,5\n"), pass_mark=4)
    assert [(event["verdict"], event["rating"]) for event in bench.events("verdict")] == [("not-met", 3.5)]


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_a_conversation_in_a_cell_gives_the_turns_and_a_missing_reply(bench, write):
    cell = write([*TURNS, {"role": "assistant", "content": "Patch it."}]).replace('"', '""')
    bench.desk.add(saved(bench, f'id,input,output\nq1,"{cell}",\n'), model="ash")
    assert (stored(bench, "messages"), stored(bench, "question")) == ([TURNS], ["Yes."])
    assert [(row["reply"], row["transcript"]) for row in bench.desk.export("answers")] == [
        ("Patch it.", None)
    ]


def test_options_in_columns_are_listed_under_the_question(bench):
    bench.desk.add(
        saved(bench, "index,question,A,B,C,answer,prediction\n1,Which way?,Left,Right,,B,Left\n"), model="ash"
    )
    assert stored(bench, "question") == ["Which way?\n\nA) Left\nB) Right"]


def test_simple_evals_gives_weighted_criteria_and_its_judge(bench):
    rubric = [
        {"criterion": "Says to patch it.", "points": 4, "criteria_met": True, "explanation": "It does."},
        {"criterion": "Alarms.", "points": -1, "criteria_met": True, "explanation": "A little."},
    ]
    example = {"prompt_id": "p", "score": 0.75, "prompt": TURNS, "rubric_items": rubric}
    example["completion"] = [{"role": "assistant", "content": "Patch it now!"}]
    log = saved(bench, {"convos": [], "metadata": {"example_level_metadata": [example]}}, "x_allresults.json")
    bench.desk.add(log, model="ash")
    assert bench.desk.add(log, model="ash").already_stored and len(bench.desk.runs()) == 2
    assert advice(bench) == [("simple-evals", "met", "It does."), ("simple-evals", "met", "A little.")]
    bench.set_grid('[review]\nsorter = "simple-evals"')
    assert (bench.model("ash").score, bench.model("ash").harness_score, stored(bench, "messages")) == (
        0.75,
        0.75,
        [TURNS],
    )


def test_deepeval_gives_its_metrics_and_the_retrieved_passages(bench):
    metrics = [
        {
            "name": "Tone [GEval]",
            "success": False,
            "score": 0.2,
            "reason": "Curt.",
            "verboseLogs": "Criteria:\nIs kind. \n \nEvaluation Steps:\n[]",
        },
        {"name": "Faithfulness", "success": False, "error": "Timed out."},
    ]
    case = {
        "input": "How?",
        "actualOutput": "So.",
        "retrievalContext": ["One.", "Two."],
        "metricsData": metrics,
    }
    bench.desk.add(saved(bench, {"testCases": [case], "metricsScores": []}, "run.json"), model="ash")
    assert [(each["id"], each["text"]) for each in stored(bench, "criteria")[0]] == [
        ("tone", "Tone: Is kind."),
        ("faithfulness", "The reply passes the check for Faithfulness."),
    ]
    assert advice(bench) == [("deepeval", "not-met", "Rated 0.2. Curt.")]
    assert {row["source"] for row in bench.desk.queue()} == {"One.\n\nTwo."}


def test_promptfoo_gives_its_rubrics_and_says_what_it_left_out(bench):
    asserts = [
        {"type": "llm-rubric", "value": "Is about {{topic}}", "weight": 2},
        {"type": "latency", "threshold": 9},
    ]
    parts = [{"assertion": each, "pass": True, "reason": "Fine."} for each in asserts]
    result = {
        "provider": {"id": "ash"},
        "prompt": {"raw": "Tyres?"},
        "success": True,
        "response": {"output": "Patch it."},
    }
    result |= {
        "testCase": {"vars": {"topic": "tyres"}, "assert": asserts},
        "gradingResult": {"componentResults": parts},
    }
    added = bench.desk.add(saved(bench, {"evalId": "e", "results": {"results": [result]}}, "out.json"))
    assert stored(bench, "criteria") == [[{"id": "c1", "text": "Is about tyres", "weight": 2}]]
    assert advice(bench) == [("promptfoo", "met", "Fine.")]
    assert "'latency' were left out" in " ".join(added.files[0].notes)


def test_mlflow_ratings_become_advice_once_there_is_a_pass_mark(bench):
    columns = ["inputs", "outputs", "relevance/v1/score", "relevance/v1/justification"]
    table = saved(
        bench, {"columns": columns, "data": [["How?", "So.", 2, "Vague."]]}, "eval_results_table.json"
    )
    assert "lack of a pass mark: 1 rating" in " ".join(bench.desk.add(table, model="ash").taken_as)
    bench.desk.add(table, model="ash", pass_mark=3)
    assert advice(bench) == [("mlflow", "not-met", "Rated 2. Vague.")]


def test_an_inspect_agent_keeps_its_steps(bench):
    call = {"id": "a", "function": "bash", "arguments": {"cmd": "ls"}}
    answer = {"role": "assistant", "content": "Three."}
    steps = [{"role": "assistant", "content": "", "tool_calls": [call]}, {"role": "tool", "content": "a b c"}]
    sample = {"id": 1, "epoch": 1, "input": "How many files?", "output": {"choices": [{"message": answer}]}}
    sample["messages"] = [{"role": "user", "content": "How many files?", "source": "input"}, *steps, answer]
    log = {"version": 2, "status": "success", "eval": {"model": "ash", "task": "files"}, "samples": [sample]}
    bench.desk.add(saved(bench, log, "log.json"))
    [case] = bench.desk.queue()
    assert [turn["role"] for turn in case["messages"]] == ["user", "assistant", "tool"]
    assert case["messages"][1]["tool_calls"] == [{"name": "bash", "arguments": '{"cmd": "ls"}', "id": "a"}]


@pytest.mark.parametrize(
    "reply", ['[{"role": "user", "name": "Oru"}]', '[{"role": "user", "content": "Hello"}]']
)
def test_a_reply_that_only_looks_like_a_conversation_stays_as_it_is(bench, reply):
    bench.add({"ash": [reply]}, ["1"])
    assert [(row["reply"], row["error"]) for row in bench.desk.export("answers")] == [(reply, None)]


def test_the_reply_is_the_assistants_last_turn_and_a_conversation_without_one_has_failed(bench):
    thanked = [*TURNS, {"role": "agent", "content": "Patch it."}, {"role": "user", "content": "Thanks!"}]
    added = bench.desk.add(bench.file([{"messages": thanked}, {"messages": TURNS[:1]}]), model="ash")
    assert [(row["reply"], bool(row["error"])) for row in bench.desk.export("answers")] == [
        ("Patch it.", False),
        ("", True),
    ]
    assert stored(bench, "messages") == [TURNS, None] and "left out" in " ".join(added.files[0].notes)
