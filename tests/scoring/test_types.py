"""Literal text, labels, optional fields and tool calls. The examples are invented."""

from collections import Counter

import pytest

from scoring import FieldSpec, Grid, Item, ItemScorer
from scoring.answers.inference import inferred_type

STANCES = {"type": "label", "labels": ("favor", "against", "none", "not_sure")}
CALL = '{"name": "forecast", "arguments": {"city": "Halden"}}'


def outcomes(reference, reply, question=None, **spec):
    grid = Grid(fields={"answer": FieldSpec(**spec)} if spec else {})
    rows = ItemScorer(grid, Item(id="1", question=question, reference=reference)).sort(reply)
    return [row.outcome.value for row in rows]


@pytest.mark.parametrize(
    ("reference", "reply", "outcome"),
    [
        ("3.10", "ANSWER: 3.10", "correct"),
        ("3.10", '{"answer": 3.10}', "correct"),
        ("3.10", "ANSWER: 3.1", "wrong"),
        ("abc", "Abc", "wrong"),
        ("abc", '{"answer": "abc "}', "wrong"),
        ("abc ", '{"answer": "abc "}', "correct"),
        ("__init__", "ANSWER: __init__", "correct"),
        ("abc", "It may print abd, I think.", "needs-review"),
    ],
)
def test_a_literal_is_compared_character_for_character(reference, reply, outcome):
    assert outcomes(reference, reply, type="literal") == [outcome]


@pytest.mark.parametrize(
    ("reference", "reply", "outcome"),
    [
        ("not_sure", "Not sure.", "correct"),
        ("none", "None.", "correct"),
        ("against", "The stance is against.", "correct"),
        ("favor", "Label: against", "wrong"),
        ("favor", "It is favor or against.", "needs-review"),
        ("none", "It is favor or against.", "needs-review"),
        ("favor", "neutral", "needs-review"),
    ],
)
def test_a_label_is_one_of_a_closed_set(reference, reply, outcome):
    assert outcomes(reference, reply, **STANCES) == [outcome]


def test_a_label_that_reads_like_an_abstention_is_another_label():
    grid = Grid(fields={"answer": FieldSpec(**STANCES)})
    [row] = ItemScorer(grid, Item(id="1", reference="favor")).sort("none")
    assert (row.outcome, row.rule) == ("wrong", "different-text")


def test_a_question_may_list_the_labels():
    assert outcomes("spam", "Ham", "Is it spam or ham?") == ["wrong"]
    assert outcomes("spam", "Ham", "What is it?") == ["needs-review"]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ('{"unit": "kg"}', "correct"),
        ('{"unit": null}', "correct"),
        ('{"size": 2}', "correct"),
        ('{"unit": 2}', "needs-review"),
    ],
)
@pytest.mark.parametrize("accepted", [["kg", None], [None, "kg"]])
def test_a_reference_with_null_may_be_left_out(accepted, reply, outcome):
    assert outcomes({"unit": accepted}, reply) == [outcome]


@pytest.mark.parametrize("twice", [f"[{CALL}, {CALL}]", f"{CALL}\n{CALL}", f'{{"calls": [{CALL}, {CALL}]}}'])
def test_a_call_that_is_made_twice_is_not_credited(twice):
    reference = {"name": "forecast", "arguments": {"city": "Halden"}}
    assert outcomes(reference, f"[{CALL}]") == ["correct", "correct"]
    assert outcomes(reference, twice) == ["needs-review", "needs-review"]


@pytest.mark.parametrize(
    ("references", "kind"),
    [
        (["047", *map(str, range(100, 110))], "integer"),
        (["00501", *map(str, range(10_000, 10_010))], None),
        (["3.10", *map(str, range(10))], None),
        (["047", "12"], None),
        (["billing", "shipping"] * 5, "label"),
        (["yes", "no", "maybe"] * 5, "label"),
        (["yes", "no"] * 10, None),
        (list("ABCD") * 5, None),
        (["Halden"] * 30 + ["Orsk", "Elm Ford", "Tarn"], None),
    ],
)
def test_references_together_show_a_type(references, kind):
    inferred = inferred_type(FieldSpec(), Counter(references))
    assert (inferred and inferred.type) == kind
    assert inferred_type(FieldSpec(type="text"), Counter(references)) is None
