"""The connection to a model: which key goes to which server, and which settings the requests really hold."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import httpx2
import orjson
from openai.types.chat import ChatCompletion
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class
from pydantic_ai.providers.openai import OpenAIProvider

LONGEST_WAIT_S = 600
_OBSERVED_PROVIDERS = ("openai", "openai-chat", "openai-responses", "anthropic", "google")
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_NAMES_IN_REQUESTS = {
    "temperature": "temperature",
    "top_p": "top_?p",
    "seed": "seed",
    "stop_sequences": "stop(_?sequences)?",
    "max_tokens": "max_?(output|completion)?_?tokens",
    "thinking": "(thinking|reasoning)(_?config|_effort)?",
}


class Connection:
    """A connection to the model `name`, at `base_url` or, if that is None, at its provider."""

    def __init__(self, name: str, base_url: str | None) -> None:
        self.settings_sent: set[str] | None = None
        """The sampling settings that the first request held, or None if no request has been seen.

        The library leaves out those that a model lacks, often silently.
        """
        self.http = httpx2.AsyncClient(
            timeout=httpx2.Timeout(LONGEST_WAIT_S, connect=10),
            limits=httpx2.Limits(max_connections=None),
            event_hooks={"request": [self._note_settings]},
        )
        self.model = self._chat_model(name, base_url) if base_url else infer_model(name, self._provider)

    async def _note_settings(self, request: httpx2.Request) -> None:
        if self.settings_sent is None and request.content:
            names = " ".join(_names_in(orjson.loads(request.content))).lower()
            self.settings_sent = {
                setting for setting, name in _NAMES_IN_REQUESTS.items() if re.search(rf"\b{name}\b", names)
            }

    def _provider(self, name: str) -> Provider[Any]:
        if name not in _OBSERVED_PROVIDERS:
            return infer_provider(name)
        return infer_provider_class(name)(http_client=self.http)  # type: ignore[call-arg]

    def _chat_model(self, name: str, base_url: str) -> Model:
        key = os.environ.get(key_variable(base_url), "").strip() or "none"
        provider = OpenAIProvider(base_url=base_url, api_key=key, http_client=self.http)

        async def send_only_this_key(request: httpx2.Request) -> None:
            # The library adds an organisation and further headers from OpenAI's variables.
            for header in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[header]
            request.headers["Authorization"] = f"Bearer {key}"

        if not _is_openai(base_url):
            self.http.event_hooks["request"].append(send_only_this_key)
        if str(urlsplit(base_url).hostname).endswith((".openai.com", ".azure.com")):
            return _ChatModel(name, provider=provider)
        # Other servers know the limit by its older name, and may pass over the newer in silence.
        profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=False)
        return _ChatModel(name, provider=provider, profile=profile)


def key_variable(base_url: str) -> str:
    """Return the variable whose key is sent to this server. OpenAI's key goes to OpenAI alone."""
    return "OPENAI_API_KEY" if _is_openai(base_url) else "ARBITER_API_KEY"


def _is_openai(base_url: str) -> bool:
    return urlsplit(base_url)[:2] == ("https", "api.openai.com")


def _names_in(body: object) -> Iterator[str]:
    """Yield the name of every member of a JSON object, and of the objects nested in it."""
    for name, value in body.items() if isinstance(body, dict) else ():
        yield name
        yield from _names_in(value)


class _ChatModel(OpenAIChatModel):
    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        """Count reasoning tokens as output, where a server bills them and shows them only in the total."""
        completion = super().validate_completion(response)
        if usage := completion.usage:
            usage.completion_tokens = max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens)
        return completion
