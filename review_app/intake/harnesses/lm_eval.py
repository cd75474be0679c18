"""lm-evaluation-harness: `samples_<task>_<time>.jsonl`, with its `results_<time>.json`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from review_app.intake.collector import Call, Collector
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.choices import labels_of, likeliest
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import final_answer, structured, with_choices
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.intake.tables.table import SAMPLE_ROWS
from review_app.wording import percent

FORMAT = "lm-evaluation-harness"
_FILE_NAME = re.compile(r"(?:samples_)?(?P<task>.*?)(?:_(?P<time>\d{4}-\d\d-\d\dT[\d.-]*\d).*)?", re.DOTALL)
_NAMING_ARGUMENTS = ("peft", "delta", "pretrained", "model", "path", "engine")
_EXACT = ("exact_match", "acc", "acc_norm", "acc_bytes", "acc_mutual_info", "em")
_REFERENCE_KEYS = (("answers", "correctanswers"), *ANSWER_NAMES["reference"], ("answer",))
_PATH = re.compile(r"(?:\{\{)?\s*([\w.]+)\s*(?:\}\})?")


class _Run(NamedTuple):
    task: str
    model: str
    version: str | None = None
    config: Any = None
    """The task's, in which functions are source text. None without the results file."""
    metric: str = ""
    constant_target: bool = False


def _recognises(first: Any) -> bool:
    return has(first, "doc_id", "doc", "resps")


def _side_file(first: Any) -> str | None:
    if has(first, "results", "configs") and isinstance(first["results"], dict):
        return "it has totals and no answers. Add the samples files, which --log_samples writes beside it."
    return None


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    with shaped_as(FORMAT, source):
        if _is_likelihood(file.first) and len(file.first["resps"]) < 2:
            raise NothingToRead.at(source.path, None, "the task measures likelihoods, and has no answers")
        reading = collector.begin(source, f"{FORMAT} samples")
        first = [sample for _, sample in islice(file.records(), SAMPLE_ROWS) if _recognises(sample)]
        run = _run(source, collector)
        run = run._replace(metric=_metric(first), constant_target=_is_constant(first, run.config))
    reading.exact_scores = run.metric in _EXACT
    seen: set[str] = set()
    by_filter: dict[str, list[float]] = defaultdict(list)
    for row, sample in file.records():
        with shaped_as(FORMAT, source, row):
            item = values.task_item(collector, run.task, sample["doc_id"])
            if (score := values.score(sample.get(run.metric))) is not None:
                by_filter[f"{run.metric} with the filter {sample.get('filter', 'none')}"].append(score)
            if item in seen:  # The same replies again, under another filter.
                continue
            seen.add(item)
            attributes, replies = (
                _chosen(sample, run) if _is_likelihood(sample) else _generated(sample, run, source)
            )
            values.describe(collector, source, row, item, attributes | {"task": run.task})
            for repeat, reply in enumerate(replies, 1):
                own_score = score if repeat == 1 else None
                collector.add(Call(item, run.model, reply, run.version, repeat, harness_score=own_score), row)
    if _is_likelihood(file.first):
        source.note(
            "The task is multiple choice: each reply is the letter of the choice that the harness took."
        )
    if len(by_filter) > 1 or (by_filter and dig(file.first, "metrics", 1)):
        taken, *others = (f"{name} ({percent(fmean(scores))})" for name, scores in by_filter.items())
        source.note(f"The harness's score is {taken}." + f" It also gave {', '.join(others)}." * bool(others))


def _run(source: Source, collector: Collector) -> _Run:
    name = _FILE_NAME.fullmatch(source.path.stem)
    assert name
    task = cells.name(name["task"])
    # `--output_path run1.json` puts that name in place of `results`.
    beside = sorted(source.path.parent.glob(f"*_{name['time']}.json"))
    results = next(
        filter(None, (values.beside(p, collector, f"{FORMAT} results", _side_file) for p in beside)), None
    )
    if not results:
        folder = source.path.resolve().parent.name
        source.note("Its results file, which names the model, is not beside it.")
        return _Run(task, cells.name(folder.replace("__", "/")) if "__" in folder.strip("_") else "")
    version = cells.name(dig(results[0], "config", "model_sha")) or None
    return _Run(task, _model(results[0]), version, dig(results[0], "configs", task))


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


