"""Decides who sent a request. Only the server decides that, and so who signs each event."""

import secrets
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import HTTPConnection

from review_app.desk import Desk
from review_app.errors import BadInput
from review_app.ledger.access import Person, Role
from review_app.names import text_hash
from review_app.web.settings import ServerSettings, as_address

NAME_COOKIE = "arbiter_name"
_LOGIN_COOKIE = "arbiter_login_"
_MOST_LOGINS = 10


class Visitor(NamedTuple):
    """The person who sent a request."""

    name: str
    role: Role
    logged_in: bool
    """False for someone alone on this machine, who may choose any name."""

    @property
    def is_owner(self) -> bool:
        """Whether they may see and decide everything."""
        return self.role == Role.OWNER


class Authenticator:
    """Recognises visitors by the desk's token, a login cookie or a trusted proxy's header."""

    def __init__(self, desk: Desk, settings: ServerSettings) -> None:
        self._desk, self._settings = desk, settings
        self._login_required = settings.is_shared
        self._launch_tokens: set[str] = set()

    @property
    def requires_login(self) -> bool:
        """Whether people log in. Until they do, the desk's token admits its owner."""
        self._login_required = self._login_required or bool(self._desk.people())
        return self._login_required

    def launch_token(self) -> str:
        """Return a token that works once, for a browser's command line, which other users can read."""
        self._launch_tokens.add(token := secrets.token_urlsafe(24))
        return token

    def token_cookie(self, connection: HTTPConnection) -> tuple[str, str]:
        """Return the name and value of the cookie that stands for the token. Cookies ignore the port."""
        name = f"arbiter_token_{connection.scope['server'][1]}"
        return name, text_hash(self._settings.token)

    def _has_token(self, connection: HTTPConnection) -> bool:
        in_link, (name, value) = connection.query_params.get("token", ""), self.token_cookie(connection)
        if in_link in self._launch_tokens:
            self._launch_tokens.discard(in_link)
            return True
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        offered = [
            (in_link, self._settings.token),
            (bearer.strip() if scheme.lower() == "bearer" else "", self._settings.token),
            (connection.cookies.get(name, ""), value),
        ]
        return any(
            secrets.compare_digest(*(text.encode(errors="replace") for text in pair)) for pair in offered
        )

    def visitor(self, connection: HTTPConnection) -> Visitor | None:
        """Return who this is, or None. It reads the database each time, so a revocation holds at once."""
        if not self.requires_login:
            owner = Visitor(self._chosen_name(connection), Role.OWNER, logged_in=False)
            return owner if self._has_token(connection) else None
        person = self._named_by_proxy(connection) or next(iter(self.logins(connection).values()), None)
        return Visitor(person.name, person.role, logged_in=True) if person and not person.revoked else None

    def logins(self, connection: HTTPConnection) -> dict[str, Person]:
        """Return the holder of each login cookie that is valid at this desk, by the cookie's name."""
        cookies = connection.cookies
        names = [name for name in cookies if name.startswith(_LOGIN_COOKIE)][-_MOST_LOGINS:]
        return {name: person for name in names if (person := self._desk.access.holder(cookies[name]))}

    def _named_by_proxy(self, connection: HTTPConnection) -> Person | None:
        proxy, names = self._settings.proxy, connection.headers.getlist(self._settings.user_header)
        # Two values mean that the proxy passed on the browser's own header beside its own.
        if proxy and connection.client and as_address(connection.client.host) == proxy and len(names) == 1:
            with suppress(BadInput, UnicodeError):
                return self._desk.access.admit(Desk.person_name(names[0].encode("latin-1").decode()))
        return None

    def _chosen_name(self, connection: HTTPConnection) -> str:
        try:
            return Desk.person_name(unquote(connection.cookies.get(NAME_COOKIE, "")))
        except BadInput:
            return self._desk.author


def login_cookie_name(token: str) -> str:
    """Return a cookie name for this login. With a fixed one, two desks on a host would log each other out."""
    return _LOGIN_COOKIE + text_hash(token)[:8]


def workspace_tag(desk: Desk) -> str:
    """Return an id of the workspace, so that unsent verdicts never go to another one at the same address."""
    return text_hash(str(desk.workspace))[:12]
