"""Anthropic Message Batches: the results file."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.harnesses.batches import BatchApi, Request
from review_app.intake.harnesses.values import (
    has,
    name_at,
    prompt_attributes,
    text_at,
    tokens,
    with_tool_calls,
)


def _recognises(first: Any) -> bool:
    return has(first, "custom_id", "result") and has(first["result"], "type")


def _request(line: Any) -> Request | None:
    if not (params := line.get("params")):
        return None
    return Request(name_at(params, "model"), prompt_attributes(params.get("messages"), params.get("system")))


def _calls(line: Any) -> list[Call]:
    result = line["result"]
    if result["type"] != "succeeded":
        cause = text_at(result, "error", "error", "message") or text_at(result, "error", "message")
        return [Call(error=cause or f"The request is {result['type']}.")]
    message = result["message"]
    usage, blocks = message.get("usage"), message["content"]
    # Citations split one sentence over several blocks, so nothing goes between them.
    reply = "".join(as_text(block["text"]) for block in blocks if block.get("type") == "text")
    call = Call(
        with_tool_calls(reply, (block.get("input") for block in blocks if block.get("type") == "tool_use")),
        model_version=name_at(message, "model"),
        input_tokens=tokens(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        output_tokens=tokens(usage, "output_tokens"),
        finish_reason=message.get("stop_reason"),
    )
    return [call]


HARNESS = BatchApi("Anthropic Message Batches", _request, _calls).harness(_recognises)
