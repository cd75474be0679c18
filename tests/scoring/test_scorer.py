"""What the scorer reports beside the outcome."""

import pytest

from scoring import FieldSpec, Grid, Item, ItemScorer, Outcome
from scoring.answers.highlight import differences, reference_mentions, source_matches
from scoring.answers.scorer import reference_warnings
from scoring.answers.types.number import NumberComparer
from scoring.outcome import Defect

INVOICE = Grid(
    locale="en_GB",
    fields={
        "vendor": FieldSpec(type="text", aliases=("company",)),
        "date": FieldSpec(type="date"),
        "total": FieldSpec(type="amount"),
        "address": FieldSpec(type="text"),
    },
)
KEY = {
    "vendor": "Pell Hardware",
    "date": "2024-05-17",
    "total": "73.00",
    "address": "4 Mill Lane 7/2, Halden",
}


def sort_invoice(reply, cut_off=False):
    return {row.field: row for row in ItemScorer(INVOICE, Item(id="1", reference=KEY)).sort(reply, cut_off)}


def sort(reply, cut_off=False, **item):
    return ItemScorer(Grid(), Item(id="1", **item)).sort(reply, cut_off)[0]


def marked(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize("harness_knows", [False, True])
def test_cut_off_json_tells_finished_fields_from_unfinished_ones(harness_knows):
    rows = sort_invoice('{"company": "Pell Hardware", "date": "19/05/2024", "total": 73', harness_knows)
    assert {name: row.rule for name, row in rows.items()} == {
        "vendor": "cut-off-later",
        "date": "different-value",
        "total": "cut-off",
        "address": "cut-off",
    }
    assert "This answer is complete" in rows["vendor"].explanation
    assert {row.defect for row in rows.values()} == {Defect.CUT_OFF}


def test_a_reply_that_the_harness_cut_off_is_never_decided():
    assert sort("ANSWER: 42", cut_off=True, reference="42").rule == "cut-off"
    assert sort("ANSWER: 24\nThe reason is th", cut_off=True, reference="42").rule == "cut-off-later"


def test_a_whole_object_is_decided_whatever_the_harness_says():
    assert sort_invoice('{"total": 73}', cut_off=True)["total"].outcome is Outcome.CORRECT


def test_an_address_with_a_slash_is_words_and_not_a_formula():
    assert sort_invoice('{"address": "4 MILL LANE 7/2 HALDEN"}')["address"].rule == "same-words"


def test_only_the_reference_as_written_is_not_reworded():
    assert [sort(reply, reference="1250").reworded for reply in ("ANSWER: 1250", "ANSWER: 1,250")] == [
        False,
        True,
    ]


def test_an_item_without_a_reference_needs_review():
    row = sort("ANSWER: 42")
    assert (row.outcome, row.rule) == (Outcome.NEEDS_REVIEW, "no-key")


def test_an_empty_reply_is_wrong_but_no_hallucination():
    row = sort(" \n", reference=None)
    assert (row.outcome, row.hallucination, row.defect) == (Outcome.WRONG, False, Defect.EMPTY)


def test_a_fault_in_the_scorer_goes_to_review_with_its_cause(monkeypatch):
    monkeypatch.setattr(NumberComparer, "compare", lambda *_: 1 / 0)
    row = sort("It is 41.", reference="42")
    assert (row.outcome, row.rule) == (Outcome.NEEDS_REVIEW, "scorer-error")
    assert "ZeroDivisionError" in row.explanation


@pytest.mark.parametrize(
    "reply",
    [
        "ANSWER: " + "7" * 20_000,
        "ANSWER: 1e999999",
        "ANSWER: 1e-999999 km",
        '{"answer":' + "[" * 10_000 + "]" * 10_000 + "}",
        "\\boxed{" * 5_000 + "41" + "}" * 5_000,
    ],
    ids=["digits", "huge", "tiny", "nested lists", "nested boxes"],
)
def test_an_outsized_value_is_sorted_without_credit(reply):
    row = sort(reply, reference="42 m")
    assert row.outcome is not Outcome.CORRECT
    assert row.rule != "scorer-error"


@pytest.mark.parametrize(
    ("locale", "reference", "warning"),
    [
        ("de_DE", "1.250", "is read as 1.25, but in de_DE it would be 1250"),
        (None, "03/04/2020", "declare a locale"),
        (None, " ", "is blank"),
    ],
)
def test_a_doubtful_key_is_reported(locale, reference, warning):
    (reported,) = reference_warnings(Grid(locale=locale), Item(id="1", reference=reference))
    assert warning in reported


def test_the_key_is_marked_in_the_reply_however_it_is_written():
    reply = "**1,250** sacks, not 12,500."
    assert marked(reply, reference_mentions(Grid(), Item(id="1", reference="1250"), "answer", reply)) == [
        "1,250"
    ]


def test_key_and_answer_are_marked_in_the_source():
    item = Item(id="1", reference="275", context="One shed holds 1,340 sacks and the other 275.")
    matches = source_matches(Grid(), item, "answer", "1340")
    assert [(item.context[slice(*span)], role) for span, role in matches] == [
        ("1,340", "answer"),
        ("275", "key"),
    ]


def test_a_near_miss_is_marked_where_it_differs():
    in_answer, in_key = differences("RB-7O51", "RB-7051")
    assert (marked("RB-7O51", in_answer), marked("RB-7051", in_key)) == (["O"], ["0"])


@pytest.mark.parametrize(
    ("answer", "key", "in_answer", "in_key"),
    [("71027", "71263", ["027"], ["263"]), ("32,222 panes", "32222", [",", " panes"], [])],
)
def test_figures_are_marked_by_their_digits(answer, key, in_answer, in_key):
    ours, theirs = differences(answer, key)
    assert (marked(answer, ours), marked(key, theirs)) == (in_answer, in_key)


def test_an_answer_that_is_no_number_is_looked_for_in_the_source_without_fault():
    item = Item(id="q", reference="12.50", context="Total 12.50, tax 0.75")
    grid = Grid(fields={"answer": {"type": "amount"}})
    assert [role for _, role in source_matches(grid, item, "answer", "see above")] == ["key"]


WORKING = "".join(f"Row {row} holds {row * 3} + 4 = {row * 3 + 4} crates.\n" for row in range(20, 50))


@pytest.mark.parametrize(
    ("ending", "rule"),
    [
        ("Therefore, 640 crates are left.", "concluded"),
        ("So the depot has 700 - 60 = 640 left.\nI hope this helps.", "concluded"),
        ("700 - 60 = 640", "concluded"),
        ("Therefore, 650 crates are left.", "different-value"),
        ("The depot has 640 crates left.", "competing-values"),
        ("Therefore, 640 crates are left. Adding 2 gives 642.", "unread"),
        ("Therefore, 640 crates are left. We subtract the", "competing-values"),
        ("Therefore, it is not 640.", "key-in-passing"),
        ("So it is 640 or 650.", "competing-values"),
    ],
)
def test_working_is_decided_only_where_it_ends_on_a_conclusion(ending, rule):
    assert (
        sort(WORKING + ending, reference="640", question="How many crates has the depot left?").rule == rule
    )
