import csv
import io
import json
import subprocess
import sys

import pytest

from tests.support import ARBITER, NO_CONTROLS, arbiter, files_in, parse_jsonl


def test_from_raw_answers_to_a_verified_publication(bench):
    answers = bench.file(
        {"item": "q1", "question": "Which hill?", "reference": "Mount Ibo", "model": model, "reply": reply}
        for model, reply in (("ash", "The tall one"), ("elm", "The far one"), ("oak", "Mount Ibo"))
    )
    added = bench.command("add", answers)
    assert added.stdout == ""
    for said in ("1 correct, 0 wrong, 2 needs-review", "3 cases", f"arbiter serve -w {bench.root}"):
        assert said in added.stderr
    assert "--provisional" in bench.command("publish", code=1).stderr

    queue = list(csv.DictReader(io.StringIO(bench.command("queue", "--format", "csv").stdout)))
    filled = bench.scratch / "filled.csv"
    with filled.open("w", newline="") as file:
        writer = csv.DictWriter(file, queue[0])
        writer.writeheader()
        writer.writerows(row | {"verdict": "wrong" if "far" in row["reply"] else "correct"} for row in queue)
    assert "Recorded 3 verdicts" in bench.command("judge", filled, "--reviewer", "expert").stderr

    ranking = json.loads(bench.command("rank", "--format", "json").stdout)
    assert (ranking["status"], ranking["open_cases"], ranking["blocked"]) == ("final", 0, [])
    assert [(m["model"], m["score"]) for m in ranking["models"]] == [("ash", 1), ("oak", 1), ("elm", 0)]
    assert "intact" in arbiter("verify", bench.command("publish").stdout.strip()).stdout
    assert "published" in bench.command("status").stdout


def test_a_dispute_is_listed_and_ruled_on_by_file(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "unsure", note="two harbours have that name")
    assert "two harbours" in bench.command("disputes").stdout
    [dispute] = parse_jsonl(bench.command("disputes", "--format", "jsonl").stdout)
    bench.command("judge", bench.file([dispute | {"verdict": "correct"}]), "--ruling")
    assert bench.model("ash").score == 1


def test_a_key_is_changed_only_once_its_effect_is_shown_and_confirmed(bench):
    bench.add({"ash": ["12"], "elm": ["12"]}, ["21"], NO_CONTROLS)
    assert "2 of 2 models" in bench.command("keys").stdout
    change = ("key", "correct", "q1", "--answer", "12", "--reason", "digits swapped")
    assert "Rank after" in bench.command(*change, code=1).stdout
    assert bench.model("ash").score == 0
    bench.command(*change, "--yes")
    assert bench.model("ash").score == 1


@pytest.mark.parametrize("command", ["status", "runs", "rank", "health", "keys", "reviewers", "people"])
def test_each_listing_has_a_table_and_json_with_answers_and_with_none(bench, command):
    bench.command("init")
    bench.command(command)
    bench.add({"ash": ["12"], "elm": ["12"]}, ["21"])
    bench.judge("q1", "ash", "wrong")
    bench.desk.invite("reviewer-a")
    assert len(bench.command(command).stdout.splitlines()) > 1
    assert json.loads(bench.command(command, "--format", "json").stdout)


def test_a_models_name_steers_neither_terminal_nor_markdown_nor_spreadsheet(bench):
    bench.add({"=x|[a](b)": ["\x1b[2Jcleared"]}, ["Mount Ibo"])
    assert "\x1b" not in bench.command("queue").stdout
    assert r"\|\[a\]" in bench.command("rank", "--format", "markdown").stdout
    assert "'=x" in bench.command("rank", "--format", "csv").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rank"], "Choose one with -b: main, other"),
        (["rank", "-b", "mian"], "main"),
        (["init", "../outside"], "cannot name a benchmark"),
        (["withdraw", "nothing", "--reason", "why", "-b", "main"], "No run has"),
        (["queue-rule", "exat", "-b", "main"], "exact"),
        (["set-aside", "nobody", "--reason", "why", "-b", "main"], "no verdict"),
        (["export", "answers", "--overturned", "-b", "main"], "Only the audit log"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_changes_nothing(bench, arguments, message):
    bench.add({"ash": ["1"]}, ["1"])
    bench.command("init", "other")
    before = files_in(bench.root)
    assert message in bench.command(*arguments, code=2).stderr
    assert files_in(bench.root) == before


def test_looking_at_a_folder_that_is_no_workspace_leaves_nothing_in_it(tmp_path):
    assert "arbiter demo" in arbiter("rank", "-w", tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from review_app import Desk; Desk(sys.argv[1]).publish()", "streamlit"),
        ("import review_app.commands", "duckdb"),
        ("import review_app.commands", "rich"),
    ],
)
def test_what_is_not_needed_is_not_imported(bench, code, unwanted):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    program = f"import sys; {code}; print({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, bench.root]).strip() == b"False"


def test_a_closed_pipe_is_no_error(bench):
    bench.add_doubtful(1000)
    command = [ARBITER, "queue", "--format", "jsonl", "-w", bench.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"basis" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
