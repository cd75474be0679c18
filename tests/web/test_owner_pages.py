from pathlib import Path

from playwright.sync_api import expect

from review_app import Desk
from tests.support import NO_CONTROLS, arbiter


def order(desk):
    return [model.model for model in desk.rank().models]


def test_correcting_the_examples_bad_key_changes_the_ranking(example, serve, new_tab):
    grounding = example.using("grounding")
    before = order(grounding)
    tab = new_tab(serve(example.workspace)).open("/ranking?b=grounding")
    expect(tab.ranked()).to_have_text(before)
    tab.go("Review", "Keys")
    tab.page.get_by_text("Correct it").click()
    tab.page.get_by_label("Reason, for the audit log").fill("The source corrects the figure.")
    assert order(grounding) == before
    tab.click("Confirm")
    tab.sees("Every model is rescored")
    assert order(grounding) != before
    tab.go("Results")
    expect(tab.ranked()).to_have_text(order(grounding))


def test_reading_verdicts_overturn_the_examples_leader(example, serve, new_tab):
    earnings = example.using("earnings")
    leader = order(earnings)[0]
    its_replies = {row["reply"].strip() for row in earnings.export("answers") if row["model"] == leader}
    readings = {row["case"]: row["reply"].strip() for row in earnings.queue() if row["field"] == "reading"}
    figures = [row["case"] for row in earnings.queue() if row["case"] not in readings]
    earnings.judge([{"case": case, "verdict": "correct"} for case in figures])
    assert order(earnings)[0] == leader
    tab = new_tab(serve(example.workspace)).open("/review?b=earnings")
    for _ in readings:
        tab.sees("Could this reply go out as it is?")
        tab.press("2" if readings[tab.case()] in its_replies else "1")
    tab.saved()
    tab.click("See the ranking", "link")
    expect(tab.ranked().last).to_have_text(leader)
    tab.sees("unusable")


def test_from_the_ranking_to_an_answer_a_verdict_the_audit_log_and_a_publication(bench, serve, new_tab):
    bench.add({"ash": ["ANSWER: 8", "9"], "elm": ["6", "5"]}, ["7", "5"], NO_CONTROLS)
    tab = new_tab(serve(bench.root)).open("/ranking")
    tab.ranked().filter(has_text="ash").click()
    tab.sees("ash on q1")
    expect(tab.page.locator(".keys")).to_be_in_viewport(ratio=1)
    tab.press("1")
    tab.sees("Recorded correct on q1 by ash")
    assert bench.model("ash").score == 0.5

    tab.go("Record")
    with tab.page.expect_download() as download:
        tab.click("Download JSONL", "link")
    assert "3 events" in arbiter("verify", download.value.path()).stdout
    tab.page.get_by_text("Overturned the scorer").click()
    tab.sees("says that it is partial")
    with tab.page.expect_download() as download:
        tab.click("Download CSV", "link")
    assert len(Path(download.value.path()).read_text().splitlines()) == 2

    tab.go("Publish").click("Publish")
    tab.sees("Published")
    assert [publication.status for publication in bench.desk.publications()] == ["final"]


def test_an_upload_is_previewed_and_its_columns_chosen_before_anything_is_stored(tmp_path, serve, new_tab):
    table = tmp_path / "answers.csv"
    table.write_text("id;model;question;gold;what it said\n1;ash;How many?;12;twelve\n")
    tab = new_tab(serve(tmp_path / "new")).open("/")
    tab.go("Set up")
    tab.page.locator("input[type=file]").first.set_input_files(table)
    tab.page.get_by_role("combobox", name="Reply").click()
    tab.click("what it said", "option")
    tab.sees("1 answer of ash")
    assert not (tmp_path / "new" / "runs").exists()
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    with Desk(tmp_path / "new") as desk:
        assert desk.rank().models[0].score == 1


def test_a_pending_confirm_stays_with_its_item_when_the_list_changes(served, new_tab):
    served.add_doubtful(3)
    served.judge("q3", "ash", "bad-key")
    tab = new_tab(served.server).open("/keys")
    tab.page.get_by_text("Drop the item").click()
    tab.page.get_by_label("Reason, for the audit log").fill("Unanswerable.")
    tab.settled()
    served.judge("q1", "ash", "bad-key")
    tab.click("Confirm")
    tab.sees("Every model is rescored")
    assert list(served.desk.dropped_items()) == ["q3"]
