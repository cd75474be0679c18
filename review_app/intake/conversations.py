"""Conversations, in the shapes in which providers and harnesses write them."""

from typing import Any

from review_app.intake.files.json_text import as_text
from review_app.intake.files.literals import literal
from review_app.intake.harnesses.values import content_text, each, has_any, text_at, with_tool_calls
from review_app.intake.tables.cells import BadValue, folded
from review_app.rows import Row
from scoring.item import ToolCall, Turn

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(("assistant", "ai", "gpt", "model", "bot", "chatbot", "agent"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "observation"), "tool"),
}


def turns_in(value: Any) -> list[Turn]:
    """Return the turns of a list of messages, which may be written as a string. Any other value has none."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{") and ("role" in value or "from" in value):
        value = literal(value.strip())
    messages = value.get("messages") if isinstance(value, dict) else value
    if not isinstance(messages, list) or not all(map(_is_message, messages)):
        return []
    return list(map(_turn, messages))


def asked_part(turns: list[Turn]) -> list[Turn]:
    """Return the turns up to the user's last. What follows that is the model's own work."""
    return turns[: max((at + 1 for at, turn in enumerate(turns) if turn["role"] == "user"), default=0)]


def up_to_reply(turns: list[Turn]) -> list[Turn]:
    """Return a conversation without what the user said after the assistant's last turn, such as "Thanks"."""
    kept = turns[: max((at + 1 for at, turn in enumerate(turns) if turn["role"] != "user"), default=0)]
    return kept if asked_part(kept) and kept[-1]["role"] == "assistant" else turns


def conversation_attributes(turns: list[Turn]) -> Row:
    """Return the question and the messages of the item that a conversation is about."""
    if not (asked := asked_part(turns)):
        raise BadValue("the conversation has no turn of the user")
    return {"question": asked[-1]["content"] or "(no text)"} | ({"messages": asked} if asked[1:] else {})


def split_reply(turns: list[Turn]) -> tuple[list[Turn], str | None]:
    """Return the turns before the assistant's closing one, and its text. That is None if there is none."""
    if not turns or turns[-1]["role"] != "assistant":
        return turns, None
    arguments = (call["arguments"] for call in turns[-1].get("tool_calls", ()))
    return turns[:-1], with_tool_calls(turns[-1]["content"], arguments)


def turn_text(turn: Turn) -> str:
    """Return a turn as plain text, after its role."""
    calls = (f"[calls {call['name']}: {call['arguments']}]" for call in turn.get("tool_calls", ()))
    return f"{turn['role']}: {' '.join(filter(None, (turn['content'], *calls)))}"


def _is_message(value: Any) -> bool:
    return has_any(value, "content", "value", "tool_calls") and bool(_role(value))


def _role(message: Row) -> str | None:
    return _ROLES.get(folded(message.get("role") or message.get("from")))


def _turn(message: Row) -> Turn:
    content = message.get("content", message.get("value"))
    parts = [part for part in each(content) if isinstance(part, dict)]
    if isinstance(content, list) and not all(isinstance(part, str | dict) for part in content):
        content = as_text(content)
    turn = Turn(
        role=str(_role(message)), content=content_text(content) or text_at(message, "error", "message")
    )
    # Anthropic writes tool calls and their results as parts of the content.
    uses = [part for part in parts if part.get("type") == "tool_use"]
    if results := [part for part in parts if part.get("type") == "tool_result"]:
        texts = (*(as_text(part.get("content")) for part in results), turn["content"])
        turn = Turn(role="user" if turn["content"] else "tool", content="\n\n".join(filter(None, texts)))
    if calls := [_tool_call(call) for call in each(message, "tool_calls") + uses if isinstance(call, dict)]:
        turn["tool_calls"] = calls
    if answered := text_at(message, "tool_call_id"):
        turn["tool_call_id"] = answered
    return turn


def _tool_call(call: Row) -> ToolCall:
    inner = call["function"] if isinstance(call.get("function"), dict) else call
    name, arguments = inner.get("name") or inner.get("function"), inner.get("arguments", inner.get("input"))
    found = ToolCall(name=as_text(name), arguments=as_text(arguments))
    if given_id := text_at(call, "id"):
        found["id"] = given_id
    return found
