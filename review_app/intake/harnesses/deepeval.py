"""DeepEval: a test run, as `.latest_test_run.json` or a file of its results folder."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Harness, Log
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
        metrics = set()
        for case in log.track(run["testCases"]):
            # `retrievalContext` is the system's own work, and differs between the systems compared.
            attributes = {
                "question": as_text(case["input"]) or "(no prompt)",
                "context": "\n\n".join(map(as_text, each(case, "context"))),
                "reference": case.get("expectedOutput"),
            }
            log.add("", attributes, _call(case))
            metrics |= {text_at(metric, "name") for metric in each(case, "metricsData")}
        log.reading.exact_scores = metrics == {"Exact Match"}


def _call(case: Any) -> Call:
    metrics, reply = case.get("metricsData"), case.get("actualOutput")
    graded = metrics and not any(metric.get("error") for metric in metrics)
    return Call(
        as_text(reply),
        cost_usd=amount(case.get("tokenCost")),
        latency_s=amount(case.get("completionTime")),
        input_tokens=tokens(case, "inputTokenCount"),
        output_tokens=tokens(case, "outputTokenCount"),
        error="The test case has no output." if reply is None else None,
        harness_score=score(case.get("success")) if graded else None,
    )


HARNESS = Harness(
    "DeepEval", _recognises, _read, _is_side_file, "it only links to a DeepEval run that was uploaded."
)
