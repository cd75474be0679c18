import csv
import io
import shutil

import pytest

from review_app import AuditFilter, Desk, Refused
from tests import postgres
from tests.support import NO_CONTROLS, arbiter


@pytest.fixture
def log(bench):
    bench.add({"ash": ["=1+1", "5"], "elm": ["=1+1", "6"]}, ["Mount Ibo", "5"], NO_CONTROLS)
    bench.judge("q1", "ash", "wrong", "reviewer-a", note="@SUM(A1)\nsecond line, \x00 and 한글")
    bench.judge("q2", "elm", "correct", "reviewer-b")
    path = bench.scratch / "audit.jsonl"
    bench.command("export", "audit", "-o", path)
    return path


def test_a_row_reads_on_its_own_and_no_cell_runs_as_a_formula(bench, log):
    rows = csv.DictReader(io.StringIO("".join(bench.desk.export_text("audit", "csv"))))
    row = next(row for row in rows if row["reviewer"] == "reviewer-a")
    assert (row["item"], row["reference"], row["verdict"]) == ("q1", "Mount Ibo", "wrong")
    assert "ash" in row["models"] and "elm" in row["models"] and row["machine"] and row["time"].endswith("Z")
    assert (row["reply"], row["note"][:9]) == ("'=1+1", "'@SUM(A1)")


def test_a_filtered_log_says_that_it_is_partial(bench, log):
    for only, items in [
        (AuditFilter(reviewer="reviewer-b"), ["q2"]),
        (AuditFilter(model="ash"), ["q1"]),
        (AuditFilter(verdict="wrong"), ["q1"]),
        (AuditFilter(overturned=True), ["q2"]),
        (AuditFilter(until="2001-01-01"), []),
    ]:
        assert [e["item"] for e in bench.desk.audit(only) if e["verdict"]] == items, only
        log.write_text("".join(bench.desk.export_text("audit", "jsonl", only)), encoding="utf-8")
        assert "partial" in arbiter("verify", log, code=1).stdout, only


def test_the_full_log_verifies_offline_and_any_damage_shows(log):
    assert "intact" in arbiter("verify", log).stdout
    lines = log.read_bytes().splitlines(keepends=True)
    damaged = {
        "cut off": lines[:-1],
        "closing line gives": lines[:-2] + lines[-1:],
        "out of place": [lines[1], lines[0], *lines[2:]],
        "was altered": [line.replace(b'"verdict":"wrong"', b'"verdict":"correct"') for line in lines],
    }
    for fault, content in damaged.items():
        log.write_bytes(b"".join(content))
        assert fault in arbiter("verify", log, code=1).stdout


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_restore_rebuilds_the_same_chain_on_either_database(bench, log, target, request, monkeypatch):
    before = bench.desk.rank()
    moved = shutil.copytree(bench.root, bench.scratch / "moved", ignore=shutil.ignore_patterns("ledger.*"))
    monkeypatch.delenv("ARBITER_LEDGER_URL", raising=False)
    url = postgres.new_database(request.getfixturevalue("postgres_server")) if target != "sqlite" else None
    with Desk(moved, ledger_url=url) as desk:
        assert [desk.restore(log), desk.restore(log)] == [4, 0]
        assert desk.rank() == before
        desk.judge([{"item": "q2", "model": "ash", "verdict": "correct", "reviewer": "reviewer-a"}])
        assert desk.verify(head=before.ledger_head)[0].ok


def test_restore_overwrites_nothing(bench, log, monkeypatch):
    monkeypatch.delenv("ARBITER_LEDGER_URL", raising=False)
    with Desk(bench.scratch / "other") as other:
        other.add(bench.file([{"item": "q1", "model": "oak", "reply": "1", "reference": "1"}]))
        with pytest.raises(Refused, match="have diverged"):
            other.restore(log)
