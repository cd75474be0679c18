"""One attempt at one call, through pydantic-ai. That takes seconds to import, so import this module late."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby
from typing import Any, cast

import httpx2
from pydantic_ai import exceptions as faults
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.settings import ModelSettings

from review_app.calling.budget import cost_of
from review_app.calling.calls import OWN_SERVER, Options, Prompt, Reply
from review_app.calling.connection import LONGEST_WAIT_S, Connection, key_variable
from review_app.errors import BadInput, Refused
from review_app.intake.finish_reasons import ending
from scoring.item import Turn

_SMALLEST_WINDOW = 512
_PADDING = "This line only makes the prompt longer. " * 8
_TIMED_OUT = (408, 504, 524)
_LONGEST_ERROR = 500
_KEY_VARIABLE = re.compile(r"_(?:KEY|TOKEN|SECRET)$|_TOKEN_")
# A short key is often a plain word that a local server accepts, and a reply may well use that word.
_SHORTEST_KEY_IN_REPLY, _SHORTEST_KEY_IN_ERROR = 16, 4


class Cause(Enum):
    """Why an attempt failed, which decides whether to try again."""

    RATE_LIMITED = auto()
    """Every call to the model should wait."""
    TRANSIENT = auto()
    """Another attempt may succeed."""
    UNREACHABLE = auto()
    """There was no connection to the server."""
    ITEM = auto()
    """This prompt cannot be taken, which says nothing of the others."""
    REJECTED = auto()
    """The server refused the request, and may refuse the others too."""
    FORBIDDEN = auto()
    """Either the API key or a content filter is to blame."""
    FATAL = auto()
    """No call to the model can succeed."""


@dataclass
class Failure(Exception):
    """A failed attempt."""

    cause: Cause
    text: str
    """What went wrong. It holds no API key."""
    billed_usd: float | None
    """What the attempt cost, or None if that is not known."""
    advice: str = ""
    wait_s: float | None = None
    """How long the server asked to wait before another attempt."""


class Client(Connection):
    """A connection that makes calls, and strikes every API key out of what comes back."""

    def __init__(self, name: str, options: Options) -> None:
        self._name, self._options = name, options
        keys = {value.strip() for variable, value in os.environ.items() if _KEY_VARIABLE.search(variable)}
        self._keys = sorted(keys, key=len, reverse=True)
        self._context_windows: set[int | None] = set()
        """The token counts to which the server has been found to cut prompts."""
        try:
            super().__init__(name, options.base_url)
        except ImportError:
            provider = name.partition(":")[0].partition("-")[0]
            package = "arbiter-desk" if provider in ("anthropic", "google") else "pydantic-ai-slim"
            raise Refused(
                f"{name} needs a package that is not installed. Install the extra {package}[{provider}]."
            ) from None
        except Exception as error:  # Each provider's library has its own, for a missing key or setting.
            if unset := re.search(r"`(\w+)` environment variable", str(error)):
                raise BadInput(
                    f"{name} needs the environment variable {unset[1]}, which is not set."
                ) from None
            raise BadInput(
                f"{name} cannot be asked. {self._brief(str(error)).rstrip('.')}.",
                *[OWN_SERVER] if "Unknown" in str(error) else [],
            ) from None

    async def ask(self, prompt: Prompt, pages: Sequence[tuple[bytes, str]]) -> Reply:
        """Make one attempt. Raises `Failure`, also for a failure that the server reports as a success."""
        reply = await self._request(prompt, pages)
        if reply.error:
            raise Failure(Cause.TRANSIENT, reply.error, reply.cost_usd)
        if self._may_be_cut(prompt, reply) and reply.input_tokens not in self._context_windows:
            # A server that cuts prompts reports no more tokens for a longer one.
            longer = replace(prompt, text=_PADDING + prompt.text, sampling={"max_tokens": 1})
            check = await self._request(longer, pages)
            reply = replace(reply, cost_usd=reply.cost_usd and reply.cost_usd + (check.cost_usd or 0))
            if check.input_tokens == reply.input_tokens:
                self._context_windows.add(reply.input_tokens)
        if reply.input_tokens in self._context_windows:
            raise Failure(
                Cause.ITEM,
                f"the server cut the prompt to {reply.input_tokens:,} tokens. "
                "Raise its context length (OLLAMA_CONTEXT_LENGTH, for Ollama).",
                reply.cost_usd,
            )
        return reply

    def _may_be_cut(self, prompt: Prompt, reply: Reply) -> bool:
        """Return whether the tokens that a server counted are fewer than the words, or just fill a window."""
        tokens = reply.input_tokens or 0
        if tokens < _SMALLEST_WINDOW or not (self._options.base_url or self._name.startswith("ollama:")):
            return False
        # Some versions of Ollama keep half of the window, and a few tokens more.
        fills_window = -1 <= (tokens + 1) % _SMALLEST_WINDOW - 1 <= 4
        return fills_window or tokens < max(len(prompt.text.split()), prompt.size / 6)

    async def _request(self, prompt: Prompt, pages: Sequence[tuple[bytes, str]]) -> Reply:
        images = [BinaryContent(content, media_type=media_type) for content, media_type in pages]
        asked = UserPromptPart([*images, prompt.text] if images else prompt.text)
        system = [SystemPromptPart(prompt.system)] if prompt.system else []
        messages = _as_messages([*system, *_earlier_parts(prompt.turns), asked])
        # The library's own retries would hold up a stop, and count as the call's time.
        settings = prompt.sampling | {"max_retries": 0, "request_timeout": LONGEST_WAIT_S}
        if isinstance(self.model, OpenAIResponsesModel):
            settings["openai_store"] = False  # This API keeps requests unless it is told not to.
        started = time.perf_counter()
        try:
            response = await model_request(
                self.model, messages, model_settings=cast(ModelSettings, settings), instrument=False
            )
        except Exception as error:  # One strange response must not end the round.
            raise self._failure(error) from None
        return self._reply(response, time.perf_counter() - started)

    def _reply(self, response: ModelResponse, seconds: float) -> Reply:
        usage, details = response.usage, response.provider_details or {}
        counted = bool(usage.input_tokens or usage.output_tokens)
        billed = None if usage.cost is None or self._options.price else float(usage.cost)
        listed = cost_of(self._name, self._options, usage) if counted else None
        refusal = details.get("refusal")
        reason = self._brief(str(details.get("finish_reason") or response.finish_reason or "")) or None
        cut_off, error = ending(reason, response.text or "")
        return Reply(
            reply=self._clean(response.text or (refusal if isinstance(refusal, str) else "")),
            reasoning=self._clean(response.thinking or "") or None,
            model_version=self._clean(response.model_name or "") or None,
            input_tokens=usage.input_tokens if counted else None,
            output_tokens=usage.output_tokens if counted else None,
            cost_usd=listed if billed is None else billed,
            latency_s=round(seconds, 6),
            cut_off=cut_off,
            finish_reason=reason,
            error=error,
        )

    def _failure(self, error: Exception) -> Failure:
        if isinstance(error, faults.ModelHTTPError):
            status, text = error.status_code, f"HTTP {error.status_code}: {_message(error.body)}"
            may_be_billed = status in _TIMED_OUT
        else:
            status, text, may_be_billed = None, str(error) or repr(error), _reached_the_server(error)
        wait_s = getattr(error, "retry_after", None)
        cause, advice = self._diagnose(error, status, wait_s)
        return Failure(cause, self._brief(text), None if may_be_billed else 0, advice, wait_s)

    def _diagnose(self, error: Exception, status: int | None, wait_s: float | None) -> tuple[Cause, str]:
        """Return the cause of an error, with advice for when it ends the round."""
        url = self._options.base_url
        match error:
            case faults.ModelAuthenticationError():
                key = key_variable(url) if url else "the API key"
                return Cause.FORBIDDEN if status == 403 else Cause.FATAL, f"Check {key}."
            case faults.ModelNotFoundError():
                address = ", and the server's address, which usually ends in /v1" if url else ""
                return Cause.FATAL, f"Check the model's name{address}."
            case faults.ModelQuotaExceededError():
                return Cause.FATAL, "The account's quota or credit is used up."
            case faults.ModelContextWindowExceededError() | faults.ContentFilterError():
                return Cause.ITEM, ""
            case faults.ModelRequestRejectedError() | faults.ModelInvalidResponseError():
                return Cause.REJECTED, ""
            case _ if wait_s and wait_s > LONGEST_WAIT_S:
                return Cause.FATAL, f"The provider asks for a wait of {wait_s / 60:,.0f} minutes."
            case faults.ModelRateLimitError():
                return Cause.RATE_LIMITED, ""
            case faults.ModelConnectionError() if not isinstance(error, faults.ModelTimeoutError):
                return Cause.UNREACHABLE, f"Is {self.model.base_url} up, and within reach?"
            case faults.ModelAPIError() if status is None or status in (408, 409) or status >= 500:
                return Cause.TRANSIENT, ""
        return Cause.REJECTED, ""

    def _clean(self, text: str, shortest: int = _SHORTEST_KEY_IN_REPLY) -> str:
        """Return a text without API keys of at least the `shortest` length, and without lone surrogates."""
        for key in self._keys:
            text = text.replace(key, "[key]") if len(key) >= shortest else text
        return text.encode(errors="replace").decode()

    def _brief(self, text: str) -> str:
        """Return an error's text as one short line without API keys."""
        return " ".join(self._clean(text, _SHORTEST_KEY_IN_ERROR).split())[:_LONGEST_ERROR]


