import json
from unittest.mock import Mock

import pytest

from review_app import KeyChange
from review_app.review.cards import card as cards
from review_app.review.cards.excerpts import option_text
from review_app.review.cards.formulas import typeset
from scoring.answers import rows
from tests.support import Item

ALIASES = ["Mount Ibo", "MOUNT IBO", "Ibo Holdings", "The Old Tooth"]


def cards_of(bench, replies, references):
    """Add one item for each reply, all at once, and return their cards."""
    bench.add({"ash": list(replies)}, list(references))
    case_of = {row["item"]: row["case"] for row in bench.desk.export("outcomes")}
    return [bench.desk.cards([case_of[f"q{n}"]])[0] for n in range(1, len(replies) + 1)]


def card_of(bench, reply, reference):
    return cards_of(bench, [reply], [reference])[0]


def text(pieces, mark=None):
    return "".join(piece for piece, name in pieces if mark in (None, name))


@pytest.mark.parametrize(
    ("reply", "order"),
    [
        ("Something to do with holding it", ["Mount Ibo", "Ibo Holdings", "The Old Tooth"]),
        ("They call it the old tooth there.", ["The Old Tooth", "Mount Ibo", "Ibo Holdings"]),
    ],
)
def test_the_owners_first_reference_leads_unless_the_answer_gives_another(bench, reply, order):
    assert [text(reference) for reference in card_of(bench, reply, ALIASES).references] == order


def test_a_references_words_are_marked_where_the_whole_is_not_found(bench):
    reply = "After much thought I would say that this was most likely the work of a lighthouse crew. " * 2
    card = card_of(bench, reply, "The lighthouse keepers of Oru")
    assert text(card.answer, "near") == "lighthouse" * 2


def test_a_long_source_is_cut_down_to_what_surrounds_its_marks_until_the_whole_is_asked_for(bench):
    source = "Filler. " * 5000 + "It holds 1,250 crates. " + "Filler. " * 5000
    card = card_of(bench, "ANSWER: 7", Item(reference="1250", context=source))
    assert (text(card.source, "key"), len(text(card.source)) < 10_000) == ("1,250", True)
    assert text(bench.desk.cards([card.case], whole=True)[0].source) == source


def test_a_text_that_trips_the_marking_is_still_shown(bench, monkeypatch):
    monkeypatch.setattr(cards, "reference_mentions", lambda *_: 1 / 0)
    card = card_of(bench, "The tall one", "Mount Ibo")
    assert (text(card.references[0]), text(card.reply)) == ("Mount Ibo", "The tall one")


def test_digits_that_match_by_chance_are_not_marked(bench):
    references, replies, sources, marks = zip(
        ("RM3.00", "3", "TEL: 03-5569\nIN 3:24\nQTY 3\nTAX (3%)\nTOTAL 3.00", [("3.00", "key")]),
        ("5", "ANSWER: 5", "On 05/01/2017, 5 crates", [("5", "key")]),
        ("0.66", "ANSWER: In 2015, to 2 places, it was 0.83", "2015: note 2, 0.83", [("0.83", "answer")]),
        ("1999", "ANSWER: It opened in 2004", "Built 1999, sold 2004", [("1999", "key"), ("2004", "answer")]),
        strict=True,
    )
    items = [Item(reference=text, context=source) for text, source in zip(references, sources, strict=True)]
    shown = cards_of(bench, replies, items)
    assert [[piece for piece in card.source if piece[1]] for card in shown] == list(marks)


def test_an_owners_reason_is_not_on_the_card(bench):
    case = card_of(bench, "The tall one", "Mount Ibo").case
    bench.judge("q1", "ash", "bad-key")
    bench.desk.change_keys([KeyChange("keep", "q1", "answer")], "ash is plainly wrong")
    assert bench.desk.cards([case])[0].notice == "An owner has checked this reference and kept it."


