"""Starts the server. Streamlit's fixed options and the theme are in `.streamlit/config.toml`."""

import errno
import gc
import json
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

import streamlit as st
import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.web.app import show_desk
from review_app.web.guard import VISITOR_HEADER, Guard
from review_app.web.identity import Authenticator
from review_app.web.jobs import Jobs
from review_app.web.rendering import json_response
from review_app.web.routes import routes
from review_app.web.settings import ServerSettings, note_address

_USUAL_PORTS = range(8501, 8601)
_LONGEST_WAIT_S = 10


def run(desk: Desk, settings: ServerSettings, *, open_browser: bool, say: Callable[[str], None]) -> None:
    """Serve the desk until interrupted. `say` prints a line for whoever started it."""
    first, jobs, authenticator = desk.named_benchmark, Jobs(), Authenticator(desk, settings)

    def page() -> None:
        show_desk(desk, first, settings, jobs)

    os.environ.update(
        STREAMLIT_SERVER_ADDRESS=settings.host,
        STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS=" ".join(settings.origins),
        STREAMLIT_SERVER_TRUSTED_USER_HEADERS=json.dumps({VISITOR_HEADER: "visitor"}),
    )
    app = st.App(page, routes=routes(desk, authenticator, settings.origins))
    with _listening(settings) as listener:
        host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
        local = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # `App.run` would let X-Forwarded-For replace the address by which a proxy is trusted.
        config = uvicorn.Config(
            Guard(_without_error_dialogs(app), settings, authenticator),
            proxy_headers=False,
            log_level="warning",
            timeout_graceful_shutdown=2,
        )
        note_address(desk, address := next(iter(settings.origins), local))
        if not authenticator.requires_login:
            address += f"/?token={quote(settings.token, safe='')}"
            local += f"/?token={authenticator.launch_token()}"
        say(f"The desk is open at {address}\nPress Ctrl+C to close it.")
        gc.freeze()
        closing = threading.Event()
        (warm_up := threading.Thread(target=_warm_up, args=[desk, closing], daemon=True)).start()
        if open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[local], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        closing.set()
        warm_up.join(_LONGEST_WAIT_S)  # DuckDB aborts a process that exits while a thread is in a query.
        for job in jobs.stop_all():
            say(f"{job.title}: waiting for the calls in flight. Every reply so far is kept.")
            job.ended.wait()


def _without_error_dialogs(app: ASGIApp) -> ASGIApp:
    """Switch off Streamlit's "Connection error" dialog, which would cover a page that still works offline.

    The switch is in the host's configuration, for which Streamlit has no option and allows no route.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        asks = scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config")
        handler = json_response({"allowedOrigins": [], "blockErrorDialogs": True}) if asks else app
        await handler(scope, receive, send)

    return serve


def _listening(settings: ServerSettings) -> socket.socket:
    """Return a socket that listens on the given port, or else on the first usual one that is free."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    for port in [settings.port] if settings.port else _USUAL_PORTS:
        try:
            listener = socket.create_server((settings.host, port), family=family, backlog=512)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise Refused(f"The desk cannot listen on {settings.host}: {error.strerror}") from None
        else:
            # Connections inherit it. Without it each small response waits 40 ms for an acknowledgement.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refused(f"Port {settings.port or _USUAL_PORTS[0]} is in use. Choose another with --port.")


def _warm_up(desk: Desk, closing: threading.Event) -> None:
    """Sort and rank while the browser is still starting. The pages report what fails."""
    for name in desk.benchmarks():
        if closing.is_set():
            return
        with suppress(ArbiterError, OSError):
            one = desk.using(name)
            one.cards([row["case"] for row in one.queue(1)])
            one.rank()


def _has_screen() -> bool:
    """Return whether there is a display. Without one, `webbrowser` would start a text browser here."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
