"""What blocks publication, and publishing. `test_whole_job` opens and verifies the result in a browser."""

from tests.support import NO_CONTROLS


def test_each_thing_that_blocks_publication_has_its_remedy_as_a_button(bench, headless):
    bench.add({"ash": ["7", "5"]}, ["7", "5", "never asked"], NO_CONTROLS)
    bench.add({"elm": ["7", {"reply": "", "error": "HTTP 500"}]})
    ranking = headless("/ranking")
    ranking.sees("Publication is blocked")
    assert "Publish it" not in ranking.links
    page = headless(ranking.links["Mend it"])
    page.sees("No model was asked 1 item")
    assert "Publish" not in page.buttons
    assert page.buttons.count("Drop the 1 item, for every model") == 1
    page.click("Drop the 1 item")
    assert "ash has no successful call" not in page.text
    page.click("Withdraw its run")
    page.sees("under a pseudonym")
    page.set("Show people's names", True)
    page.sees("with its reviewer's name")
    page.click("Publish")
    page.sees("Nothing has changed since")
    [publication] = bench.desk.publications()
    assert page.links["Open the page"] == f"/published/main/{publication.folder.name}/index.html"
    assert '"withheld": true' in (publication.folder / "manifest.json").read_text()
    assert bench.order() == ["ash"]
    page.click("Verify it as a stranger would")
    page.sees("Verified.")


def test_with_cases_open_it_leads_to_review_and_publishes_only_as_provisional(bench, headless):
    bench.add_doubtful(2)
    page = headless("/publish")
    assert page.links["Review 2 cases"] == "/review?b=main"
    page.click("Publish as provisional")
    page.sees("Review was not finished")
    assert [publication.status for publication in bench.desk.publications()] == ["provisional"]
