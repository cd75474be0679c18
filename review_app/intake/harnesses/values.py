"""Taking values out of a log, whose optional parts differ between versions of a harness."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import as_text
from review_app.intake.tables.cells import BadValue, amount, clean_name, share, whole_number
from review_app.intake.tables.table import header_key
from review_app.names import name_key
from review_app.rows import Row

_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_MEDIA_PARTS = ("image", "image_url", "input_image", "audio", "video", "document", "file", "input_file")


def dig(value: Any, *path: str | int) -> Any:
    """Return the value at a path of keys and list indexes, or None if any step is missing."""
    with suppress(LookupError, TypeError):
        for step in path:
            value = None if isinstance(value, str) else value[step]
        return value
    return None


def each(value: Any, *path: str | int) -> list[Any]:
    """Return the list at a path. A missing value gives an empty list, and a single one a list of one."""
    found = dig(value, *path)
    return found if isinstance(found, list) else [] if found is None else [found]


def text_at(value: Any, *path: str | int) -> str:
    """Return the value at a path as text, which is empty if the value is missing."""
    return as_text(dig(value, *path))


def name_at(value: Any, *path: str | int) -> str:
    """Return the name or id at a path, which is empty if it is missing."""
    return clean_name(dig(value, *path))


def has(value: Any, *keys: str) -> bool:
    """Return whether a value is an object with all these keys."""
    return isinstance(value, dict) and all(key in value for key in keys)


def has_any(value: Any, *keys: str) -> bool:
    """Return whether a value is an object with one or more of these keys."""
    return any(has(value, key) for key in keys)


def total(*amounts: Any) -> float | None:
    """Return the sum of the amounts that are known, or None if none is."""
    known = [number for number in map(amount, amounts) if number is not None]
    return sum(known) if known else None


def tokens(usage: Any, *keys: str) -> int | None:
    """Return the sum of the counts under these keys, or None if none is known."""
    return whole_number(total(*(dig(usage, key) for key in keys)))


def seconds(*milliseconds: Any) -> float | None:
    """Return the sum of times in milliseconds as seconds, or None if none is known."""
    time = total(*milliseconds)
    return time and time / 1000


def score(value: Any) -> float | None:
    """Return a score from 0 to 1, or None for anything that is not on that scale."""
    with suppress(BadValue):
        return share(value)
    return None


def key_named(members: Any, tiers: Iterable[Iterable[str]]) -> str:
    """Return the key that has a value and one of these names, or "". Earlier tiers of names come first."""
    present = {header_key(key): key for key, value in (members or {}).items() if value not in (None, "")}
    return next((present[key] for tier in tiers for key in sorted(tier) if key in present), "")


def content_text(content: Any) -> str:
    """Return a message's text, without reasoning and tool calls."""
    if not isinstance(content, list):
        return as_text(content)
    parts = []
    for part in content:
        if isinstance(part, str):
            parts.append(part)
        elif (kind := part.get("type", "text")) in _TEXT_PARTS:
            parts.append(as_text(part.get("text", part.get("refusal"))))
        elif kind in _MEDIA_PARTS:
            parts.append(f"[{kind.removeprefix('input_').removesuffix('_url')}]")
    return "\n".join(parts)


def prompt_attributes(messages: Any, system: Any = None) -> Row:
    """Return the item that a prompt or a list of chat messages describes.

    The last user message is the question, the others are its context, and any images are its document.
    """
    turns = messages if isinstance(messages, list) else [{"role": "user", "content": messages}]
    contents = [dig(turn, "content") for turn in turns]
    texts = list(map(content_text, contents))
    asking = [at for at, turn in enumerate(turns) if name_key(text_at(turn, "role")) == "user"]
    return {
        "question": texts.pop(asking[-1]) if asking else "",
        "context": "\n\n".join(filter(None, [content_text(system), *texts])),
        "document": embedded([content for content in contents if isinstance(content, list)]),
    }


def with_tool_calls(reply: str, arguments: Iterable[Any]) -> str:
    """Return a reply followed by its tool calls' arguments, since structured output often comes that way."""
    return "\n".join(filter(None, (reply, *map(as_text, arguments))))


def model_with_settings(model: Any, settings: Mapping[str, Any], names: Iterable[str]) -> str:
    """Return a model's name, with those of the named settings that are set. Each is ranked apart."""
    chosen = ", ".join(
        f"{name}={as_text(settings[name])}" for name in names if settings.get(name) is not None
    )
    return f"{clean_name(model)} ({chosen})" if chosen else clean_name(model)


def accepted_answers(target: Any) -> str | list[str] | None:
    """Return the reference that a harness's target gives. None means that it gives none, not "abstain"."""
    accepted = [text for answer in each(target) if (text := as_text(answer).strip())]
    return accepted if accepted[1:] else next(iter(accepted), None)
