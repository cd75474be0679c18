import csv
import io

import pytest

from review_app import Desk
from review_app.errors import BadInput
from review_app.intake.verdicts import read_verdicts
from tests.intake.saving import ANSWERS, ITEMS, WAYS, as_csv, as_jsonl, as_xlsx, grid_of, read_items
from tests.support import files_in

VERDICTS = [
    {"item": "007", "model": "elm", "verdict": "wrong", "note": "Not the café's owner, é"},
    {"item": "q1", "model": "elm", "verdict": "correct", "note": "A dozen; close\nenough"},
]


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_cells(files, way):
    save = WAYS[way]
    assert files.read(way, save(ANSWERS)).column("item", "model", "reply") == [
        tuple(row.values()) for row in ANSWERS
    ]
    assert [read.item.as_row() for read in read_items(files.write(way, save(ITEMS)))] == ITEMS
    verdicts = read_verdicts(files.write(way, save(VERDICTS)))
    assert [{name: getattr(row, name) for name in VERDICTS[0]} for row in verdicts] == VERDICTS


@pytest.mark.parametrize("way", ["lines.jsonl", "semicolons.csv", "book.xlsx"])
def test_the_ranking_is_the_same(bench, files, way):
    save = WAYS[way]
    bench.desk.add(files.write(f"a-{way}", save(ANSWERS)), items=files.write(f"i-{way}", save(ITEMS)))
    bench.desk.judge(files.write(f"v-{way}", save(VERDICTS)))
    assert [(model.model, model.score) for model in bench.desk.rank().models] == [
        ("ash", 0.75),
        ("elm", 0.25),
    ]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_exported_answers_come_back_as_they_were(bench, files, tmp_path, format):
    details = {"model_version": "ash-1", "cost_usd": 1e-05, "latency_s": 1.234, "input_tokens": 1200}
    details |= {"cut_off": True, "harness_score": 0.5}
    failed = {"item": "q1", "model": "oak", "error": "-1: timed out"}
    items = files.write("items.jsonl", as_jsonl(ITEMS))
    bench.desk.add(
        files.write("a.jsonl", as_jsonl([ANSWERS[0] | details, *ANSWERS[1:], failed])), items=items
    )
    bench.desk.add(files.write("b.jsonl", as_jsonl([ANSWERS[0] | {"reply": "\t'again'"}])), treat_as="repeat")
    exported = bench.command("export", "answers", "--format", format).stdout_bytes
    with Desk(tmp_path / "second") as second:
        second.add(files.write(f"export.{format}", exported), items=items)
        before, after = (
            sorted(str(row | {"run": ""}) for row in desk.export("answers")) for desk in (bench.desk, second)
        )
    assert len(after) == 10
    assert after == before


@pytest.mark.parametrize("way", ["semicolons.csv", "unicode.txt", "book.xlsx"])
def test_a_queue_filled_in_with_a_spreadsheet_comes_back(bench, files, way):
    bench.add_doubtful(4)
    queue = bench.command("queue", "--format", "csv").stdout.removeprefix("\ufeff")
    rows = list(csv.DictReader(io.StringIO(queue)))
    for row, verdict in zip(rows, [" Correct", "", "BAD KEY", "wrong."], strict=True):
        row["verdict"] = verdict
    rows[0]["note"] = "'- see the map"
    said = bench.command("judge", files.write(way, WAYS[way](rows)), "--reviewer", "expert").stderr
    assert [(event["case"], event["verdict"], event.get("note")) for event in bench.events("verdict")] == [
        (rows[0]["case"], "correct", "- see the map"),
        (rows[2]["case"], "bad-key", None),
        (rows[3]["case"], "wrong", None),
    ]
    assert "1 row with no verdict" in said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("case,verdict\nc1,corect\n", "row 2: 'corect' is not a verdict.*Did you mean 'correct'"),
        ("case,verdict\nc1,\n", "no row has a verdict"),
        ("case,verdict,note\nc1,wrong,\nc2,,Correct\n", "row 3.*wrong column"),
        ("case,opinion\nc1,wrong\n", "This one has 'case', 'opinion'"),
        ("item,model,verdict\nq1,,wrong\n", "row 2: give `case`"),
        ("case,verdict,Verdict\nc1,,wrong\n", "could be any of the columns"),
    ],
)
def test_a_verdict_file_is_refused_with_its_cause(files, content, message):
    with pytest.raises(BadInput, match=message):
        read_verdicts(files.write("verdicts.csv", content))