def _metric(samples: list[Any]) -> str:
    """One for the whole file: the first accuracy, or else the first that stays between 0 and 1."""
    listed = samples[0].get("metrics") or [metric for metric in (*_EXACT, "f1") if metric in samples[0]]
    fitting = [
        metric
        for metric in listed
        if all(values.score(sample[metric]) is not None for sample in samples if metric in sample)
    ]
    return next((text(m) for m in fitting if m in _EXACT or m.endswith("acc")), next(iter(fitting), ""))


def _is_constant(samples: list[Any], config: Any) -> bool:
    """A task that grades with its own function still has to name a target, and often names 0."""
    target, doc = text(samples[0].get("target")), samples[0]["doc"]
    if config:
        given = text(config.get("doc_to_target"))
        return bool(config.get("process_results")) and given == target and given not in doc
    alike = len({text(sample["doc_id"]) for sample in samples}) > 1
    return alike and all(text(s.get("target")) == target for s in samples) and target not in _texts(doc)


def _texts(value: Any) -> list[str]:
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return [text(value)] if members is None else [said for member in members for said in _texts(member)]


def _is_likelihood(sample: Any) -> bool:
    first = dig(sample, "resps", 0, 0)
    return isinstance(first, list) or not isinstance(dig(_requests(sample), 0, 1), dict)


def _requests(sample: Any) -> list[list[Any]]:
    arguments = sample.get("arguments") or [["", {}]]
    if isinstance(arguments, dict):
        return [[request.get("arg_0"), request.get("arg_1")] for request in arguments.values()]
    return list(arguments)


def _asked(sample: Any, run: _Run) -> dict[str, Any]:
    """The document's own question, since the prompt also holds few-shot examples."""
    doc = {key: value for key, value in sample["doc"].items() if isinstance(value, str)}
    configured, prompt = text(dig(run.config, "doc_to_text")), text(_requests(sample)[0][0])
    question = configured if configured in doc else values.named(doc, ANSWER_NAMES["question"])
    context = values.named(doc, ANSWER_NAMES["context"])
    if not question:
        return {"question": prompt, "context": text(doc.get(context or ""))}
    # Whatever else of the document the model read before the question, such as a story.
    before = prompt[: max(0, prompt.rfind(doc[question].strip()))]
    others = {said for key, said in doc.items() if key not in (question, context) and said.count(" ") > 2}
    # An answer may stand there too, in a few-shot example.
    others -= {text(sample.get("target")), *(text(request[1]).strip() for request in _requests(sample))}
    others = {said for said in others if said not in prompt[len(before) :]}
    told = sorted((said for said in others if said in before and said not in doc[question]), key=before.rfind)
    return {
        "question": "\n\n".join(map(text, (*told, doc[question]))),
        "context": text(doc[context]) if context and context != question else None,
    }


def _generated(sample: Any, run: _Run, source: Source) -> tuple[dict[str, Any], list[str]]:
    attributes, prompt = _asked(sample, run), text(_requests(sample)[0][0])
    attributes["reference"] = reference = values.reference(_target(sample, run, source))
    listed = sample["doc"].get("options") or sample["doc"].get("choices")
    by_letter = isinstance(listed, list) and re.fullmatch(r"\(?[A-Z]\)?", text(reference))
    if (
        by_letter
        and attributes["question"] != prompt
        and all(text(choice).strip() in prompt for choice in listed)
    ):
        attributes["question"] = with_choices(attributes["question"], list(map(text, listed)))
    replies = sample["resps"][0]
    return attributes, [text(reply) for reply in (replies if isinstance(replies, list) else [replies])]


