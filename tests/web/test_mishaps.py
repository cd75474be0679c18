"""The Review page when things go wrong: it records no verdict that was not meant, and says what is so."""

import json

from playwright.sync_api import expect

from review_app import DealRequest
from tests.support import NO_CONTROLS
from tests.web.driving import standing


def test_only_a_typed_digit_on_the_focused_sheet_is_a_verdict(served, new_tab):
    served.add_doubtful(2)
    tab = new_tab(served.server).open("/review")
    first = tab.case()
    tab.strike(
        {"key": "+", "code": "Digit1", "shiftKey": True},
        {"key": "+", "code": "Digit4", "shiftKey": True},
        {"key": "End", "code": "Numpad1"},
        {"key": "PageDown", "code": "Numpad3"},
    )
    tab.page.get_by_role("link", name="Results", exact=True).focus()
    tab.sees("Click the sheet")
    tab.press("1")
    tab.press("s")
    tab.rows.click()
    tab.strike({"key": "2", "code": "Digit2", "shiftKey": True})
    second = tab.case()
    tab.strike({"key": "۱", "code": "Digit1"})
    tab.sees("The queue is empty")
    assert [(e["case"], e["verdict"]) for e in served.events("verdict")] == [
        (first, "wrong"),
        (second, "correct"),
    ]


def test_after_a_break_the_page_serves_nothing_that_a_colleague_has_judged(served, new_tab):
    served.add_doubtful(5)
    # A fake clock stays with its context, so this tab asks for one of its own.
    tab = new_tab(served.server, timezone_id="UTC")
    tab.page.clock.install()
    tab.open("/review").card.wait_for()
    with tab.page.expect_response(
        lambda sent: "/deal" in sent.url and sent.request.post_data_json["size"] == 0
    ):
        tab.page.clock.fast_forward("05:01")
    tab.sees("Paused")
    theirs = served.desk.deal().cases
    assert len(theirs) == 5
    served.desk.judge({"case": case, "verdict": "correct"} for case in theirs)
    tab.page.keyboard.press("2")
    tab.sees("0 open")
    tab.sees("The queue is empty")
    assert (served.desk.rank().status, len(served.events("verdict"))) == ("final", 5)


def test_a_second_tab_neither_replaces_a_verdict_nor_gives_away_the_firsts_cases(served, new_tab):
    served.add_doubtful(3)
    first = new_tab(served.server).open("/review")
    second = new_tab(served.server, beside=first).open("/review")
    second.card.wait_for()
    case = first.press("1")
    second.sees("no longer needs your verdict")
    assert second.press("2") == case
    second.sees("Nothing recorded")

    second.cut_off("**/deal")  # Now it cannot learn in time.
    later = first.press("1")
    first.saved()
    assert second.press("2") == later
    second.sees("in another tab, you had said correct")
    assert standing(served) == {case: "correct", later: "correct"}

    second.page.unroute("**/deal")
    with second.page.expect_response(
        lambda sent: "/deal" in sent.url and sent.request.post_data_json["size"] == 0
    ):
        second.click("Results", "link")
    assert served.desk.deal(DealRequest(size=0)).counts.reserved_by_others == 1


def test_an_undo_that_cannot_show_its_case_withdraws_nothing(served, new_tab):
    served.add_doubtful(2)
    tab = new_tab(served.server).open("/review")
    case = tab.press("1")
    tab.saved()
    tab.open("/review").cut_off("**/cards/*")
    tab.press("u")
    tab.sees("Nothing was undone")
    tab.saved()
    assert standing(served) == {case: "correct"}
    tab.page.unroute("**/cards/*")
    tab.press("u")
    tab.shows(case)
    tab.saved()
    assert standing(served) == {}


