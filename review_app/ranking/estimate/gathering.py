"""Turning a snapshot into the arrays that the estimate works on."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from review_app.board.board import Board
from review_app.ranking.estimate.evidence import Cases, CaseShares, Codes, Mask, Patterns, Terms
from review_app.review.sample import dense_prefix
from review_app.review.snapshot import Snapshot

# Fidelity has two series a model, presence and then recall. A figure to recall rests on the best
# of the figures that carry it, and is lost where none does.
RECALLED = """
    WITH carried AS (
        SELECT run_no, call, target,
            arg_min(case_no, (final != 'correct', NOT decided, final = 'wrong', case_no)) AS case_no,
            bool_or(final = 'correct') AS sure, bool_or(final != 'wrong') AS possible,
            bool_or(machine = 'correct') AS by_machine
        FROM (SELECT *, unnest(carries) AS target FROM graded) GROUP BY ALL
    )
    SELECT model, task, item_no, coalesce(c.case_no, -1) AS case_no, share / targets AS share,
        coalesce(sure, false) AS sure, coalesce(possible, false) AS possible,
        coalesce(by_machine, false) AS by_machine
    FROM (SELECT * EXCLUDE (case_no), unnest(range(targets)) AS target FROM replies)
    LEFT JOIN carried c USING (run_no, call, target)"""

_PRESENT_AND_RECALLED = f"""(
    SELECT model, case_no, item_no, share, 0 AS measure FROM outcomes
    UNION ALL SELECT model, case_no, item_no, share, 1 FROM ({RECALLED}))"""
_SCORED = "(SELECT model, case_no, item_no, share, 0 AS measure FROM outcomes)"

# Many models on many tasks would make too many patterns. Hints are then given up, the least useful first.
_MOST_PATTERNS = 6_000
_HINTS_TO_SPARE = (
    ("authors", "if(len(authors) = 1, authors, [])"),
    ("peers_correct", "0"),
    ("task", "NULL"),
    ("likeness", "round(likeness)"),
    ("sharing", "least(sharing, 0.5)"),
    ("field", "NULL"),
)


@dataclass(frozen=True)
class _Fixed:
    """What depends on the board alone."""

    patterns: Patterns
    pattern_of_case: Codes
    question_of_case: Codes
    task_of_item: Codes
    weighed: tuple[Terms, CaseShares] | None
    """None for fidelity, where verdicts decide which figure a recalled one rests on."""


@dataclass(frozen=True)
class Evidence:
    patterns: Patterns
    cases: Cases
    terms: Terms
    shares: CaseShares
    stratum_of_item: Codes


_fixed_by_board: WeakKeyDictionary[Board, _Fixed] = WeakKeyDictionary()


def gather(snapshot: Snapshot, models: list[str]) -> Evidence:
    """`models` names every model on the board, sorted: series `n` is the score of `models[n]`."""
    board = snapshot.board
    if board not in _fixed_by_board:
        _fixed_by_board[board] = _fixed(snapshot, models)
    fixed = _fixed_by_board[board]
    terms, shares = fixed.weighed or _weighed(snapshot, _PRESENT_AND_RECALLED, models, measures=2)
    strata = fixed.task_of_item * (snapshot.grid.average == "tasks")
    return Evidence(fixed.patterns, _cases(snapshot, fixed), terms, shares, strata)


def _cases(snapshot: Snapshot, fixed: _Fixed) -> Cases:
    board, judged = snapshot.board, snapshot.judged

    def where(condition: pa.ChunkedArray) -> Mask:
        mask = np.zeros(len(board), bool)
        mask[judged["case_no"].filter(condition).to_numpy()] = True
        return mask

    correct, wrong, disputed = (
        where(pc.equal(judged["final"], final)) for final in ("correct", "wrong", "undecided")
    )
    sampled = where(judged["in_order"])
    # A picked case joins the sample once the queue has been worked past its place.
    queue = board.serving_order[board.queued[board.serving_order]]
    sampled[queue[: dense_prefix((correct | wrong | disputed)[queue])]] = True
    truth = np.where(correct, 1.0, np.where(wrong, 0.0, np.nan))
    return Cases(fixed.pattern_of_case, fixed.question_of_case, truth, sampled, disputed)


def _fixed(snapshot: Snapshot, models: list[str]) -> _Fixed:
    patterns, merged_into = _patterns(snapshot, models)
    with snapshot.board.cursor() as db:
        cases = db.sql("SELECT pattern, question FROM cases").fetchnumpy()
        items = db.sql("SELECT item_no, dense_rank() OVER (ORDER BY task) AS task FROM items").fetchnumpy()
    task_of_item = np.zeros(int(items["item_no"].max()) + 1, int)
    task_of_item[items["item_no"]] = items["task"]
    pattern_of_case, question_of_case = (np.asarray(cases[name], int) for name in ("pattern", "question"))
    weighed = None if snapshot.grid.kind == "fidelity" else _weighed(snapshot, _SCORED, models, measures=1)
    return _Fixed(patterns, merged_into[pattern_of_case], question_of_case, task_of_item, weighed)


def _patterns(snapshot: Snapshot, models: list[str]) -> tuple[Patterns, Codes]:
    """With the one of them that each of the board's patterns belongs to."""
    with snapshot.board.cursor() as db:
        hints = db.table("patterns")
        for name, coarser in _HINTS_TO_SPARE:
            if len(hints.select("* EXCLUDE (pattern)").distinct()) <= _MOST_PATTERNS:
                break
            hints = hints.select(f"* REPLACE ({coarser} AS {name})")
        kinds = hints.aggregate(
            "* EXCLUDE (pattern), list(pattern) AS merged, min(pattern) AS earliest", "ALL"
        )
        table = kinds.order("earliest").df()
    merged_into = np.zeros(sum(map(len, table["merged"])), int)
    authors = np.zeros((len(table), len(models)))
    column_of = {model: column for column, model in enumerate(models)}
    for row, (names, merged) in enumerate(zip(table["authors"], table["merged"], strict=True)):
        authors[row, [column_of[name] for name in names]] = 1 / max(len(names), 1)
        merged_into[merged] = row
    rule, field, task = (
        pd.factorize(table[name], use_na_sentinel=False)[0] for name in ("rule", "field", "task")
    )
    likeness, measures = (
        table["likeness"].to_numpy(float),
        table[["peers_correct", "sharing"]].to_numpy(float),
    )
    return Patterns(table["side"].to_numpy(int), rule, field, task, authors, likeness, measures), merged_into


def _weighed(snapshot: Snapshot, shares: str, models: list[str], measures: int) -> tuple[Terms, CaseShares]:
    with snapshot.database() as db:
        query = f"""SELECT place + measure * len($models) AS series, case_no, item_no, share FROM {shares}
            JOIN (SELECT unnest($models) AS model, unnest(range(len($models))) AS place) USING (model)"""
        columns = db.execute(query, {"models": models}).fetchnumpy()
    series, case, item = (np.asarray(columns[name], int) for name in ("series", "case_no", "item_no"))
    terms = Terms(series, case, item, np.asarray(columns["share"], float), measures * len(models))
    return terms, CaseShares.of(terms, len(snapshot.board))
