"""Inspect logs: `.eval` archives and `.json`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from review_app import limits
from review_app.intake.collector import Call, Collector
from review_app.intake.files.archive import Archive
from review_app.intake.files.json_text import NotJson, parse
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.choices import order_in, relettered
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import with_choices
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import count

FORMAT = "Inspect"
_NEWEST_VERSION = 2
_HEADERS = ("header.json", "_journal/start.json")
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
_ATTACHED = ("attachment://", "tc://")
_SETUP = ("task_args", "task_version", "model_args", "model_base_url", "model_generate_config")
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
_EFFORT = ("reasoning_effort", "reasoning_tokens", "reasoning_mode", "effort")
_EXACT_SCORERS = ("choice", "match", "exact", "answer", "pattern")
_LETTERS = re.compile(r"[A-Z](, ?[A-Z])*")
_SAMPLES_A_REPORT = 200
_REMARKS = {
    "invalidated": "{} marked as invalid, and left out.",
    "ungraded": "{} answered, but Inspect's grader failed: kept, with no score from the harness.",
    "reordered": "{} asked with the choices in another order. Their replies now use the item's letters.",
}


def _recognises(first: Any) -> bool:
    return has(first, "version", "eval") and has(first["eval"], "model")


def _side_file(first: Any) -> str | None:
    lists_logs = isinstance(first, dict) and _recognises(next(iter(first.values()), None))
    if lists_logs or has(first, "eval_set_id", "tasks"):
        return "it lists the logs of an eval set. Add the folder."
    return None


def is_log(archive: Archive) -> bool:
    return any(name in archive.members for name in _HEADERS)


def _read(file: Records, collector: Collector) -> None:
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
        log, numbered = _Log(source, header, collector), enumerate(samples, 1)
    row = 0
    for row, sample in numbered:
        if row == 1:
            reading = collector.begin(source, "an Inspect log")
        with shaped_as(FORMAT, source, row):
            log.read(sample, row)
    if not row:
        raise NothingToRead.at(source.path, None, "the log has no samples. Was it run with --no-log-samples?")
    reading.setup = log.setup
    reading.exact_scores = log.scorer.rpartition("/")[2] in _EXACT_SCORERS
    for kind, samples_so in log.remarks.items():
        source.note(_REMARKS[kind].format(count(samples_so, "sample was", "samples were")))
    if header.get("status") != "success":
        source.note(
            f"The run did not finish ({header.get('status') or 'no status'}); its samples so far were read."
        )


class _Log:
    def __init__(self, source: Source, header: Any, collector: Collector) -> None:
        self._source, self._collector, self._eval = source, collector, header["eval"]
        self._task = cells.name(self._eval.get("task")).rpartition("/")[2]
        settings = (self._eval.get("model_generate_config") or {}) | (dig(header, "plan", "config") or {})
        self._model = values.contestant(self._eval["model"], settings, _EFFORT)
        self._all_correct = any(
            dig(step, "params", "multiple_correct") for step in dig(header, "plan", "steps") or ()
        )
        self.setup = text([header.get("plan"), *map(self._eval.get, _SETUP)])
        self.scorer = text(dig(self._eval, "scorers", 0, "name"))
        self._part: str | None = None
        self.remarks = Counter[str]()

    def read(self, sample: Any, row: int) -> None:
        if sample.get("invalidation"):
            self.remarks["invalidated"] += 1
            return
        item = values.task_item(self._collector, self._task, sample["id"])
        score = self._score(sample)
        attributes = values.asked(_resolved(sample["input"], sample))
        call = _call(sample, item, self._model, cells.name(self._eval["model"]))
        if call.error and dig(sample, "output", "choices") and _failed_in_grading(sample):
            self.remarks["ungraded"] += 1
            call = call._replace(error=None)
        attributes |= {"task": self._task, "reference": values.reference(sample.get("target"))}
        if choices := [text(choice) for choice in sample.get("choices") or ()]:
            call = self._with_choices(call, attributes, choices, text(dig(score, "answer")))
        values.describe(self._collector, self._source, row, item, attributes)
        # A retry keeps the task's id, and holds the finished samples again.
        task_id = self._eval.get("task_id")
        same = task_id and (task_id, self._model, item, call.repeat)
        call = call._replace(harness_score=self._value(dig(score, "value")))
        self._collector.add(call, row, same, text(self._eval.get("created")))

    def _with_choices(self, call: Call, attributes: dict[str, Any], choices: list[str], picked: str) -> Call:
        """Lists them in `attributes`, in the order that the item already has."""
        question, reference = attributes["question"], attributes["reference"]
        targets = reference if isinstance(reference, list) else [reference] if reference else []
        # Elsewhere a list of targets is of alternatives. The choice scorer wants every one.
        together = self._all_correct or self.scorer.endswith("choice")
        if together and re.fullmatch(r"[A-Z, ]+", letters := "".join(targets)):
            targets = [", ".join(re.findall("[A-Z]", letters))]
        known = self._collector.items.get(call.item)
        order = order_in(known.question, question, choices) if known and known.question else None
        if order and order != sorted(order):
            self.remarks["reordered"] += 1
            choices = [choices[n] for n in order]
            targets = [relettered(t, order) if _LETTERS.fullmatch(t) else t for t in targets]
            # As Inspect does after its own shuffling: letters in reasoning may name other things.
            reply = f"ANSWER: {picked}" if _LETTERS.fullmatch(picked) else call.reply
            call = call._replace(reply=_in_order(relettered(reply, order)))
        attributes["question"] = with_choices(question, choices)
        attributes["reference"] = values.reference(list(map(_in_order, targets)))
        return call

    def _score(self, sample: Any) -> Any:
        if not (scores := sample.get("scores")):
            return sample.get("score")
        self.scorer = self.scorer or next(iter(scores))
        if self.scorer not in scores and not dig(self._eval, "scorers", 1):
            self.scorer = next(iter(scores))
        if len(scores) > 1:
            self._source.note(
                f"The harness's score is that of {self.scorer!r}, one of {len(scores)} scorers."
            )
        return scores.get(self.scorer)

    def _value(self, value: Any) -> float | None:
        """C, P, I and N stand for correct, partial, incorrect and no answer."""
        if not isinstance(value, dict) or not value:
            return values.score(value)
        if self._part is None:
            self._part = values.named(value, ANSWER_NAMES["harness_score"]) or next(iter(value))
            self._source.note(f"The harness's score is the key {self._part!r}, of {', '.join(value)}.")
        return values.score(value.get(self._part))


def _in_order(said: str) -> str:
    marker, letters = ("ANSWER: ", said[8:]) if said.startswith("ANSWER: ") else ("", said)
    return marker + ", ".join(sorted(re.findall("[A-Z]", letters))) if _LETTERS.fullmatch(letters) else said


def _failed_in_grading(sample: Any) -> bool:
    """The scorers began before anything had gone wrong."""
    events = sample.get("events") or dig(sample, "transcript", "events") or ()
    steps = ("error" if event.get("event") == "error" else event.get("type") for event in events)
    return next((step for step in steps if step in ("error", "scorer", "scorers")), "error") != "error"


def _call(sample: Any, item: str, model: str, called: str) -> Call:
    output = sample.get("output") or {}
    choice, usage = dig(output, "choices", 0), output.get("usage") or {}
    # `completion` is what Inspect grades: an agent's submitted answer, or the unshuffled choice.
    content = output.get("completion") or dig(choice, "message", "content")
    reply = values.content_text(_resolved(content, sample)) or "\n".join(
        text(tool.get("arguments")) for tool in dig(choice, "message", "tool_calls") or ()
    )
    error = sample.get("error") or output.get("error")
    if not error and not choice and not reply and not sample.get("limit"):
        error = "The sample has no output."
    spent = dig(sample, "model_usage", called) or usage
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
        cut_off=bool(sample.get("limit")),
    ).ended_with(dig(choice, "stop_reason"))


def _resolved(value: Any, sample: Any) -> Any:
    if isinstance(value, list):
        return [_resolved(member, sample) for member in value]
    if isinstance(value, dict):
        return {key: _resolved(member, sample) for key, member in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHED):
        key = value.partition("://")[2]
        return dig(sample, "attachments", key) or dig(sample, "transcript", "content", key) or value
    return value


HARNESS = Harness(_recognises, _read, _side_file)
