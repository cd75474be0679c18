"""The guard around everything served. Streamlit leaves its websocket, media and metrics open."""

import re
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from review_app.errors import ArbiterError
from review_app.ledger.access import LOGIN_SECONDS, Role
from review_app.web.identity import Authenticator, Visitor
from review_app.web.responses import NO_STORE, refusal
from review_app.web.settings import ServerSettings

IDENTITY_HEADERS = {f"x-arbiter-{part}": part for part in Visitor._fields}
"""How the guard tells Streamlit who is there. A browser's own are removed."""

_PUBLIC = re.compile(r"/invite/[\w-]+|/_stcore/health")
# Whatever is not named here is for owners, so a route added later starts closed.
_FOR_REVIEWERS = re.compile(
    r"/(review|logout)?|/favicon\.png|/manifest\.json|/(static|desk|api/review)/.+"
    r"|(/review)?/_stcore/(stream|health|host-config)"
)
_RESPONSE_HEADERS = {
    "content-security-policy": "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "worker-src 'self' blob:; frame-ancestors 'none'; form-action 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
}
_POLICY_VIOLATION = 1008
_NOT_LOGGED_IN = (
    "You are not logged in. Ask an owner of this desk for an invitation link. "
    "An owner gets their own with `arbiter invite THEIR-NAME`, where the desk runs."
)
_NO_TOKEN = (
    "This desk needs its token. Open the link that it printed when it started, which is new at each start. "
    "A program sends `Authorization: Bearer TOKEN`."
)


class _Denied(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


class Guard:
    def __init__(self, app: ASGIApp, settings: ServerSettings, authenticator: Authenticator) -> None:
        self._app, self._settings, self._authenticator = app, settings, authenticator

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        try:
            self._require_own_site(connection)
            visitor = None if _PUBLIC.fullmatch(scope["path"]) else await self._admitted(connection)
        except _Denied as denied:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return await refusal(connection, denied.status, denied.message)(scope, receive, _hardened(send))
        if visitor and not visitor.logged_in and _opens_the_link(connection):
            return await self._keeping_the_token(connection)(scope, receive, _hardened(send))
        if scope["type"] == "websocket":
            receive = self._rechecking(connection, visitor, receive, send)
        return await self._app(_introduced(scope, visitor), receive, _hardened(send))

    def _keeping_the_token(self, connection: HTTPConnection) -> Response:
        """Move the token from the address, where it would be copied along with a link, to a cookie."""
        url = connection.url.remove_query_params("token")
        response = RedirectResponse(
            str(url.replace(scheme="", netloc="", path="/" + url.path.lstrip("/\\"))), 303, NO_STORE
        )
        response.set_cookie(
            *self._authenticator.token_cookie(connection), LOGIN_SECONDS, httponly=True, samesite="lax"
        )
        return response

    def _require_own_site(self, connection: HTTPConnection) -> None:
        headers = connection.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._settings.knows_host(host):
            raise _Denied(403, "The desk is not served under this name. Its owner can add it with --url.")
        embedded_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-mode") not in ("navigate", "websocket")
        )
        if embedded_elsewhere or (origin is not None and not self._settings.knows_origin(origin, host)):
            raise _Denied(403, "The desk takes no requests from other sites.")

    async def _admitted(self, connection: HTTPConnection) -> Visitor:
        try:
            visitor = await run_in_threadpool(self._authenticator.visitor, connection)
        except ArbiterError:
            raise _Denied(503, "The desk cannot reach its ledger just now. Try again in a moment.") from None
        if visitor is None:
            raise _Denied(401, _NOT_LOGGED_IN if self._authenticator.requires_login else _NO_TOKEN)
        path = connection.scope["path"]
        if visitor.role != Role.OWNER and (".." in path.split("/") or not _FOR_REVIEWERS.fullmatch(path)):
            raise _Denied(403, "This is for owners: it would show which model gave which answer.")
        return visitor

    def _rechecking(
        self, connection: HTTPConnection, visitor: Visitor | None, receive: Receive, send: Send
    ) -> Receive:
        """An open websocket ends with its holder's access."""

        async def checked() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not await self._is_still(connection, visitor):
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        return checked

    async def _is_still(self, connection: HTTPConnection, visitor: Visitor | None) -> bool:
        try:
            return await self._admitted(connection) == visitor
        except _Denied:
            return False


def _opens_the_link(connection: HTTPConnection) -> bool:
    return "token" in connection.query_params and "text/html" in connection.headers.get("accept", "")


def _introduced(scope: Scope, visitor: Visitor | None) -> Scope:
    headers = [(key, value) for key, value in scope["headers"] if not key.startswith(b"x-arbiter-")]
    if visitor:
        told = zip(IDENTITY_HEADERS, visitor, strict=True)
        headers += [(header.encode(), quote(str(value)).encode()) for header, value in told]
    return {**scope, "headers": headers, "visitor": visitor}


def _hardened(send: Send) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
        await send(message)

    return with_headers
