import gc
import os

import duckdb
import pytest

from review_app import Desk
from tests import postgres
from tests.support import Bench

LONGEST_FILES = ("test_every_page.py", "test_review_page.py", "test_whole_job.py")


def pytest_collection_modifyitems(items):
    # The browser tests are the longest. Started last, one of them would keep the other workers waiting.
    items.sort(key=lambda item: (item.path.name not in LONGEST_FILES, item.path.parent.name != "web"))


def pytest_collection_finish():
    # The collector would otherwise walk every imported library again and again.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_real_ledger():
    """A developer's own PostgreSQL ledger must never receive a test's events."""
    os.environ.pop("ARBITER_LEDGER_URL", None)


@pytest.fixture(autouse=True)
def one_thread_for_each_database(monkeypatch):
    """A test's tables are tiny, so more threads only compete with other workers. Servers keep theirs."""
    connect = duckdb.connect
    monkeypatch.setattr(duckdb, "connect", lambda config: connect(config=config | {"threads": 1}))


@pytest.fixture
def bench(tmp_path):
    with Desk(tmp_path / "workspace", author="owner") as desk:
        yield Bench(desk, tmp_path)


@pytest.fixture(scope="session")
def postgres_server():
    with postgres.server() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    return postgres.new_database(postgres_server)
