"""HELM: `scenario_state.json`, with the `run_spec.json` and `per_instance_stats.json` beside it."""

import re
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.choices import labels_of
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import with_choices
from review_app.wording import count

FORMAT = "HELM"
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
"""A run does not say which of its metrics is the main one. These go from the most particular."""

Stats = dict[tuple[str, int], dict[str, Any]]
"""Each metric's value, by instance and trial."""


def _recognises(first: Any) -> bool:
    return has(first, "adapter_spec", "request_states")


def _side_file(first: Any) -> str | None:
    marks = (("scenario_spec", "adapter_spec"), ("instance_id", "train_trial_index"))
    return (
        f"it has no full replies. Add HELM's {_STATE}.json." if any(has(first, *m) for m in marks) else None
    )


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    with shaped_as(FORMAT, source):
        adapter, states = file.first["adapter_spec"], list(file.first["request_states"])
        method, model = text(adapter.get("method")), cells.name(adapter.get("model"))
        if method in ("language_modeling", "ranking_binary"):
            raise NothingToRead.at(source.path, None, f"its method is {method}, which has no answers")
        reading = collector.begin(source, "a HELM run")
        task, stats = _task(source, collector), _stats(source, collector)
    metric = next((name for name in _METRICS if any(name in found for found in stats.values())), "")
    if metric:
        source.note(f"The harness's score is {metric}.")
    reading.exact_scores = metric not in ("", "f1_score")
    if perturbed := sum(bool(dig(state, "instance", "perturbation")) for state in states):
        source.note(f"{count(perturbed, 'request')} on perturbed copies of an instance: passed over.")
    seen = set()
    for row, state in enumerate(states, 1):
        with shaped_as(FORMAT, source, row):
            instance = state["instance"]
            place = text(instance["id"]), values.tokens(state.get("train_trial_index")) or 0
            # The separate methods make a request for each choice.
            if instance.get("perturbation") or place in seen:
                continue
            seen.add(place)
            measured = stats.get(place, {})
            item = values.task_item(collector, task, instance["id"])
            attributes, labels = _item(state, method, metric)
            values.describe(collector, source, row, item, attributes | {"task": task})
            call = _call(state, item, model)._replace(repeat=place[1] + 1)
            if "separate" in method and not call.error:
                if "predicted_index" not in measured:
                    raise source.error(
                        "the model's choice is in per_instance_stats.json. Put that beside it."
                    )
                call = call._replace(reply=labels[int(float(measured["predicted_index"]))])
            if method.startswith("multiple_choice") and "chain_of_thought" not in method:
                call = call._replace(cut_off=False)  # It asks for a token or so, and always stops there.
            collector.add(call._replace(harness_score=values.score(measured.get(metric))), row)


def _beside(source: Source, collector: Collector, name: str) -> list[Any]:
    path = source.path.with_name(source.path.name.replace(_STATE, name))
    return values.beside(path, collector, f"HELM's {name}", _side_file) if path != source.path else []


def _task(source: Source, collector: Collector) -> str:
    """The run's name, less the model. Instances are numbered from 0 in each."""
    folder = source.path.resolve().parent.name
    name = dig(_beside(source, collector, "run_spec"), 0, "name") or (folder if "model=" in folder else "")
    return cells.name(_OF_THE_MODEL.sub("", name) or source.path.stem.partition(_STATE)[0].strip("._- "))


def _stats(source: Source, collector: Collector) -> Stats:
    stats: Stats = {}
    for entry in _beside(source, collector, "per_instance_stats"):
        if not entry.get("perturbation"):
            stats.setdefault(
                (text(entry["instance_id"]), values.tokens(entry["train_trial_index"]) or 0), {}
            ).update(
                (stat["name"]["name"], stat["mean"])
                for stat in entry["stats"]
                if "mean" in stat and not stat["name"].get("perturbation")
            )
    return stats


def _item(state: Any, method: str, metric: str) -> tuple[dict[str, Any], list[str]]:
    given, references = state["instance"]["input"], state["instance"].get("references") or []
    media = dig(given, "multimedia_content", "media_objects") or ()
    said = given.get("text") or "\n".join(text(part.get("text") or f"[{part['location']}]") for part in media)
    attributes = values.asked(given.get("messages") or said)
    answers = [text(dig(reference, "output", "text")) for reference in references]
    if method.startswith("multiple_choice"):
        # The joint method may have shuffled or lettered them otherwise.
        shown = state.get("output_mapping") or dict(zip(labels_of(answers), answers, strict=True))
        attributes["question"] = with_choices(
            attributes["question"], list(map(text, shown.values())), list(shown)
        )
        label_of = {text(choice): label for label, choice in reversed(shown.items())}
        answers = [label_of[answer] for answer in answers]
    right = [a for a, reference in zip(answers, references, strict=True) if "correct" in reference["tags"]]
    if metric in ("", "final_number_exact_match"):  # The reference is then a worked solution.
        right = [found[1] if (found := _LAST_SENTENCE.search(answer)) else answer for answer in right]
    return attributes | {"reference": values.reference(right)}, answers


def _call(state: Any, item: str, model: str) -> Call:
    """Further completions may be only the next likeliest tokens, so the first is the reply."""
    result = state.get("result") or {}
    completion = dig(result, "completions", 0)
    failed = not result.get("success") or completion is None
    return Call(
        item,
        model,
        text(dig(completion, "text")),
        latency_s=values.total(result.get("request_time")),
        error=text(result.get("error") or "The request has no result.") if failed else None,
    ).ended_with(dig(completion, "finish_reason", "reason"))


HARNESS = Harness(_recognises, _read, _side_file)