def test_undoing_a_stale_verdict_shows_the_new_reference(served, new_tab):
    served.add_doubtful(1)
    tab = new_tab(served.server).open("/review")
    tab.card.wait_for()
    tab.cut_off("**/deal")
    served.edit_item("q1", reference="The Old Tooth")
    case = tab.press("1")
    tab.sees("kept but not counted")
    tab.page.keyboard.press("u")
    expect(tab.page.locator(".reference")).to_contain_text("The Old Tooth")
    tab.press("2")
    tab.saved()
    assert standing(served) == {case: "wrong"}


def test_history_names_its_cases_saves_an_edited_note_and_undoes_no_other_case(served, new_tab):
    served.add(
        {"ash": ['{"vendor": "Oru Tool", "town": "Ibo Bay"}']},
        [{"vendor": "Oru Tools", "town": "Ibo"}],
        NO_CONTROLS,
    )
    tab = new_tab(served.server).open("/review")
    given = {tab.press("1"): "correct", tab.press("2"): "wrong"}
    tab.page.keyboard.press("h")
    expect(tab.page.locator(".past b")).to_have_text(["q1 · vendor", "q1 · town"])
    tab.page.locator(".past").last.click()
    tab.press("u")
    tab.sees("U is off")
    tab.write_note("the bay is in it")
    tab.sees("Not saved")
    tab.page.keyboard.press("Enter")
    tab.saved()
    assert standing(served) == given
    latest = served.events("verdict")[-1]
    assert (latest["field"], latest["note"], served.events("undo")) == ("town", "the bay is in it", [])


def test_a_note_comes_back_with_its_skipped_case(served, new_tab):
    served.add_doubtful(1)
    tab = new_tab(served.server).open("/review")
    tab.write_note("look it up\n")
    tab.press("s")
    tab.sees("Go through the 1 skipped case")
    tab.open("/review").click("Go through the 1 skipped case")
    expect(tab.note).to_have_value("look it up")


def test_the_queue_is_not_called_empty_while_saves_fail_or_another_benchmark_has_work(served, new_tab):
    served.add_doubtful(1)
    other = {"item": "x", "model": "ash", "reference": "Mount Ibo", "reply": "The tall one"}
    served.desk.using("other").add(served.file([other]))
    tab = new_tab(served.server).open(f"/review?b={served.desk.benchmark}")
    tab.cut_off("**/verdicts")
    tab.press("1")
    expect(tab.page.locator(".empty h2")).to_have_text("1 verdict not saved yet")
    tab.page.unroute("**/verdicts")
    expect(tab.page.locator(".empty h2")).to_have_text("Other benchmarks have work for you")
    tab.click("other: 1 case", "link")
    tab.sees("The tall one")
    tab.press("1")
    tab.sees("The queue is empty")


def test_one_refused_verdict_holds_up_no_other(served, new_tab):
    served.add_doubtful(3)
    tab = new_tab(served.server).open("/review")
    tab.cut_off("**/verdicts")
    cases = [tab.press("1") for _ in range(3)]
    stored = tab.page.evaluate(
        "Object.entries(localStorage).filter(([key]) => key.includes('outbox')).sort()"
    )
    for (key, text), spoiled in zip(stored, ({"ms": 12 * 86_400_000}, {"verdict": "perhaps"}), strict=False):
        entry = json.loads(text)
        entry["submission"] |= spoiled
        tab.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(entry)])
    tab.open("/review").page.unroute("**/verdicts")
    tab.sees("was not recorded")
    tab.saved()
    assert standing(served) == {cases[0]: "correct", cases[2]: "correct"}
    tab.shows(cases[1])


def test_a_skip_made_while_the_desk_is_unreachable_outlasts_the_page(served, new_tab):
    served.add_doubtful(2)
    tab = new_tab(served.server).open("/review")
    tab.card.wait_for()
    tab.cut_off("**/deal")
    skipped = tab.press("s")
    tab.open("/review").page.unroute("**/deal")
    tab.sees("1 skipped by you")
    assert tab.case() != skipped
