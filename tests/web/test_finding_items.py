"""Reaching any item, on the References and Compare pages."""

from playwright.sync_api import expect

from tests.support import NO_CONTROLS


def test_any_reference_can_be_corrected_and_a_slip_in_that_mended(served, new_tab):
    served.add({"ash": ["12", "7"]}, ["12", "7"], NO_CONTROLS)
    served.judge("q2", "ash", "correct")
    tab = new_tab(served.server).open("/references")
    tab.choose("Item", "q2")
    for answer, said in (("88", "1 verdict stops counting"), ("8", "Every model is rescored")):
        tab.page.get_by_text("Correct it").click()
        tab.page.get_by_label("Reason, for the audit log").fill("The source says so.")
        tab.page.get_by_label("The right answer").fill(answer)
        tab.click("Confirm")
        expect(tab.page.locator(".choice.chosen td").nth(2)).to_have_text(answer)
        tab.settled().sees(said)
    amended = [(event["reference"], event["note"]) for event in served.events("key-amended")]
    assert amended == [(["88"], "The source says so."), (["8"], "The source says so.")]


def test_compare_says_when_its_list_is_cut_and_finds_where_models_differ(bench, headless):
    bench.add({"ash": ["1"] * 502, "elm": ["1"] * 501 + ["2"]}, ["1"] * 502)
    assert bench.desk.items(differing=True) == [("q502", "Question 502?")]
    page = headless("/compare")
    page.sees("the first 500 items")
    page.set("Only where models differ", True)
    page.sees("Question 502?")


def test_compare_searches_the_replies_and_leads_to_an_items_verdicts(bench, headless):
    bench.add({"ash": ["1", "Perhaps the harbour"]}, ["1", "Mount Ibo"])
    bench.judge("q2", "ash", "wrong")
    page = headless("/compare")
    page.set("Search", "HARBOUR")
    page.sees("wrong, judged wrong")
    assert page.links["This item's answers and verdicts"] == "/answers?b=main&item=q2"


def test_a_typo_in_a_question_is_mended_on_references(bench, headless):
    bench.add({"ash": ["1"]}, ["1"])
    page = headless("/references?item=q1")
    page.set("Decision", "reword")
    page.app.text_area[0].set_value("Question one?")
    page.fill("Reason, for the audit log", "A typo")
    page.click("Confirm")
    assert (bench.desk.items(), bench.model("ash").score) == ([("q1", "Question one?")], 1)
