"""One attempt at one call, through pydantic-ai. That takes seconds to import, so import this module late."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import cast

import httpx2
from pydantic_ai import exceptions as faults
from pydantic_ai.direct import model_request
from pydantic_ai.messages import BinaryContent, ModelRequest, ModelResponse, SystemPromptPart, UserPromptPart
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.settings import ModelSettings

from review_app.calling.calls import Options, Prompt, Reply
from review_app.calling.connection import LONGEST_WAIT_S, Connection, key_variable
from review_app.calling.prices import cost_of
from review_app.errors import BadInput, Refused
from review_app.intake.finish_reasons import ending

_SMALLEST_WINDOW = 512
_PADDING = "This line only makes the prompt longer. " * 8
_TIMED_OUT = (408, 504, 524)
_LONGEST_ERROR = 500
_KEY_VARIABLE = re.compile(r"_(?:KEY|TOKEN|SECRET)$|_TOKEN_")
# A shorter one is a word that a local server is given in place of a key, and a reply may well use it.
_SHORTEST_KEY_IN_REPLY, _SHORTEST_KEY_IN_ERROR = 16, 4
_EXTRAS = {"anthropic": "arbiter-desk[anthropic]", "google": "arbiter-desk[google]"}


class Cause(Enum):
    LIMITED = auto()
    """Every call should wait."""
    PASSING = auto()
    UNREACHABLE = auto()
    ITEM = auto()
    """This prompt cannot be taken, whatever becomes of the others."""
    REJECTED = auto()
    FORBIDDEN = auto()
    """Either the key's fault, or a filter's."""
    HOPELESS = auto()


class Failure(Exception):
    """A failed attempt. Its text holds no key, and `billed_usd` is None where the cost is not known."""

    def __init__(
        self,
        cause: Cause,
        text: str,
        advice: str = "",
        wait_s: float | None = None,
        billed_usd: float | None = None,
    ) -> None:
        super().__init__(text)
        self.cause, self.advice, self.wait_s, self.billed_usd = cause, advice, wait_s, billed_usd


class Client:
    def __init__(self, name: str, options: Options) -> None:
        self._name, self._options = name, options
        keys = {value.strip() for variable, value in os.environ.items() if _KEY_VARIABLE.search(variable)}
        self._keys = sorted(keys, key=len, reverse=True)
        self._context_windows: set[int | None] = set()
        try:
            self.connection = Connection(name, options.base_url)
        except ImportError:
            provider = name.partition(":")[0].partition("-")[0]
            extra = _EXTRAS.get(provider, f"pydantic-ai-slim[{provider}]")
            raise Refused(
                f"{name} needs a package that is not installed. Install the extra {extra}."
            ) from None
        except Exception as error:  # Each provider's library has its own, for a missing key or setting.
            if unset := re.search(r"`(\w+)` environment variable", str(error)):
                raise BadInput(
                    f"{name} needs the environment variable {unset[1]}, which is not set."
                ) from None
            hint = " For a server of your own, give --base-url." if "Unknown" in str(error) else ""
            raise BadInput(f"{name} cannot be asked. {self._brief(str(error)).rstrip('.')}.{hint}") from None
        self.model = self.connection.model

    async def ask(self, prompt: Prompt, pages: Sequence[tuple[bytes, str]]) -> Reply:
        """Make one attempt. Raises `Failure`, also for a failure that the server reports as a success."""
        reply = await self._request(prompt, pages)
        if reply.error:
            raise Failure(Cause.PASSING, reply.error, billed_usd=reply.cost_usd)
        if self._may_be_cut(prompt, reply) and reply.input_tokens not in self._context_windows:
            # A server that cuts prompts reports no more tokens for a longer one.
            longer = replace(prompt, text=_PADDING + prompt.text, sampling={"max_tokens": 1})
            check = await self._request(longer, pages)
            reply = replace(reply, cost_usd=reply.cost_usd and reply.cost_usd + (check.cost_usd or 0))
            if check.input_tokens == reply.input_tokens:
                self._context_windows.add(reply.input_tokens)
        if reply.input_tokens in self._context_windows:
            cause = f"the server cut the prompt to {reply.input_tokens:,} tokens"
            remedy = "Raise its context length (OLLAMA_CONTEXT_LENGTH, for Ollama)."
            raise Failure(Cause.ITEM, f"{cause}. {remedy}", billed_usd=reply.cost_usd)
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
        request = ModelRequest([SystemPromptPart(prompt.system), asked] if prompt.system else [asked])
        # The library's own retries would hold up a stop, and count as the call's time.
        settings = prompt.sampling | {"max_retries": 0, "request_timeout": LONGEST_WAIT_S}
        if isinstance(self.model, OpenAIResponsesModel):
            settings["openai_store"] = False  # This API keeps requests unless it is told not to.
        started = time.perf_counter()
        try:
            response = await model_request(
                self.model, [request], model_settings=cast(ModelSettings, settings), instrument=False
            )
        except Exception as error:  # One strange response must not end the round.
            failure = self._failure(error)
            failure.billed_usd = None if _may_be_billed(error) else 0
            raise failure from None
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
        status = error.status_code if isinstance(error, faults.ModelHTTPError) else None
        text = self._brief(
            f"HTTP {status}: {_message(error.body)}"
            if isinstance(error, faults.ModelHTTPError)
            else str(error) or repr(error)
        )
        wait_s = getattr(error, "retry_after", None)
        key = key_variable(self._options.base_url) if self._options.base_url else "the API key"
        address = ", and --base-url, which usually ends in /v1" if self._options.base_url else ""
        match error:
            case faults.ModelAuthenticationError():
                return Failure(Cause.FORBIDDEN if status == 403 else Cause.HOPELESS, text, f"Check {key}.")
            case faults.ModelNotFoundError():
                return Failure(Cause.HOPELESS, text, f"Check the model's name{address}.")
            case faults.ModelQuotaExceededError():
                return Failure(Cause.HOPELESS, text, "The account's quota or credit is used up.")
            case faults.ModelContextWindowExceededError() | faults.ContentFilterError():
                return Failure(Cause.ITEM, text)
            case faults.ModelRequestRejectedError() | faults.ModelInvalidResponseError():
                return Failure(Cause.REJECTED, text)
            case _ if wait_s and wait_s > LONGEST_WAIT_S:
                return Failure(
                    Cause.HOPELESS, text, f"The provider asks for a wait of {wait_s / 60:,.0f} minutes."
                )
            case faults.ModelRateLimitError():
                return Failure(Cause.LIMITED, text, "Try a lower --concurrency.", wait_s)
            case faults.ModelConnectionError() if not isinstance(error, faults.ModelTimeoutError):
                return Failure(Cause.UNREACHABLE, text, f"Is {self.model.base_url} up, and within reach?")
            case faults.ModelAPIError() if status is None or status in (408, 409) or status >= 500:
                return Failure(Cause.PASSING, text, wait_s=wait_s)
        return Failure(Cause.REJECTED, text)

    def _clean(self, text: str, shortest: int = _SHORTEST_KEY_IN_REPLY) -> str:
        for key in self._keys:
            text = text.replace(key, "[key]") if len(key) >= shortest else text
        return text.encode(errors="replace").decode()

    def _brief(self, text: str) -> str:
        return " ".join(self._clean(text, _SHORTEST_KEY_IN_ERROR).split())[:_LONGEST_ERROR]


def _may_be_billed(error: BaseException | None) -> bool:
    """Return whether the model may have worked on a request whose reply never came."""
    if isinstance(error, faults.ModelHTTPError):
        return error.status_code in _TIMED_OUT
    while error and not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        error = error.__cause__
    return error is None


def _message(body: object) -> object:
    while isinstance(body, dict) and (
        inner := body.get("error") or body.get("message") or body.get("detail")
    ):
        body = inner
    return body or "no reason given"
