import pytest

from review_app import BadInput
from review_app.intake.tables.columns import ColumnsUnclear
from scoring import Item
from tests.intake.saving import as_csv, as_jsonl, as_xlsx

WIDE = "Folder,Key,ash_Answer,ash_Right,ash_FullAnswer,elm 2_Answer,elm 2_Right,elm 2_FullAnswer\n"
WIDE += "q1,4,4,TRUE,It is 4,5,FALSE,It is 5\n"


def test_two_reply_columns_are_named_with_the_option_that_settles_it(files):
    content = "id,model,predicted_answer,full_response\nq1,ash,4,It is 4\n"
    with pytest.raises(
        ColumnsUnclear, match=r"'predicted_answer', 'full_response'.*--column reply="
    ) as error:
        files.read("a.csv", content)
    assert error.value.headers == ["id", "model", "predicted_answer", "full_response"]
    assert [remedy[1:] for remedy in error.value.message.remedies] == [("--column", "reply=full_response")]
    assert "--" not in error.value.message.cause
    assert error.value.columns == {"item": "id", "model": "model"}
    assert files.read("a.csv", content, columns={"reply": "Full Response"}).column("reply") == ["It is 4"]


def test_a_wide_table_has_columns_for_each_model(files):
    assert "--column 'reply={model}_FullAnswer'" in files.refusal("a.csv", WIDE)
    columns = {"item": "Folder", "reference": "Key", "reply": "{model}_FullAnswer", "score": "{model}_Right"}
    read = files.read("a.csv", WIDE, columns=columns)
    assert read.column("model", "reply", "harness_score") == [("ash", "It is 4", 1), ("elm 2", "It is 5", 0)]


def test_bare_model_columns_leave_out_those_of_the_item(files):
    read = files.read("a.csv", ",question,answer,ash,elm\n0,Sum?,4,4,5\n", columns={"reply": "{model}"})
    assert read.column("model", "reply") == [("ash", "4"), ("elm", "5")]
    assert [item.reference for item in read.items.values()] == ["4"]


def test_answer_is_the_reference_unless_it_looks_extracted_from_the_reply(files):
    head = "id,question,answer,response\nq1,Sum?,4,It is 4\n"
    assert files.read("a.csv", f"{head}q2,Rest?,6,It is 7\n", model="ash").items["q2"].reference == "6"
    assert "--column reference=answer. If not, say --column reference=-" in files.refusal(
        "a.csv", head, model="ash"
    )
    assert not files.read("a.csv", head, model="ash", columns={"reference": "-"}).items["q1"].has_reference


def test_with_no_id_an_item_is_its_question_and_reference(files):
    rows = "question,reference,model,reply\nSum?,4,ash,4\nSum?,5,ash,5\n Sum? ,4,elm,4\nSum?,4,ash,3\n"
    read = files.read("a.csv", rows)
    first, second = read.items
    assert read.column("item", "repeat") == [(first, 1), (second, 1), (first, 1), (first, 2)]


def test_rows_with_no_id_find_the_benchmarks_items_by_question(files):
    known = {name: Item(id=name, question=f"{name}?", reference="4") for name in ("Sum", "Rest")}
    assert files.read("a.csv", "question,model,reply\nRest?,ash,4\n", known_items=known).column("item") == [
        "Rest"
    ]
    known["twin"] = Item(id="twin", question="Rest?", reference="5")
    assert "'Rest' or 'twin'" in files.refusal(
        "a.csv", "question,model,reply\nRest?,ash,4\n", known_items=known
    )


def test_an_id_of_two_columns(files):
    rows = "id,language,question,model,reply\n1,en,Sum?,ash,4\n1,da,Summen?,ash,4\n"
    assert "--column item=id+HEADER" in files.refusal("a.csv", rows)
    assert files.read("a.csv", rows, columns={"item": "id+language"}).column("item") == ["1/en", "1/da"]


def test_a_value_inside_a_json_object_can_be_a_column(files):
    rows = [{"id": "q1", "model": "ash", "response": {"text": "4", "usage": {"in": 9}}}]
    columns = {"reply": "response.text", "input_tokens": "response.usage.in"}
    assert files.read("a.jsonl", as_jsonl(rows), columns=columns).column("reply", "input_tokens") == [
        ("4", 9)
    ]


def test_a_key_that_first_appears_late_in_jsonl_is_read(files):
    rows = [{"item": f"q{n}", "model": "ash", "reply": "4"} for n in range(500)]
    rows.append({"item": "last", "model": "ash", "error": "timed out"})
    assert files.read("a.jsonl", as_jsonl(rows)).calls[-1]["error"] == "timed out"
    assert files.read("a.jsonl", as_jsonl(rows[-1:])).column("error") == ["timed out"]


def test_spellings_of_one_model_are_joined(files):
    read = files.read("a.csv", "item,model,reply\nq1,ASH,4\nq2, ash ,4\nq3,ash,4\n")
    assert read.column("model") == ["ash"] * 3
    assert "'ASH' was taken to be 'ash'" in read.notes


