import shutil
import zlib

import pytest
from playwright.sync_api import expect, sync_playwright

from review_app import Desk
from review_app.example import copy_example
from tests.support import Bench, missing_program
from tests.web.driving import Server, Tab

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program or missing_program("Chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def new_tab(browser):
    """Each has cookies and storage of its own. A script error or a request to elsewhere fails the test."""
    tabs = []

    def opened(server, beside=None, **options):
        size = {"width": 1366, "height": 768}
        tabs.append(
            Tab(beside.page.context if beside else browser.new_context(viewport=size, **options), server)
        )
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def serve(tmp_path):
    servers = []

    def started(workspace, *options):
        servers.append(Server(workspace, tmp_path / f"server-{len(servers)}.log", options))
        return servers[-1].start()

    yield started
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="session")
def standing_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standing")
    server = Server(folder / "workspace", folder / "server.log").start()
    yield server, folder / "workspace"
    server.kill()
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def served(standing_server, tmp_path, request):
    """A bench with a `server`, for a test that neither stops it nor logs in. Starting one takes seconds."""
    server, workspace = standing_server
    # The name is part of every case's id, and so of the rows' order: it must be the same in every run.
    name = f"b{zlib.crc32(request.node.name.encode()):08x}"
    with Desk(workspace, name, author="owner") as desk:
        bench = Bench(desk, tmp_path)
        bench.server, bench.folder = server, workspace / "benchmarks" / name
        yield bench
        for benchmark in desk.benchmarks():
            for kind in ("benchmarks", "runs"):
                (workspace / kind / benchmark).rename(tmp_path / f"{kind}-{benchmark}")


@pytest.fixture
def example(tmp_path):
    copy_example(tmp_path / "example")
    with Desk(tmp_path / "example") as desk:
        yield desk
