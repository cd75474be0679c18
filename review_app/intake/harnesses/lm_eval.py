"""lm-evaluation-harness: `samples_<task>_<time>.jsonl`, with its `results_<time>.json`."""

import re
from collections import defaultdict
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records, Source
from review_app.intake.harnesses.choices import labels_of
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    accepted_answers,
    dig,
    each,
    has,
    key_named,
    name_at,
    score,
    text_at,
)
from review_app.intake.tables.cells import clean_name
from review_app.intake.tables.item_rows import final_answer, structured, with_choices
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.intake.tables.table import SAMPLE_ROWS
from review_app.wording import percent

_FILE_NAME = re.compile(r"(?:samples_)?(?P<task>.*?)(?:_(?P<time>\d{4}-\d\d-\d\dT[\d.-]*\d).*)?", re.DOTALL)
_NAMING_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
_EXACT = ("exact_match", "acc", "acc_norm", "acc_bytes", "acc_mutual_info", "em")
_REFERENCE_KEYS = (("answers", "correctanswers"), *ANSWER_NAMES["reference"], ("answer",))
_PATH = re.compile(r"(?:\{\{)?\s*([\w.]+)\s*(?:\}\})?")


class _Task(NamedTuple):
    config: Any
    """The task's settings, in which functions are source text. It is None without the results file."""
    metric: str
    has_constant_target: bool


def _recognises(first: Any) -> bool:
    return has(first, "doc_id", "doc", "resps")


def _is_side_file(first: Any) -> bool:
    return has(first, "results", "configs") and isinstance(first["results"], dict)


def _read(file: Records, log: Log) -> None:
    source = log.source
    if _is_likelihood(file.first):
        if len(file.first["resps"]) < 2:
            raise log.no_answers("the task measures likelihoods, and has no answers")
        source.note(
            "The task is multiple choice: each reply is the letter of the choice that the harness took."
        )
    log.begin("lm-evaluation-harness samples")
    results = _read_results(log)
    first = [sample for _, sample in islice(file.records(), SAMPLE_ROWS) if _recognises(sample)]
    config, metric = dig(results, "configs", log.task), _metric(first)
    task, version = (
        _Task(config, metric, _has_constant_target(first, config)),
        name_at(results, "config", "model_sha"),
    )
    log.reading.exact_scores = metric in _EXACT
    seen, by_filter = set(), defaultdict(list)
    for sample in source.track(file.records()):
        item = log.item_id(sample["doc_id"])
        if (logged := score(sample.get(metric))) is not None:
            by_filter[f"{metric} with the filter {sample.get('filter', 'none')}"].append(logged)
        if item not in seen:  # The same replies come again under each further filter.
            seen.add(item)
            attributes = _asked(sample, config)
            if _is_likelihood(sample):
                replies = [_read_choice(sample, task, attributes)]
            else:
                replies = _read_generation(sample, task, attributes, source)
            calls = (
                Call(reply, model_version=version, repeat=n, harness_score=logged if n == 1 else None)
                for n, reply in enumerate(replies, 1)
            )
            log.add(item, attributes, *calls)
    if len(by_filter) > 1 or (by_filter and dig(file.first, "metrics", 1)):
        taken, *others = (f"{name} ({percent(fmean(scores))})" for name, scores in by_filter.items())
        source.note(f"The harness's score is {taken}." + f" It also gave {', '.join(others)}." * bool(others))


def _read_results(log: Log) -> Any:
    """Set the log's task and model, and return the results file beside it, or None."""
    path = log.source.path
    name = _FILE_NAME.fullmatch(path.stem)
    log.task = name_at(name, "task")
    # `--output_path run1.json` puts that name in place of `results`.
    for beside in sorted(path.parent.glob(f"*_{dig(name, 'time')}.json")):
        if results := log.companion(beside, "lm-evaluation-harness results", _is_side_file):
            log.model = _model(results[0])
            return results[0]
    log.source.note("Its results file, which names the model, is not beside it.")
    if "__" in (folder := path.resolve().parent.name).strip("_"):
        log.model = clean_name(folder.replace("__", "/"))
    return None


