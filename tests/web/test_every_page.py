"""Every page with data, with none and in error; on a small screen, by keyboard and by touch."""

import re
from pprint import pformat

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from review_app import Desk
from review_app.example import copy_example
from review_app.web.places import GROUPS
from tests.web.driving import Server

SMALL = {"width": 1024, "height": 700}
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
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
    tab.open(f"/?b={benchmark}")
    for group, places in GROUPS.items():
        for place in places:
            tab.go(group if place is places[0] else place.title)
            expect(tab.page.locator("[data-stale=true]")).to_have_count(0)
            expect(tab.page.locator("h1, .empty, .card").first).to_be_visible()
            expect(tab.page.get_by_text(re.compile("Fetching"))).to_have_count(0)
            expect(tab.page.get_by_test_id("stException")).to_have_count(0)
            yield place.path


def barriers(page):
    found = Axe().run(page, options=WCAG).response["violations"]
    return [(each["id"], node["html"][:160]) for each in found for node in each["nodes"][:3]]


@pytest.mark.parametrize(
    ("benchmark", "scheme"), [("invoices", "light"), ("earnings", "dark"), ("bare", "light")]
)
def test_every_page_fits_a_small_screen_and_passes_axe(desk_at, new_tab, benchmark, scheme):
    tab, faults = new_tab(desk_at[0], color_scheme=scheme), {}
    tab.page.set_viewport_size(SMALL)
    for path in every_page(tab, benchmark):
        expect(tab.page.get_by_text("This page cannot be shown")).to_have_count(0)
        too_wide = tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth")
        if found := [*["too wide"] * too_wide, *barriers(tab.page)]:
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
            "!document.getAnimations().some((a) => a.playState == 'running')"
        )
        if found := barriers(tab.page):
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
    tab.open("/keys?b=earnings&item=" + desk_at[1].using("earnings").items()[0][0])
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


def test_a_broken_grid_is_named_on_every_page_that_needs_it_and_mended_in_settings(desk_at, new_tab):
    tab = new_tab(desk_at[0])
    for path in every_page(tab, "broken"):
        if path not in ("add", "people", "runs", "audit"):
            tab.sees("Did you mean 'rank_by'?")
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


def test_the_tab_key_stops_at_every_control_of_every_page(desk_at, new_tab):
    tab, missed = new_tab(desk_at[0]), {}
    for path in every_page(tab, "invoices"):
        tab.page.evaluate("() => { onkeyup = (key) => (key.composedPath()[0].reachedOn = location.href) }")
        controls = tab.page.locator(CONTROLS).filter(visible=True)
        for _ in range(2 * controls.count() + 20):
            tab.page.keyboard.press("Tab")
        left = (
            "nodes => nodes.filter((node) => node.reachedOn != location.href).map((node) => node.outerHTML)"
        )
        if unreached := controls.evaluate_all(left):
            missed[path] = [html[:200] for html in unreached[:6]]
    assert not missed, pformat(missed)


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

    for name in ("Review", "Keys", "Results", "Answers", "Record", "Publish", "Set up", "Settings"):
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
