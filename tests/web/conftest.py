"""Most tests share one browser and one server, since starting either takes seconds."""

import shutil
import zlib

import pytest
from playwright.sync_api import expect, sync_playwright

from review_app import Desk
from tests.support import Bench, missing_program
from tests.web.driving import TOKEN, Server, Tab
from tests.web.headless import HeadlessPage, as_html

expect.set_options(timeout=30_000)

LAPTOP = {"width": 1366, "height": 768}
# Chromium would otherwise start renderers for its own address bar in every new context.
COSTLY = "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"
# Our list replaces Playwright's, so it repeats the features that call other hosts or delay painting.
UNWANTED = (
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
FLAGS = [f"--disable-features={COSTLY},{UNWANTED}", "--disable-gpu", "--process-per-site"]
# A page lives for seconds, which does not repay optimising its scripts or collecting its garbage often.
FLAGS += ["--js-flags=--no-opt --no-maglev --min-semi-space-size=64 --initial-old-space-size=512"]


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program or missing_program("Chromium"), args=FLAGS
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def parked_page(browser, standing_server):
    """A page that stays open, so that its context and renderer keep Streamlit's scripts compiled."""
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        page.goto(f"{standing_server[0].url}/desk/dom.js?token={TOKEN}")
        yield page


@pytest.fixture
def new_tab(browser, parked_page):
    """Open a tab with no cookies or storage, unless it is `beside` another of the same person.

    A test's first tab uses the shared context, unless it has `options` for a context of its own.
    A script error or a request to another host fails the test.
    """
    tabs, own_contexts = [], []

    def opened(server, beside=None, **options):
        if beside:
            context = beside.page.context
        elif tabs or options:
            own_contexts.append(context := browser.new_context(**{"viewport": LAPTOP} | options))
        else:
            (context := parked_page.context).clear_cookies()
            parked_page.evaluate("localStorage.clear()")
        tabs.append(Tab(context, server))
        return tabs[-1]

    yield opened
    for opened_here in (*own_contexts, *(page for page in parked_page.context.pages if page != parked_page)):
        opened_here.close()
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


def _lasting_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lasting")
    server = Server(folder / "workspace", folder / "server.log").start()
    yield server, folder / "workspace"
    server.kill()
    assert "Traceback" not in server.log.read_text()


def _bench_on(server, workspace, tmp_path, request):
    """Yield a bench on a new benchmark, which is the server's only one until the test ends."""
    # The name is part of every case's id, and so of the rows' order: it must be the same in every run.
    name = f"b{zlib.crc32(request.node.name.encode()):08x}"
    with Desk(workspace, name, author="owner") as desk:
        bench = Bench(desk, tmp_path)
        bench.server, bench.folder = server, workspace / "benchmarks" / name
        yield bench
        for benchmark in desk.benchmarks():
            for kind in ("benchmarks", "runs"):
                (workspace / kind / benchmark).rename(tmp_path / f"{kind}-{benchmark}")


@pytest.fixture(scope="session")
def standing_server(tmp_path_factory):
    yield from _lasting_server(tmp_path_factory)


@pytest.fixture(scope="module")
def server_with_logins(tmp_path_factory):
    yield from _lasting_server(tmp_path_factory)


@pytest.fixture
def served(standing_server, tmp_path, request):
    """A bench with a `server`, for a test that neither stops it nor logs in."""
    yield from _bench_on(*standing_server, tmp_path, request)


@pytest.fixture
def team(server_with_logins, tmp_path, request):
    """A bench with a `server` on which a test may invite people. They stay for later tests."""
    yield from _bench_on(*server_with_logins, tmp_path, request)


@pytest.fixture
def headless(bench, monkeypatch):
    """Open a page on the `bench`, or on another desk, with no browser or server."""
    monkeypatch.setattr("review_app.web.components._component", as_html)
    return lambda address, desk=bench.desk: HeadlessPage(desk, address)
