"""OpenAI Batch: output and error files, from the Chat Completions, Completions and Responses endpoints."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.harnesses.batches import BatchApi, Request
from review_app.intake.harnesses.values import (
    content_text,
    dig,
    each,
    has,
    model_with_settings,
    name_at,
    prompt_attributes,
    with_tool_calls,
)
from review_app.intake.tables.cells import whole_number


def _recognises(first: Any) -> bool:
    if not has(first, "custom_id", "response"):
        return False
    return has(first.get("error"), "message") if first["response"] is None else has(first["response"], "body")


def _request(line: Any) -> Request | None:
    if not (body := line.get("body")):
        return None
    effort = {"reasoning_effort": body.get("reasoning_effort") or dig(body, "reasoning", "effort")}
    prompt = body.get("messages") or body.get("input") or body.get("prompt")
    return Request(
        model_with_settings(body.get("model"), effort, effort),
        prompt_attributes(prompt, body.get("instructions")),
    )


def _calls(line: Any) -> list[Call]:
    body, status = dig(line, "response", "body"), dig(line, "response", "status_code")
    error = line.get("error") or dig(body, "error")
    if error or not body or status not in (None, "200") or body.get("status") in ("failed", "cancelled"):
        cause = dig(error, "message") or error or (f"HTTP {status}" if status else "There is no response.")
        return [Call(error=as_text(cause))]
    calls = [_response_call(body)] if "output" in body else list(map(_choice_call, body["choices"]))
    calls = calls or [Call(error="The response has no choices.")]
    for call in calls:
        call.model_version = name_at(body, "model")
    # The usage covers all the choices, so it goes with the first alone.
    usage = body.get("usage") or {}
    calls[0].input_tokens = whole_number(usage.get("prompt_tokens", usage.get("input_tokens")))
    calls[0].output_tokens = whole_number(usage.get("completion_tokens", usage.get("output_tokens")))
    return calls


def _response_call(body: Any) -> Call:
    messages = [part["content"] for part in body["output"] if part.get("type") == "message"]
    arguments = [part.get("arguments") for part in body["output"] if part.get("type") == "function_call"]
    return Call(
        with_tool_calls("\n".join(map(content_text, messages)), arguments),
        finish_reason=dig(body, "incomplete_details", "reason") or body.get("status"),
    )


def _choice_call(choice: Any) -> Call:
    message = choice.get("message") or {}
    reply = content_text(message.get("content") or message.get("refusal") or choice.get("text"))
    functions = [tool.get("function") for tool in each(message, "tool_calls")] or each(
        message, "function_call"
    )
    arguments = [dig(function, "arguments") for function in functions]
    return Call(with_tool_calls(reply, arguments), finish_reason=choice.get("finish_reason"))


HARNESS = BatchApi("OpenAI Batch", _request, _calls).harness(_recognises)
