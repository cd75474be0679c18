"""Kaggle Benchmarks: `*.run.json`."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import NotJson, NumberText, parse
from review_app.intake.files.source import NothingToRead, Records
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import count

FORMAT = "Kaggle Benchmarks"
_USER, _ASSISTANT = "CONTENT_ROLE_USER", "CONTENT_ROLE_ASSISTANT"
_ID_KEYS = (*ANSWER_NAMES["item"][:3], ("taskid", "caseid"))
_EXPECTED = re.compile(
    r"""\bExpected(?: answer)?:? *(['"])((?:(?!\1 (?:not )?in ).)+?)\1 *(?:$|[|,;.]|but\b|got\b)""",
    re.I | re.M,
)
_COSTS = ("inputTokensCostNanodollars", "outputTokensCostNanodollars")
_NO_REPLY = "The task recorded no reply."


def _recognises(first: Any) -> bool:
    return has(first, "taskVersion") and any(key in first for key in ("modelVersion", "pyRunId", "subruns"))


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    is_part = "run_param_id" in source.path.name  # How a subrun's own file is named.
    with shaped_as(FORMAT, source):
        runs = [run for _, root in file.records() for run in _item_runs(root, "" if is_part else None)]
    # A merged file keeps the results of its parts, and not what was said.
    whole = [(run, model) for run, model in runs if run.get("conversations") or _error(run)]
    if not whole:
        raise NothingToRead.at(source.path, None, "its runs have no transcripts. Add the unmerged run files.")
    collector.begin(source, "a Kaggle Benchmarks run")
    if len(whole) < len(runs):
        source.note(f"{count(len(runs) - len(whole), 'subrun')} with no transcript: passed over.")
    with shaped_as(FORMAT, source):
        has_keys = any(_reference(run) for run, _ in whole)
    for row, (run, model) in enumerate(whole, 1):
        with shaped_as(FORMAT, source, row):
            requests = _own_requests(run.get("conversations") or [], model)
            result = dig(run, "results", 0, "dictResult") or {}
            task = cells.name(dig(run, "taskVersion", "name"))
            attributes = _item(run, requests)
            call = _call(run, requests, result, model)
            # A subrun is written to a file of its own, and again within its parent's.
            begun = run.get("startTime") or dig(requests, 0, "id")
            same = (model, text(run.get("pyRunId")), text(begun), call.reply) if begun else None
            item = None
            if key := values.named(result, _ID_KEYS):
                item = values.task_item(collector, task, result[key])
            # A run that broke off before it recorded its key cannot be told by its content.
            elif "question" not in attributes or (call.error and has_keys and "reference" not in attributes):
                lost = call._replace(item=cells.name(run.get("pyRunId")) or f"{task}-Run #{row}")
                collector.add_unplaced(lost._replace(error=lost.error or _NO_REPLY), row, task, same)
                continue
            item = values.describe(collector, source, row, item, attributes | {"task": task})
            collector.add(call._replace(item=item), row, same)


def _item_runs(root: Any, inherited: str | None = None) -> Iterator[tuple[Any, str]]:
    """The innermost runs. A task with no subruns may ask its items in a loop, a conversation for each."""
    model = cells.name(dig(root, "modelVersion", "slug")) or inherited or ""
    spoken = [talk for talk in root.get("conversations") or () if _own_requests([talk], model, alone=False)]
    if root.get("subruns"):
        for subrun in root["subruns"]:
            yield from _item_runs(subrun, model)
    elif inherited is None and spoken[1:]:
        yield from (({"taskVersion": root["taskVersion"], "conversations": [t]}, model) for t in spoken)
    else:
        yield root, model


def _own_requests(conversations: list[Any], model: str, *, alone: bool = True) -> list[Any]:
    """Less a judge's. `alone` takes a single other sender for the model under another name."""
    requests = [request for talk in conversations for request in talk.get("requests") or ()]
    senders = [
        next(
            (c.get("senderName") for c in request.get("contents") or () if c.get("role") == _ASSISTANT), None
        )
        for request in requests
    ]
    if alone and model not in senders:
        model = next(filter(None, senders), model)
    return [request for request, sender in zip(requests, senders, strict=True) if sender in (None, model)]


def _said(requests: list[Any], role: str) -> list[str]:
    return [
        "".join(text(part.get("text")) for part in content.get("parts") or ())
        for request in requests
        for content in request.get("contents") or ()
        if content.get("role") == role
    ]


def _item(run: Any, requests: list[Any]) -> dict[str, Any]:
    """Later turns are left out of the question, since they may quote the model's own reply."""
    contents = (content for request in requests for content in request.get("contents") or ())
    opening = [
        c for c in takewhile(lambda c: c.get("role") != _ASSISTANT, contents) if c.get("role") == _USER
    ]
    parts = [part for content in opening for part in content.get("parts") or ()]
    *before, question = [said.strip() for said in _said([{"contents": opening}], _USER) if said.strip()] or [
        ""
    ]
    linked = [f"[{text(dig(part, 'fileData', 'fileUri'))}]" for part in parts if "fileData" in part]
    attributes = {
        "question": question or ("[image]" if parts else ""),
        "context": "\n\n".join((*linked, *before)),
        "document": embedded(parts),
        "reference": _reference(run),
    }
    return {name: value for name, value in attributes.items() if value}


def _reference(run: Any) -> str | list[str] | None:
    result = dig(run, "results", 0, "dictResult") or {}
    key = values.named(result, ANSWER_NAMES["reference"])
    expected = {
        found[2]
        for assertion in run.get("assertions") or ()
        if (found := _EXPECTED.search(text(assertion.get("expectation"))))
    }
    reference = result[key] if key else expected.pop() if len(expected) == 1 else None
    if isinstance(reference, NumberText):  # The file's format stores every number as a double.
        reference = reference.removesuffix(".0")
    return values.reference(reference)


def _call(run: Any, requests: list[Any], result: Any, model: str) -> Call:
    replies = _said(requests, _ASSISTANT)
    metrics = [request.get("metrics") or {} for request in requests]
    nanodollars = values.total(*(metric.get(cost) for metric in metrics for cost in _COSTS))
    # A task that swallows an exception is marked completed and passed, with no request.
    error = _error(run) or (None if replies else _NO_REPLY)
    return Call(
        "",
        model,
        _decoded(replies[-1]) if replies else "",
        cost_usd=nanodollars and nanodollars / 1e9,
        latency_s=values.seconds(*(metric.get("totalBackendLatencyMs") for metric in metrics)),
        input_tokens=values.tokens(*(metric.get("inputTokens") for metric in metrics)),
        output_tokens=values.tokens(*(metric.get("outputTokens") for metric in metrics)),
        error=error,
        harness_score=None if error else _score(run, result),
    )


def _error(run: Any) -> str | None:
    errored = text(run.get("state")).endswith("ERRORED")
    return text(run.get("errorMessage") or "The run errored.") if errored else None


def _decoded(reply: str) -> str:
    """A structured reply is stored as a JSON string that holds JSON."""
    try:
        return text(parse(reply)) if re.match(r'"(\s|\\n)*([{[]|```)', reply) else reply
    except NotJson:
        return reply


def _score(run: Any, result: Any) -> float | None:
    if key := values.named(result, ANSWER_NAMES["harness_score"]):
        return values.score(result[key])
    outcome = dig(run, "results", 0) or {}
    if "numericResult" in outcome:
        return values.score(dig(outcome, "numericResult", "value") or "0")
    passed = [text(assertion.get("status")).endswith("PASSED") for assertion in run.get("assertions") or ()]
    passed += [bool(outcome["booleanResult"])] if "booleanResult" in outcome else []
    return float(all(passed)) if passed else None


HARNESS = Harness(_recognises, _read)