@pytest.mark.parametrize(
    ("question", "choice", "option"),
    [
        ("Which?\nA. Oru\nB. Vitamin C. And more", "(B)", "Vitamin C. And more"),
        ("Which? (A) Oru (B) Ibo (C) Tooth", "A, C", "Oru · Tooth"),
        ("Which?\nA) Oru\nB) Ibo", "The answer is B", "Ibo"),
        ("Which?\nA. Oru\nB. Ibo", "D", None),
        ("Which?\nA. Oru\nB. Ibo", "A hill", None),
        ("Which vitamin did A. Oru find?", "A", None),
    ],
)
def test_a_choice_is_shown_with_its_options_text(question, choice, option):
    assert option_text(question, choice) == option


@pytest.mark.parametrize(
    ("reply", "formulas"),
    [
        (
            r"So $x^2$ and \(y\), then \[z\] or \boxed{\frac{1}{2}}",
            ["$x^2$", r"\(y\)", r"\[z\]", r"\boxed{\frac{1}{2}}"],
        ),
        ("From $5-$6, or $7 and $x,$ in cm$^2$", ["$x,$", "$^2$"]),
        ('{"a": "$", "b": "$"} costs $5 (US$)', []),
        # Each of these would hide a part of what the model wrote.
        (r"$1\phantom{0}$ $\unknown{2}$ $\newcommand{\a}{3}4$", []),
    ],
)
def test_only_what_can_be_typeset_faithfully_is(reply, formulas):
    assert set(typeset([reply], [])) == set(formulas)


def test_a_percent_sign_starts_no_comment():
    [tree] = typeset(["$5% + 7$"], []).values()
    assert "'%'" in str(tree) and "'7'" in str(tree)


def test_a_difference_is_marked_where_it_lies(bench):
    references, answers, marks = zip(
        ("06 APR 2018", "06 Apr 2016 18:03", "2016 18:03"),
        ("RM3.00", "3", ""),
        ("110", "-10101", "-10101"),
        ("Mill Lane", "Mil Lane", "Mil"),
        strict=True,
    )
    shown = cards_of(bench, [f"ANSWER: {answer}" for answer in answers], references)
    assert [text(card.answer, "differs") for card in shown] == list(marks)


def test_a_choices_letter_is_not_marked_as_a_unit_or_a_part_of_the_question(bench):
    card = card_of(
        bench, "For (a) take 15 A, so maybe A, or B.", Item(reference="A", question="Which?\nA. 1\nB. 2")
    )
    assert text(card.reply, "key") == "A"


def test_a_replys_rows_are_matched_once_for_all_its_cards(bench, monkeypatch):
    lines = [{"name": name, "qty": "1"} for name in ("Bolt", "Nut", "Pin")]
    bench.add({"ash": [json.dumps({"lines": lines[::-1]})]}, [Item(reference={"lines": lines})])
    cases = [row["case"] for row in bench.desk.export("outcomes") if row["field"].endswith("qty")]
    monkeypatch.setattr(rows, "best_pairs", matching := Mock(wraps=rows.best_pairs))
    shown = [card.line_item for case in cases for card in bench.desk.cards([case])]
    assert [(line.reference, line.reply) for line in shown] == [([*line.values()],) * 2 for line in lines]
    assert matching.call_count == 1


def test_a_filled_form_is_drawn_with_what_was_filled_in(bench):
    def drawn(value):
        field = (
            f"/Type/Annot/Subtype/Widget/FT/Tx/T(total)/V({value})/Rect[10 10 190 60]/DA(/Helv 30 Tf 0 g)/F 4"
        )
        (bench.scratch / f"form{value}.pdf").write_text(
            "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/NeedAppearances "
            "true>>>>endobj\n"
            "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
            "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Annots[4 0 R]>>endobj\n"
            f"4 0 obj<<{field}>>endobj\ntrailer<</Root 1 0 R>>"
        )
        row = {"item": f"i{value}", "model": "ash", "document": f"form{value}.pdf", "reply": "1"}
        bench.desk.add(bench.file([row]))
        return bench.desk.document_page(bench.outcome(row["item"], "ash")["case"])

    assert drawn("1250") != drawn("")
