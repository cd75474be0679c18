"""lighteval: `details/<model>/<time>/details_<task>_<time>.parquet`, which --save-details writes."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.source import NothingToRead, Records, Source
from review_app.intake.harnesses import values
from review_app.intake.harnesses.choices import labels_of, likeliest
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.item_rows import final_answer, with_choices
from review_app.intake.tables.table import SAMPLE_ROWS

FORMAT = "lighteval"
_FILE_NAME = re.compile(r"details_(.+)_\d{4}-\d\d-\d\dT[\d.-]+")
_EXACT = re.compile(r"acc|q?em\b|exact_match|extractive_match")

Length = Callable[[str, Any], int]
"""What a choice's log-likelihood is divided by, given its text and its tokens."""
_LENGTHS: tuple[Length, ...] = (
    lambda choice, tokens: 1,
    lambda choice, tokens: len(choice),
    lambda choice, tokens: len(choice.removeprefix(" ")),
    lambda choice, tokens: len(tokens or ()),
)


def _recognises(first: Any) -> bool:
    return has(first, "doc", "model_response", "metric") and has(first["doc"], "query")


def _side_file(first: Any) -> str | None:
    totals = has(first, "config_general", "results")
    return "it has totals and no answers. Add the files that --save-details writes." if totals else None


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    with shaped_as(FORMAT, source):
        first = [row for _, row in islice(file.records(), SAMPLE_ROWS)]
        if not _replies(first[0]) and len(first[0]["doc"]["choices"] or ()) < 2:
            raise NothingToRead.at(source.path, None, "the task measures likelihoods, and has no answers")
        names = first[0]["metric"] or ()
        fitting = [name for name in names if all(values.score(r["metric"][name]) is not None for r in first)]
        metric = next(filter(_EXACT.match, fitting), next(iter(fitting), ""))
        # The details do not say how likelihoods were weighed, so it is the way that gives their scores.
        length = max(_LENGTHS, key=lambda way: sum(_bears_out(row, way, metric) for row in first))
    collector.begin(source, f"{FORMAT} details").exact_scores = bool(_EXACT.match(metric))
    if metric:
        source.note(f"The harness's score is {metric}.")
    model = _model(source)
    for row, detail in file.records():
        with shaped_as(FORMAT, source, row):
            doc, replies = detail["doc"], _replies(detail)
            question, answers = text(doc["query"]), doc["choices"] or []
            if not replies:
                labels = labels_of(choices := list(map(text, answers)))
                if [choice.strip() for choice in choices] != labels:
                    question = with_choices(question, choices)
                replies, answers = [labels[_chosen(detail, length)]], labels
            golds = [answers[index] for index in _golds(doc) if 0 <= index < len(answers)]
            golds = [gold for given in golds for gold in (given if isinstance(given, list) else [given])]
            accepted = [final_answer(text(gold)) for gold in golds]
            task = _task(source, doc)
            item = values.task_item(collector, task, doc["id"]) if text(doc.get("id")) else None
            attributes = {"question": question, "reference": values.reference(accepted), "task": task}
            item = values.describe(collector, source, row, item, attributes | {"document": doc.get("images")})
            # With several samples, the score is of them all together.
            score = None if replies[1:] else values.score(dig(detail, "metric", metric))
            for repeat, reply in enumerate(replies, 1):
                collector.add(Call(item, model, text(reply), repeat=repeat, harness_score=score), row)


def _model(source: Source) -> str:
    folders = source.path.resolve().parts[:-2]
    named = next((folders[-depth:] for depth in (1, 2) if folders[-depth - 1 : -depth] == ("details",)), ())
    return cells.name("/".join(named))


def _task(source: Source, doc: Any) -> str:
    """`suite|task|shots`, less the suite and the shots."""
    named = _FILE_NAME.fullmatch(source.path.stem)
    parts = text(doc.get("task_name") or (named and named[1])).split("|")
    return cells.name(next((part for part in reversed(parts) if not part.isdecimal()), ""))


def _replies(detail: Any) -> list[Any]:
    return list(detail["model_response"].get("text") or ())


def _golds(doc: Any) -> list[int]:
    given = doc.get("gold_index")
    return [int(index) for index in (given if isinstance(given, list) else [given]) if index is not None]


def _chosen(detail: Any, length: Length) -> int:
    response = detail["model_response"]
    return likeliest(
        float(response["logprobs"][n]) / (length(text(choice), dig(response, "output_tokens", n)) or 1)
        for n, choice in enumerate(detail["doc"]["choices"])
    )


def _bears_out(detail: Any, length: Length, metric: str) -> bool:
    score = values.score(dig(detail, "metric", metric))
    return not _replies(detail) and score == (_chosen(detail, length) in _golds(detail["doc"]))


HARNESS = Harness(_recognises, _read, _side_file)
