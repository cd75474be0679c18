"""Who is asking. The server alone decides it, and so the author of every event."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import HTTPConnection

from review_app.desk import Desk
from review_app.errors import BadInput
from review_app.ledger.access import Person, Role
from review_app.ledger.events import person_name
from review_app.web.settings import ServerSettings, as_address

NAME_COOKIE = "arbiter_name"
_LOGIN_COOKIE = "arbiter_login_"
_MOST_LOGINS = 10


class Visitor(NamedTuple):
    name: str
    role: Role
    logged_in: bool
    """False for someone alone on this machine, who may choose any name."""


class Doorkeeper:
    def __init__(self, desk: Desk, settings: ServerSettings) -> None:
        self._desk, self._settings = desk, settings
        self._login_required = settings.is_shared

    def visitor(self, connection: HTTPConnection) -> Visitor | None:
        """Reads the ledger's database every time, so that a revocation holds at once."""
        self._login_required = self._login_required or bool(self._desk.people())
        if not self._login_required:
            return Visitor(self._chosen_name(connection), Role.OWNER, logged_in=False)
        person = self._vouched_for(connection) or next(iter(self.logins(connection.cookies).values()), None)
        return Visitor(person.name, person.role, logged_in=True) if person and not person.revoked else None

    def logins(self, cookies: Mapping[str, str]) -> dict[str, Person]:
        """The cookies that are valid at this desk, by name."""
        names = [name for name in cookies if name.startswith(_LOGIN_COOKIE)][-_MOST_LOGINS:]
        return {name: person for name in names if (person := self._desk.access.holder(cookies[name]))}

    def _vouched_for(self, connection: HTTPConnection) -> Person | None:
        proxy, names = self._settings.proxy, connection.headers.getlist(self._settings.user_header)
        # Two values mean that the proxy passed on the browser's own header beside its own.
        if proxy and connection.client and as_address(connection.client.host) == proxy and len(names) == 1:
            with suppress(BadInput, UnicodeError):
                return self._desk.access.admit(person_name(names[0].encode("latin-1").decode()))
        return None

    def _chosen_name(self, connection: HTTPConnection) -> str:
        try:
            return person_name(unquote(connection.cookies.get(NAME_COOKIE, "")))
        except BadInput:
            return self._desk.author


def login_cookie_name(token: str) -> str:
    """Cookies ignore the port, so with one fixed name two desks on a host would log each other out."""
    return _LOGIN_COOKIE + hashlib.sha256(token.encode()).hexdigest()[:8]


def workspace_tag(desk: Desk) -> str:
    """Keeps a browser's unsent verdicts from going to another workspace served at the same address."""
    return hashlib.sha256(str(desk.workspace).encode(errors="replace")).hexdigest()[:12]