def _reached_the_server(error: BaseException | None) -> bool:
    """Return whether a connection was made, so that the model may have worked on the request."""
    while error and not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        error = error.__cause__
    return error is None


def _message(body: object) -> object:
    """Return the innermost message of an error's body."""
    while isinstance(body, dict) and (
        inner := body.get("error") or body.get("message") or body.get("detail")
    ):
        body = inner
    return body or "no reason given"


def _earlier_parts(turns: Sequence[Turn]) -> Iterator[ModelRequestPart | ModelResponsePart]:
    """Yield a conversation in the library's terms. A result with no id answers the oldest open call."""
    open_calls: dict[str, str] = {}
    for number, turn in enumerate(turns):
        role, text = turn["role"], turn["content"]
        if role == "tool" and open_calls:
            call_id = (
                turn["tool_call_id"] if turn.get("tool_call_id") in open_calls else next(iter(open_calls))
            )
            yield ToolReturnPart(open_calls.pop(call_id), text, call_id)
        elif text:
            yield (
                TextPart(text)
                if role == "assistant"
                else SystemPromptPart(text)
                if role == "system"
                else UserPromptPart(text)
            )
        for place, call in enumerate(turn.get("tool_calls", ())):
            open_calls[call_id := call.get("id") or f"call_{number}_{place}"] = call["name"]
            yield ToolCallPart(call["name"], call["arguments"], call_id)


def _as_messages(parts: Sequence[Any]) -> list[ModelMessage]:
    """Return the parts with the model's own gathered into responses, and the others into requests."""
    runs = groupby(parts, lambda part: isinstance(part, TextPart | ToolCallPart))
    return [ModelResponse([*run]) if is_own else ModelRequest([*run]) for is_own, run in runs]
