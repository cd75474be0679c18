"""DeepEval: a test run, as `.latest_test_run.json` or a file of its results folder."""

import re
from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Harness, Judged, Log
from review_app.intake.harnesses.values import (
    dig,
    each,
    has,
    has_any,
    key_named,
    name_at,
    score,
    text_at,
    tokens,
)
from review_app.intake.tables.cells import amount
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import count

_EXACT_MATCH = "Exact Match"
_OWN_CRITERIA = re.compile(r"Criteria:\s*(.+?)\s*\nEvaluation Steps:", re.DOTALL)


def _recognises(first: Any) -> bool:
    run = dig(first, "testRunData") or first
    return has(run, "testCases") and has_any(run, "conversationalTestCases", "metricsScores")


def _is_side_file(first: Any) -> bool:
    return has(first, "testRunLink")


def _read(file: Records, log: Log) -> None:
    for _, document in file.records():
        run = document.get("testRunData") or document
        settings = run.get("hyperparameters")
        log.model = name_at(settings, key_named(settings, ANSWER_NAMES["model"]))
        if conversations := each(run, "conversationalTestCases"):
            if not run["testCases"]:
                raise log.no_answers("its test cases are conversations, with no one answer")
            log.source.note(f"{count(conversations, 'conversational test case')}: passed over.")
        log.begin("a DeepEval test run")
        log.judge = "deepeval"
        metrics = set()
        for case in log.track(run["testCases"]):
            attributes = {
                "question": as_text(case["input"]) or "(no prompt)",
                "context": "\n\n".join(map(as_text, each(case, "context"))),
                "reference": case.get("expectedOutput"),
            }
            # An exact match with the expected output is the item's reference, and so no criterion.
            judged = [
                _judged(m) for m in each(case, "metricsData") if text_at(m, "name") not in ("", _EXACT_MATCH)
            ]
            log.add_judged("", attributes, _call(case), judged)
            if case.get("toolsCalled"):
                log.source.note("The tools that were called were left out.")
            metrics |= {text_at(metric, "name") for metric in each(case, "metricsData")}
        log.reading.exact_scores = metrics == {_EXACT_MATCH}


def _judged(metric: Any) -> Judged:
    """Return a metric as a criterion. Only G-Eval's logs say what the judge was to look for."""
    name = re.sub(r" [\[(]\w*G-?Eval[])]$", "", text_at(metric, "name"))
    described = _OWN_CRITERIA.match(text_at(metric, "verboseLogs"))
    text = (
        f"{name}: {described[1]}"
        if described and described[1] != "None"
        else f"The reply passes the check for {name}."
    )
    met = None if metric.get("error") else metric.get("success")
    return Judged({"id": name, "text": text}, met, metric.get("reason"), amount(metric.get("score")))


def _call(case: Any) -> Call:
    metrics, reply, retrieved = map(case.get, ("metricsData", "actualOutput", "retrievalContext"))
    graded = metrics and not any(metric.get("error") for metric in metrics)
    return Call(
        as_text(reply),
        cost_usd=amount(case.get("tokenCost")),
        latency_s=amount(case.get("completionTime")),
        input_tokens=tokens(case, "inputTokenCount"),
        output_tokens=tokens(case, "outputTokenCount"),
        error="The test case has no output." if reply is None else None,
        harness_score=score(case.get("success")) if graded else None,
        passages=None if retrieved is None else "\n\n".join(map(as_text, each(retrieved))),
    )


HARNESS = Harness(
    "DeepEval", _recognises, _read, _is_side_file, "it only links to a DeepEval run that was uploaded."
)
