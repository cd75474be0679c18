"""On the example workspace: every page with data, with none and in error, by keyboard and by touch."""

import re
from pprint import pformat

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from review_app import Desk
from review_app.example import copy_example
from review_app.web.navigation import GROUPS
from tests.web.driving import Server
from tests.web.headless import PAGES

SMALL = {"width": 1024, "height": 700}
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
# Not those that have a key of their own: a sheet's buttons, and the parts of a list, number or radio group.
CONTROLS = ":is(a[href], button, input, textarea, summary):not(:disabled, [tabindex='-1'], [role=radio])"


@pytest.fixture(scope="module")
def desk_at(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every-page")
    copy_example(workspace := folder / "example")
    with Desk(workspace, author="owner") as desk:
        for name in ("bare", "broken"):
            grid = desk.using(name).init()
        grid.write_text("rank_bye = 'score'")
        invoices = desk.using("invoices")
        invoices.judge([{"case": row["case"], "verdict": "unsure"} for row in invoices.queue(30)])
        invoices.publish(provisional=True)
        server = Server(workspace, folder / "server.log", ["--base-url", "http://127.0.0.1:9/v1"]).start()
        yield server, desk
    server.kill()
    assert "Traceback" not in server.log.read_text()


def every_page(tab, benchmark):
    """Go through the header to each page, and yield its path once it is drawn."""
    tab.open(f"/?b={benchmark}")
    for group, pages in GROUPS.items():
        for page in pages:
            tab.go(group if page is pages[0] else page.title)
            expect(tab.page.locator("[data-stale=true]")).to_have_count(0)
            expect(tab.page.locator("h1, .empty, .card").first).to_be_visible()
            expect(tab.page.get_by_text(re.compile("Fetching"))).to_have_count(0)
            expect(tab.page.get_by_test_id("stException")).to_have_count(0)
            yield page.path


def barriers(page):
    """Return what axe finds. Only violations leave the browser, since a full report is slow to copy."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    # Checking the contrast of every cell is slow, and a long table's later rows repeat the earlier ones.
    later_rows = page.locator("tr:nth-child(n+41)")
    later_rows.evaluate_all("rows => rows.forEach((row) => (row.style.display = 'none'))")
    found = page.evaluate("options => axe.run(options).then((results) => results.violations)", WCAG)
    return [(each["id"], node["html"][:160]) for each in found for node in each["nodes"][:3]]


def cut_short(page):
    """Return the tables that hide their last columns, and the labels and choices that are cut off."""
    tables = page.locator(".scroll:not(:has(.confusion)), .cases")
    labels = page.locator("[data-testid=stWidgetLabel] p, button p, th, [data-testid=stCheckbox] p")
    too_wide = "nodes => nodes.filter((n) => n.scrollWidth > n.clientWidth + 1 && n.clientWidth)"
    hidden = tables.or_(labels).evaluate_all(too_wide + ".map((n) => n.textContent.slice(0, 80))")
    hidden += page.locator("input:placeholder-shown").evaluate_all(
        """nodes => nodes.filter((node) => {
            const pen = new OffscreenCanvas(1, 1).getContext("2d"), style = getComputedStyle(node);
            pen.font = style.font;
            const room = node.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
            return node.clientWidth && pen.measureText(node.placeholder).width > room + 1;
        }).map((node) => node.placeholder)"""
    )
    return [("cut off", " ".join(text.split())) for text in hidden]


def missed_by_the_tab_key(page):
    """Press Tab until every control has had the focus, and return those that never get it."""
    page.evaluate("() => { onkeyup = (key) => (key.composedPath()[0].reachedOn = location.href) }")
    controls = page.locator(CONTROLS).filter(visible=True)
    left = "nodes => nodes.filter((node) => node.reachedOn != location.href).map((node) => node.outerHTML)"
    missed = controls.evaluate_all(left)
    presses = 2 * len(missed) + 20
    while missed and presses > 0:
        for _ in range(batch := max(len(missed), 5)):
            page.keyboard.press("Tab")
        missed, presses = controls.evaluate_all(left), presses - batch
    return [("not reached by Tab", html[:200]) for html in missed[:6]]


@pytest.mark.parametrize(
    ("benchmark", "scheme"), [("invoices", "light"), ("earnings", "dark"), ("bare", "light")]
)
def test_every_page_fits_a_small_screen_passes_axe_and_works_by_tab_key(desk_at, new_tab, benchmark, scheme):
    tab, faults = new_tab(desk_at[0]), {}
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size(SMALL)
    for path in every_page(tab, benchmark):
        expect(tab.page.get_by_text("This page cannot be shown")).to_have_count(0)
        too_wide = tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth")
        found = [*["too wide"] * too_wide, *cut_short(tab.page), *barriers(tab.page)]
        if benchmark == "invoices":
            found += missed_by_the_tab_key(tab.page)
        if found:
            faults[path] = found
    assert not faults, pformat(faults)


def test_the_published_pages_and_the_desks_plain_ones_pass_axe(desk_at, new_tab):
    server, desk = desk_at
    folder = f"/published/invoices/{desk.using('invoices').publications()[0].folder.name}"
    page = new_tab(server).page
    for path in (f"{folder}/index.html", f"{folder}/methodology.html", "/invite/spent"):
        page.goto(server.url + path)
        assert (path, barriers(page)) == (path, [])


def test_dialogs_tabs_previews_and_refusals_pass_axe(desk_at, new_tab):
    tab, faults = new_tab(desk_at[0]), {}
    tab.page.set_viewport_size(SMALL)

    def scan(text):
        tab.sees(text)
        tab.settled().page.wait_for_function(
            "!document.getAnimations().some((a) => a.playState == 'running')", polling=100
        )
        if found := cut_short(tab.page) + barriers(tab.page):
            faults[text] = found

    tab.open("/settings?b=invoices")
    for name, text in {"Gates": "A gate is", "Review": "These set the rest", "Prompt": "Top p"}.items():
        tab.click(name, "tab")
        scan(text)
    tab.click("Fields", "tab")
    scan("Other names in replies")
    tab.choose("Weight of total", "1")
    tab.click("Show the effect")
    scan("Reason, for the audit log")
    tab.open("/references?b=earnings&item=" + desk_at[1].using("earnings").items()[0][0])
    tab.page.get_by_text("Drop the item").click()
    scan("Reason, for the audit log")
    for sheet, text in {
        b"id,Said\n1,4\n": "Choose the columns below",
        b"id,model,gold,reply\nx,ash,#REF!,4\n": "the spreadsheet error",
        b"id,model,question,gold,reply\nx,ash,Sum?,4,4\n": "1 new item",
    }.items():
        tab.open("/add?b=bare").upload(
            "Answers of", {"name": "a.csv", "mimeType": "text/csv", "buffer": sheet}
        )
        scan(text)
    tab.open("/ranking?b=broken")
    scan("This page cannot be shown")
    tab.open("/?b=broken")
    scan("Mend the settings")
    assert not faults, pformat(faults)


def test_a_broken_grid_is_named_on_every_page_that_needs_it_and_mended_in_settings(
    desk_at, new_tab, headless
):
    for path in PAGES:
        page = headless(path, desk_at[1].using("broken"))
        if path not in ("add", "people", "runs", "audit"):
            page.sees("Did you mean 'rank_by'?")
    tab = new_tab(desk_at[0]).open("/publish?b=broken")
    tab.click("Mend it in Settings", "link")
    tab.fill("benchmark.toml", "rank_by = 'score'")
    tab.click("Show the effect of this text")
    tab.click("Save")
    tab.sees("The settings are saved")
    tab.go("Results").sees("No answers yet")


def tab_to(tab, target):
    for _ in range(60):
        if target.evaluate("node => node.matches(':focus')"):
            return
        tab.page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard does not reach {target}")


def test_the_keyboard_alone_reaches_every_page_and_saves_a_setting(desk_at, new_tab):
    server, desk = desk_at
    tab = new_tab(server).open("/?b=grounding")
    header = tab.page.get_by_role("navigation")

    def follow(name):
        link = header.get_by_role("link", name=name, exact=True)
        tab_to(tab, link)
        tab.page.keyboard.press("Enter")
        expect(link).to_have_attribute("aria-current", re.compile("."))
        tab.settled()

    for name in ("Review", "References", "Results", "Answers", "Record", "Publish", "Set up", "Settings"):
        follow(name)
    tab_to(tab, tab.page.get_by_label("What should this benchmark tell you?"))
    tab.page.keyboard.type("Who reads best?\n")
    tab_to(tab, tab.page.get_by_role("button", name="Save"))
    tab.page.keyboard.press("Enter")
    tab.sees("The settings are saved")
    assert desk.using("grounding").grid.question == "Who reads best?"


@pytest.mark.parametrize("size", [(768, 1024), (1024, 768)])
def test_a_tablet_judges_by_touch_with_the_evidence_and_the_buttons_in_view(desk_at, new_tab, size):
    server, desk = desk_at
    tab = new_tab(server, has_touch=True, is_mobile=True)
    tab.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    tab.open("/review?b=invoices")
    for part in (".keys", ".row.current", ".viewer"):
        expect(tab.page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert min(tab.page.locator(".viewer").bounding_box()[side] for side in ("width", "height")) > 250
    case = tab.glance()
    tab.page.get_by_role("button", name="Wrong").tap()
    expect(tab.card).not_to_have_attribute("data-case", case)
    tab.saved()
    assert desk.using("invoices", author="solo").my_verdicts()[0].case == case


def test_answers_and_disputes_list_a_screenful_beside_the_case(desk_at, new_tab):
    tab = new_tab(desk_at[0])
    for path in ("answers", "disputes"):
        tab.open(f"/{path}?b=invoices").card.wait_for()
        expect(tab.page.locator(".cases tbody tr").nth(17)).to_be_in_viewport()
        expect(tab.page.locator(".keys")).to_be_in_viewport(ratio=1)


def test_in_a_pdf_with_text_the_value_is_highlighted(desk_at):
    invoices = desk_at[1].using("invoices")
    cards = invoices.cards([row["case"] for row in invoices.queue() if row["document"].endswith(".pdf")])
    boxes = [box for card in cards for box in card.document.boxes]
    assert len({box.top for box in boxes if box.mark == "key"}) > 3
    assert all(0 < box.left < box.left + box.width < 1 and 0 < box.height < 0.05 for box in boxes)


def test_zooming_keeps_the_marked_place_in_view(desk_at, new_tab):
    invoices = desk_at[1].using("invoices")
    cards = invoices.cards([row["case"] for row in invoices.queue() if row["document"].endswith(".pdf")])
    lowest = max((card for card in cards if card.document.boxes), key=lambda card: card.document.boxes[0].top)
    tab = new_tab(desk_at[0]).open(f"/answers?b=invoices&item={lowest.item}&field={lowest.field}")
    mark = tab.page.locator(".viewer .box").first
    expect(mark).to_be_in_viewport()
    width = mark.bounding_box()["width"]
    for key in "+++++":
        tab.page.keyboard.press(key)
    assert mark.bounding_box()["width"] > 3 * width
    expect(mark).to_be_in_viewport(ratio=0.5)


# These change the example, so they come after the tests that look at it.


def order(desk):
    return [model.model for model in desk.rank().models]


def test_correcting_the_examples_bad_key_changes_the_ranking(desk_at, new_tab):
    grounding = desk_at[1].using("grounding")
    before = order(grounding)
    tab = new_tab(desk_at[0]).open("/ranking?b=grounding")
    expect(tab.ranked()).to_have_text(before)
    tab.go("Review", "References")
    tab.page.get_by_text("Correct it").click()
    tab.page.get_by_label("Reason, for the audit log").fill("The source corrects the figure.")
    assert order(grounding) == before
    tab.click("Confirm")
    tab.sees("Every model is rescored")
    assert order(grounding) != before
    tab.go("Results")
    expect(tab.ranked()).to_have_text(order(grounding))


def test_reading_verdicts_overturn_the_examples_leader(desk_at, new_tab):
    earnings = desk_at[1].using("earnings")
    leader = order(earnings)[0]
    its_replies = {row["reply"].strip() for row in earnings.export("answers") if row["model"] == leader}
    readings = {row["case"]: row["reply"].strip() for row in earnings.queue() if row["field"] == "reading"}
    figures = [row["case"] for row in earnings.queue() if row["case"] not in readings]
    earnings.judge([{"case": case, "verdict": "correct"} for case in figures])
    assert order(earnings)[0] == leader
    tab = new_tab(desk_at[0]).open("/review?b=earnings")
    for _ in readings:
        tab.sees("Could this reply go out as it is?")
        tab.press("2" if readings[tab.case()] in its_replies else "1")
    tab.saved()
    tab.click("See the ranking", "link")
    expect(tab.ranked().last).to_have_text(leader)
    tab.sees("unusable")
