"""Inspect logs: `.eval` archives and `.json`."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from review_app import limits
from review_app.intake.collector import Call, as_json
from review_app.intake.conversations import split_reply, turns_in
from review_app.intake.files.archive import Archive
from review_app.intake.files.json_text import NotJson, as_text, parse
from review_app.intake.files.source import Records
from review_app.intake.harnesses.choices import order_in, relettered
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    accepted_answers,
    content_text,
    dig,
    each,
    has,
    key_named,
    model_with_settings,
    name_at,
    prompt_attributes,
    score,
    text_at,
    tokens,
)
from review_app.intake.tables.cells import BadValue, amount, whole_number
from review_app.intake.tables.item_rows import with_choices
from review_app.intake.tables.roles import ANSWER_NAMES

_NEWEST_VERSION = 2
_HEADERS = ("header.json", "_journal/start.json")
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)
_SETUP = ("task_args", "task_version", "model_args", "model_base_url", "model_generate_config")
_EFFORT = ("reasoning_effort", "reasoning_tokens", "reasoning_mode", "effort")
_EXACT_SCORERS = ("choice", "match", "exact", "answer", "pattern")
_LETTERS = re.compile(r"[A-Z](?:, ?[A-Z])*")
_SAMPLES_A_REPORT = 200


def _recognises(first: Any) -> bool:
    return has(first, "version", "eval") and has(first["eval"], "model")


def _is_side_file(first: Any) -> bool:
    lists_logs = isinstance(first, dict) and any(map(_recognises, first.values()))
    return lists_logs or has(first, "eval_set_id", "tasks")


def _read(file: Records, log: Log) -> None:
    for _, header in file.records():
        _Eval(log, header).read(each(header, "samples"))


def read_archive(archive: Archive, log: Log) -> bool:
    """Read an archive if it is an Inspect log, and return whether it was one."""
    names = dict.fromkeys(archive.namelist())  # A sample that was retried is in the archive twice.
    if header := next((name for name in _HEADERS if name in names), None):
        archive.require_unpacked_size(limits.MAX_UNPACKED_BYTES)
        _Eval(log, _member(archive, header)).read(_samples(archive, list(filter(_SAMPLE.fullmatch, names))))
    return bool(header)


def _samples(archive: Archive, names: list[str]) -> Iterator[Any]:
    for done, name in enumerate(names, 1):
        if not done % _SAMPLES_A_REPORT:
            archive.source.report(done, len(names))
        yield _member(archive, name)


def _member(archive: Archive, name: str) -> Any:
    try:
        return parse(archive.unpack(name, limits.MAX_WHOLE_FILE_BYTES).decode(errors="replace"))
    except NotJson as error:
        raise BadValue(f"in its member {name}, {error}") from None


class _Eval:
    """The reader of one log's samples."""

    def __init__(self, log: Log, header: Any) -> None:
        if (version := whole_number(header.get("version")) or 0) > _NEWEST_VERSION:
            raise BadValue(f"it is a version {version} log, and Arbiter reads up to {_NEWEST_VERSION}")
        self._log, self._header, self._eval = log, header, header["eval"]
        settings = (self._eval.get("model_generate_config") or {}) | (dig(header, "plan", "config") or {})
        log.model = model_with_settings(self._eval["model"], settings, _EFFORT)
        log.task = name_at(self._eval, "task").rpartition("/")[2]
        self._scorer = text_at(self._eval, "scorers", 0, "name")
        self._score_key = ""

    def read(self, samples: Iterable[Any]) -> None:
        """Add the samples to the log."""
        log, header, is_empty = self._log, self._header, True
        for sample in log.track(samples):
            log.begin("an Inspect log")
            is_empty = False
            if sample.get("invalidation"):
                self._tally("{count} marked as invalid, and left out.")
            else:
                self._add(sample)
        if is_empty:
            raise log.no_answers("the log has no samples. Was it run with --no-log-samples?")
        log.reading.setup = as_text([header.get("plan"), *map(self._eval.get, _SETUP)])
        log.reading.exact_scores = self._scorer.rpartition("/")[2] in _EXACT_SCORERS
        if (status := header.get("status") or "no status") != "success":
            log.source.note(f"The run did not finish ({status}); its samples so far were read.")

    def _add(self, sample: Any) -> None:
        log = self._log
        item, graded = log.item_id(sample["id"]), self._score(sample)
        attributes = prompt_attributes(_resolved(sample["input"], sample)) | {
            "reference": sample.get("target")
        }
        call = _call(sample, name_at(self._eval, "model"))
        call.harness_score = self._value(dig(graded, "value"))
        if call.error and dig(sample, "output", "choices") and _failed_in_grading(sample):
            self._tally(
                "{count} answered, but Inspect's grader failed: kept, with no score from the harness."
            )
            call.error = None
        if choices := list(map(as_text, each(sample, "choices"))):
            self._list_choices(item, attributes, call, choices, text_at(graded, "answer"))
        # A retry's log keeps the task's id, and holds the finished samples again.
        if task_id := self._eval.get("task_id"):
            call.identity, call.written = (
                (task_id, log.model, item, call.repeat),
                text_at(self._eval, "created"),
            )
        log.add(item, attributes, call)

    def _list_choices(
        self, item: str, attributes: Attributes, call: Call, choices: list[str], picked: str
    ) -> None:
        """List the choices in the order that the item already has, and reletter the reply to match."""
        question, targets = attributes["question"], each(accepted_answers(attributes["reference"]))
        # Elsewhere a list of targets gives alternatives. The choice scorer wants every one.
        steps = each(self._header, "plan", "steps")
        wants_all = self._scorer.endswith("choice") or any(
            dig(step, "params", "multiple_correct") for step in steps
        )
        if wants_all and re.fullmatch(r"[A-Z, ]+", letters := "".join(targets)):
            targets = [", ".join(re.findall("[A-Z]", letters))]
        known = self._log.collector.items.get(item)
        order = known and known.question and order_in(known.question, question, choices)
        if order and order != sorted(order):
            self._tally(
                "{count} asked with the choices in another order. Their replies now use the item's letters."
            )
            choices = [choices[n] for n in order]
            targets = [
                relettered(target, order) if _LETTERS.fullmatch(target) else target for target in targets
            ]
            # Inspect does the same after its own shuffling, since letters in reasoning may name other things.
            reply = f"ANSWER: {picked}" if _LETTERS.fullmatch(picked) else call.reply
            call.reply = _letters_sorted(relettered(reply, order))
        attributes.update(
            question=with_choices(question, choices), reference=list(map(_letters_sorted, targets))
        )

    def _score(self, sample: Any) -> Any:
        """Return the sample's score from the log's first scorer."""
        if not (scores := sample.get("scores")):
            return sample.get("score")
        if self._scorer not in scores and not (self._scorer and dig(self._eval, "scorers", 1)):
            self._scorer = next(iter(scores))
        if len(scores) > 1:
            self._log.source.note(
                f"The harness's score is that of {self._scorer!r}, one of {len(scores)} scorers."
            )
        return scores.get(self._scorer)

    def _value(self, value: Any) -> float | None:
        """Return a score's value. Of one with several parts, every sample gives the same part."""
        if value and isinstance(value, dict):
            if not self._score_key:
                self._score_key = key_named(value, ANSWER_NAMES["harness_score"]) or next(iter(value))
                self._log.source.note(
                    f"The harness's score is the key {self._score_key!r}, of {', '.join(value)}."
                )
            value = value.get(self._score_key)
        return score(value)

    def _tally(self, template: str) -> None:
        self._log.source.tally(template, "sample was", "samples were")


