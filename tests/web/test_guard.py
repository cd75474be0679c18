import json
import re
import uuid

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from review_app import Desk
from tests.support import Bench
from tests.web.driving import TOKEN, Server

FOR_REVIEWERS = {
    "/": None,
    "/review": None,
    "/desk/review.js": None,
    "/api/review/main/deal": {"size": 0},
    "/api/review/main/verdicts": {"submissions": []},
    "/api/review/main/history": None,
    "/api/review/main/cards/{case}": None,
    "/api/review/main/documents/{case}/0": None,
}
FOR_OWNERS = {
    "/ranking": None,
    "/api/export/main/audit.jsonl": None,
    "/api/export/main/outcomes.csv": None,
    "/api/export/main/ranking.json": None,
    "/published/main/{publication}/index.html": None,
    "/media/any.png": None,
    "/_stcore/metrics": None,
    "/_stcore/upload_file/a/b": None,
    "/api/name": {"name": "someone"},
    "/desk/../api/export/main/audit.jsonl": None,
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """A desk with logins, which also trusts a proxy at 127.0.0.2."""
    scratch = tmp_path_factory.mktemp("team")
    with Desk(scratch / "workspace") as desk:
        team = Bench(desk, scratch)
        team.add_doubtful(3)
        team.row = next(desk.queue())
        team.names = {"case": team.row["case"], "publication": desk.publish(provisional=True).name}
        team.server = Server(team.root, scratch / "log", ["--trust-proxy", "127.0.0.2"]).start()
        team.reviewer, team.revoked, team.owner = (
            team.server.log_in(desk.invite(name, role))
            for name, role in (("reviewer-a", "reviewer"), ("former", "owner"), ("the-owner", "owner"))
        )
        desk.revoke("former")
        yield team
        team.server.kill()


def stream(server, headers, **options):
    url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(url, additional_headers=headers, subprotocols=["streamlit"], proxy=None, **options)


@pytest.mark.parametrize("path", FOR_REVIEWERS | FOR_OWNERS)
def test_each_route_is_refused_with_no_cookie_a_revoked_one_and_the_wrong_role(team, path):
    def status(headers):
        body = (FOR_REVIEWERS | FOR_OWNERS)[path]
        return team.server.request(path.format(**team.names), body, headers).status

    assert (status({}), status(team.revoked)) == (401, 401)
    assert status({"x-arbiter-visitor": '["the-owner", "owner", true]'}) == 401
    assert status(team.owner) not in (401, 403, 500)
    assert status(team.reviewer) == (403 if path in FOR_OWNERS else status(team.owner))


def test_the_websocket_needs_a_login_and_ends_with_it(team):
    for headers in ({}, team.revoked, team.owner | {"origin": "http://elsewhere.example"}):
        with pytest.raises(InvalidStatus, match="403"):
            stream(team.server, headers)
    with stream(team.server, team.server.log_in(team.desk.invite("leaving"))) as socket:
        team.desk.revoke("leaving")
        socket.send(b"")
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(timeout=30)


@pytest.mark.parametrize(
    "foreign",
    [{"host": "elsewhere.example"}, {"origin": "http://elsewhere.example"}, {"sec-fetch-site": "cross-site"}],
)
def test_a_foreign_host_or_origin_is_refused(team, foreign):
    assert team.server.request("/api/review/main/history", None, team.owner | foreign).status == 403


def test_the_server_decides_the_author(team):
    verdict = {
        "id": uuid.uuid4().hex,
        "case": team.row["case"],
        "basis": team.row["basis"],
        "verdict": "wrong",
    }

    def send(**claims):
        body = {"submissions": [verdict], **claims}
        return team.server.request("/api/review/main/verdicts", body, team.reviewer).status

    assert (send(reviewer="the-owner"), send(author="the-owner"), send()) == (409, 422, 200)
    assert [event["author"] for event in team.events("verdict")] == ["reviewer-a"]
    history = team.server.request("/api/review/main/history", None, team.reviewer).content
    assert json.loads(history)["verdicts"][0]["id"] == verdict["id"]
    assert b"ash" not in history and b"needs-review" not in history


def test_the_user_header_is_trusted_from_the_proxys_address_alone(team):
    def status(name, source, path="/api/review/main/history"):
        headers = {"x-forwarded-user": name, "x-forwarded-for": "127.0.0.2"}
        return team.server.request(path, None, headers, source=source).status

    assert (status("newcomer", "127.0.0.1"), status("newcomer", "127.0.0.2")) == (401, 200)
    assert status("former", "127.0.0.2") == 401
    export = "/api/export/main/audit.jsonl"
    assert (status("newcomer", "127.0.0.2", export), status("the-owner", "127.0.0.2", export)) == (403, 200)


def test_a_link_preview_does_not_spend_an_invitation(team):
    link = f"/invite/{team.desk.invite('previewed')}"
    assert [team.server.request(link, method=m).status for m in ("GET", "POST", "POST")] == [200, 303, 403]


@pytest.mark.parametrize("options", [["--host", "0.0.0.0"], ["--url", "https://localhost:8443"]])
def test_a_desk_that_others_could_reach_does_not_start_without_a_login(bench, options):
    bench.add_doubtful(1)
    assert "arbiter invite" in bench.command("serve", *options, code=1).stderr


@pytest.mark.parametrize("path", ["/", "/api/export/{}/audit.jsonl", "/api/review/{}/history"])
def test_a_desk_without_logins_needs_its_token(served, path):
    served.add_doubtful(1)
    path = path.format(served.desk.benchmark)
    offers = ("", "Bearer guess", "Bearer é", f"Bearer {TOKEN}")
    assert [served.server.request(path, headers={"authorization": o}).status for o in offers] == [401] * 3 + [
        200
    ]


def test_the_start_up_link_opens_the_desk_in_one_click_and_leaves_the_address(served, browser):
    with browser.new_context() as context:
        page = context.new_page()
        assert page.goto(served.server.url).status == 401 and "needs its token" in page.content()
        page.goto(re.search(r"open at (\S+)", served.server.log.read_text())[1])
        page.locator(".visitor").wait_for()
        assert "token" not in page.url


def test_history_does_not_say_that_a_verdict_was_overruled(served):
    served.add_doubtful(1)
    served.judge("q1", "ash", "correct", "solo")
    before = served.server.request(path := f"/api/review/{served.desk.benchmark}/history").content
    served.judge("q1", "ash", "wrong", "owner", ruling=True)
    assert served.server.request(path).content == before and b"counts" in before


def test_a_write_must_be_json_and_at_most_8_mib(team):
    def status(headers):
        return team.server.request("/api/review/main/deal", {"size": 0}, team.owner | headers).status

    assert status({"content-type": "text/plain"}) == 400
    assert status({"content-length": str(8 * 2**20 + 1)}) == 413


def test_a_publication_that_is_not_there_is_not_found(team):
    for path in ("none.zip", "none/index.html", "{publication}/none.html"):
        assert (
            team.server.request(f"/published/main/{path}".format(**team.names), None, team.owner).status
            == 404
        )
