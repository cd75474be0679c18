"""A sheet gives the right result, or stops and names the cause."""

import pytest
from openpyxl import Workbook

from review_app import BadInput


@pytest.fixture
def sheet(bench):
    def written(*lines):
        path = bench.scratch / f"sheet-{len(list(bench.scratch.iterdir()))}.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return written


def test_a_merged_cell_reaches_every_row_and_a_merged_title_none(bench):
    book = Workbook()
    rows = [["Results"], ["task", "item", "reference", "ash", "elm"]]
    rows += [["sums", "q1", 1, 1, 1], [None, "q2", 2, 7], [None, "q3", 3, 7, 3], ["dates", "q4", 4, 4, 4]]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:E1", "A3:A5", "D4:E4"):
        book.active.merge_cells(cells)
    book.save(bench.scratch / "merged.xlsx")
    bench.desk.add(bench.scratch / "merged.xlsx", columns={"reply": "{model}"})
    assert [(task.task, task.items) for task in bench.desk.rank().tasks] == [("sums", 3), ("dates", 1)]
    assert bench.outcome("q2", "elm")["answer"] == "7"


@pytest.mark.parametrize(
    "rows",
    [
        ["item;model;reference;reply", "q1;ash;1,250;1,25", "q2;ash;2,375;2,375"],
        ["item,model,reference,reply", 'q1,ash,"1,250 kg","1,25 kg"', 'q2,ash,"0,75","0,75"'],
        ["item\tmodel\treference\treply", "q1\tash\t1,250\t1,25", "q2\tash\t1.234,5\t1234,5"],
    ],
)
def test_decimal_commas_need_a_locale_once(bench, sheet, rows):
    with pytest.raises(BadInput, match=r"row 2: the reference '1,250' may be 1250 .*--locale"):
        bench.desk.add(sheet(*rows))
    assert not bench.desk.benchmarks()
    bench.desk.add(sheet(*rows), locale="de_DE")
    bench.desk.add(sheet(rows[0], rows[1].replace("q1", "q3")))
    assert (bench.model("ash").score, bench.desk.grid.locale) == (1, "de_DE")


@pytest.mark.parametrize("other", ["12.5", "1,250,000"])
def test_semicolons_alone_do_not_outweigh_a_clear_reference(bench, sheet, other):
    bench.desk.add(sheet("item;model;reference;reply", "q1;ash;1,250;1250", f"q2;ash;{other};{other}"))
    assert bench.model("ash").score == 1


@pytest.mark.parametrize(("meaning", "score"), [("not-stated", 0.5), ("not-scored", 1)])
def test_what_a_blank_reference_means_is_asked_once(bench, sheet, meaning, score):
    def invoice(item):
        reply = '"{""total"": 10, ""due"": ""2020-03-04""}"'
        return sheet("item,model,reference.total,reference.due,reply", f"{item},ash,10,,{reply}")

    with pytest.raises(BadInput, match=r"row 2: the reference for 'due' is blank.*--blank-references"):
        bench.desk.add(invoice("a"))
    bench.command("add", invoice("a"), "--blank-references", meaning)
    bench.desk.add(invoice("b"))
    assert (bench.model("ash").score, bench.desk.rank().items) == (score, 2)


def test_a_label_of_pass_and_fail_is_a_grade_that_judge_reads_too(bench, sheet):
    file = sheet("query_id,query,response,label", "1,With rice?,Beans.,pass", "2,Is pork vegan?,Yes.,fail")
    bench.desk.add(file, model="ash")
    assert (bench.model("ash").score_max, bench.model("ash").harness_score) == (1, 0.5)
    assert bench.desk.judge(file, columns={"verdict": "label"}, model="ash").recorded == 2
    assert bench.model("ash").score == 0.5


def test_a_label_is_the_reference_where_replies_use_its_words(bench, sheet):
    bench.desk.add(sheet("question,reply,label", "Score 90?,pass,pass", "Score 10?,pass,fail"), model="ash")
    assert bench.outcome(bench.desk.items()[0][0], "ash")["machine"] == "correct"


def test_a_label_of_ones_and_zeros_beside_prose_is_asked_about(bench, sheet):
    with pytest.raises(BadInput, match="'label' may be the reference, or a grade"):
        bench.desk.add(sheet("question,reply,label", "With rice?,Beans.,1", "Vegan?,Pork is.,0"), model="ash")


def test_notes_are_no_model_and_a_doubtful_column_is_asked_about(bench, sheet):
    rows = [f"Q{n}?,{n},{n},7{n}7,seen,{'leicht' if n % 2 else 'schwer'}" for n in range(6)]
    file, wide = sheet("question,reference,ash,elm,Notes,Stufe", *rows), {"reply": "{model}"}
    with pytest.raises(BadInput, match=r"'Stufe' may not be a model's replies.*model=ash\+elm\."):
        bench.desk.add(file, columns=wide)
    assert bench.desk.add(file, columns=wide | {"model": "ash+elm"}).models == ["ash", "elm"]


def test_one_model_under_two_prompts_is_not_averaged_unasked(bench, sheet):
    rows = [f"q{n},ash,{style},{n},{reply}" for n in range(3) for style, reply in (("terse", n), ("long", 9))]
    file = sheet("item,model,style,reference,reply", *rows)
    with pytest.raises(BadInput, match=r"model=model\+style"):
        bench.desk.add(file)
    assert bench.desk.add(file, columns={"repeat": "-"}, dry_run=True).models == ["ash"]
    bench.desk.add(file, columns={"model": "model+style"})
    assert {m.model: m.score for m in bench.desk.rank().models} == {"ash (terse)": 1, "ash (long)": 0}


def test_a_reply_to_another_question_is_refused(bench, sheet):
    bench.desk.add(sheet("item,model,question,reference,reply", "q1,ash,Bolts in bin 2?,4,4"))
    bench.desk.add(sheet("item,model,prompt,reply", "q1,elm,Be brief. Bolts in bin 2?,4"))
    with pytest.raises(BadInput, match="only for the question that it was asked"):
        bench.desk.add(sheet("item,model,question,reply", "q1,oak,Nuts in bin 2?,9"))


def test_a_corrected_sheet_without_ids_does_not_count_twice(bench, sheet):
    first = bench.desk.add(sheet("model,question,reference,reply", "ash,Bolts?,5,4"))
    corrected = sheet("model,question,reference,reply", "ash,Bolts?,4,4")
    with pytest.raises(BadInput, match="--replaces"):
        bench.desk.add(corrected)
    bench.desk.add(corrected, replaces=[first.run])
    assert (bench.model("ash").score, bench.desk.rank().items) == (1, 1)


def test_a_finish_reason_column_marks_failed_and_cut_off_calls(bench, sheet):
    rows = [f"q{n},ash,{100 + n},ANSWER: 10,{why}" for n, why in enumerate(["abort", "MAX_TOKENS", "stop"])]
    bench.desk.add(sheet("item,model,reference,reply,finish_reason", *rows))
    assert [row["machine"] for row in bench.desk.export("outcomes")] == ["needs-review", "wrong"]