def test_model_renames_one_model_and_never_merges_two(files):
    assert files.read("a.csv", "item,model,reply\nq1,stem,4\n", model="ash").column("model") == ["ash"]
    assert "one model of several" in files.refusal("a.csv", "item,model,reply\nq1,a,4\nq1,b,4\n", model="ash")


def test_each_sheet_with_the_same_columns_is_a_model(files):
    book = as_xlsx(ash=[["item", "reply"], ["q1", 4]], elm=[["Item", "Reply"], ["q1", 5]], Sums=[["n"], [2]])
    read = files.read("a.xlsx", book)
    assert read.column("model", "reply") == [("ash", "4"), ("elm", "5")]
    assert "Passed over: Sums" in read.notes


def test_rows_of_units_and_totals_are_passed_over(files):
    read = files.read("a.csv", "item,model,reply,cost\n,,,$\nq1,ash,4,2\nTotal,,,2\n")
    assert read.column("item") == ["q1"]
    assert "Row 2" in read.notes and "Row 4" in read.notes


def test_quotes_are_text_in_a_tsv_that_has_no_quoting(files):
    content = 'item\tmodel\treply\nq1\tash\t"Tarn\nq2\tash\t5"\n'
    assert files.read("a.tsv", content).column("reply") == ['"Tarn', '5"']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("item,model,reply\n", "it holds no answers"),
        ("item,model,text\nq1,ash,4\n", "--column reply=HEADER"),
        ("item,reply\nq1,4\n", "--model NAME"),
        ("model,reply\nash,4\n", "--column item=HEADER"),
        ("item,model,reply\nq1,ash,4\nq2,,4\n", "row 3: it names no model"),
        ("item,model,reply\n,ash,4\n", "row 2: it names no item"),
        ("item,model,reply\nq1,ash,1,250\n", "row 2: it has 4 cells, and the header has 3"),
        ("item,model,reply\nq1,ash,4\nq2,ash\n", "row 3: it is too short to have 'reply'"),
        ('item,model,reply\nq1,ash,"4\nq2,ash,5\n', "row 2: a quote opens here and never closes"),
        ("item,model,reply,reply\nq1,ash,4,5\n", "could be any of the columns"),
        (
            "item,model,reply,repeat\nq1,ash,4,1\nq1,ash,5,1\n",
            "row 3: 'ash' answers the item 'q1' as repeat 1",
        ),
        ("item,model,reply,gold\nq1,ash,4,4\nq1,elm,5,5\n", "row 3: item 'q1' has the reference '5' here"),
        ("item,model,reply,gold\n007,ash,4,4\n7,elm,5,4\n", "'7' is the item '007' written another way"),
        ("id,question,model,reply\n1,Sum?,ash,4\n2,Sum?,elm,4\n", "seems to number rows"),
        ("question,answer,ash_answer\nSum?,4,5\n", "--column reply=ash_answer. To take 'answer'"),
        ("item,model,reply,cut_off,run,format\nq1,ash,4,false,r,99\n", "format version 99"),
        ('{"item": "q1", "model": "ash", "reply": "4"}\n{"item": "q2", "mo', "row 2: it is not valid JSON"),
        ('{"item": "q1", "model": "a", "reply": "4\n{"item": "q2"}\n', "row 1: it is not valid JSON"),
        ('{"item": "q1", "model": "ash", "reply": "4", "reply": "5"}\n', "gives 'reply' twice"),
        ('{"item": "q1", "model": "ash", "reply": "4"}\n7\n', "row 2: a row is a JSON object"),
        ('{"item": ["q1"], "model": "ash", "reply": "4"}\n', "is not a name or id"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls workbook"),
        (b"PK\x03\x04 cut off", "archive is damaged"),
    ],
)
def test_a_table_is_refused_with_its_file_and_cause(files, content, message):
    refusal = files.refusal("a.txt", content)
    assert message in refusal
    assert "a.txt" in refusal


@pytest.mark.parametrize(
    ("columns", "message"),
    [({"replies": "x"}, "Did you mean 'reply'"), ({"reply": "txet"}, "Did you mean 'text'")],
)
def test_a_slip_in_an_option_gets_the_nearest_name(files, columns, message):
    assert message in files.refusal("a.csv", "item,model,text\nq1,ash,4\n", columns=columns)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Ticket,Ask,Should say", "items need an `id` or a `question` column"),
        ("Ticket,question_text,query", "the question could be any of the columns 'question_text', 'query'"),
        ("question,Ask,id", "the item '4' is already in row 2"),
    ],
)
def test_the_columns_of_an_items_file_can_be_chosen(bench, header, cause):
    (sheet := bench.scratch / "asked.csv").write_text(f"{header}\nt1,Two and two?,4\nt2,Five less one?,4\n")
    with pytest.raises(ColumnsUnclear, match=cause) as error:
        bench.desk.add(items=sheet)
    assert error.value.headers == header.split(",")
    chosen = zip(("item", "Question", "reference"), header.upper().split(","), strict=True)
    bench.command("add", "--items", sheet, *(f"--item-column={role}={name}" for role, name in chosen))
    bench.desk.add(bench.file([{"item": "t2", "model": "ash", "reply": "4"}]))
    assert bench.desk.items() == [("t1", "Two and two?"), ("t2", "Five less one?")]
    assert bench.outcome("t2", "ash")["machine"] == "correct"


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"reply": "id"}, "'reply' is not a role"), ({"question": "Asc"}, "there is no column 'Asc'")],
)
def test_a_slip_in_choosing_them_stores_nothing(bench, columns, cause):
    with pytest.raises(BadInput, match=cause):
        bench.desk.add(items=bench.file([{"id": "q1", "Ask": "Why?"}]), item_columns=columns)
    assert bench.desk.benchmarks() == []


