import datetime

import pytest

from review_app.errors import BadInput
from tests.intake.saving import as_csv, as_jsonl, as_xlsx, read_items

HEADER = ["item", "model", "reply"]


def test_json_numbers_stay_as_typed(files):
    line = '{"item": 1.10, "model": "ash", "reference": [1e3, 0.50], "reply": {"total": 10.40, "paid": true}}'
    read = files.read("a.jsonl", line)
    assert read.column("item", "reply") == [("1.10", '{"total": 10.40, "paid": true}')]
    assert read.items["1.10"].reference == ["1e3", "0.50"]


def test_a_reply_is_kept_exactly(files):
    reply = " a\r\nb\u2028c\x00\x1b[1m\\ud83d 👩‍🔬\n"
    rows = [{"item": "q1", "model": "ash", "reply": reply}, {"item": "q2", "model": "ash", "reply": "'=1"}]
    assert files.read("a.jsonl", as_jsonl(rows)).column("reply") == [reply, "'=1"]
    assert files.read("a.csv", as_csv([HEADER, *(r.values() for r in rows)])).column("reply") == [
        reply,
        "'=1",
    ]


def test_half_an_emoji_is_replaced(files):
    line = r'{"item": "q1", "model": "ash", "reply": "\ud83d\ude00 \ud83d"}'
    assert files.read("a.jsonl", line).column("reply") == ["😀 \ufffd"]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (3.14159, "0.00", "3.14159"),
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (-1250, '#,##0.00 "kg"', "-1250.00"),
        (1e-7, "General", "0.0000001"),
        (True, "General", "TRUE"),
        (datetime.datetime(2020, 3, 4), "dd/mm/yyyy", "2020-03-04"),  # noqa: DTZ001
        (datetime.time(9, 30), "h:mm", "09:30"),
        ("a_x000D_\nb", "General", "a\r\nb"),
    ],
)
def test_a_workbook_cell_is_what_was_typed(files, value, number_format, text):
    book = as_xlsx({"C2": number_format}, Data=[HEADER, ["q1", "ash", value]])
    assert files.read("a.xlsx", book).column("reply") == [text]


def test_a_formula_that_was_never_computed_is_refused(files):
    book = as_xlsx(Data=[HEADER, ["q1", "ash", "=SUM(A1:A9)"]])
    assert "C2 has no stored result" in files.refusal("a.xlsx", book)


@pytest.mark.parametrize(
    ("header", "cell", "separator", "role", "value"),
    [
        ("Cost (USD)", "$0.0125", ",", "cost_usd", 0.0125),
        ("cost", "0,025", ",", "cost_usd", 0.025),
        ("cost", "1,5E-05", ";", "cost_usd", 1.5e-5),
        ("cost", "1.234,5", ";", "cost_usd", 1234.5),
        ("cost", "n/a", ",", "cost_usd", None),
        ("latency_sec", "1,234", ";", "latency_s", 1.234),
        ("latency_sec", "1.234", ";", "latency_s", 1.234),
        ("Latency (ms)", "1,500", ",", "latency_s", 1.5),
        ("Latency (ms)", "1.500", ";", "latency_s", 1.5),
        ("Latency (ms)", "1500.5", ";", "latency_s", 1.5005),
        ("latency", "250 ms", ",", "latency_s", 0.25),
        ("prompt_tokens", "1\xa0200", ";", "input_tokens", 1200),
        ("prompt_tokens", "1200.0", ",", "input_tokens", 1200),
        ("is_correct", "WAHR", ";", "harness_score", 1.0),
        ("score", "50%", ",", "harness_score", 0.5),
        ("score", "80", ",", "harness_score", None),
        ("finish_reason", "length", ",", "cut_off", True),
        ("error", "None", ",", "error", None),
        ("error", "0.35", ",", "error", None),
        ("error", "429", ",", "error", "429"),
        ("Status", "Failed", ",", "error", None),
        ("Status", "timeout", ",", "error", "timeout"),
    ],
)
def test_details_of_a_call(files, header, cell, separator, role, value):
    content = as_csv([[*HEADER, header], ["q1", "ash", "4", cell]], delimiter=separator)
    assert files.read("a.csv", content).column(role) == [value]


