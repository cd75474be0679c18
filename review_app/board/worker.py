"""Runs the scorer over part of a run. Big runs start this module as a process for each core."""

import gc
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from review_app.board.engine import table_of
from review_app.intake.store.runs import ROWS_A_GROUP
from review_app.ledger.identity import case_id
from scoring import Grid, Item, ItemScorer, Outcome, Sorted, shown_answer
from scoring.fidelity import FigureScorer, style_faults
from scoring.graded import READING

_TEXT, _WHOLE, _FLAG = pa.string(), pa.int32(), pa.bool_()
_PLACE = {"run": _TEXT, "call": _WHOLE, "item": _TEXT, "digest": _TEXT, "case": _TEXT}
OUTCOMES = pa.schema(
    _PLACE
    | {"field": _TEXT, "shown": _TEXT, "machine": _TEXT, "rule": _TEXT, "explanation": _TEXT, "answer": _TEXT}
    | {"start": _WHOLE, "end": _WHOLE, "hallucination": _FLAG, "reworded": _FLAG, "value": _TEXT}
    | {"likeness": pa.float32(), "defect": _TEXT, "carries": pa.list_(_WHOLE)}
)
REPLIES = pa.schema(
    _PLACE
    | {"targets": _WHOLE, "style_faults": pa.list_(_TEXT)}
    | {"chance_presence": pa.float64(), "chance_recall": pa.float64()}
)
_GROUPS_A_BATCH = 8
_OBJECTS_A_COLLECTION = 200_000

Row = tuple[object, ...]
Call = tuple[str, int, str, bool]
"""Item, number in the run, reply, and whether it was cut off."""


@dataclass(frozen=True)
class Work:
    """What an item's outcomes are derived from."""

    digest: str
    item: str
    unrelated_item: str | None = None


@dataclass(frozen=True)
class Job:
    benchmark: str
    grid: Grid
    answers: Path
    row_groups: Sequence[int]
    work: dict[str, Work]
    """By item. Calls on other items are passed over."""
    target: Path
    part: int


def run_job(job: Job, report: Callable[[int], None]) -> None:
    sort_item = _sort_figures if job.grid.kind == "fidelity" else _sort_fields
    with (
        pq.ParquetFile(job.answers) as answers,
        pq.ParquetWriter(job.target / f"outcomes-{job.part}.parquet", OUTCOMES) as outcome_file,
        pq.ParquetWriter(job.target / f"replies-{job.part}.parquet", REPLIES) as reply_file,
    ):
        for start in range(0, len(job.row_groups), _GROUPS_A_BATCH):
            groups = job.row_groups[start : start + _GROUPS_A_BATCH]
            calls_read = [call for group in groups for call in _successful(answers, group)]
            outcomes: list[Row] = []
            replies: list[Row] = []
            for item, calls in groupby(calls_read, itemgetter(0)):
                if work := job.work.get(item):
                    sort_item(job, work, calls, outcomes, replies)
            outcome_file.write_table(table_of(outcomes, OUTCOMES))
            reply_file.write_table(table_of(replies, REPLIES))
            report(len(calls_read))


def _successful(answers: pq.ParquetFile, group: int) -> Iterator[Call]:
    batch = answers.read_row_group(group, ["item", "reply", "cut_off", "error"], use_threads=False)
    rows = zip(*(column.to_pylist() for column in batch.columns), strict=True)
    for number, (item, reply, cut_off, error) in enumerate(rows, group * ROWS_A_GROUP):
        if error is None:
            yield item, number, reply, cut_off


def _sort_fields(
    job: Job, work: Work, calls: Iterator[Call], outcomes: list[Row], _replies: list[Row]
) -> None:
    scorer = ItemScorer(job.grid, Item.model_validate_json(work.item))
    run = job.answers.parent.name
    known: dict[tuple[str, bool], list[Row]] = {}
    for item, number, reply, cut_off in calls:
        graded = known.get((reply, cut_off))
        if graded is None:
            graded = known[reply, cut_off] = [
                _graded(job, item, reply, s) for s in scorer.sort(reply, cut_off)
            ]
        outcomes += [(run, number, item, work.digest, *row) for row in graded]


def _sort_figures(
    job: Job, work: Work, calls: Iterator[Call], outcomes: list[Row], replies: list[Row]
) -> None:
    scorer = FigureScorer(job.grid, Item.model_validate_json(work.item))
    unrelated = (
        FigureScorer(job.grid, Item.model_validate_json(work.unrelated_item)) if work.unrelated_item else None
    )
    for item, number, reply, cut_off in calls:
        place = (job.answers.parent.name, number, item, work.digest)
        outcomes += [(*place, *_graded(job, item, reply, figure)) for figure in scorer.sort(reply)]
        faults = sorted({fault.name for fault in style_faults(job.grid, reply, cut_off)})
        reading = case_id(job.benchmark, item, READING, reply.strip())
        replies.append((*place, reading, scorer.targets, faults, *_by_chance(unrelated, reply)))


def _by_chance(unrelated: FigureScorer | None, reply: str) -> tuple[float | None, float | None]:
    if unrelated is None:
        return None, None
    figures = unrelated.sort(reply)
    found = [figure for figure in figures if figure.outcome == Outcome.CORRECT]
    carried = {target for figure in found for target in figure.carries}
    return (
        len(found) / len(figures) if figures else None,
        len(carried) / unrelated.targets if unrelated.targets else None,
    )


def _graded(job: Job, item: str, reply: str, s: Sorted) -> Row:
    shown = None if s.identity == reply.strip() else shown_answer(s.identity)
    return (
        *(
            case_id(job.benchmark, item, s.field, s.identity),
            s.field,
            shown,
            s.outcome,
            s.rule,
            s.explanation,
        ),
        *(s.answer, s.start, s.end, s.hallucination, s.reworded, s.value, s.likeness, s.defect, s.carries),
    )


if __name__ == "__main__":
    # A batch's rows are many and short-lived: looking for cycles among them is wasted time.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    run_job(pickle.load(sys.stdin.buffer), lambda done: print(done, flush=True))
