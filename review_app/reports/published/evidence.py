"""`evidence.jsonl` has a line for each item, with every counted call and every graded field."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic.dataclasses import dataclass

from review_app.board.snapshot import Snapshot
from review_app.ledger.withholding import Withholder
from review_app.reports.published.folder import parse
from review_app.reports.published.privacy import Privacy
from review_app.rows import without_nulls
from scoring.graded import Asks

_ROWS_A_BATCH = 10_000
_MOST_FIGURES = 10_000_000
_CONFIG = ConfigDict(allow_inf_nan=False)


@dataclass(slots=True, kw_only=True, config=_CONFIG)
class Graded:
    """The outcome of one field of one call."""

    field: str
    heading: str | None = None
    """The field is weighted under this name, where that is not its own."""
    list_name: str | None = None
    """A cell shares the weight of this list equally with the list's other cells in the same call."""
    asks: Asks = "answer"
    case: str
    basis: str
    machine: Literal["correct", "wrong", "needs-review"]
    hallucination: bool = False
    reason: str | None = None
    final: Literal["correct", "wrong", "undecided"]
    stake: float
    """A correct field adds this to its model's score. A reply with every figure adds this to the recall."""
    carries: tuple[int, ...] = ()
    """It carries these of the figures to recall, which are numbered from 0."""
    figures_to_recall: Annotated[int, Field(ge=0, le=_MOST_FIGURES)] = 0
    style_faults: tuple[str, ...] = ()
    criterion_weight: float | None = None
    """If this is negative, the field is `correct` when it is not met, and its stake is lost when it is."""
    criterion_is_critical: bool = False
    flagged: bool = False
    """This is not published. `Recount` sets it to `hallucination` with the log's verdict prevailing."""


@dataclass(slots=True, kw_only=True, config=_CONFIG)
class Call:
    """One call that counts in the ranking."""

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
    """One line of the file."""

    item: str
    task: str | None = None
    calls: tuple[Call, ...] = ()


_LINE = TypeAdapter(ItemEvidence)


def evidence_lines(snapshot: Snapshot, privacy: Privacy) -> Iterator[bytes]:
    """Yield the lines of the file, without what `privacy` leaves out."""
    with snapshot.result("publication.evidence") as found:
        rows = (row for batch in found.to_arrow_reader(_ROWS_A_BATCH) for row in batch.to_pylist())
        for (item, task), of_item in groupby(rows, itemgetter("item", "task")):
            by_call = (
                list(map(without_nulls, some))
                for call, some in groupby(of_item, itemgetter("call_id"))
                if call is not None
            )
            # A row has the columns of both a call and an outcome. Each class takes those that it knows.
            calls = [some[0] | {"outcomes": [row for row in some if "case" in row]} for some in by_call]
            evidence = _LINE.validate_python({"item": item, "task": task, "calls": calls})
            for call in evidence.calls:
                call.model = privacy.without_paths(call.model)
                call.model_version = privacy.without_paths(call.model_version)
            if privacy.withholder:
                _withhold(evidence, privacy.withholder)
            yield _LINE.dump_json(evidence, exclude_defaults=True) + b"\n"


def read_evidence(path: Path) -> Iterator[ItemEvidence]:
    """Yield each item of the file. A line that cannot be read raises `BadInput`."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            yield parse(_LINE, line, path, number)


def _withhold(evidence: ItemEvidence, withholder: Withholder) -> None:
    evidence.item = withholder.alias("item", evidence.item)
    for outcome in (outcome for call in evidence.calls for outcome in call.outcomes):
        outcome.case = withholder.alias("case", outcome.case)
        outcome.basis = withholder.alias("basis", outcome.basis)
        if outcome.heading:  # Its own name then comes from the reply.
            outcome.field = withholder.alias("field", outcome.field)
