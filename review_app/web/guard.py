"""Access control around everything served. Streamlit itself leaves its websocket, media and metrics open."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from review_app.errors import ArbiterError
from review_app.ledger.access import LOGIN_SECONDS
from review_app.web.identity import Authenticator, Visitor
from review_app.web.rendering import NO_STORE, refusal
from review_app.web.settings import ServerSettings

VISITOR_HEADER = "x-arbiter-visitor"
"""Tells Streamlit who is there. The guard overwrites any that a browser sends."""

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
_CLOSE_WEBSOCKET = WebSocketClose(WS_1008_POLICY_VIOLATION)
_NOT_LOGGED_IN = (
    "You are not logged in. Ask an owner of this desk for an invitation link. "
    "An owner gets their own with `arbiter invite THEIR-NAME`, where the desk runs."
)
_NO_TOKEN = (
    "This desk needs its token. Open the link that it printed when it started, which is new at each start. "
    "A program sends `Authorization: Bearer TOKEN`."
)


@dataclass(frozen=True)
class Guard:
    """ASGI middleware that refuses a request, or passes it on with its visitor as `request.user`."""

    app: ASGIApp
    settings: ServerSettings
    authenticator: Authenticator

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection, is_websocket, app = HTTPConnection(scope), scope["type"] == "websocket", self.app
        try:
            self._require_own_site(connection)
            visitor = scope["user"] = (
                None if _PUBLIC.fullmatch(scope["path"]) else await self._admit(connection)
            )
        except HTTPException as denied:
            app = _CLOSE_WEBSOCKET if is_websocket else refusal(connection, denied.status_code, denied.detail)
        else:
            MutableHeaders(scope=scope)[VISITOR_HEADER] = json.dumps(visitor)
            if is_websocket:
                receive = self._rechecking(connection, receive, send)
            elif visitor and not visitor.logged_in and _opens_the_link(connection):
                app = self._move_token_to_cookie(connection)
        return await app(scope, receive, _hardened(send))

    def _move_token_to_cookie(self, connection: HTTPConnection) -> Response:
        """Redirect to the address without the token, where it would be copied along with a link."""
        url = connection.url.remove_query_params("token")
        response = RedirectResponse(
            url.replace(scheme="", netloc="", path="/" + url.path.lstrip("/\\")), 303, NO_STORE
        )
        response.set_cookie(
            *self.authenticator.token_cookie(connection), LOGIN_SECONDS, httponly=True, samesite="lax"
        )
        return response

    def _require_own_site(self, connection: HTTPConnection) -> None:
        headers = connection.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self.settings.knows_host(host):
            raise HTTPException(
                403, "The desk is not served under this name. Its owner can add it with --url."
            )
        embedded_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-mode") not in ("navigate", "websocket")
        )
        if embedded_elsewhere or (origin is not None and not self.settings.knows_origin(origin, host)):
            raise HTTPException(403, "The desk takes no requests from other sites.")

    async def _admit(self, connection: HTTPConnection) -> Visitor:
        """Return the visitor, or raise if there is none or their role does not reach this path."""
        try:
            visitor = await run_in_threadpool(self.authenticator.visitor, connection)
        except ArbiterError:
            raise HTTPException(
                503, "The desk cannot reach its ledger just now. Try again in a moment."
            ) from None
        if visitor is None:
            raise HTTPException(401, _NOT_LOGGED_IN if self.authenticator.requires_login else _NO_TOKEN)
        path = connection.scope["path"]
        if not visitor.is_owner and (".." in path.split("/") or not _FOR_REVIEWERS.fullmatch(path)):
            raise HTTPException(403, "This is for owners: it would show which model gave which answer.")
        return visitor

    def _rechecking(self, connection: HTTPConnection, receive: Receive, send: Send) -> Receive:
        """Wrap `receive`, so that an open websocket is closed once its holder's access has changed."""

        async def checked() -> Message:
            message = await receive()
            with suppress(HTTPException):
                if message["type"] != "websocket.receive" or await self._admit(connection) == connection.user:
                    return message
            await _CLOSE_WEBSOCKET(connection.scope, receive, send)
            return {"type": "websocket.disconnect", "code": WS_1008_POLICY_VIOLATION}

        return checked


def _opens_the_link(connection: HTTPConnection) -> bool:
    """Return whether a browser is following the link that the desk printed when it started."""
    return "token" in connection.query_params and "text/html" in connection.headers.get("accept", "")


def _hardened(send: Send) -> Send:
    """Wrap `send`, so that every response carries the security headers."""

    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
        await send(message)

    return with_headers
