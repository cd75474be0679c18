"""Gemini batches: the output of the Gemini API, and of Vertex AI, which repeats each request."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.harnesses import values
from review_app.intake.harnesses.batches import Api, Request
from review_app.intake.harnesses.values import dig, has, text
from review_app.intake.tables import cells
from review_app.intake.tables.table import header_key

_ID_KEYS = [("key",), ("customid",), ("id", "requestid", "item", "itemid")]


def _get(value: Any, name: str) -> Any:
    """The REST API writes `modelVersion`, and the SDK `model_version`."""
    members = value.items() if isinstance(value, dict) else ()
    return next((member for key, member in members if header_key(key) == header_key(name)), None)


def _recognises(first: Any) -> bool:
    if any(_get(dig(first, "response"), key) for key in ("candidates", "promptFeedback", "usageMetadata")):
        return True
    if has(dig(first, "request"), "contents"):
        return any(key in first for key in ("status", "response", "error"))
    return has(first, "key") and any(has(first.get(key), "code", "message") for key in ("error", "status"))


def _id(line: Any) -> Any:
    places = (line, line.get("metadata"), dig(line, "request", "labels"))
    return next((place[key] for place in places if (key := values.named(place, _ID_KEYS))), None)


def _request(line: Any) -> Request | None:
    if not has(request := dig(line, "request"), "contents"):
        return None
    turns = request["contents"] if isinstance(request["contents"], list) else [request["contents"]]
    messages = [{"role": turn.get("role") or "user", "content": _parts(turn)} for turn in turns]
    model = cells.name(request.get("model")).rpartition("models/")[2]
    return Request(model, values.asked(messages, _parts(_get(request, "systemInstruction"))))


def _parts(content: Any) -> list[Any]:
    parts = dig(content, "parts") or []
    return [
        part["text"] if part.get("text") is not None else {"type": "file", "source": _get(part, "inlineData")}
        for part in (parts if isinstance(parts, list) else [parts])
    ]


def _calls(line: Any) -> list[Call]:
    response = line.get("response")
    error = line.get("error") or dig(response, "error") or (not response and line.get("status"))
    candidates = dig(response, "candidates")
    # A blocked prompt is a refusal, which is an answer.
    if error or not (candidates or _get(_get(response, "promptFeedback"), "blockReason")):
        cause = dig(error, "message") or error or line.get("status") or "There is no response."
        return [Call("", "", "", error=text(cause))]
    model, usage = cells.name(_get(response, "modelVersion")), _get(response, "usageMetadata")
    first, *further = (
        Call("", model, _reply(candidate)).ended_with(_get(candidate, "finishReason"))
        for candidate in candidates or [{}]
    )
    first = first._replace(
        input_tokens=values.tokens(_get(usage, "promptTokenCount")),
        output_tokens=values.tokens(_get(usage, "candidatesTokenCount"), _get(usage, "thoughtsTokenCount")),
    )
    return [first, *further]


def _reply(candidate: Any) -> str:
    parts = [part for part in dig(candidate, "content", "parts") or () if not part.get("thought")]
    arguments = [dig(_get(part, "functionCall"), "args") for part in parts]
    return values.with_tool_calls("".join(text(part.get("text")) for part in parts), arguments)


HARNESS = Api("Gemini batch", _request, _calls, _id).harness(_recognises)
