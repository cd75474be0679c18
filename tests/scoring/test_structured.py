"""Replies as YAML, XML or a Markdown table, and value wrappers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Grid, Item, ItemScorer

CORRECT, WRONG, REVIEW = "correct", "wrong", "needs-review"


def scorer(reference, name="total", **spec):
    fields = {name: reference} | ({} if name == "answer" else {"other": "1"})
    return ItemScorer(Grid(fields={name: spec}), Item(id="a", reference=fields))


@pytest.mark.parametrize(
    ("reference", "reply", "outcome"),
    [
        ("83.40", "```yaml\nnote: café 😀\r\ntotal: '83.40' # with 13.90 tax\n```", CORRECT),
        ("83.40", "Here it is.\n\ntotal:\n  value: 83.40\n  confidence: 0.8\n\nAnything else?", CORRECT),
        ("83.40", "total: 83.40\nlines:\n  - total: 5", CORRECT),
        ("83.40", "net: &a 83.40\ntotal: *a", CORRECT),
        ("83.40", "```yaml\nnet: 83.40\nother: 1\n```", WRONG),
        ("83.40", "net: 83.40\nother: 1", REVIEW),
        ("83.40", "total: 83.40\ntotal: 90", REVIEW),
        ("83.40", "total: 83.40 # wait, that is wrong", REVIEW),
        ("83.40", "```yaml\ntotal: 83.40 # wait, that is wrong\n```", REVIEW),
        ("83.40", "<r><total>83.40</total><note>Sorry, my mistake</note></r>", CORRECT),
        ("83.40", "Total:\n83.40", REVIEW),
        ("83.40", "```yaml\ntotal: 83.40\n```\nTotal: 90", REVIEW),
        ("83.40", "total:\n  net: 83.40\n  gross: 90", REVIEW),
        ("Suite #5", "total: Suite #5\nother: 1", CORRECT),
        ("Oru Tools", "total: >\n  Oru\n  Tools\nother: 1", CORRECT),
        (None, "total: ~\nother: 1", CORRECT),
        (None, "```yaml\ntotal:\nother: 1\n```", CORRECT),
        ("83.40", "total: ~\nother: 1", WRONG),
        ("83.40", '<?xml version="1.0"?>\n<a:r><n>é😀</n><a:Total>\n 83.40\n</a:Total></a:r>', CORRECT),
        ("83.40", '<r total="83.40" other="1"/>', CORRECT),
        ("83.40", "<r><total><![CDATA[83.40]]></total></r>", CORRECT),
        ("83.40", "<r><total value='83.40' confidence='0.2'/></r>", CORRECT),
        ("83.40 EUR", '<r><total currency="USD">83.40</total></r>', WRONG),
        ("83.40", '<r><total scale="million">83.40</total></r>', REVIEW),
        ("83.40", "<r><total>not <b>83.40</b></total></r>", REVIEW),
        ("83.40", "<r><net>83.40</net><other>1</other></r>", WRONG),
        ("83.40", "<r><other>1</other><total>83.4", REVIEW),
        ("83.40", "<table><tr><td>Total</td><td>83.40</td></tr></table>", REVIEW),
        ("83.40", '<r><field name="total">83.40</field><field name="other">1</field></r>', CORRECT),
        ("83.40", "```yaml\n- field: other\n  value: 83.40\n- field: total\n  value: 90\n```", WRONG),
        ("AT&T & Co", "<r><total>AT&T &amp; Co</total></r>", CORRECT),
        (None, '<r><total xsi:nil="true"/><other>1</other></r>', CORRECT),
        ("83.40", "| Field | Value |\n|---|---|\n| Net | 5 |\n| **Total** | `83.40` |", CORRECT),
        ("83.40", "```\nother | total\n--- | ---\n83.40 | 90\n```", WRONG),
        ("83.40", "| Field | Value | Confidence |\n|-|-|-|\n| Total | 90 | 83.40 |", WRONG),
        ("83.40", "| | 2024 | 2025 |\n|-|-|-|\n| Total | 83.40 | 90 |", REVIEW),
        ("83.40", "| Name | Total |\n|-|-|\n| a | 83.40 |\n| b | 83.40 |", REVIEW),
        ("5000 g", "| Item | Amount (kg) |\n|-|-|\n| Total | 5 |", CORRECT),
        ("5", "| Item | Amount in millions |\n|-|-|\n| Total | 5 |", REVIEW),
        ("a|b", "| total | other |\n|-|-|\n| a\\|b | 1 |", CORRECT),
        (None, "| total | other |\n|-|-|\n|  | 1 |", CORRECT),
        (None, '{"total": {"value": null, "confidence": 0.93, "found": false}}', CORRECT),
        (None, '{"total": {"value": null, "guess": 12}}', REVIEW),
        ("0.93", '{"total": {"value": null, "confidence": 0.93}}', WRONG),
        ("0.93", '{"total": {"value": 4, "confidence": 0.93}}', WRONG),
        ("7.50 EUR", '{"total": {"amount": 7.5, "currency": "EUR", "page": 2}}', CORRECT),
        ("7.50", '{"total": {"value": 7.5, "negative": true}}', REVIEW),
    ],
)
def test_one_field_of_several(reference, reply, outcome):
    assert scorer(reference).sort(reply)[0].outcome == outcome


@pytest.mark.parametrize(
    ("reference", "reply", "outcome"),
    [
        (None, 'Result:\n{"value": null, "confidence": 0.93}', CORRECT),
        (None, "value: null\nconfidence: 0.93", CORRECT),
        ("56", "answer:\n  value: 56\n  confidence: 0.9", CORRECT),
        ("56", "<answer><value>57</value><confidence>56</confidence></answer>", WRONG),
        ("56", "<result><value>56</value><confidence>0.9</confidence></result>", CORRECT),
        ("56", "| Step | Result |\n|-|-|\n| Product | 50 |\n| Answer | 56 |", CORRECT),
        ("56", "| Step | Result |\n|-|-|\n| Answer | 50 |\n\nANSWER: 56", CORRECT),
        ("56", "value: 50\nAdd six.\nANSWER: 56", CORRECT),
    ],
)
def test_a_plain_question(reference, reply, outcome):
    assert scorer(reference, "answer").sort(reply)[0].outcome == outcome


@pytest.mark.parametrize("text", ["NO", "1.10", "0042", "1e3", "12:30", "2026-01-02", "0x1F", "on"])
@pytest.mark.parametrize(
    "form", ["```yaml\ntotal: {}\n```", "<r><total>{}</total></r>", "|total|\n|-|\n|{}|"]
)
def test_values_stay_text(text, form):
    row = scorer(text, type="identifier").sort(form.format(text))[0]
    assert (row.rule, row.answer, row.reworded) == ("exact", text, False)


@pytest.mark.parametrize(
    "reply", ['{"total": {"value": 1.250, "unit": "kg"}}', "```yaml\ntotal:\n  value: 1.250\n  unit: kg\n```"]
)
def test_a_number_of_the_notation_is_not_read_by_the_locale(reply):
    assert scorer("1.25 kg", locale="de_DE").sort(reply)[0].outcome == CORRECT


BOMB = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(30))


@pytest.mark.parametrize(
    "reply",
    [
        f"```yaml\nl0: &l0 [7]\n{BOMB}total: *l30\n```",
        "```yaml\ntotal: !!python/object/apply:operator.add [3, 4]\n```",
        "```yaml\ntotal: " + "[" * 5000 + "\n```",
        '<!DOCTYPE r [<!ENTITY a "7">]><r><total>&a;</total></r>',
        "<r>" * 5000 + "<total>7</total>",
    ],
    ids=["aliases", "tag", "deep yaml", "entity", "deep xml"],
)
def test_nothing_is_expanded_or_built(reply):
    row = scorer("7", type="number").sort(reply)[0]
    assert row.outcome != CORRECT and row.rule != "scorer-error"


def test_explain_names_the_notation():
    assert scorer("7").explain("<r><total>7</total></r>")[0].place == "in the XML"


PIECES = [
    *(
        "total",
        "lines",
        "qty",
        "value",
        ": ",
        "7",
        "é",
        "\n",
        "\r\n",
        "  ",
        "- ",
        "|",
        "\n|-|-|\n",
        "{",
        "}",
        "[",
        "]",
    ),
    *(
        '"',
        ",",
        "<total>",
        "</total>",
        "<lines ",
        "qty='",
        "'",
        "/>",
        "```yaml\n",
        "&a ",
        "*a",
        "#",
        "\\",
        "? ",
        "\ufeff",
    ),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_trips_a_reader(reply):
    item = Item(id="a", reference={"total": "7", "lines": [{"qty": "7"}], "value": {"qty": "7"}})
    for row in ItemScorer(Grid(), item).sort(reply):
        assert row.rule != "scorer-error", row.explanation
        assert row.answer == reply[row.start or 0 : row.end or 0]
