"""Taking values out of a log, whose optional parts differ between versions of a harness."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from review_app.intake.collector import Collector
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import JsonFile, as_text
from review_app.intake.files.source import Source
from review_app.intake.item_identity import comparable, is_another_question
from review_app.intake.tables import cells
from review_app.intake.tables.cells import BadCell
from review_app.intake.tables.table import header_key
from review_app.names import name_key

_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_MEDIA_PARTS = ("image", "image_url", "input_image", "audio", "video", "document", "file", "input_file")


def dig(value: Any, *path: str | int) -> Any:
    """None where any step is missing."""
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and -len(value) <= step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def has(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)


def text(value: Any) -> str:
    return "" if value is None else as_text(value)


def total(*values: Any) -> float | None:
    """The sum of those that are known."""
    known = [n for value in values if value is not None and (n := cells.amount(value)) is not None]
    return sum(known) if known else None


def tokens(*values: Any) -> int | None:
    known = [n for value in values if value is not None and (n := cells.whole_number(value)) is not None]
    return sum(known) if known else None


def seconds(*milliseconds: Any) -> float | None:
    time = total(*milliseconds)
    return time and time / 1000


def score(value: Any) -> float | None:
    """None for anything that is not on the scale from 0 to 1."""
    with suppress(BadCell):
        return None if value is None else cells.share(value)
    return None


def named(values: Any, tiers: Iterable[Iterable[str]]) -> str | None:
    """The author's own key for something, by the headers that tables use for it."""
    present = {header_key(key): key for key, value in (values or {}).items() if value not in (None, "")}
    return next((present[key] for tier in tiers for key in sorted(tier) if key in present), None)


def content_text(content: Any) -> str:
    """A message's text, less reasoning and tool calls."""
    if not isinstance(content, list):
        return text(content)
    parts = []
    for part in content:
        if isinstance(part, str):
            parts.append(str(part))
        elif (kind := part.get("type", "text")) in _TEXT_PARTS:
            parts.append(text(part.get("text", part.get("refusal"))))
        elif kind in _MEDIA_PARTS:
            parts.append(f"[{kind.removeprefix('input_').removesuffix('_url')}]")
    return "\n".join(parts)


def asked(messages: Any, system: Any = None) -> dict[str, Any]:
    """The last user message as the question, the rest as its context, and any images as its document."""
    listed = messages if isinstance(messages, list) else [{"role": "user", "content": messages}]
    turns = [(name_key(text(dig(turn, "role"))), content_text(dig(turn, "content"))) for turn in listed]
    last = max((at for at, (role, _) in enumerate(turns) if role == "user"), default=None)
    rest = [content_text(system), *(said for at, (_, said) in enumerate(turns) if at != last)]
    return {
        "question": "" if last is None else turns[last][1],
        "context": "\n\n".join(filter(None, rest)),
        "document": embedded(
            [dig(turn, "content") for turn in listed if isinstance(dig(turn, "content"), list)]
        ),
    }


def with_tool_calls(said: str, arguments: Iterable[Any]) -> str:
    """Structured output is often asked for as a tool call."""
    return "\n".join(filter(None, (said, *map(text, arguments))))


def contestant(model: Any, settings: Mapping[str, Any], names: Iterable[str]) -> str:
    """A model's name, with those settings that make it another entry in a ranking."""
    chosen = ", ".join(f"{name}={text(settings[name])}" for name in names if settings.get(name) is not None)
    return f"{cells.name(model)} ({chosen})" if chosen else cells.name(model)


def beside(path: Path, collector: Collector, format: str, fits: Callable[[Any], object]) -> list[Any]:
    """The records of another of the harness's files, which the run then keeps. Empty where there is none."""
    if not path.is_file() or not fits((file := JsonFile(Source(path))).first):
        return []
    collector.record(file.source, format)
    return [record for _, record in file.records()]


def reference(target: Any) -> str | list[str] | None:
    """The accepted answers in a harness's target. None where it has none, which is not "abstain"."""
    accepted = [text(answer).strip() for answer in (target if isinstance(target, list) else [target])]
    accepted = [answer for answer in accepted if answer]
    return accepted if accepted[1:] else next(iter(accepted), None)


def task_item(collector: Collector, task: str, own_id: Any) -> str:
    """Ids start again in each task, so they carry its name, unless the benchmark has the bare id."""
    bare = cells.name(own_id)
    if not bare:
        raise BadCell("it has no id")
    prefixed = f"{cells.name(task)}/{bare}" if task else bare
    known = collector.items.known
    if prefixed not in known and bare in known and known[bare].task in (None, task):
        return bare
    return prefixed


def describe(
    collector: Collector, source: Source, row: int, item: str | None, given: Mapping[str, Any]
) -> str:
    """Returns the item's id. Without one of its own, it is told by its content."""
    attributes = {name: value for name, value in given.items() if value}
    if isinstance(attributes.get("document"), list):
        attributes["document"] = source.attachments.keep(attributes["document"])
    item = item or collector.items.id_for(attributes, source.path, row)
    known = collector.items.known.get(item)
    prompt = comparable(f"{attributes.get('context', '')} {attributes.get('question', '')}")
    asks_the_same = known and (known.question, known.context) == (
        attributes.get("question"),
        attributes.get("context"),
    )
    if known and known.question and not asks_the_same and comparable(known.question) in prompt:
        # The benchmark's own question, wrapped in the harness's prompt.
        attributes.pop("question", None)
        attributes.pop("context", None)
    if known and known.document and attributes.get("document") != known.document:
        attributes.pop("document", None)
    if differing := collector.items.describe(item, attributes, source.path, row):
        first = collector.items.read[item].item
        if "question" in differing and is_another_question(attributes["question"], first.question or ""):
            raise collector.items.clash(item, "question", attributes, source.path, row)
        source.note("Some of its items were already read with another prompt, which is kept.")
    return item


@contextmanager
def shaped_as(format: str, source: Source, row: int | None = None) -> Iterator[None]:
    """Turns the errors that a log of an unexpected shape causes into a message with its place."""
    try:
        yield
    except BadCell as cause:
        raise source.error(str(cause), row) from None
    except KeyError as key:
        raise source.error(f"it lacks {key}, which {format} writes", row) from None
    except (TypeError, AttributeError, IndexError, ValueError) as error:
        raise source.error(f"it is not laid out as {format} writes it ({error})", row) from None
