import gc
import os

import duckdb
import pytest

from review_app import Desk
from tests import postgres
from tests.support import Bench

LONGEST_FILES = {"test_whole_job.py": 3, "test_review_page.py": 2, "test_every_page.py": 1}


def pytest_collection_modifyitems(items):
    # A worker that is done takes tests from the end of another's list. Of the browser tests, which come
    # last, it should get the short ones: a long one that starts late keeps the others waiting.
    items.sort(key=lambda item: (item.path.parent.name == "web", -LONGEST_FILES.get(item.path.name, 0)))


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
