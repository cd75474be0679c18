"""The pages say which verdicts count."""

from playwright.sync_api import expect

from review_app import KeyChange
from tests.support import Item

SAID = {"a": "correct", "b": "hallucination"}


def test_a_stale_verdict_shows_as_such_and_the_audit_filters_survive_a_reload(served, new_tab):
    served.add_doubtful(2)
    served.judge("q1", "ash", "correct", "solo", note="An old name for the same place, says the atlas.")
    served.judge("q2", "ash", "wrong")
    served.desk.change_keys([KeyChange("correct", "q1", answers=["Mount Oru"])], "a slip")
    tab = new_tab(served.server).open("/answers")
    tab.sees("does not count: it is stale")
    expect(tab.page.locator("td.of-verdict")).to_have_text(["stale", "wrong"])
    tab.open("/review").press("h")
    tab.sees("not counted: stale")

    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.open("/audit")
    expect(tab.page.get_by_text("says the atlas")).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("combobox", name="Counts now?").click()
    tab.click("stale", "option")
    tab.sees("says that it is partial")
    tab.page.reload()
    expect(tab.page.locator(".events td:nth-child(8)")).to_have_text(["correct stale"])


def test_a_dispute_on_a_figure_is_in_the_words_of_its_buttons(served, new_tab):
    item = Item(context="Sales were 12 million.", reference=None)
    served.add({"ash": ["Sales were 47 million."]}, [item], 'kind = "fidelity"')
    figure = next(row for row in served.desk.queue() if row["field"].startswith("figure"))
    served.desk.judge(figure | {"reviewer": name, "verdict": said} for name, said in SAID.items())
    tab = new_tab(served.server).open("/disputes")
    expect(tab.page.locator(".opinion")).to_have_text(["a said Supported", "b said Hallucination"])
    expect(tab.page.locator("td.of-field")).to_have_text("figure")
