"""One page run in this process by Streamlit's AppTest, for checks that need no browser or JavaScript."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

import streamlit as st
from streamlit.testing.v1 import AppTest

from review_app.web import app, components
from review_app.web.identity import Visitor
from review_app.web.jobs import Jobs
from review_app.web.navigation import GROUPS
from review_app.web.settings import ServerSettings
from review_app.web.visit import Visit

PAGES = {page.path: page for group in GROUPS.values() for page in group}


def as_html(_module):
    """Stand in for a component, which AppTest cannot look into."""
    return lambda data, **_: st.html(data.get("html") or "<hr>")


def _script(draw):
    draw()


class HeadlessPage:
    """The page at `address`, as the owner of `desk` sees it. Every action reruns it."""

    def __init__(self, desk, address):
        url, self.jobs = urlsplit(address), Jobs()
        visit = Visit(desk, Visitor(desk.author, "owner", False), ServerSettings(), self.jobs)

        def draw():
            st.session_state[components.PARTS_SHOWN] = 0
            app.show_page(PAGES[url.path.strip("/")], visit, desk.benchmark)

        self.app = AppTest.from_function(_script, default_timeout=120, args=(draw,))
        self.app.query_params.update(parse_qsl(url.query))
        self.run()

    def run(self):
        assert not self.app.run().exception
        # No page tells its user to type an option or a command.
        assert not re.search(r"\s--[a-z]|`arbiter ", self.text), self.text

    @property
    def html(self):
        return "\n".join(part.value for part in self.app.get("html"))

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.html)).split())

    @property
    def links(self):
        found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>([^<]*)</a>', self.html)
        return {label: html.unescape(href) for href, label in found}

    @property
    def buttons(self):
        return [button.label for button in self.app.button if not button.disabled]

    def sees(self, text):
        assert text in self.text

    def control(self, label):
        [found] = (each for each in self.app.main if getattr(each, "label", None) == label)
        return found

    def fill(self, label, value):
        """Change a control of a form, which takes effect at the next click."""
        self.control(label).set_value(value)

    def set(self, label, value):
        """Change a control. For a choice, `value` is the option itself and not its title."""
        self.fill(label, value)
        self.run()

    def click(self, label):
        assert label in self.buttons
        self.set(label, True)

    def upload(self, label, name, *contents):
        files = [(name, each.encode() if isinstance(each, str) else each, "text/csv") for each in contents]
        uploader = next(each for each in self.app.file_uploader if each.label.startswith(label))
        uploader.set_value(files)
        self.run()
