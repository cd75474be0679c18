from playwright.sync_api import expect


def version(label, replies):
    return [{"reply": reply, "model_version": label} for reply in replies]


def test_from_a_new_version_to_reviewing_only_what_differs(served, new_tab):
    served.add({"ash": version("1", ["11", "12", "13"])}, ["11", "12", "13"])
    served.add({"ash": version("2", ["11", "<b>92</b>", "13"])})
    tab = new_tab(served.server).open("/ranking")
    tab.click("What changed", "link")
    tab.sees("ash against ash@1")
    tab.sees("<b>92</b>")
    tab.click("Review the differences", "link")
    expect(tab.rows).to_have_count(2)
    for _ in range(2):
        tab.press("1")
    tab.sees("The differences are reviewed")
    assert [(event["item"], event["via"]) for event in served.events("verdict")] == [("q2", "between")] * 2
    tab.click("See the diff", "link")
    tab.sees("No outcome differs")


def test_one_model_has_nothing_to_compare(bench, headless):
    bench.add({"ash": ["1"]}, ["1"])
    headless("/diff").sees("There is nothing to compare yet")
