"""A desk served on loopback, for the measurements that need one."""

import http.client
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

_PATIENCE_SECONDS = 120
TOKEN = secrets.token_urlsafe()


class Refusal(Exception):
    pass


class Server:
    def __init__(self, workspace: Path, ledger_url: str | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._workspace = workspace
        self._environment = os.environ | {"ARBITER_LEDGER_URL": ledger_url or "", "ARBITER_TOKEN": TOKEN}

    def start(self) -> None:
        program = Path(sys.executable).with_name("arbiter")
        self._process = subprocess.Popen(
            [program, "serve", "-w", self._workspace, "--port", str(self.port), "--no-browser"],
            env=self._environment,
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.request("GET", "/_stcore/health")
                return
            except OSError:
                time.sleep(0.05)
        self.kill()
        raise SystemExit("The desk did not start.")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def request(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> tuple[http.client.HTTPResponse, bytes]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, _PATIENCE_SECONDS)
        try:
            sent = {"content-type": "application/json", "authorization": f"Bearer {TOKEN}", **(headers or {})}
            connection.request(method, path, None if body is None else json.dumps(body), sent)
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def post(self, path: str, body: object, headers: Mapping[str, str]) -> Any:
        response, content = self.request("POST", path, body, headers)
        if response.status != 200:
            raise Refusal(content.decode())
        return json.loads(content)

    def log_in(self, invitation: str) -> dict[str, str]:
        response, _ = self.request("POST", f"/invite/{invitation}")
        return {"cookie": response.headers["set-cookie"].partition(";")[0]}
