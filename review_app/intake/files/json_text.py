"""JSON whose numbers stay as they were typed, read within the limits on size and depth."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from review_app import limits
from review_app.intake.files.source import Source

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_SPACE = re.compile(r"[\s\ufeff]*")
_TWO_OBJECT_LINES = re.compile(r"\s*\{[^\r\n]*+[\r\n][\s\ufeff]*+\{")
_WHOLE_FIRST_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*+[^\s,}\]]")
_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]', re.DOTALL)
_CONTAINERS = (dict, list)
_CHUNK = 2**20


class NumberText(str):
    """A JSON number, as its text: `1.10` is not `1.1`."""

    __slots__ = ()


class RepeatedKey(dict[str, Any]):
    """An object that gives `key` twice."""

    key: str


class NotJson(ValueError):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    marked = RepeatedKey(members)
    kept = [*members, None]
    marked.key = next(key for (key, _), unique in zip(pairs, kept, strict=False) if key != unique)
    return marked


_decode = json.JSONDecoder(
    parse_float=NumberText,
    parse_int=NumberText,
    parse_constant=NumberText,
    object_pairs_hook=_object,
    strict=False,
).raw_decode


def parse_all(text: str) -> list[Any]:
    """The values in the text: one, or several in a row as `jq` prints them."""
    if "\\u" in text and _SURROGATE.search(text):
        # Half an emoji, from a reply that was cut off, cannot be stored as UTF-8.
        text = _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    if len(text) > limits.MAX_JSON_VALUES and _too_many_values(text):
        raise NotJson(f"it holds more than {limits.MAX_JSON_VALUES:,} JSON values, the limit")
    values, position = [], 0 if text[:1] == "{" else _past_space(text, 0)
    try:
        while position < len(text):
            value, position = _decode(text, position)
            values.append(value)
            position = len(text) if text[position : position + 2] == "\n" else _past_space(text, position)
    except json.JSONDecodeError as error:
        raise NotJson(_explained(error), error.lineno) from None
    except RecursionError:
        raise _too_deep(text) from None
    if len(text) > 2 * limits.MAX_NESTING and text.count("[") + text.count("{") > limits.MAX_NESTING:
        _require_shallow(values, text)
    return values


def parse(text: str) -> Any:
    values = parse_all(text)
    if len(values) != 1:
        raise NotJson("it is not one JSON value")
    return values[0]


def as_text(value: Any) -> str:
    """A string as it is, and any other value as JSON."""
    return str(value) if isinstance(value, str) else _dumped(value)


def _dumped(value: Any) -> str:
    if isinstance(value, NumberText):
        return str(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_dumped(key)}: {_dumped(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_dumped, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _past_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _too_many_values(text: str) -> bool:
    """Counted before parsing, since parsing is what takes the memory."""
    values, in_string, escape = 0, 0, ""
    for start in range(0, len(text), _CHUNK):
        chunk = (escape + text[start : start + _CHUNK]).replace("\\\\", "")
        escape = "\\" if chunk.endswith("\\") else ""
        parts = chunk.replace('\\"', "").split('"')
        values += sum(map("".join(parts[in_string::2]).count, ",[{"))
        in_string = (in_string + len(parts) - 1) % 2
        if values > limits.MAX_JSON_VALUES:
            return True
    return False


def _require_shallow(level: list[Any], text: str) -> None:
    for _ in range(limits.MAX_NESTING):
        level = [
            member
            for value in level
            if isinstance(value, _CONTAINERS)
            for member in (value.values() if isinstance(value, dict) else value)
            if isinstance(member, _CONTAINERS)
        ]
        if not level:
            return
    raise _too_deep(text)


def _too_deep(text: str) -> NotJson:
    depth = 0
    for token in _STRUCTURE.finditer(text):
        if (depth := depth + (token[0] in "[{") - (token[0] in "]}")) > limits.MAX_NESTING:
            break
    line = text.count("\n", 0, token.start()) + 1
    return NotJson(f"its JSON is nested more than {limits.MAX_NESTING} levels deep, the limit", line)


def _explained(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 20].strip()
    before = error.doc[max(0, error.pos - 200) : error.pos].rstrip()
    if error.msg.startswith("Unterminated") or not error.doc[error.pos : error.pos + 200].strip():
        cause = "it ends too soon, as if cut off"
    elif found.startswith(("//", "/*", "#")):
        cause = "JSON has no comments"
    elif (before.endswith(",") and found.startswith(("}", "]"))) or found == "," or "trailing" in error.msg:
        cause = f"there is a comma too many near column {error.colno}"
    else:
        cause = f"{error.msg[0].lower()}{error.msg[1:]} at column {error.colno}, before {found!r}"
    return f"it is not valid JSON: {cause}"


class JsonFile:
    """A value a line, or one document."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def by_line(self) -> bool:
        head = self.source.head
        if _TWO_OBJECT_LINES.match(head) or _WHOLE_FIRST_LINE.match(head):
            return True
        if not head.lstrip().startswith("{") or "\n" in head.strip():
            return False
        if self.source.path.suffix.lower() in (".jsonl", ".ndjson"):
            return True
        with self.source.text() as text:  # The first line may be longer than the head.
            line = text.readline(limits.MAX_LINE_BYTES)
            return line.endswith("\n") and text.read(100).lstrip().startswith("{")

    @property
    def is_array(self) -> bool:
        return not self.by_line and len(self._document) == 1 and isinstance(self._document[0], list)

    @cached_property
    def first(self) -> Any:
        return next((value for _, value in self.records()), None)

    def _values(self) -> Iterator[tuple[int, Any]]:
        """Each line's value with the line's number, or the document's values numbered from 1."""
        if not self.by_line:
            yield from enumerate(self._document, 1)
            return
        for number, line in enumerate(self.source.lines(), 1):
            try:
                values = parse_all(line)
            except NotJson as error:
                raise self.source.error(str(error), number) from None
            for value in values:
                yield number, value

    def records(self) -> Iterator[tuple[int, Any]]:
        """Each value with its row number. A document that is one array gives its members."""
        if self.is_array:
            return enumerate(self._document[0], 1)
        return self._values()

    @cached_property
    def _document(self) -> list[Any]:
        advice = "Save it as JSONL, or an Inspect log as .eval."
        self.source.require_size(limits.MAX_WHOLE_FILE_BYTES, "one JSON document", advice)
        with self.source.text() as text:
            content = text.read()
        try:
            return parse_all(content)
        except NotJson as error:
            raise self.source.error(str(error) if error.line else f"{error}. {advice}", error.line) from None


def as_rows(text: str) -> Any:
    """The rows that the text lists in JSON, or else the text."""
    with suppress(NotJson):
        if re.match(r"\[\s*[{\]]", text):
            return parse(text)
    return text
