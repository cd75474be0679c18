import pytest

from review_app.review.cards import card as cards
from tests.support import Item

ALIASES = ["Mount Ibo", "MOUNT IBO", "Ibo Holdings", "The Old Tooth"]


def card_of(bench, reply, key):
    bench.add({"ash": [reply]}, [key])
    [card] = bench.desk.cards([bench.outcome("q1", "ash")["case"]])
    return card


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


def test_a_keys_words_are_marked_where_the_whole_is_not_found(bench):
    reply = "After much thought I would say that this was most likely the work of a lighthouse crew. " * 2
    card = card_of(bench, reply, "The lighthouse keepers of Oru")
    assert text(card.answer, "near") == "lighthouse" * 2


def test_a_long_source_is_cut_down_to_what_surrounds_its_marks_until_the_whole_is_asked_for(bench):
    source = "Filler. " * 5000 + "It holds 1,250 crates. " + "Filler. " * 5000
    card = card_of(bench, "ANSWER: 7", Item(reference="1250", context=source))
    assert (text(card.source, "key"), len(text(card.source)) < 10_000) == ("1,250", True)
    assert text(bench.desk.cards([card.case], whole=True)[0].source) == source


def test_a_text_that_trips_the_marking_is_still_shown(bench, monkeypatch):
    monkeypatch.setattr(cards, "key_mentions", lambda *_: 1 / 0)
    card = card_of(bench, "The tall one", "Mount Ibo")
    assert (text(card.references[0]), text(card.reply)) == ("Mount Ibo", "The tall one")
