"""OpenAI evals: the JSONL record of `oaieval`, with an event on each line."""

from collections import defaultdict
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Harness, Log
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    name_at,
    prompt_attributes,
    score,
    text_at,
    tokens,
)
from review_app.intake.tables.cells import clean_name
from review_app.names import name_key


def _recognises(first: Any) -> bool:
    return (
        has(dig(first, "spec"), "eval_name")
        or has(first, "final_report")
        or has(first, "run_id", "sample_id", "type", "data")
    )


def _read(file: Records, log: Log) -> None:
    source, specs = log.source, {}
    samples: dict[tuple[str, str], Any] = {}
    """The first row of each run's sample, and the data of its events by type."""
    for line in source.track(file.records()):
        if "spec" in line:
            specs[text_at(line, "spec", "run_id")] = line["spec"]
        elif "final_report" not in line and line["sample_id"] is not None:
            place = as_text(line["run_id"]), as_text(line["sample_id"])
            _, (_, events) = samples.setdefault(place, (source.row, (place, defaultdict(list))))
            events[name_key(line["type"])].append(line["data"])
    log.begin("an OpenAI evals record")
    for (run, sample), events in source.track(samples.values()):
        spec = specs.get(run)
        kind = text_at(spec, "run_config", "eval_spec", "cls")
        log.reading.exact_scores = kind.endswith(":Match")
        asked = events["sampling"]
        if "modelgraded" in kind and events["metrics"]:
            asked = asked[:-1]  # The grader's call is recorded after the model's, and in the same way.
        if not (asked or events["match"] or events["error"]):
            source.tally("{count} with no reply of the model's in the record: passed over.", "sample")
            continue
        log.task = name_at(spec, "base_eval") or clean_name(sample.partition(".")[0])
        log.model = (
            name_at(spec, "completion_fns", 0) or name_at(spec, "model_name") or name_at(asked, 0, "model")
        )
        attributes = prompt_attributes(dig(asked, 0, "prompt")) | {
            "reference": dig(events, "match", 0, "expected")
        }
        log.add(log.item_id(sample.removeprefix(f"{log.task}.")), attributes, _call(events, dig(asked, -1)))


def _call(events: Any, sampling: Any) -> Call:
    match, metrics = dig(events, "match", 0) or {}, dig(events, "metrics", 0) or {}
    reply = dig(each(match.get("sampled", dig(sampling, "sampled"))), 0)
    usage, error = (
        dig(sampling, "usage"),
        text_at(events, "error", 0, "message") or "The record has no reply.",
    )
    return Call(
        as_text(reply),
        model_version=name_at(sampling, "model"),
        input_tokens=tokens(usage, "prompt_tokens"),
        output_tokens=tokens(usage, "completion_tokens"),
        error=error if reply is None else None,
        harness_score=score(match.get("correct", metrics.get("accuracy", metrics.get("score")))),
    )


HARNESS = Harness("OpenAI evals", _recognises, _read)
