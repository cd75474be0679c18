"""What people do to a workspace's files behind the desk's back."""

import shutil

import pytest

from review_app import Desk, Refused
from review_app.ledger.chain import Chain
from tests.support import NO_CONTROLS, arbiter

on_sqlite = pytest.mark.parametrize("bench", ["sqlite"], indirect=True)


@on_sqlite
@pytest.mark.parametrize("put", [shutil.move, shutil.copyfile])
@pytest.mark.parametrize("items", [[], ["q2"], ["q2", "q3"]])
def test_a_running_desk_follows_a_ledger_that_was_put_in_its_place(bench, put, items):
    bench.add_doubtful(4)
    copy = shutil.copytree(bench.root, bench.scratch / "copy")
    with Desk(copy, author="reviewer-a") as other:
        for item in items:
            other.judge([{"item": item, "model": "ash", "verdict": "correct"}])
    bench.judge("q1", "ash", "correct")
    assert bench.model("ash").score == 0.25
    put(copy / "verdicts" / "ledger.sqlite", bench.root / "verdicts" / "ledger.sqlite")
    assert {row["item"] for row in bench.desk.export("outcomes") if row["verdict"]} == set(items)
    assert bench.judge("q1", "ash", "correct").recorded == 1
    assert bench.model("ash").score == (len(items) + 1) / 4
    assert "intact" in bench.command("verify").stdout


@on_sqlite
def test_a_running_desk_starts_again_when_its_ledger_is_removed(bench):
    bench.add_doubtful(2)
    bench.judge("q1", "ash", "correct")
    shutil.rmtree(bench.root / "verdicts")
    assert bench.model("ash").score == 0
    assert bench.judge("q2", "ash", "correct").recorded == 1
    assert (bench.model("ash").score, bench.desk.verify()[0].faults) == (0.5, [])


def rename(root):
    for parent in ("benchmarks", "runs"):
        (root / parent / "main").rename(root / parent / "renamed")


def test_verdicts_left_behind_by_a_renamed_benchmark_are_named(bench):
    bench.add_doubtful(2)
    bench.judge("q1", "ash", "correct")
    rename(bench.root)
    assert "under the name 'main', with 1 verdict" in bench.command("verify", code=1).stdout


@on_sqlite
def test_so_are_those_that_travel_as_a_log(bench):
    bench.add_doubtful(2)
    bench.judge("q1", "ash", "correct")
    bench.command("export", "audit", "-o", bench.root / "verdicts" / "main.audit.jsonl")
    clone = shutil.copytree(bench.root, bench.scratch / "clone", ignore=shutil.ignore_patterns("ledger.*"))
    rename(clone)
    assert "with 1 verdict" in arbiter("verify", "-w", clone, code=1).stdout


def test_a_publication_is_on_show_only_if_the_ledger_records_it(bench, monkeypatch):
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    folder = bench.desk.publish()

    def unreachable(_chain, drafts):
        if drafts:
            raise Refused("the ledger cannot be used")

    with monkeypatch.context() as patch, pytest.raises(Refused, match="cannot be used"):
        patch.setattr(Chain, "append", unreachable)
        bench.desk.publish()
    assert list(folder.parent.iterdir()) == [folder]
    stray = shutil.copytree(folder, folder.with_name("stray"))
    assert f"{stray} is not a publication that the ledger records" in bench.command("verify", code=1).stdout
