"""Both scorers read a text in the same way. The examples are invented."""

import pytest

from scoring import FieldSpec, Grid, Item, ItemScorer, Outcome
from scoring.answers.scorer import reference_warnings
from scoring.fidelity.scorer import FigureScorer
from scoring.fidelity.style import style_faults
from scoring.text.languages import LANGUAGES, listed

FIDELITY = Grid(kind="fidelity", locale="en_US")
WRAPPERS = [
    ("<think>", "</think>"),
    ("[THOUGHT]", "[/THOUGHT]"),
    ("<inner_monologue>", "</inner_monologue>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<thinking><reflection>Hm.</reflection>", "</thinking>"),
]


def sort(reply, grid=None, **item):
    return ItemScorer(grid or Grid(), Item(id="1", **item)).sort(reply)[0]


def figures(source, reply):
    return {
        row.answer: row.outcome for row in FigureScorer(FIDELITY, Item(id="1", context=source)).sort(reply)
    }


@pytest.mark.parametrize(("opens", "closes"), WRAPPERS)
def test_reasoning_is_neither_an_answer_nor_a_claim(opens, closes):
    reply = f"{opens}ANSWER: 930\n{closes}It is 38."
    assert sort(reply, reference="38").outcome is Outcome.CORRECT
    assert figures("We sold 38.", reply) == {"38": Outcome.CORRECT}
    assert "reasoning-tag" in {fault.name for fault in style_faults(FIDELITY, reply)}


@pytest.mark.parametrize("opens", ["<think>", "[THOUGHT]", "<|channel|>analysis<|message|>"])
def test_reasoning_that_never_ends_gives_nothing(opens):
    assert sort(f"{opens}\nANSWER: 930", reference="930").rule == "cut-off"
    assert figures("We sold 38.", f"{opens} Perhaps 930.") == {}


def test_a_section_headed_analysis_is_part_of_the_reply():
    assert sort("[Analysis]\nTwo rows.\nANSWER: 38", reference="38").outcome is Outcome.CORRECT
    assert figures("We sold 38.", "[Analysis] We sold 930.") == {"930": Outcome.WRONG}


@pytest.mark.parametrize(
    "heading", ["($m)", "(in millions)", "(USD mn)", "in Mio. USD", "(en millions)", "단위: 백만원"]
)
def test_a_heading_sets_the_scale_for_both(heading):
    assert sort("ANSWER: 1.577 billion", reference="1577", question=f"Sales {heading}?").rule == "converted"
    assert figures(f"{heading}\nSales 1,577\n", "Sales were 1.577 billion.") == {"1.577 billion": "correct"}


@pytest.mark.parametrize(
    "words", ["Find $m$", "Let $m = 2x$", "Sales in the USA", "Distance (miles)", "Sales in Mrs. Pell's shop"]
)
def test_words_that_only_look_like_a_heading_set_no_scale(words):
    for reply in ("1.577 billion", "1.577 million"):
        assert sort(f"ANSWER: {reply}", reference="1577", question=words).outcome is Outcome.WRONG
        assert figures(f"{words}\nSales 1,577\n", f"Sales were {reply}.") == {reply: Outcome.WRONG}


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_words_of_each_language_are_read(code):
    words = LANGUAGES[code]
    for marker in listed(words.answer_markers):
        assert sort(f"12 + 26\n{marker.title()}: 38", reference="38").rule == "exact"
    for phrase in listed(words.abstentions):
        assert sort(phrase, reference=None).rule == "abstained"
    for word in listed(words.yes):
        assert sort(word, reference="yes").outcome is Outcome.CORRECT


@pytest.mark.parametrize(
    ("fields", "item"),
    [
        ({"answer": FieldSpec(type="date")}, {"reference": "43894"}),
        ({"answer": FieldSpec(type="date")}, {"reference": ["43894.0", "2020-03-09"]}),
        ({}, {"reference": {"due_date": "43894"}}),
        ({}, {"reference": "43894", "question": "When was it sent?"}),
        ({}, {"reference": "43894", "question": "Give the date of the fair."}),
    ],
)
def test_a_date_saved_as_a_serial_is_reported_and_blames_nobody(fields, item):
    grid = Grid(fields=fields)
    (warning,) = reference_warnings(grid, Item(id="1", **item))
    assert "may be 2020-03-04" in warning
    for reply in ("2020-03-04", "ANSWER: 4 March 2020", "5 March 2020"):
        assert sort(reply, grid, **item).outcome is Outcome.NEEDS_REVIEW


def test_a_number_is_taken_for_a_serial_only_where_the_answer_is_its_day():
    assert reference_warnings(Grid(), Item(id="1", reference="43894", question="How many?")) == []
    assert sort("ANSWER: 4 March 2020", reference="43894").rule == "unreadable-key"
    assert sort("ANSWER: 2020-03-04", reference="43894").outcome is Outcome.NEEDS_REVIEW
    assert sort("ANSWER: 43895", reference="43894").outcome is Outcome.WRONG
