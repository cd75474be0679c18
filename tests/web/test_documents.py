import pytest
from PIL import Image
from playwright.sync_api import expect

from review_app import ArbiterError
from tests.support import NO_CONTROLS, Item


@pytest.fixture
def scanned(served):
    pages = [Image.new("RGB", (600, 900), colour) for colour in ("white", "ivory")]
    pages[0].save(served.scratch / "scan.tiff", save_all=True, append_images=pages[1:])
    item = Item(reference={"vendor": "Oru Tools"}, document="scan.tiff")
    served.add({"ash": ['{"vendor": "Oru Tool"}']}, [item], NO_CONTROLS)
    return served


def test_a_field_is_judged_beside_its_scan(scanned, new_tab):
    tab = new_tab(scanned.server).open("/review")
    scan = tab.page.locator(".viewer img")
    expect(scan).to_have_js_property("naturalWidth", 600)
    expect(tab.page.locator(".field h2")).to_have_text("vendor")
    fitted = scan.bounding_box()
    assert fitted["x"] > tab.page.locator(".given").bounding_box()["x"] + 300
    for key in "++":
        tab.press(key)
    zoomed = scan.bounding_box()
    assert zoomed["width"] > fitted["width"] * 1.5
    tab.page.mouse.move(1000, 500)
    tab.page.mouse.down()
    tab.page.mouse.move(1000, 400)
    tab.page.mouse.up()
    assert scan.bounding_box()["y"] == pytest.approx(zoomed["y"] - 100, abs=2)
    tab.press("ArrowRight")
    expect(scan).to_have_attribute("alt", "Page 2 of the document")
    tab.press("1")
    tab.saved()
    assert scanned.model("ash").straight_through == 1


def test_a_scan_that_failed_to_load_is_tried_again(scanned, new_tab):
    tab = new_tab(scanned.server)
    tab.cut_off("**/documents/**")
    tab.open("/review").sees("could not be loaded")
    tab.page.unroute("**/documents/**")
    expect(tab.page.locator(".viewer img")).to_have_js_property("naturalWidth", 600)
    expect(tab.page.get_by_text("could not be loaded")).to_have_count(0)


def test_an_unreadable_document_is_said_and_the_case_can_still_be_judged(served, new_tab):
    (served.scratch / "scan.tiff").write_bytes(b"not a picture")
    served.add({"ash": ["Perhaps the harbour"]}, [Item(reference="Mount Ibo", document="scan.tiff")])
    tab = new_tab(served.server).open("/review")
    tab.sees("cannot be read")
    tab.press("1")
    tab.saved()
    assert served.model("ash").score == 1


@pytest.mark.parametrize("way_out", ["../../../scan.tiff", "link.tiff", "absolute"])
def test_only_files_inside_the_benchmarks_folder_are_served(scanned, way_out):
    outside = scanned.scratch / "scan.tiff"
    (scanned.folder / "link.tiff").symlink_to(outside)
    scanned.edit_item("q1", document=str(outside) if way_out == "absolute" else way_out)
    [row] = scanned.desk.queue()
    with pytest.raises(ArbiterError, match="missing from the benchmark's folder"):
        scanned.desk.document_page(row["case"])
