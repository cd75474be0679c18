"""Kaggle Benchmarks: `*.run.json`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import NotJson, NumberText, as_text, parse
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    accepted_answers,
    dig,
    each,
    has,
    has_any,
    key_named,
    name_at,
    score,
    seconds,
    text_at,
    total,
)
from review_app.intake.tables.cells import whole_number
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import count

_USER, _ASSISTANT = "CONTENT_ROLE_USER", "CONTENT_ROLE_ASSISTANT"
_ID_KEYS = (*ANSWER_NAMES["item"][:3], ("taskid", "caseid"))
_EXPECTED = re.compile(
    r"""\bExpected(?: answer)?:? *(['"])((?:(?!\1 (?:not )?in ).)+?)\1 *(?:$|[|,;.]|but\b|got\b)""",
    re.I | re.M,
)
_NO_REPLY = "The task recorded no reply."


def _recognises(first: Any) -> bool:
    return has(first, "taskVersion") and has_any(first, "modelVersion", "pyRunId", "subruns")


def _read(file: Records, log: Log) -> None:
    is_subrun = "run_param_id" in log.source.path.name  # This is how a subrun's own file is named.
    runs = [run for _, root in file.records() for run in _item_runs(root, "", is_subrun)]
    # A merged file keeps the results of its parts, but not what was said.
    whole = [(run, model) for run, model in runs if run.get("conversations") or _error(run)]
    if not whole:
        raise log.no_answers("its runs have no transcripts. Add the unmerged run files.")
    log.begin("a Kaggle Benchmarks run")
    if merged := len(runs) - len(whole):
        log.source.note(f"{count(merged, 'subrun')} with no transcript: passed over.")
    has_references = any(_reference(run) for run, _ in whole)
    for run, model in log.track(whole):
        log.task, result = name_at(run, "taskVersion", "name"), _result(run)
        requests = _own_requests(run, model)
        attributes, call = _item(run, requests), _call(run, requests, model)
        # A subrun is written to a file of its own, and again within its parent's.
        if begun := text_at(run, "startTime") or text_at(requests, 0, "id"):
            call.identity = model, text_at(run, "pyRunId"), begun, call.reply
        if key := key_named(result, _ID_KEYS):
            log.add(log.item_id(result[key]), attributes, call)
        # A run that broke off before it recorded its reference cannot be told by its content.
        elif not attributes["question"] or (call.error and has_references and not attributes["reference"]):
            call.error = call.error or _NO_REPLY
            stand_in = name_at(run, "pyRunId") or f"{log.task}-Run #{log.source.row}"
            log.collector.add_unplaced(call, log.task, stand_in)
        else:
            log.add("", attributes, call)


def _item_runs(run: Any, model: str, is_subrun: bool) -> Iterator[tuple[Any, str]]:
    """Yield the innermost runs, each with its model.

    A task with no subruns may ask its items in a loop. Each of its conversations is then a run.
    """
    model = name_at(run, "modelVersion", "slug") or model
    own = [
        conversation
        for conversation in each(run, "conversations")
        if any(_sender(request) in (None, model) for request in each(conversation, "requests"))
    ]
    if run.get("subruns"):
        for subrun in run["subruns"]:
            yield from _item_runs(subrun, model, True)
    elif own[1:] and not is_subrun:
        for conversation in own:
            yield {"taskVersion": run["taskVersion"], "conversations": [conversation]}, model
    else:
        yield run, model


def _sender(request: Any) -> Any:
    return dig(_turns([request], _ASSISTANT), 0, "senderName")


def _own_requests(run: Any, model: str) -> list[Any]:
    """Return a run's requests without a judge's. If none names the model, the first sender is the model."""
    requests = [
        request for conversation in each(run, "conversations") for request in each(conversation, "requests")
    ]
    if model not in (senders := list(map(_sender, requests))):
        model = next(filter(None, senders), model)
    return [request for request in requests if _sender(request) in (None, model)]


def _turns(requests: list[Any], *roles: str) -> list[Any]:
    return [turn for request in requests for turn in each(request, "contents") if turn.get("role") in roles]


def _text(turn: Any) -> str:
    return "".join(text_at(part, "text") for part in each(turn, "parts"))


def _item(run: Any, requests: list[Any]) -> Attributes:
    """Return the item that the turns before the first reply describe. Later ones may quote that reply."""
    opening = list(takewhile(lambda turn: turn["role"] == _USER, _turns(requests, _USER, _ASSISTANT)))
    parts = [part for turn in opening for part in each(turn, "parts")]
    texts = [text for turn in opening if (text := _text(turn).strip())]
    linked = [f"[{text_at(part, 'fileData', 'fileUri')}]" for part in parts if "fileData" in part]
    return {
        "question": texts.pop() if texts else "[image]" if parts else "",
        "context": "\n\n".join(linked + texts),
        "document": embedded(parts),
        "reference": _reference(run),
    }


def _result(run: Any) -> Any:
    return dig(run, "results", 0, "dictResult")


def _reference(run: Any) -> object:
    expected = {
        found[2]
        for assertion in each(run, "assertions")
        if (found := _EXPECTED.search(text_at(assertion, "expectation")))
    }
    key = key_named(result := _result(run), ANSWER_NAMES["reference"])
    reference = result[key] if key else expected.pop() if len(expected) == 1 else None
    # The file's format stores every number as a double.
    return accepted_answers(reference.removesuffix(".0") if isinstance(reference, NumberText) else reference)


def _call(run: Any, requests: list[Any], model: str) -> Call:
    def measured(*names: str) -> float | None:
        return total(*(dig(request, "metrics", name) for request in requests for name in names))

    replies = _turns(requests, _ASSISTANT)
    nanodollars = measured("inputTokensCostNanodollars", "outputTokensCostNanodollars")
    # A task that swallows an exception is marked completed and passed, with no request.
    error = _error(run) or (None if replies else _NO_REPLY)
    return Call(
        _decoded(_text(dig(replies, -1))),
        model,
        cost_usd=nanodollars and nanodollars / 1e9,
        latency_s=seconds(measured("totalBackendLatencyMs")),
        input_tokens=whole_number(measured("inputTokens")),
        output_tokens=whole_number(measured("outputTokens")),
        error=error,
        harness_score=None if error else _score(run),
    )


def _error(run: Any) -> str | None:
    errored = text_at(run, "state").endswith("ERRORED")
    return (text_at(run, "errorMessage") or "The run errored.") if errored else None


def _decoded(reply: str) -> str:
    """Return a reply's text. A structured reply is stored as a JSON string that holds JSON."""
    with suppress(NotJson):
        if re.match(r'"(\s|\\n)*([{[]|```)', reply):
            return as_text(parse(reply))
    return reply


def _score(run: Any) -> float | None:
    if key := key_named(result := _result(run), ANSWER_NAMES["harness_score"]):
        return score(result[key])
    outcome = dig(run, "results", 0)
    if has(outcome, "numericResult"):
        return score(dig(outcome, "numericResult", "value") or "0")
    passed = [text_at(assertion, "status").endswith("PASSED") for assertion in each(run, "assertions")]
    passed += each(outcome, "booleanResult")
    return float(all(passed)) if passed else None


HARNESS = Harness("Kaggle Benchmarks", _recognises, _read)
