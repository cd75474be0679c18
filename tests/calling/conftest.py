import pytest

from review_app import Desk
from tests.calling.provider import KEY, Provider
from tests.support import Bench


@pytest.fixture(autouse=True)
def provider(monkeypatch):
    """Every provider's address is this one's, so that no test can spend a developer's money."""
    server = Provider()
    addresses = {"OPENAI": server.url, "ANTHROPIC": server.root, "GOOGLE_GEMINI": server.root}
    for name, address in addresses.items():
        monkeypatch.setenv(f"{name}_BASE_URL", address)
    for name in ("OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "127.0.0.1")
    monkeypatch.setattr("review_app.calling.session._FIRST_WAIT_S", 0.01)
    yield server
    server.close()


@pytest.fixture
def questions(bench):
    """Adds that many items, or these, and no answers."""

    def add(items, grid=None):
        if isinstance(items, int):
            items = [{"reference": str(1000 + n)} for n in range(1, items + 1)]
        rows = ({"id": f"q{n}", "question": f"Question {n}?"} | item for n, item in enumerate(items, 1))
        bench.desk.add(items=bench.file(rows))
        if grid:
            bench.set_grid(grid)

    return add


@pytest.fixture
def run(bench, provider):
    return lambda *models, **options: bench.desk.run(*models or ["ash"], base_url=provider.url, **options)


@pytest.fixture(scope="session")
def unanswered(tmp_path_factory):
    """Forty items and no answers, shared by the tests which check that nothing is stored."""
    folder = tmp_path_factory.mktemp("unanswered")
    with Desk(folder / "workspace", author="owner") as desk:
        bench = Bench(desk, folder)
        rows = ({"id": f"q{n}", "question": f"Question {n}?", "reference": "1"} for n in range(1, 41))
        desk.add(items=bench.file(rows))
        yield bench
