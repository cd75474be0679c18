"""promptfoo: the JSON that `promptfoo eval --output` writes, and its JSONL."""

import re
from collections import defaultdict
from typing import Any

from review_app.intake.collector import Call, as_json
from review_app.intake.conversations import split_reply, turns_in
from review_app.intake.files.attachments import embedded
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Attributes, Harness, Judged, Log
from review_app.intake.harnesses.values import (
    accepted_answers,
    dig,
    each,
    has,
    key_named,
    score,
    seconds,
    text_at,
    tokens,
)
from review_app.intake.item_identity import content_id
from review_app.intake.tables.cells import amount, clean_name, whole_number
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.rows import without

_PROVIDER_ERROR = "2"
_ANY_ANSWER = ("contains-any", "icontains-any")
_PLAIN_ANSWER = ("equals", "contains", "icontains", *_ANY_ANSWER)
_MODEL_ANSWER = ("factuality", "model-graded-factuality", "similar", "levenshtein")
_RUBRICS = ("llm-rubric", "g-eval", "model-graded-closedqa")
_NOT_ABOUT_THE_REPLY = ("latency", "cost", "perplexity", "perplexity-score")
_OPENING_COMMENT = re.compile(r"(?:[ \t]*(?://|#).*\n)+")
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_NOT_LITERAL = re.compile(r"\{[{%]|^(file://|package:)")
_ID_VARIABLES = [("item", "itemid", "questionid"), ("id",)]
_LONGEST_LABEL = 40


def _recognises(first: Any) -> bool:
    results = _results_in(first)
    return (
        _is_result(first)
        or _is_result(dig(results, 0))
        or (has(first, "evalId") and isinstance(results, list))
    )


def _results_in(document: Any) -> Any:
    results = dig(document, "results")
    return results if isinstance(results, list) else dig(results, "results")


def _is_result(row: Any) -> bool:
    return has(row, "provider", "prompt", "success") and has(row["prompt"], "raw")


def _read(file: Records, log: Log) -> None:
    log.begin("promptfoo results")
    log.judge = "promptfoo"
    rows = sorted(
        file.records() if _is_result(file.first) else enumerate(_results_in(file.first), 1),
        key=lambda row: [whole_number(dig(row, 1, key)) or 0 for key in ("testIdx", "promptIdx")],
    )
    labels: dict[str, dict[object, str]] = defaultdict(dict)
    for result in log.source.track(rows):
        labels[_provider(result)][_prompt(result)] = " ".join(text_at(result, "prompt", "label").split())
    kinds = set()
    for result in log.source.track(rows):
        # promptfoo compares pairs of provider and prompt, so each pair is a model here.
        log.model = _provider(result)
        if len(prompts := labels[log.model]) > 1:
            log.source.note("A provider that ran several prompts is ranked once for each.")
            log.model += f" ({_prompt_name(_prompt(result), prompts)})"
        item, attributes = _item(result)
        log.add_judged(item, attributes, _call(result, log), _judged(result, attributes, log))
        kinds |= {text_at(assertion, "type") for assertion in each(result, "testCase", "assert")}
    log.reading.exact_scores = kinds == {"equals"}


def _provider(result: Any) -> str:
    provider = result["provider"]
    return clean_name(dig(provider, "label") or dig(provider, "id") or provider)


def _prompt(result: Any) -> object:
    """Return what tells a result's prompt from the others."""
    return text_at(result, "promptId") or text_at(result, "prompt", "label"), text_at(result, "promptIdx")


def _prompt_name(prompt: object, labels: dict[object, str]) -> str:
    """Return a prompt's label if all the labels are short and distinct, and otherwise its number."""
    usable = {label for label in labels.values() if 0 < len(label) <= _LONGEST_LABEL}
    return labels[prompt] if len(usable) == len(labels) else f"prompt {list(labels).index(prompt) + 1}"


