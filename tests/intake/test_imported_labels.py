"""Labels that a team gave before it had Arbiter."""

import pytest

from review_app import BadInput
from tests.intake.saving import as_json


def recorded(bench, *names):
    return [tuple(event.get(name) for name in names) for event in bench.events("verdict")]


@pytest.mark.parametrize(
    ("header", "passed", "failed"),
    [
        ("Pass/Fail", "Pass", "FAIL"),
        ("is_correct", "TRUE", "0"),
        ("Checked", "pass.", "fail"),
        ("verdict", "yes", "no"),
    ],
)
def test_a_sheets_own_column_is_imported_and_not_blind(bench, files, header, passed, failed):
    bench.add_doubtful(3)
    sheet = files.write("graded.csv", f"id,model,{header}\nq1,ash,{passed}\nq2,Ash,{failed}\nq3,ash,\n")
    assert "imported" in " ".join(bench.desk.judge(sheet).warnings)
    source = f"graded.csv (CSV), column {header!r}"
    assert recorded(bench, "verdict", "via", "source") == [
        ("correct", "import", source),
        ("wrong", "import", source),
    ]


def test_a_row_is_found_by_its_question_and_its_reply(bench, files):
    bench.add({"ash": ["North"]}, ["Mount Ibo"])
    bench.add({"ash": ["South"]}, treat_as="repeat")
    sheet = files.write("graded.csv", "question,response,OK\nQuestion 1?,South,y\n")
    bench.command("judge", sheet, "--column", "verdict=ok", "--model", "ash")
    assert recorded(bench, "item", "reply", "verdict") == [("q1", "South", "correct")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,model,response,pass\nq1,ash,Another reply,1\n", "row 2.*not the reply that this row labels"),
        ("item,model,pass\nq1,ash,1\nq1,ash,0.5\n", "row 3: '0.5' is not a verdict"),
        ("item,model,made_up\nq1,ash,yes\n", "--column verdict=HEADER"),
        ("item,model,first,second\nq1,ash,pass,fail\n", "could be any of the columns"),
        ("question,model,pass\nWho?,ash,1\n", "no item has the question"),
    ],
)
def test_a_label_is_never_guessed(bench, files, content, message):
    bench.add_doubtful(1)
    with pytest.raises(BadInput, match=message):
        bench.desk.judge(files.write("graded.csv", content))


def annotation(choice, person, **more):
    results = [
        {"from_name": "rating", "value": {"choices": [choice]}},
        {"from_name": "why", "value": {"text": ["Seen"]}},
    ]
    return {"result": results, "completed_by": person} | more


@pytest.mark.parametrize("from_queue", [False, True])
def test_label_studios_export(bench, files, from_queue):
    bench.add_doubtful(2)
    data = [{"item": item, "model": "ash"} for item in ("q1", "q2")]
    if from_queue:
        data = sorted(bench.desk.queue(), key=lambda row: row["item"])
    given = [annotation("Correct", 7), annotation("Incorrect", {"id": 8, "email": "b@example.org"})]
    tasks = [
        {"id": 1, "data": data[0], "annotations": [*given, annotation("Correct", 9, was_cancelled=True)]},
        {"id": 2, "data": data[1], "annotations": [], "predictions": [annotation("Correct", None)]},
    ]
    bench.desk.judge(files.write("project.json", as_json(tasks)))
    assert recorded(bench, "item", "author", "verdict", "note", "via") == [
        ("q1", "label-studio-7", "correct", "Seen", "import"),
        ("q1", "b@example.org", "wrong", "Seen", "import"),
    ]


def test_a_row_of_the_queue_is_not_imported_for_having_a_source_text(bench):
    bench.add_doubtful(1)
    bench.desk.judge(row | {"verdict": "wrong", "source": "The item's text"} for row in bench.desk.queue())
    assert recorded(bench, "via", "source") == [("queue", None)]
