"""An answer's own passages and transcript."""

from itertools import permutations

import pytest

from review_app import DealRequest, Desk

SYSTEMS = {
    "found": ("Refunds are accepted within 30 days.", "30 days"),
    "misled": ("Exchanges are accepted within 14 days.", "14 days"),
    "invents": ("Refunds are accepted within 30 days of delivery.", "14 days"),
}
ASKED = [
    {"role": "user", "content": "I ordered a lamp."},
    {"role": "assistant", "content": "How can I help?"},
    {"role": "user", "content": "When is it due?"},
]


def row(model, column="context"):
    passage, reply = SYSTEMS[model]
    return {
        "question": "What is the refund window?",
        "reference": "30 days",
        "model": model,
        column: passage,
        "reply": reply,
    }


def faults(desk):
    return {model.model: (model.hallucination_rate, model.misled_rate) for model in desk.rank().models}


@pytest.mark.parametrize("order", list(permutations(SYSTEMS))[::2])
def test_a_wrong_passage_is_told_from_a_hallucination_however_the_files_come(bench, order):
    for model in order:
        bench.desk.add(bench.file([{"item": "q1"} | row(model)]))
    assert faults(bench.desk) == {"found": (0, 0), "misled": (0, 1), "invents": (1, 0)}
    bench.judge("q1", "invents", "hallucination")
    assert faults(bench.desk)["misled"] == (0, 1)


def test_retrieved_passages_do_not_tell_items_apart_and_survive_an_export(bench, tmp_path):
    bench.desk.add(bench.file(row(model, "retrieved_contexts") for model in SYSTEMS))
    [(item, _)] = bench.desk.items()
    assert {reply.model: reply.passages for reply in bench.desk.compare(item).replies} == {
        model: passage for model, (passage, _) in SYSTEMS.items()
    }
    bench.command("export", "answers", "-o", tmp_path / "answers.csv")
    with Desk(tmp_path / "other") as other:
        other.add(tmp_path / "answers.csv", items=bench.folder / "items.jsonl")
        assert faults(other) == faults(bench.desk)


def test_withdrawing_the_first_system_leaves_the_others_their_passages(bench):
    first = bench.desk.add(bench.file([{"item": "q1"} | row("found")])).run
    bench.desk.add(bench.file({"item": "q1"} | row(model) for model in ("misled", "invents")))
    bench.desk.withdraw(first, "A mistake.")
    assert faults(bench.desk) == {"misled": (0, 1), "invents": (1, 0)}


def test_each_reply_is_shown_after_its_own_turns(bench):
    call = {"id": "a", "type": "function", "function": {"name": "track", "arguments": "{}"}}
    steps = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "content": "Friday"},
    ]
    curt = [ASKED[0], {"role": "assistant", "content": "Yes?"}, ASKED[2]]
    talks = {"plain": ASKED, "agent": ASKED + steps, "curt": curt}
    reply = [{"role": "assistant", "content": "On Friday."}]
    bench.desk.add(
        bench.file(
            {"item": "c1", "model": model, "messages": turns + reply} for model, turns in talks.items()
        )
    )
    cards = bench.desk.cards(bench.desk.deal(DealRequest()).cases)
    assert sorted([turn["content"] for turn in card.turns][1:] for card in cards) == [
        ["How can I help?", "When is it due?"],
        ["How can I help?", "When is it due?", "", "Friday"],
        ["Yes?", "When is it due?"],
    ]
    assert {(card.question, card.reply[0][0]) for card in cards} == {("When is it due?", "On Friday.")}


def test_an_edited_earlier_turn_takes_the_replies_out_of_the_score(bench):
    bench.desk.add(
        bench.file(
            [{"item": "c1", "model": "ash", "messages": ASKED, "reply": "Friday", "reference": "Friday"}]
        )
    )
    bench.edit_item("c1", messages=[{"role": "user", "content": "I ordered a sofa."}, *ASKED[1:]])
    assert "earlier replies do not count" in " ".join(bench.desk.rank().warnings)


def formatted(bench, reply):
    bench.add({"ash": [reply]}, items=bench.file([{"id": "q1", "criteria": ["Gives the price"]}]))
    return bench.desk.cards(bench.desk.deal(DealRequest()).cases)[0].markdown


def test_markdown_keeps_html_links_and_the_models_numbers_as_typed(bench):
    assert formatted(bench, "3. The **price** is low.\n3. <b>See</b> ![a](http://x.invalid)") == [
        ("ol", {}, [
            ("li", {"value": "3"}, [
                ("The ", "answer"), ("strong", {}, [("price", "answer")]), (" is low", "answer"), (".", "")
            ]),
            ("li", {"value": "3"}, [("<b>See</b> ![a](http://x.invalid)", "")]),
        ])
    ]  # fmt: skip


def test_markdown_that_would_hide_text_stays_raw(bench):
    assert formatted(bench, "| a |\n|---|\n| shown | hidden |") == []