def _model(results: Any) -> str:
    """Return the model's name. If no argument names a model, `model_name` is only a random string."""
    arguments, logged = dig(results, "config", "model_args") or {}, name_at(results, "model_name")
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    if not (argued := next(filter(None, map(arguments.get, _NAMING_ARGUMENTS)), None)):
        return name_at(results, "config", "model") or logged
    name, revision = logged or clean_name(argued), name_at(arguments, "revision")
    return name if revision in ("", "main") else f"{name}@{revision}"


def _metric(samples: list[Any]) -> str:
    """Return one metric for the whole file: the first accuracy, or the first that stays from 0 to 1."""
    fitting = [
        as_text(metric)
        for metric in samples[0].get("metrics") or [name for name in (*_EXACT, "f1") if name in samples[0]]
        if all(score(sample[metric]) is not None for sample in samples if metric in sample)
    ]
    return next((name for name in fitting if name in _EXACT or name.endswith("acc")), text_at(fitting, 0))


def _has_constant_target(samples: list[Any], config: Any) -> bool:
    """Return whether the target is a dummy. A task that grades with its own function often names 0."""
    target, doc = text_at(samples, 0, "target"), samples[0]["doc"]
    if config:
        return (
            bool(config.get("process_results"))
            and text_at(config, "doc_to_target") == target
            and target not in doc
        )
    several = len({as_text(sample["doc_id"]) for sample in samples}) > 1
    return (
        several
        and all(text_at(sample, "target") == target for sample in samples)
        and target not in _texts(doc)
    )


def _texts(value: Any) -> list[str]:
    """Return every text within a value."""
    if isinstance(value, dict):
        value = list(value.values())
    return (
        [text for member in value for text in _texts(member)] if isinstance(value, list) else [as_text(value)]
    )


def _is_likelihood(sample: Any) -> bool:
    return isinstance(dig(sample, "resps", 0, 0), list) or not isinstance(dig(_requests(sample), 0, 1), dict)


def _requests(sample: Any) -> list[tuple[str, Any]]:
    """Return each request's prompt, with the continuation that was scored or the generation's settings."""
    arguments = sample.get("arguments") or [["", {}]]
    if isinstance(arguments, dict):
        return [(text_at(request, "arg_0"), request.get("arg_1")) for request in arguments.values()]
    return [(as_text(request[0]), dig(request, 1)) for request in arguments]


def _asked(sample: Any, config: Any) -> Attributes:
    """Return the document's own question and context, since the prompt also holds few-shot examples."""
    doc = {key: str(value) for key, value in sample["doc"].items() if isinstance(value, str)}
    configured, requests = text_at(config, "doc_to_text"), _requests(sample)
    question_key = configured if configured in doc else key_named(doc, ANSWER_NAMES["question"])
    context_key, prompt = key_named(doc, ANSWER_NAMES["context"]), requests[0][0]
    question, context = doc.pop(question_key, ""), doc.pop(context_key, None)
    if not question_key:
        return {"question": prompt, "context": context}
    # Keep whatever else of the document the model read before the question, such as a story.
    start = max(0, prompt.rfind(question.strip()))
    before, after = prompt[:start], prompt[start:]
    # An answer may stand there too, in a few-shot example.
    answers = {text_at(sample, "target"), *(as_text(continuation).strip() for _, continuation in requests)}
    told = (
        text
        for text in set(doc.values()) - answers
        if text.count(" ") > 2 and text in before and text not in after and text not in question
    )
    return {"question": "\n\n".join((*sorted(told, key=before.rfind), question)), "context": context}


def _read_generation(sample: Any, task: _Task, attributes: Attributes, source: Source) -> list[str]:
    """Complete the attributes of an item whose replies were generated, and return those replies."""
    prompt, question = _requests(sample)[0][0], attributes["question"]
    attributes["reference"] = reference = accepted_answers(_target(sample, task, source))
    listed = sample["doc"].get("options") or sample["doc"].get("choices")
    if isinstance(listed, list) and re.fullmatch(r"\(?[A-Z]\)?", as_text(reference)) and question != prompt:
        choices = list(map(as_text, listed))
        if all(choice.strip() in prompt for choice in choices):
            attributes["question"] = with_choices(question, choices)
    return list(map(as_text, each(sample["resps"][0]) or [""]))


