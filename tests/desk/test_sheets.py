import json
import time
from itertools import groupby

import pytest

from review_app import DealRequest
from review_app.review.sheets import answer_group
from scoring import Grid
from tests.support import NO_CONTROLS, word

SHEETS = DealRequest(sheets=True, size=1)


def test_a_sheet_comes_whole_by_field_with_the_same_answers_together(bench):
    vendors = ["Oru Tool", "Ibo Bay", "oru tool", "Old Tooth", "IBO BAY", "Oru Tool."]
    replies = {f"m{n}": [json.dumps({"vendor": v, "area": f"{word(n)} Lane"})] for n, v in enumerate(vendors)}
    grid = "[fields.vendor]\n[fields.area]\n[review]\ncontrol_rate = 1"
    bench.add(replies, [{"area": "Mill Lane", "vendor": "Oru Tools"}], grid)
    cards = bench.desk.cards(bench.desk.deal(SHEETS).cases)
    assert [card.field for card in cards] == ["vendor"] * 6 + ["area"] * 6
    assert sorted(len(list(run)) for _, run in groupby(cards[:6], lambda card: card.group)) == [1, 2, 3]


def test_the_order_of_rows_does_not_follow_the_scorer(bench):
    bench.add({f"m{n}": [str(n)] for n in range(12)}, ["3"], "[review]\ncontrol_rate = 1")
    before = bench.desk.deal(SHEETS).cases
    bench.edit_item("q1", reference="8")
    assert (bench.desk.deal(SHEETS).cases, len(before)) == (before, 12)


def test_a_hold_lapses_five_minutes_after_the_last_sign_of_work(bench, monkeypatch):
    bench.add_doubtful(1, NO_CONTROLS)
    now, other = time.time(), bench.desk.using(author="reviewer-b")
    bench.desk.deal(DealRequest(idle_seconds=240))
    for seconds, dealt in ((55, 0), (120, 1)):
        monkeypatch.setattr(time, "time", lambda later=now + seconds: later)
        assert len(other.deal().cases) == dealt


@pytest.mark.parametrize(
    ("field", "one", "other", "same"),
    [
        ("answer", "**(B)**", "b.", True),
        ("answer", "No.2, Mill Lane", "NO. 2 MILL LANE", True),
        ("total", "7.60", "7.6", True),
        ("total", "1.000", "1", False),
        ("answer", "3.10", "3.1", False),
        ("answer", "-5", "5", False),
        ("answer", ".5", "5", False),
        ("answer", "1,5", "1.5", False),
        ("answer", "(5)", "5", False),
    ],
)
def test_answers_are_the_same_only_where_their_dress_alone_differs(field, one, other, same):
    grid = Grid(fields={"total": {"type": "amount"}})
    assert (answer_group(grid, field, one) == answer_group(grid, field, other)) == same
