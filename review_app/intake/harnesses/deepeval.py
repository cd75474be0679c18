"""DeepEval: a test run, as `.latest_test_run.json` or a file of its results folder."""

from typing import Any

from review_app.intake.collector import Call, Collector
from review_app.intake.files.source import NothingToRead, Records
from review_app.intake.harnesses import values
from review_app.intake.harnesses.harness import Harness
from review_app.intake.harnesses.values import dig, has, shaped_as, text
from review_app.intake.tables import cells
from review_app.intake.tables.roles import ANSWER_NAMES
from review_app.wording import count

FORMAT = "DeepEval"


def _recognises(first: Any) -> bool:
    run = dig(first, "testRunData") or first
    return has(run, "testCases") and any(key in run for key in ("conversationalTestCases", "metricsScores"))


def _side_file(first: Any) -> str | None:
    return "it only links to a DeepEval run that was uploaded." if has(first, "testRunLink") else None


def _read(file: Records, collector: Collector) -> None:
    source = file.source
    for _, document in file.records():
        with shaped_as(FORMAT, source):
            run = document.get("testRunData") or document
            settings = run.get("hyperparameters") or {}
            model = cells.name(settings.get(values.named(settings, ANSWER_NAMES["model"])))
            cases, talks = list(run["testCases"]), len(run.get("conversationalTestCases") or ())
        if talks and not cases:
            raise NothingToRead.at(source.path, None, "its test cases are conversations, with no one answer")
        reading = collector.begin(source, "a DeepEval test run")
        if talks:
            source.note(f"{count(talks, 'conversational test case')}: passed over.")
        metrics = set()
        for row, case in enumerate(cases, 1):
            with shaped_as(FORMAT, source, row):
                # `retrievalContext` is the system's own work, and differs between those compared.
                attributes = {
                    "question": text(case["input"]) or "(no prompt)",
                    "context": "\n\n".join(map(text, case.get("context") or ())),
                    "reference": values.reference(case.get("expectedOutput")),
                }
                item = values.describe(collector, source, row, None, attributes)
                collector.add(_call(case, item, model), row)
                metrics |= {text(metric.get("name")) for metric in case.get("metricsData") or ()}
        reading.exact_scores = metrics == {"Exact Match"}


def _call(case: Any, item: str, model: str) -> Call:
    metrics = case.get("metricsData") or ()
    graded = metrics and not any(metric.get("error") for metric in metrics)
    return Call(
        item,
        model,
        text(case.get("actualOutput")),
        cost_usd=values.total(case.get("tokenCost")),
        latency_s=values.total(case.get("completionTime")),
        input_tokens=values.tokens(case.get("inputTokenCount")),
        output_tokens=values.tokens(case.get("outputTokenCount")),
        error="The test case has no output." if case.get("actualOutput") is None else None,
        harness_score=values.score(case.get("success")) if graded else None,
    )


HARNESS = Harness(_recognises, _read, _side_file)
