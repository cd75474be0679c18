"""What the scorer cannot read goes to a person, and the reply ends where the model's own turn does."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import Grid, Item, ItemScorer, Outcome
from scoring.outcome import Defect

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)

# The key, a right answer and a wrong one.
ANSWERS = st.sampled_from(
    [
        ("56", "56", "58"),
        ("1250.50", "1,250.5", "1,205.5"),
        ("2.5 km", "2500 m", "250 m"),
        ("12.5%", "0.125", "0.215"),
        ("2020-03-04", "4 March 2020", "5 March 2020"),
        ("4:40 PM", "16:40", "17:40"),
        ("B", "(B)", "(C)"),
        ("KT-204", "KT-204", "KT-240"),
        (r"2\sqrt{2}", r"\sqrt{8}", r"\sqrt{6}"),
    ]
)
# No known language has these, and none looks like an English plural.
WORDS = st.sampled_from(["zhorv", "niet", "değil", "ikke", "नहीं", "ไม่", "όχι", "לא", "bukan", "qwop"])
SIGNS = st.sampled_from("¬⊕∮≢∴§¤‡@&∂")
UNKNOWN = st.lists(WORDS | SIGNS, max_size=3).map(" ".join)
DRESSES = st.sampled_from(["{}", "ANSWER: {}", "<answer>{}</answer>", "\\boxed{{{}}}"])
GAPS = st.sampled_from([" ", ""])


def sort(key, reply, question=None):
    (row,) = ItemScorer(Grid(), Item(id="1", question=question, reference=key)).sort(reply)
    assert row.rule != "scorer-error", row.explanation
    return row


@seeded
@given(ANSWERS, UNKNOWN, UNKNOWN, GAPS, DRESSES)
def test_unknown_words_and_signs_never_turn_an_outcome_into_its_opposite(answers, before, after, gap, dress):
    key, right, wrong = answers
    wrapped = dress.format(f"{before} {{}}{gap}{after}".strip())
    assert sort(key, wrapped.replace("{}", right)).outcome is not Outcome.WRONG
    assert sort(key, wrapped.replace("{}", wrong)).outcome is not Outcome.CORRECT


@seeded
@given(st.integers(2, 999), WORDS | SIGNS, st.booleans(), DRESSES)
def test_a_number_beside_anything_unknown_is_not_credited(number, unknown, is_before, dress):
    answer = f"{unknown} {number}" if is_before else f"{number} {unknown}"
    assert sort(str(number), dress.format(answer)).outcome is not Outcome.CORRECT


def test_a_tower_of_powers_goes_to_review_at_once_on_any_thread():
    sort("5", r"\boxed{2^2}")
    started = time.process_time()
    with ThreadPoolExecutor(1) as pool:
        row = pool.submit(sort, "5", r"\boxed{9^{9^{9^9}}}").result()
    assert (row.outcome, time.process_time() - started < 1) == (Outcome.NEEDS_REVIEW, True)


@pytest.mark.parametrize(
    ("reply", "outcome", "defect"),
    [
        ("$ERROR$", "needs-review", Defect.ERROR_TEXT),
        ("Error code: 429 - slow down", "needs-review", Defect.ERROR_TEXT),
        ("#### 84\n\nQuestion: And in 9 vans?\n#### 36", "correct", Defect.RUNS_ON),
        ("84<|im_end|>\n<|im_start|>user\nAnd 9 vans?", "correct", Defect.RUNS_ON),
        ("Question: How many jars are in 6 crates?\nANSWER: 84", "correct", None),
        ("Question: How many in one?\nIt is 14.\nQuestion: And in all?\nANSWER: 84", "correct", None),
        ("My first error was to add.\nANSWER: 84", "correct", None),
    ],
)
def test_failed_calls_and_replies_that_run_on_are_named(reply, outcome, defect):
    row = sort("84", reply, "How many jars are in 6 crates?")
    assert (row.outcome, row.defect) == (outcome, defect)


@pytest.mark.parametrize(
    ("key", "reply", "reworded"),
    [("H", "The answer is (H).", False), ("H", "ANSWER: h", True), ("5", "ANSWER: (5.0)", None)],
)
def test_the_brackets_of_an_option_are_dress(key, reply, reworded):
    row = sort(key, reply)
    assert (row.reworded if row.outcome is Outcome.CORRECT else None) is reworded


ESSAY = "The firm has kept its vans there since the old yard closed. "


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        ("The depot is in Halden. " + ESSAY * 30, "key-in-long-reply"),
        (ESSAY * 30 + "So the depot is in Halden.", "key-in-short-reply"),
        (ESSAY * 30 + "It is in Halden. " + ESSAY, "key-in-passing"),
        ("It is in Halden. " + ESSAY * 30 + "Wait, that is wrong.", "retracted"),
        ("It is in Halden. " + ESSAY * 30 + "It is now in Orsk.", "competing-values"),
        ("It is in Halden. " + ESSAY * 400, "unsettled"),
    ],
    ids=range(6),
)
def test_the_rest_of_a_long_reply_is_read_too(reply, rule):
    assert sort("Halden", reply, "Where is the depot?").rule == rule
