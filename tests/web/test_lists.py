"""Judging on the Answers and Disputes pages."""

from playwright.sync_api import expect

from tests.support import NO_CONTROLS, Item
from tests.web.driving import standing


def disputed(served, number):
    served.add_doubtful(number + 1)
    for n in range(1, number + 1):
        served.judge(f"q{n}", "ash", "unsure")


def rulings(served):
    return [(e["item"], e["author"], e["verdict"], e.get("note")) for e in served.events("ruling")]


def test_a_double_click_rules_one_dispute_and_undo_takes_it_back(served, new_tab):
    disputed(served, 2)
    tab = new_tab(served.server).open("/disputes")
    case = tab.glance()
    tab.page.locator("button.correct").dblclick(delay=120)
    tab.sees("1 case to rule on")
    tab.saved()
    assert rulings(served) == [("q1", "solo", "correct", None)]
    tab.press("u")
    tab.shows(case)
    tab.saved()
    assert len(served.desk.disputes()) == 2


def test_a_new_dispute_moves_neither_the_choice_nor_the_note(served, new_tab):
    disputed(served, 2)
    tab = new_tab(served.server).open("/disputes")
    tab.click("q2", "cell")
    expect(tab.card).to_have_attribute("data-item", "q2")
    tab.write_note("an old")
    served.judge("q3", "ash", "unsure")
    tab.sees("3 cases to rule on")
    tab.page.keyboard.type(" name\n")
    tab.press("1")
    tab.saved()
    assert rulings(served) == [("q2", "solo", "correct", "an old name")]


def test_no_owner_replaces_anothers_ruling_unawares(served, new_tab):
    disputed(served, 1)
    tab = new_tab(served.server).open("/disputes")
    tab.card.wait_for()
    tab.cut_off("**/standings")
    served.judge("q1", "ash", "correct", "other-owner", ruling=True)
    tab.press("2")
    tab.sees("other-owner had ruled correct, and that stands")
    tab.page.unroute("**/standings")
    tab.click("correct · other-owner", "cell")
    tab.press("2")
    tab.sees("The same key again replaces that")
    assert len(rulings(served)) == 1
    tab.press("2")
    tab.sees("Ruled wrong on q1")
    served.judge("q1", "ash", "correct", "other-owner", ruling=True)
    tab.sees("other-owner has replaced your ruling on q1 with correct")


def test_after_sorting_the_clicked_answer_is_the_one_judged(served, new_tab):
    served.add({"ash": ["30", "10", "20"]}, ["1", "2", "3"], NO_CONTROLS)
    tab = new_tab(served.server).open("/answers")
    tab.click("Answer")
    expect(tab.page.locator("td.of-item")).to_have_text(["q2", "q3", "q1"])
    tab.click("20", "cell")
    expect(tab.card).to_have_attribute("data-item", "q3")
    tab.press("1")
    tab.sees("Recorded correct on q3 by ash. It now counts as correct.")
    assert standing(served) == {served.outcome("q3", "ash")["case"]: "correct"}
    expect(tab.page.locator("td.of-final")).to_have_text(["wrong", "correct", "wrong"])


def test_sorting_and_searching_reach_past_the_page_and_outlast_a_reload(served, new_tab):
    served.add({"ash": [str(1_000 + n) for n in range(250)]}, ["1"] * 250, NO_CONTROLS)
    tab = new_tab(served.server).open("/answers?page=2")
    first = tab.page.locator("td.of-answer").first
    tab.fill("Text", "1")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_url("**text=1")
    for order, answer in (("ascending", "1000"), ("descending", "1249")):
        tab.settled().click("Answer", "link")
        expect(tab.page.locator("th.of-answer")).to_have_attribute("aria-sort", order)
        expect(first).to_have_text(answer)
    tab.page.reload()
    expect(first).to_have_text("1249")
    expect(tab.page.get_by_label("Text", exact=True)).to_have_value("1")


def test_the_answers_page_says_what_came_of_a_verdict(served, new_tab):
    served.add_doubtful(4)
    served.judge("q1", "ash", "correct", "solo")
    served.judge("q2", "ash", "wrong", "other-owner", ruling=True)
    served.judge("q3", "ash", "wrong")
    tab = new_tab(served.server).open("/answers")
    for item, said in {
        "q1": "Nothing new to store: your verdict on q1 is already correct",
        "q2": "on q2 by ash, but other-owner's ruling stands: it stays wrong",
        "q3": "on q3 by ash. It is disputed",
    }.items():
        tab.click(item, "cell")
        expect(tab.card).to_have_attribute("data-item", item)
        tab.press("1")
        tab.sees(said)
    tab.press("r")
    tab.press("2")
    tab.sees("Ruled wrong on q4")
    assert rulings(served)[-1][:3] == ("q4", "solo", "wrong")


def test_long_names_differ_on_screen_and_an_unknown_benchmark_is_named(served, new_tab):
    served.add(
        {f"invented/invoice-reader-large-{month}-instruct-fp8": ["7"] for month in ("06", "09")}, ["7"]
    )
    tab = new_tab(served.server).open("/answers?b=nope")
    tab.sees("There is no benchmark 'nope'")
    expect(tab.page.locator("td.of-model")).to_contain_text(["06", "09"])
    assert tab.page.locator("td.of-model").first.evaluate("cell => cell.scrollWidth <= cell.clientWidth")


def test_a_penalty_that_is_met_does_not_look_like_a_pass(served, new_tab):
    served.add(
        {"ash": ["Your fault."]}, [Item(criteria=["Helps", {"id": "rude", "text": "Blames", "weight": -1}])]
    )
    served.judge("q1", "ash", "met", field="rude")
    tab = new_tab(served.server).open("/answers?field=rude")
    expect(tab.page.locator("td.of-verdict .chip.wrong")).to_have_text("penalty met")
