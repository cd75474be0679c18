"""simple-evals: the `_allresults.json` of an eval with rubrics, such as HealthBench."""

from typing import Any

from review_app.intake.collector import Call
from review_app.intake.conversations import conversation_attributes, split_reply, turns_in
from review_app.intake.files.json_text import as_text
from review_app.intake.files.source import Records
from review_app.intake.harnesses.log import Harness, Judged, Log
from review_app.intake.harnesses.values import dig, each, name_at, tokens


def _recognises(first: Any) -> bool:
    return dig(first, "metadata", "example_level_metadata", 0, "rubric_items") is not None


def _read(file: Records, log: Log) -> None:
    log.begin("simple-evals results")
    log.judge = "simple-evals"
    for example in log.track(each(file.first, "metadata", "example_level_metadata")):
        _, reply = split_reply(turns_in(example["completion"]))
        call = Call(
            reply or "",
            error="The example has no completion." if reply is None else None,
            input_tokens=tokens(example.get("usage"), "input_tokens"),
            output_tokens=tokens(example.get("usage"), "output_tokens"),
            # Penalties can take an example's score below 0.
            harness_score=None if example.get("score") is None else float(example["score"]),
        )
        judged = [
            Judged(
                {"text": part["criterion"], "weight": part["points"]},
                part.get("criteria_met"),
                part.get("explanation"),
            )
            for part in example["rubric_items"]
            if float(as_text(part["points"]))
        ]
        if any(part.get("tags") for part in example["rubric_items"]):
            log.source.note("The criteria's tags were left out.")
        log.add_judged(
            name_at(example, "prompt_id"), conversation_attributes(turns_in(example["prompt"])), call, judged
        )


HARNESS = Harness("simple-evals", _recognises, _read)
