"""A server on this machine that speaks as the providers do, and misbehaves as it is told to."""

import json
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-invented-0123456789abcdef"


@dataclass
class Says:
    text: str
    cut_off: bool = False
    # The rest is for Chat Completions.
    reason: str | None = None
    tokens: int = 10
    prompt_tokens: int = 100
    reasoning_tokens: int = 0


@dataclass
class Fails:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=dict)
    code: str | None = None


@dataclass
class Request:
    path: str
    body: dict
    text: str
    number: int
    """Of the question."""
    attempt: int
    time: float
    headers: str


def rightly(request):
    return Says(f"ANSWER: {1000 + request.number}")


class Provider:
    """`behave` turns a request into `Says`, `Fails`, the bytes of a body, or None to hang up."""

    def __init__(self):
        self.behave, self.version, self.requests, self.asked = rightly, "ash-0601", [], Counter()
        self.billed = []
        self._lock = threading.Lock()
        handler = type("Handler", (_Handler,), {"provider": self})
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def note(self, path, raw, headers):
        text = raw.decode()
        number = int(found[1]) if (found := re.search(r"Question (\d+)", text)) else 0
        with self._lock:
            self.asked[number] += 1
            request = Request(
                path, json.loads(text), text, number, self.asked[number], time.monotonic(), headers
            )
            self.requests.append(request)
        return request

    def numbers_since(self, start):
        return sorted(request.number for request in self.requests[start:])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.provider.note(
            self.path, self.rfile.read(int(self.headers["Content-Length"])), str(self.headers)
        )
        status, headers, answer = 200, {}, self.provider.behave(request)
        if answer is None:
            return
        if isinstance(answer, Fails):
            status, headers = answer.status, answer.headers
            answer = json.dumps({"error": {"message": answer.message, "code": answer.code}}).encode()
        elif isinstance(answer, Says):
            self.provider.billed.append(answer.tokens)
            answer = json.dumps(_body(self.path, answer, self.provider.version)).encode()
        try:
            self.send_response(status)
            for header in (
                {"Content-Type": "application/json", "Content-Length": len(answer)} | headers
            ).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(answer)
        except OSError:
            pass  # The caller was killed.

    def log_message(self, *_):
        pass


def _body(path, says, version):
    if "/messages" in path:
        return {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": version,
            "content": [{"type": "text", "text": says.text}],
            "stop_reason": "max_tokens" if says.cut_off else "end_turn",
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
    if "generateContent" in path:
        content = {"role": "model", "parts": [{"text": says.text}]}
        return {
            "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if says.cut_off else "STOP"}],
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
            "modelVersion": version,
        }
    if "/responses" in path:
        content = [{"type": "output_text", "text": says.text, "annotations": []}]
        return {
            "id": "r",
            "object": "response",
            "created_at": 1,
            "model": version,
            "status": "incomplete" if says.cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if says.cut_off else None,
            "output": [
                {"id": "m", "type": "message", "role": "assistant", "status": "completed", "content": content}
            ],
            "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
        }
    message = {"role": "assistant", "content": says.text}
    return {
        "id": "c",
        "object": "chat.completion",
        "created": 1,
        "model": version,
        "choices": [
            {
                "index": 0,
                "message": message,
                "finish_reason": says.reason or ("length" if says.cut_off else "stop"),
            }
        ],
        "usage": {
            "prompt_tokens": says.prompt_tokens,
            "completion_tokens": says.tokens,
            "total_tokens": says.prompt_tokens + says.tokens + says.reasoning_tokens,
        },
    }
