"""lm-evaluation-harness: `samples_<task>_<time>.jsonl`, with its `results_<time>.json`."""

import re
from collections import defaultdict
from statistics import fmean
from string import ascii_uppercase
from typing import Any, NamedTuple

from review_app.intake.collector import Call, Collector
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import NothingToRead, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import structured
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import percent

FORMAT = "lm-evaluation-harness"
_FILE_NAME = re.compile(r"(?:samples_)?(?P<task>.*?)(?:_(?P<time>\d{4}-\d\d-\d\dT[\d.-]*\d).*)?", re.DOTALL)
_FINAL_ANSWER = re.compile(r"(?:^|\n)#### *(\S[^\n]*)\s*\Z")
_NAMING_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
_METRICS = ("exact_match", "acc", "acc_norm", "em", "f1")


class _Run(NamedTuple):
    task: str
    model: str
    version: str | None = None
    question_key: Any = None


def recognises(first: Any) -> bool:
    return has(first, "doc_id", "doc", "resps")


def is_results(first: Any) -> bool:
    return has(first, "results", "configs") and isinstance(first["results"], dict)


def read(file: JsonFile, collector: Collector) -> None:
    source = file.source
    with shaped_as(FORMAT, source):
        if _is_likelihood(file.first) and len(file.first["resps"]) < 2:
            raise NothingToRead.at(source.path, None, "the task measures likelihoods, and has no answers")
        collector.begin(source, f"{FORMAT} samples")
        run = _run(source, collector)
    seen: set[str] = set()
    by_filter: dict[str, list[float]] = defaultdict(list)
    for row, sample in file.records():
        with shaped_as(FORMAT, source, row):
            item = values.task_item(collector, run.task, sample["doc_id"])
            metric, score = _score(sample)
            if score is not None:
                by_filter[f"{metric} with the filter {sample.get('filter', 'none')}"].append(score)
            if item in seen:  # The same replies again, under another filter.
                continue
            seen.add(item)
            attributes, replies = (_chosen if _is_likelihood(sample) else _generated)(sample, run)
            values.describe(collector, source, row, item, attributes | {"task": run.task})
            for repeat, reply in enumerate(replies, 1):
                own_score = score if repeat == 1 else None
                collector.add(Call(item, run.model, reply, run.version, repeat, harness_score=own_score), row)
    if _is_likelihood(file.first):
        source.note("The task is multiple choice: each reply is the letter of the likeliest choice.")
    if len(by_filter) > 1:
        first, *others = (f"{name} ({percent(fmean(scores))})" for name, scores in by_filter.items())
        source.note(f"The harness's score is {first}. It also gave {', '.join(others)}.")


def _run(source: Source, collector: Collector) -> _Run:
    name = _FILE_NAME.fullmatch(source.path.stem)
    assert name
    task, beside = cells.name(name["task"]), source.path.with_name(f"results_{name['time']}.json")
    if not beside.is_file():
        folder = source.path.resolve().parent.name
        source.note("Its results file, which names the model, is not beside it.")
        return _Run(task, cells.name(folder.replace("__", "/")) if "__" in folder.strip("_") else "")
    companion = Source(beside)
    results = JsonFile(companion).first
    collector.record(companion, f"{FORMAT} results")
    version = cells.name(dig(results, "config", "model_sha")) or None
    return _Run(task, _model(results), version, dig(results, "configs", task, "doc_to_text"))


def _model(results: Any) -> str:
    """With no argument that names a model, `model_name` is a random string."""
    arguments = dig(results, "config", "model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    argued = next((arguments[key] for key in _NAMING_ARGUMENTS if arguments.get(key)), None)
    if argued is None:
        return cells.name(dig(results, "config", "model") or dig(results, "model_name"))
    name, revision = cells.name(results.get("model_name") or argued), cells.name(arguments.get("revision"))
    return name if revision in ("", "main") else f"{name}@{revision}"


def _is_likelihood(sample: Any) -> bool:
    first = dig(sample, "resps", 0, 0)
    return isinstance(first, list) or not isinstance(dig(_requests(sample), 0, 1), dict)


def _requests(sample: Any) -> list[list[Any]]:
    arguments = sample.get("arguments") or [["", {}]]
    if isinstance(arguments, dict):
        return [[request.get("arg_0"), request.get("arg_1")] for request in arguments.values()]
    return list(arguments)


def _score(sample: Any) -> tuple[str, float | None]:
    metrics = sample.get("metrics") or [metric for metric in _METRICS if metric in sample]
    scores = ((metric, values.score(sample.get(metric))) for metric in metrics)
    return next(((metric, score) for metric, score in scores if score is not None), ("", None))


def _asked(sample: Any, run: _Run) -> dict[str, Any]:
    """The document's own question, since the prompt also holds few-shot examples."""
    doc = {key: value for key, value in sample["doc"].items() if isinstance(value, str)}
    configured = run.question_key if isinstance(run.question_key, str) and run.question_key in doc else None
    question = configured or values.named(doc, ANSWER_NAMES["question"])
    context = values.named(doc, ANSWER_NAMES["context"])
    return {
        "question": text(doc[question] if question else _requests(sample)[0][0]),
        "context": text(doc[context]) if context and context != question else None,
    }


def _generated(sample: Any, run: _Run) -> tuple[dict[str, Any], list[str]]:
    target = sample.get("target")
    if isinstance(target, str):
        final = _FINAL_ANSWER.search(target)
        listed = structured(target)
        target = final[1] if final else listed if isinstance(listed, list) else target
    replies = sample["resps"][0]
    replies = replies if isinstance(replies, list) else [replies]
    return _asked(sample, run) | {"reference": values.reference(target)}, [text(r) for r in replies]


def _chosen(sample: Any, run: _Run) -> tuple[dict[str, Any], list[str]]:
    requests = _requests(sample)
    if text(requests[0][0]):  # Mutual information asks for each choice again, with no context.
        requests = [request for request in requests if text(request[0])]
    likelihoods = [float(response[0][0]) for response in sample["resps"][: len(requests)]]
    best = likelihoods.index(max(likelihoods))
    attributes = _asked(sample, run)
    choices = [text(request[1]).strip() for request in requests]
    if len(set(choices)) == 1:  # The choices are contexts, with one continuation.
        attributes["question"] = f"Which of these goes on with: {choices[0]}"
        choices = [text(request[0]).rpartition("\n\n")[2] for request in requests]
    labels = list(ascii_uppercase[: len(choices)]) if len(choices) <= len(ascii_uppercase) else choices
    if [choice.strip("().") for choice in choices] == labels:  # The prompt itself lists the choices.
        prompt = text(requests[0][0])
        attributes["question"] = prompt[max(0, prompt.rfind(attributes["question"].strip())) :]
    else:
        attributes["question"] = values.with_choices(attributes["question"], choices)
    right = _right_choices(sample, choices, best)
    return attributes | {"reference": values.reference([labels[index] for index in right])}, [labels[best]]


def _right_choices(sample: Any, choices: list[str], best: int) -> list[int]:
    """A target is an index, a list of them, or a choice's text. The harness's own `acc` tells which."""
    target = text(sample.get("target")).strip()
    indexes = re.findall(r"\d+", target) if re.fullmatch(r"\[?\d{1,4}(, ?\d{1,4})*\]?", target) else []
    readings = [
        [index for index in map(int, indexes) if index < len(choices)],
        [index for index, choice in enumerate(choices) if choice == target],
    ]
    accuracy = values.score(sample.get("acc"))
    return next((right for right in readings if right and accuracy in (None, best in right)), [])
