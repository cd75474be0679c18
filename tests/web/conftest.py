import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from review_app import Desk
from review_app.example import copy_example
from tests.support import missing_program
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

    def opened(server, **options):
        tabs.append(Tab(browser.new_context(viewport={"width": 1366, "height": 768}, **options), server))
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


@pytest.fixture
def example(tmp_path):
    copy_example(tmp_path / "example")
    with Desk(tmp_path / "example") as desk:
        yield desk
