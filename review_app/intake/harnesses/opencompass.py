"""OpenCompass: `predictions/<model>/<dataset>.json`, with its namesake under `results/`."""

import re
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.json_text import JsonFile
from review_app.intake.files.source import Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import final_answer
from review_app.names import name_key

FORMAT = "OpenCompass"
_SHARD = re.compile(r"(.+)_(\d{1,4})")
_LABEL = "label: "


def _recognises(first: Any) -> bool:
    entry = dig(first, "0")
    return has(entry, "prediction") and any(key.startswith(("origin_prompt", _LABEL)) for key in entry)


def _side_file(first: Any) -> str | None:
    entry = dig(first, "details", "0") or dig(first, "details", 0)
    scored = any(has(entry, *keys) for keys in (("predictions", "references"), ("pred", "answer")))
    return "it has OpenCompass's scores. Add the file of that name under predictions/." if scored else None


def _read(file: Records, collector: Collector) -> None:
    source, folder = file.source, file.source.path.resolve().parent
    reading = collector.begin(source, f"{FORMAT} predictions")
    task, start = _place(source)
    model, details = "", None
    if folder.parent.name == "predictions":
        model, results = cells.name(folder.name), folder.parent.with_name("results") / folder.name
        details = dig(
            values.beside(results / f"{task}.json", collector, f"{FORMAT} results", _side_file), 0, "details"
        )
    for row, (index, entry) in enumerate(file.first.items(), 1):
        with shaped_as(FORMAT, source, row):
            number = start + int(index)
            item = values.task_item(collector, task, str(number))
            attributes, replies = _item(entry)
            values.describe(collector, source, row, item, attributes | {"task": task})
            detail = dig(details, number) or dig(details, str(number)) or {}
            passed = detail.get("correct", detail.get("is_correct"))
            for repeat, reply in enumerate(replies, 1):
                score = values.score(
                    dig(passed, repeat - 1) if isinstance(passed, list) else passed if repeat == 1 else None
                )
                error = "The prediction is null." if reply is None else None
                collector.add(
                    Call(item, model, text(reply), repeat=repeat, error=error, harness_score=score), row
                )
            reading.exact_scores |= any(key.startswith(_LABEL) for key in entry)


def _place(source: Source) -> tuple[str, int]:
    """The data set, and the number of the file's first item in it: each shard counts from 0."""
    shard = _SHARD.fullmatch(source.path.stem)
    if not shard or not source.path.with_stem(f"{shard[1]}_0").exists():
        return cells.name(source.path.stem), 0
    earlier = (Source(source.path.with_stem(f"{shard[1]}_{n}")) for n in range(int(shard[2])))
    return cells.name(shard[1]), sum(len(JsonFile(part).first or ()) for part in earlier)


def _item(entry: Any) -> tuple[dict[str, Any], list[Any]]:
    prompt, replies, gold = entry.get("origin_prompt"), entry["prediction"], entry.get("gold")
    if isinstance(dig(prompt, 0), list):  # Several rounds, of which the last counts.
        prompt, replies, gold = prompt[-1], replies[-1], dig(gold, -1)
    labelled = {key.removeprefix(_LABEL): given for key, given in entry.items() if key.startswith(_LABEL)}
    if labelled:  # By perplexity: the prediction is the label of the likeliest whole text.
        lines = (
            f"{label}) {_asked(given['testing input'])['question']}" for label, given in labelled.items()
        )
        prompt = "\n\n".join(("Which of these is right?", *lines))
    # An object holds what the data set's own evaluator needs, which no reply is compared with.
    reference = None if isinstance(gold, dict) else final_answer(gold) if isinstance(gold, str) else gold
    attributes = _asked(prompt) | {"reference": values.reference(reference)}
    return attributes, replies if isinstance(replies, list) else [replies]


def _asked(prompt: Any) -> dict[str, Any]:
    if not isinstance(prompt, list):
        return values.asked(prompt)
    turns = [turn if isinstance(turn, dict) else {"role": "user", "prompt": turn} for turn in prompt]
    roles = ("user" if name_key(text(turn.get("role"))) in ("human", "user") else "other" for turn in turns)
    said = (turn.get("prompt", turn.get("content")) for turn in turns)
    return values.asked(
        [{"role": role, "content": content} for role, content in zip(roles, said, strict=True)]
    )


HARNESS = Harness(_recognises, _read, _side_file)
