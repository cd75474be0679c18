"""What the batch APIs share: replies under an id, and the questions in another file."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from review_app.errors import BadInput
from review_app.intake.collector import Call, Collector
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as
from review_app.intake.tables import cells
from review_app.wording import count

_SIDE_WORDS = re.compile(r"(in|out)puts?|requests?|responses?|results?|errors?|batch|[\W_]")
_REQUEST_MARKS = re.compile(r'"(params|url|method|request)"\s*:')
_MOST_NEIGHBOURS = 200


class Request(NamedTuple):
    model: str
    attributes: dict[str, Any]


class Api(NamedTuple):
    name: str
    read_request: Callable[[Any], Request | None]
    """None for a line that holds none."""
    read_calls: Callable[[Any], list[Call]]
    """The calls of one line, with the model as the reply names it."""
    read_id: Callable[[Any], Any] = itemgetter("custom_id")

    def harness(self, recognises: Callable[[Any], bool]) -> Harness:
        return Harness(recognises, partial(_read, self), _side_file)


def _side_file(first: Any) -> str | None:
    request = dig(first, "requests", 0) or first
    asks = has(request, "custom_id", "body") or has(request, "custom_id", "params")
    if asks or has(dig(request, "request"), "contents"):
        return "it holds a batch's requests. Add its output file with it."
    return None


def _read(api: Api, file: Records, collector: Collector) -> None:
    source, answered, versions = file.source, set(), set()
    for row, line in file.records():
        with shaped_as(api.name, source, row):
            if not api.read_request(line):
                if not (item := cells.name(api.read_id(line))):
                    raise source.error("it has no id, such as a custom_id", row)
                answered.add(item)
            versions |= {call.model for call in api.read_calls(line) if call.model}
    collector.begin(source, f"{api.name} output")
    companion, requests = (
        _find_requests(api, source, answered, versions, collector.given) if answered else (None, {})
    )
    if companion:
        collector.record(companion, f"{api.name} requests")
        if unanswered := len(requests.keys() - answered):
            source.note(f"{count(unanswered, 'request')} of {companion.path.name} had no line in this file.")
    elif not answered <= collector.items.known.keys():
        source.note("Its request file was not found, so there are no questions. Add both files together.")
    only_model = versions.pop() if len(versions) == 1 else ""
    has_keys = any(item.has_reference for item in collector.items.known.values())
    for row, line in file.records():
        with shaped_as(api.name, source, row):
            item = cells.name(api.read_id(line))
            request = api.read_request(line) or requests.get(item)
            # Beside a benchmark's own items, an unknown id is a mistake that the caller reports.
            if not item or item in collector.items.known or not has_keys:
                attributes = request.attributes if request else {}
                if not item and not any(attributes.values()):
                    raise source.error("it has neither an id nor a prompt", row)
                item = values.describe(collector, source, row, item, attributes)
            for call in api.read_calls(line):
                model = (request and request.model) or call.model or only_model
                collector.add(call._replace(item=item, model=model, model_version=call.model or None), row)


def _find_requests(
    api: Api, output: Source, ids: set[str], versions: set[str], given: Sequence[Path]
) -> tuple[Source | None, dict[str, Request]]:
    """The file that asks every id: one named like the output, or else the only one that fits its model."""
    neighbours = sorted(output.path.parent.glob("*.json*"))[:_MOST_NEIGHBOURS]
    paths = {path.resolve(): path for path in (*neighbours, *given)}
    paths.pop(output.path.resolve(), None)
    namesakes = [path for path in paths.values() if _stem(path) == _stem(output.path)]
    for candidates in (namesakes, [path for path in paths.values() if path not in namesakes]):
        fitting = [
            (source, requests)
            for source, requests in _request_files(api, candidates)
            if ids <= requests.keys() and (candidates is namesakes or _asks(requests, versions))
        ]
        if len(fitting) == 1:
            return fitting[0]
    return None, {}


def _stem(path: Path) -> str:
    return _SIDE_WORDS.sub("", path.stem.lower())


def _asks(requests: dict[str, Request], versions: set[str]) -> bool:
    models = tuple(
        {request.model.partition(" (")[0].removesuffix("-latest") for request in requests.values()}
    )
    return all(version.startswith(models) for version in versions)


def _request_files(api: Api, paths: Sequence[Path]) -> Iterator[tuple[Source, dict[str, Request]]]:
    for path in paths:
        with suppress(BadInput):  # A neighbour may be anything. One that was given is checked in its turn.
            source = Source(path)
            if source.is_json and _REQUEST_MARKS.search(source.head):
                yield source, _requests(api, JsonFile(source))


def _requests(api: Api, file: JsonFile) -> dict[str, Request]:
    with shaped_as(api.name, file.source):
        if not _side_file(file.first) or has(file.first, "response"):
            return {}
        lines = dig(file.first, "requests") or (line for _, line in file.records())
        return {
            cells.name(api.read_id(line)): request for line in lines if (request := api.read_request(line))
        }
