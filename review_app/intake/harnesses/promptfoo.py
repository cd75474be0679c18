"""promptfoo: the JSON that `promptfoo eval --output` writes, and its JSONL."""

import re
from collections import defaultdict
from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.attachments import embedded
from review_app.intake.files.source import Records
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.item_identity import content_id
from review_app.intake.tables import cells
from review_app.intake.tables.roles import ANSWER_NAMES

FORMAT = "promptfoo"
_PROVIDER_ERROR = "2"
_ONE_ANSWER = ("equals", "contains", "icontains")
_ANY_ANSWER = ("contains-any", "icontains-any")
_MODEL_ANSWER = ("factuality", "model-graded-factuality", "similar", "levenshtein")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_NOT_LITERAL = re.compile(r"\{[{%]|^(file://|package:)")
_ID_VARIABLES = [("item", "itemid", "questionid"), ("id",)]
_LONGEST_LABEL = 40


def _recognises(first: Any) -> bool:
    in_file = dig(first, "results", "results")
    return (
        _is_result(first)
        or _is_result(dig(first, "results", 0))
        or (isinstance(in_file, list) and (has(first, "evalId") or _is_result(dig(in_file, 0))))
    )


def _is_result(row: Any) -> bool:
    return has(row, "provider", "prompt", "success") and has(row["prompt"], "raw")


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    if _is_result(file.first):
        rows = list(file.records())
    else:
        results = file.first["results"]
        rows = list(enumerate(results if isinstance(results, list) else results["results"], 1))
    reading = collector.begin(source, "promptfoo results")
    with shaped_as(FORMAT, source):
        rows.sort(key=lambda row: [values.tokens(dig(row[1], key)) or 0 for key in ("testIdx", "promptIdx")])
        models = _models([result for _, result in rows])
    if len(models) > len({provider for provider, _, _ in models}):
        source.note("A provider that ran several prompts is ranked once for each.")
    kinds = set()
    for row, result in rows:
        with shaped_as(FORMAT, source, row):
            item, attributes = _item(result)
            item = values.describe(collector, source, row, item, attributes)
            collector.add(_call(result, item, models[_column(result)]), row)
            kinds |= {text(dig(check, "type")) for check in dig(result, "testCase", "assert") or ()}
    reading.exact_scores = kinds == {"equals"}


def _column(result: Any) -> tuple[str, str, str]:
    provider = result["provider"]
    name = cells.name(dig(provider, "label") or dig(provider, "id") or provider)
    prompt = text(result.get("promptId") or dig(result, "prompt", "label"))
    return name, prompt, text(result.get("promptIdx"))


def _models(results: list[Any]) -> dict[tuple[str, str, str], str]:
    """promptfoo compares pairs of provider and prompt, so each pair is a model here."""
    labels = {_column(result): text(dig(result, "prompt", "label")) for result in results}
    of_provider = defaultdict(list)
    for column in labels:
        of_provider[column[0]].append(column)
    names = {}
    for provider, columns in of_provider.items():
        own = [" ".join(labels[column].split()) for column in columns]
        telling = len(set(own)) == len(own) and all(0 < len(label) <= _LONGEST_LABEL for label in own)
        for number, (column, label) in enumerate(zip(columns, own, strict=True), 1):
            prompt = label if telling else f"prompt {number}"
            names[column] = f"{provider} ({prompt})" if columns[1:] else provider
    return names


def _item(result: Any) -> tuple[str, dict[str, Any]]:
    """`testIdx` changes with each repeat, so a test is told by its variables."""
    given = dig(result, "testCase", "vars") or result.get("vars") or {}
    variables = {name: value for name, value in given.items() if not name.startswith("_")}
    images = embedded(list(variables.values()))
    variables = {name: value for name, value in variables.items() if not embedded(value)}
    assertions = dig(result, "testCase", "assert") or []
    # What the prompt holds is no key, whatever it is called: `target` may be a language.
    template = _VARIABLE.findall(text(dig(result, "prompt", "label")))
    unasked = {name: value for name, value in variables.items() if name not in template}
    key = values.named(unasked, [*ANSWER_NAMES["reference"], ("answer",)])
    equal = _asserted([check for check in assertions if dig(check, "type") == "equals"], variables)
    reference = values.reference(equal or (variables.pop(key) if key else _asserted(assertions, variables)))
    # A variable that only holds the key is no part of the question.
    variables = {name: value for name, value in variables.items() if value != reference} or variables
    own_id = variables.pop(values.named(variables, _ID_VARIABLES) or "", None)
    context = variables.pop(values.named(variables, ANSWER_NAMES["context"]) or "", None)
    lines = [
        text(v) if len(variables) == 1 else f"{name}: {text(v)}" for name, v in sorted(variables.items())
    ]
    question = "\n".join(lines) or text(dig(result, "testCase", "description") or result["prompt"]["raw"])
    attributes = {"question": question or "(no prompt)", "context": text(context), "reference": reference}
    attributes = {name: value for name, value in attributes.items() if value}
    if not (own_id or variables or context or images):  # Such tests differ only in what they assert.
        own_id = content_id(attributes | {"context": text(assertions)})
    return cells.name(own_id), attributes | {"document": images}


def _asserted(assertions: list[Any], variables: dict[str, Any]) -> list[str]:
    """The expected answer, where one assertion plainly gives it. Patterns and rubrics give none."""
    for kinds in (_ONE_ANSWER[:1], (*_ONE_ANSWER, *_ANY_ANSWER), _MODEL_ANSWER):
        fitting = [assertion for assertion in assertions if dig(assertion, "type") in kinds]
        if len(fitting) != 1:
            continue
        value = fitting[0].get("value")
        if fitting[0]["type"] in _ANY_ANSWER and isinstance(value, str):
            value = value.split(",")
        accepted = [
            _VARIABLE.sub(lambda name: text(variables.get(name[1], name[0])), text(answer))
            for answer in (value if isinstance(value, list) else [value])
        ]
        if not any(_NOT_LITERAL.search(answer) for answer in accepted):
            return accepted
    return []


def _call(result: Any, item: str, model: str) -> Call:
    response = result.get("response") or {}
    # `error` is also set when an assertion fails.
    reason = result.get("failureReason")
    unanswered = response.get("output") is None
    failed = response.get("error") or (unanswered and (reason == _PROVIDER_ERROR or result.get("error")))
    usage = response.get("tokenUsage") or {}
    graded = not failed and reason != _PROVIDER_ERROR and dig(result, "testCase", "assert") != []
    return Call(
        item,
        model,
        text(response.get("output")),
        cost_usd=values.total(result.get("cost", response.get("cost"))) or None,  # 0 where it knows no price
        latency_s=None if response.get("cached") else values.seconds(result.get("latencyMs")),
        input_tokens=values.tokens(usage.get("prompt")),
        output_tokens=values.tokens(usage.get("completion")),
        error=text(response.get("error") or result.get("error") or "The provider failed.")
        if failed
        else None,
        harness_score=values.score(result.get("success")) if graded else None,
    ).ended_with(response.get("finishReason"))


HARNESS = Harness(_recognises, _read)
