"""Turning a snapshot into the arrays that the estimate works on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from review_app.board.snapshot import Snapshot, per_board
from review_app.ranking.estimate.evidence import Cases, CaseShares, Codes, Patterns, Terms
from review_app.ranking.results import NO_TASK
from review_app.review.advice import SAYS_CORRECT, SAYS_WRONG, advice_of
from review_app.review.sample import dense_prefix

_MOST_ADVISERS = 4
# Many models on many tasks would make too many patterns. Hints are then given up, the least useful first.
_MOST_PATTERNS = 6_000
_HINTS_TO_SPARE: dict[str, Callable[[Any], object]] = {
    "authors": lambda authors: authors if len(authors) == 1 else (),
    "peers_correct": lambda _: 0,
    "task": lambda _: "",
    "likeness": round,
    "sharing": lambda sharing: min(sharing, 0.5),
    "field": lambda _: "",
}


@dataclass(frozen=True)
class _Fixed:
    """What depends on the board alone."""

    patterns: Patterns
    pattern_of_case: Codes
    question_of_case: Codes
    advice: NDArray[np.int8]
    tasks: list[str]
    task_of_item: Codes
    weighed: tuple[Terms, CaseShares] | None
    """None for fidelity, where verdicts decide which figure a recalled one rests on."""


@dataclass(frozen=True)
class EstimateInputs:
    patterns: Patterns
    cases: Cases
    terms: Terms
    shares: CaseShares
    tasks: list[str]
    task_of_item: Codes


def gather(snapshot: Snapshot, models: list[str]) -> EstimateInputs:
    """`models` names every model on the board, sorted: series `n` is the score of `models[n]`.

    Fidelity has two series a model: every model's presence, and then every model's recall.
    """
    fixed = _fixed(snapshot, *models)
    terms, shares = fixed.weighed or _weighed(snapshot, "estimate.present_and_recalled", models, measures=2)
    return EstimateInputs(
        fixed.patterns, _cases(snapshot, fixed), terms, shares, fixed.tasks, fixed.task_of_item
    )


def _cases(snapshot: Snapshot, fixed: _Fixed) -> Cases:
    board = snapshot.board
    correct, wrong, disputed = map(snapshot.with_final, ("correct", "wrong", "undecided"))
    sampled = snapshot.mask(snapshot.judged["case_no"].filter(snapshot.judged["in_order"]).to_numpy())
    # A picked case joins the sample once the queue has been worked past its place.
    for queued in (board.queued, snapshot.widened):
        queue = board.serving_order[queued[board.serving_order]]
        sampled[queue[: dense_prefix((correct | wrong | disputed)[queue])]] = True
    truth = np.where(correct, 1.0, np.where(wrong, 0.0, np.nan))
    return Cases(fixed.pattern_of_case, fixed.question_of_case, truth, sampled, disputed, fixed.advice)


@per_board
def _fixed(snapshot: Snapshot, *names: str) -> _Fixed:
    models = list(names)
    patterns, merged_into = _patterns(snapshot, models)
    cases, items = snapshot.table("estimate.cases"), snapshot.table("estimate.task_of_item", none=NO_TASK)
    task_of_item = np.zeros(pc.max(items["item_no"]).as_py() + 1, int)
    task_of_item[items["item_no"].to_numpy()], tasks = pd.factorize(items["task"].to_pandas(), sort=True)
    pattern_of_case, question_of_case = (np.asarray(cases[name], int) for name in ("pattern", "question"))
    by_field = snapshot.grader.compares_with_references
    weighed = _weighed(snapshot, "estimate.scored", models, measures=1) if by_field else None
    return _Fixed(
        patterns,
        merged_into[pattern_of_case],
        question_of_case,
        _advice(snapshot),
        list(tasks),
        task_of_item,
        weighed,
    )


def _advice(snapshot: Snapshot) -> NDArray[np.int8]:
    """Of the advisers with the most opinions, since each triples the cells that there can be."""
    said = [
        (says == SAYS_CORRECT).astype(np.int8) - (says == SAYS_WRONG) for says in advice_of(snapshot).values()
    ]
    heard = sorted(filter(np.any, said), key=np.count_nonzero, reverse=True)[:_MOST_ADVISERS]
    return np.array(heard, np.int8).reshape(len(heard), len(snapshot.board)).T


def _patterns(snapshot: Snapshot, models: list[str]) -> tuple[Patterns, Codes]:
    """With the one of them that each of the board's patterns belongs to."""
    hints = snapshot.table("estimate.patterns").to_pandas().drop(columns="pattern")
    hints["authors"] = hints["authors"].map(tuple)
    for name, coarser in _HINTS_TO_SPARE.items():
        if len(hints.drop_duplicates()) > _MOST_PATTERNS:
            hints[name] = hints[name].map(coarser)
    merged_into = hints.groupby(list(hints), sort=False, dropna=False).ngroup().to_numpy()
    table = hints.drop_duplicates()
    authors = np.zeros((len(table), len(models)))
    column_of = {model: column for column, model in enumerate(models)}
    for row, names in enumerate(table["authors"]):
        authors[row, [column_of[name] for name in names]] = 1 / max(len(names), 1)
    rule, field, task = (
        pd.factorize(table[name], use_na_sentinel=False)[0] for name in ("rule", "field", "task")
    )
    likeness, measures = (
        table["likeness"].to_numpy(float),
        table[["peers_correct", "sharing"]].to_numpy(float),
    )
    return Patterns(table["side"].to_numpy(int), rule, field, task, authors, likeness, measures), merged_into


def _weighed(
    snapshot: Snapshot, terms_query: str, models: list[str], measures: int
) -> tuple[Terms, CaseShares]:
    columns = snapshot.table(terms_query, models=models)
    series, case, item = (np.asarray(columns[name], int) for name in ("series", "case_no", "item_no"))
    terms = Terms(series, case, item, np.asarray(columns["share"], float), measures * len(models))
    return terms, CaseShares.of(terms, len(snapshot.board))