def _item(result: Any) -> tuple[str, Attributes]:
    """Return a test's id and attributes. `testIdx` changes with each repeat, so its variables tell it."""
    given = dig(result, "testCase", "vars") or result.get("vars") or {}
    variables = {name: value for name, value in given.items() if not name.startswith("_")}
    images = embedded(list(variables.values()))
    variables = {name: value for name, value in variables.items() if not embedded(value)}
    assertions = each(result, "testCase", "assert")
    # What the prompt holds is no reference, whatever it is called: `target` may be a language.
    in_prompt = _VARIABLE.findall(text_at(result, "prompt", "label"))
    unasked = without(variables, in_prompt)
    key = key_named(unasked, [*ANSWER_NAMES["reference"], ("answer",)])
    reference = accepted_answers(
        _asserted(assertions, variables, "equals")
        or (
            variables.pop(key)
            if key
            else _asserted(assertions, variables, *_PLAIN_ANSWER)
            or _asserted(assertions, variables, *_MODEL_ANSWER)
        )
    )
    # A variable that only holds the reference is no part of the question.
    variables = {name: value for name, value in variables.items() if value != reference} or variables
    own_id = variables.pop(key_named(variables, _ID_VARIABLES), None)
    context = variables.pop(key_named(variables, ANSWER_NAMES["context"]), None)
    lines = [
        f"{name}: {as_text(value)}" if len(variables) > 1 else as_text(value)
        for name, value in sorted(variables.items())
    ]
    question = (
        "\n".join(lines) or text_at(result, "testCase", "description") or as_text(result["prompt"]["raw"])
    )
    attributes: Attributes = {"question": question or "(no prompt)"}
    if reference:
        attributes["reference"] = reference
    if not (own_id or variables or context or images):  # Such tests differ only in what they assert.
        own_id = content_id(attributes | {"context": as_text(assertions)})
    return clean_name(own_id), attributes | {"context": as_text(context), "document": images}


def _asserted(assertions: list[Any], variables: dict[str, Any], *kinds: str) -> list[str]:
    """Return the expected answers, if exactly one assertion is of these kinds and states them literally."""
    fitting = [assertion for assertion in assertions if dig(assertion, "type") in kinds]
    if len(fitting) != 1:
        return []
    value = fitting[0].get("value")
    if fitting[0]["type"] in _ANY_ANSWER and isinstance(value, str):
        value = value.split(",")
    accepted = [_filled(as_text(answer), variables) for answer in each(value)]
    return [] if any(map(_NOT_LITERAL.search, accepted)) else accepted


def _judged(result: Any, attributes: Attributes, log: Log) -> list[Judged]:
    """Return the assertions that a person could judge as criteria: the rubrics, and any that have a name."""
    parts = (
        part for part in each(result, "gradingResult", "componentResults") if dig(part, "assertion", "type")
    )
    graded = {as_text(part["assertion"]): part for part in parts}
    variables, judged = dig(result, "testCase", "vars") or {}, []
    listed = [
        inner for outer in each(result, "testCase", "assert") for inner in each(outer, "assert") or [outer]
    ]
    for assertion in listed:
        kind, name = text_at(assertion, "type"), text_at(assertion, "metric")
        value = _filled(text_at(assertion, "value"), variables)
        if "reference" in attributes and kind in (*_PLAIN_ANSWER, *_MODEL_ANSWER):
            continue
        if (
            not (name or kind in _RUBRICS)
            or kind in _NOT_ABOUT_THE_REPLY
            or amount(assertion.get("weight")) == 0
        ):
            log.source.note(
                f"Assertions of type {kind!r} were left out: a criterion is a rubric or a named check."
            )
            continue
        # Of a script, only the comment that opens it is for people.
        comment = _OPENING_COMMENT.match(value)
        check = " ".join(re.sub("//|#", " ", comment[0]).split()) if comment else f"{kind} {value}".strip()
        text = value if kind in _RUBRICS and value else f"{name or kind}: {check}"
        part = graded.get(as_text(assertion)) or {}
        criterion = {"id": name, "text": text, "weight": assertion.get("weight")}
        judged.append(Judged(criterion, part.get("pass"), part.get("reason"), score(part.get("score"))))
    return judged


def _filled(template: str, variables: dict[str, Any]) -> str:
    return _VARIABLE.sub(lambda name: as_text(variables.get(name[1], name[0])), template)


def _call(result: Any, log: Log) -> Call:
    response = result.get("response") or {}
    reply, usage, error = response.get("output"), response.get("tokenUsage"), response.get("error")
    provider_failed = result.get("failureReason") == _PROVIDER_ERROR
    if reply is None:  # The result's `error` is also set when an assertion fails.
        error = error or result.get("error") or (provider_failed and "The provider failed.")
    graded = not (error or provider_failed) and dig(result, "testCase", "assert") != []
    turns, last = split_reply(turns_in(reply))
    if last is not None:
        log.source.note(
            "An output that is a conversation is read as its messages alone. The last is the reply."
        )
    return Call(
        as_text(reply) if last is None else last,
        transcript=None if last is None else as_json(turns),
        cost_usd=amount(result.get("cost", response.get("cost"))) or None,  # It is 0 where no price is known.
        latency_s=None if response.get("cached") else seconds(result.get("latencyMs")),
        input_tokens=tokens(usage, "prompt"),
        output_tokens=tokens(usage, "completion"),
        error=as_text(error) if error else None,
        harness_score=score(result.get("success")) if graded else None,
        finish_reason=response.get("finishReason"),
    )


HARNESS = Harness("promptfoo", _recognises, _read)