@pytest.mark.parametrize(
    ("encoding", "reply"),
    [
        ("cp1252", "It’s £5 – a naïve café"),
        ("cp1252", "Tromsø"),
        ("cp1252", "café"),
        ("cp1251", "Столица этой страны находится на берегу большой реки"),
        ("cp932", "この国の首都は大きな川のそばにあります"),
        ("gb18030", "这个国家的首都在一条大河的旁边，我们都知道"),
        ("cp949", "이 나라의 수도는 큰 강 옆에 있습니다"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(files, encoding, reply):
    read = files.read("a.csv", as_csv(grid_of([ANSWERS[0] | {"reply": reply}]), encoding))
    assert read.column("reply") == [reply]
    assert "not UTF-8" in read.notes and ", as in " in read.notes


@pytest.mark.parametrize(("encoding", "reply"), [("cp1250", "Tromsř"), ("mac_roman", "Müller’s café")])
def test_a_given_encoding_is_for_the_files_that_are_not_unicode(bench, files, encoding, reply):
    answers = files.write("a.csv", f"item,model,reply\nq1,ash,{reply}\n".encode(encoding))
    items = files.write("items.csv", f"id,reference\nq1,{reply}\n")
    assert (
        f"read as {encoding}"
        in bench.command("add", answers, "--items", items, "--encoding", encoding).stderr
    )
    assert bench.outcome("q1", "ash")["machine"] == "correct"
    assert "not an encoding" in bench.command("add", answers, "--encoding", "hex", code=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_in_a_file(files, encoding):
    content = f"item,model,reply\nq1,ash,{'plain ' * 100_000}\nq2,ash,café\n".encode(encoding)
    assert files.read("a.csv", content).column("reply")[1] == "café"


def test_utf8_with_stray_bytes_is_noted_and_can_be_read_as_utf8(files):
    content = "item,model,reply\nq1,ash,“7” ≥ 6\nq2,ash,it".encode() + b"\x92s\n"
    assert "not UTF-8" in files.read("a.csv", content).notes
    assert files.read("a.csv", content, encoding="utf-8").column("reply") == ["“7” ≥ 6", "it\ufffds"]


def test_the_note_shows_a_garbled_word_and_not_a_stray_byte_that_looks_right(files):
    notes = files.read("a.csv", b"item,model,reply\nq1,ash,it\x92s\n" + "q2,ash,7 ≥ 6\n".encode()).notes
    assert ", as in " in notes and "it’s" not in notes and "--encoding" in notes


def test_ascii_with_control_characters_is_read_without_a_note(files):
    read = files.read("a.csv", "item,model,reply\nq1,ash,\x1b[1m4\x1b[0m\x01\x02\n")
    assert (read.column("reply"), read.notes) == (["\x1b[1m4\x1b[0m\x01\x02"], "")


def test_a_dry_run_says_how_the_file_is_read_and_stores_nothing(bench, files):
    sheet = as_xlsx(
        Data=[["Question", "Gold Answer", "LLM", "Response", "Mood"], ["2+2?", 4, "ash", 4, "ok"]]
    )
    said = bench.command("add", files.write("a.xlsx", sheet), "--dry-run").stderr
    assert "reply from 'Response', reference from 'Gold Answer'" in said
    assert "Not used for scoring: 'Mood'" in said
    assert not files_in(bench.root)


def test_one_row_that_holds_a_list_is_not_taken_for_a_wrapped_table(files):
    row = {"case": "c1", "verdict": "correct", "earlier": [{"reviewer": "a", "verdict": "unsure"}]}
    [verdict] = read_verdicts(files.write("one.jsonl", as_jsonl([row])))
    assert (verdict.case, verdict.verdict) == ("c1", "correct")
