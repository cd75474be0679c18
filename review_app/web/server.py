"""Starting the server."""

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
from streamlit.web.bootstrap import load_config_options

from review_app.desk import Desk
from review_app.errors import ArbiterError, Refused
from review_app.web.app import show_desk
from review_app.web.guard import IDENTITY_HEADERS, Guard
from review_app.web.identity import Authenticator
from review_app.web.jobs import Jobs
from review_app.web.responses import json_response
from review_app.web.routes import routes
from review_app.web.settings import ServerSettings, note_address
from review_app.web.theme import THEME

_USUAL_PORTS = range(8501, 8601)
_STREAMLIT_OPTIONS = {
    "browser.gatherUsageStats": False,
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.baseUrlPath": "",
    "server.enableStaticServing": False,
    "server.enableAgentApi": False,
    "server.trustedUserHeaders": json.dumps(IDENTITY_HEADERS),
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    # A full collection after every rerun costs five times the rerun itself.
    "runner.postScriptGC": False,
    "client.toolbarMode": "viewer",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
}


def run(desk: Desk, settings: ServerSettings, *, open_browser: bool, say: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    first, jobs, authenticator = desk.named_benchmark, Jobs(), Authenticator(desk, settings)
    with _listening(settings) as listener:
        host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
        local = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # Not `App.run`: it lets X-Forwarded-For replace the address by which a proxy is trusted.
        config = uvicorn.Config(
            _application(desk, first, settings, jobs, authenticator),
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
        threading.Thread(target=_warm_up, args=[desk], daemon=True).start()
        if open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[local], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        for job in jobs.stop_all():
            say(f"{job.title}: waiting for the calls in flight. Every reply so far is kept.")
            job.ended.wait()


def _application(
    desk: Desk,
    first_benchmark: str | None,
    settings: ServerSettings,
    jobs: Jobs,
    authenticator: Authenticator,
) -> ASGIApp:
    def page() -> None:
        show_desk(desk, first_benchmark, settings, jobs)

    app = st.App(page, routes=routes(desk, authenticator, settings.origins))
    place = {"server.address": settings.host, "server.corsAllowedOrigins": list(settings.origins)}
    load_config_options(_STREAMLIT_OPTIONS | THEME | place)
    return Guard(_without_error_dialogs(app), settings, authenticator)


def _without_error_dialogs(app: ASGIApp) -> ASGIApp:
    """Streamlit's "Connection error" would cover a page that works on offline, and take its keyboard.

    The switch is in the host's configuration, for which Streamlit has no option and allows no route.
    """

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        asks = scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config")
        handler = json_response({"allowedOrigins": [], "blockErrorDialogs": True}) if asks else app
        await handler(scope, receive, send)

    return serve


def _listening(settings: ServerSettings) -> socket.socket:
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


def _warm_up(desk: Desk) -> None:
    """Sort and rank while the browser is still starting. The pages report what fails."""
    for name in desk.benchmarks():
        with suppress(ArbiterError, OSError):
            one = desk.using(name)
            one.cards([row["case"] for row in one.queue(1)])
            one.rank()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
