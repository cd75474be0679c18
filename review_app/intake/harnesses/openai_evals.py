"""OpenAI evals: the JSONL record of `oaieval`, an event a line."""

from collections import defaultdict
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.source import Records
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.names import name_key
from review_app.wording import count

FORMAT = "OpenAI evals"

Events = dict[str, list[Any]]
"""The data of one sample's events, by type."""


def _recognises(first: Any) -> bool:
    return (
        has(dig(first, "spec"), "eval_name")
        or has(first, "final_report")
        or has(first, "run_id", "sample_id", "type", "data")
    )


def _read(file: Records, collector: Collector) -> None:
    source, specs = file.source, {}
    samples: dict[tuple[str, str], tuple[int, Events]] = {}
    for row, line in file.records():
        with shaped_as(FORMAT, source, row):
            if "spec" in line:
                specs[text(line["spec"].get("run_id"))] = line["spec"]
            elif "final_report" not in line and line["sample_id"] is not None:
                place = text(line["run_id"]), text(line["sample_id"])
                _, events = samples.setdefault(place, (row, defaultdict(list)))
                events[name_key(line["type"])].append(line["data"])
    reading = collector.begin(source, f"an {FORMAT} record")
    unasked = 0
    for (run, sample), (row, events) in samples.items():
        with shaped_as(FORMAT, source, row):
            spec = specs.get(run, {})
            kind = text(dig(spec, "run_config", "eval_spec", "cls"))
            reading.exact_scores = kind.endswith(":Match")
            # The grader's call is recorded as the model's is, after it.
            graded = "modelgraded" in kind and events["metrics"]
            asked = events["sampling"][:-1] if graded else events["sampling"]
            if not (asked or events["match"] or events["error"]):
                unasked += 1
                continue
            task = cells.name(spec.get("base_eval") or sample.partition(".")[0])
            item = values.task_item(collector, task, sample.removeprefix(f"{task}."))
            attributes = values.asked(dig(asked, 0, "prompt") or "") | {"task": task}
            attributes["reference"] = values.reference(dig(events["match"], 0, "expected"))
            values.describe(collector, source, row, item, attributes)
            model = dig(spec, "completion_fns", 0) or spec.get("model_name") or dig(asked, 0, "model")
            collector.add(_call(events, dig(asked, -1), item, cells.name(model)), row)
    if unasked:
        source.note(f"{count(unasked, 'sample')} with no reply of the model's in the record: passed over.")


def _call(events: Events, sampling: Any, item: str, model: str) -> Call:
    match, metrics = dig(events["match"], 0) or {}, dig(events["metrics"], 0) or {}
    sampled = match.get("sampled", dig(sampling, "sampled"))
    reply = dig(sampled, 0) if isinstance(sampled, list) else sampled
    error = dig(events["error"], 0, "message") or "The record has no reply."
    return Call(
        item,
        model,
        text(reply),
        model_version=cells.name(dig(sampling, "model")) or None,
        input_tokens=values.tokens(dig(sampling, "usage", "prompt_tokens")),
        output_tokens=values.tokens(dig(sampling, "usage", "completion_tokens")),
        error=text(error) if reply is None else None,
        harness_score=values.score(match.get("correct", metrics.get("accuracy", metrics.get("score")))),
    )


HARNESS = Harness(_recognises, _read)
