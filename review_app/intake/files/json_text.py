"""JSON whose numbers stay as they were typed, read within the limits on size and depth."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from review_app import limits
from review_app.intake.files.source import Records

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_TWO_OBJECT_LINES = re.compile(r"\s*\{[^\r\n]*+[\r\n][\s\ufeff]*+\{")
_WHOLE_FIRST_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*+[^\s,}\]]")
_STRING = r'"(?:[^"\\]++|\\.?)*+"?'
_UP_TO_A_VALUE = rf'(?:{_STRING}|[^",\[{{]++)*+[,\[{{]'
_UP_TO_A_BRACKET = re.compile(rf'(?:{_STRING}|[^"\[\]{{}}]++)*+(?:(?P<opening>[\[{{])|.?)')


class NumberText(str):
    """A JSON number as its text, so that `1.10` does not become `1.1`."""

    __slots__ = ()


class RepeatedKey(dict[str, Any]):
    """A JSON object that gives `key` twice."""

    key: str


class NotJson(ValueError):
    """Text is not JSON, or is past a limit. `line` is where, if that is known."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        members = RepeatedKey(members)
        members.key = Counter(key for key, _ in pairs).most_common()[0][0]
    return members


_decode = json.JSONDecoder(
    parse_float=NumberText,
    parse_int=NumberText,
    parse_constant=NumberText,
    object_pairs_hook=_object,
    strict=False,
).raw_decode


def parse_all(text: str) -> list[Any]:
    """Return the values in the text: one, or several in a row as `jq` prints them."""
    if "\\u" in text and _SURROGATE.search(text):
        # Half an emoji, from a reply that was cut off, cannot be stored as UTF-8.
        text = _ESCAPES.sub(lambda escape: "\ufffd" if escape[1] else escape[0], text)
    _require_within_limits(text)
    values, position = [], 0
    try:
        while start := _NOT_SPACE.search(text, position):
            value, position = _decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise NotJson(f"it is not valid JSON: {_explained(error)}", error.lineno) from None
    return values


def parse(text: str) -> Any:
    """Return the one value in the text."""
    values = parse_all(text)
    if len(values) != 1:
        raise NotJson("it is not one JSON value")
    return values[0]


def as_rows(text: str) -> Any:
    """Return the objects that the text lists in JSON, or else the text itself."""
    with suppress(NotJson):
        if re.match(r"\[\s*[{\]]", text):
            return parse(text)
    return text


def as_text(value: Any) -> str:
    """Return a string as it is, None as an empty string, and any other value as JSON."""
    return str(value) if isinstance(value, str) else "" if value is None else _dumped(value)


def _dumped(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_dumped(key)}: {_dumped(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_dumped, value))}]"
    return str(value) if isinstance(value, NumberText) else json.dumps(value, ensure_ascii=False)


def _require_within_limits(text: str) -> None:
    """Check the limits before parsing, since it is parsing that uses up memory and the stack."""
    most = limits.MAX_JSON_VALUES
    if len(text) > most and re.match(f"(?:{_UP_TO_A_VALUE}){{{most + 1}}}+", text):
        raise NotJson(f"it holds more than {most:,} JSON values, the limit")
    if text.count("[") + text.count("{") > limits.MAX_NESTING:
        depth = 0
        for bracket in _UP_TO_A_BRACKET.finditer(text):
            depth += 1 if bracket["opening"] else -1
            if depth > limits.MAX_NESTING:
                line = text.count("\n", 0, bracket.end()) + 1
                raise NotJson(
                    f"its JSON is nested more than {limits.MAX_NESTING} levels deep, the limit", line
                )


def _explained(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos :].strip()[:20]
    if error.msg.startswith("Unterminated") or not found:
        return "it ends too soon, as if cut off"
    if found.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if re.match(r",\s*[]}]|,,", error.doc[error.doc.rfind(",", 0, error.pos + 1) :]):
        return f"there is a comma too many near column {error.colno}"
    return f"{error.msg.lower()} at column {error.colno}, before {found!r}"


class JsonFile(Records):
    """A file with a JSON value on each line, or with one JSON document."""

    @cached_property
    def by_line(self) -> bool:
        """Return whether the file is JSONL."""
        head = self.source.head.strip()
        if _TWO_OBJECT_LINES.match(head) or _WHOLE_FIRST_LINE.match(head):
            return True
        if not head.startswith("{") or "\n" in head:
            return False
        if self.source.path.suffix.lower() in (".jsonl", ".ndjson"):
            return True
        with self.source.text() as text:  # The first line may be longer than the head.
            line = text.readline(limits.MAX_LINE_BYTES)
            return line.endswith("\n") and text.read(100).lstrip().startswith("{")

    @property
    def is_array(self) -> bool:
        """Return whether the file is one JSON array."""
        return not self.by_line and len(self._document) == 1 and isinstance(self._document[0], list)

    def records(self) -> Iterator[tuple[int, Any]]:
        """Yield each value with its row number. A file that is one array gives its members."""
        if not self.by_line:
            yield from enumerate(self._document[0] if self.is_array else self._document, 1)
            return
        try:
            for number, line in enumerate(self.source.lines(), 1):
                for value in parse_all(line):
                    yield number, value
        except NotJson as error:
            raise self.source.error(str(error), number) from None

    @cached_property
    def _document(self) -> list[Any]:
        advice = "Save it as JSONL, or an Inspect log as .eval."
        self.source.require_size(limits.MAX_WHOLE_FILE_BYTES, "one JSON document", advice)
        try:
            with self.source.text() as text:
                return parse_all(text.read())
        except NotJson as error:
            raise self.source.error(str(error) if error.line else f"{error}. {advice}", error.line) from None
