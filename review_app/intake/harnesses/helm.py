"""HELM: `scenario_state.json`, with the `run_spec.json` and `per_instance_stats.json` beside it."""

import re
from collections import defaultdict
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.choices import labels_of
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    name_at,
    prompt_attributes,
    score,
    text_at,
)
from review_app.intake.tables.cells import BadValue, amount, clean_name, whole_number
from review_app.intake.tables.item_rows import with_choices

_STATE = "scenario_state"
_OF_THE_MODEL = re.compile(r"[:,_-]?\b(model|model_deployment)=[^,]*")
_LAST_SENTENCE = re.compile(r"The answer is ([^\n]{1,100})\.\s*\Z")
_METRICS = (
    "chain_of_thought_correctness",
    "final_number_exact_match",
    "math_equiv_chain_of_thought",
    "math_equiv",
    "quasi_exact_match",
    "exact_match",
    "f1_score",
)
"""A run does not say which of its metrics is the main one, so the first of these that it has is taken."""


def _recognises(first: Any) -> bool:
    return has(first, "adapter_spec", "request_states")


def _is_side_file(first: Any) -> bool:
    return has(first, "scenario_spec", "adapter_spec") or has(first, "instance_id", "train_trial_index")


def _read(file: Records, log: Log) -> None:
    method = text_at(file.first, "adapter_spec", "method")
    if method in ("language_modeling", "ranking_binary"):
        raise log.no_answers(f"its method is {method}, which has no answers")
    log.begin("a HELM run")
    log.model, log.task, stats = name_at(file.first, "adapter_spec", "model"), _task(log), _stats(log)
    metric = next((name for name in _METRICS if any(name in found for found in stats.values())), "")
    if metric:
        log.source.note(f"The harness's score is {metric}.")
    log.reading.exact_scores = metric not in ("", "f1_score")
    seen = set()
    for state in log.track(file.first["request_states"]):
        instance = state["instance"]
        trial = as_text(instance["id"]), _repeat(state)
        if instance.get("perturbation"):
            log.source.tally("{count} on perturbed copies of an instance: passed over.", "request")
        elif trial not in seen:  # The separate methods make a request for each choice.
            seen.add(trial)
            attributes, labels = _item(state, method, metric)
            call, measured = _call(state), stats[trial]
            call.harness_score = score(measured.get(metric))
            if "separate" in method and not call.error:
                if "predicted_index" not in measured:
                    raise BadValue("the model's choice is in per_instance_stats.json. Put that beside it.")
                call.reply = labels[int(float(measured["predicted_index"]))]
            if method.startswith("multiple_choice") and "chain_of_thought" not in method:
                call.cut_off = False  # HELM asks for a token or so, and always stops the reply there.
            log.add(log.item_id(instance["id"]), attributes, call)


def _repeat(record: Any) -> int:
    return (whole_number(record.get("train_trial_index")) or 0) + 1


def _companion(log: Log, name: str) -> list[Any]:
    path = log.source.path
    return log.companion(path.with_name(path.name.replace(_STATE, name)), f"HELM's {name}", _is_side_file)


def _task(log: Log) -> str:
    """Return the run's name without the model. Instances are numbered from 0 in each run."""
    path = log.source.path
    folder = path.resolve().parent.name
    name = dig(_companion(log, "run_spec"), 0, "name") or (folder if "model=" in folder else "")
    return clean_name(_OF_THE_MODEL.sub("", name) or path.stem.partition(_STATE)[0].strip("._- "))


def _stats(log: Log) -> dict[tuple[str, int], dict[str, Any]]:
    """Return each metric's value, by instance and repeat."""
    stats: dict[Any, Any] = defaultdict(dict)
    for entry in _companion(log, "per_instance_stats"):
        for stat in entry["stats"]:
            if "mean" in stat and not (entry.get("perturbation") or stat["name"].get("perturbation")):
                stats[as_text(entry["instance_id"]), _repeat(entry)][stat["name"]["name"]] = stat["mean"]
    return stats


def _item(state: Any, method: str, metric: str) -> tuple[Attributes, list[str]]:
    """Return the item's attributes, and the text or letter of each of the instance's references."""
    given, references = state["instance"]["input"], each(state, "instance", "references")
    media = each(given, "multimedia_content", "media_objects")
    parts = (text_at(part, "text") or f"[{part['location']}]" for part in media)
    attributes = prompt_attributes(given.get("messages") or given.get("text") or "\n".join(parts))
    answers = [text_at(reference, "output", "text") for reference in references]
    if method.startswith("multiple_choice"):
        # The joint method may have shuffled the choices, or given them other letters.
        shown = state.get("output_mapping") or dict(zip(labels_of(answers), answers, strict=True))
        labels, choices = list(shown), list(map(as_text, shown.values()))
        attributes["question"] = with_choices(attributes["question"], choices, labels)
        answers = [labels[choices.index(answer)] for answer in answers]
    right = [
        answer
        for answer, reference in zip(answers, references, strict=True)
        if "correct" in reference["tags"]
    ]
    if metric in ("", "final_number_exact_match"):  # The reference is then a worked solution.
        right = [found[1] if (found := _LAST_SENTENCE.search(answer)) else answer for answer in right]
    return attributes | {"reference": right}, answers


def _call(state: Any) -> Call:
    """Return the call of the first completion. Further ones may be only the next likeliest tokens."""
    result = state.get("result")
    completion = dig(result, "completions", 0)
    failed = not dig(result, "success") or completion is None
    return Call(
        text_at(completion, "text"),
        repeat=_repeat(state),
        latency_s=amount(dig(result, "request_time")),
        error=(text_at(result, "error") or "The request has no result.") if failed else None,
        finish_reason=dig(completion, "finish_reason", "reason"),
    )


HARNESS = Harness(
    "HELM", _recognises, _read, _is_side_file, "it has no full replies. Add HELM's scenario_state.json."
)
