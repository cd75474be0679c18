"""OpenAI Batch: output and error files, from the Chat Completions, Completions and Responses endpoints."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.harnesses import values
from review_app.intake.harnesses.batches import Api, Request
from review_app.intake.harnesses.values import dig, has, text
from review_app.intake.tables import cells


def _recognises(first: Any) -> bool:
    if not has(first, "custom_id", "response"):
        return False
    return has(first["response"], "body") or (
        first["response"] is None and has(first.get("error"), "message")
    )


def _request(line: Any) -> Request | None:
    if not (body := line.get("body")):
        return None
    effort = {"reasoning_effort": body.get("reasoning_effort") or dig(body, "reasoning", "effort")}
    prompt = body.get("messages") or body.get("input") or body.get("prompt")
    return Request(
        values.contestant(body.get("model"), effort, effort), values.asked(prompt, body.get("instructions"))
    )


def _calls(line: Any) -> list[Call]:
    body, status = dig(line, "response", "body"), dig(line, "response", "status_code")
    error = line.get("error") or dig(body, "error")
    if error or not body or status not in (None, "200") or body.get("status") in ("failed", "cancelled"):
        cause = dig(error, "message") or error or (f"HTTP {status}" if status else "There is no response.")
        return [Call("", "", "", error=text(cause))]
    usage = body.get("usage") or {}
    call = Call(
        "",
        cells.name(body.get("model")),
        "",
        input_tokens=values.tokens(usage.get("prompt_tokens", usage.get("input_tokens"))),
        output_tokens=values.tokens(usage.get("completion_tokens", usage.get("output_tokens"))),
    )
    if "output" in body:
        messages = [part["content"] for part in body["output"] if part.get("type") == "message"]
        arguments = [part.get("arguments") for part in body["output"] if part.get("type") == "function_call"]
        reply = values.with_tool_calls("\n".join(map(values.content_text, messages)), arguments)
        return [
            call._replace(reply=reply).ended_with(
                dig(body, "incomplete_details", "reason") or body.get("status")
            )
        ]
    # The usage covers all the choices, so it goes with the first alone.
    further = call._replace(input_tokens=None, output_tokens=None)
    return [
        (further if index else call)._replace(reply=_reply(choice)).ended_with(choice.get("finish_reason"))
        for index, choice in enumerate(body["choices"])
    ] or [call._replace(error="The response has no choices.")]


def _reply(choice: Any) -> str:
    message = choice.get("message") or {}
    said = values.content_text(message.get("content") or message.get("refusal") or choice.get("text"))
    called = [tool.get("function") for tool in message.get("tool_calls") or ()] or [
        message.get("function_call")
    ]
    return values.with_tool_calls(said, (dig(function, "arguments") for function in called))


HARNESS = Api("OpenAI Batch", _request, _calls).harness(_recognises)
