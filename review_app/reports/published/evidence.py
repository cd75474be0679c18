"""The evidence for a ranking: a line an item, with every counted call and every graded field."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, NonNegativeInt, TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from review_app.board.snapshot import Snapshot
from review_app.errors import BadInput
from review_app.ledger.withholding import Withholder
from review_app.reports.published.privacy import Privacy
from scoring.graded import Asks

_ROWS_A_BATCH = 10_000
_CONFIG = ConfigDict(allow_inf_nan=False)


@dataclass(slots=True, kw_only=True, config=_CONFIG)
class Graded:
    field: str
    heading: str | None = None
    """The name that it is weighted under, where that is not its own."""
    list_name: str | None = None
    """For a cell, its list, whose weight it shares equally with the call's other cells of it."""
    asks: Asks = "answer"
    case: str
    basis: str
    machine: Literal["correct", "wrong", "needs-review"]
    hallucination: bool = False
    reason: str | None = None
    final: Literal["correct", "wrong", "undecided"]
    stake: float
    """What it adds to its model's score if correct. Of a whole reply: to the recall, if it carries all."""
    carries: tuple[int, ...] = ()
    """Which of the figures to recall, numbered from 0."""
    figures_to_recall: NonNegativeInt = 0
    style_faults: tuple[str, ...] = ()


@dataclass(slots=True, kw_only=True, config=_CONFIG)
class Call:
    model: str
    model_version: str | None = None
    run: str
    repeat: int
    failed: bool = False
    cost_usd: float | None = None
    latency_s: float | None = None
    harness_score: float | None = None
    outcomes: tuple[Graded, ...] = ()


@dataclass(slots=True, kw_only=True, config=_CONFIG)
class ItemEvidence:
    item: str
    task: str | None = None
    calls: tuple[Call, ...] = ()


_LINE = TypeAdapter(ItemEvidence)
_OF_OUTCOME = list(Graded.__annotations__)
_OF_CALL = [name for name in Call.__annotations__ if name != "outcomes"]


def evidence_lines(snapshot: Snapshot, privacy: Privacy) -> Iterator[bytes]:
    with snapshot.result("publication.evidence") as found:
        rows = (row for batch in found.to_arrow_reader(_ROWS_A_BATCH) for row in batch.to_pylist())
        for (item, task), of_item in groupby(rows, itemgetter("item", "task")):
            by_call = (
                list(some) for call, some in groupby(of_item, itemgetter("call_id")) if call is not None
            )
            calls = [
                _given(some[0], _OF_CALL) | {"outcomes": [_given(r, _OF_OUTCOME) for r in some if r["case"]]}
                for some in by_call
            ]
            evidence = _LINE.validate_python({"item": item, "task": task, "calls": calls})
            for call in evidence.calls:
                call.model = privacy.without_paths(call.model)
                call.model_version = privacy.without_paths(call.model_version)
            if privacy.withholder:
                _withhold(evidence, privacy.withholder)
            yield _LINE.dump_json(evidence, exclude_defaults=True) + b"\n"


def read_evidence(path: Path) -> Iterator[ItemEvidence]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield _LINE.validate_json(line)
            except ValidationError as error:
                raise BadInput.at(path, number, first_problem(error)) from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc'])) or 'it is damaged'}: {problem['msg']}"


def _given(row: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := row[name]) is not None}


def _withhold(evidence: ItemEvidence, withholder: Withholder) -> None:
    evidence.item = withholder.alias("item", evidence.item)
    for outcome in (outcome for call in evidence.calls for outcome in call.outcomes):
        outcome.case = withholder.alias("case", outcome.case)
        outcome.basis = withholder.alias("basis", outcome.basis)
        if outcome.heading:  # Its own name then comes from the reply.
            outcome.field = withholder.alias("field", outcome.field)