@pytest.mark.parametrize("cell", ["1,234", "about 3", "-1", "inf", "1,2,3"])
def test_a_doubtful_cost_is_refused(files, cell):
    message = files.refusal("a.csv", as_csv([[*HEADER, "cost"], ["q1", "ash", "4", cell]]))
    assert f"row 2: in the column 'cost', {cell!r}" in message


def test_one_score_off_the_scale_drops_the_column(files):
    read = files.read("a.csv", "item,model,reply,score\nq1,ash,4,1\nq2,ash,5,2\n")
    assert read.column("harness_score") == [None, None]
    assert "'score' was not kept" in read.notes


def test_error_text_in_a_reply_fails_the_call_only_with_a_status(files):
    read = files.read(
        "a.csv", "item,model,reply,Status\nq1,ash,Error: no route,Failed\nq2,ash,Error: 3%,OK\n"
    )
    assert read.column("error") == ["Error: no route", None]
    assert "1 reply is like an error message, from row 3" in read.notes


def test_a_null_reply_is_a_failed_call_and_an_empty_one_is_not(files):
    rows = [{"item": "q1", "model": "ash", "reply": None}, {"item": "q2", "model": "ash", "reply": ""}]
    assert [bool(error) for error in files.read("a.jsonl", as_jsonl(rows)).column("error")] == [True, False]


@pytest.mark.parametrize(
    ("cell", "reference"),
    [
        ('["Tarn", "Tarn Hollow"]', ["Tarn", "Tarn Hollow"]),
        ("['Tarn', \"Tarn's\"]", ["Tarn", "Tarn's"]),
        ("[1, 2]", "[1, 2]"),
        ("{1, 2}", "{1, 2}"),
        ("{'total': 10.40, 'tax': None}", {"total": "10.40", "tax": None}),
        ("(Not stated)", None),
        ("null", "null"),
    ],
)
def test_references_in_a_sheet(files, cell, reference):
    [read] = read_items(files.write("items.csv", as_csv([["id", "reference"], ["q1", cell]])))
    assert read.item.has_reference
    assert read.item.reference == reference


def test_a_blank_reference_is_no_reference_and_a_column_can_hold_each_field(files):
    content = "id,question,reference.total,reference.tax\nq1,Sum?,10.40,(not stated)\nq2,Sum?,,\n"
    items = read_items(files.write("items.csv", content))
    first, second = (read.item for read in items)
    assert first.reference == {"total": "10.40", "tax": None}
    assert not second.has_reference


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("id,question,refrence\nq1,Sum?,4\n", "Did you mean 'reference'"),
        ("id,question,answer\nq1,Sum?,4\n", "reference from 'answer'"),
    ],
)
def test_doubts_about_an_items_file_reach_the_owner(bench, files, content, note):
    assert note in " ".join(bench.desk.add(items=files.write("items.csv", content), dry_run=True).warnings)


def test_a_date_saved_as_a_day_number_is_warned_of_once(bench, files):
    items = files.write("items.csv", "id,question,reference\nq1,When was it sent?,43894\n")
    [warning] = bench.desk.add(items=items, dry_run=True).warnings
    assert "may be 2020-03-04" in warning


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,reference\nq1,4\nq1,5\n", "row 3: the item 'q1' is already in row 2"),
        ("id,reference\n,4\n", "row 2: the item has no id"),
        ("id,reference\nq1,#REF!\n", "row 2: the reference is the spreadsheet error"),
        ("id,question,reference\nq1,Sum\nof all?,4\n", "row 2: it is too short"),
        ("id,gold,expected\nq1,4,5\n", "could be any of the columns 'gold', 'expected'"),
        ("id,locale\nq1,elvish\n", "row 2: locale: 'elvish' is not a locale"),
        ('{"id": "q1", "reference": {"rows": [{"a": [{"b": 1}]}]}}', "row 1: reference: .*rows"),
        ('{"id": "q1", "reference": []}', "cannot be a reference"),
    ],
)
def test_an_items_file_is_refused_with_its_cause(files, content, message):
    with pytest.raises(BadInput, match=message):
        read_items(files.write("items.txt", content))
