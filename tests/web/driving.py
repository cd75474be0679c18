"""A real server, and a browser tab on it."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from contextlib import suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from tests.support import ARBITER

# The page ignores a key that comes sooner than anyone could have read the case.
GLANCE_MS = 220
TOKEN = "an-invented-token-0123456789"
# Without a graphics card, drawing spinners and fades is much of what the browser does while a test waits.
NO_ANIMATION = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, ::before, ::after { animation-duration: 0s !important; transition: none !important }");
document.adoptedStyleSheets.push(sheet);
"""


def standing(bench):
    return {row["case"]: row["verdict"] for row in bench.desk.export("outcomes") if row["verdict"]}


class Server:
    def __init__(self, workspace, log, options=()):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.log = f"http://127.0.0.1:{self.port}", log
        self.command = [ARBITER, "serve", "-w", workspace, "--as", "solo", *options]

    def start(self):
        with self.log.open("a") as log:
            command = [*self.command, "--port", str(self.port), "--no-browser"]
            self.process = subprocess.Popen(
                command, stdout=log, stderr=log, env=os.environ | {"ARBITER_TOKEN": TOKEN}
            )
        while self.process.poll() is None:
            try:
                self.request("/_stcore/health")
                return self
            except OSError:
                time.sleep(0.1)
        raise AssertionError(self.log.read_text())

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, path, body=None, headers=None, method=None, source=None):
        # Bound to a free port, a socket can get that of a server which is still starting, and answer itself.
        connection = http.client.HTTPConnection("127.0.0.1", self.port, 60, source and (source, 0))
        sent = {"content-type": "application/json", "authorization": f"Bearer {TOKEN}"} | (headers or {})
        try:
            connection.request(method or ("POST" if body else "GET"), path, body and json.dumps(body), sent)
            response = connection.getresponse()
            response.content = response.read()
            return response
        finally:
            connection.close()

    def log_in(self, invitation):
        cookie = self.request(f"/invite/{invitation}", method="POST").headers["set-cookie"]
        return {"cookie": cookie.partition(";")[0]}


class Tab:
    def __init__(self, context, server):
        self.page, self.server, self.faults = context.new_page(), server, []
        context.request.get(f"{server.url}/desk/dom.js?token={TOKEN}", headers={"accept": "text/html"})
        self.page.add_init_script(NO_ANIMATION)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._check_destination)
        self.card, self.rows, self.note = map(self.page.locator, (".card", ".row", ".note"))

    def _check_destination(self, request):
        if not request.url.startswith((self.server.url, "blob:", "data:")):
            self.faults.append(f"fetched {request.url}")

    def open(self, path):
        self.page.goto(self.server.url + path)
        return self.settled()

    def settled(self):
        self.page.locator(".visitor").wait_for()
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        return self

    def case(self):
        return self.card.get_attribute("data-case")

    def press(self, key):
        """Look at the case and press a key. Returns the case that was on screen."""
        case = self.glance()
        self.page.keyboard.press(key)
        return case

    def glance(self):
        case = self.case()
        self.page.wait_for_timeout(GLANCE_MS)
        return case

    def strike(self, *keys):
        """Key presses as another layout gives them, with no time between."""
        self.glance()
        self.page.locator(".review").evaluate(
            """(sheet, keys) => keys.map((key) => new KeyboardEvent("keydown", key))
                .forEach((event) => sheet.dispatchEvent(event))""",
            keys,
        )

    def write_note(self, text):
        self.press("n")
        self.page.keyboard.type(text)

    def shows(self, case):
        expect(self.card).to_have_attribute("data-case", case)

    def cut_off(self, routes):
        self.page.route(routes, lambda route: route.abort())

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def go(self, *links):
        """Through the header: a group, and then one of its pages."""
        for name in links:
            link = self.page.get_by_role("navigation").get_by_role("link", name=name, exact=True)
            link.click()
            expect(link).to_have_attribute("aria-current", re.compile("."))
        return self.settled()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def upload(self, label, *files):
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        uploader.locator("input[type=file]").set_input_files(files)

    def choose(self, label, option):
        """A list closes again if the page is still moving."""
        wanted = self.page.get_by_role("option", name=option).first
        for _ in range(10):
            self.page.get_by_role("combobox", name=label, exact=True).click()
            with suppress(PlaywrightTimeout):
                return wanted.click(timeout=2_000)
            self.page.keyboard.press("Escape")
            self.page.get_by_role("combobox", name=label, exact=True).blur()
        raise AssertionError(f"{label} does not offer {option}")

    def saved(self):
        expect(self.page.locator(".saving")).to_have_text("All saved")

    def ranked(self):
        return self.page.locator(".board .name")
