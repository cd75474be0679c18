"""OpenCompass: `predictions/<model>/<dataset>.json`, with the file of the same name under `results/`."""

import re
from pathlib import Path
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import JsonFile, as_text
from review_app.intake.files.source import Records, Source
from review_app.intake.harnesses.log import Attributes, Harness, Log
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    prompt_attributes,
    score,
    text_at,
)
from review_app.intake.tables.cells import clean_name
from review_app.intake.tables.item_rows import final_answer
from review_app.names import name_key

_SHARD = re.compile(r"(.+)_(\d{1,4})")
_LABEL = "label: "


def _recognises(first: Any) -> bool:
    entry = dig(first, "0")
    return has(entry, "prediction") and any(key.startswith(("origin_prompt", _LABEL)) for key in entry)


def _is_side_file(first: Any) -> bool:
    detail = _detail(first, 0)
    return has(detail, "predictions", "references") or has(detail, "pred", "answer")


def _detail(results: Any, number: int) -> Any:
    """Return what a results file says of one item. Its details are a list, or an object keyed by number."""
    return dig(results, "details", number) or dig(results, "details", str(number)) or {}


def _read(file: Records, log: Log) -> None:
    log.begin("OpenCompass predictions")
    log.task, start = _data_set(log.source.path)
    folder, results = log.source.path.resolve().parent, None
    if folder.parent.name == "predictions":
        log.model = clean_name(folder.name)
        path = folder.parent.with_name("results") / folder.name / f"{log.task}.json"
        results = dig(log.companion(path, "OpenCompass results", _is_side_file), 0)
    for index, entry in log.track(file.first.items()):
        number = start + int(index)
        detail = _detail(results, number)
        passed = each(detail.get("correct", detail.get("is_correct")))
        attributes, replies = _item(entry, log)
        calls = (
            Call(
                as_text(reply),
                repeat=n + 1,
                error="The prediction is null." if reply is None else None,
                harness_score=score(dig(passed, n)),
            )
            for n, reply in enumerate(replies)
        )
        log.add(log.item_id(number), attributes, *calls)


def _data_set(path: Path) -> tuple[str, int]:
    """Return the data set's name, and the number of the file's first item in it. Each shard counts from 0."""
    shard = _SHARD.fullmatch(path.stem)
    if not shard or not path.with_stem(f"{shard[1]}_0").exists():
        return clean_name(path.stem), 0
    earlier = (Source(path.with_stem(f"{shard[1]}_{n}")) for n in range(int(shard[2])))
    return clean_name(shard[1]), sum(len(JsonFile(part).first or ()) for part in earlier)


def _item(entry: Any, log: Log) -> tuple[Attributes, list[Any]]:
    """Return an entry's item and its replies."""
    prompt, replies, gold = entry.get("origin_prompt"), entry["prediction"], entry.get("gold")
    if isinstance(dig(prompt, 0), list):  # There were several rounds, of which the last counts.
        prompt, replies, gold = prompt[-1], replies[-1], dig(gold, -1)
    choices = [
        f"{key.removeprefix(_LABEL)}) {_asked(given['testing input'])['question']}"
        for key, given in entry.items()
        if key.startswith(_LABEL)
    ]
    if choices:  # The prediction is the label of the whole text with the lowest perplexity.
        prompt = "\n\n".join(("Which of these is right?", *choices))
        log.reading.exact_scores = True
    # An object holds what the data set's own evaluator needs, and no reply is compared with it.
    reference = None if isinstance(gold, dict) else final_answer(gold) if isinstance(gold, str) else gold
    return _asked(prompt) | {"reference": reference}, replies if isinstance(replies, list) else [replies]


def _asked(prompt: Any) -> Attributes:
    return prompt_attributes(list(map(_message, prompt)) if isinstance(prompt, list) else prompt)


def _message(turn: Any) -> Any:
    if not isinstance(turn, dict):
        return {"role": "user", "content": turn}
    role = name_key(text_at(turn, "role"))
    return {"role": "user" if role == "human" else role, "content": turn.get("prompt", turn.get("content"))}


HARNESS = Harness(
    "OpenCompass",
    _recognises,
    _read,
    _is_side_file,
    "it has OpenCompass's scores. Add the file of that name under predictions/.",
)
