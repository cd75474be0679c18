from playwright.sync_api import expect

from tests.support import NO_CONTROLS


def test_each_thing_that_blocks_publication_has_its_remedy_as_a_button(served, new_tab):
    served.add({"ash": ["7", "5"]}, ["7", "5", "never asked"], NO_CONTROLS)
    served.add({"elm": ["7", {"reply": "", "error": "HTTP 500"}]})
    tab = new_tab(served.server).open("/ranking")
    tab.sees("Publication is blocked")
    expect(tab.page.get_by_role("link", name="Publish it")).to_have_count(0)
    tab.page.get_by_role("link", name="Remedies").first.click()
    tab.sees("A publication is a folder")
    tab.sees("No model was asked 1 item")
    expect(tab.page.get_by_text("arbiter ")).to_have_count(0)
    expect(tab.page.get_by_role("button", name="Publish")).to_have_count(0)
    expect(tab.page.get_by_role("button", name="Drop the 1 item, for every model")).to_have_count(1)
    tab.click("Drop the 1 item")
    expect(tab.page.get_by_text("ash has no successful call")).to_have_count(0)
    tab.settled().click("Withdraw its run")
    tab.sees("under a pseudonym")
    tab.page.get_by_text("Show people's names").click()
    tab.sees("with its reviewer's name")
    with tab.page.expect_popup() as opened:
        tab.click("Publish")
        tab.sees("Nothing has changed since")
        tab.click("Open the page", "link")
    expect(opened.value.locator(".board .name")).to_have_text(["ash"])
    assert '"withheld": true' in (served.desk.publications()[0].folder / "manifest.json").read_text()


def test_with_cases_open_it_leads_to_review_and_publishes_only_as_provisional(served, new_tab):
    served.add_doubtful(2)
    tab = new_tab(served.server).open("/publish")
    expect(tab.page.get_by_role("link", name="Review 2 cases")).to_be_visible()
    tab.click("Publish as provisional")
    tab.sees("Review was not finished")
    assert [publication.status for publication in served.desk.publications()] == ["provisional"]
    assert served.server.request(f"/published/{served.desk.benchmark}/none.zip").status == 404