def _letters_sorted(text: str) -> str:
    """Return an answer such as `ANSWER: C,A` as `ANSWER: A, C`, and any other text as it is."""
    letters = text.removeprefix("ANSWER: ")
    if not _LETTERS.fullmatch(letters):
        return text
    return text.removesuffix(letters) + ", ".join(sorted(re.findall("[A-Z]", letters)))


def _failed_in_grading(sample: Any) -> bool:
    """Return whether the scorers began before anything had gone wrong."""
    events = each(sample, "events") or each(sample, "transcript", "events")
    before_error = takewhile(lambda event: event.get("event") != "error", events)
    return any(event.get("type") in ("scorer", "scorers") for event in before_error)


def _call(sample: Any, model: str) -> Call:
    output = sample.get("output") or {}
    choice, usage = dig(output, "choices", 0), output.get("usage")
    # `completion` is what Inspect grades: an agent's submitted answer, or the unshuffled choice.
    content = output.get("completion") or dig(choice, "message", "content")
    arguments = (text_at(tool, "arguments") for tool in each(choice, "message", "tool_calls"))
    reply = content_text(_resolved(content, sample)) or "\n".join(arguments)
    error, hit_limit = sample.get("error") or output.get("error"), bool(sample.get("limit"))
    if not (error or choice or reply or hit_limit):
        error = "The sample has no output."
    return Call(
        reply,
        model_version=name_at(output, "model") if choice else None,
        repeat=whole_number(sample.get("epoch")),
        cost_usd=amount(dig(sample, "model_usage", model, "total_cost") or dig(usage, "total_cost")),
        latency_s=amount(output.get("time") or sample.get("total_time")),
        input_tokens=tokens(usage, "input_tokens", "input_tokens_cache_read", "input_tokens_cache_write"),
        output_tokens=tokens(usage, "output_tokens"),
        error=as_text(dig(error, "message") or error) if error else None,
        cut_off=hit_limit,
        transcript=_transcript(sample, reply),
        finish_reason=dig(choice, "stop_reason"),
    )


def _transcript(sample: Any, reply: str) -> str | None:
    """Return the turns before the reply, if the model took any steps of its own, as an agent does."""
    messages = each(sample, "messages")
    if sum(dig(m, "role") in ("assistant", "tool") and dig(m, "source") != "input" for m in messages) < 2:
        return None
    turns = turns_in(_resolved(messages, sample))
    before, last = split_reply(turns)
    return as_json(before if last == reply else turns) if turns else None


def _resolved(value: Any, sample: Any) -> Any:
    """Return a value with its links to the sample's attachments replaced by their content."""
    if isinstance(value, list):
        return [_resolved(member, sample) for member in value]
    if isinstance(value, dict):
        return {key: _resolved(member, sample) for key, member in value.items()}
    if isinstance(value, str) and value.startswith(("attachment://", "tc://")):
        key = value.partition("://")[2]
        return dig(sample, "attachments", key) or dig(sample, "transcript", "content", key) or value
    return value


HARNESS = Harness(
    "Inspect", _recognises, _read, _is_side_file, "it lists the logs of an eval set. Add the folder."
)
