"""Anthropic Message Batches: the results file."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.harnesses import values
from review_app.intake.harnesses.batches import Api, Request
from review_app.intake.harnesses.values import dig, has, text
from review_app.intake.tables import cells

_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def _recognises(first: Any) -> bool:
    return has(first, "custom_id", "result") and has(first["result"], "type")


def _request(line: Any) -> Request | None:
    if not (params := line.get("params")):
        return None
    return Request(
        cells.name(params.get("model")), values.asked(params.get("messages"), params.get("system"))
    )


def _calls(line: Any) -> list[Call]:
    result = line["result"]
    if result["type"] != "succeeded":
        cause = dig(result, "error", "error", "message") or dig(result, "error", "message")
        return [Call("", "", "", error=text(cause or f"The request is {result['type']}."))]
    message = result["message"]
    usage, blocks = message.get("usage") or {}, message["content"]
    # Citations split one sentence over several blocks, so nothing goes between them.
    reply = "".join(text(block["text"]) for block in blocks if block.get("type") == "text")
    reply = values.with_tool_calls(reply, (b.get("input") for b in blocks if b.get("type") == "tool_use"))
    return [
        Call(
            "",
            cells.name(message.get("model")),
            reply,
            input_tokens=values.tokens(*map(usage.get, _INPUT_TOKENS)),
            output_tokens=values.tokens(usage.get("output_tokens")),
        ).ended_with(message.get("stop_reason"))
    ]


HARNESS = Api("Anthropic Message Batches", _request, _calls).harness(_recognises)
