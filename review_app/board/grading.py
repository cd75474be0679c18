"""Runs the grader over part of a run. It imports little, since a big run starts a process for each core."""

import gc
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from review_app.ledger.identity import case_id
from review_app.progress import collector_paused
from review_app.store.own_evidence import NONE_OF_ITS_OWN, OwnEvidence, own_evidence_in
from review_app.store.runs import ROWS_A_GROUP
from scoring import Grid
from scoring.graded import READING, READING_QUESTION, GradedReply, WholeReply
from scoring.grader import grader_of
from scoring.identity import shown_answer
from scoring.item import Item
from scoring.outcome import Outcome, Sorted

_TEXT, _WHOLE, _FLAG = pa.string(), pa.int32(), pa.bool_()
OUTCOMES = pa.schema(
    {"run": _TEXT, "call": _WHOLE, "digest": _TEXT, "case": _TEXT, "field": _TEXT}
    | {"asks": _TEXT, "reference_field": _TEXT, "heading": _TEXT, "list_name": _TEXT, "cells": _WHOLE}
    | {"criterion_weight": pa.float64(), "criterion_is_critical": _FLAG}
    | {"shown": _TEXT, "machine": _TEXT, "rule": _TEXT, "explanation": _TEXT, "answer": _TEXT}
    | {"start": _WHOLE, "end": _WHOLE, "hallucination": _FLAG, "reworded": _FLAG, "value": _TEXT}
    | {"likeness": pa.float32(), "defect": _TEXT, "carries": pa.list_(_WHOLE)}
    | {"figures_to_recall": _WHOLE, "style_faults": pa.list_(_TEXT)}
    | {"chance_presence": pa.float64(), "chance_recall": pa.float64()}
)
"""A row a graded field, and one for a reply that may be read whole. Only that has the last four."""
_NOT_WHOLE = (None,) * len(WholeReply._fields)
_ROWS_A_BATCH = 16_000
Row = tuple[object, ...]


class ItemToSort(NamedTuple):
    """An item as the grader needs it."""

    digest: str
    """A hash of all that its outcomes are derived from."""
    json: str
    unrelated_json: str | None


@collector_paused()
def sort_calls(
    benchmark: str, grid: Grid, answers: Path, groups: list[int], items: dict[str, ItemToSort], target: Path
) -> None:
    """Write to `target` the outcomes of the calls on `items` in these row groups of a run's `answers`."""
    grader, run = grader_of(grid), answers.parent.name
    role = cache(grader.role)

    def as_rows(item: str, reply: str, own: OwnEvidence, graded: GradedReply) -> list[Row]:
        whole_reply, fields = reply.strip(), [(field, _NOT_WHOLE) for field in graded.fields]
        return [
            (
                *(
                    case_id(benchmark, item, s.field, own.identity(s.identity)),
                    s.field,
                    *(graded.roles.get(s.field) or role(s.field)),
                ),
                None if s.identity == whole_reply else shown_answer(s.identity),
                *(s.outcome, s.rule, s.explanation, s.answer, s.start, s.end, s.hallucination, s.reworded),
                *(s.value, s.likeness, s.defect, s.carries, *measured),
            )
            for s, measured in ([*fields, (_reading(whole_reply), graded.whole)] if graded.whole else fields)
        ]

    with pq.ParquetWriter(target, OUTCOMES, write_statistics=False) as file:
        rows: list[Row] = []
        for item, calls in groupby(_successful_calls(answers, groups), itemgetter(0)):
            if not (wanted := items.get(item)):
                continue
            unrelated = Item.model_validate_json(wanted.unrelated_json) if wanted.unrelated_json else None
            described = Item.model_validate_json(wanted.json)
            grade_with: dict[OwnEvidence, Callable[[str, bool], GradedReply]] = {}
            known: dict[tuple[str, bool, OwnEvidence], list[Row]] = {}
            for _, number, reply, cut_off, own in calls:
                if own not in grade_with:
                    grade_with[own] = grader.for_item(own.applied_to(described), unrelated)
                if (given := (reply, cut_off, own)) not in known:
                    known[given] = as_rows(item, reply, own, grade_with[own](reply, cut_off))
                rows += [(run, number, wanted.digest, *row) for row in known[given]]
            if len(rows) >= _ROWS_A_BATCH:
                file.write_table(table_of(rows, OUTCOMES))
                rows = []
                gc.collect(0)
        file.write_table(table_of(rows, OUTCOMES))


def table_of(rows: Sequence[Sequence[object]], schema: pa.Schema) -> pa.Table:
    """Return these rows as a table."""
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=schema) if rows else schema.empty_table()


def _reading(reply: str) -> Sorted:
    return Sorted(READING, reply, Outcome.NEEDS_REVIEW, READING, READING_QUESTION, "", None, None)


def _successful_calls(answers: Path, groups: list[int]) -> Iterator[tuple[str, int, str, bool, OwnEvidence]]:
    """Yield each call's item, its number in the run, its reply, whether that was cut off, and what it had."""
    with pq.ParquetFile(answers) as file:
        for group in groups:
            batch = file.read_row_group(group, ["item", "reply", "cut_off", "error"], use_threads=False)
            had = own_evidence_in(answers, group) or repeat(NONE_OF_ITS_OWN, len(batch))
            rows = zip(*(column.to_pylist() for column in batch.columns), had, strict=True)
            for number, (item, reply, cut_off, error, own) in enumerate(rows, group * ROWS_A_GROUP):
                if error is None:
                    yield item, number, reply, cut_off, own
