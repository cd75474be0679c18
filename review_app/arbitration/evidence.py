"""Turning a snapshot into the arrays that the estimate works on."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from review_app.arbitration.snapshot import Snapshot
from review_app.estimate.evidence import Cases, Codes, Patterns, Stakes, Terms
from review_app.estimate.sample import dense_prefix
from review_app.sorting.board import Board

# Fidelity has two series a model, presence and then recall. A figure to recall rests on the best
# of the figures that carry it, and is lost where none does.
RECALLED = """
    WITH carried AS (
        SELECT run_no, call, target, arg_min(case_no, (final != 'correct', NOT decided, final = 'wrong', case_no)) AS case_no,
            bool_or(final = 'correct') AS sure, bool_or(final != 'wrong') AS possible, bool_or(machine = 'correct') AS by_machine
        FROM (SELECT *, unnest(carries) AS target FROM graded) GROUP BY ALL
    )
    SELECT model, task, item_no, coalesce(c.case_no, -1) AS case_no, share / targets AS share,
        coalesce(sure, false) AS sure, coalesce(possible, false) AS possible, coalesce(by_machine, false) AS by_machine
    FROM (SELECT * EXCLUDE (case_no), unnest(range(targets)) AS target FROM replies)
    LEFT JOIN carried c USING (run_no, call, target)"""


@dataclass(frozen=True)
class _Fixed:
    """What depends on the board alone."""

    patterns: Patterns
    pattern_of_case: Codes
    question_of_case: Codes
    task_of_item: Codes
    score_terms: tuple[Codes, Codes, Codes, np.ndarray]
    score_stakes: Stakes


@dataclass(frozen=True)
class Evidence:
    patterns: Patterns
    cases: Cases
    terms: Terms
    stakes: Stakes
    stratum_of_item: Codes


_fixed_by_board: WeakKeyDictionary[Board, _Fixed] = WeakKeyDictionary()


def gather(snapshot: Snapshot, models: list[str]) -> Evidence:
    """`models` names every model on the board, sorted: series `n` is the score of `models[n]`."""
    board = snapshot.board
    if board not in _fixed_by_board:
        _fixed_by_board[board] = _fixed(snapshot, models)
    fixed = _fixed_by_board[board]
    terms, stakes = Terms(*fixed.score_terms, count=len(models)), fixed.score_stakes
    if snapshot.grid.kind == "fidelity":
        series, *rest = _terms(snapshot, f"({RECALLED})", models)
        joined = (
            np.concatenate(pair)
            for pair in zip(fixed.score_terms, (series + len(models), *rest), strict=True)
        )
        terms = Terms(*joined, count=2 * len(models))  # type: ignore[misc]
        stakes = Stakes.of(terms, len(board))
    strata = fixed.task_of_item * (snapshot.grid.average == "tasks")
    return Evidence(fixed.patterns, _cases(snapshot, fixed), terms, stakes, strata)


def _cases(snapshot: Snapshot, fixed: _Fixed) -> Cases:
    board, judged = snapshot.board, snapshot.judged

    def where(condition: object) -> np.ndarray:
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
    kinds = snapshot.frame("SELECT * FROM patterns ORDER BY pattern")
    authors = np.zeros((len(kinds), len(models)))
    column_of = {model: column for column, model in enumerate(models)}
    for row, names in enumerate(kinds["authors"]):
        authors[row, [column_of[name] for name in names]] = 1 / max(len(names), 1)
    patterns = Patterns(
        kinds["side"].to_numpy(int),
        *(pd.factorize(kinds[name], use_na_sentinel=False)[0] for name in ("rule", "field", "task")),
        authors=authors,
        likeness=kinds["likeness"].to_numpy(float),
        measures=kinds[["peers_correct", "sharing"]].to_numpy(float),
    )
    with snapshot.board.cursor() as db:
        cases = db.sql("SELECT pattern, question FROM cases").fetchnumpy()
        items = db.sql("SELECT item_no, dense_rank() OVER (ORDER BY task) AS task FROM items").fetchnumpy()
    task_of_item = np.zeros(int(items["item_no"].max()) + 1, int)
    task_of_item[items["item_no"]] = items["task"]
    pattern_of_case, question_of_case = (np.asarray(cases[name], int) for name in ("pattern", "question"))
    terms = _terms(snapshot, "outcomes", models)
    stakes = Stakes.of(Terms(*terms, count=len(models)), len(snapshot.board))
    return _Fixed(patterns, pattern_of_case, question_of_case, task_of_item, terms, stakes)


def _terms(snapshot: Snapshot, table: str, models: list[str]) -> tuple[Codes, Codes, Codes, np.ndarray]:
    with snapshot.database() as db:
        query = f"""SELECT series, case_no, item_no, share FROM {table}
            JOIN (SELECT unnest($models) AS model, unnest(range(len($models))) AS series) USING (model)"""
        columns = db.execute(query, {"models": models}).fetchnumpy()
    series, case, item = (np.asarray(columns[name], int) for name in ("series", "case_no", "item_no"))
    return series, case, item, np.asarray(columns["share"], float)
