"""Every change to a ranking's inputs is an event, and a colleague's log is followed."""

import shutil

import pytest

from review_app import Desk, Refused
from tests.support import NO_CONTROLS, arbiter


def what_happened(bench, kind):
    return [f"{row['what']} {row['note'] or ''}".strip() for row in bench.desk.audit() if row["kind"] == kind]


def test_a_reference_edited_by_hand_is_recorded_once_with_both_values(bench):
    bench.add({"ash": ["1", "2"]}, ["1", "2"])
    for reference in ("5", "1"):
        bench.edit_item("q1", reference=reference)
        bench.desk.rank(), bench.command("rank")
    assert what_happened(bench, "item-edited") == [
        "Edited the item: reference '5' → '1'",
        "Edited the item: reference '1' → '5'",
    ]


def test_an_edit_is_not_hidden_by_the_next_run_or_signed_by_its_author(bench):
    bench.add({"ash": ["1", "2"]}, ["1", "2"])
    bench.edit_item("q1", reference="5")
    bench.add({"elm": ["5", "2"]})
    assert [(e["item"], e["author"]) for e in bench.events("item-edited")] == [("q1", "arbiter")]


def test_an_item_taken_out_by_hand_is_recorded(bench):
    bench.add({"ash": ["1", "2"]}, ["1", "2"])
    items = bench.folder / "items.jsonl"
    items.write_text(items.read_text().splitlines()[0])
    assert what_happened(bench, "item-edited") == ["Took the item out of items.jsonl"]


def test_settings_edited_by_hand_or_replaced_are_recorded_and_comments_are_not(bench):
    bench.add({"ash": ["1"]}, ["1"])
    bench.set_grid("# Only a comment.")
    assert bench.events("settings-changed") == []
    bench.set_grid('average = "tasks"')
    bench.add({"elm": ["1"]}, grid="[fields.answer]\nweight = 2")
    assert [(e["author"], e["settings"]) for e in bench.events("settings-changed")] == [
        ("arbiter", ["average"]),
        (bench.desk.author, ["average", "fields.answer", "fields.answer.weight"]),
    ]


@pytest.fixture
def colleague(bench, tmp_path):
    """A copy of the workspace, and a function that brings its log over as Git would."""
    bench.add_doubtful(2, NO_CONTROLS)
    shutil.copytree(bench.root, tmp_path / "copy")

    def pull():
        arbiter("export", "audit", "-w", tmp_path / "copy", "-o", tmp_path / "log.jsonl")
        shutil.copy(tmp_path / "log.jsonl", bench.root / "verdicts" / "main.audit.jsonl")

    with Desk(tmp_path / "copy") as desk:
        desk.judge([{"item": "q1", "model": "ash", "verdict": "correct"}])
    return pull


def test_a_longer_log_is_taken_by_a_desk_that_is_open(bench, colleague):
    assert bench.model("ash").score == 0
    colleague()
    assert bench.model("ash").score == 0.5
    bench.judge("q2", "ash", "correct")
    assert "100.0%" in bench.command("rank").stdout


def test_a_log_that_has_diverged_stops_the_ranking_and_fails_verify(bench, colleague):
    bench.judge("q2", "ash", "wrong")
    colleague()
    with pytest.raises(Refused, match="have diverged: they share 2 events"):
        bench.desk.rank()
    assert "have diverged" in bench.command("verify", code=1).stdout
    (bench.root / "verdicts" / "main.audit.jsonl").unlink()
    assert [event["verdict"] for event in bench.events("verdict")] == ["wrong"]
