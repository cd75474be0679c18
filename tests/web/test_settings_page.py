import html
import re

from playwright.sync_api import expect

from tests.support import Item

GRID = "# Why we weigh so.\n[review]\ncontrol_rate = 0.07  # measured\ncontrol_min = 0\n"


def opened(served, new_tab, path="/settings"):
    keys = [Item(reference="7", task="sums"), Item(reference="5", task="dates")]
    served.add({"ash": ["7", "9"], "elm": ["6", "5"]}, keys, GRID)
    return new_tab(served.server).open(path)


def test_a_gate_shows_its_effect_first_and_only_what_was_changed_is_written(served, new_tab):
    tab = opened(served, new_tab)
    tab.click("Show the effect")
    tab.sees("Nothing is changed yet")
    tab.click("Gates", "tab")
    tab.fill("Gate of dates", "55")
    tab.click("Show the effect")
    expect(tab.page.get_by_role("dialog").locator("mark").last).to_have_text("dates")
    assert served.desk.settings() == GRID
    tab.fill("Reason, for the audit log (optional)", "Dates must work.")
    tab.page.get_by_role("button", name="Save").dblclick()
    tab.sees("The settings are saved")
    assert served.desk.settings().split() == f"{GRID} [tasks.dates] gate = 0.55".split()
    assert len(served.events("settings-changed")) == 1
    tab.go("Record").sees("Dates must work.")


def test_a_colleagues_change_is_never_overwritten_and_no_typing_is_lost(served, new_tab):
    tab = opened(served, new_tab)
    tab.fill("What should this benchmark tell you?", "Who *counts*?")
    tab.click("Show the effect")
    tab.sees("Who *counts*?")
    served.desk.change_settings({"review": {"control_min": 3}})
    tab.click("Save")
    tab.sees("changed meanwhile, so nothing was saved")
    assert served.desk.grid.question == ""
    tab.page.keyboard.press("Escape")
    tab.click("Show the effect")
    tab.sees("Theirs stay")
    tab.click("Save")
    tab.sees("The settings are saved")
    assert (served.desk.grid.question, served.desk.grid.review.control_min) == ("Who *counts*?", 3)


def test_the_last_of_very_many_tasks_can_be_given_a_gate(served, new_tab):
    served.add({"ash": ["7"] * 125}, [Item(reference="7", task=f"t{n:03}") for n in range(125)])
    tab = new_tab(served.server).open("/settings?tab=Gates&after=120")
    tab.sees("These are 121–125 of 125")
    tab.fill("Gate of t124", "55")
    tab.click("Show the effect")
    tab.click("Save")
    tab.sees("The settings are saved")
    assert list(served.desk.grid.tasks) == ["t124"]
    tab.settled().click("Gates 1–120", "link")
    expect(tab.page.get_by_label("Gate of t000", exact=True)).to_be_visible()


def test_a_bad_value_is_named_and_nothing_is_saved(bench, headless):
    bench.add({"ash": ["7"]}, ["7"], GRID)
    page = headless("/settings")
    page.fill("Locale of numbers and dates", "Klingon")
    page.click("Show the effect")
    page.sees("'Klingon' is not a locale")
    assert bench.desk.settings() == GRID


def test_each_kind_of_control_changes_its_own_setting_and_no_other(bench, headless):
    bench.add({"ash": ['{"total": "7"}']}, [{"total": "7"}], GRID + "[fields.total]\ntolerance = 0.1\n")
    page = headless("/settings")
    edits = {
        "System prompt": "Be brief.",
        "Other names of total": "sum; amount",
        "Reviewers a case": 2,
        "Temperature": 0.5,
        "Thinking": "Off",
        "total is critical": True,
    }
    for label, value in edits.items():
        page.fill(label, value)
    page.click("Show the effect")
    assert dict(
        re.findall(r'<tr><td class="text literal">(.*?)<.*"text literal">(.*?)<', html.unescape(page.html))
    ) == {
        "fields.total.critical": "true",
        "fields.total.aliases": '["sum","amount"]',
        "review.reviewers_per_case": "2",
        "prompt.system": "Be brief.",
        "prompt.temperature": "0.5",
        "prompt.thinking": "false",
    }


def test_a_gate_can_be_cleared_and_leaving_with_an_edit_asks_first(served, new_tab):
    served.add({"ash": ["7"]}, [Item(reference="7", task="sums")], "[tasks.sums]\ngate = 0.5\n")
    tab, asked = new_tab(served.server).open("/settings?tab=Gates"), []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    tab.fill("Gate of sums", "")
    tab.click("Results", "link")
    assert len(asked) == 1 and "not saved" in asked[0]
    tab.click("Show the effect")
    tab.click("Save")
    tab.sees("The settings are saved")
    assert "gate" not in served.desk.settings()
    tab.settled().go("Results")
    assert len(asked) == 1
