"""Inspect logs: `.eval` archives and `.json`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from review_app import limits
from review_app.intake.collector import Call, Collector
from review_app.intake.files.archive import Archive
from review_app.intake.files.json_text import JsonFile, NotJson, parse
from review_app.intake.files.source import NothingToRead, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells

FORMAT = "Inspect"
_NEWEST_VERSION = 2
_HEADERS = ("header.json", "_journal/start.json")
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
_ATTACHED = ("attachment://", "tc://")
_CUT_OFF = ("max_tokens", "model_length", "length")
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
_SAMPLES_A_REPORT = 200


def recognises(first: Any) -> bool:
    return has(first, "version", "eval") and has(first["eval"], "model")


def is_log(archive: Archive) -> bool:
    return any(name in archive.members for name in _HEADERS)


def read(file: JsonFile, collector: Collector) -> None:
    for _, log in file.records():
        _read_log(file.source, log, dig(log, "samples") or [], collector)


def read_archive(archive: Archive, collector: Collector) -> None:
    archive.require_unpacked_size(limits.MAX_UNPACKED_BYTES)
    header = _member(archive, next(name for name in _HEADERS if name in archive.members))
    _read_log(archive.source, header, _samples(archive), collector)


def _samples(archive: Archive) -> Iterator[Any]:
    names = [name for name in archive.members if _SAMPLE.fullmatch(name)]
    for done, name in enumerate(names, 1):
        if not done % _SAMPLES_A_REPORT:
            archive.source.report(done, len(names))
        yield _member(archive, name)


def _member(archive: Archive, name: str) -> Any:
    try:
        return parse(archive.read(name).decode("utf-8", "replace"))
    except NotJson as error:
        raise archive.source.error(f"in its member {name}, {error}") from None


def _read_log(source: Source, header: Any, samples: Iterable[Any], collector: Collector) -> None:
    with shaped_as(FORMAT, source):
        if (version := values.tokens(header.get("version")) or 0) > _NEWEST_VERSION:
            raise source.error(f"it is a version {version} log, and Arbiter reads up to {_NEWEST_VERSION}")
        model = cells.name(header["eval"]["model"])
        task = cells.name(header["eval"].get("task")).rpartition("/")[2]
        scorer = dig(header, "eval", "scorers", 0, "name")
        numbered = enumerate(samples, 1)
    row = 0
    for row, sample in numbered:
        if row == 1:
            collector.begin(source, "an Inspect log")
        with shaped_as(FORMAT, source, row):
            item = values.task_item(collector, task, sample["id"])
            values.describe(collector, source, row, item, _item(sample) | {"task": task})
            if scores := sample.get("scores") or {}:
                scorer = scorer if scorer in scores else next(iter(scores))
                if len(scores) > 1:
                    source.note(f"The harness's score is that of {scorer!r}, one of {len(scores)} scorers.")
            call = _call(sample, item, model)
            value = dig(scores, scorer or "", "value") if scores else dig(sample, "score", "value")
            collector.add(call._replace(harness_score=_score(value)), row)
    if not row:
        raise NothingToRead.at(source.path, None, "the log has no samples. Was it run with --no-log-samples?")
    if header.get("status") != "success":
        source.note(
            f"The run did not finish ({header.get('status') or 'no status'}); its samples so far were read."
        )


def _item(sample: Any) -> dict[str, Any]:
    attributes = values.asked(_resolved(sample["input"], sample))
    choices = [text(choice) for choice in sample.get("choices") or ()]
    attributes["question"] = values.with_choices(attributes["question"], choices)
    return attributes | {"reference": values.reference(sample.get("target"))}


def _call(sample: Any, item: str, model: str) -> Call:
    output = sample.get("output") or {}
    choice, usage = dig(output, "choices", 0), output.get("usage") or {}
    # After shuffling, Inspect writes the reply back in the order of the target, which is the one to compare.
    content = dig(choice, "message", "content") if choice else output.get("completion")
    reply = values.content_text(_resolved(content, sample))
    error = sample.get("error") or output.get("error")
    if not error and not choice and not reply and not sample.get("limit"):
        error = "The sample has no output."
    spent = dig(sample, "model_usage", model) or usage
    return Call(
        item,
        model,
        reply,
        model_version=(cells.name(output.get("model")) or None) if choice else None,
        repeat=values.tokens(sample.get("epoch")),
        cost_usd=values.total(spent.get("total_cost", usage.get("total_cost"))),
        latency_s=values.total(output.get("time") or sample.get("total_time")),
        input_tokens=values.tokens(*map(usage.get, _INPUT_TOKENS)),
        output_tokens=values.tokens(usage.get("output_tokens")),
        error=text(dig(error, "message") or error) if error else None,
        cut_off=dig(choice, "stop_reason") in _CUT_OFF or bool(sample.get("limit")),
    )


def _score(value: Any) -> float | None:
    """C, P, I and N stand for correct, partial, incorrect and no answer."""
    return values.score(next(iter(value.values()), None) if isinstance(value, dict) else value)


def _resolved(value: Any, sample: Any) -> Any:
    if isinstance(value, list):
        return [_resolved(member, sample) for member in value]
    if isinstance(value, dict):
        return {key: _resolved(member, sample) for key, member in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHED):
        key = value.partition("://")[2]
        return dig(sample, "attachments", key) or dig(sample, "transcript", "content", key) or value
    return value
