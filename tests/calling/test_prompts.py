"""A prompt says how to answer, and nothing of the reference."""

import json

import pytest
from PIL import Image

from review_app import BadInput
from review_app.calling.prompts import Prompter
from scoring import Grid
from tests.calling.provider import Says


def prompts(references, **grid):
    items = [{"id": "q", "question": "What?", "reference": reference} for reference in references]
    prompter = Prompter(Grid(**grid), items)
    return [prompter.prompt(item).text for item in items]


def shape_in(text):
    return json.loads(text[text.index("{") : text.rindex("}") + 1])


def test_a_plain_prompt_is_the_same_whatever_the_reference():
    [text] = set(prompts(["1977", "2020-01-05", ["Oslo", "Christiania"], None], answer_marker="RESULT:"))
    assert "RESULT: <answer>" in text and "RESULT: CANNOT BE DETERMINED" in text


def test_the_shape_follows_the_nesting_and_tells_no_value_null_or_row_count():
    references = [
        {
            "total": "9.50",
            "vendor": {"name": "Quorrin", "vat": None},
            "lines": [{"qty": "2"}, {"qty": "3", "sku": "A7"}],
        },
        {"lines": [], "vendor": None, "total": ["4", "four"]},
        None,
    ]
    [text] = set(prompts(references, fields={"total": {"type": "amount"}, "lines.qty": {"type": "number"}}))
    assert shape_in(text) == {
        "total": "<amount>",
        "vendor": {"name": "<value>", "vat": "<value>"},
        "lines": [{"qty": "<number>", "sku": "<value>"}],
    }


def test_a_bare_list_of_rows_does_not_tell_whether_it_is_empty():
    [text] = set(prompts([[{"qty": "2"}, {"qty": "3"}], [], None]))
    assert shape_in(text) == {"answer": [{"qty": "<value>"}]}


def test_stored_items_that_nest_are_asked_in_their_shape(questions, run):
    questions(
        [{"reference": {"vendor": {"vat": None}, "lines": []}}, {"reference": {"lines": [{"qty": "2"}]}}]
    )
    assert shape_in(run(dry_run=True).prompt.text) == {
        "vendor": {"vat": "<value>"},
        "lines": [{"qty": "<value>"}],
    }


def test_without_references_the_grid_gives_the_shape():
    fields = {"vendor.vat": {}, "lines.qty": {}, "lines": {"weight": 2}, "lines.sku": {}}
    [text] = prompts([None], fields=fields)
    assert shape_in(text) == {"vendor": {"vat": "<value>"}, "lines": [{"qty": "<value>", "sku": "<value>"}]}


def test_replies_that_follow_the_prompt_are_sorted_correct(bench, provider, questions, run):
    questions([{"reference": None}, {"reference": None}])
    provider.behave = lambda r: Says(r.body["messages"][-1]["content"].splitlines()[-1])
    run()
    assert bench.model("ash").score == 1


def test_a_template_keeps_other_braces_and_fills_once(provider, questions, run):
    grid = (
        """[prompt]\nseed = 7\nsystem = "{instructions}"\ntemplate = '{{ question }} \\boxed{x} {"a": 1}'\n"""
    )
    questions([{"question": "Question 1 {context}?", "context": "Hidden", "reference": "1"}], grid)
    called = run(repeats=2, concurrency=1)
    system, user = provider.requests[0].body["messages"]
    assert "ANSWER:" in system["content"] and user["content"] == 'Question 1 {context}? \\boxed{x} {"a": 1}'
    assert [request.body["seed"] for request in provider.requests] == [7, 8]
    assert "lacks {context}" in called.warnings[0]


@pytest.mark.parametrize("slot", ["{reference}", "{{answer}}", "{qestion}"])
def test_a_template_cannot_ask_for_anything_else(questions, run, slot):
    questions(1, f'[prompt]\ntemplate = "{{question}} {slot}"\n')
    with pytest.raises(BadInput, match="cannot be filled in"):
        run()


def test_each_page_of_a_document_goes_as_an_image(bench, provider, questions, run):
    page = Image.new("RGB", (40, 4), "white")
    page.save(bench.scratch / "bill.pdf", save_all=True, append_images=[page])
    page.save(bench.scratch / "lost.png")
    questions([{"document": name, "reference": "1001"} for name in ("bill.pdf", "lost.png")])
    (bench.folder / "documents" / "lost.png").unlink()
    assert "missing" in run().models[0].last_error
    [request] = provider.requests
    assert [part["type"] for part in request.body["messages"][0]["content"]] == [
        "image_url",
        "image_url",
        "text",
    ]
