import hashlib
import json
import re
import tomllib

import pytest

import review_app
from review_app import Desk
from scoring import FieldSpec, FieldType, Grid, ReviewSpec
from tests.docs import guides, reference
from tests.support import REPOSITORY, arbiter, parse_jsonl

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("guide", guides.GUIDES, ids=lambda guide: guide.stem)
def test_a_guides_commands_print_what_it_shows(guide, tmp_path):
    steps = list(guides.follow(guide, tmp_path))
    assert len(steps) >= 5
    for step, printed in steps:
        assert guides.agrees(step["output"], printed), f"{step['command']}\n{printed}"


def test_explain_offers_every_type():
    assert all(str(each) in arbiter("explain", "--help").stdout for each in FieldType)


def test_the_command_reference_is_true():
    assert page("commands.md") == reference.reference(), "Run: python -m tests.docs.reference"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere_and_commands_exist(path):
    text = path.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", text):
        linked = path.parent / target if target else path
        assert linked.exists()
        assert not anchor or anchor in anchors(linked)
    for command in re.findall(r"(?:`|^[ $]*)arbiter ([a-z][a-z-]+)", text, re.MULTILINE):
        assert f"### `arbiter {command}" in page("commands.md")


@pytest.mark.parametrize("code", blocks("api.md", "python"), ids=["desk", "scorer"])
def test_the_api_examples_run_with_their_assertions(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert " in code
    exec(code, {})


def test_the_api_page_names_everything_public():
    public = [*review_app.__all__, *(name for name in vars(Desk) if not name.startswith("_"))]
    assert [name for name in public if not re.search(rf"[`(\[ ]{name}[`()\],]", page("api.md"))] == []


def test_everything_public_in_desk_has_a_docstring():
    public = [name for name in vars(Desk) if not name.startswith("_")]
    assert [name for name in public if not getattr(Desk, name).__doc__] == []


def test_the_documented_settings_are_valid_and_have_every_key():
    [text] = blocks("files.md", "toml")
    keys = tomllib.loads(text)
    assert Grid(**keys).review == ReviewSpec(sorter="my-judge")
    assert keys.keys() == Grid.model_fields.keys()
    assert keys["review"].keys() == ReviewSpec.model_fields.keys()
    assert keys["fields"]["total"].keys() == FieldSpec.model_fields.keys()


def test_a_log_can_be_checked_as_the_publishing_page_says(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "wrong", note="다른 항구")
    previous, withheld = "0" * 64, ("author", "subject", "note")
    for event in parse_jsonl(bench.command("export", "audit").stdout)[:-1]:
        left_out = {"hash", "reviewer", *withheld, *(f"{key}_salt" for key in withheld)}
        kept = {key: value for key, value in event.items() if key not in left_out}
        text = json.dumps(kept, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert (event["previous"], event["hash"]) == (previous, hashlib.sha256(text.encode()).hexdigest())
        previous = event["hash"]
    salted = f"{event['note_salt']}:{event['note']}"
    assert event["note_digest"] == hashlib.sha256(salted.encode()).hexdigest()[:32]
