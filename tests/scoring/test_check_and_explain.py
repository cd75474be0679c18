import json

import pytest
from click.testing import CliRunner

from review_app.commands import arbiter

GOOD = {"reference": "42", "reply": "ANSWER: 42", "allow": ["correct"]}


def run(*arguments, stdin=None):
    return CliRunner().invoke(arbiter, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def explained(*arguments, stdin=None):
    (steps,) = json.loads(run("explain", *arguments, "--format", "json", stdin=stdin).stdout)
    return steps


@pytest.fixture
def cases(tmp_path):
    def write(*rows):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
        return path

    return write


@pytest.fixture
def french_grid(tmp_path):
    path = tmp_path / "benchmark.toml"
    path.write_text('locale = "fr_FR"\n[fields.due]\ntype = "date"\n')
    return path


def test_check_exits_1_and_names_each_kind_of_miss(cases):
    file = cases(
        GOOD,
        GOOD | {"allow": ["wrong"]},
        GOOD | {"reply": "24"},
        GOOD | {"reply": "42 or 24"},
        GOOD | {"hallucination": True},
    )
    result = run("check", file, "--format", "jsonl")
    misses = [json.loads(line)["miss"] for line in result.stdout.splitlines()]
    assert (result.exit_code, misses) == (
        1,
        [None, "false credit", "false blame", "needless review", "wrong flag"],
    )
    assert "4 of 5 cases missed" in result.stderr


def test_the_table_lists_only_the_misses(cases):
    table = run("check", cases(GOOD | {"id": "fine"}, GOOD | {"id": "slip", "reply": "24"})).stdout
    assert "slip" in table
    assert "fine" not in table


def test_check_tries_the_cases_under_a_grid(cases, french_grid):
    file = cases({"reference": "2020-04-03", "reply": "03/04/2020", "allow": ["correct"]})
    assert run("check", file).exit_code == 1
    assert run("check", file, "--grid", french_grid).exit_code == 0


def test_a_key_written_as_a_json_number_keeps_its_digits(cases):
    assert run("check", cases('{"reference": 1.10, "reply": "1.14", "allow": ["wrong"]}')).exit_code == 0


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{", "is not valid JSON"),
        ("[]", "is not a JSON object"),
        ({"reply": "42"}, "lacks `allow`"),
        ({"allow": ["correct"]}, "lacks `reply`"),
        (GOOD | {"referense": "4"}, "reference"),
        (GOOD | {"allow": ["right"]}, "`allow`"),
        (GOOD | {"reference": [["1"]]}, "must be a string"),
        (GOOD | {"field": {"locale": "xx_QQ"}}, "is not a locale"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(cases, row, cause):
    result = run("check", cases(GOOD, row))
    assert (result.exit_code, result.stdout) == (2, "")
    assert all(part in result.stderr for part in ("cases.jsonl", "row 2", cause))


def test_an_empty_file_does_not_pass(cases):
    assert run("check", cases()).exit_code == 2


def test_explain_takes_a_negative_key_and_a_reply_from_standard_input():
    steps = explained("-5", "-", stdin="Working.\nANSWER: −5")
    assert (steps["place"], steps["answer"], steps["rule"]) == (
        "after the answer marker",
        "−5",
        "equal-value",
    )


def test_options_prevail_over_the_grid(french_grid):
    arguments = ("2020-04-03", "03/04/2020", "--grid", french_grid)
    assert explained(*arguments)["outcome"] == "correct"
    assert explained(*arguments, "--locale", "en_US")["outcome"] == "wrong"


def test_any_accepted_answer_will_do():
    assert explained("Orvane Ltd", "Orvane Limited", "--also", "Orvane Limited")["rule"] == "exact"


def test_a_reply_cannot_steer_the_terminal():
    assert "\x1b" not in run("explain", "Halden", "Elm \x1b[2J Ford").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["42"], "Give a reference and a reply"),
        (["42", "42", "--tolerence", "1"], "no option --tolerence"),
        (["42", "42", "--tolerance", "lots"], "tolerance"),
    ],
)
def test_explain_refuses_bad_arguments(arguments, cause):
    result = run("explain", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
