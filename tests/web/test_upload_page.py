"""Uploading sheets as people keep them."""

import pytest

HEADER = "id,model,question,gold,reply"
RELATION = "What is this to them?"


@pytest.fixture
def page(bench, headless):
    bench.desk.init()
    return headless("/add")


def upload(page, *texts):
    page.upload("Answers of models", "answers.csv", *texts)


def store(page, label="Add 1 answer"):
    page.click(label)
    page.sees("The run is stored")


def stored(bench, row):
    (sheet := bench.scratch / "first.csv").write_text(f"{HEADER}\n{row}\n")
    return bench.desk.add(sheet).run


def test_remarks_taken_for_errors_can_be_unset_and_a_corrected_sheet_replaces_the_first(bench, page):
    upload(page, f"{HEADER},Error\n1,ash,How many?,12,12,\n2,ash,How far?,7,9,off by two\n")
    page.sees("Failed calls, which enter no score: 1 of the 2 answers")
    assert page.control("Error").options[0] == "No column"
    page.set("Error", "-")
    assert "Failed calls, which" not in page.text
    store(page, "Add 2 answers")
    assert bench.model("ash").score == 0.5

    upload(page, f"{HEADER}\n1,ash,How many?,12,12\n2,ash,How far?,7,7\n")
    page.sees("There are answers of ash already")
    assert page.control("Add 2 answers").disabled
    page.set(RELATION, "replace")
    assert page.control("Runs to withdraw").value
    page.click("Add 2 answers")
    page.sees("1 earlier run is withdrawn")
    assert bench.model("ash").score == 1


def test_two_files_of_one_name_with_a_column_for_each_model_need_no_flag(served, new_tab):
    served.desk.init()
    tab = new_tab(served.server).open("/add")
    sheets = (f"id,question,gold,ash,elm\n{n},Question {n}?,12,12,7\n".encode() for n in (1, 2))
    tab.upload("Answers of", *({"name": "answers.csv", "mimeType": "text/csv", "buffer": b} for b in sheets))
    tab.sees("Choose the columns below")
    tab.settled().choose("Reply", "One for each model")
    tab.click("Add 4 answers")
    tab.sees("The run is stored")
    assert (served.model("ash").score, len(served.desk.items())) == (1, 2)


def test_a_withdrawn_file_can_be_read_another_way_or_put_back(bench, page, headless):
    bench.desk.withdraw(stored(bench, "1,ash,How many?,12,12"), "a slip")
    upload(page, f"{HEADER}\n1,ash,How many?,12,12\n")
    assert page.control("Reply").value == "reply"
    page.click("Put that run back")
    page.sees("The run counts again")
    assert bench.order() == ["ash"]
    (sheet := bench.scratch / "again.csv").write_text(f"{HEADER}\n1,ash,How many?,12,7\n")
    bench.desk.withdraw(bench.desk.add(sheet, treat_as="version").run, "a slip")
    upload(page := headless("/add"), sheet.read_text())
    page.set(RELATION, "version")
    page.click("Put that run back")
    assert bench.model("ash").score == 0


def test_what_only_the_real_add_can_know_is_shown_after_it(page):
    upload(page, f"{HEADER}\n1,ash,How many?,12,\n2,ash,How far?,7,\n")
    page.click("Add 2 answers")
    page.sees("are empty, cut off or unreadable")


def test_a_sheet_with_a_corrected_reference_takes_the_place_of_the_run_that_brought_it(bench, page):
    run = stored(bench, "1,ash,How many?,21,12")
    upload(page, f"{HEADER}\n1,ash,How many?,12,12\n")
    page.sees("but is known with")
    assert "arbiter-upload" not in page.text
    page.set("If this corrects an earlier run, choose it", [run])
    page.click("Add 1 answer")
    page.sees("1 earlier run is withdrawn")
    assert bench.model("ash").score == 1


@pytest.mark.parametrize(("choice", "score"), [("repeat", 0.5), ("version", 1), ("retry", 0)])
def test_the_owner_says_what_later_answers_are_to_the_earlier(bench, page, choice, score):
    stored(bench, "1,ash,How many?,12,9")
    upload(page, f"{HEADER}\n1,ash,How many?,12,12\n")
    page.set(RELATION, choice)
    page.sees("ash: 1 call taken as")
    store(page)
    assert bench.model("ash").score == score


