"""Uploading sheets as people keep them."""

import pytest
from playwright.sync_api import expect

HEADER = "id,model,question,gold,reply"


def upload(tab, *texts):
    files = [{"name": "answers.csv", "mimeType": "text/csv", "buffer": text.encode()} for text in texts]
    tab.upload("Answers of models", *files)


def test_remarks_taken_for_errors_can_be_unset_and_a_corrected_sheet_replaces_the_first(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, f"{HEADER},Error\n1,ash,How many?,12,12,\n2,ash,How far?,7,9,off by two\n")
    tab.sees("Failed calls, which enter no score: 1 of the 2 answers")
    tab.settled().choose("Error", "No column")
    expect(tab.page.get_by_text("Failed calls, which")).to_have_count(0)
    tab.settled().click("Add 2 answers")
    tab.sees("The run is stored")
    assert served.model("ash").score == 0.5

    upload(tab.settled(), f"{HEADER}\n1,ash,How many?,12,12\n2,ash,How far?,7,7\n")
    tab.sees("There are answers of ash already")
    expect(tab.page.get_by_role("button", name="Add 2 answers")).to_be_disabled()
    tab.page.get_by_text("It corrects an earlier run").click()
    tab.sees("Runs to withdraw")
    tab.settled().click("Add 2 answers")
    tab.sees("1 earlier run is withdrawn")
    assert served.model("ash").score == 1


def test_two_files_of_one_name_with_a_column_for_each_model_need_no_flag(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, *(f"id,question,gold,ash,elm\n{n},Question {n}?,12,12,7\n" for n in (1, 2)))
    tab.sees("Choose the columns below")
    expect(tab.page.get_by_text("--column")).to_have_count(0)
    tab.settled().choose("Reply", "One for each model")
    tab.click("Add 4 answers")
    tab.sees("The run is stored")
    assert (served.model("ash").score, len(served.desk.items())) == (1, 2)


def test_a_withdrawn_file_can_be_read_another_way_or_put_back(served, new_tab):
    (sheet := served.scratch / "answers.csv").write_text(f"{HEADER}\n1,ash,How many?,12,12\n")
    served.desk.withdraw(served.desk.add(sheet).run, "a slip")
    tab = new_tab(served.server).open("/add")
    upload(tab, sheet.read_text())
    expect(tab.page.get_by_role("combobox", name="Reply")).to_be_visible()
    tab.click("Put that run back")
    tab.sees("The run counts again")
    assert served.order() == ["ash"]


def test_what_only_the_real_add_can_know_is_shown_after_it(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, f"{HEADER}\n1,ash,How many?,12,\n2,ash,How far?,7,\n")
    tab.click("Add 2 answers")
    tab.sees("are empty, cut off or unreadable")


def test_a_sheet_with_a_corrected_reference_takes_the_place_of_the_run_that_brought_it(served, new_tab):
    (sheet := served.scratch / "first.csv").write_text(f"{HEADER}\n1,ash,How many?,21,12\n")
    served.desk.add(sheet)
    tab = new_tab(served.server).open("/add")
    upload(tab, f"{HEADER}\n1,ash,How many?,12,12\n")
    tab.sees("but is known with")
    tab.settled().choose("If this corrects an earlier run, choose it", "first.csv")
    tab.page.keyboard.press("Escape")
    tab.click("Add 1 answer")
    tab.sees("1 earlier run is withdrawn")
    assert served.model("ash").score == 1


@pytest.mark.parametrize(
    ("choice", "score"),
    [("It is a further repeat", 0.5), ("It is a new version", 1), ("It only fills gaps", 0)],
)
def test_the_owner_says_what_later_answers_are_to_the_earlier(served, new_tab, choice, score):
    (sheet := served.scratch / "first.csv").write_text(f"{HEADER}\n1,ash,How many?,12,9\n")
    served.desk.add(sheet)
    tab = new_tab(served.server).open("/add")
    upload(tab, f"{HEADER}\n1,ash,How many?,12,12\n")
    tab.page.get_by_text(choice).click()
    tab.sees("ash: 1 call taken as")
    tab.settled().click("Add 1 answer")
    tab.sees("The run is stored")
    assert served.model("ash").score == score


