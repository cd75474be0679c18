"""docs/scoring.md says only what the commands do."""

import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from review_app.commands import arbiter
from scoring.answers.rules import Rule

RULES = {rule.label: rule.meaning for rule in Rule}
PAGE = (Path(__file__).parents[2] / "docs" / "scoring.md").read_text(encoding="utf-8")


def table_rows():
    """Each outcome has a table under its own heading. Options follow the reference."""
    for outcome, section in re.findall(r"^### (\S+)\n([^#].*?)(?=^#)", PAGE, re.DOTALL | re.MULTILINE):
        for rule, meaning, given, reply in re.findall(
            r"^\| `(.*?)` \| (.*?) \|(.*?)\|(.*?)\|$", section, re.MULTILINE
        ):
            reference, _, options = given.partition(" `--")
            yield {
                "Outcome": outcome,
                "Rule": rule,
                "Meaning": meaning,
                "Reference": reference.strip("` "),
                "Options": options and f"--{options.strip('` ')}",
                "Reply": reply.strip("` "),
            }


ROWS = list(table_rows())
EXAMPLES = [row for row in ROWS if row["Reply"]]


def test_every_rule_is_listed_with_its_meaning():
    assert {row["Rule"]: row["Meaning"] for row in ROWS} == RULES


def test_every_rule_that_a_reply_can_cause_has_an_example():
    assert RULES.keys() - {row["Rule"] for row in EXAMPLES} == {
        "criterion",
        "no-key",
        "unsettled",
        "scorer-error",
    }


@pytest.mark.parametrize("row", EXAMPLES, ids=lambda row: row["Rule"])
def test_example(row):
    reference = "--not-stated" if row["Reference"] == "null" else row["Reference"]
    arguments = ["explain", reference, row["Reply"].replace("⏎", "\n"), *shlex.split(row["Options"])]
    (steps,) = json.loads(CliRunner().invoke(arbiter, [*arguments, "--format", "json"]).stdout)
    assert (steps["outcome"], steps["rule"]) == (row["Outcome"], row["Rule"])


def test_the_session_shown_is_what_explain_prints():
    command, printed = re.search(r"```console\n\$ arbiter (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    assert CliRunner().invoke(arbiter, shlex.split(command)).stdout == printed


def test_the_case_shown_passes(tmp_path):
    cases = tmp_path / "cases.jsonl"
    cases.write_text(re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    assert CliRunner().invoke(arbiter, ["check", str(cases)]).exit_code == 0