def test_an_encoding_can_be_named(bench, page):
    upload(page, f"{HEADER}\n1,ash,Kde?,Třebíč,Třebíč\n".encode("cp1250"))
    page.set("Encoding, if letters look wrong", "cp1250")
    page.sees("Třebíč")
    store(page)
    assert bench.outcome("1", "ash")["answer"] == "Třebíč"


def test_a_model_can_be_named_and_missing_references_lead_to_the_controls(bench, page):
    upload(page, "id,question,reply\n1,How many?,12\n")
    page.sees("use the Model box above")
    page.set("Model, where the file does not name it", "ash")
    page.sees("add a file under Items, above")
    store(page)
    assert bench.order() == ["ash"]


def test_the_columns_of_the_items_and_then_of_the_answers_are_chosen_on_the_page(bench, page):
    page.upload("Items: questions", "asked.csv", "Ticket,Ask,Should say\nt1,Two and two?,4\n")
    page.sees("columns below")
    for role, header in {"id": "Ticket", "question": "Ask", "reference": "Should say"}.items():
        page.set(f"Items: {role}", header)
        page.sees(f"{role} from '{header}'")
    upload(page, "id,model,Said\nt1,ash,4\n")
    page.sees("named as a reply")
    page.set("Reply", "Said")
    store(page)
    assert (bench.desk.items(), bench.model("ash").score) == ([("t1", "Two and two?")], 1)


def test_an_invoice_sheet_with_a_column_for_each_field_is_read_with_the_pickers(bench, page):
    upload(page, "id,model,true vendor,true total,read vendor,read total\n1,ash,Oru,10.50,Oru,99\n")
    page.sees("columns below")
    assert "One for each field: read …" in page.control("Reply").options
    page.set("Reply", "read {field}")
    page.sees("choose the columns below")
    page.set("Reference", "true {field}")
    store(page)
    assert [bench.outcome("1", "ash", name)["machine"] for name in ("vendor", "total")] == [
        "correct",
        "wrong",
    ]


def test_the_items_ids_can_be_chosen_while_the_answers_find_no_item(bench, page):
    upload(page, "id,model,reply\nt1,ash,4\n")
    page.upload("Items: questions", "asked.csv", "Ticket,question,gold\nt1,Two and two?,4\n")
    page.sees("the benchmark has no item 't1'")
    page.set("Items: id", "Ticket")
    store(page)
    assert bench.model("ash").score == 1


def test_what_a_sheet_leaves_open_is_asked_on_the_page(bench, page):
    upload(page, 'id;model;reference.kg;reference.due;reply\n1;ash;1,250;;"{""kg"": 1.25, ""due"": null}"\n')
    page.sees("the reference for 'due' is blank")
    page.set("What a blank reference means", "It is not stated: a model that gives a value is wrong")
    page.sees("may be 1250 or a little over 1")
    page.set("How the references write numbers", "1.234,5 (de_DE)")
    store(page)
    assert (bench.desk.grid.blank_references, bench.model("ash").score) == ("not-stated", 1)


def test_a_scan_that_matches_no_item_is_not_discarded_unasked(page):
    upload(page, f"{HEADER}\n1,ash,How many?,12,12\n")
    page.upload("Scans and PDFs", "stray.png", b"\x89PNG")
    page.sees("so they are not stored: 'stray.png'")
    assert page.control("Add 1 answer").disabled
    page.set("Go on without the 1 document that no item asks for", True)
    store(page)


def test_files_with_no_model_column_can_be_named_after_themselves(bench, page):
    sheets = [
        (f"{name}.csv", b"id,question,gold,reply\n1,How many?,12," + said, "text/csv")
        for name, said in (("ash", b"12"), ("elm", b"9"))
    ]
    page.app.file_uploader[0].set_value(sheets)
    page.run()
    page.click("Name each model after its file")
    store(page, "Add 2 answers")
    assert bench.order() == ["ash", "elm"]