def _target(sample: Any, task: _Task, source: Source) -> Any:
    """Return the reference. `target` is what a few-shot example would show, which may be something else."""
    target, doc = sample.get("target"), sample["doc"]
    if task.metric.startswith(("pass@", "pass_at")):
        return None  # It is the code of the tests.
    if (choices := dig(task.config, "doc_to_choice")) and as_text(target).isdecimal():
        if isinstance(choices, str):
            choices = dig(doc, *text_at(_PATH.fullmatch(choices), 1).split("."))
        return dig(list(choices.values()) if isinstance(choices, dict) else choices, int(target))
    names_columns = any(isinstance(value, dict) and ",".join(value) == target for value in doc.values())
    if task.has_constant_target or names_columns or not as_text(target).strip():
        key = key_named(doc, _REFERENCE_KEYS)
        if not key or isinstance(doc[key], dict):
            return None
        source.note(f"Its `target` is not the reference, so that is the document's {key!r}.")
        # An answer of several spans is a list within the list.
        return [", ".join(_texts(answer)) for answer in each(doc, key)]
    if not isinstance(target, str):
        return target
    if isinstance(answer := doc.get("answer"), str) and f"\\boxed{{{answer}}}" in target:
        return answer
    listed = structured(target)
    return listed if isinstance(listed, list) else final_answer(target)


def _read_choice(sample: Any, task: _Task, attributes: Attributes) -> str:
    """Complete the attributes of an item whose choices were scored, and return the likeliest one's letter."""
    requests, question = _requests(sample), attributes["question"]
    if prompt := requests[0][0]:  # Mutual information asks for each choice again, with no context.
        requests = [request for request in requests if request[0]]
    delimiter = dig(task.config, "target_delimiter")
    choices = [
        as_text(choice).removeprefix(" " if delimiter is None else delimiter) for _, choice in requests
    ]
    if are_contexts := len(set(choices)) == 1:
        question = f"Which of these goes on with: {choices[0].strip()}"
        choices = [context.rpartition("\n\n")[2] for context, _ in requests]
    best = _likeliest_choice(sample, choices, task.metric)
    choices = list(map(str.strip, choices))
    labels = labels_of(choices)
    if [choice.strip("().") for choice in choices] == labels:  # The prompt itself lists the choices.
        opening = question.strip().partition("\n\n")[0]
        attributes["question"] = prompt[max(0, prompt.rfind(opening)) :]
    else:
        attributes["question"] = with_choices(question, choices)
    logged = score(sample.get(task.metric))
    passed = logged == 1 if task.metric in _EXACT and logged in (0, 1) else None
    if are_contexts:  # The log does not name the right one, but the score may leave only one.
        possible = [label for index, label in enumerate(labels) if (index == best) == passed]
        attributes["reference"] = None if possible[1:] else possible
    else:
        attributes["reference"] = [labels[index] for index in _right_choices(sample, choices, best, passed)]
    return labels[best]


def _likeliest_choice(sample: Any, choices: list[str], metric: str) -> int:
    """Return the index of the likeliest choice, weighed as the metric weighs it."""
    likelihoods, weighed = [float(response[0][0]) for response in sample["resps"]], []
    for index, choice in enumerate(choices):
        unconditional = likelihoods[len(choices) + index] if metric == "acc_mutual_info" else 0
        length = {"acc_norm": len(choice), "acc_bytes": len(choice.encode())}.get(metric)
        weighed.append((likelihoods[index] - unconditional) / (length or 1))
    return int(np.argmax(weighed))


def _right_choices(sample: Any, choices: list[str], best: int, passed: bool | None) -> list[int]:
    """Return the right choices. A target is an index, a list of them or a text, and the score tells which."""
    for part in sample["doc"].values():
        if (
            has(part, "choices", "labels")
            and [as_text(choice).strip() for choice in part["choices"]] == choices
        ):
            return [index for index, label in enumerate(part["labels"]) if score(label)]
    target = text_at(sample, "target").strip()
    indexes = re.findall(r"\d+", target) if re.fullmatch(r"\[?\d{1,4}(, ?\d{1,4})*\]?", target) else []
    readings = [
        [index for index in map(int, indexes) if index < len(choices)],
        [index for index, choice in enumerate(choices) if choice == target],
    ]
    return next((right for right in readings if right and passed in (None, best in right)), [])


HARNESS = Harness(
    "lm-evaluation-harness",
    _recognises,
    _read,
    _is_side_file,
    "it has totals and no answers. Add the samples files, which --log_samples writes beside it.",
)
