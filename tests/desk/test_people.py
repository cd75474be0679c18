"""Invitations, roles and revocations."""

import time

import pytest

from review_app import BadInput, Desk
from tests.support import NO_CONTROLS, files_in


def roles(bench):
    return {person.name: person.role for person in bench.desk.people()}


def test_a_new_link_keeps_a_role_unless_one_is_named_or_access_had_ended(bench):
    bench.desk.init()
    bench.desk.invite("lead", "owner")
    assert "as owner" in bench.command("invite", "lead").stderr
    assert roles(bench) == {"lead": "owner"}
    bench.desk.revoke("LEAD")
    bench.desk.invite("lead")
    assert roles(bench) == {"lead": "reviewer"}


def test_another_spelling_of_an_invited_name_is_refused(bench):
    bench.desk.init()
    bench.desk.invite("Lead", "owner")
    with pytest.raises(BadInput, match="'Lead' has been invited already"):
        bench.desk.invite("lead")
    assert roles(bench) == {"Lead": "owner"}


def test_the_list_tells_a_login_from_a_link_and_says_when_either_has_expired(bench, monkeypatch):
    bench.desk.init()
    bench.desk.access.redeem(bench.desk.invite("a"))
    bench.desk.invite("b")
    assert bench.desk.access.in_words() == {"a": "logged in", "b": "link not used yet"}
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    listed = bench.command("people").stdout
    assert "login expired" in listed and "link expired" in listed


@pytest.fixture
def logged(bench):
    bench.add_doubtful(1)
    bench.judge("q1", "ash", "correct")
    bench.judge("q1", "ash", "wrong", "newcomer")
    bench.desk.set_aside("newcomer", "guessed")
    bench.desk.invite("newcomer")
    bench.desk.invite("newcomer", "owner")
    bench.desk.revoke("newcomer")
    return bench


def test_changes_of_access_are_logged_restored_and_change_no_score(logged, tmp_path):
    assert [row["what"] for row in logged.desk.audit(limit=4)] == [
        "Ended the access of newcomer",
        "Invited newcomer as owner",
        "Changed the role of newcomer to owner",
        "Invited newcomer as reviewer",
    ]
    assert logged.model("ash").score == 1
    logged.command("export", "audit", "-o", log := tmp_path / "log.jsonl")
    with Desk(tmp_path / "other") as other:
        assert other.restore(log) == len(list(logged.desk.export("audit")))


@pytest.mark.parametrize("withhold", [False, True])
def test_a_publication_names_nobody_who_was_invited_and_verifies(logged, withhold):
    folder = logged.desk.publish(pseudonyms=True, withhold=withhold)
    assert not any(b"newcomer" in content for content in files_in(folder).values())
    assert [result.faults for result in (*logged.desk.verify(folder), *logged.desk.verify())] == [[], []]
    before = logged.desk.status()[0].stage
    logged.desk.invite("another")
    assert logged.desk.status()[0].stage == before == "published"


def test_a_new_log_starts_with_those_who_have_access(bench):
    bench.desk.invite("keeper", "owner")
    bench.desk.invite("leaver")
    bench.desk.revoke("leaver")
    bench.add({"ash": ["7"]}, ["7"], NO_CONTROLS)
    bench.add({"elm": ["7"]})
    assert [(event["subject"], event["role"]) for event in bench.events("invited")] == [("keeper", "owner")]
    folder = bench.desk.publish(pseudonyms=True)
    assert "keeper" not in (folder / "audit.jsonl").read_text() and bench.desk.verify(folder)[0].ok


def test_only_someone_who_used_single_sign_on_is_said_to(bench):
    bench.desk.init()
    access = bench.desk.access
    access.log_out(access.redeem(bench.desk.invite("a")))
    bench.desk.invite("b", "owner")
    assert [access.admit(name).role for name in ("b", "c", "c")] == ["owner", "reviewer", "reviewer"]
    assert access.in_words() == {"a": "logged out", "b": "by single sign-on", "c": "by single sign-on"}
