"""Gemini batches: the output of the Gemini API, and of Vertex AI, which repeats each request."""

from typing import Any

from pydantic.alias_generators import to_snake

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.harnesses.batches import BatchApi, Request
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    has_any,
    key_named,
    name_at,
    prompt_attributes,
    text_at,
    total,
    with_tool_calls,
)
from review_app.intake.tables.cells import clean_name, whole_number

_ID_KEYS = [("key",), ("customid",), ("id", "requestid", "item", "itemid")]


def _get(value: Any, name: str) -> Any:
    """Return a member by the REST API's name, such as `modelVersion`, or the SDK's, `model_version`."""
    return dig(value, name) or dig(value, to_snake(name))


def _recognises(first: Any) -> bool:
    if any(_get(dig(first, "response"), key) for key in ("candidates", "promptFeedback", "usageMetadata")):
        return True
    if has(dig(first, "request"), "contents"):
        return has_any(first, "status", "response", "error")
    return has(first, "key") and any(has(first.get(key), "code", "message") for key in ("error", "status"))


def _id(line: Any) -> Any:
    places = (line, line.get("metadata"), dig(line, "request", "labels"))
    return next((place[key] for place in places if (key := key_named(place, _ID_KEYS))), None)


def _request(line: Any) -> Request | None:
    if not has(request := dig(line, "request"), "contents"):
        return None
    messages = [
        {"role": turn.get("role") or "user", "content": _parts(turn)} for turn in each(request, "contents")
    ]
    model = name_at(request, "model").rpartition("models/")[2]
    return Request(model, prompt_attributes(messages, _parts(_get(request, "systemInstruction"))))


def _parts(content: Any) -> list[Any]:
    return [
        {"type": "file", "source": _get(part, "inlineData")} if part.get("text") is None else part["text"]
        for part in each(content, "parts")
    ]


def _calls(line: Any) -> list[Call]:
    response, status = line.get("response"), line.get("status")
    error, candidates = line.get("error") or dig(response, "error"), dig(response, "candidates")
    # A blocked prompt is a refusal, which is an answer.
    if error or not (candidates or _get(_get(response, "promptFeedback"), "blockReason")):
        cause = error or status or "There is no response."
        return [Call(error=as_text(dig(cause, "message") or cause))]
    version, usage = clean_name(_get(response, "modelVersion")), _get(response, "usageMetadata")
    calls = [
        Call(_reply(candidate), model_version=version, finish_reason=_get(candidate, "finishReason"))
        for candidate in candidates or [{}]
    ]
    calls[0].input_tokens = whole_number(_get(usage, "promptTokenCount"))
    calls[0].output_tokens = whole_number(
        total(_get(usage, "candidatesTokenCount"), _get(usage, "thoughtsTokenCount"))
    )
    return calls


def _reply(candidate: Any) -> str:
    parts = [part for part in each(candidate, "content", "parts") if not part.get("thought")]
    arguments = [dig(_get(part, "functionCall"), "args") for part in parts]
    return with_tool_calls("".join(text_at(part, "text") for part in parts), arguments)


HARNESS = BatchApi("Gemini batch", _request, _calls, _id).harness(_recognises)