def test_a_longer_ending_is_no_further_model(files):
    columns = {"item": "Folder", "reference": "Key", "reply": "{model}_Answer"}
    assert files.read("a.csv", WIDE, columns=columns).column("model") == ["ash", "elm 2"]
    assert files.read("b.csv", "Folder,Key,ashAnswer\nq1,4,4\n", columns=columns).column("model") == ["ash"]


@pytest.mark.parametrize(
    ("reply", "reference"),
    [
        ("got_{field}", "{field} (true)"),
        ("{field}", "true_{field}"),
        ("got_{field}", "{field}"),
        ("{field}", None),
    ],
)
def test_a_reply_and_a_reference_can_have_a_column_for_each_field(bench, reply, reference):
    rows = '[{"name": "Bolt", "qty": 2}]'
    cells = {
        "vendor.vat": ("FR 11", "FR 11"),
        "total": ("1250.00", "1,205"),
        "order": ("(not stated)", " "),
        "lines": (rows, rows),
    }
    sheet = {"id": "7", "model": "ash"}
    for field, (key, answer) in cells.items():
        sheet |= {
            (reference or "reference.{field}").format(field=field): key,
            reply.format(field=field): answer,
        }
    (file := bench.scratch / "invoices.csv").write_bytes(as_csv([sheet, sheet.values()]))
    bench.desk.add(file, columns={"reply": reply} | ({"reference": reference} if reference else {}))
    sorted_as = {row["field"]: row["machine"] for row in bench.desk.export("outcomes")}
    assert sorted_as == {"total": "wrong"} | dict.fromkeys(
        ["vendor.vat", "order", "lines[1].name", "lines[1].qty"], "correct"
    )


def test_a_row_with_every_field_blank_is_an_empty_reply_and_no_abstention(files):
    read = files.read("a.csv", "id,model,got a,got b\n1,ash,,\n2,ash,0,\n", columns={"reply": "got {field}"})
    assert read.column("reply") == ["", '{"a": "0", "b": null}']


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"reply": "read_{field}"}, "no column fits 'read_{field}'"),
        ({"reply": "{model}_{field}"}, "with no other slot"),
        ({"reply": "got", "question": "{field}"}, "is for the reply or the reference"),
        ({"reply": "got", "cost": "{model}"}, "not for this cost_usd"),
        ({"reply": "{model}t", "cost": "{model}d"}, "no column of the models 'go' fits"),
        ({"reply": "got", "reference": "{field}"}, "has another role"),
    ],
)
def test_a_pattern_for_fields_that_cannot_hold_is_refused(files, columns, cause):
    assert cause in files.refusal("a.csv", "id,model,got\n1,ash,4\n", columns=columns)


def test_the_items_can_have_a_column_for_each_field(bench):
    (sheet := bench.scratch / "truth.csv").write_text("id,vendor,total\n7,Oru,10\n")
    bench.desk.add(items=sheet, item_columns={"reference": "{field}"})
    assert {key.field: key.reference for key in bench.desk.keys_of("7")} == {
        "vendor": ["Oru"],
        "total": ["10"],
    }


def test_an_unknown_reference_column_is_warned_of(bench):
    row = {"id": "q1", "model": "ash", "question": "Sum?", "Correct total": "4", "reply": "4"}
    [warning] = bench.desk.add(bench.file([row]), dry_run=True).warnings
    assert "no reference was found for 1 item" in warning


def test_missing_documents_make_one_warning(bench):
    items = bench.file({"id": f"q{n}", "document": f"{n}.png"} for n in range(30))
    [warning] = bench.desk.add(items=items).warnings
    assert "'0.png' is missing" in warning and "29 more items" in warning


@pytest.mark.parametrize("apart", [False, True])
def test_a_field_that_lacks_its_replies_stops_the_file(bench, apart):
    items, answers = bench.scratch / "truth.csv", bench.scratch / "read.csv"
    truth, read = ["id,reference.A,reference.c", "1,5,6", "2,,7"], ["model,got a", "ash,5", "ash,6"]
    items.write_text("\n".join(truth))
    rows = zip((row.partition(",")[0] if apart else row for row in truth), read, strict=True)
    answers.write_text("\n".join(map(",".join, rows)))
    with pytest.raises(BadInput, match="no column has the replies for 'c'"):
        bench.desk.add(
            answers,
            items=items if apart else None,
            columns={"reply": "got {field}"},
            blank_references="not-scored",
        )
