import csv
import io
import json
import shlex
import subprocess
import sys

import click
import pytest

from review_app import commands
from tests.docs.reference import example_of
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


def test_each_listing_has_a_table_and_json_with_answers_and_with_none(bench):
    listings = ("status", "runs", "rank", "health", "keys", "reviewers", "people")
    bench.command("init")
    for command in listings:
        bench.command(command)
    bench.add({"ash": ["12"], "elm": ["12"]}, ["21"])
    bench.judge("q1", "ash", "wrong")
    bench.desk.invite("reviewer-a")
    for command in listings:
        assert len(bench.command(command).stdout.splitlines()) > 1, command
        assert json.loads(bench.command(command, "--format", "json").stdout), command


@pytest.mark.parametrize("name", commands.arbiter.commands)
def test_each_commands_help_shows_an_example_that_it_accepts(name):
    command = commands.arbiter.commands[name]
    example = example_of(command)
    assert f"Example:\n    {example}\n" in arbiter(name, "--help").stdout
    program, called, *arguments = shlex.split(example)
    # The parser alone checks the options' names, and does not look for the example's files.
    _, left_over, _ = command.make_parser(click.Context(command)).parse_args(arguments)
    assert (program, called, left_over) == ("arbiter", name, [])


def test_an_output_files_ending_chooses_the_format_unless_one_is_named(bench):
    bench.add({"ash": ["1"]}, ["1"])
    for name, options, start in (
        ("r.md", (), "ash is the only model. Provisional"),
        ("r.CSV", (), "\ufeffmodel"),
        ("r.txt", ("--format", "json"), "{"),
    ):
        bench.command("rank", *options, "-o", bench.scratch / name)
        assert (bench.scratch / name).read_text(encoding="utf-8").startswith(start)
    for name, options in (("r", ()), ("r.xlsx", ()), ("r.csv", ("--format", "table"))):
        refusal = bench.command("rank", *options, "-o", bench.scratch / name, code=2).stderr
        assert "json or csv or markdown" in refusal


def test_a_models_name_steers_neither_terminal_nor_markdown_nor_spreadsheet(bench):
    bench.add({"=x|[a](b)": ["\x1b[2Jcleared"]}, ["Mount Ibo"])
    assert "\x1b" not in bench.command("queue").stdout
    assert r"\|\[a\]" in bench.command("rank", "--format", "markdown").stdout
    assert "'=x" in bench.command("rank", "--format", "csv").stdout


def test_bad_input_exits_2_with_a_message_and_changes_nothing(bench):
    bench.add({"ash": ["1"]}, ["1"])
    bench.command("init", "other")
    before = files_in(bench.root)
    for line, message in {
        "rank": "main, other. To choose one, say -b NAME",
        "rank -b mian": "Did you mean 'main'?",
        "init ../outside": "cannot name a benchmark",
        "withdraw nothing --reason why -b main": "No run has",
        "queue-rule exat -b main": "exact",
        "set-aside nobody --reason why -b main": "no verdict",
        "export answers --overturned -b main": "Only the audit log",
        "key keep q1 --answer 2 --reason why -b main": "only to correct or accept",
    }.items():
        assert message in bench.command(*line.split(), code=2).stderr
        assert files_in(bench.root) == before, line


def test_looking_at_a_folder_that_is_no_workspace_leaves_nothing_in_it(tmp_path):
    assert "arbiter demo" in arbiter("rank", "-w", tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == []


LOADING = """
import sys
from review_app import Desk
from review_app.commands import arbiter

def refuse(*modules):
    assert not (loaded := set(modules) & set(sys.modules)), loaded

refuse("duckdb", "pydantic", "rich", "scoring")
arbiter(["rank", "-w", sys.argv[1]], standalone_mode=False)
refuse("jinja2", "openpyxl", "pandas", "pydantic_ai", "pypdfium2", "scoring.values")
for name in ("calling", "review.adding", "review.cards.card", "reports.published", "web"):
    refuse(f"review_app.{name}")
Desk(sys.argv[1]).publish()
refuse("streamlit")
"""


def test_what_is_not_needed_is_not_imported(bench):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    ended = subprocess.run([sys.executable, "-c", LOADING, bench.root], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr


def test_a_closed_pipe_is_no_error(bench):
    bench.add_doubtful(1000)
    command = [ARBITER, "queue", "--format", "jsonl", "-w", bench.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"basis" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
