"""A snapshot is turned into the arrays that the estimate works on."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from review_app.board.snapshot import Snapshot, per_board
from review_app.ranking.estimate.arrays import Cases, CaseShares, Codes, Floats, Patterns, Terms
from review_app.ranking.estimate.bootstrap import bootstrap_errors
from review_app.ranking.results import NO_TASK
from review_app.review.advice import SAYS_CORRECT, SAYS_WRONG, advice_of
from review_app.review.sample import dense_prefix

_MOST_ADVISERS = 4
# Many models on many tasks would make too many patterns. Covariates are then coarsened, in this order.
_MOST_PATTERNS = 6_000
_COARSENINGS: dict[str, Callable[[Any], object]] = {
    "authors": lambda authors: authors if len(authors) == 1 else (),
    "peers_correct": lambda _: 0,
    "task": lambda _: "",
    "likeness": round,
    "sharing": lambda sharing: min(sharing, 0.5),
    "field": lambda _: "",
}


def patterns_and_cases(snapshot: Snapshot) -> tuple[Patterns, Cases]:
    """Return the covariate patterns, and what is known of each case now."""
    patterns, pattern_of_case, question_of_case = _patterns(snapshot)
    board = snapshot.board
    correct, wrong, disputed = map(snapshot.with_final, ("correct", "wrong", "undecided"))
    sampled = snapshot.mask(snapshot.judged["case_no"].filter(snapshot.judged["in_order"]).to_numpy())
    # A picked case joins the sample once the queue has been worked past its place.
    for queued in (board.queued, snapshot.widened):
        queue = board.serving_order[queued[board.serving_order]]
        sampled[queue[: dense_prefix((correct | wrong | disputed)[queue])]] = True
    truth = np.where(correct, 1.0, np.where(wrong, 0.0, np.nan))
    clusters = question_of_case, _replies(snapshot)
    return patterns, Cases(pattern_of_case, *clusters, truth, sampled, disputed, _advice(snapshot))


def score_terms(snapshot: Snapshot) -> tuple[Terms, CaseShares]:
    """Return the terms of the scores. Series `n` is the score of the model at place `n` by name.

    A fidelity benchmark has two series for each model: first every presence, and then every recall.
    """
    if snapshot.grader.compares_with_references:
        return _fixed_terms(snapshot, "estimate.scored", 1)
    # These cannot be kept, since verdicts decide which figure of a reply a recalled one rests on.
    return _terms(snapshot, "estimate.present_and_recalled", 2)


@per_board
def item_groups(snapshot: Snapshot) -> tuple[list[str], Codes, Codes]:
    """Return the sorted names of the tasks. Then, by item number, its task's place and its source's code."""
    items = snapshot.table("estimate.item_groups", none=NO_TASK)
    numbers = items["item_no"].to_numpy()
    codes = np.zeros((2, numbers.max() + 1), int)
    codes[:, numbers] = items["task_no"], items["source_no"]
    return sorted(items["task"].unique().to_pylist()), codes[0], codes[1]


def item_errors(snapshot: Snapshot, terms: Terms, credit: Floats) -> Floats:
    """Return how far each other draw of the items (a row) would move each series of these `terms`."""
    _, task, source = item_groups(snapshot)
    strata = task * (snapshot.grid.average == "tasks")
    return bootstrap_errors(terms, credit, strata, source, abs(snapshot.grid.review.seed))


@per_board
def _replies(snapshot: Snapshot) -> Codes:
    """Return for each criterion the number of the first case on its reply, and for any other case its own."""
    board = snapshot.board
    codes, criteria = np.arange(len(board)), np.flatnonzero(board.is_criterion)
    _, first, sheet = np.unique(board.sheets[criteria], return_index=True, return_inverse=True)
    codes[criteria] = criteria[first][sheet]
    return codes


@per_board
def _advice(snapshot: Snapshot) -> NDArray[np.int8]:
    """Return the opinions of the advisers that have the most, since each one triples the number of cells."""
    said = [
        (says == SAYS_CORRECT).astype(np.int8) - (says == SAYS_WRONG) for says in advice_of(snapshot).values()
    ]
    used = sorted(filter(np.any, said), key=np.count_nonzero, reverse=True)[:_MOST_ADVISERS]
    return np.array(used, np.int8).reshape(len(used), len(snapshot.board)).T


@per_board
def _patterns(snapshot: Snapshot) -> tuple[Patterns, Codes, Codes]:
    """Return the patterns, then each case's pattern, and then each case's question."""
    columns = snapshot.table("estimate.patterns").to_pydict()
    columns["authors"] = list(map(tuple, columns["authors"]))
    for name, coarser in _COARSENINGS.items():
        if len(set(zip(*columns.values(), strict=True))) > _MOST_PATTERNS:
            columns[name] = list(map(coarser, columns[name]))
    merged_into = _codes(zip(*columns.values(), strict=True))
    _, kept = np.unique(merged_into, return_index=True)
    models = snapshot.names("model")
    authors = np.array([[model in columns["authors"][row] for model in models] for row in kept])
    rule, field, task = (_codes(columns[name])[kept] for name in ("rule", "field", "task"))
    numeric = np.array([columns[name] for name in ("likeness", "peers_correct", "sharing")], float).T[kept]
    patterns = Patterns(
        np.array(columns["side"])[kept],
        rule,
        field,
        task,
        authors / authors.sum(axis=1, keepdims=True).clip(min=1),
        numeric[:, :1],
        numeric[:, 1:],
    )
    cases = snapshot.table("estimate.cases")
    return patterns, merged_into[cases["pattern"]], np.asarray(cases["question"], int)


def _codes(values: Iterable[Hashable]) -> Codes:
    """Number the distinct values in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _terms(snapshot: Snapshot, query: str, series_a_model: int) -> tuple[Terms, CaseShares]:
    models = snapshot.names("model")
    rows = snapshot.table(query, models=models)
    terms = Terms.of(rows, rows["share"], series_a_model * len(models))
    terms = replace(terms, forfeit=np.asarray(rows["forfeit"], float))
    return terms, CaseShares.of(terms, len(snapshot.board))


_fixed_terms = per_board(_terms)
