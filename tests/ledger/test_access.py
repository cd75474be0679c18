import time

import pytest

from review_app import BadInput


@pytest.fixture
def access(bench):
    bench.desk.init()
    return bench.desk.access


def test_an_invitation_works_once_and_only_hashes_are_stored(bench, access, sql):
    invitation = bench.desk.invite("reviewer-a")
    assert access.holder(invitation) is None
    login = access.redeem(invitation)
    assert access.holder(login)[:2] == ("reviewer-a", "reviewer")
    assert access.redeem(invitation) is access.redeem(login) is None
    [stored] = sql("SELECT * FROM tokens")
    assert login not in str(stored)


def test_an_invitation_expires(bench, access, monkeypatch):
    invitation, later = bench.desk.invite("reviewer-a", hours=1), time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert access.redeem(invitation) is None


def test_a_new_invitation_voids_the_one_before(bench, access):
    astray = bench.desk.invite("reviewer-a")
    bench.desk.invite("reviewer-a", "owner")
    assert access.redeem(astray) is None


def test_revoking_ends_logins_and_invitations(bench, access):
    login = access.redeem(bench.desk.invite("reviewer-a"))
    unused = bench.desk.invite("reviewer-a")
    bench.desk.revoke("reviewer-a")
    assert access.holder(login) is access.redeem(unused) is None
    with pytest.raises(BadInput, match="Nobody named"):
        bench.desk.revoke("reviewer-z")
