"""Asking for a conversation's next turn, and asking a judge about criteria."""

import json

from tests.calling.provider import Says
from tests.support import Item

RUBRIC = Item(criteria=["Is kind", "Is brief", {"text": "Swears", "weight": -1}])


def judging(request):
    criteria = json.loads(request.body["messages"][-1]["content"])["criteria"]
    said = {
        n: {"reason": f"On {text}.", "verdict": "Met" if "Is" in text else "not met"}
        for n, text in criteria.items()
    }
    return Says(f"```json\n{json.dumps(said)}\n```")


def advise(bench, provider, **options):
    return bench.desk.advise(model="judge", base_url=provider.url, **options)


def test_a_model_gets_the_stored_turns_and_neither_criteria_nor_instructions(bench, provider, run):
    call = {"id": "a", "type": "function", "function": {"name": "track", "arguments": "{}"}}
    turns = [
        {"role": "system", "content": "You sell lamps."},
        {"role": "user", "content": "Where is my lamp?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "In Oru."},
        {"role": "assistant", "content": "It is in Oru."},
        {"role": "user", "content": "When is it due?"},
    ]
    bench.desk.add(items=bench.file([{"id": "c1", "messages": turns} | RUBRIC]))
    assert run().complete
    assert [request.body["messages"] for request in provider.requests] == [turns]
    assert len(list(bench.desk.queue())) == 3


def test_a_replys_criteria_take_one_call_and_the_reasons_are_kept(bench, provider):
    bench.add(
        {"ash": ["Hello.", "Good day."], "elm": ["Hello.", "Go away."]},
        [RUBRIC] * 2,
        '[review]\nsorter = "judge"',
    )
    provider.behave = judging
    assert (advise(bench, provider).opinions, len(provider.requests)) == (9, 3)
    assert bench.model("elm").score == 1
    [standing] = bench.desk.standings([bench.outcome("q2", "elm", "c3")["case"]])
    assert [(each.verdict, each.note) for each in standing.advice] == [("not-met", "On Swears.")]
    assert advise(bench, provider).calls == 0


def test_a_reply_with_no_verdicts_leaves_the_criteria_to_people(bench, provider):
    bench.add({"ash": ["Hello."]}, [RUBRIC], '[review]\nsorter = "judge"')
    provider.behave = lambda _: Says("VERDICT: correct")
    assert "no verdict" in " ".join(advise(bench, provider).warnings)
    assert {row["machine"] for row in bench.desk.export("outcomes")} == {"needs-review"}


def test_an_edited_judge_is_tried_on_the_judged_cases_but_not_on_its_examples(bench, provider):
    bench.add({"ash": ["Hello.", "Good day.", "Unjudged."]}, [RUBRIC] * 3)
    bench.judge("q1", "ash", "not-met", field="c1", note="Too curt.")
    bench.judge("q2", "ash", "met", field="c2")
    example = bench.outcome("q1", "ash", "c1")["case"]
    bench.desk.change_settings({"judge": {"prompt": "Be {strict}.", "examples": [example]}})
    provider.behave = judging
    assert advise(bench, provider, judged=True).opinions == 1
    [(system, asked)] = [
        [turn["content"] for turn in request.body["messages"]] for request in provider.requests
    ]
    assert "Be {strict}." in system and "Too curt." in system and '"verdict": "not-met"' in system
    assert json.loads(asked) == {
        "question": "Question 2?",
        "criteria": {"1": "Is brief"},
        "reply": "Good day.",
    }
