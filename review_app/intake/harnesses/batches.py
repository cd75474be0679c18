"""What the batch APIs share: replies under an id, and the questions in another file."""

import re
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from review_app.errors import BadInput
from review_app.intake.collector import Call
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import Records, Source
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    dig,
    has,
    has_any,
)
from review_app.intake.tables.cells import BadValue, clean_name
from review_app.wording import count

_SIDE_WORDS = re.compile(r"(in|out)puts?|requests?|responses?|results?|errors?|batch|[\W_]")
_REQUEST_MARKS = re.compile(r'"(params|url|method|request)"\s*:')
_MOST_NEIGHBOURS = 200


class Request(NamedTuple):
    """What one request asked, and of which model."""

    model: str
    attributes: Attributes


Requests = dict[str, Request]
"""The requests of one file, by id."""


class BatchApi(NamedTuple):
    """How one provider writes the lines of a batch."""

    name: str
    read_request: Callable[[Any], Request | None]
    """It returns None for a line that holds no request."""
    read_calls: Callable[[Any], list[Call]]
    """It returns the calls of one line, with the model that the response names as their `model_version`."""
    read_id: Callable[[Any], Any] = itemgetter("custom_id")

    def harness(self, recognises: Callable[[Any], object]) -> Harness:
        """Return the reader of the output files whose first line `recognises` accepts."""
        return Harness(
            self.name,
            recognises,
            self._read,
            _is_side_file,
            "it holds a batch's requests. Add its output file with it.",
        )

    def _read(self, file: Records, log: Log) -> None:
        source, known = log.source, log.collector.items.known
        answered, versions = set(), set()
        for line in source.track(file.records()):
            if not self.read_request(line):
                if not (item := clean_name(self.read_id(line))):
                    raise BadValue("it has no id, such as a custom_id")
                answered.add(item)
            versions |= {call.model_version for call in self.read_calls(line) if call.model_version}
        log.begin(f"{self.name} output")
        requests = self._find_requests(log, answered, versions) if answered else {}
        if not requests and not answered <= known.keys():
            source.note("Its request file was not found, so there are no questions. Add both files together.")
        log.model = versions.pop() if len(versions) == 1 else ""
        has_references = any(item.has_reference for item in known.values())
        for line in source.track(file.records()):
            item, calls = clean_name(self.read_id(line)), self.read_calls(line)
            model, attributes = self.read_request(line) or requests.get(item, Request("", {}))
            if not item and not any(attributes.values()):
                raise BadValue("it has neither an id nor a prompt")
            for call in calls:
                call.model = model or call.model_version or ""
            if item and has_references and item not in known:
                log.add_calls(item, *calls)  # The id is a mistake, which `add` reports.
            else:
                log.add(item, attributes, *calls)

    def _find_requests(self, log: Log, ids: set[str], versions: set[str]) -> Requests:
        """Find the file that asks every id: one named like the output, or the only one for its model."""
        output = log.source.path
        neighbours = sorted(output.parent.glob("*.json*"))[:_MOST_NEIGHBOURS]
        paths = {path.resolve(): path for path in (*neighbours, *log.collector.given)}
        paths.pop(output.resolve(), None)
        for named_alike in (True, False):
            fitting = [
                (path, requests)
                for path in paths.values()
                if (_stem(path) == _stem(output)) == named_alike
                if ids <= (requests := self._requests_in(path)).keys()
                if named_alike or _asks_for(requests, versions)
            ]
            if len(fitting) == 1:
                [(path, requests)] = fitting
                log.collector.record(Source(path), f"{self.name} requests")
                if unanswered := len(requests) - len(ids):
                    log.source.note(
                        f"{count(unanswered, 'request')} of {path.name} had no line in this file."
                    )
                return requests
        return {}

    def _requests_in(self, path: Path) -> Requests:
        # A neighbour may be anything. One that was given to `add` is checked in its turn.
        with suppress(BadInput, LookupError, TypeError, AttributeError, ValueError):
            file = JsonFile(source := Source(path))
            may_ask = source.is_json and _REQUEST_MARKS.search(source.head)
            if may_ask and _is_side_file(file.first) and not has(file.first, "response"):
                lines = dig(file.first, "requests") or (line for _, line in file.records())
                return {
                    clean_name(self.read_id(line)): request
                    for line in lines
                    if (request := self.read_request(line))
                }
        return {}


def _is_side_file(first: Any) -> bool:
    request = dig(first, "requests", 0) or first
    return (has(request, "custom_id") and has_any(request, "body", "params")) or has(
        dig(request, "request"), "contents"
    )


def _stem(path: Path) -> str:
    return _SIDE_WORDS.sub("", path.stem.lower())


def _asks_for(requests: Requests, versions: set[str]) -> bool:
    """Return whether each version is of a model that the requests name."""
    models = tuple({model.partition(" (")[0].removesuffix("-latest") for model, _ in requests.values()})
    return all(version.startswith(models) for version in versions)
