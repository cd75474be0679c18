import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from review_app import ArbiterError, Desk
from tests.support import ARBITER


@pytest.fixture
def judged(bench):
    bench.add_doubtful(3)
    for item in ("q1", "q2", "q3"):
        bench.judge(item, "ash", "wrong", note=f"about {item}")
    return bench


def test_the_database_refuses_to_rewrite_events(judged, sql):
    for statement in ("UPDATE events SET verdict = 'correct'", "DELETE FROM events"):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            sql(statement)
    assert judged.desk.verify()[0].ok


def test_reading_in_pages_loses_no_event(judged, monkeypatch):
    events, shown = list(judged.desk.export("audit")), list(judged.desk.audit())
    monkeypatch.setattr("review_app.ledger.chain._PAGE", 2)
    monkeypatch.setattr("review_app.ledger.chain._SHORT_PAGE", 2)
    with Desk(judged.root) as desk:
        assert (list(desk.export("audit")), list(desk.audit())) == (events, shown)
    assert len(events) == len(shown) == 5


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE events SET verdict = 'correct' WHERE seq = 4", "event 4 was altered"),
        ("UPDATE events SET author = 'someone' WHERE seq = 4", "author of event 4 was altered"),
        ("UPDATE events SET detail = replace(detail, 'about', 'on') WHERE seq = 4", "note of event 4"),
        ("DELETE FROM events WHERE seq = 4", "event 5 is out of place"),
    ],
)
def test_verify_names_what_someone_with_full_access_altered(judged, sql, statement, fault):
    sql(statement, unguarded=True)
    assert fault in judged.command("verify", code=1).stdout


def test_a_cut_off_end_shows_against_a_head_noted_earlier(judged, sql):
    head = judged.desk.rank().ledger_head
    sql("DELETE FROM events WHERE seq = 5", unguarded=True)
    assert "cut off" in judged.command("verify", "--head", head, code=1).stdout


def test_threads_and_processes_write_one_chain(bench, sql, request):
    if request.node.callspec.params["bench"] == "postgresql":
        [[name]] = sql("SELECT current_database()")
        sql(f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
    bench.add_doubtful(20)
    rows = [{"case": row["case"], "verdict": "correct"} for row in bench.desk.queue()]
    command = [ARBITER, "judge", bench.file(rows), "-w", bench.root, "--reviewer"]
    processes = [subprocess.Popen([*command, f"process-{n}"]) for n in range(2)]

    def work(name):
        with Desk(bench.root, author=name) as desk:
            return sum(desk.judge([row]).recorded for row in rows)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, ["a", "b", "c"])) == [20] * 3
    assert [process.wait() for process in processes] == [0, 0]
    assert len({(e["reviewer"], e["case"]) for e in bench.events("verdict")}) == 100
    assert bench.desk.verify()[0].ok


def test_two_desks_share_reservations_and_see_each_others_verdicts(bench):
    bench.add_doubtful(10)
    with Desk(bench.root, author="elsewhere") as other:
        here, there = bench.desk.deal().cases, other.deal().cases
        assert (len(here), len(there), set(here) & set(there)) == (8, 2, set())
        other.judge([{"case": there[0], "verdict": "correct"}])
    assert bench.model("ash").score == 0.1


def test_a_ledger_of_a_newer_format_is_refused_by_name(judged, sql):
    sql("UPDATE arbiter_format SET version = 99")
    with Desk(judged.root) as desk, pytest.raises(ArbiterError, match="99"):
        desk.rank()
