"""An item on one screen, with its cases as rows."""

import pytest
from playwright.sync_api import expect

from tests.support import NO_CONTROLS, Item
from tests.web.driving import standing

EVERYTHING = "[review]\ncontrol_rate = 1\n"
CHOICE = Item(reference="B", question="Which hill is highest?\nA. Oru Down\nB. Mount Ibo\nC. The Old Tooth")


def replies(*answers):
    return {f"m{n}": [f"By map {n}, the answer is ({answer})."] for n, answer in enumerate(answers)}


def cases_of(rows):
    return rows.evaluate_all("rows => rows.map((row) => row.dataset.case)")


def test_the_keys_go_down_the_rows_and_the_evidence_follows(served, new_tab):
    filler = "Nothing of note.\n" * 80
    item = Item(
        reference={"vendor": "Oru Tools", "total": "12.50"}, context=f"Oru Tools\n{filler}Total 12.50"
    )
    served.add({"ash": ['{"vendor": "Oru Tool", "total": "12.05"}']}, [item], EVERYTHING)
    tab = new_tab(served.server).open("/review")
    expect(tab.page.locator(".field h2")).to_have_text(["total", "vendor"])
    given = {}
    for key, verdict, evidence in (("2", "wrong", "12.50"), ("1", "correct", "Oru Tools")):
        expect(tab.page.locator(".source .literal mark.key", has_text=evidence)).to_be_in_viewport(ratio=1)
        assert cases_of(tab.page.locator(".row.current")) == [tab.case()]
        given[tab.press(key)] = verdict
    tab.sees("The queue is empty")
    assert standing(served) == given


def test_one_chord_judges_the_rows_with_one_answer_and_one_undo_takes_them_back(served, new_tab, headless):
    served.add(replies("B", "C", "B", "C"), [CHOICE], EVERYTHING)
    tab = new_tab(served.server).open("/review")
    expect(tab.page.locator(".reference")).to_contain_text("B Mount Ibo")
    expect(tab.rows.filter(has_text="The Old Tooth")).to_contain_text("(C)")
    pair = cases_of(tab.rows)[:2]
    tab.press("a")
    tab.press("2")
    tab.saved()
    first, second = served.events("verdict")
    assert ([first["case"], second["case"]], first["answer"]) == (pair, second["answer"])
    assert first["together"] == second["together"]
    assert headless("/audit", served.desk).text.count("one of 2 given together") == 2
    tab.press("u")
    tab.shows(pair[0])
    tab.saved()
    assert standing(served) == {}
    tab.press("1")
    tab.saved()
    assert (standing(served), served.events("verdict")[-1].get("together")) == ({pair[0]: "correct"}, None)


def test_the_chord_passes_over_rows_that_have_not_been_on_screen(served, new_tab):
    served.add(replies(*"B" * 24), [CHOICE], EVERYTHING)
    tab = new_tab(served.server).open("/review")
    expect(tab.rows).to_have_count(24)
    pane = tab.page.locator(".rows").bounding_box()
    boxes = {row.get_attribute("data-case"): row.bounding_box() for row in tab.rows.all()}
    whole = {
        case for case, box in boxes.items() if box["y"] + box["height"] <= pane["y"] + pane["height"] + 2
    }
    tab.press("a")
    tab.sees("have not been on screen")
    tab.press("1")
    tab.saved()
    assert set(standing(served)) == whole
    assert 2 < len(whole) < 24


@pytest.mark.parametrize("lines", [12, 36])
def test_a_long_question_takes_the_room_that_it_needs(served, new_tab, lines):
    question = "A line of an old song.\n" * lines + "\n".join(f"{letter}. A hill" for letter in "ABCDEFGHI")
    served.add(replies(*"ABCDEF"), [Item(reference="B", question=question)], EVERYTHING)
    pane = new_tab(served.server).open("/review").page.locator(".question .scroller")
    assert pane.evaluate("pane => pane.scrollHeight - pane.clientHeight") <= 2


def test_latex_is_typeset_with_its_raw_text_a_key_away_and_brings_no_markup(served, new_tab):
    planted = r"$\href{/planted}{y} \style{color:red}{z} \text{<img src=/planted>}$"
    served.add({"ash": [planted + r" costs $5 or $6, so $\frac{1}{3}$"]}, [r"\sqrt{2}"], EVERYTHING)
    tab = new_tab(served.server).open("/review")
    expect(tab.page.locator(".reference msqrt")).to_have_text("2")
    expect(tab.page.locator(".row mfrac")).to_have_count(1)
    expect(tab.rows).to_contain_text("costs $5 or $6")
    expect(tab.card.locator("img, [href], [style]")).to_have_count(0)
    tab.press("t")
    expect(tab.rows).to_contain_text(r"\frac{1}{3}")
    expect(tab.card.locator("math")).to_have_count(0)


def test_a_summary_shows_its_instruction_and_the_arrows_scroll_both_long_texts(served, new_tab):
    long = "Nothing of note happened on this line.\n" * 80
    item = Item(question="Summarise in Korean.", context=long)
    served.add({"ash": [long]}, [item], 'kind = "fidelity"\n' + NO_CONTROLS)
    tab = new_tab(served.server).open("/review")
    tab.sees("Summarise in Korean.")
    reply, source = (tab.page.locator(f".{pane} .scroller") for pane in ("reply", "source"))
    tab.press("ArrowDown")
    expect(reply).not_to_have_js_property("scrollTop", 0)
    expect(source).to_have_js_property("scrollTop", 0)
    tab.press("e")
    tab.press("ArrowDown")
    expect(source).not_to_have_js_property("scrollTop", 0)


def test_a_cell_is_judged_with_the_references_row_above_the_replys(served, new_tab):
    lines = [{"name": "Rope", "qty": "2"}, {"name": "Lamp oil", "qty": "5"}]
    reply = '{"lines": [{"name": "Lamp oil", "qty": "5 or 6"}, {"name": "Rope", "qty": "2"}]}'
    served.add({"ash": [reply]}, [{"lines": lines}], NO_CONTROLS)
    tab = new_tab(served.server).open("/review")
    ours, theirs = (tab.page.locator(f"{side} .cells:not(.names) > *") for side in (".reference", ".row"))
    expect(ours).to_have_text(["Lamp oil", "5"])
    expect(theirs).to_have_text(["Lamp oil", "5 or 6"])
    assert ours.last.bounding_box()["x"] == theirs.last.bounding_box()["x"]
    expect(tab.page.locator(".row .judged-cell")).to_have_text("5 or 6")