def test_an_encoding_can_be_named(served, new_tab):
    (sheet := served.scratch / "first.csv").write_text(f"{HEADER}\n1,ash,Kde?,Třebíč,Třebíč\n", "cp1250")
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    tab.upload("Answers of models", sheet)
    tab.fill("Encoding, if letters look wrong", "cp1250")
    tab.page.keyboard.press("Enter")
    tab.sees("Třebíč")
    tab.settled().click("Add 1 answer")
    tab.sees("The run is stored")
    assert served.outcome("1", "ash")["answer"] == "Třebíč"


def test_the_columns_of_the_items_and_then_of_the_answers_are_chosen_on_the_page(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    asked = b"Ticket,Ask,Should say\nt1,Two and two?,4\n"
    tab.upload("Items: questions", {"name": "asked.csv", "mimeType": "text/csv", "buffer": asked})
    tab.sees("Choose the columns below")
    expect(tab.page.get_by_text("--item-column")).to_have_count(0)
    for role, header in {"id": "Ticket", "question": "Ask", "reference": "Should say"}.items():
        tab.settled().choose(f"Items: {role}", header)
        tab.sees(f"{role} from '{header}'")
    upload(tab.settled(), "id,model,Said\nt1,ash,4\n")
    tab.sees("named as a reply")
    tab.settled().choose("Reply", "Said")
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    assert (served.desk.items(), served.model("ash").score) == ([("t1", "Two and two?")], 1)


def test_an_invoice_sheet_with_a_column_for_each_field_is_read_with_the_pickers(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, "id,model,true vendor,true total,read vendor,read total\n1,ash,Oru,10.50,Oru,99\n")
    tab.sees("Choose the columns below")
    tab.settled().choose("Reply", "One for each field: read …")
    tab.sees("or choose the references' column")
    tab.settled().choose("Reference", "One for each field: true …")
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    assert [served.outcome("1", "ash", name)["machine"] for name in ("vendor", "total")] == [
        "correct",
        "wrong",
    ]


def test_the_items_ids_can_be_chosen_while_the_answers_find_no_item(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, "id,model,reply\nt1,ash,4\n")
    asked = b"Ticket,question,gold\nt1,Two and two?,4\n"
    tab.upload("Items: questions", {"name": "asked.csv", "mimeType": "text/csv", "buffer": asked})
    tab.sees("Items: id")
    tab.sees("the benchmark has no item 't1'")
    tab.settled().choose("Items: id", "Ticket")
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    assert served.model("ash").score == 1


def test_what_a_sheet_leaves_open_is_asked_on_the_page(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, 'id;model;reference.kg;reference.due;reply\n1;ash;1,250;;"{""kg"": 1.25, ""due"": null}"\n')
    tab.sees("the reference for 'due' is blank")
    tab.settled().choose("What a blank reference means", "It is not stated")
    tab.sees("may be 1250 or a little over 1")
    tab.settled().choose("How the references write numbers", "de_DE")
    expect(tab.page.get_by_text("--")).to_have_count(0)
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
    assert (served.desk.grid.blank_references, served.model("ash").score) == ("not-stated", 1)


def test_a_scan_that_matches_no_item_is_not_discarded_unasked(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    upload(tab, f"{HEADER}\n1,ash,How many?,12,12\n")
    tab.upload("Scans and PDFs", {"name": "stray.png", "mimeType": "image/png", "buffer": b"\x89PNG"})
    tab.sees("so they are not stored: 'stray.png'")
    expect(tab.page.get_by_role("button", name="Add 1 answer")).to_be_disabled()
    tab.page.get_by_text("Go on without the 1 document").click()
    tab.click("Add 1 answer")
    tab.sees("The run is stored")
