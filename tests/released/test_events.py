"""Events are stored as the first release stored them, byte for byte."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from review_app import Desk, Submission
from review_app.ledger import chain
from review_app.ledger.database import Database
from review_app.ledger.events import Draft
from review_app.ledger.payloads import payload_of


@pytest.fixture
def desk(tmp_path):
    with Desk(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "workspace")) as desk:
        yield desk


def stored_rows(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("SELECT * FROM events ORDER BY benchmark, seq").fetchall()


def test_the_frozen_ledger_is_written_again_to_the_same_bytes(desk, tmp_path, monkeypatch):
    again = Database(tmp_path / "again.sqlite")
    for name in desk.benchmarks():
        ours = chain.Chain(again, name)
        for event in desk.using(name).export("audit"):
            new = [
                role for role in ("author", "subject") if role in event and event[role] not in ours.names()
            ]
            salts = iter([event.get(f"{key}_salt") for key in (*new, "note")])
            monkeypatch.setattr(chain.secrets, "token_hex", lambda _, salts=salts: next(salts))
            monkeypatch.setattr(chain, "utc_now", lambda event=event: event["time"])
            ours.append([Draft(event["author"], payload_of(event), event["id"])])
    again.close()
    frozen = stored_rows(desk.workspace / "verdicts" / "ledger.sqlite")
    assert len(frozen) > 15 and stored_rows(tmp_path / "again.sqlite") == frozen


def test_a_new_verdict_has_the_members_of_a_frozen_one_in_their_order(desk):
    bills = desk.using("bills", author="reviewer-b")
    from_file, from_page, undone = list(bills.export("audit"))[11:14]
    bills.judge([{"case": from_file["case"], "verdict": "wrong", "note": "why"}])
    sent = Submission(id="a" * 16, case=from_page["case"], basis=from_page["basis"], verdict="correct")
    bills.submit([sent, Submission(id="b" * 16, case=sent.case, undoes=sent.id)])
    ours = list(bills.export("audit"))[-3:]
    assert [list(event) for event in ours] == [list(from_file), list(from_page), list(undone)]
