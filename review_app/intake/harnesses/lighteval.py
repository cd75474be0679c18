"""lighteval: `details/<model>/<time>/details_<task>_<time>.parquet`, which --save-details writes."""

import re
from itertools import islice
from typing import Any

import numpy as np

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.choices import labels_of
from review_app.intake.harnesses.log import Harness, Log
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    name_at,
    score,
    text_at,
)
from review_app.intake.tables.item_rows import final_answer, with_choices
from review_app.intake.tables.table import SAMPLE_ROWS

_FILE_NAME = re.compile(r"details_(.+)_\d{4}-\d\d-\d\dT[\d.-]+")
_MODEL_FOLDER = re.compile(r".*/details/([^/]+(?:/[^/]+)?)/[^/]+/[^/]+")
_EXACT = re.compile(r"acc|q?em\b|exact_match|extractive_match")
_UNITS = ("choice", "character", "character after the space", "token")
"""What a choice's log-likelihood may be averaged over."""


def _recognises(first: Any) -> bool:
    return has(first, "doc", "model_response", "metric") and has(first["doc"], "query")


def _is_side_file(first: Any) -> bool:
    return has(first, "config_general", "results")


def _read(file: Records, log: Log) -> None:
    path, first = log.source.path, [detail for _, detail in islice(file.records(), SAMPLE_ROWS)]
    if not _replies(file.first) and len(each(file.first, "doc", "choices")) < 2:
        raise log.no_answers("the task measures likelihoods, and has no answers")
    names = file.first["metric"] or ()
    fitting = [name for name in names if all(score(detail["metric"][name]) is not None for detail in first)]
    metric = next(filter(_EXACT.match, fitting), next(iter(fitting), ""))
    # The details do not say how likelihoods were weighed, so the way that gives their scores is taken.
    unit = max(_UNITS, key=lambda unit: sum(_gives_score(detail, unit, metric) for detail in first))
    log.begin("lighteval details")
    log.reading.exact_scores = bool(_EXACT.match(metric))
    if metric:
        log.source.note(f"The harness's score is {metric}.")
    log.model = name_at(_MODEL_FOLDER.fullmatch(path.resolve().as_posix()), 1)
    for detail in log.source.track(file.records()):
        doc, replies = detail["doc"], _replies(detail)
        question, answers = as_text(doc["query"]), each(doc, "choices")
        if not replies:
            labels = labels_of(choices := list(map(as_text, answers)))
            if list(map(str.strip, choices)) != labels:
                question = with_choices(question, choices)
            replies, answers = [labels[_chosen(detail, unit)]], labels
        accepted = [
            final_answer(as_text(gold))
            for index in _golds(doc)
            if index >= 0
            for gold in each(answers, index)
        ]
        # A task is named `suite|task|shots`.
        task = text_at(doc, "task_name") or text_at(_FILE_NAME.fullmatch(path.stem), 1)
        log.task = name_at([part for part in task.split("|") if not part.isdecimal()], -1)
        # With several samples, the score is of them all together.
        own_score = None if replies[1:] else score(dig(detail, "metric", metric))
        log.add(
            text_at(doc, "id") and log.item_id(doc["id"]),
            {"question": question, "reference": accepted, "document": doc.get("images")},
            *(Call(as_text(reply), repeat=n, harness_score=own_score) for n, reply in enumerate(replies, 1)),
        )


def _replies(detail: Any) -> list[Any]:
    return each(detail["model_response"], "text")


def _golds(doc: Any) -> list[int]:
    return [int(index) for index in each(doc, "gold_index") if index is not None]


def _chosen(detail: Any, unit: str) -> int:
    """Return the index of the choice with the highest log-likelihood for each `unit` of its length."""
    response, weighed = detail["model_response"], []
    for n, choice in enumerate(map(as_text, detail["doc"]["choices"])):
        lengths = 1, len(choice), len(choice.removeprefix(" ")), len(each(response, "output_tokens", n))
        weighed.append(float(response["logprobs"][n]) / (lengths[_UNITS.index(unit)] or 1))
    return int(np.argmax(weighed))


def _gives_score(detail: Any, unit: str, metric: str) -> bool:
    logged = score(dig(detail, "metric", metric))
    return not _replies(detail) and logged == (_chosen(detail, unit) in _golds(detail["doc"]))


HARNESS = Harness(
    "lighteval",
    _recognises,
    _read,
    _is_side_file,
    "it has totals and no answers. Add the files that --save-details writes.",
)
