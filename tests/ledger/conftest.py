import pytest
import sqlalchemy as sa

from review_app import Desk
from tests.support import Bench


@pytest.fixture(params=["sqlite", "postgresql"])
def bench(request, tmp_path, monkeypatch):
    """Every test of the ledger runs on both databases."""
    if request.param == "postgresql":
        monkeypatch.setenv("ARBITER_LEDGER_URL", request.getfixturevalue("postgres_url"))
    with Desk(tmp_path / "workspace", author="owner") as desk:
        yield Bench(desk, tmp_path)


@pytest.fixture
def sql(request, bench):
    """Runs statements on the ledger's database, behind the desk's back."""
    on_postgres = request.node.callspec.params["bench"] == "postgresql"
    url = (
        request.getfixturevalue("postgres_url").replace("postgresql:", "postgresql+psycopg:")
        if on_postgres
        else f"sqlite:///{bench.root}/verdicts/ledger.sqlite"
    )
    engine = sa.create_engine(url)

    def run(statement, *, unguarded=False):
        with engine.begin() as connection:
            if unguarded and on_postgres:
                connection.exec_driver_sql("DROP TRIGGER events_append_only ON events")
            elif unguarded:
                for trigger in ("events_no_update", "events_no_delete"):
                    connection.exec_driver_sql(f"DROP TRIGGER {trigger}")
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    yield run
    engine.dispose()
