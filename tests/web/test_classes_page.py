"""The Classes page, a slice on Ranking, and the plan on Home."""

from urllib.parse import parse_qsl, urlsplit

from review_app import AnswerFilter
from tests.support import Item


def test_a_cell_of_the_matrix_leads_to_its_answers_and_a_slice_to_its_ranking(bench, headless):
    items = [Item(reference=label, desk=desk) for label, desk in [("spam", "x")] * 3 + [("ham", "y")] * 3]
    bench.add({"ash": ["spam", "ham", "ham", "ham", "ham", "ham"]}, items, '[fields.answer]\ntype = "label"')
    wanted = dict(parse_qsl(urlsplit(headless("/classes").links["2"]).query))
    del wanted["b"]
    assert list(bench.desk.answers(AnswerFilter(**wanted)).rows["item"]) == ["q2", "q3"]
    page = headless("/ranking")
    page.set("Slice", "desk = x")
    page.sees("on the 3 items with desk = x")
    headless("/").sees("6 more verdicts would take about 2 minutes")


def test_without_labels_the_page_says_where_to_set_them(bench, headless):
    bench.add({"ash": ["1"]}, ["1"])
    assert "tab=Fields" in headless("/classes").links["Settings"]
