from pathlib import Path

from playwright.sync_api import expect

from tests.support import NO_CONTROLS, arbiter


def test_from_the_ranking_to_an_answer_a_verdict_the_audit_log_and_a_publication(served, new_tab):
    served.add({"ash": ["ANSWER: 8", "9"], "elm": ["6", "5"]}, ["7", "5"], NO_CONTROLS)
    tab = new_tab(served.server).open("/ranking")
    tab.ranked().filter(has_text="ash").click()
    tab.sees("ash on q1")
    expect(tab.page.locator(".keys")).to_be_in_viewport(ratio=1)
    tab.press("1")
    tab.sees("Recorded correct on q1 by ash")
    assert served.model("ash").score == 0.5

    tab.go("Record")
    with tab.page.expect_download() as download:
        tab.click("Download JSONL", "link")
    assert "3 events" in arbiter("verify", download.value.path()).stdout
    tab.page.get_by_text("Overturned the scorer", exact=True).click()
    tab.sees("says that it is partial")
    with tab.page.expect_download() as download:
        tab.click("Download CSV", "link")
    assert len(Path(download.value.path()).read_text().splitlines()) == 2

    tab.go("Publish").click("Publish")
    tab.sees("Published")
    assert [publication.status for publication in served.desk.publications()] == ["final"]


def test_an_upload_is_previewed_and_its_columns_chosen_before_anything_is_stored(served, new_tab):
    table = served.scratch / "answers.csv"
    table.write_text("id;model;question;gold;what it said\n1;ash;How many?;12;twelve\n")
    tab = new_tab(served.server).open("/")
    tab.go("Set up")
    tab.page.locator("input[type=file]").first.set_input_files(table)
    tab.page.get_by_role("combobox", name="Reply").click()
    tab.click("what it said", "option")
    tab.sees("1 answer of ash")
    assert served.desk.benchmarks() == []
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    assert served.desk.using("main").rank().models[0].score == 1


def test_a_pending_confirm_stays_with_its_item_when_the_list_changes(served, new_tab):
    served.add_doubtful(3)
    served.judge("q3", "ash", "bad-key")
    tab = new_tab(served.server).open("/references")
    tab.page.get_by_text("Drop the item").click()
    tab.page.get_by_label("Reason, for the audit log").fill("Unanswerable.")
    tab.settled()
    served.judge("q1", "ash", "bad-key")
    tab.click("Confirm")
    tab.sees("Every model is rescored")
    assert list(served.desk.dropped_items()) == ["q3"]