def _target(sample: Any, run: _Run, source: Source) -> Any:
    """`target` is what a few-shot example would show, which need not be what the reply is held against."""
    target, doc = sample.get("target"), sample["doc"]
    if run.metric.startswith(("pass@", "pass_at")):
        return None  # It is the code of the tests.
    if choices := dig(run.config, "doc_to_choice"):
        if isinstance(choices, str):
            path = _PATH.fullmatch(choices)
            choices = dig(doc, *path[1].split(".")) if path else None
        if text(target).isdecimal():
            return dig(list(choices.values()) if isinstance(choices, dict) else choices, int(target))
    key = values.named(doc, _REFERENCE_KEYS)
    names_columns = any(isinstance(v, dict) and ",".join(v) == target for v in doc.values())
    if run.constant_target or names_columns or not text(target).strip():
        if not key or isinstance(doc[key], dict):
            return None
        source.note(f"Its `target` is not the reference, so that is the document's {key!r}.")
        # An answer of several spans is a list within the list.
        return [
            ", ".join(_texts(answer)) for answer in (doc[key] if isinstance(doc[key], list) else [doc[key]])
        ]
    if not isinstance(target, str):
        return target
    if isinstance(answer := doc.get("answer"), str) and f"\\boxed{{{answer}}}" in target:
        return answer
    listed = structured(target)
    return listed if isinstance(listed, list) else final_answer(target)


def _chosen(sample: Any, run: _Run) -> tuple[dict[str, Any], list[str]]:
    requests = _requests(sample)
    likelihoods = [float(response[0][0]) for response in sample["resps"]]
    if text(requests[0][0]):  # Mutual information asks for each choice again, with no context.
        requests = [request for request in requests if text(request[0])]
    attributes = _asked(sample, run)
    delimiter = dig(run.config, "target_delimiter")
    choices = [text(request[1]).removeprefix(" " if delimiter is None else delimiter) for request in requests]
    if are_contexts := len(set(choices)) == 1:
        attributes["question"] = f"Which of these goes on with: {choices[0].strip()}"
        choices = [text(request[0]).rpartition("\n\n")[2] for request in requests]
    best = likeliest(_weighed(likelihoods, choices, run.metric))
    choices = [choice.strip() for choice in choices]
    labels = labels_of(choices)
    if [choice.strip("().") for choice in choices] == labels:  # The prompt itself lists the choices.
        prompt, opening = text(requests[0][0]), attributes["question"].strip().partition("\n\n")[0]
        attributes["question"] = prompt[max(0, prompt.rfind(opening)) :]
    else:
        attributes["question"] = with_choices(attributes["question"], choices)
    score = values.score(sample.get(run.metric))
    passed = score == 1 if run.metric in _EXACT and score in (0, 1) else None
    right = _deduced(choices, best, passed) if are_contexts else _right_choices(sample, choices, best, passed)
    return attributes | {"reference": values.reference([labels[index] for index in right])}, [labels[best]]


def _weighed(likelihoods: list[float], choices: list[str], metric: str) -> Iterator[float]:
    for index, choice in enumerate(choices):
        if metric == "acc_mutual_info":
            yield likelihoods[index] - likelihoods[len(choices) + index]
        else:
            length = {"acc_norm": len(choice), "acc_bytes": len(choice.encode())}.get(metric)
            yield likelihoods[index] / (length or 1)


def _deduced(choices: list[str], best: int, passed: bool | None) -> list[int]:
    """Where the choices are contexts, the log does not name the right one. The score may leave only one."""
    right = [index for index in range(len(choices)) if (index == best) == passed]
    return right if len(right) == 1 else []


def _right_choices(sample: Any, choices: list[str], best: int, passed: bool | None) -> list[int]:
    """A target is an index, a list of them, or a choice's text. The harness's own score tells which."""
    for part in sample["doc"].values():
        if has(part, "choices", "labels") and [text(choice).strip() for choice in part["choices"]] == choices:
            return [index for index, label in enumerate(part["labels"]) if values.score(label)]
    target = text(sample.get("target")).strip()
    indexes = re.findall(r"\d+", target) if re.fullmatch(r"\[?\d{1,4}(, ?\d{1,4})*\]?", target) else []
    readings = [
        [index for index in map(int, indexes) if index < len(choices)],
        [index for index, choice in enumerate(choices) if choice == target],
    ]
    return next((right for right in readings if right and passed in (None, best in right)), [])


HARNESS = Harness(_recognises, _read, _side_file)
