"""Each export is given as rows, or as lines in one of its formats."""

from collections.abc import Iterator
from itertools import starmap

from review_app.board.live import LiveBenchmark
from review_app.errors import BadInput
from review_app.ledger.audit_log import closed_log
from review_app.reports import rows as tables
from review_app.reports.audit import AUDIT_COLUMNS, AuditFilter, readable
from review_app.reports.writing import csv_lines, jsonl_lines
from review_app.rows import Row

_OF_SNAPSHOT = {
    "answers": tables.answer_rows,
    "outcomes": tables.outcome_rows,
    "cases": tables.regression_cases,
}
_COLUMNS = {"answers": tables.ANSWER_COLUMNS, "outcomes": tables.OUTCOME_COLUMNS, "audit": AUDIT_COLUMNS}


def export_rows(live: LiveBenchmark, what: str, only: AuditFilter | None) -> Iterator[Row]:
    """Return the rows of `answers`, `outcomes`, `cases` or `audit`. Only the last can have a filter."""
    only = only or AuditFilter()
    if what == "audit":
        live.notice_changes()
        events = live.chain.events()
        return (event for event, _ in only.apply(live, events)) if only.given() else events
    if what not in _OF_SNAPSHOT:
        raise BadInput(f"{what!r} cannot be exported: choose answers, outcomes, audit or cases.")
    if only.given():
        raise BadInput("Only the audit log can be filtered.")
    return _OF_SNAPSHOT[what](live.snapshot())


def export_lines(live: LiveBenchmark, what: str, format: str, only: AuditFilter | None) -> Iterator[str]:
    """Return the same export as lines of `jsonl` or `csv`."""
    only = only or AuditFilter()
    rows = export_rows(live, what, only)
    if format == "jsonl":
        return jsonl_lines(closed_log(live.paths.name, rows, only.given()) if what == "audit" else rows)
    if format != "csv" or what not in _COLUMNS:
        raise BadInput(
            f"There is no {format} form of {what}: use jsonl{' or csv' if what in _COLUMNS else ''}."
        )
    if what == "audit":
        rows = starmap(readable, only.apply(live, live.chain.events()))
    return csv_lines(rows, _COLUMNS[what])
